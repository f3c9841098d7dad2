"""Which row of a sheet is its header, and which of its columns are a record's fields."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple
from unicodedata import normalize

from ...errors import EAEError
from ...events.spelling import to_plain_spelling

ROWS_ABOVE_HEADER = 50
# Those that may lie above the header, and as many again to show the table's width.
SAMPLE_ROWS = 2 * ROWS_ABOVE_HEADER


class Columns(NamedTuple):
    """These are the columns that the user named. By default, each is named as its field is."""

    text: str | None = None
    id: str | None = None
    date: str | None = None


class Layout(NamedTuple):
    """A layout says where a table begins among a sheet's first rows.

    header: The index of that row.
    has_texts: Whether it names the column of the texts.
    regularity: The share of rows that have the table's width; 0 if it has one column.
    """

    header: int
    has_texts: bool
    regularity: float


def find_layout(rows: Sequence[Sequence[Any]], columns: Columns) -> Layout:
    """Take the first row that is as wide as the table for the header. Those above are titles."""
    lengths = [len(row) for row in rows if _measure(row)]
    counts = Counter(sorted(length for length in lengths if length > 1))
    width, count = counts.most_common(1)[0] if counts else (1, 0)
    regularity = count / max(len(lengths), 1)
    text, *others = (fold_name(asked or field) for field, asked in columns._asdict().items())
    for i, row in enumerate(rows[: ROWS_ABOVE_HEADER + 1]):
        if text not in (names := {fold_name(cell) for cell in row if not is_blank(cell)}):
            continue
        above = max(map(_measure, rows[:i]), default=0)
        if len(names) == 1 and above == 1:
            # In one column, only a gap tells a title from a header.
            is_header = not _measure(rows[i - 1]) or len(row) > 1 and is_blank(row[0])
        elif names.isdisjoint(others):
            is_header = above < min(_measure(row), width) or not above
        else:
            is_header = above < _measure(row) or names <= {text, *others}
        if is_header:
            return Layout(i, True, regularity)
        break
    widest = min(width, max(map(_measure, rows), default=0))
    first = next((i for i, row in enumerate(rows) if _measure(row) >= max(widest, 1)), 0)
    return Layout(first, False, regularity)


def find_fields(header: Sequence[str], columns: Columns) -> dict[str, int]:
    """Give the index of the column of each field that has one."""
    fields = {}
    for field, asked in columns._asdict().items():
        name = asked or field
        found = [i for i, cell in enumerate(header) if fold_name(cell) == fold_name(name)]
        if len(found) > 1:
            raise EAEError(f"{len(found)} columns are named '{name}'. Rename all but one.")
        if found:
            fields[field] = found[0]
        elif asked or field == "text":
            title = " If that row is a title, remove it." * (field == "text")
            raise EAEError(
                f"no column is named '{name}', among {list(header)!r:.200}. Name the right one by "
                f"--{field}-column.{title}"
            )
    return fields


def name_columns(header: Sequence[str]) -> list[str]:
    """Give each column a name of its own, on one line, for `meta`."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(filter(None, map(str.strip, cell.splitlines()))) or f"column {number}"
        while name in names:
            name += "_"
        names[name] = None
    return list(names)


def fold_name(cell: Any) -> str:
    """Spell a column's name without what users do not see or mind, such as its letter case."""
    return " ".join(normalize("NFKC", to_plain_spelling(str(cell))).split()).casefold()


def is_blank(cell: Any) -> bool:
    """Tell whether a cell holds nothing that shows."""
    return cell is None or isinstance(cell, str) and not cell.strip()


def _measure(row: Sequence[Any]) -> int:
    """Count a row's cells up to the last that is filled, since Excel pads a title with commas."""
    return max((i for i, cell in enumerate(row, 1) if not is_blank(cell)), default=0)
