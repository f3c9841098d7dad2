"""Writing Docs as a corpus, in one of our three formats."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from spacy.tokens import Doc, DocBin

from ..adjustments import Rule, note
from ..errors import EAEError
from ..events import EVENTS_KEY, TRIGGERS_KEY
from ..limits import MAX_DOCBIN_BYTES
from ..records import CANDIDATES_KEY, RECORD_KEY, to_record
from .atomic import atomic_write, needs_force
from .brat.documents import is_collection
from .brat.writer import write_brat
from .docbin import is_too_large
from .files import json_line

ENDINGS = {"spacy": ".spacy", "jsonl": ".jsonl", "brat": ""}
_SPACY_ONLY = ("TAG", "POS", "MORPH", "LEMMA", "DEP", "ENT_IOB")


def output_format(path: Path) -> str:
    if path.suffix.lower() not in (".spacy", ".jsonl"):
        raise EAEError(
            f"{path}: the output's name must end in .spacy or .jsonl. For a folder, pass "
            "--to brat or --split."
        )
    return path.suffix.lower()[1:]


def corpus_output(path: Path, format: str, force: bool) -> AbstractContextManager[Path]:
    """Give the path to write a corpus to, as `atomic_write` does."""
    return atomic_write(path, partial(guard_corpus, force=force), folder=format == "brat")


def guard_corpus(path: Path, force: bool) -> None:
    """Refuse to replace a corpus without `force`, and any folder that is more than a corpus."""
    if path.is_dir() and not (force and is_collection(path)):
        advice = "Pass --force to replace it, or name" if is_collection(path) else "Name"
        raise EAEError(f"{path} exists, and may hold corrections. {advice} a new or empty folder.")
    if not force:
        needs_force(path)


def write_corpus(docs: Iterable[Doc], path: Path, format: str) -> None:
    """Write Docs to a path that `corpus_output` gave."""
    if format == "spacy":
        DocBin(docs=docs, store_user_data=True).to_disk(path)
        if is_too_large(path):
            raise EAEError(
                f"The corpus is past the limit of a .spacy file, {MAX_DOCBIN_BYTES:,} bytes "
                "unpacked. Write .jsonl, which training reads too."
            )
    elif format == "brat":
        write_brat(_records(docs), path)
    else:
        with path.open("wb") as file:
            file.writelines(map(json_line, _records(docs)))


def _records(docs: Iterable[Doc]) -> Iterator[dict]:
    for number, doc in enumerate(docs, 1):
        held = {RECORD_KEY, CANDIDATES_KEY}
        # Triggers are written only as part of events.
        if EVENTS_KEY in doc.spans:
            held |= {EVENTS_KEY, TRIGGERS_KEY}
        annotated = len(doc) > 0 and any(map(doc.has_annotation, _SPACY_ONLY))
        if annotated or doc.cats or doc.user_data or doc.spans.keys() - held:
            note(Rule.DOC_ONLY, f"document {number}")
        yield to_record(doc)
