"""Corpus files to annotated Docs. Each format's reader gives our records."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import locate_errors
from ..events.extensions import register_extensions
from ..events.stored import get_stored_events
from .brat.reader import read_brat
from .conversion_report import Change, count_change, skip_faulty_document
from .docbin import is_docbin, read_docbin
from .formats import FORMATS
from .records import from_record


def read(path: str | Path, nlp: Language | None = None) -> Iterator[Doc]:
    """Yield the Docs of a `.jsonl` or `.spacy` file, with their triggers and events.

    nlp: Gives the vocab and the tokenizer; blank English by default. No component is run.
    """
    register_extensions()
    return read_corpus(Path(path), "jsonl", spacy.blank("en") if nlp is None else nlp)


def read_corpus(
    path: Path, format: str, nlp: Language, empty_is_unannotated: bool | None = None
) -> Iterator[Doc]:
    """Yield the Docs of a corpus. A faulty one is an error, unless `reporting` takes faults.

    empty_is_unannotated: What an empty `.ann` file means; None if nobody has said.
    """
    if format == "brat":
        entries = read_brat(path, empty_is_unannotated)
    else:
        entries = read_docbin(path, nlp.vocab) if is_docbin(path) else FORMATS[format](path)
    for place, read_one in entries:
        with skip_faulty_document():
            found = read_one()
            with locate_errors(place):
                doc = found if isinstance(found, Doc) else from_record(nlp, found)
                _remark_on(doc)
            yield doc


def _remark_on(doc: Doc) -> None:
    events = get_stored_events(doc)
    count_change(Change.UNANNOTATED, count=events is None)
    sharing = Counter(event.trigger.offsets for event in events or ())
    count_change(Change.SHARED_TRIGGER, count=sum(count > 1 for count in sharing.values()))
    repeats = (len(e.arguments) - len({a.key for a in e.arguments}) for e in events or ())
    count_change(Change.REPEATED_ARGUMENT, count=sum(repeats))
