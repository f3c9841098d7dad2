"""What the commands share: options, the GPU switch, and errors without a traceback."""

import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer
from thinc.api import require_gpu
from thinc.compat import has_cupy, has_torch_cuda_gpu

from ..errors import EAEError

GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]
Gold = Annotated[Path, typer.Argument(help="Gold events, as .jsonl or .spacy.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of tables.")]
ScoresFile = Annotated[Path | None, typer.Option(help="Also write the scores to this JSON file.")]
Parser = Annotated[
    str | None,
    typer.Option(help="The pipeline that parses for head match; en_core_web_sm if installed."),
]


def use_gpu(gpu_id: int) -> None:
    if gpu_id < 0:
        return
    if not has_cupy:
        raise EAEError(
            f"GPU {gpu_id} was asked for, but spaCy needs CuPy for that. Install it with "
            'pip install ".[gpu]" in the spacy-eae checkout, or use the CPU with GPU id -1.'
        )
    if not has_torch_cuda_gpu:
        raise EAEError("torch sees no GPU. Install a CUDA build of it, and check the driver.")
    require_gpu(gpu_id)


def refuse_overwriting(output: Path | None, *inputs: Path) -> None:
    if output is not None and output.resolve() in [path.resolve() for path in inputs]:
        raise EAEError(f"{output} is also an input. Choose another name for the output.")


def run_app(app: Callable[..., Any], **options: Any) -> None:
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    try:
        app(**options)
    except (EAEError, OSError) as error:
        sys.exit(f"Error: {error}")


def run_script(function: Callable[..., None]) -> None:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(function)
    run_app(app)
