"""Where extracted records go: a DocBin, or a JSON Lines file or shards, which can be resumed."""

from collections.abc import Iterable
from contextlib import ExitStack
from itertools import chain, count, islice
from pathlib import Path
from typing import BinaryIO

from spacy.tokens import DocBin

from ..corpora.atomic import (
    check_ending,
    check_output,
    has_content,
    keep_if_refused,
    move_into_place,
    resolve_links,
)
from ..corpora.docbin import is_too_large
from ..corpora.files import encode_line
from ..corpora.sources import STANDARD_STREAM
from ..corpora.table_writing import TABLE_WRITERS
from ..errors import EAEError, warn
from .worker import Outcome

DOCUMENTS_PER_SHARD = 1000


def choose_output_format(path: Path) -> str:
    """Give an output's ending, which must be one that `extract` writes."""
    if path == STANDARD_STREAM:
        return ".jsonl"
    check_ending(path, ".jsonl", ".spacy", *TABLE_WRITERS)
    return path.suffix.lower()


def write_lines(outcomes: Iterable[Outcome], file: BinaryIO) -> None:
    """Write each record as it comes, so that a kill loses none that is done."""
    for outcome in outcomes:
        if outcome.error is None:
            file.write(encode_line(outcome.record))
            file.flush()


def write_docbin(outcomes: Iterable[Outcome], path: Path) -> None:
    """Write the Docs, which are held in memory until the end."""
    docs = DocBin()
    for outcome in outcomes:
        if outcome.error is None:
            docs.merge(DocBin().from_bytes(outcome.doc_bin))
    docs.to_disk(path)
    if is_too_large(path):
        # Not an error, which would cost hours of work.
        warn("The output is past the size of .spacy file that we read. spaCy's DocBin opens it.")


class LinesFile:
    """This output is one JSON Lines file, with its journal beside it."""

    def __init__(self, path: Path) -> None:
        check_output(path, None)
        self.path = path
        self.locked = real = resolve_links(path)
        self.folder, self.journal = real.parent, real.with_name(f".{real.name}.resume")

    def files(self) -> list[Path]:
        """List the files that hold records."""
        return [self.locked] if has_content(self.locked) else []

    def append(self, outcomes: Iterable[Outcome], folder: Path) -> None:
        """Add records to the output as it lies in `folder`: its own, or a temporary one."""
        with (folder / self.locked.name).open("ab") as file:
            write_lines(outcomes, file)


class Shards:
    """This output is a folder of numbered JSON Lines files, with its journal inside."""

    def __init__(self, path: Path) -> None:
        if (
            path == STANDARD_STREAM
            or path.is_file()
            or path.suffix.lower() in (*TABLE_WRITERS, ".spacy")
        ):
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


def replace_output(target: Target, new: Path, aside: Path) -> None:
    """Put the finished files of the folder `new` in the place of an output's.

    The journal goes first and comes last, so it never describes another run's files.

    aside: Where the old journal waits until the first file has moved.
    """
    old, journal = target.files(), new / target.journal.name
    first, *rest = files = sorted(set(new.iterdir()) - {journal})
    with keep_if_refused(new if isinstance(target, Shards) else first, resolve_links(target.path)):
        for path in old:
            # This changes nothing, but fails on Windows for a file that is open.
            path.replace(path)
        with ExitStack() as undo:
            if target.journal.exists():
                undo.callback(target.journal.rename(aside).rename, target.journal)
            move_into_place(first, target.folder / first.name)
            undo.pop_all()
        for path in rest:
            move_into_place(path, target.folder / path.name)
    for path in set(old) - {target.folder / path.name for path in files}:
        path.unlink()
    move_into_place(journal, target.journal)
