"""Loading the pipeline that a command names, and telling what its components do."""

import configparser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from .errors import EAEError
from .events import TRIGGERS_KEY
from .saved_transformers import check_components

READY_MADE = "spacy_eae"
OURS = "spacy_eae."


def blank(lang: str) -> Language:
    try:
        return spacy.blank(lang.strip().lower())
    except (ImportError, AttributeError) as error:
        raise EAEError(f"Cannot use the language '{lang}': {error}") from None


def load_pipeline(
    name: str, encoder: Path | None = None, *, float32: bool = False, **options: Any
) -> Language:
    if float32:
        options["config"] = options.get("config", {}) | dict.fromkeys(precisions(name), "float32")
    if name == READY_MADE:
        from .ready_made import load

        return load(encoder=encoder, **options)
    if encoder is not None:
        raise EAEError(f"--encoder is for the ready-made pipeline; '{name}' holds its own.")
    with _loading(name):
        if (folder := pipeline_folder(name)) is not None:
            check_components(folder, saved_components(folder))
        return spacy.load(name, **options)


def precisions(name: str) -> dict[str, tuple[str, str]]:
    """Give the architecture and the value of each `precision` of our models, by its config key."""
    if (folder := pipeline_folder(name)) is None:
        return {}
    settings = spacy.util.dict_to_dot({"components": saved_components(folder)})
    found = {}
    for key, value in settings.items():
        architecture = settings.get(key.removesuffix("precision") + "@architectures", "")
        if key.endswith(".precision") and architecture.startswith(OURS):
            found[key] = architecture, value
    return found


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except EAEError:
        raise
    except (OSError, ValueError, KeyError, configparser.Error) as error:
        raise EAEError(f"Cannot load the pipeline '{name}': {str(error).strip():.600}") from None


def pipeline_folder(name: str) -> Path | None:
    """The folder with the pipeline's config, looked for in `spacy.load`'s order."""
    if name == READY_MADE:
        from .ready_made import FOLDER

        return FOLDER
    configs = [Path(name, "config.cfg")]
    if name and spacy.util.is_package(name):
        configs = sorted(spacy.util.get_package_path(name).glob("*/config.cfg"))
    return next((path.parent for path in configs if path.is_file()), None)


def saved_components(folder: Path) -> dict[str, Any]:
    with _loading(str(folder)):
        return spacy.util.load_config(folder / "config.cfg", interpolate=True)["components"]


def extractors(nlp: Language) -> list[str]:
    """The components that write `doc._.events`."""
    return [name for name in nlp.pipe_names if "doc._.events" in nlp.get_pipe_meta(name).assigns]


def trigger_finders(nlp: Language) -> list[str]:
    """The components that write `doc._.triggers`: ours, and rulers or spancats with its key."""
    return [
        name
        for name, pipe in nlp.pipeline
        if getattr(pipe, "key", None) == TRIGGERS_KEY
        or "doc._.triggers" in nlp.get_pipe_meta(name).assigns
    ]
