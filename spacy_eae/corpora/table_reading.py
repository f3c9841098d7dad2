"""The rows of a CSV, TSV or Parquet file as records, with a text in each."""

import csv
import datetime
import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from ..errors import EAEError, locate_errors
from ..events.dates import AmbiguousDate, Order, find_order, read_date
from ..events.limits import MAX_RECORD_BYTES
from ..events.spelling import to_plain_spelling
from .files import Entry, open_bytes

TABLE_ENDINGS = (".csv", ".tsv", ".parquet")
LINES_ABOVE_HEADER = 50
PARQUET_ROWS_PER_BATCH = 256
# A sheet of one column has no separator, so any other could lie in a cell without quotes.
_NO_SEPARATOR = "\x1f"

# The header, and then the rows, each after its place.
Rows = Iterator[tuple[str, Sequence[Any]]]


class Columns(NamedTuple):
    """These are the columns that the user named. By default, each is named as its field is."""

    text: str | None = None
    id: str | None = None
    date: str | None = None


def read_table(path: Path, columns: Columns) -> Iterator[Entry]:
    """Give each row's record. A fault of the whole table is refused now, before any work."""
    if not path.is_file():
        raise EAEError(f"{path} is a pipe or a device, and a table is read twice. Save it first.")
    is_parquet = path.name.lower().removesuffix(".gz").endswith(".parquet")
    read_rows: Callable[[], Rows] = (
        partial(_read_parquet, path) if is_parquet else partial(_read_csv, path, columns.text)
    )
    rows = read_rows()
    place, header = next(rows)
    with locate_errors(place):
        fields = _find_fields(header, columns)
    order = _find_date_order(rows, fields.get("date"))
    names = _name_columns(header)
    return (
        Entry(place, partial(_make_record, place, cells, names, fields, order))
        for place, cells in islice(read_rows(), 1, None)
    )


def _fold(name: str) -> str:
    return normalize("NFKC", to_plain_spelling(name)).strip().casefold()


def _find_fields(header: Sequence[str], columns: Columns) -> dict[str, int]:
    fields = {}
    for field, asked in columns._asdict().items():
        found = [i for i, name in enumerate(header) if _fold(name) == _fold(asked or field)]
        if len(found) > 1:
            raise EAEError(
                f"{len(found)} columns are named '{asked or field}'. Rename all but one."
            )
        if found:
            fields[field] = found[0]
        elif asked or field == "text":
            raise EAEError(
                f"no column is named '{asked or field}', among {list(header)!r:.200}. Name the "
                f"right one by --{field}-column."
            )
    return fields


def _name_columns(header: Sequence[str]) -> list[str]:
    """Give each column a name of its own, for `meta`."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip() or f"column {number}"
        while name in names:
            name += "_"
        names[name] = None
    return list(names)


def _find_date_order(rows: Rows, column: int | None) -> Order | None:
    """Read all rows, and tell whether day or month comes first, if any date needs to be told."""
    shown: dict[Order, str] = {}
    doubt = None
    for place, cells in rows:
        if column is None or column >= len(cells) or not isinstance(cells[column], str):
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


def _make_record(
    place: str,
    cells: Sequence[Any],
    names: Sequence[str],
    fields: dict[str, int],
    order: Order | None,
) -> dict[str, Any]:
    if any(cell.strip() for cell in cells[len(names) :]):
        raise EAEError(
            f"{place}: the row has {len(cells)} cells, and the header {len(names)}. A cell that "
            "holds the separator needs quotes around it."
        )
    cells = [*cells[: len(names)], *[""] * (len(names) - len(cells))]
    record = {field: cells[i] for field, i in fields.items() if cells[i] not in (None, "")}
    meta = {
        name: cell
        for i, (name, cell) in enumerate(zip(names, cells, strict=True))
        if i not in fields.values() and (cell != "" or name != f"column {i + 1}")
    }
    if isinstance(id := record.get("id"), float):
        # pandas makes floats of a column of whole numbers that has a gap.
        record["id"] = int(id) if id.is_integer() else str(id)
    # One that cannot be read stays as it is, and `from_record` says so.
    with suppress(EAEError, KeyError):
        given, record["date"] = record["date"], read_date(record["date"], order)
        if ":" in str(given):
            meta[names[fields["date"]]] = given
    return {"text": ""} | record | ({"meta": meta} if meta else {})


def _read_csv(path: Path, text_column: str | None) -> Rows:
    # The limit is the whole program's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES // 4))
    with open_bytes(path) as file:
        # Bytes that are not UTF-8 are refused below, where their line is known.
        text = io.TextIOWrapper(file, "utf-8-sig", "surrogateescape", newline="")
        lines = _check_lines(path, iter(partial(text.readline, MAX_RECORD_BYTES), ""))
        above, line, style = _find_header(path, lines, text_column or "text")
        reader = csv.reader(chain([line], lines), strict=True, **style)
        while True:
            place = f"{path}, line {above + reader.line_num + 1}"
            try:
                cells = next(reader, None)
            except csv.Error as error:
                raise EAEError(
                    f"{place}: a cell opens a quote, and does not end where that closes ({error}). "
                    'Put quotes around the whole cell, and double each " within it.'
                ) from None
            if cells is None:
                return
            if any(cell.strip() for cell in cells):
                yield place, cells


def _check_lines(path: Path, lines: Iterator[str]) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        try:
            if number == 1 and "\0" in line:
                raise UnicodeError
            line.encode()
        except UnicodeError:
            raise EAEError(
                f"{path}, line {number}: it is not UTF-8. Save the sheet as 'CSV UTF-8'."
            ) from None
        yield line


def _find_header(path: Path, lines: Iterator[str], name: str) -> tuple[int, str, Any]:
    """Give the count of lines above the first that names the texts, that one, and its style."""
    widest: list[str] = []
    for above, line in enumerate(islice(lines, LINES_ABOVE_HEADER)):
        try:
            # Without quotes, the sniffer only counts each separator.
            found = csv.Sniffer().sniff(re.sub("[\"']", "", line[:1000]), ",;\t|")
            style: Any = {"delimiter": found.delimiter, "skipinitialspace": found.skipinitialspace}
        except csv.Error:
            style = {"delimiter": _NO_SEPARATOR}
        cells = next(csv.reader([line[:100_000]], **style), [])
        if _fold(name) in map(_fold, cells):
            return above, line, style
        widest = widest if sum(map(bool, widest)) > 1 else cells
    raise EAEError(
        f"{path}: no header has a column named '{name}'; the first row has {widest!r:.200}. Name "
        "the column of the texts by --text-column."
    )


def _read_parquet(path: Path) -> Rows:
    import pyarrow
    import pyarrow.parquet

    try:
        # With a buffer, a row group is not read whole.
        with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            yield str(path), file.schema_arrow.names
            batches = file.iter_batches(PARQUET_ROWS_PER_BATCH)
            rows = (zip(*(c.to_pylist() for c in batch.columns), strict=True) for batch in batches)
            for number, row in enumerate(chain.from_iterable(rows), 1):
                if any(cell is not None for cell in row):
                    yield f"{path}, row {number}", json.loads(json.dumps(row, default=_to_text))
    except (pyarrow.ArrowException, OSError) as error:
        raise EAEError(f"{path}: cannot read it as Parquet: {error!s:.200}") from None


def _to_text(value: Any) -> str:
    """Spell a cell that JSON has no type for."""
    if isinstance(value, datetime.date):
        return value.isoformat().removesuffix("T00:00:00")
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)
