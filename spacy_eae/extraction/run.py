"""One run of `spacy-eae extract`, with its progress and its errors on standard error."""

import os
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from spacy.util import minibatch
from tqdm import tqdm

from ..corpora.atomic import (
    atomic_write,
    has_content,
    lock_output,
    make_scratch_folder,
    refuse_without_force,
    stage_replacement,
)
from ..corpora.sheets.header import Columns
from ..corpora.sources import STANDARD_STREAM, Item, read_items
from ..corpora.table_rows import number_rows
from ..corpora.table_writing import TABLE_WRITERS
from ..errors import EAEError
from ..loading.pipeline import find_pipeline_folder
from .journal import check_settings, compute_checksum, read_journal, write_journal
from .outputs import (
    LinesFile,
    Shards,
    Target,
    choose_output_format,
    replace_output,
    write_docbin,
    write_lines,
)
from .pool import Runner, start_workers
from .ray_session import check_ray, open_ray_session
from .resuming import find_remainder
from .settings import collect_run_settings
from .worker import Job, Outcome


@dataclass
class Extraction:
    """An extraction is a run over one source.

    ray: The address of the Ray to run on, or None to run here.
    resume: Continue an output. On Ray that is the default.
    force: Replace an output; with `resume`, continue one that has no journal.
    columns: Those of a source that is a table.
    encoding: That of a source that is a sheet or plain texts.
    counts: Of documents, events, arguments, `failed` records and `resumed` documents.
    """

    source: Path
    job: Job
    batch_size: int
    processes: int | None = None
    ray: str | None = None
    resume: bool = False
    force: bool = False
    columns: Columns | None = None
    encoding: str | None = None
    counts: Counter[str] = field(default_factory=Counter)

    def write(self, output: Path) -> None:
        """Find the events, and write them."""
        if self.ray is not None:
            check_ray(self.ray)
            return self._write_resumable(Shards(output))
        ending = choose_output_format(output)
        if ending == ".jsonl" and output != STANDARD_STREAM:
            return self._write_resumable(LinesFile(output))
        if self.resume:
            raise EAEError("--resume needs a .jsonl file as the output.")
        if self.job.explain and ending in TABLE_WRITERS:
            raise EAEError(f"--explain has no effect here: a {ending} file holds no explanations.")
        if self.force and output == STANDARD_STREAM:
            raise EAEError("--force has no effect here: standard output replaces nothing.")
        self.job = replace(
            self.job, keep_docs=ending == ".spacy", keep_rows=ending in TABLE_WRITERS
        )
        items = read_items(self.source, self.columns, self.encoding)
        if output == STANDARD_STREAM:
            with self._outcomes(items) as outcomes:
                return write_lines(outcomes, sys.stdout.buffer)
        with atomic_write(output, None if self.force else refuse_without_force) as temporary:
            with self._outcomes(items) as outcomes:
                if ending in TABLE_WRITERS:
                    TABLE_WRITERS[ending](number_rows(o.rows for o in outcomes), temporary)
                else:
                    write_docbin(outcomes, temporary)
            if has_content(output):
                self._require_success(output)

    @cached_property
    def _settings(self) -> dict[str, Any]:
        return collect_run_settings(self.job)

    def _write_resumable(self, target: Target) -> None:
        with lock_output(target.locked, target.path):
            items = read_items(self.source, self.columns, self.encoding)
            if not target.files():
                self._begin(target, items)
            elif self.resume or (self.ray is not None and not self.force):
                self._continue(target, items)
            elif self.force:
                self._replace(target, items)
            else:
                raise EAEError(
                    f"{target.path} exists. Pass --resume to continue it or --force to replace it, "
                    "or choose another name."
                )

    def _begin(self, target: Target, items: Iterator[Item]) -> None:
        """Write a new output in its place, so that a kill loses nothing."""
        existed = target.path.exists()
        try:
            self._add(target, items, target.folder)
        except BaseException:
            if not target.files():
                target.journal.unlink(missing_ok=True)
                if not existed:
                    target.locked.unlink(missing_ok=True)
            raise

    def _continue(self, target: Target, items: Iterator[Item]) -> None:
        journal = read_journal(target.journal)
        if journal is None and not self.force:
            raise EAEError(
                f"{target.path} cannot be resumed: {target.journal.name}, which says how it was "
                "begun, is missing. If you know that it was with this pipeline and these settings, "
                "pass both --resume and --force."
            )
        if journal is not None:
            if self.force:
                raise EAEError(
                    f"Choose --resume to continue {target.path}, or --force to replace it."
                )
            check_settings(journal.settings, self._settings, target.path)
        left = find_remainder(items, target.path, target.files(), journal and journal.checksums)
        self.counts["resumed"] = len(left.done)
        for path, size in left.kept_bytes.items():
            _end_after_whole_line(path, size)
        self._add(target, left.items, target.folder, left.done)

    def _replace(self, target: Target, items: Iterator[Item]) -> None:
        with make_scratch_folder(target.locked) as scratch:
            (new := scratch / "new").mkdir()
            self._add(target, items, new)
            self._require_success(target.path)
            replace_output(target, new, scratch / "old journal")

    def _add(
        self, target: Target, items: Iterator[Item], folder: Path, done: Iterable[bytes] = ()
    ) -> None:
        """Append the items' records to the output in `folder`, each after its checksum."""
        waiting: deque[bytes] = deque()

        def noted(item: Item) -> Item:
            waiting.append(compute_checksum(item.record))
            return item

        def journaled(file: BinaryIO, outcome: Outcome) -> Outcome:
            checksum = waiting.popleft()
            if outcome.error is None:
                file.write(checksum)
            return outcome

        with self._outcomes(map(noted, items)) as outcomes:
            with stage_replacement(journal := folder / target.journal.name) as temporary:
                write_journal(temporary, self._settings, done)
            with journal.open("ab", buffering=0) as file:
                target.append(map(partial(journaled, file), outcomes), folder)

    def _require_success(self, output: Path) -> None:
        """Refuse to give up an output for nothing, or for the start of an input."""
        if self.counts["broken"] or not self.counts["documents"]:
            cause = "the input breaks off" if self.counts["broken"] else "no document was read"
            raise EAEError(f"{output} is left as it was, since {cause}.")

    @contextmanager
    def _outcomes(self, items: Iterator[Item]) -> Iterator[Iterator[Outcome]]:
        def noted(item: Item) -> Item:
            self.counts["broken"] += item.breaks_off
            return item

        if self.ray is not None or self.counts["resumed"]:
            # Nothing is started for nothing.
            if (first := next(items, None)) is None:
                yield iter(())
                return
            items = chain([first], items)
        with self._runner() as run:
            batches = run(minibatch(map(noted, items), self.batch_size))
            yield _report_progress(chain.from_iterable(batches), self.counts)

    def _runner(self) -> AbstractContextManager[Runner]:
        if self.ray is None:
            return start_workers(self.job, self.processes or 1)
        return _ray_workers(_with_absolute_paths(self.job), self.processes, self.ray)


@contextmanager
def _ray_workers(job: Job, processes: int | None, address: str) -> Iterator[Runner]:
    with open_ray_session(address):
        from .ray_pool import run_on_ray

        yield partial(run_on_ray, job, processes)


def _end_after_whole_line(path: Path, size: int) -> None:
    with path.open("r+b") as file:
        file.truncate(size)
        file.seek(max(size - 1, 0))
        if file.read(1) not in (b"", b"\n"):
            file.write(b"\n")


def _with_absolute_paths(job: Job) -> Job:
    """Make the job's paths absolute, since a cluster's workers do not start in our folder."""
    if find_pipeline_folder(job.pipeline) == Path(job.pipeline):
        job = replace(job, pipeline=os.path.abspath(job.pipeline))
    return replace(job, encoder=job.encoder and job.encoder.expanduser().absolute())


def _report_progress(outcomes: Iterable[Outcome], counts: Counter[str]) -> Iterator[Outcome]:
    # A log file gets a line now and then, and a terminal a live count.
    interval = 0.2 if sys.stderr.isatty() else 30
    for outcome in tqdm(
        outcomes, unit=" documents", initial=counts["resumed"], mininterval=interval, delay=interval
    ):
        if outcome.error is None:
            events = outcome.record["events"]
            arguments = sum(len(event["arguments"]) for event in events)
            counts.update(documents=1, events=len(events), arguments=arguments)
        else:
            counts.update(failed=1)
            tqdm.write(f"Skipped: {outcome.error}", sys.stderr)
        yield outcome
