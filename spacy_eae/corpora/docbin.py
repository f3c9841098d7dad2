"""Reading spaCy's `.spacy` files."""

import struct
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import EAEError, located
from ..events import stored_events
from ..limits import check_triggers
from ..records import passed_through
from .files import whole_bytes

# spaCy trusts the file, and so fails in whatever way its content leads to.
_DAMAGE = (ValueError, LookupError, TypeError, ArithmeticError, AttributeError, struct.error)


def is_docbin(path: Path) -> bool:
    return path.name.lower().endswith((".spacy", ".spacy.gz"))


def read_docbin(path: Path, vocab: Vocab) -> Iterator[Doc]:
    try:
        docs = DocBin().from_bytes(whole_bytes(path, limit=None)).get_docs(vocab)
        for number, doc in enumerate(docs, 1):
            with located(f"{path}, document {number}"):
                _check_stored(doc)
            yield doc
    except EAEError:
        raise
    except _DAMAGE:
        raise EAEError(f"{path}: cannot read it: it is damaged, or is not a DocBin") from None


def _check_stored(doc: Doc) -> None:
    if not isinstance(passed_through(doc), dict):
        raise EAEError("its id and meta are damaged")
    events = stored_events(doc) or ()
    check_triggers([event.trigger[:2] for event in events])
    length = len(doc.text) if events else 0
    for start, end, label, score, why in (m for trigger, own in events for m in (trigger, *own)):
        path, kept = why or ((), ())
        numbers = all(type(number) is int for number in (start, end, *path, *kept))
        if not (
            numbers and label and isinstance(label, str) and isinstance(score, int | float | None)
        ):
            raise EAEError("its events are damaged")
        if not 0 <= start < end <= length:
            raise EAEError(f"'{label}' at {start}-{end} is empty or outside the text")
