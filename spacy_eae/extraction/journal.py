"""The hidden file that says how a JSON Lines output was made, so that it can be resumed.

Its first line has the run's settings. Each other line is the checksum of one input record.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..corpora.files import encode_line, parse_line
from ..errors import EAEError, locate_errors
from ..migrations import Format

JOURNAL_FORMAT = Format("it")


class Journal(NamedTuple):
    """A journal has the settings that an output was begun with, and checksums of its input."""

    settings: dict[str, Any]
    checksums: set[bytes]


def compute_checksum(value: Any) -> bytes:
    """Give a line that tells JSON values apart, whatever the order of their keys."""
    text = json.dumps(value, sort_keys=True)
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest().encode() + b"\n"


def write_journal(path: Path, settings: Mapping[str, Any], checksums: Iterable[bytes] = ()) -> None:
    """Write a journal, to which more checksums can then be appended."""
    with path.open("wb") as file:
        file.write(encode_line(JOURNAL_FORMAT.stamp({"settings": settings})))
        file.writelines(checksums)


def read_journal(path: Path) -> Journal | None:
    """Read a journal, or give None if there is none."""
    if not path.exists():
        return None
    with path.open("rb") as file, locate_errors(path):
        head = parse_line(file.readline())
        settings = JOURNAL_FORMAT.upgrade(head).get("settings") if isinstance(head, dict) else None
        if not isinstance(settings, dict):
            raise EAEError("it is damaged")
        return Journal(settings, set(file))


def check_settings(earlier: Mapping[str, Any], now: Mapping[str, Any], output: Path) -> None:
    """Refuse to put the events of two different runs into one output."""
    changes = [
        f"{name} has other weights or another config"
        if name == "--pipeline"
        else f"{name} was {_shown(earlier.get(name))}, and is now {_shown(value)}"
        for name, value in now.items()
        if earlier.get(name) != value
    ]
    if changes:
        raise EAEError(
            f"{output} was begun with other settings, so it cannot be resumed: "
            f"{'; '.join(changes)}. Finish it as it was begun, or choose another output."
        )


def _shown(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return "given" if value else "not given"
    return str(value)
