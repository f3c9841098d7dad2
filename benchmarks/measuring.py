"""Clocks, memory, and what this machine can do."""

import platform
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import psutil
import torch

from spacy_eae.encoder.linear import Int8Linear
from spacy_eae.errors import EAEError

Figures = dict[str, float | int | str]

PEAK_SHAPES = ((512, 768, 3072), (2048, 768, 3072), (2048, 3072, 768))


@dataclass
class Clock:
    seconds: float = 0.0


@contextmanager
def running(clock: Clock | None = None) -> Iterator[Clock]:
    clock, start = clock or Clock(), time.perf_counter()
    yield clock
    clock.seconds += time.perf_counter() - start


@contextmanager
def time_inside(owner: Any, *names: str) -> Iterator[Clock]:
    """Add up the time that the block spends in these functions of `owner`."""
    clock = Clock()
    with ExitStack() as stack:
        for name in names:
            stack.enter_context(patch.object(owner, name, _timed(getattr(owner, name), clock)))
        yield clock


def _timed(function: Callable, clock: Clock) -> Callable:
    def timed(*arguments: Any, **options: Any) -> Any:
        with running(clock):
            return function(*arguments, **options)

    return timed


def sample_memory(command: str, *arguments: str | Path) -> list[int]:
    """Run a command of spacy-eae, and list the bytes that it holds every tenth of a second."""
    line, sizes = [sys.executable, "-m", "spacy_eae", command, *map(str, arguments)], []
    with psutil.Popen(line, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                sizes.append(process.memory_info().rss)
            time.sleep(0.1)
    if process.returncode:
        raise EAEError(f"{command} failed, for the cause above.")
    return sizes


def product_peak(number_format: str) -> float:
    """The best rate, in operations a second, of a bare matrix product of an encoder's size."""
    best = 0.0
    for rows, inner, columns in PEAK_SHAPES:
        product = _product(number_format, torch.rand(rows, inner), torch.randn(columns, inner))
        for _ in range(10):
            with running() as clock:
                product()
            best = max(best, 2 * rows * inner * columns / clock.seconds)
    return best


def _product(number_format: str, rows: torch.Tensor, weight: torch.Tensor) -> Callable:
    if number_format == "int8":
        linear, rounded = Int8Linear(weight, torch.zeros(len(weight))), (255 * rows).byte()
        return lambda: linear.multiply(rounded)
    rows, weight = (matrix.to(getattr(torch, number_format)) for matrix in (rows, weight))
    return lambda: rows @ weight.T


def machine() -> Figures:
    able = torch.cpu.get_capabilities()
    units = ("avx2", "avx512_f", "avx_vnni", "avx512_vnni", "avx512_bf16", "amx_tile")
    return {
        "CPU": able.get("cpu_name") or platform.machine(),
        "instructions": " ".join(unit for unit in units if able.get(unit)),
        "threads": torch.get_num_threads(),
        "torch": str(torch.__version__),
    }
