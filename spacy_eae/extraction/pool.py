"""Batches through one worker or several, in order and with few of them waiting.

`nlp.pipe(n_process=...)` would lose a batch to one bad Doc, and run every component on every Doc.
"""

import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import cache, partial

import torch

from ..corpora.sources import Item
from ..errors import EAEError, show_plain_warnings
from .worker import Job, Outcome, Worker

Runner = Callable[[Iterable[list[Item]]], Iterator[list[Outcome]]]


@contextmanager
def start_workers(job: Job, processes: int) -> Iterator[Runner]:
    """Give a runner whose pipeline is loaded, so that its errors come before any output."""
    if processes == 1:
        yield partial(map, Worker(job))
        return
    threads = max(1, torch.get_num_threads() // processes)
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _start, (threads,))
    try:
        pool.submit(_work, job, []).result()
        yield partial(_in_order, pool, job, 2 * processes)
    except BrokenProcessPool:
        raise EAEError(
            "A worker process died, perhaps for want of memory. Lower --n-process; with JSONL "
            "output, --resume keeps what is done."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _in_order(
    pool: ProcessPoolExecutor, job: Job, most_waiting: int, batches: Iterable[list[Item]]
) -> Iterator[list[Outcome]]:
    waiting: deque[Future[list[Outcome]]] = deque()
    for batch in batches:
        waiting.append(pool.submit(_work, job, batch))
        while waiting and (len(waiting) >= most_waiting or waiting[0].done()):
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


def _start(threads: int) -> None:
    torch.set_num_threads(threads)
    show_plain_warnings()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """End this worker when its parent is killed, or it would wait for ever."""
    if (parent := multiprocessing.parent_process()) is not None:
        parent.join()
        os._exit(1)


_worker = cache(Worker)


def _work(job: Job, items: list[Item]) -> list[Outcome]:
    return _worker(job)(items)
