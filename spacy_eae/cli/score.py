from pathlib import Path
from typing import Annotated

import typer

from ..corpora.evaluation import score_files
from .common import AsJson, Gold, Parser, ScoresFile, refuse_overwriting
from .tables import show_scores


def score(
    gold: Gold,
    predicted: Annotated[Path, typer.Argument(metavar="PRED", help="Predictions, likewise.")],
    as_json: AsJson = False,
    output: ScoresFile = None,
    parser: Parser = None,
) -> None:
    """Score a file of predictions against a gold file."""
    refuse_overwriting(output, gold, predicted)
    show_scores(score_files(gold, predicted, parser), as_json, output)
