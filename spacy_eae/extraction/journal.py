"""The hidden file that says how a JSON Lines output was made, so that it can be resumed.

Its first line has the run's settings. Each other line is the checksum of one input record.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..corpora.files import json_line, parsed_line
from ..errors import EAEError, located

FORMAT = 1


class Journal(NamedTuple):
    """The settings that an output was begun with, and the checksums of the input that it has."""

    settings: dict[str, Any]
    checksums: set[bytes]


def checksum(value: Any) -> bytes:
    """Give a line that tells JSON values apart, whatever the order of their keys."""
    text = json.dumps(value, sort_keys=True)
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest().encode() + b"\n"


def write_journal(path: Path, settings: Mapping[str, Any], checksums: Iterable[bytes] = ()) -> None:
    """Write a journal, to which more checksums can then be appended."""
    with path.open("wb") as file:
        file.write(json_line({"format": FORMAT, "settings": settings}))
        file.writelines(checksums)


def read_journal(path: Path) -> Journal | None:
    """Read a journal, or give None if there is none."""
    if not path.exists():
        return None
    with path.open("rb") as file, located(path):
        head = parsed_line(file.readline())
        known = isinstance(head, dict) and head.get("format") == FORMAT
        if not known or not isinstance(head.get("settings"), dict):
            raise EAEError("it is damaged, or a later release wrote it. Upgrade spacy-eae.")
        return Journal(head["settings"], set(file))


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
