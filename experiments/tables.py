"""An experiment's runs as a Markdown table."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import mean
from typing import Any

import numpy

from spacy_eae.scoring.comparison import (
    CONFIDENCE,
    COUNTS,
    compare,
    compute_f1,
    gather_counts,
    judge_comparison,
)

from .definitions import Experiment
from .runs import ONLY_DECODING, Run

# For each share and variant, a run for each seed.
Runs = Mapping[tuple[float, str], Sequence[Run]]
Row = dict[str, str]

COLUMNS = (
    *("Training data", "Distance", "Gold", "Variant", "F1", "By seed", "Difference"),
    *(f"{CONFIDENCE:.0%} interval", "Verdict", "Paper", "Words kept", "Roles apart"),
)


def table(experiment: Experiment, runs: Runs, corpus: str) -> str:
    distances: Sequence[int | None] = experiment.distances or [None]
    rows = [
        row
        for share in experiment.shares
        for distance in distances
        for row in _rows(experiment, runs, corpus, share, distance)
    ]
    header = [column for column in COLUMNS if any(column in row for row in rows)]
    lines = [header, ["---"] * len(header), *([row.get(c, "") for c in header] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _rows(
    experiment: Experiment, runs: Runs, corpus: str, share: float, distance: int | None
) -> Iterator[Row]:
    first = None
    for name, variant in experiment.variants.items():
        results = [run.result for run in runs[share, name]]
        scored = [result[experiment.decoding or ONLY_DECODING] for result in results]
        own = numpy.stack([_counts(s["documents"], experiment.metric, distance) for s in scored])
        if distance is not None and not own[..., 0].any():
            # With no gold at this distance, there is no F1 to compare.
            return
        by_seed = 100 * compute_f1(own.sum(1))
        row = {"Variant": name, "F1": f"{by_seed.mean():.1f}"}
        if len(by_seed) > 1:
            row["By seed"] = f"{by_seed.min():.1f} to {by_seed.max():.1f}"
        if first is None:
            first = own
        else:
            row |= _difference(own, first)
        if len(experiment.shares) > 1:
            row["Training data"] = f"{share:.0%}"
        paper: Any = variant.paper.get(corpus)
        if distance is None:
            row |= _behaviour(results, scored)
        else:
            row |= {"Distance": str(distance), "Gold": f"{own[0, :, 0].sum():,.0f}"}
            paper = paper and paper[experiment.distances.index(distance)]
        yield row | ({"Paper": f"{paper:.1f}"} if paper else {})


def _counts(documents: list[dict[str, Any]], metric: str, distance: int | None) -> numpy.ndarray:
    if distance is None:
        return gather_counts(documents, metric)
    cells = [scores[f"{metric}_per_distance"].get(str(distance), {}) for scores in documents]
    return numpy.array([[cell.get(count, 0) for count in COUNTS] for cell in cells], float)


def _difference(own: numpy.ndarray, first: numpy.ndarray) -> Row:
    found = compare(own, first)
    return {
        "Difference": f"{100 * found['difference']:+.1f}",
        f"{CONFIDENCE:.0%} interval": f"{100 * found['low']:+.1f} to {100 * found['high']:+.1f}",
        "Verdict": judge_comparison(found),
    }


def _behaviour(results: list[dict[str, Any]], scored: list[dict[str, Any]]) -> Row:
    """Whether the idea did anything: a variant can turn into another without saying so."""
    if "roles_apart" in results[0]:
        return {"Roles apart": f"{mean(result['roles_apart'] for result in results):.0f}"}
    return {"Words kept": f"{mean(scores['total']['kept_share'] for scores in scored):.0%}"}
