"""What `ot_pruned_eae` learns from: an event's gold links, and a sample of its other candidates."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy
import torch
from spacy.tokens import Doc

from ..anchors import covering_span
from ..events import Mention
from ..layers.ot import Gradient
from ..layers.pairs import Range, TreeWindow
from ..nn.pairs import PairOutput
from .decoding import NO_ROLE


class Lesson(NamedTuple):
    """classes: One for each link. chance: That of this pair to be sampled if it had no role."""

    classes: list[int]
    chance: float


def lessons(
    doc: Doc,
    window: TreeWindow,
    candidates: Sequence[Range],
    arguments: Sequence[Mention],
    classes: Mapping[str, int],
    negatives: int | None,
) -> Iterator[tuple[Range, Lesson]]:
    """Gold spans are learnt from even if they were not suggested.

    classes: Those of the event type's roles. negatives: About how many other candidates to take.
    """
    gold: dict[Range, set[int]] = defaultdict(set)
    for argument in arguments:
        span = covering_span(doc, argument.start, argument.end)
        # A span that cannot be learnt from keeps an empty entry, so it is no negative either.
        own = gold[span.start, span.end]
        aligned = argument[:2] == (span.start_char, span.end_char)
        if aligned and not (span[0].is_space or span[-1].is_space) and argument.label in classes:
            own.add(classes[argument.label])
    spans = sorted({*candidates, *filter(window.holds, gold)})
    chances = _chances(spans, window.trigger, negatives)
    for tokens, chance, draw in zip(spans, chances, numpy.random.random(len(spans)), strict=True):
        own_classes = sorted(gold.get(tokens, [NO_ROLE] if draw < chance else []))
        if own_classes:
            yield tokens, Lesson(own_classes, float(chance))


def lesson_loss(taught: Sequence[Lesson], output: PairOutput) -> tuple[float, Gradient]:
    """The summed loss, with one example for each link, and its gradient."""
    logits = output.logits.detach().clone()
    targets = torch.zeros(logits.shape)
    for target, lesson in zip(targets, taught, strict=True):
        target[lesson.classes] = 1
    targets = targets.to(logits.device)
    # Sampling thins out the negatives by a known factor. With it added here, the network's own
    # scores stay true to the unsampled data.
    logits[:, NO_ROLE] += logits.new_tensor([lesson.chance for lesson in taught]).log()
    log_scores, links = logits.log_softmax(1), targets.sum(1)
    loss = links @ output.penalty.detach() - (targets * log_scores).sum()
    return float(loss), (links[:, None] * log_scores.exp() - targets, links)


def _chances(spans: Sequence[Range], trigger: Range, negatives: int | None) -> numpy.ndarray:
    """Candidates near the trigger are the hard ones, so they are drawn most."""
    if negatives is None or len(spans) <= negatives:
        return numpy.ones(len(spans))
    gaps = numpy.array([max(0, start - trigger[1], trigger[0] - end) for start, end in spans])
    weights = 1 / (gaps + 3)
    return (negatives * weights / weights.sum()).clip(max=1)
