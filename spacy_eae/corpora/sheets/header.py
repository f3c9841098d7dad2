"""Which row of a sheet is its header, and which of its columns are a record's fields."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple
from unicodedata import normalize

from ...errors import EAEError
from ...events.spelling import to_plain_spelling

LONGEST_NAME = 40
ROWS_ABOVE_HEADER = 50
# Those that may lie above the header, and as many again to show the table's width.
SAMPLE_ROWS = 2 * ROWS_ABOVE_HEADER

# A comment, Excel's hint at the separator, or the fence of a table that was copied from Markdown.
_REMARK = re.compile(r"#|sep=|```")
_TOTAL = re.compile(r"(?:grand |sub-?)?totals?:?")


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
    named = {
        i: names
        for i, row in enumerate(rows[: ROWS_ABOVE_HEADER + 1])
        if text in (names := {fold_name(cell) for cell in row if not is_blank(cell)})
    }
    for i, names in named.items():
        # A title can have the word too, as "Format:,Text," has.
        has_better = any(j > i and not named[j].isdisjoint(others) for j in named)
        if has_better and names.isdisjoint(others) and len(names) < width:
            continue
        above = max(map(_measure_as_header, rows[:i]), default=0)
        if names.isdisjoint(others):
            is_first_as_wide = above < min(_measure(rows[i]), width) or not above
        else:
            is_first_as_wide = above < _measure(rows[i]) or names <= {text, *others}
        # A title as wide as the table is told from a header by the gap below it.
        if is_first_as_wide or (not _measure(rows[i - 1]) and all(map(is_name, names))):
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


def is_document(cells: Sequence[Any], text_column: int) -> bool:
    """Tell a row from what closes or decorates a table: a total, a line of dashes or a fence."""
    if text_column < len(cells) and not is_blank(cells[text_column]):
        return cells[text_column] != "```"
    filled = [fold_name(cell) for cell in cells if not is_blank(cell)]
    return not _TOTAL.fullmatch(filled[0]) and any(cell.strip("-–—=`") for cell in filled)


def fold_name(cell: Any) -> str:
    """Spell a column's name without what users do not see or mind, such as its letter case."""
    return " ".join(normalize("NFKC", to_plain_spelling(str(cell))).split()).casefold()


def is_name(cell: str) -> bool:
    """Tell what could name a column from a number, a bullet, a speaker's label or a sentence."""
    is_sentence = cell.endswith((".", "!")) and len(cell.split()) > 1
    has_word = bool(re.search(r"[^\W\d]{2}", cell)) or cell.isalpha()
    return len(cell) <= LONGEST_NAME and has_word and not is_sentence and not cell.endswith(":")


def is_blank(cell: Any) -> bool:
    """Tell whether a cell holds nothing that shows."""
    return cell is None or isinstance(cell, str) and not cell.strip()


def _measure(row: Sequence[Any]) -> int:
    """Count a row's cells up to the last that is filled, since Excel pads a title with commas."""
    return max((i for i, cell in enumerate(row, 1) if not is_blank(cell)), default=0)


def _measure_as_header(row: Sequence[Any]) -> int:
    """Give the width of the table that a row could be the header of."""
    filled = sum(not is_blank(cell) for cell in row)
    if filled == 1 and _REMARK.match(str(row[0])):
        return 0
    # Merged cells above the header name groups of its columns, and leave gaps.
    has_gaps = filled and not is_blank(row[0]) and 2 * filled <= _measure(row)
    return filled if has_gaps else _measure(row)
