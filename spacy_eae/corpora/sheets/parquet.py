"""The rows of a Parquet file, and the files of a folder such as Spark and pandas write."""

import datetime
import json
from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ...errors import EAEError
from ..files import list_files
from . import Rows

ROWS_PER_BATCH = 256
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def list_parquet_files(folder: Path) -> list[Path]:
    """List the Parquet files in a folder. Names such as `_SUCCESS` are not of the table."""
    endings = (".parquet", ".parq", "") if folder.suffix.lower() == ".parquet" else (".parquet",)
    return [
        path
        for path in list_files(folder)
        if path.suffix.lower() in endings
        and not any(p.startswith("_") and "=" not in p for p in path.relative_to(folder).parts)
    ]


def read_parquet(path: Path, folder: Path) -> Rows:
    """Yield the header and the rows.

    folder: That of the whole table. Below it, one named `year=2019` gives a column.
    """
    import pyarrow
    import pyarrow.parquet

    try:
        # With a buffer, a row group is not read whole.
        with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            schema = file.schema_arrow
            added = _list_range_indexes(schema, file.metadata.num_rows)
            added |= _list_partitions(path.relative_to(folder))
            added = {name: cells for name, cells in added.items() if name not in schema.names}
            yield str(path), [*schema.names, *added]
            batches = file.iter_batches(ROWS_PER_BATCH)
            columns = (map(_read_column, batch.columns, schema) for batch in batches)
            rows = chain.from_iterable(zip(*batch, strict=True) for batch in columns)
            for number, (row, *more) in enumerate(zip(rows, *added.values(), strict=False), 1):
                if any(cell is not None for cell in row):
                    yield f"{path}, row {number}", [*row, *more]
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise EAEError(f"{path}: cannot read it as Parquet: {error!s:.200}") from None


def _list_range_indexes(schema: Any, rows: int) -> dict[str, Iterator[Any]]:
    """Give the named index that pandas stores as a range, and not as a column."""
    ranges = {
        str(index["name"]): range(index["start"], index["stop"], index["step"])
        for index in (schema.pandas_metadata or {}).get("index_columns", ())
        if isinstance(index, dict) and index.get("name") is not None
    }
    # Each part of a table that was split has the whole one's range, which says nothing of its rows.
    return {name: iter(numbers) for name, numbers in ranges.items() if len(numbers) == rows}


def _list_partitions(path: Path) -> dict[str, Iterator[Any]]:
    pairs = (map(unquote, part.split("=", 1)) for part in path.parts[:-1] if "=" in part)
    return {name: repeat(None if value == _NO_PARTITION else value) for name, value in pairs}


def _read_column(column: Any, field: Any) -> Sequence[Any]:
    """Give a column's cells as JSON can hold them."""
    if (frequency := _find_frequency(field)) is not None:
        import pandas

        counts = column.to_pylist()
        cells = [n if n is None else str(pandas.Period(ordinal=n, freq=frequency)) for n in counts]
    else:
        cells = list(map(_read_cell, column))
    # To pandas, NaN is an empty cell.
    return json.loads(json.dumps(cells, default=_to_text), parse_constant=_keep_infinity)


def _find_frequency(field: Any) -> str | None:
    """Give the frequency of pandas' Periods, which are stored as counts of it."""
    # pyarrow knows the type only once pandas has registered it.
    if getattr(field.type, "extension_name", None) == "pandas.period":
        return field.type.freq
    stored = field.metadata or {}
    is_period = stored.get(b"ARROW:extension:name") == b"pandas.period"
    return json.loads(stored[b"ARROW:extension:metadata"])["freq"] if is_period else None


def _read_cell(cell: Any) -> Any:
    try:
        return cell.as_py()
    except (OverflowError, ValueError):
        # Python has no year before 1 or after 9999, and Arrow can spell them.
        return cell.cast("string").as_py()


def _keep_infinity(constant: str) -> float | None:
    return None if constant == "NaN" else float(constant)


def _to_text(value: Any) -> str:
    """Spell a cell that JSON has no type for."""
    if isinstance(value, datetime.date):
        return value.isoformat().removesuffix("T00:00:00")
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)
