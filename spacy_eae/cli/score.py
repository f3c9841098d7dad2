"""The `score` command."""

from pathlib import Path
from typing import Annotated

import typer

from ..process import gc_frozen
from .common import AsJson, Gold, Lang, Parser, ScoresFile
from .outputs import open_scores_output, refuse_overwriting


def score(
    gold: Gold,
    predicted: Annotated[Path, typer.Argument(metavar="PRED", help="Predictions, likewise.")],
    as_json: AsJson = False,
    output: ScoresFile = None,
    parser: Parser = None,
    lang: Lang = "en",
    against: Annotated[
        Path | None,
        typer.Option(metavar="OTHER", help="Other predictions, to compare with by a bootstrap."),
    ] = None,
) -> None:
    """Score a file of predictions against a gold file."""
    with gc_frozen():
        from ..loading.pipeline import make_blank
        from ..training.evaluation import compare_files, score_files
        from .tables import save_scores, show_scores

    refuse_overwriting(output, gold, predicted, *([against] if against else []))
    with open_scores_output(output) as temporary:
        nlp = make_blank(lang)
        compared = {"against": compare_files(gold, predicted, against, nlp)} if against else {}
        scores = score_files(gold, predicted, parser, nlp) | compared
        save_scores(scores, temporary)
    # One set of argument scores has two names. The tables show the one that is true of it.
    on_gold_triggers = scores["trigger_c_f"] == 1
    hidden = ("trigger_", "e2e_") if on_gold_triggers else ("arg_i_f", "arg_c_f")
    show_scores(scores, as_json, [key for key in scores if key.startswith(hidden)])
