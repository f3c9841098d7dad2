"""One run of `spacy-eae extract`, with its progress and its errors on standard error."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from spacy.util import minibatch
from tqdm import tqdm

from ..errors import EAEError
from ..pipelines import pipeline_folder
from .outputs import output_format, write_outcomes
from .pool import workers
from .ray_session import check_ray, ray_session
from .resuming import remainder
from .shards import claimed, write_shards
from .sources import STANDARD_STREAM, read_items
from .worker import Job, Outcome


def run_extraction(
    source: Path, output: Path, job: Job, batch_size: int, processes: int, resume: bool
) -> Counter[str]:
    """Returns counts of documents, events, arguments, `failed` records and `resumed` documents."""
    ending = output_format(output)
    if resume and (ending != ".jsonl" or output == STANDARD_STREAM):
        raise EAEError("--resume needs a .jsonl file as the output.")
    items = read_items(source)
    left = remainder(items, output, [output] if resume and output.exists() else [])
    counts = Counter(resumed=left.done)
    with workers(replace(job, keep_docs=ending == ".spacy"), processes) as run:
        outcomes = chain.from_iterable(run(minibatch(left.items, batch_size)))
        write_outcomes(_reported(outcomes, counts), output, left.kept_bytes.get(output, 0))
    return counts


def run_ray_extraction(
    source: Path, folder: Path, job: Job, batch_size: int, processes: int | None, address: str
) -> Counter[str]:
    """The same on Ray, into a folder of shards. It always resumes."""
    check_ray(address)
    items = read_items(source)
    job = _with_absolute_paths(job)
    with claimed(folder, job) as shards:
        left = remainder(items, folder, shards)
        counts = Counter(resumed=left.done)
        for shard, size in left.kept_bytes.items():
            os.truncate(shard, size)
        if (first := next(left.items, None)) is None:
            return counts
        with ray_session(address):
            from .ray_pool import run_on_ray

            batches = run_on_ray(job, processes, minibatch(chain([first], left.items), batch_size))
            write_shards(_reported(chain.from_iterable(batches), counts), folder)
    return counts


def _with_absolute_paths(job: Job) -> Job:
    """A cluster's workers do not start in our folder."""
    if pipeline_folder(job.pipeline) == Path(job.pipeline):
        job = replace(job, pipeline=os.path.abspath(job.pipeline))
    return replace(job, encoder=job.encoder and job.encoder.expanduser().absolute())


def _reported(outcomes: Iterable[Outcome], counts: Counter[str]) -> Iterator[Outcome]:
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
