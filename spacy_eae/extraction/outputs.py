"""The forms of extracted records: JSON Lines, a DocBin or CSV."""

import csv
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

from spacy.tokens import DocBin

from ..corpora.atomic import check_ending
from ..corpora.docbin import is_too_large
from ..corpora.files import json_line
from ..errors import warn
from .sources import STANDARD_STREAM
from .worker import Outcome

EVENT_COLUMNS = ("event", "type", "trigger", "trigger_start", "trigger_end", "trigger_score")
ARGUMENT_COLUMNS = ("role", "argument", "start", "end", "score")


def output_format(path: Path) -> str:
    if path == STANDARD_STREAM:
        return ".jsonl"
    check_ending(path, ".jsonl", ".spacy", ".csv")
    return path.suffix.lower()


def write_lines(outcomes: Iterable[Outcome], file: BinaryIO) -> None:
    """Write each record as it comes, so that a kill loses none that is done."""
    for outcome in outcomes:
        if outcome.error is None:
            file.write(json_line(outcome.record))
            file.flush()


def write_docbin(outcomes: Iterable[Outcome], path: Path) -> None:
    """Write the Docs, which are held in memory until the end."""
    docs = DocBin()
    for outcome in outcomes:
        if outcome.error is None:
            docs.merge(DocBin().from_bytes(outcome.doc_bin))
    docs.to_disk(path)
    if is_too_large(path):
        # Not an error, which would cost hours of work.
        warn("The output is past the size of .spacy file that we read. spaCy's DocBin opens it.")


def write_csv(outcomes: Iterable[Outcome], path: Path) -> None:
    """Write a row for each argument."""
    # Excel takes a file for UTF-8 only if it has a BOM.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(("document", "id", *EVENT_COLUMNS, *ARGUMENT_COLUMNS))
        for number, outcome in enumerate(outcomes, 1):
            if outcome.error is None:
                writer.writerows(map(_as_text, (number, *row)) for row in _rows(outcome.record))


def _rows(record: dict[str, Any]) -> Iterator[list[Any]]:
    """A row for each argument, and one for an event that has none."""
    for number, event in enumerate(record["events"], 1):
        trigger = [event["trigger"][key] for key in ("text", "start", "end")]
        head = [record.get("id"), number, event["type"], *trigger, event.get("score")]
        for argument in event["arguments"] or [{}]:
            yield head + [argument.get(key) for key in ("role", "text", "start", "end", "score")]


def _as_text(cell: Any) -> Any:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    if not isinstance(cell, str):
        return cell
    plain = unicodedata.normalize("NFKC", cell)
    risky = plain.startswith(("\t", "\r")) or plain.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell
