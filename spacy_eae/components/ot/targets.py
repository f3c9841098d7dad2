"""What `ot_pruned_eae` learns from: an event's gold links, and a sample of its other candidates."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy
import torch
from spacy.tokens import Doc

from ...events.spans import find_covering_span
from ...events.stored import Mention
from .decoding import NO_ROLE
from .model import Gradient
from .nn.network import PairOutput
from .windows import TokenRange, TreeWindow


class PairTarget(NamedTuple):
    """A target is what the model should say of a pair.

    role_ids: The class of each of its gold roles, or that of no role.
    sampling_prob: How likely it was to be sampled, had it no role.
    """

    role_ids: list[int]
    sampling_prob: float


def sample_targets(
    doc: Doc,
    window: TreeWindow,
    candidates: Sequence[TokenRange],
    arguments: Sequence[Mention],
    role_ids: Mapping[str, int],
    negatives: int | None,
) -> Iterator[tuple[TokenRange, PairTarget]]:
    """Yield an event's gold spans, suggested or not, and a sample of its other candidates.

    role_ids: The class of each role of the event's type.
    negatives: About how many other candidates to take; None for all.
    """
    gold: dict[TokenRange, set[int]] = defaultdict(set)
    for argument in arguments:
        span = find_covering_span(doc, *argument.offsets)
        # A span that cannot be learnt from keeps an empty entry, so it is no negative either.
        roles = gold[span.start, span.end]
        aligned = argument.offsets == (span.start_char, span.end_char)
        if aligned and not (span[0].is_space or span[-1].is_space) and argument.label in role_ids:
            roles.add(role_ids[argument.label])
    spans = sorted({*candidates, *filter(window.holds, gold)})
    probs = _compute_sampling_probs(spans, window.trigger, negatives)
    for tokens, sampling_prob, draw in zip(
        spans, probs, numpy.random.random(len(spans)), strict=True
    ):
        own_classes = sorted(gold.get(tokens, [NO_ROLE] if draw < sampling_prob else []))
        if own_classes:
            yield tokens, PairTarget(own_classes, float(sampling_prob))


def compute_pair_loss(pairs: Sequence[PairTarget], output: PairOutput) -> tuple[float, Gradient]:
    """Compute the summed loss, with one example for each gold role, and its gradient."""
    logits = output.logits.detach().clone()
    targets = torch.zeros(logits.shape)
    for target, pair in zip(targets, pairs, strict=True):
        target[pair.role_ids] = 1
    targets = targets.to(logits.device)
    # Sampling thins out the negatives by a known factor. With it added here, the network's own
    # scores stay true to the unsampled data.
    logits[:, NO_ROLE] += logits.new_tensor([pair.sampling_prob for pair in pairs]).log()
    log_scores, links = logits.log_softmax(1), targets.sum(1)
    loss = links @ output.penalty.detach() - (targets * log_scores).sum()
    return float(loss), (links[:, None] * log_scores.exp() - targets, links)


def _compute_sampling_probs(
    spans: Sequence[TokenRange], trigger: TokenRange, negatives: int | None
) -> numpy.ndarray:
    """Favour candidates near the trigger, which are the hard ones."""
    if negatives is None or len(spans) <= negatives:
        return numpy.ones(len(spans))
    gaps = numpy.array([max(0, start - trigger[1], trigger[0] - end) for start, end in spans])
    weights = 1 / (gaps + 3)
    return (negatives * weights / weights.sum()).clip(max=1)
