"""The ready-made pipeline: our small weights in the package, on an encoder from the hub."""

import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import srsly
from huggingface_hub import hf_hub_download
from spacy import util
from spacy.language import Language
from spacy.vocab import Vocab

from .corpora.atomic import atomic_write
from .errors import EAEError
from .layers.trained import load_trained, save_trained
from .nn.hub import cached_revision, is_reachable
from .tokenizing import make_doc

FOLDER = Path(__file__).parent / "pretrained"
ENCODER_VARIABLE = "SPACY_EAE_ENCODER"
ENCODER = "deepset/roberta-base-squad2"
# The adapters fit these weights only. A pinned file that is cached also needs no network.
ENCODER_REVISION = "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4"
ENCODER_FILES = (
    "config.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "vocab.json",
    "merges.txt",
    "model.safetensors",
)

Names = str | Iterable[str]


def load(
    *,
    encoder: str | Path | None = None,
    vocab: Vocab | bool = True,
    disable: Names = util._DEFAULT_EMPTY_PIPES,
    enable: Names = util._DEFAULT_EMPTY_PIPES,
    exclude: Names = util._DEFAULT_EMPTY_PIPES,
    config: Mapping[str, Any] | None = None,
) -> Language:
    """The English news pipeline, which finds triggers and their arguments in raw text.

    encoder: A folder that holds the base encoder. By default it is the one that the variable
        SPACY_EAE_ENCODER names, or else the encoder comes from the Hugging Face hub.
    vocab, disable, enable, exclude, config: As for `spacy.load`.
    """
    overrides = util.dict_to_dot(dict(config or {}), for_overrides=True)
    nlp = util.load_model_from_config(
        util.load_config(FOLDER / "config.cfg", overrides=overrides),
        meta=srsly.read_json(FOLDER / "meta.json"),
        vocab=vocab,
        disable=disable,
        enable=enable,
        exclude=exclude,
    )
    nlp.make_doc = partial(make_doc, nlp)  # type: ignore[method-assign]
    locate = partial(_encoder_folder, encoder or os.environ.get(ENCODER_VARIABLE))
    pipe: Any
    for name, pipe in nlp.components:
        pipe.cfg.update(srsly.read_json(FOLDER / f"{name}.json"))
        for label in pipe.labels:
            nlp.vocab.strings.add(label)
        load_trained(pipe.model, FOLDER / f"{name}.safetensors", locate)
    return nlp


def export(nlp: Language, folder: Path) -> None:
    """Write what `load` reads. The vocab stays behind, as it holds the training corpus's words."""
    keys = ("lang", "name", "version", "description", "license", "requirements")
    with ExitStack() as stack:

        def new(name: str) -> Path:
            return stack.enter_context(atomic_write(folder / name))

        nlp.config.to_disk(new("config.cfg"))
        srsly.write_json(new("meta.json"), {key: nlp.meta[key] for key in keys if key in nlp.meta})
        pipe: Any
        for name, pipe in nlp.components:
            srsly.write_json(new(f"{name}.json"), pipe.cfg)
            save_trained(pipe.model, new(f"{name}.safetensors"))


def _encoder_folder(chosen: str | Path | None, configured: str) -> str:
    source = str(chosen or configured)
    if source == ENCODER:
        return _downloaded()
    folder = Path(source).expanduser()
    if not (folder / "config.json").is_file():
        raise EAEError(f"{source} is not a folder that holds the encoder. {_how_to_download()}")
    return str(folder)


def _downloaded() -> str:
    if (folder := cached_revision(ENCODER, ENCODER_REVISION)) is not None:
        return folder
    cause = "the hub cannot be reached"
    if is_reachable(ENCODER, ENCODER_REVISION):
        try:
            files = [hf_hub_download(ENCODER, f, revision=ENCODER_REVISION) for f in ENCODER_FILES]
            return str(Path(files[0]).parent)
        except Exception as error:  # Its kind depends on the HTTP library of the hub's release.
            cause = f"{type(error).__name__}: {error!s:.200}"
    raise EAEError(
        f"The ready-made pipeline needs the encoder {ENCODER} (500 MB), which is not cached and "
        f"could not be downloaded ({cause}). {_how_to_download()}"
    )


def _how_to_download() -> str:
    return (
        "On a machine with a network, run\n"
        f"  hf download {ENCODER} {' '.join(ENCODER_FILES)} --revision {ENCODER_REVISION} "
        "--local-dir encoder\n"
        f"Then name that folder by --encoder, spacy_eae.load(encoder=...) or {ENCODER_VARIABLE}."
    )
