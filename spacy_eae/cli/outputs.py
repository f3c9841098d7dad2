"""What the commands' outputs may be called, and what they may replace."""

import json
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO

from ..corpora.atomic import atomic_write, check_ending, has_content
from ..corpora.sources import STANDARD_STREAM
from ..errors import EAEError
from ..events.limits import MAX_RECORD_BYTES

_PAGE_MARK = b'<p class="help">Choose a trigger to see its arguments'
# Matplotlib signs each of its formats so.
_PLOT_MARK = b"Matplotlib v"


def refuse_overwriting(output: Path | None, *inputs: Path) -> None:
    """Refuse an output that is one of the inputs, by whatever name or redirection."""
    written = output and _identity(output, sys.stdout)
    for path in inputs:
        if written is not None and written == _identity(path, sys.stdin):
            name = path if output == STANDARD_STREAM else output
            raise EAEError(f"{name} is also an input. Choose another name for the output.")


@contextmanager
def open_scores_output(path: Path | None) -> Iterator[Path | None]:
    """Give the file to write scores to, if one is wanted. They replace only scores."""
    if path is None:
        yield None
        return
    check_ending(path, ".json")
    with atomic_write(path, _only_scores) as temporary:
        yield temporary


def open_page_output(path: Path) -> AbstractContextManager[Path]:
    """Give the file to write an event page to, which replaces only an event page."""
    check_ending(path, ".html", ".htm")
    return atomic_write(path, lambda old: _require(_PAGE_MARK in _head(old), old, "an event page"))


def open_plot_output(path: Path) -> AbstractContextManager[Path]:
    """Give the file to write a plot to, which replaces only a plot."""
    check_ending(path, ".png", ".svg", ".pdf")
    return atomic_write(path, lambda old: _require(_PLOT_MARK in _head(old), old, "a plot"))


def _only_scores(path: Path) -> None:
    """Refuse to replace other JSON than scores: OneIE's and DyGIE++'s corpora end so too."""
    keys = set()
    with suppress(ValueError, RecursionError):
        value = json.loads(_head(path))
        keys = set(value) if isinstance(value, dict) else set()
    _require(bool(keys & {"arg_c_f", "trigger_c_f"}), path, "a file of scores")


def _require(is_own_kind: bool, path: Path, kind: str) -> None:
    if not is_own_kind and has_content(path):
        raise EAEError(f"{path} exists, and is not {kind}. Remove it, or choose another name.")


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_RECORD_BYTES)


def _identity(path: Path, stream: IO[str]) -> tuple[int, int] | None:
    """Give what all names of a file or a folder share. `-` is whatever `stream` leads to."""
    try:
        status = os.fstat(stream.fileno()) if path == STANDARD_STREAM else path.stat()
    except (OSError, ValueError):
        return None
    on_disk = stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)
    return (status.st_dev, status.st_ino) if on_disk else None
