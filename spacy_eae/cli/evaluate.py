from typing import Annotated, Literal

import typer

from ..corpora.evaluation import score_pipeline
from .common import AsJson, Gold, GpuId, Parser, ScoresFile, refuse_overwriting, use_gpu
from .tables import show_scores


def evaluate(
    pipeline: Annotated[str, typer.Argument(help="A trained pipeline's folder or package.")],
    gold: Gold,
    as_json: AsJson = False,
    output: ScoresFile = None,
    parser: Parser = None,
    gpu_id: GpuId = -1,
    decoding: Annotated[
        Literal["standard", "constrained"] | None,
        typer.Option(case_sensitive=False, help="Overrule this setting of ot_pruned_eae."),
    ] = None,
) -> None:
    """Run a pipeline on a gold file's tokens and triggers, and score its arguments."""
    refuse_overwriting(output, gold)
    use_gpu(gpu_id)
    show_scores(score_pipeline(pipeline, gold, parser, decoding), as_json, output)
