"""Reading spaCy's `.spacy` files."""

import struct
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import EAEError, locate_errors
from ..events.dates import is_iso_date
from ..events.limits import MAX_DOCBIN_BYTES, check_triggers
from ..events.stored import Mention, check_attributes, get_stored_events, store_events
from ..events.triggers import store_triggers
from .files import Entry, open_bytes
from .records import fit_to_words, get_id_and_meta, get_record_date

# spaCy trusts the file, and so fails in whatever way its content leads to.
_DAMAGE = (ValueError, LookupError, TypeError, ArithmeticError, AttributeError, struct.error)
# zlib unpacks to about a thousand times its input at most.
_BYTES_PER_READ = 16_384


def is_docbin(path: Path) -> bool:
    """Tell by its name whether a file is a DocBin."""
    return path.name.lower().endswith((".spacy", ".spacy.gz"))


def read_docbin(path: Path, vocab: Vocab) -> Iterator[Entry]:
    """Yield each Doc of a file, which is held in memory whole."""
    try:
        if (packed := _packed_bytes(path)) is None:
            raise EAEError(
                f"{path}: it unpacks to more than {MAX_DOCBIN_BYTES:,} bytes, the limit of a "
                ".spacy file. Use several files, or .jsonl, which has no limit."
            )
        for number, doc in enumerate(DocBin().from_bytes(packed).get_docs(vocab), 1):
            place = f"{path}, document {number}"
            yield Entry(place, partial(_check_doc, place, doc))
    except EAEError:
        raise
    except _DAMAGE:
        raise EAEError(f"{path}: cannot read it: it is damaged, or is not a DocBin") from None


def is_too_large(path: Path) -> bool:
    """Tell whether a `.spacy` file is past the limit, without holding what it unpacks to."""
    return _packed_bytes(path) is None


def _packed_bytes(path: Path) -> bytes | None:
    """Read the file, or give None if it is past the limit. Damage is left for spaCy to find."""
    unpacker, parts, size = zlib.decompressobj(), [], 0
    with open_bytes(path) as file:
        while part := file.read(_BYTES_PER_READ):
            parts.append(part)
            try:
                size += 0 if unpacker.eof else len(unpacker.decompress(part))
            except zlib.error:
                break
            if max(size, file.tell()) > MAX_DOCBIN_BYTES:
                return None
    return b"".join(parts)


def _check_doc(place: str, doc: Doc) -> Doc:
    with locate_errors(place):
        try:
            _check_stored(doc)
        except EAEError:
            raise
        except _DAMAGE:
            raise EAEError("its events are damaged") from None
        _trim_events(doc)
    return doc


def _trim_events(doc: Doc) -> None:
    events = get_stored_events(doc) or []
    text = doc.text if events else ""

    def trimmed(mention: Mention) -> Mention:
        # Whoever made the file was told of its cut tokens, and training reads it at every epoch.
        start, end = fit_to_words(doc, text, mention.start, mention.end, True, warns=False)
        return replace(mention, start=start, end=end)

    fitted = [event.map_mentions(trimmed) for event in events]
    if fitted != events:
        store_events(doc, fitted)
        store_triggers(doc, [event.trigger for event in get_stored_events(doc) or ()])


def _check_stored(doc: Doc) -> None:
    if not isinstance(get_id_and_meta(doc), dict):
        raise EAEError("its id and meta are damaged")
    if (date := get_record_date(doc)) is not None and not is_iso_date(date):
        raise EAEError("its date is damaged")
    events = get_stored_events(doc) or ()
    check_triggers([event.trigger.offsets for event in events])
    length = len(doc.text) if events else 0
    for mention in (mention for event in events for mention in event.mentions):
        (start, end, label), why = mention.key, mention.explanation
        offsets = [start, end, *why["path"], *why["kept"]] if why else [start, end]
        typed = isinstance(label, str) and isinstance(mention.score, int | float | None)
        if not (label and typed and all(type(offset) is int for offset in offsets)):
            raise EAEError("its events are damaged")
        if not 0 <= start < end <= length:
            raise EAEError(f"'{label}' at {start}-{end} is empty or outside the text")
    for event in map(check_attributes, events):
        others = [event.time, *(part for a in event.arguments for part in (a.phrase, a.referent))]
        for start, end in filter(None, others):
            if not (type(start) is type(end) is int and 0 <= start < end <= length):
                raise EAEError("its events are damaged")
