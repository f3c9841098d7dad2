"""The two outputs that can be resumed: a JSON Lines file, and a folder of shards."""

from collections.abc import Iterable
from itertools import chain, count, islice
from pathlib import Path

from ..corpora.atomic import check_output, has_content, real_path
from ..errors import EAEError
from .outputs import write_lines
from .sources import STANDARD_STREAM
from .worker import Outcome

DOCUMENTS_PER_SHARD = 1000


class LinesFile:
    """One JSON Lines file, with its journal beside it."""

    def __init__(self, path: Path) -> None:
        check_output(path, None)
        self.path = path
        self.locked = real = real_path(path)
        self.folder, self.journal = real.parent, real.with_name(f".{real.name}.resume")

    def files(self) -> list[Path]:
        """List the files that hold records."""
        return [self.locked] if has_content(self.locked) else []

    def append(self, outcomes: Iterable[Outcome], folder: Path) -> None:
        """Add records to the output as it lies in `folder`: its own, or a temporary one."""
        with (folder / self.locked.name).open("ab") as file:
            write_lines(outcomes, file)


class Shards:
    """A folder of numbered JSON Lines files, with its journal inside."""

    def __init__(self, path: Path) -> None:
        if path == STANDARD_STREAM or path.is_file() or path.suffix.lower() in (".csv", ".spacy"):
            raise EAEError(f"{path}: --ray writes a folder of .jsonl shards. Name a folder.")
        self.path = self.folder = path
        self.locked = self.journal = path / ".resume"

    def files(self) -> list[Path]:
        """List the files that hold records."""
        return sorted(self.path.glob("part-*.jsonl"))

    def append(self, outcomes: Iterable[Outcome], folder: Path) -> None:
        """Add shards after those in `folder`: the output's own, or a temporary one."""
        taken = {path.name for path in folder.iterdir()}
        names = (name for number in count() if (name := f"part-{number:05}.jsonl") not in taken)
        good = (outcome for outcome in outcomes if outcome.error is None)
        for first in good:
            with (folder / next(names)).open("xb") as file:
                write_lines(chain([first], islice(good, DOCUMENTS_PER_SHARD - 1)), file)


Target = LinesFile | Shards
