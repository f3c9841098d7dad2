import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import EAEError
from ..extraction.run import run_extraction
from ..extraction.sources import STANDARD_STREAM
from ..extraction.worker import Job
from ..pipelines import READY_MADE
from .common import Encoder, GpuId, refuse_overwriting


def extract(
    source: Annotated[
        Path,
        typer.Argument(metavar="IN", help="A text file, a folder of them, JSONL, or - for stdin."),
    ],
    output: Annotated[
        Path, typer.Argument(metavar="OUT", help="A .jsonl, .spacy or .csv file, or - for stdout.")
    ],
    pipeline: Annotated[
        str, typer.Option(help="A pipeline's folder or package; the ready-made one by default.")
    ] = READY_MADE,
    encoder: Encoder = None,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="The lowest score of an argument.")
    ] = None,
    trigger_threshold: Annotated[
        float | None, typer.Option(min=0.01, max=1, help="The lowest score of a trigger.")
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Keep the paths and words that ot_pruned_eae read.")
    ] = False,
    batch_size: Annotated[int, typer.Option(min=1, help="Documents in a batch.")] = 8,
    n_process: Annotated[int, typer.Option(min=1, help="Processes, each with a pipeline.")] = 1,
    gpu_id: GpuId = -1,
    resume: Annotated[
        bool, typer.Option("--resume", help="Add only the documents that a JSONL output lacks.")
    ] = False,
) -> None:
    """Find the events in texts."""
    if output != STANDARD_STREAM:
        refuse_overwriting(output, source)
    job = Job(pipeline, encoder, threshold, trigger_threshold, explain, gpu_id)
    counts = run_extraction(source, output, job, batch_size, n_process, resume)
    summary = ", ".join(f"{counts[name]} {name}" for name in ("documents", "events", "arguments"))
    earlier = f", after {counts['resumed']} documents from before" if counts["resumed"] else ""
    print(f"{output}: {summary}{earlier}", file=sys.stderr)
    if counts["failed"]:
        raise EAEError(f"records skipped, for the causes above: {counts['failed']}")
