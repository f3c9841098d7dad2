"""From the class scores of an event's candidates to its arguments."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy
from scipy.optimize import linear_sum_assignment
from scipy.special import log_softmax

NO_ROLE = 0
LEAST_SCORE = 1e-30


class Link(NamedTuple):
    """A link gives a candidate, by its number, the class of a role."""

    candidate: int
    role: int
    score: float


def decode_roles(
    logits: numpy.ndarray,
    room: Mapping[int, int] | None,
    threshold: float,
    extra_threshold: float,
    chances: Sequence[float] | None = None,
) -> list[Link]:
    """Give each candidate a first role if one reaches `threshold`, and more if they reach both.

    logits: (candidates, classes).
    room: The most fillers of each class that the event type permits, or None for no constraint.
    chances: How likely each candidate is to be an argument, which multiplies its scores.
    """
    roles = list(range(NO_ROLE + 1, logits.shape[1])) if room is None else list(room)
    if not roles:
        return []
    log_scores = log_softmax(logits[:, [NO_ROLE, *roles]].astype("float64"), axis=1)[:, 1:]
    if chances is not None:
        log_scores += numpy.log(numpy.maximum(chances, LEAST_SCORE))[:, None]
    counts = [len(logits) if room is None else room[role] for role in roles]
    gains = log_scores - numpy.log(max(threshold, LEAST_SCORE))
    chosen = _best_roles(gains) if room is None else _best_assignment(gains, counts)
    scores = numpy.exp(log_scores)
    filled = Counter(column for _, column in chosen)
    extras = numpy.argwhere(scores >= max(threshold, extra_threshold)).tolist()
    for row, column in sorted(extras, key=lambda cell: -scores[tuple(cell)]):
        if (row, column) not in chosen and filled[column] < counts[column]:
            chosen.add((row, column))
            filled[column] += 1
    return [Link(row, roles[column], float(scores[row, column])) for row, column in sorted(chosen)]


def _best_roles(gains: numpy.ndarray) -> set[tuple[int, int]]:
    return {cell for cell in enumerate(gains.argmax(1).tolist()) if gains[cell] >= 0}


def _best_assignment(gains: numpy.ndarray, counts: list[int]) -> set[tuple[int, int]]:
    """Choose roles for all candidates together, so that a full role passes them on."""
    slots = numpy.arange(len(counts)).repeat(counts)
    rows, taken = linear_sum_assignment(gains[:, slots].clip(min=0), maximize=True)
    cells = zip(rows.tolist(), slots[taken].tolist(), strict=True)
    return {cell for cell in cells if gains[cell] >= 0}
