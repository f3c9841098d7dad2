"""Writing the rows of events as CSV or Parquet."""

import csv
import json
import re
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spacy.util import minibatch

from .table_rows import COLUMNS, Row, is_long_integer

ROWS_PER_GROUP = 5000
# A plus before a whole number may begin a telephone's, and a spreadsheet would drop it.
_SIGNED_NUMBER = re.compile(
    r" *(?:-(?:\d+(?:[.,]\d+)*|[.,]\d+)|\+\d*[.,]\d+)(?:[eE][-+]?\d+)?%? *", re.ASCII
)


def write_csv(rows: Iterable[Row], path: Path) -> None:
    """Write rows so that a spreadsheet opens them as they are, and runs none as a formula."""
    # Excel takes a file for UTF-8 only if it has a BOM.
    with (
        _spool(rows, path) as (columns, again),
        path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file,
    ):
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(columns)
        writer.writerows([escape_formula(row.get(name)) for name in columns] for row in again)


def write_parquet(rows: Iterable[Row], path: Path) -> None:
    """Write rows in groups. A column of `meta` whose values differ in type holds them as text."""
    import pyarrow
    import pyarrow.parquet

    types = {int: "int64", float: "float64", bool: "bool", str: "string"}
    with _spool(rows, path) as (columns, again):
        schema = pyarrow.schema([(_to_utf8(name), types[kind]) for name, kind in columns.items()])
        with pyarrow.parquet.ParquetWriter(path, schema) as writer:
            for group in minibatch(again, ROWS_PER_GROUP):
                cells = [[_cast(row.get(n), kind) for row in group] for n, kind in columns.items()]
                writer.write_table(pyarrow.table(cells, schema=schema))


TABLE_WRITERS = {".csv": write_csv, ".parquet": write_parquet}


@contextmanager
def _spool(rows: Iterable[Row], path: Path) -> Iterator[tuple[dict[str, type], Iterator[Row]]]:
    """Give all columns with their types, and then the rows, since the last may have a new key."""
    seen: dict[str, set[type]] = {}
    with tempfile.TemporaryFile("w+", dir=path.parent) as file:
        for row in rows:
            print(json.dumps(row), file=file)
            for name, value in row.items():
                seen.setdefault(name, set()).update(_find_type(value))
        file.seek(0)
        more = {name: _join_types(kinds) for name, kinds in seen.items() if name not in COLUMNS}
        yield COLUMNS | more, map(json.loads, file)


class _LongInteger(int):
    """This is the kind of an integer that cannot share a column with floats."""


def _find_type(value: Any) -> list[type]:
    if is_long_integer(value):
        return [_LongInteger if abs(value) < 2**63 else str]
    return [] if value is None else [type(value)]


def _join_types(kinds: set[type]) -> type:
    if kinds and kinds <= {int, _LongInteger}:
        return int
    return kinds.pop() if len(kinds) == 1 else float if kinds == {int, float} else str


def _cast(value: Any, kind: type) -> Any:
    return None if value is None else _to_utf8(str(value)) if kind is str else kind(value)


def _to_utf8(text: str) -> str:
    """Spell out a lone surrogate, which `meta` may hold and Parquet cannot."""
    return text.encode(errors="backslashreplace").decode()


def escape_formula(cell: Any) -> Any:
    """Put an apostrophe before what a spreadsheet would run as a formula. A number is none."""
    if not isinstance(cell, str) or _SIGNED_NUMBER.fullmatch(cell):
        return cell
    plain = unicodedata.normalize("NFKC", cell)
    risky = plain.startswith(("\t", "\r")) or plain.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell
