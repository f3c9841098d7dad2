"""Where extracted records go: JSON Lines, a DocBin or CSV."""

import csv
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

from spacy.tokens import DocBin

from ..corpora.files import json_line, whole_or_absent
from ..errors import EAEError
from .sources import STANDARD_STREAM
from .worker import Outcome

EVENT_COLUMNS = ("event", "type", "trigger", "trigger_start", "trigger_end", "trigger_score")
ARGUMENT_COLUMNS = ("role", "argument", "start", "end", "score")


def output_format(path: Path) -> str:
    ending = ".jsonl" if path == STANDARD_STREAM else path.suffix.lower()
    if ending not in (".jsonl", ".spacy", ".csv"):
        raise EAEError(f"{path}: the output's name must end in .jsonl, .spacy or .csv")
    if path.is_dir():
        raise EAEError(f"{path} is a folder. Choose another name for the output.")
    return ending


def write_outcomes(outcomes: Iterable[Outcome], path: Path, kept_bytes: int = 0) -> None:
    """JSON Lines grow as records come, after `kept_bytes`. The others appear only when whole."""
    ending = output_format(path)
    if path == STANDARD_STREAM:
        _write_lines(outcomes, sys.stdout.buffer)
    elif ending == ".jsonl":
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            file.truncate(kept_bytes)
            _write_lines(outcomes, file)
    else:
        with whole_or_absent(path) as partial:
            (_write_csv if ending == ".csv" else _write_docbin)(outcomes, partial)


def _write_lines(outcomes: Iterable[Outcome], file: BinaryIO) -> None:
    for outcome in outcomes:
        if outcome.error is None:
            file.write(json_line(outcome.record))
            file.flush()


def _write_docbin(outcomes: Iterable[Outcome], path: Path) -> None:
    docs = DocBin()
    for outcome in outcomes:
        if outcome.error is None:
            docs.merge(DocBin().from_bytes(outcome.doc_bin))
    docs.to_disk(path)


def _write_csv(outcomes: Iterable[Outcome], path: Path) -> None:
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
