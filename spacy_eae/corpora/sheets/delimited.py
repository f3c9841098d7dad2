"""The rows of a sheet whose cells are parted by commas, semicolons, tabs or bars."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ...errors import EAEError
from ...events.limits import MAX_RECORD_BYTES
from ..files import find_ending
from . import Rows
from .decoding import read_text_lines
from .header import SAMPLE_ROWS, Columns, Layout, find_layout, is_blank, is_name

TAB = "\t"
SEPARATORS = (",", ";", TAB, "|")
# Of the first lines, which show the header and the separator.
SAMPLE_LINE_LENGTH = 100_000

# A sheet of one column has no separator, so any other could lie in a cell without quotes.
_NO_SEPARATOR = "\x1f"
_TAB_CELL = re.compile(r'\t(?:"((?:[^"]|"")*+)"(?=\t|$)|([^\t]*))')


class Dialect(NamedTuple):
    """A dialect is how a sheet is written, and what its first lines then show.

    is_spaced: A space follows each separator.
    lines_above: The count of lines above the header.
    """

    separator: str
    is_spaced: bool
    lines_above: int
    names: list[str]
    layout: Layout


def find_dialect(lines: Iterable[str], columns: Columns) -> Dialect:
    """Choose the separator by which the first lines are a regular table that has the texts."""
    # The limit is the whole program's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES // 4))
    sample = [line[:SAMPLE_LINE_LENGTH] for line in islice(lines, SAMPLE_ROWS)]
    dialects = [_try_separator(sample, separator, columns) for separator in SEPARATORS]
    best = max(dialects, key=lambda dialect: dialect.layout.regularity)
    # Below the header of a more regular table, the word "text" is in a row of that.
    named = [
        dialect
        for dialect in dialects
        if dialect.layout.has_texts
        and (
            dialect.lines_above <= best.lines_above
            or dialect.layout.regularity == best.layout.regularity
        )
    ]
    found = min(named, key=lambda d: (d.lines_above, -len(d.names)), default=best)
    return found if len(found.names) > 1 else found._replace(separator=_NO_SEPARATOR)


def find_sheet(lines: Iterable[str], columns: Columns) -> Layout | None:
    """Give the layout of a sheet that is named as plain text, or None if the lines are prose."""
    sample = list(islice(lines, SAMPLE_ROWS))
    separator, is_spaced, above, names, layout = find_dialect(sample, columns)
    filled = [name for name in names if not is_blank(name)]
    if len(filled) < 2 or is_spaced or not "".join(sample[above + 1 :]).strip():
        return None
    if layout.has_texts:
        return layout if layout.regularity > 0.5 else None
    is_table = separator == TAB and all(map(is_name, filled)) and layout.regularity > 0.9
    return layout if is_table else None


def read_delimited(path: Path, encoding: str, columns: Columns) -> Rows:
    """Yield the header and the rows."""
    dialect = find_dialect(read_text_lines(path, encoding), columns)
    if dialect.separator == _NO_SEPARATOR and find_ending(path) != ".csv":
        dialect = dialect._replace(separator=TAB)
    lines = _Lines(islice(read_text_lines(path, encoding), dialect.lines_above, None))
    number, width = dialect.lines_above + 1, len(dialect.names)
    while True:
        place = f"{path}, line {number}"
        if (cells := _read_row(lines, dialect, width, place)) is None:
            return
        number += len(lines.taken)
        lines.taken.clear()
        yield place, cells


class _Lines:
    """These lines remember those that one row took, which can be read again."""

    def __init__(self, lines: Iterator[str]) -> None:
        self.lines, self.taken, self.again = lines, list[str](), deque[str]()

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        self.taken.append(self.again.popleft() if self.again else next(self.lines))
        return self.taken[-1]

    def keep_first(self) -> str:
        """Give the first line that was taken, and put the others back."""
        self.again.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]
        return self.taken[0].rstrip("\r\n")


def _try_separator(sample: Sequence[str], separator: str, columns: Columns) -> Dialect:
    reader = csv.reader(sample, delimiter=separator, skipinitialspace=True)
    rows, starts = [], [0]
    for row in reader:
        rows.append(row)
        starts.append(reader.line_num)
    layout = find_layout(rows, columns)
    above = starts[layout.header]
    names = next(csv.reader(sample[above:], delimiter=separator), [])
    is_spaced = len(names) > 1 and all(name.startswith(" ") for name in names[1:] if name)
    return Dialect(
        separator, is_spaced and any(names[1:]), above, rows[layout.header] if rows else [], layout
    )


def _read_row(lines: _Lines, dialect: Dialect, width: int, place: str) -> list[str] | None:
    separator = dialect.separator
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=dialect.is_spaced, strict=True)
    try:
        cells = next(reader, None)
    except csv.Error as error:
        # Below a quote that is only text, the next line is a row.
        below = next((line for line in lines.taken[1:] if line.strip()), TAB)
        if separator != TAB or (width > 1 and TAB not in below):
            raise EAEError(
                f"{place}: a cell opens a quote, and does not end where that closes ({error}). "
                'Put quotes around the whole cell, and double each " within it.'
            ) from None
        return _split_at_tabs(lines.keep_first(), width)
    if cells is None or not any(separator in cell for cell in cells):
        return cells
    parts = [line.rstrip("\r\n").split(separator) for line in lines.taken if line.strip()]
    if separator == TAB:
        are_rows = min(map(len, parts)) > 1 and width in map(len, parts[1:] or parts)
        is_indented = parts[0][0] and not any(part[0] for part in parts[1:])
        is_cut = not is_indented if len(parts) > 1 else len(cells) < width
        return _split_at_tabs(lines.keep_first(), width) if are_rows and is_cut else cells
    if len(parts) > 1 and _are_numbered_rows(parts, width):
        raise EAEError(
            f"{place}: a cell opens a quote that closes {len(lines.taken) - 1} lines below, and "
            "would take in the rows between. Put quotes around each whole cell, and double each "
            '" within it.'
        )
    return cells


def _split_at_tabs(line: str, width: int) -> list[str]:
    """Split a line of a TSV, where quotes are a part of the text unless they enclose a cell."""
    if len(plain := line.split(TAB)) == width:
        return [cell for part in plain for cell in _unquote_cells(part)]
    return _unquote_cells(line)


def _unquote_cells(line: str) -> list[str]:
    return [quoted.replace('""', '"') or bare for quoted, bare in _TAB_CELL.findall(TAB + line)]


def _are_numbered_rows(lines: Sequence[Sequence[str]], width: int) -> bool:
    """Tell whether lines are rows, by an id or a date that has one form at an end of them all."""
    # A line of prose may begin with "2,000 people", or with "2011, protests".
    if any(len(cells) < width or re.match(r"(?:\d{3})? ", cells[1]) for cells in lines):
        return False
    ends = ({re.sub(r"\d+", "0", cells[end]) for cells in lines} for end in (0, -1))
    return any(len(forms) == 1 and "0" in min(forms) for forms in ends)
