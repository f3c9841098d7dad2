"""The records of a text file, a folder, JSON Lines, a table or standard input."""

import codecs
import io
import json
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from ..errors import EAEError, locate_errors, warn
from .files import (
    JSON_ARRAY,
    Entry,
    decode_text,
    find_ending,
    list_files,
    open_bytes,
    parse_lines,
    read_bounded_lines,
    read_json_lines,
)
from .sheets.decoding import find_encoding, read_text_lines
from .sheets.delimited import find_sheet
from .sheets.header import Columns
from .sheets.parquet import list_parquet_files
from .table_reading import TABLE_ENDINGS, read_table

STANDARD_STREAM = Path("-")
TEXT_ENDINGS = (".txt", ".text", ".md")
JSONL_ENDINGS = (".jsonl", ".ndjson", ".jsonlines", ".json")
# spaCy's limit of a million characters, at four bytes each.
MAX_TEXT_BYTES = 4_000_000

_ARRAY_OF_RECORDS = re.compile(r'\s*\[\s*\{\s*"')
_RECORD = re.compile(r'\s*\{\s*"[^"\n]*"\s*:')


class Item(NamedTuple):
    """A record with its place, or the reason why there is none.

    error: Names the place too.
    breaks_off: The error hides whatever the input holds after it.
    """

    place: str
    record: Any = None
    error: str | None = None
    breaks_off: bool = False


def read_items(
    source: Path, columns: Columns | None = None, encoding: str | None = None
) -> Iterator[Item]:
    """Give a source's items. A file that cannot be read at all is refused at once.

    columns: Those of a table.
    encoding: That of a sheet or of plain texts.
    """
    columns, ending = columns or Columns(), find_ending(source)
    if encoding is not None:
        _check_encoding(encoding)
    is_path = source != STANDARD_STREAM
    is_folder = is_path and source.is_dir()
    if is_path and not source.exists():
        raise EAEError(f"{source}: no such file or folder")
    files = list_files(source) if is_folder else []
    if is_path and _is_table(source, files, columns, encoding):
        return _items(read_table(source, columns, encoding))
    for field, name in columns._asdict().items():
        if name is not None:
            raise EAEError(f"--{field}-column has no effect here: {source} is not a table.")
    if is_folder:
        texts = _choose_text_files(source, files)
        named = ((path, path.relative_to(source).as_posix()) for path in texts)
        return (_from_text_file(path, name, encoding) for path, name in named)
    if ending in TEXT_ENDINGS:
        return iter([_from_text_file(source, source.name, encoding)])
    if is_path and ending not in JSONL_ENDINGS:
        raise EAEError(
            f"{source}: the input's name must end in .txt or .md for one plain text, in .jsonl for "
            "a record a line, or in .csv, .tsv, .xlsx or .parquet for a table; and then in .gz if "
            "it is zipped"
        )
    if encoding is not None:
        raise EAEError("--encoding has no effect here: JSON and standard input are UTF-8.")
    return _from_lines(read_json_lines(source)) if is_path else _from_stream(sys.stdin.buffer)


def _check_encoding(encoding: str) -> None:
    try:
        "".encode(encoding)
    except (LookupError, UnicodeError):
        raise EAEError(
            f"--encoding {encoding} is unknown. Give one such as utf-8, cp1252 or mac-roman."
        ) from None


def _is_table(source: Path, files: list[Path], columns: Columns, encoding: str | None) -> bool:
    """Tell a table from texts. files: Those of a source that is a folder."""
    if source.is_dir():
        has_texts = any(find_ending(path) in TEXT_ENDINGS for path in files)
        is_named = source.suffix.lower() == ".parquet"
        return (is_named or not has_texts) and bool(list_parquet_files(source))
    if find_ending(source) != ".txt" or not source.is_file():
        return find_ending(source) in TABLE_ENDINGS
    if columns.text is not None:
        return True
    # Excel saves a tab-delimited sheet under that ending.
    try:
        layout = find_sheet(read_text_lines(source, encoding or find_encoding(source)), columns)
    except EAEError:
        # Its fault is named when it is read as a text.
        return any(columns)
    if layout is not None and not layout.has_texts:
        raise EAEError(
            f"{source}: it looks like a tab-delimited sheet, but no column is named 'text'. Name "
            "the right one by --text-column. If it is one plain text, end its name in .md."
        )
    return layout is not None


def _choose_text_files(folder: Path, files: list[Path]) -> list[Path]:
    texts = [path for path in files if find_ending(path) in TEXT_ENDINGS]
    if not texts:
        raise EAEError(f"{folder}: the folder holds no {', '.join(TEXT_ENDINGS)} or .parquet file")
    if other := [path for path in files if find_ending(path) not in TEXT_ENDINGS]:
        warn(f"{folder}: files not named as text are left out: {len(other)}, such as {other[0]}")
    return texts


def _from_text_file(path: Path, name: str, encoding: str | None) -> Item:
    try:
        with open_bytes(path) as file:
            data = file.read(MAX_TEXT_BYTES + 1)
        return Item(str(path), {"id": name, "text": _prose(path, data, encoding)})
    except EAEError as error:
        return Item(str(path), error=str(error))


def _prose(place: object, data: bytes, encoding: str | None = None) -> str:
    with locate_errors(place):
        head = data[:1000].decode("utf-8-sig", "replace")
        if _ARRAY_OF_RECORDS.match(head):
            raise EAEError(JSON_ARRAY)
        if _RECORD.match(head):
            raise EAEError("it holds JSON, not plain text. If it has records, name it .jsonl.")
        if len(data) > MAX_TEXT_BYTES:
            raise EAEError(f"the text has more than {MAX_TEXT_BYTES:,} bytes; split it")
        text = io.StringIO(decode_text(data, encoding), newline=None).read()
        if _is_json_array(text):
            raise EAEError(JSON_ARRAY)
        if (layout := find_sheet(io.StringIO(text), Columns())) and layout.has_texts:
            raise EAEError("it is a sheet, not plain text. Name it .csv, and give it alone.")
    return text


def _is_json_array(text: str) -> bool:
    """Tell an array from prose, which can begin with a bracket too."""
    with suppress(ValueError, RecursionError):
        return isinstance(json.loads(text), list)
    return False


def _from_lines(entries: Iterator[Entry]) -> Iterator[Item]:
    """Read the first line now, which shows whether the file is JSON Lines at all."""
    return _items(chain(list(islice(entries, 1)), entries))


def _items(entries: Iterable[Entry]) -> Iterator[Item]:
    place = ""
    try:
        for place, read in entries:
            try:
                yield Item(place, read())
            except EAEError as error:
                yield Item(place, error=str(error))
    except EAEError as error:
        # A file that breaks off must not cost the records before the break.
        yield Item(place, error=f"all after {place}: {error}", breaks_off=True)


def _from_stream(stream: BinaryIO) -> Iterator[Item]:
    """Read JSON Lines if the stream begins with a brace, or else one text."""
    name = "standard input"
    head: list[bytes] = []
    lines = read_bounded_lines(stream)
    for line in lines:
        head.append(line)
        if start := line.removeprefix(codecs.BOM_UTF8).strip():
            if start.startswith(b"{"):
                yield from _from_lines(parse_lines(name, chain(head, lines)))
            else:
                data = b"".join(head) + stream.read(MAX_TEXT_BYTES)
                text = _prose(name, data)
                # No name says that this is prose, so a title must not make prose of records.
                if any(map(_RECORD.match, text.lstrip().split("\n", 5)[:5])):
                    raise EAEError(
                        f"{name}: it has records, after a line that is none. Remove that."
                    )
                yield Item(name, {"text": text})
            return
