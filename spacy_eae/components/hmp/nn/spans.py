"""From start and end logits to spans: proposals, matching, the span loss and decoding.

A span is (its first piece, the piece after its last); (0, 0) means no argument.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
import torch
from torch import Tensor
from torch.nn import functional as F

NO_SPAN = (0, 0)


class RoleGold(NamedTuple):
    """The gold of one role of one event is its slots, and the spans that they should find.

    complete: False if the role has more gold, which the tokens cannot express. Its free slots
        are then left out of the loss, and not taught that there is nothing to find.
    """

    slots: list[int]
    spans: list[tuple[int, int]]
    complete: bool = True


def propose_spans(start: Tensor, end: Tensor) -> Tensor:
    """Pick each slot's best start, and its best end from there on.

    start, end: (slots, pieces) logits.
    RETURNS: (slots, 2) spans.
    """
    first = start.argmax(1)
    before = torch.arange(end.shape[1], device=end.device) < first[:, None]
    return torch.stack([first, end.masked_fill(before, -torch.inf).argmax(1)], dim=1)


def match_spans(proposals: Tensor, roles: Sequence[RoleGold]) -> tuple[Tensor, Tensor]:
    """Give each role's gold spans to its slots at the least L1 distance from their proposals.

    Returns the (slots, 2) targets, and a (slots,) flag for those that count in the loss.
    """
    # Here, since importing scipy would delay every prediction.
    from scipy.optimize import linear_sum_assignment

    proposed = proposals.cpu().numpy()
    targets = numpy.zeros_like(proposed)
    known = numpy.ones(len(proposed), dtype=bool)
    for role in roles:
        slots = numpy.array(role.slots)
        if role.spans:
            gold = numpy.array(role.spans + [NO_SPAN] * (len(slots) - len(role.spans)))
            cost = numpy.abs(proposed[slots, None] - gold[None]).sum(2)
            rows, columns = linear_sum_assignment(cost)
            targets[slots[rows]] = gold[columns]
        if not role.complete:
            known[slots] = targets[slots, 0] > 0
    device = proposals.device
    return torch.as_tensor(targets, device=device), torch.as_tensor(known, device=device)


def compute_span_loss(start: Tensor, end: Tensor, targets: Tensor) -> Tensor:
    """Compute L_span, from (slots, pieces) logits and (slots, 2) target spans."""
    return (F.cross_entropy(start, targets[:, 0]) + F.cross_entropy(end, targets[:, 1])) / 2


def average_spans(text: Tensor, windows: Tensor, spans: Tensor) -> Tensor:
    """Average `text` over each span, to (slots, width). No span gets the start token's vector.

    text: (windows, pieces, width). windows: (slots,) the window of each span.
    """
    first = spans[:, 0]
    after = torch.where(first > 0, torch.maximum(spans[:, 1], first + 1), 1)
    sums = F.pad(text.cumsum(1), (0, 0, 1, 0))
    return (sums[windows, after] - sums[windows, first]) / (after - first)[:, None]


def decode_spans(
    start: Tensor, end: Tensor, words: Tensor, max_span: Tensor, word_cost: Tensor | float = 0
) -> tuple[Tensor, ...]:
    """Find each slot's best run of whole words: its first and last word and score, each (slots,).

    words: (slots, words, 2), the span of each word of the slot's window, padded with no span.
    max_span: (slots, words), the most words of a run that starts at each.
    word_cost: (slots, 1, 1), what each further word counts against a run in the choice.

    The score is the logistic of the run's mean logit less that of no span, so 0.5 is the point
    at which the paper's decoding changes its answer.
    """
    runs = _score_runs(start, end, words, max_span)
    longest = runs.shape[2]
    index = (runs - word_cost * torch.arange(longest, device=runs.device)).flatten(1).argmax(1)
    best, first = runs.flatten(1).gather(1, index[:, None])[:, 0], index // longest
    return first, first + index % longest, torch.sigmoid((best - start[:, 0] - end[:, 0]) / 2)


def rank_spans(
    start: Tensor, end: Tensor, words: Tensor, max_span: Tensor, count: int
) -> tuple[Tensor, ...]:
    """Find each slot's best runs, which may overlap, with their probabilities among all and none.

    The arguments and the results are those of `decode_spans`, but each result is (slots, count).
    """
    runs = _score_runs(start, end, words, max_span)
    longest, none = runs.shape[2], start[:, :1] + end[:, :1]
    probabilities = torch.cat([none, runs.flatten(1)], dim=1).softmax(1)[:, 1:]
    best, index = probabilities.topk(min(count, probabilities.shape[1]))
    return index // longest, index // longest + index % longest, best


def _score_runs(start: Tensor, end: Tensor, words: Tensor, max_span: Tensor) -> Tensor:
    """Sum the logits of each run's two ends, to (slots, first word, further words)."""
    padding = words[..., 0] == 0
    starts = start.gather(1, words[..., 0]).masked_fill(padding, -torch.inf)
    ends = end.gather(1, words[..., 1]).masked_fill(padding, -torch.inf)
    longest = min(int(max_span.max()), words.shape[1])
    runs = starts[..., None] + F.pad(ends, (0, longest - 1), value=-torch.inf).unfold(1, longest, 1)
    further = torch.arange(longest, device=runs.device)
    return runs.masked_fill(further >= max_span[..., None], -torch.inf)


def decode_several(
    start: Tensor,
    end: Tensor,
    words: Tensor,
    max_span: Tensor,
    count: int,
    word_cost: Tensor | float = 0,
) -> tuple[Tensor, ...]:
    """Find `count` runs for each slot as `decode_spans` does, none starting or ending in a better.

    The score is -1 once a slot has no word left.
    """
    found = []
    places = torch.arange(words.shape[1], device=words.device)
    for _ in range(count):
        first, last, score = decode_spans(start, end, words, max_span, word_cost)
        found.append((first, last, score.masked_fill(~words[..., 0].any(1), -1)))
        used = (first[:, None] <= places) & (places <= last[:, None])
        words = words.masked_fill(used[..., None], 0)
    return tuple(torch.stack(column, dim=1) for column in zip(*found, strict=True))
