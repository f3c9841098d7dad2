"""Corpus files to annotated Docs. Each format's reader gives our records."""

from collections.abc import Callable, Iterator
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import EAEError, located
from ..events import register_extensions
from ..records import from_record
from .files import Located, is_docbin, json_lines, read_docbin
from .rams import read_rams
from .tabeae import read_tabeae
from .wikievents import read_wikievents

FORMATS: dict[str, Callable[[Path], Iterator[Located]]] = {
    "jsonl": json_lines,
    "rams": read_rams,
    "tabeae": read_tabeae,
    "wikievents": read_wikievents,
}


def read(path: str | Path, nlp: Language | None = None) -> Iterator[Doc]:
    """Yield the Docs of a `.jsonl` or `.spacy` file, with their triggers and events.

    nlp: Gives the vocab and the tokenizer; blank English by default. No component is run.
    """
    register_extensions()
    return read_corpus(Path(path), "jsonl", spacy.blank("en") if nlp is None else nlp)


def read_corpus(path: Path, format: str, nlp: Language) -> Iterator[Doc]:
    if format not in FORMATS:
        raise EAEError(f"Unknown format '{format}'. Choose from {', '.join(FORMATS)}.")
    if is_docbin(path):
        yield from read_docbin(path, nlp.vocab)
        return
    for place, record in FORMATS[format](path):
        with located(place):
            doc = from_record(nlp, record)
        yield doc
