"""Whether one system scores above another: a paired bootstrap over documents."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy
from spacy.tokens import Doc

from ..events.stored import get_stored_events
from .arguments import score_docs

RESAMPLES = 10_000
RESAMPLES_PER_PASS = 100
CONFIDENCE = 0.95
COUNTS = ("gold", "predicted", "correct")


def score_each_document(pairs: Iterable[tuple[Doc, Doc]]) -> Iterator[dict[str, Any]]:
    """Yield the scores of each (gold, predicted) pair whose gold is annotated."""
    return (score_docs([pair]) for pair in pairs if get_stored_events(pair[0]) is not None)


def gather_counts(scores: Iterable[Mapping[str, Any]], metric: str) -> numpy.ndarray:
    """Gather a metric's counts as (documents, 3), in the order of COUNTS."""
    return numpy.array([[row[f"{metric}_{count}"] for count in COUNTS] for row in scores], float)


def compute_f1(totals: numpy.ndarray) -> numpy.ndarray:
    """Compute F1 as the scorer does, for any array whose last axis is COUNTS."""
    gold, predicted, correct = numpy.moveaxis(totals, -1, 0)
    return 2 * correct / (gold + numpy.maximum(predicted, correct)).clip(min=1)


def compare(ours: numpy.ndarray, theirs: numpy.ndarray) -> dict[str, float]:
    """Give each side's mean F1 over runs, and our lead with its interval.

    ours, theirs: (runs, documents, 3). Runs are paired too, as by their seed, and are drawn
        along with the documents (Sellam et al., ICLR 2022).
    """
    runs, documents, _ = ours.shape
    both = numpy.stack([ours, theirs])
    random = numpy.random.default_rng(0)
    leads = []
    for _ in range(RESAMPLES // RESAMPLES_PER_PASS):
        drawn_documents, drawn_runs = (
            random.multinomial(size, numpy.full(size, 1 / size), RESAMPLES_PER_PASS)
            for size in (documents, runs)
        )
        our_f1, other = compute_f1(drawn_documents @ both)
        leads.append(((our_f1 - other) * drawn_runs.T).mean(0))
    low, high = numpy.quantile(leads, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()
    our_f1, other = compute_f1(both.sum(2)).mean(1).tolist()
    return {"f": our_f1, "other_f": other, "difference": our_f1 - other, "low": low, "high": high}


def judge_comparison(comparison: Mapping[str, float]) -> str:
    """Say whether a comparison's interval lies above zero, below it or around it."""
    if comparison["low"] > 0:
        return "better"
    return "worse" if comparison["high"] < 0 else "within noise"
