"""Loading the pipeline that a command names, and telling what its components do."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from .errors import EAEError
from .events import TRIGGERS_KEY

READY_MADE = "spacy_eae"


def load_pipeline(name: str, encoder: Path | None = None, **options: Any) -> Language:
    if name == READY_MADE:
        from .ready_made import load

        return load(encoder=encoder, **options)
    if encoder is not None:
        raise EAEError(f"--encoder is for the ready-made pipeline; '{name}' holds its own.")
    try:
        return spacy.load(name, **options)
    except OSError as error:
        raise EAEError(f"Cannot load the pipeline '{name}': {error}") from None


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
