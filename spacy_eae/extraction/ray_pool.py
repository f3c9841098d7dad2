"""Batches through workers on Ray Data, in order.

Only the driver reads the input and writes the output. So the workers share no file system with it,
and a batch that Ray runs again after a worker's death is still written once.
"""

import json
import logging
import sys
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any

import pyarrow
import ray
import torch
from spacy.util import minibatch

from ..corpora.sources import Item
from ..errors import EAEError, show_plain_warnings
from .worker import Job, Outcome, Worker

# A worker holds about 2 GB, and most machines have at least that for two cores.
CORES_PER_WORKER = 2
RETRIES = 3
MAX_BATCHES_PER_BLOCK = 16


def run_on_ray(
    job: Job, workers: int | None, batches: Iterable[list[Item]]
) -> Iterator[list[Outcome]]:
    """Yield each batch's outcomes, in order.

    workers: By default, as many as the cluster has cores for, or GPUs if the job uses those.
    """
    # Ray's object store spills to disk, so this does not hold the input in memory.
    rows = minibatch(map(json.dumps, batches), _block_sizes())
    blocks = [ray.put(pyarrow.table({"json": block})) for block in rows]
    gpus = int(job.gpu_id >= 0)
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    workers, cores = share_out(nodes, workers, len(blocks), bool(gpus))
    _configure(ray.data.DataContext.get_current())
    answers = ray.data.from_arrow_refs(blocks).map(
        RayWorker,
        # Ray shows a worker only its own GPU.
        fn_constructor_args=(replace(job, gpu_id=0 if gpus else -1), cores),
        compute=ray.data.ActorPoolStrategy(size=workers, max_tasks_in_flight_per_actor=2),
        num_cpus=cores,
        num_gpus=gpus,
        max_task_retries=RETRIES,
    )
    try:
        for table in answers.iter_batches(batch_size=None, prefetch_batches=0):
            for answer in map(json.loads, table["json"]):
                if isinstance(answer, str):
                    raise EAEError(answer)
                yield [Outcome(record, error=error) for record, error in answer]
    except ray.exceptions.RayError as error:
        raise EAEError(
            "Ray gave up on a batch. If its workers ran out of memory, lower --n-process or "
            f"--batch-size. The same command goes on from what is done. Ray says: {error}"
        ) from None


def share_out(
    nodes: list[dict[str, float]], wanted: int | None, batches: int, on_gpus: bool
) -> tuple[int, int]:
    """Choose the number of workers, and the most cores that each can have without sharing any."""

    def room(cores: int) -> int:
        fits = [(int(node.get("CPU", 0)) // cores, int(node.get("GPU", 0))) for node in nodes]
        return sum(min(fit) if on_gpus else fit[0] for fit in fits)

    if room(1) < (wanted or 1):
        raise EAEError(
            f"Ray has {'GPUs' if on_gpus else 'cores'} for {room(1)} workers, not {wanted or 1}. "
            "Add machines, or change --n-process or --gpu-id."
        )
    workers = min(batches, wanted or room(1 if on_gpus else CORES_PER_WORKER) or room(1))
    cores = 1
    while room(cores + 1) >= workers:
        cores += 1
    return workers, cores


def _block_sizes() -> Iterator[int]:
    """Start with small blocks, which spread a small input, though each takes Ray 6 ms."""
    return (min(MAX_BATCHES_PER_BLOCK, 1 + number // 100) for number in count())


def _configure(context: Any) -> None:
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    # It is about max_task_retries, without which a batch that kills its worker is run for ever.
    warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")


class RayWorker:
    """This worker takes and gives batches as JSON, and an error as a JSON string."""

    def __init__(self, job: Job, cores: int) -> None:
        torch.set_num_threads(cores)
        show_plain_warnings()
        self.worker: Worker | str
        try:
            self.worker = Worker(job)
        except EAEError as error:
            # Raised here, it would reach the user inside pages of Ray's traceback.
            self.worker = str(error)
        else:
            print(f"Loaded the pipeline; threads: {torch.get_num_threads()}", file=sys.stderr)

    def __call__(self, row: dict[str, str]) -> dict[str, str]:
        if isinstance(self.worker, str):
            return {"json": json.dumps(self.worker)}
        try:
            outcomes = self.worker([Item(*item) for item in json.loads(row["json"])])
        except EAEError as error:
            return {"json": json.dumps(str(error))}
        return {"json": json.dumps([(outcome.record, outcome.error) for outcome in outcomes])}
