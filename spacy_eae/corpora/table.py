"""Records as a table, with a row for each argument."""

import csv
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

EVENT_COLUMNS = ("event", "type", "trigger", "trigger_start", "trigger_end", "trigger_score")
ARGUMENT_COLUMNS = ("role", "argument", "start", "end", "score")


def write_csv(records: Iterable[dict[str, Any] | None], path: Path) -> None:
    """Write a row for each argument. A record that is None keeps its number, and has no rows."""
    # Excel takes a file for UTF-8 only if it has a BOM.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(("document", "id", *EVENT_COLUMNS, *ARGUMENT_COLUMNS))
        for number, record in enumerate(records, 1):
            if record is not None:
                writer.writerows(map(_as_text, (number, *row)) for row in _rows(record))


def _rows(record: dict[str, Any]) -> Iterator[list[Any]]:
    """Yield a row for each argument, and one for an event that has none."""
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
