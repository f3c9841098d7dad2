from pathlib import Path
from typing import Annotated, Literal

import typer

from ..corpora.evaluation import score_pipeline, set_decoding
from ..gpu import use_gpu
from ..pipelines import load_pipeline
from .common import (
    AsJson,
    Encoder,
    Float32,
    Gold,
    GpuId,
    Parser,
    Pipeline,
    ScoresFile,
)
from .outputs import refuse_overwriting, scores_output
from .tables import save_scores, show_scores


def evaluate(
    pipeline: Pipeline,
    gold: Gold,
    as_json: AsJson = False,
    output: ScoresFile = None,
    parser: Parser = None,
    gpu_id: GpuId = -1,
    decoding: Annotated[
        Literal["standard", "constrained"] | None,
        typer.Option(case_sensitive=False, help="Overrule this setting of ot_pruned_eae."),
    ] = None,
    raw_text: Annotated[
        bool, typer.Option("--raw-text", help="Use the pipeline's tokenizer, not the gold tokens.")
    ] = False,
    encoder: Encoder = None,
    float32: Float32 = False,
) -> None:
    """Score a pipeline's arguments on gold triggers, and end to end if it finds triggers."""
    refuse_overwriting(output, gold, Path(pipeline, "meta.json"), Path(pipeline, "config.cfg"))
    with scores_output(output) as temporary:
        use_gpu(gpu_id)
        nlp = load_pipeline(pipeline, encoder, float32=float32)
        if decoding is not None:
            set_decoding(nlp, decoding)
        scores = score_pipeline(nlp, gold, parser, raw_text)
        save_scores(scores, temporary)
    show_scores(scores, as_json)
