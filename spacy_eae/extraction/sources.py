"""The records of a text file, a folder, JSON Lines or standard input."""

import io
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from ..corpora.files import bounded_lines, byte_lines, decoded, parsed_line
from ..errors import EAEError, warn

STANDARD_STREAM = Path("-")
TEXT_ENDINGS = (".txt", ".text", ".md")
JSONL_ENDINGS = (".jsonl", ".ndjson", ".jsonlines", ".json", ".gz")
# spaCy's limit of a million characters, at four bytes each.
MAX_TEXT_BYTES = 4_000_000


class Item(NamedTuple):
    """A record with its place, or the reason why there is none."""

    place: str
    record: Any = None
    error: str | None = None


def read_items(source: Path) -> Iterator[Item]:
    """A source that cannot be read at all is refused at once, not when it is first iterated."""
    if source == STANDARD_STREAM:
        return _from_stream(sys.stdin.buffer)
    if source.is_dir():
        return (_from_text_file(p, p.relative_to(source).as_posix()) for p in _text_files(source))
    if not source.exists():
        raise EAEError(f"{source}: no such file or folder")
    if source.suffix.lower() in JSONL_ENDINGS:
        return _from_lines(source, byte_lines(source))
    if source.suffix.lower() in (*TEXT_ENDINGS, ""):
        return iter([_from_text_file(source, source.name)])
    raise EAEError(
        f"{source}: the input's name must end in .txt or .md for one plain text, or in .jsonl for "
        "a record a line"
    )


def _text_files(folder: Path) -> list[Path]:
    visible = [
        path
        for path in sorted(folder.rglob("*"))
        if not path.is_dir() and not any(p.startswith(".") for p in path.relative_to(folder).parts)
    ]
    texts = [path for path in visible if path.suffix.lower() in TEXT_ENDINGS]
    if not texts:
        raise EAEError(f"{folder}: the folder holds no {', '.join(TEXT_ENDINGS)} file")
    if other := [path for path in visible if path.suffix.lower() not in TEXT_ENDINGS]:
        warn(f"{folder}: files not named as text are left out: {len(other)}, such as {other[0]}")
    return texts


def _from_text_file(path: Path, name: str) -> Item:
    try:
        with path.open("rb") as file:
            return _from_text(str(path), file.read(MAX_TEXT_BYTES + 1), id=name)
    except OSError as error:
        return Item(str(path), error=f"cannot read it: {error.strerror}")


def _from_text(place: str, data: bytes, **keys: str) -> Item:
    if len(data) > MAX_TEXT_BYTES:
        return Item(place, error=f"the text has more than {MAX_TEXT_BYTES:,} bytes; split it")
    try:
        return Item(place, {**keys, "text": io.StringIO(decoded(data), newline=None).read()})
    except EAEError as error:
        return Item(place, error=str(error))


def _from_lines(name: object, lines: Iterable[bytes]) -> Iterator[Item]:
    number = 0
    try:
        for number, line in enumerate(lines, 1):
            place = f"{name}, line {number}"
            try:
                yield from (Item(place, value) for value in parsed_line(line))
            except EAEError as error:
                yield Item(place, error=str(error))
    except EAEError as error:
        # A file that breaks off must not cost the records before the break.
        yield Item(f"after line {number}", error=str(error))


def _from_stream(stream: BinaryIO) -> Iterator[Item]:
    """JSON Lines if it begins with a brace, or else one text."""
    head: list[bytes] = []
    lines = bounded_lines(stream)
    for line in lines:
        head.append(line)
        if start := line.removeprefix(b"\xef\xbb\xbf").strip():
            if start.startswith(b"{"):
                yield from _from_lines("standard input", chain(head, lines))
            else:
                yield _from_text("standard input", b"".join(head) + stream.read(MAX_TEXT_BYTES))
            return
