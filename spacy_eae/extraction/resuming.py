"""Finding what a killed run has left to do."""

import json
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple

from ..corpora.files import parse_line
from ..corpora.sources import Item
from ..errors import EAEError, locate_errors
from .journal import compute_checksum


class Remainder(NamedTuple):
    """A remainder is the items to do, the checksums of the rest, and each file's bytes to keep."""

    items: Iterator[Item]
    done: list[bytes]
    kept_bytes: dict[Path, int]


def find_remainder(
    items: Iterator[Item], output: Path, files: Sequence[Path], known: set[bytes] | None
) -> Remainder:
    """Skip the items that the output's files hold. If they hold others, it is not this run's.

    known: The checksums of the records that the output was made from. Without them, a document is
        known by its id and text alone.
    """
    unmatched: Counter[bytes] = Counter()
    kept_bytes = dict.fromkeys(files, 0)
    for file in files:
        for _, key, size in _written(file):
            unmatched[key] += 1
            kept_bytes[file] = size
    done: list[bytes] = []
    total = unmatched.total()
    if not total:
        return Remainder(items, done, kept_bytes)
    # On disk, since with the wrong output this comes to be the whole input.
    passed_over = tempfile.TemporaryFile("w+")  # noqa: SIM115
    while len(done) < total:
        if (item := next(items, None)) is None:
            passed_over.close()
            first = next(at for file in files for at, key, _ in _written(file) if unmatched[key])
            raise EAEError(
                f"{output} holds documents that the input lacks, or that have changed in it "
                f"({total - len(done)}; the first is {first}), so it cannot be resumed. Give the "
                "same input as before, or another output."
            )
        key, checksum = _key(item.record), compute_checksum(item.record)
        if unmatched[key] > 0 and (known is None or checksum in known):
            unmatched[key] -= 1
            done.append(checksum)
        else:
            print(json.dumps(item), file=passed_over)
    return Remainder(chain(_read_back(passed_over), items), done, kept_bytes)


def _written(path: Path) -> Iterator[tuple[str, bytes, int]]:
    """Yield each whole record's place and key, and the file's size up to its end."""
    size = 0
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            size += len(line)
            if not line.strip():
                continue
            try:
                with locate_errors(place := f"{path.name}, line {number}"):
                    record = parse_line(line)
            except EAEError:
                # Anything else is not what a kill leaves: a last line that was cut off.
                if b"\n" in line or b"\r" in line:
                    raise
            else:
                yield place, _key(record), size


def _key(record: Any) -> bytes:
    return compute_checksum(
        [record.get("id"), record.get("text")] if isinstance(record, dict) else None
    )


def _read_back(file: IO[str]) -> Iterator[Item]:
    with file:
        file.seek(0)
        yield from (Item(*json.loads(line)) for line in file)
