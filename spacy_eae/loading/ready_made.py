"""The ready-made pipelines. The base one's encoder comes from the hub, and all else ships."""

import os
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

import srsly
from huggingface_hub import hf_hub_download
from spacy import util
from spacy.language import Language

from ..encoder import small
from ..encoder.hub import find_cached_revision
from ..encoder.huggingface import read_weights
from ..errors import EAEError
from ..events.ontology import GivenOntology, Ontology, read_types_to_find, restore_ontology
from . import SIZES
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
    size: str = "base",
    ontology: GivenOntology | None = None,
    encoder: str | Path | None = None,
    config: Mapping[str, Any] | None = None,
    **options: Any,
) -> Language:
    """Load the English news pipeline, which finds events in raw text and resolves them.

    size: "base" is the more accurate. "small" is the faster, and downloads nothing.
    ontology: Event types in place of the built-in ones: a dict, or the path of a YAML file.
    encoder: A folder that holds the base encoder. By default it is the one that the variable
        SPACY_EAE_ENCODER names, or else the encoder comes from the Hugging Face hub.
    config, options: As for `spacy.load`, which takes `vocab`, `disable`, `enable` and `exclude`.
    """
    folder = find_folder(size)
    if folder == small.FOLDER and encoder is not None:
        raise EAEError("The small pipeline holds its own encoder. Name one only for the base size.")
    # First, so that a faulty one is refused before any download.
    types = None if ontology is None else read_types_to_find(ontology)
    overrides = util.dict_to_dot(dict(config or {}), for_overrides=True)
    nlp = util.load_model_from_config(
        util.load_config(folder / "config.cfg", overrides=overrides),
        meta=srsly.read_json(folder / "meta.json"),
        **options,
    )
    # Cached, so that the components share one copy of the frozen weights.
    read_encoder = cache(partial(_read_encoder, encoder))
    pipe: Any
    for name, pipe in nlp.components:
        fill_component(pipe, name, size, read_encoder)
        if types is not None and hasattr(pipe, "set_ontology"):
            pipe.set_ontology(types)
    return nlp


def find_folder(size: str) -> Path:
    """Give the folder in the package that holds a size's config and weights."""
    if (key := str(size).lower()) not in SIZES:
        raise EAEError(f"size is {size!r:.40}. Choose from {', '.join(SIZES)}.")
    return small.FOLDER if key == "small" else FOLDER


def read_built_in_types() -> Ontology:
    """Give the event types of the ready-made pipelines, without loading one."""
    return restore_ontology(srsly.read_json(FOLDER / "hmp_argument_extractor.json")["ontology"])


def fill_component(
    pipe: Any, factory: str, size: str = "small", read_encoder: Callable | None = None
) -> None:
    """Give an empty component the labels and the weights that it has in a ready-made pipeline."""
    folder = find_folder(size)
    if folder == small.FOLDER:
        read_encoder = _read_small_encoder
    path = folder / f"{factory}.safetensors"
    load_trained_weights(pipe.model, path, read_encoder or partial(_read_encoder, None))
    pipe.cfg.update(srsly.read_json(folder / f"{factory}.json"))
    for label in pipe.labels:
        pipe.vocab.strings.add(label)


def _read_small_encoder(configured: str | None, fingerprint: str) -> dict[str, Any]:
    if fingerprint_encoder(weights := small.get_weights()) != fingerprint:
        raise EAEError(f"{small.FOLDER} holds another encoder than the pipeline was trained on.")
    return weights


def _read_encoder(chosen: str | Path | None, configured: str, fingerprint: str) -> dict[str, Any]:
    source = str(chosen or os.environ.get(ENCODER_VARIABLE) or configured)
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
    try:
        files = [hf_hub_download(ENCODER, f, revision=ENCODER_REVISION) for f in ENCODER_FILES]
        return str(Path(files[0]).parent)
    except Exception as error:  # Its kind depends on the HTTP library of the hub's release.
        # After its retries, it raises that the file is not cached, from what the hub answered.
        first = error.__cause__ or error
        cause = f"{type(first).__name__}: {' '.join(str(first).split()):.300}"
    raise EAEError(
        f"The ready-made pipeline needs the encoder {ENCODER} (500 MB), which is not cached and "
        f"could not be downloaded ({cause}). The small one needs none: load(size='small'), or "
        f"--size small. {_how_to_download()}"
    )


def _how_to_download() -> str:
    return (
        "On a machine with a network, run\n"
        f"  hf download {ENCODER} {' '.join(ENCODER_FILES)} --revision {ENCODER_REVISION} "
        "--local-dir encoder\n"
        f"Then name that folder by --encoder, spacy_eae.load(encoder=...) or {ENCODER_VARIABLE}."
    )
