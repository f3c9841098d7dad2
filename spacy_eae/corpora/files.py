"""Reading and writing the two kinds of file: JSON Lines and DocBin."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import EAEError, Schema, located, validate
from ..records import to_record

Located = tuple[str, Any]


def is_docbin(path: Path) -> bool:
    return path.suffix.lower() == ".spacy"


def json_lines(path: Path) -> Iterator[Located]:
    """The place and the value of each line that is not blank."""
    for number, line in enumerate(byte_lines(path), 1):
        place = f"{path}, line {number}"
        with located(place):
            values = parsed_line(line)
        yield from ((place, value) for value in values)


def parsed_line(line: bytes) -> list[Any]:
    """The line's JSON value in a list, which is empty for a blank line."""
    text = decoded(line)
    return [_parsed(text)] if text.strip() else []


def byte_lines(path: Path) -> Iterator[bytes]:
    opener: Callable[..., Any] = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as file:
            yield from file
    except (OSError, EOFError, zlib.error) as error:
        raise EAEError(
            f"{path}: cannot read it: {getattr(error, 'strerror', 0) or error}"
        ) from None


def typed_lines(path: Path, schema: type[Schema], format: str) -> Iterator[tuple[str, Schema]]:
    for place, value in json_lines(path):
        with located(f"{place}, read as '{format}'"):
            parsed = validate(schema, value)
        yield place, parsed


def read_docbin(path: Path, vocab: Vocab) -> Iterator[Doc]:
    try:
        doc_bin = DocBin().from_disk(path)
    except (OSError, ValueError, KeyError, TypeError) as error:
        cause = getattr(error, "strerror", None) or "it is damaged, or is not a DocBin"
        raise EAEError(f"{path}: cannot read it: {cause}") from None
    yield from doc_bin.get_docs(vocab)


def write_docs(docs: Iterable[Doc], path: Path) -> None:
    """Write `.spacy` or `.jsonl`, by the ending. The file appears whole or not at all."""
    if path.suffix.lower() not in (".spacy", ".jsonl"):
        raise EAEError(f"{path}: the output's name must end in .spacy or .jsonl")
    with whole_or_absent(path) as partial:
        if is_docbin(path):
            DocBin(docs=docs).to_disk(partial)
        else:
            with partial.open("wb") as file:
                file.writelines(json_line(to_record(doc)) for doc in docs)


def json_line(record: dict[str, Any]) -> bytes:
    # A lone surrogate in `meta` goes out as the JSON escape that it came from.
    return (json.dumps(record, ensure_ascii=False) + "\n").encode("utf-8", "backslashreplace")


@contextmanager
def whole_or_absent(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def decoded(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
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
    except (RecursionError, ValueError):
        raise EAEError("the record is nested too deeply, or holds a huge number") from None
