"""Reading files, gzipped or not, as bytes, text and JSON Lines."""

import codecs
import gzip
import json
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple, NoReturn

from ..errors import EAEError, Schema, locate_errors, validate
from ..events.limits import MAX_RECORD_BYTES, TOO_DEEP, TOO_LARGE

JSON_ARRAY = (
    "it is a JSON array, not JSON Lines. Put each record on a line of its own, as "
    "`jq -c '.[]'` does."
)
_ARRAY_START = re.compile(rb'\[\s*([{"\]]|\Z)')
_WIDE_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# Text from a PDF has a few null bytes.
_BYTES_PER_STRAY_NULL = 25
_WIDE = "it is UTF-16 or binary, not UTF-8 text. Save it as UTF-8."


class Entry(NamedTuple):
    """A document that is read only when asked for, so that its fault costs no other.

    read: Gives the document, or raises an EAEError that names its place.
    """

    place: str
    read: Callable[[], Any]


def fail(message: str) -> NoReturn:
    """Raise an error. As a partial, this is the `read` of what is known to be faulty."""
    raise EAEError(message)


def read_json_lines(path: Path) -> Iterator[Entry]:
    """Yield the JSON value of each line of a file that is not blank."""
    return parse_lines(path, read_lines(path))


def parse_lines(name: object, lines: Iterable[bytes]) -> Iterator[Entry]:
    """Yield the JSON value of each line that is not blank. Other kinds of file are refused."""
    begun = False
    for number, line in enumerate(lines, 1):
        content = line.removeprefix(codecs.BOM_UTF8).strip()
        if content or len(line) > MAX_RECORD_BYTES:
            if not begun:
                with locate_errors(name):
                    _check_first_line(content)
            begun = True
            place = f"{name}, line {number}"
            yield Entry(place, partial(_parse_at, place, line))


def _check_first_line(line: bytes) -> None:
    if line.startswith(_WIDE_BOMS) or b"\0" in line[:4]:
        raise EAEError(_WIDE)
    if _ARRAY_START.match(line):
        raise EAEError(JSON_ARRAY)
    if line == b"{":
        raise EAEError(
            "it is indented JSON, not JSON Lines. Put each record on one line, as `jq -c .` does."
        )


def _parse_at(place: str, line: bytes) -> Any:
    with locate_errors(place):
        return parse_line(line)


def parse_line(line: bytes) -> Any:
    """Parse the bytes of one JSON value."""
    if len(line) > MAX_RECORD_BYTES:
        raise EAEError(TOO_LARGE)
    return _parse_json(decode_utf8(line))


def read_lines(path: Path) -> Iterator[bytes]:
    """Yield a file's lines, as `read_bounded_lines` does."""
    with open_bytes(path) as file:
        yield from read_bounded_lines(file)


def read_bounded_lines(file: IO[bytes]) -> Iterator[bytes]:
    """Yield lines; of one past the limit, only as much as `parse_line` needs to refuse it."""
    while line := file.readline(MAX_RECORD_BYTES + 1):
        yield line
        while len(line) > MAX_RECORD_BYTES and not line.endswith(b"\n"):
            line = file.readline(MAX_RECORD_BYTES + 1)


def read_bytes(path: Path) -> bytes:
    """Read a whole file, unless it is past the limit of a record."""
    with open_bytes(path) as file:
        data = file.read(MAX_RECORD_BYTES + 1)
    if len(data) > MAX_RECORD_BYTES:
        raise EAEError(f"{path}: {TOO_LARGE}")
    return data


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open a file for its bytes, unzipped if it ends in .gz. A failed read names the file."""
    opener: Callable[..., Any] = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as file:
            yield file
    except (OSError, EOFError, zlib.error) as error:
        raise EAEError(
            f"{path}: cannot read it: {getattr(error, 'strerror', 0) or error}"
        ) from None


def find_ending(path: Path) -> str:
    """Give the ending that tells a file's format, in lower case and before any .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def list_files(folder: Path) -> list[Path]:
    """List the files in a folder and its subfolders, but for hidden ones.

    Links are followed. A folder that several paths lead to is listed once, under its own if it can.
    """
    root, files = folder.resolve(), []
    seen = {root}

    def refuse(error: OSError) -> None:
        raise EAEError(f"{error.filename}: cannot read it: {error.strerror}")

    def is_new(path: Path) -> bool:
        real = path.resolve()
        comes_anyway = (
            path.is_symlink()
            and real.is_relative_to(root)
            and not any(part.startswith(".") for part in real.relative_to(root).parts)
        )
        if path.name.startswith(".") or real in seen or comes_anyway:
            return False
        seen.add(real)
        return True

    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        folders[:] = [name for name in sorted(folders) if is_new(Path(parent, name))]
        files += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(files)


def read_typed_lines(
    path: Path, schema: type[Schema], format: str, convert: Callable[[Schema], Any]
) -> Iterator[Entry]:
    """Yield what `convert` makes of each line, which must fit the schema of the named format."""

    def read(entry: Entry) -> Any:
        parsed = parse_as(entry.place, entry.read(), schema, format)
        with locate_errors(entry.place):
            return convert(parsed)

    return (Entry(entry.place, partial(read, entry)) for entry in read_json_lines(path))


def parse_as(place: str, value: Any, schema: type[Schema], format: str) -> Schema:
    """Parse a line's value by the schema of the named format."""
    with locate_errors(f"{place}, read as '{format}'"):
        return validate(schema, value)


def encode_line(record: dict[str, Any]) -> bytes:
    """Give a record as a line of strict JSON in UTF-8."""
    text = json.dumps(record, ensure_ascii=False, allow_nan=False)
    # A lone surrogate in `meta` goes out as the JSON escape that it came from.
    return f"{text}\n".encode("utf-8", "backslashreplace")


def decode_utf8(data: bytes, encoding: str = "utf-8-sig") -> str:
    """Decode bytes, or refuse them with the advice to save the file as UTF-8."""
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        if data.startswith(_WIDE_BOMS):
            raise EAEError(_WIDE) from None
        raise EAEError(f"byte {error.start + 1} is not UTF-8. Save the file as UTF-8.") from None


def decode_text(data: bytes, encoding: str | None = None) -> str:
    """Decode prose. UTF-16 without a BOM can be valid UTF-8, with a null byte in every word.

    encoding: The one that the user named, if not UTF-8.
    """
    if encoding is not None:
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            raise EAEError(f"byte {error.start + 1} is not {encoding}.") from None
    if data.rstrip(b"\0").count(0) > len(data) / _BYTES_PER_STRAY_NULL:
        raise EAEError(_WIDE)
    return decode_utf8(data)


def _parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if text[error.pos - 1 : error.pos] == "\r":
            raise EAEError("lines end in a bare CR. Save the file with LF or CRLF.") from None
        raise EAEError(
            f"not JSON ({error.msg}, column {error.pos + 1}). Each line must hold one whole record."
        ) from None
    except RecursionError:
        raise EAEError(TOO_DEEP) from None
    except ValueError:
        raise EAEError("it holds a number of thousands of digits") from None
