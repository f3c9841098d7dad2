"""Finding what a killed run has left to do."""

import hashlib
import json
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple

from ..corpora.files import parsed_line
from ..errors import EAEError, located
from .sources import Item


class Remainder(NamedTuple):
    """The items to do, the documents of the output that stay, and those bytes of each file."""

    items: Iterator[Item]
    done: int
    kept_bytes: dict[Path, int]


def remainder(items: Iterator[Item], output: Path, files: Sequence[Path]) -> Remainder:
    """Skip the items that the output's files hold. If they hold others, it is not this run's."""
    unmatched: Counter[bytes] = Counter()
    kept_bytes = {file: _count_written(file, unmatched) for file in files}
    done = left = unmatched.total()
    if not done:
        return Remainder(items, done, kept_bytes)
    # On disk, since with the wrong output this comes to be the whole input.
    passed_over = tempfile.TemporaryFile("w+")  # noqa: SIM115
    while left:
        item = next(items, None)
        if item is None:
            passed_over.close()
            raise EAEError(
                f"{output} holds documents that the input lacks ({left}), so it cannot be resumed. "
                "Give the same input as before, or another output."
            )
        if unmatched[key := _key(item.record)] > 0:
            unmatched[key] -= 1
            left -= 1
        else:
            print(json.dumps(item), file=passed_over)
    return Remainder(chain(_read_back(passed_over), items), done, kept_bytes)


def _count_written(output: Path, keys: Counter[bytes]) -> int:
    size = 0
    with output.open("rb") as file:
        for number, line in enumerate(file, 1):
            # A last line with no end was cut by the kill, and is done again.
            if line.endswith(b"\n"):
                with located(f"{output}, line {number}"):
                    keys.update(map(_key, parsed_line(line)))
                size += len(line)
    return size


def _key(record: Any) -> bytes:
    named = [record.get("id"), record.get("text")] if isinstance(record, dict) else None
    return hashlib.blake2b(json.dumps(named).encode(), digest_size=16).digest()


def _read_back(file: IO[str]) -> Iterator[Item]:
    with file:
        file.seek(0)
        yield from (Item(*json.loads(line)) for line in file)
