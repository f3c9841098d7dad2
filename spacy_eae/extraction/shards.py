"""A folder of JSON Lines files that one run fills, and a later one finishes."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..corpora.files import json_line, json_lines, whole_or_absent
from ..errors import EAEError
from .outputs import write_outcomes
from .sources import STANDARD_STREAM
from .worker import Job, Outcome

DOCUMENTS_PER_SHARD = 1000
SETTINGS_FILE = ".settings.json"


@contextmanager
def claimed(folder: Path, job: Job) -> Iterator[list[Path]]:
    """The folder's shards, once it is clear that they are this job's and no other run has them."""
    if folder == STANDARD_STREAM or folder.is_file() or folder.suffix.lower() in (".csv", ".spacy"):
        raise EAEError(f"{folder}: --ray writes a folder of .jsonl shards. Name a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise EAEError(f"Another run is writing to {folder}. Stop it, or let it end.") from None
    with lock:
        shards = sorted(folder.glob("part-*.jsonl"))
        _check_settings(folder / SETTINGS_FILE, job, has_output=bool(shards))
        yield shards


def write_shards(outcomes: Iterable[Outcome], folder: Path) -> None:
    """New shards, after those that are there."""
    taken = {path.name for path in folder.iterdir()}
    names = (name for number in count() if (name := f"part-{number:05}.jsonl") not in taken)
    good = (outcome for outcome in outcomes if outcome.error is None)
    for first in good:
        write_outcomes(chain([first], islice(good, DOCUMENTS_PER_SHARD - 1)), folder / next(names))


def _check_settings(path: Path, job: Job, has_output: bool) -> None:
    """A rerun skips what is done, so other settings would pass without effect."""
    settings: dict[str, Any] = {
        "--pipeline": job.pipeline,
        "--threshold": job.threshold,
        "--trigger-threshold": job.trigger_threshold,
        "--explain": job.explain,
        "--float32": job.float32,
    }
    if has_output and path.exists():
        for _, earlier in json_lines(path):
            if earlier != settings:
                raise EAEError(
                    f"{path.parent} was begun with other settings: {json.dumps(earlier)}. Give "
                    "those to finish it, or name another folder."
                )
    with whole_or_absent(path) as partial:
        partial.write_bytes(json_line(settings))
