"""The rows of a table as records, with a text in each."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import EAEError, locate_errors
from ..events.dates import AmbiguousDate, Order, find_order, has_time_of_day, read_date
from .files import Entry, find_ending
from .sheets import Rows
from .sheets.decoding import check_one_encoding, find_encoding
from .sheets.delimited import read_delimited
from .sheets.excel import read_workbook
from .sheets.header import Columns, find_fields, is_blank, is_document, name_columns
from .sheets.parquet import list_parquet_files, read_parquet

TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".parquet")


class _Row(NamedTuple):
    """A row has its cells, and its header's names and the indexes of the fields among them."""

    place: str
    cells: Sequence[Any]
    names: Sequence[str]
    fields: dict[str, int]


def read_table(path: Path, columns: Columns, encoding: str | None = None) -> Iterator[Entry]:
    """Give each row's record. A fault of the whole table is refused now, before any work.

    path: A file, or a folder of Parquet files.
    encoding: That of a sheet that is saved as text, in place of the one that its bytes show.
    """
    parts = _list_parts(path, columns, encoding)
    order = _find_date_order(_read_rows(path, parts, columns))
    rows = _read_rows(path, parts, columns)
    return (Entry(row.place, partial(_make_record, row, order)) for row in rows)


def _list_parts(path: Path, columns: Columns, encoding: str | None) -> list[Callable[[], Rows]]:
    """Give a reader for each of a table's files."""
    if not (path.is_file() or path.is_dir()):
        raise EAEError(f"{path} is a pipe or a device, and a table is read twice. Save it first.")
    if not path.is_dir() and find_ending(path) not in (".xlsx", ".parquet"):
        if encoding is None:
            check_one_encoding(path, encoding := find_encoding(path))
            if not encoding.lower().startswith("utf"):
                # Other encodings of one byte a letter cannot be told from it.
                print(
                    f"{path}: read as {encoding}. If it is not, give --encoding.", file=sys.stderr
                )
        return [partial(read_delimited, path, encoding, columns)]
    if encoding is not None:
        raise EAEError(f"--encoding has no effect here: {path} is not saved as text.")
    if path.is_dir():
        return [partial(read_parquet, file, path) for file in list_parquet_files(path)]
    if find_ending(path) == ".xlsx":
        return [partial(read_workbook, path, columns)]
    return [partial(read_parquet, path, path.parent)]


def _read_rows(path: Path, parts: Iterable[Callable[[], Rows]], columns: Columns) -> Iterator[_Row]:
    for read in parts:
        rows = ((place, cells) for place, cells in read() if not all(map(is_blank, cells)))
        if (first := next(rows, None)) is None:
            raise EAEError(f"{path}: it is empty, with no header.")
        place, header = first
        titles = ["" if cell is None else str(cell) for cell in header]
        with locate_errors(place):
            fields = find_fields(titles, columns)
        names = name_columns(titles)
        for place, cells in rows:
            # Files that were joined have their headers among the rows.
            if is_document(cells, fields["text"]) and (len(header) == 1 or cells != header):
                yield _Row(place, cells, names, fields)


def _find_date_order(rows: Iterable[_Row]) -> Order | None:
    """Read all rows, and tell whether day or month comes first, if any date needs to be told."""
    shown: dict[Order, str] = {}
    doubt = None
    for place, cells, _, fields in rows:
        if (column := fields.get("date", len(cells))) >= len(cells):
            continue
        if order := find_order(cells[column]):
            shown.setdefault(order, cells[column])
        elif doubt is None:
            try:
                read_date(cells[column])
            except EAEError as error:
                doubt = f"{place}: {error}" if isinstance(error, AmbiguousDate) else None
    if doubt is not None and len(shown) != 1:
        both = " and ".join(map(repr, shown.values()))
        cause = f"The column has both {both}." if shown else "No other row settles it."
        raise EAEError(f"{doubt} {cause}")
    return next(iter(shown), None)


def _make_record(row: _Row, order: Order | None) -> dict[str, Any]:
    place, cells, names, fields = row
    if not all(map(is_blank, cells[len(names) :])):
        raise EAEError(
            f"{place}: the row has {len(cells)} cells, and the header {len(names)}. A cell that "
            "holds the separator needs quotes around it."
        )
    cells = [*cells[: len(names)], *[""] * (len(names) - len(cells))]
    record = {field: cells[i] for field, i in fields.items() if cells[i] not in (None, "")}
    meta = {
        name: cell
        for i, (name, cell) in enumerate(zip(names, cells, strict=True))
        if i not in fields.values() and (not is_blank(cell) or name != f"column {i + 1}")
    }
    if isinstance(record.get("text"), int | float):
        record["text"] = str(record["text"])
    if isinstance(id := record.get("id"), float):
        # pandas makes floats of a column of whole numbers that has a gap.
        record["id"] = int(id) if id.is_integer() else str(id)
    # One that cannot be read stays as it is, and `from_record` says so.
    with suppress(EAEError, KeyError):
        given, record["date"] = record["date"], read_date(record["date"], order)
        if has_time_of_day(given):
            meta[names[fields["date"]]] = given
    return {"text": ""} | record | ({"meta": meta} if meta else {})
