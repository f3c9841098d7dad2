"""The `evaluate` command."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ..process import gc_frozen
from .common import (
    AsJson,
    Encoder,
    Float32,
    Gold,
    GpuId,
    OntologyFile,
    Parser,
    Pipeline,
    ScoresFile,
    Size,
    name_sized_pipeline,
)
from .outputs import open_scores_output, refuse_overwriting


def evaluate(
    pipeline: Pipeline,
    gold: Gold,
    ontology: OntologyFile = None,
    size: Size = None,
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
    with gc_frozen():
        from ..events.ontology import read_types_to_find
        from ..loading.pipeline import load_pipeline, override_setting, set_ontology, use_gpu
        from ..training.evaluation import score_pipeline
        from .tables import save_scores, show_scores

    pipeline = name_sized_pipeline(pipeline, size)
    refuse_overwriting(output, gold, Path(pipeline, "meta.json"), Path(pipeline, "config.cfg"))
    types = None if ontology is None else read_types_to_find(ontology)
    with open_scores_output(output) as temporary:
        use_gpu(gpu_id)
        nlp = load_pipeline(pipeline, encoder, float32=float32)
        set_ontology(nlp, types)
        override_setting(nlp, nlp.pipe_names, "decoding", decoding, "--decoding")
        scores = score_pipeline(nlp, gold, parser, raw_text)
        save_scores(scores, temporary)
    show_scores(scores, as_json)
