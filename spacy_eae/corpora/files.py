"""Files, gzipped or not, as bytes, text and JSON Lines."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ..errors import EAEError, Schema, located, validate
from ..limits import MAX_RECORD_BYTES, TOO_DEEP, TOO_LARGE

Located = tuple[str, Any]


def json_lines(path: Path) -> Iterator[Located]:
    """The place and the value of each line that is not blank."""
    for number, line in enumerate(byte_lines(path), 1):
        place = f"{path}, line {number}"
        with located(place):
            values = parsed_line(line)
        yield from ((place, value) for value in values)


def parsed_line(line: bytes) -> list[Any]:
    """The line's JSON value in a list, which is empty for a blank line."""
    if len(line) > MAX_RECORD_BYTES:
        raise EAEError(TOO_LARGE)
    text = decoded(line)
    return [_parsed(text)] if text.strip() else []


def byte_lines(path: Path) -> Iterator[bytes]:
    with _opened(path) as file:
        yield from bounded_lines(file)


def bounded_lines(file: IO[bytes]) -> Iterator[bytes]:
    """Of a line past the limit, only as much as `parsed_line` needs to refuse it."""
    while line := file.readline(MAX_RECORD_BYTES + 1):
        yield line
        while len(line) > MAX_RECORD_BYTES and not line.endswith(b"\n"):
            line = file.readline(MAX_RECORD_BYTES + 1)


def whole_bytes(path: Path, limit: int | None = MAX_RECORD_BYTES) -> bytes:
    with _opened(path) as file:
        data = file.read(-1 if limit is None else limit + 1)
    if limit is not None and len(data) > limit:
        raise EAEError(f"{path}: {TOO_LARGE}")
    return data


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    opener: Callable[..., Any] = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as file:
            yield file
    except (OSError, EOFError, zlib.error) as error:
        raise EAEError(
            f"{path}: cannot read it: {getattr(error, 'strerror', 0) or error}"
        ) from None


def typed_lines(path: Path, schema: type[Schema], format: str) -> Iterator[tuple[str, Schema]]:
    for place, value in json_lines(path):
        with located(f"{place}, read as '{format}'"):
            parsed = validate(schema, value)
        yield place, parsed


def json_line(record: dict[str, Any]) -> bytes:
    # A lone surrogate in `meta` goes out as the JSON escape that it came from.
    return (json.dumps(record, ensure_ascii=False) + "\n").encode("utf-8", "backslashreplace")


@contextmanager
def whole_or_absent(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only if the block ends well."""
    if path.is_dir():
        raise EAEError(f"{path} is a folder. Choose another name for the output.")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def decoded(data: bytes, encoding: str = "utf-8-sig") -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        raise EAEError(f"byte {error.start + 1} is not UTF-8. Save the file as UTF-8.") from None


def _parsed(text: str) -> Any:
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
