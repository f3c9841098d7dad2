"""The ready-made pipeline: our small weights in the package, on an encoder from the hub."""

import os
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

import srsly
from huggingface_hub import hf_hub_download
from spacy import util
from spacy.language import Language
from thinc.api import Model

from ..encoder.hub import find_cached_revision, is_reachable
from ..encoder.huggingface import read_weights
from ..errors import EAEError
from ..events.ontology import GivenOntology, read_types_to_find
from ..events.tokenizing import make_doc
from .weights import fingerprint_encoder, load_trained_weights

FOLDER = Path(__file__).parents[1] / "pretrained"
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


def load(
    *,
    ontology: GivenOntology | None = None,
    encoder: str | Path | None = None,
    config: Mapping[str, Any] | None = None,
    **options: Any,
) -> Language:
    """Load the English news pipeline, which finds events in raw text and resolves them.

    ontology: Event types in place of the built-in ones: a dict, or the path of a YAML file.
    encoder: A folder that holds the base encoder. By default it is the one that the variable
        SPACY_EAE_ENCODER names, or else the encoder comes from the Hugging Face hub.
    config, options: As for `spacy.load`, which takes `vocab`, `disable`, `enable` and `exclude`.
    """
    # First, so that a faulty one is refused before any download.
    types = None if ontology is None else read_types_to_find(ontology)
    overrides = util.dict_to_dot(dict(config or {}), for_overrides=True)
    nlp = util.load_model_from_config(
        util.load_config(FOLDER / "config.cfg", overrides=overrides),
        meta=srsly.read_json(FOLDER / "meta.json"),
        **options,
    )
    nlp.make_doc = partial(make_doc, nlp)  # type: ignore[method-assign]
    # Cached, so that the components share one copy of the frozen weights.
    read_encoder = cache(partial(_read_encoder, encoder or os.environ.get(ENCODER_VARIABLE)))
    pipe: Any
    for name, pipe in nlp.components:
        pipe.cfg.update(srsly.read_json(FOLDER / f"{name}.json"))
        for label in pipe.labels:
            nlp.vocab.strings.add(label)
        load_trained_weights(pipe.model, FOLDER / f"{name}.safetensors", read_encoder)
        if types is not None and hasattr(pipe, "set_ontology"):
            pipe.set_ontology(types)
    return nlp


def load_weights(model: Model, component: str) -> None:
    """Fill the empty model of a component that was added to another pipeline."""
    read_encoder = partial(_read_encoder, os.environ.get(ENCODER_VARIABLE))
    load_trained_weights(model, FOLDER / f"{component}.safetensors", read_encoder)


def _read_encoder(chosen: str | Path | None, configured: str, fingerprint: str) -> dict[str, Any]:
    source = str(chosen or configured)
    folder = Path(download_encoder() if source == ENCODER else source).expanduser()
    if not (folder / "config.json").is_file():
        raise EAEError(f"{source} is not a folder that holds the encoder. {_how_to_download()}")
    if fingerprint_encoder(weights := read_weights(folder)) != fingerprint:
        raise EAEError(f"{folder} holds another encoder than the pipeline was trained on.")
    return weights


def download_encoder() -> str:
    """Give the folder of the base encoder in the hub's cache, which is filled if need be."""
    if (folder := find_cached_revision(ENCODER, ENCODER_REVISION)) is not None:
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
