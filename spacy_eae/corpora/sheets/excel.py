"""The rows of an Excel workbook."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from ...errors import EAEError
from ...events.limits import MAX_WORKBOOK_BYTES
from . import Rows
from .header import SAMPLE_ROWS, Columns, find_layout

# Quoted words, colours and locales in a number format, whose letters mean nothing.
_LITERAL = re.compile(r'"[^"]*"|\[[^]]*\]|\\.')


def read_workbook(path: Path, columns: Columns) -> Rows:
    """Yield the header and the rows of the one worksheet that has a column of texts."""
    with _open_workbook(path) as book:
        shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        samples = {sheet: list(islice(_read_cells(sheet), SAMPLE_ROWS)) for sheet in shown}
        layouts = {sheet: find_layout(samples[sheet], columns) for sheet in shown}
        sheets = [sheet for sheet in shown if layouts[sheet].has_texts]
        if len(sheets) > 1:
            raise EAEError(
                f"{path}: the worksheets {[sheet.title for sheet in sheets]!r:.200} all have a "
                "column of texts. Hide all but the one to read."
            )
        for sheet in sheets or shown[:1]:
            above = layouts[sheet].header
            # A column without a name leaves the header shorter than the rows.
            width = max(map(len, samples[sheet]), default=0)
            for number, cells in enumerate(islice(_read_cells(sheet), above, None), above + 1):
                place = f"{path}, worksheet '{sheet.title}', row {number}"
                yield place, cells + [None] * (width - len(cells))


@contextmanager
def _open_workbook(path: Path) -> Iterator[Any]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > MAX_WORKBOOK_BYTES:
            raise EAEError(
                f"{path}: unpacked, it has more than {MAX_WORKBOOK_BYTES:,} bytes. Save it as CSV."
            )
        # They tell of styles and the like that would be lost if it were saved.
        warnings.filterwarnings("ignore", module="openpyxl")
        with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
            yield book
    except EAEError:
        raise
    except Exception as error:  # A damaged file raises whatever its zip or XML parser meets.
        raise EAEError(
            f"{path}: cannot read it as an Excel workbook ({error!s:.200}). Save it as .xlsx, "
            "with no password."
        ) from None


def _read_cells(sheet: Any) -> Iterator[list[Any]]:
    # Some programs state a size that leaves rows out.
    sheet.reset_dimensions()
    return (list(map(_read_value, row)) for row in sheet.iter_rows())


def _read_value(cell: Any) -> Any:
    """Give a cell as JSON can hold it, and a date no more exact than the sheet shows it."""
    from openpyxl.utils.escape import unescape

    if isinstance(value := cell.value, datetime.date):
        shown = _LITERAL.sub("", cell.number_format.lower())
        if "d" not in shown and "y" in shown:
            return value.isoformat()[: 7 if "m" in shown else 4]
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, int) and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, bool | int | float):
        return value
    return None if value is None else unescape(str(value))
