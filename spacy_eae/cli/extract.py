"""The `extract` command."""

import re
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from ..errors import EAEError
from ..extraction.ray_session import LOCAL
from ..loading import READY_MADE
from ..process import gc_frozen
from .common import Encoder, Float32, Force, GpuId, OntologyFile, Size, name_sized_pipeline
from .outputs import refuse_overwriting

_RAY_ADDRESS = re.compile(rf"auto|{LOCAL}|.+:\d+|\w+://.*", re.IGNORECASE)


class ExtractCommand(TyperCommand):
    """This command lets --ray go without its value, which typer has no means for."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        filled = [
            f"--ray={LOCAL}" if word == "--ray" and not _RAY_ADDRESS.fullmatch(following) else word
            for word, following in zip(args, [*args[1:], ""], strict=False)
        ]
        return super().parse_args(ctx, filled)


def extract(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="IN",
            help="A text file, a folder of them, JSONL, CSV, TSV, Excel, Parquet, or - for stdin.",
        ),
    ],
    output: Annotated[
        Path,
        typer.Argument(
            metavar="OUT",
            help="A .jsonl, .spacy, .csv or .parquet file, - for stdout, or --ray's folder.",
        ),
    ],
    ontology: OntologyFile = None,
    size: Size = None,
    text_column: Annotated[
        str | None, typer.Option(help="A table's column of texts, if it is not named text.")
    ] = None,
    id_column: Annotated[
        str | None, typer.Option(help="Its column of ids, if it is not named id.")
    ] = None,
    date_column: Annotated[
        str | None, typer.Option(help="Its column of the texts' dates, if it is not named date.")
    ] = None,
    encoding: Annotated[
        str | None,
        typer.Option(help="That of a sheet or a text, such as cp1250, if it is not told rightly."),
    ] = None,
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
    n_process: Annotated[
        int | None,
        typer.Option(min=1, help="Processes, each with a pipeline: 1, or all that Ray can hold."),
    ] = None,
    gpu_id: GpuId = -1,
    resume: Annotated[
        bool, typer.Option("--resume", help="Add only the documents that a JSONL output lacks.")
    ] = False,
    ray: Annotated[
        str | None,
        typer.Option(metavar="[ADDRESS]", help="Run on Ray: a local one, `auto` or HOST:PORT."),
    ] = None,
    float32: Float32 = False,
    force: Force = False,
) -> None:
    """Find the events in texts."""
    with gc_frozen():
        from ..corpora.sheets.header import Columns
        from ..events.ontology import read_types_to_find
        from ..extraction.outputs import Shards
        from ..extraction.run import Extraction
        from ..extraction.settings import name_number_format
        from ..extraction.worker import Job

    for path in (output, *(Shards(output).files() if ray else ())):
        refuse_overwriting(path, source)
    if ray is not None and gpu_id > 0:
        raise EAEError(f"--gpu-id {gpu_id} has no effect here: Ray picks the GPUs. Give 0.")
    types = None if ontology is None else read_types_to_find(ontology)
    settings = (threshold, trigger_threshold, explain, gpu_id)
    pipeline = name_sized_pipeline(pipeline, size)
    job = Job(pipeline, encoder, *settings, float32=float32, ontology=types)
    address, columns = ray and ray.lower(), Columns(text_column, id_column, date_column)
    run = Extraction(source, job, batch_size, n_process, address, resume, force, columns, encoding)
    run.write(output)
    counts = run.counts
    summary = ", ".join(f"{counts[name]} {name}" for name in ("documents", "events", "arguments"))
    earlier = f", after {counts['resumed']} documents from before" if counts["resumed"] else ""
    # A cluster's workers may have other processors than this machine.
    numbers = f" (in {name_number_format(job)})" if ray is None else ""
    print(f"{output}: {summary}{earlier}{numbers}", file=sys.stderr)
    if counts["failed"]:
        raise EAEError(f"records skipped, for the causes above: {counts['failed']}")
