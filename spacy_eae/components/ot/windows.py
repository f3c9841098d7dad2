"""Pairs of trigger and candidate, each with the dependency tree of a window around the trigger."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy
import torch
from spacy.tokens import Doc, Span

from ...events.dep_tree import join_roots
from ...events.spans import number_sentences
from .nn.network import PairBatch
from .nn.pruning import Forest

TokenRange = tuple[int, int]


@dataclass(frozen=True, eq=False)
class TreeWindow:
    """A window is the tokens from `first` on, with `heads` that count from there.

    depths: Each token's distance from the root of the trigger's whole window.
    rows: Each token's row among the word vectors of the whole batch.
    """

    first: int
    heads: numpy.ndarray
    depths: numpy.ndarray
    rows: numpy.ndarray
    trigger: TokenRange

    def __len__(self) -> int:
        return len(self.heads)

    def holds(self, span: TokenRange) -> bool:
        """Tell whether a range of the Doc's tokens lies in the window."""
        return self.first <= span[0] and span[1] <= self.first + len(self)

    def head_word(self, span: TokenRange) -> int:
        """Find the span's word nearest the root, which stands for it in the tree."""
        start, end = span[0] - self.first, span[1] - self.first
        return start + int(self.depths[start:end].argmin())

    def pair(self, candidate: TokenRange, margin: int | None) -> "Pair":
        """Make a pair. With a `margin`, it reads only so far beyond its spans and their path."""
        if margin is None:
            return Pair(self, candidate)
        ends = {self.head_word(self.trigger), self.head_word(candidate)}
        words = [*self.trigger, *candidate]
        while len(ends) > 1:
            ends.remove(lower := max(ends, key=self.depths.__getitem__))
            ends.add(above := int(self.heads[lower]))
            words += [self.first + above, self.first + above + 1]
        start = max(0, min(words) - margin - self.first)
        part = slice(start, max(words) + margin - self.first)
        heads = _cut(self.heads, part)
        window = TreeWindow(
            self.first + start, heads, self.depths[part], self.rows[part], self.trigger
        )
        return Pair(window, candidate)

    def offsets(self, span: TokenRange) -> numpy.ndarray:
        """Give each token's signed distance from a span; 0 inside it."""
        places = numpy.arange(len(self)) + self.first
        return places - places.clip(span[0], span[1] - 1)


class Pair(NamedTuple):
    """A pair is a trigger, in its window, and one candidate."""

    window: TreeWindow
    candidate: TokenRange


class TreeCutter:
    """The cutter makes windows from one Doc's tree.

    context: The most tokens on each side. sentences: The most sentences in all, if limited.
    """

    def __init__(
        self,
        doc: Doc,
        heads: numpy.ndarray,
        rows: numpy.ndarray,
        context: int,
        sentences: int | None,
    ) -> None:
        self.heads, self.rows, self.context = heads, rows, context
        self.sentence_reach = None if sentences is None else sentences // 2
        self.sentence_numbers = None if sentences is None else number_sentences(doc)

    def __call__(self, trigger: Span) -> TreeWindow:
        first = max(0, trigger.start - self.context)
        end = min(len(self.heads), trigger.end + self.context)
        if (numbers := self.sentence_numbers) is not None:
            earliest = numbers[trigger.start] - self.sentence_reach
            latest = numbers[trigger.end - 1] + self.sentence_reach
            first = max(first, int(numbers.searchsorted(earliest)))
            end = min(end, int(numbers.searchsorted(latest, side="right")))
        heads = _cut(self.heads, slice(first, end))
        span = (trigger.start, trigger.end)
        return TreeWindow(first, heads, _depths(heads), self.rows[first:end], span)


def _depths(heads: numpy.ndarray) -> numpy.ndarray:
    """Do as `trees.measure_depths`, which costs several times as much on one small tree."""
    steps = (heads != numpy.arange(len(heads))).astype("int64")
    while (further := steps[heads]).any():
        steps, heads = steps + further, heads[heads]
    return steps


def _cut(heads: numpy.ndarray, part: slice) -> numpy.ndarray:
    """Cut a tree. A word whose head is cut off becomes a root, and is joined like a sentence's."""
    heads = heads[part] - part.start
    outside = (heads < 0) | (heads >= len(heads))
    return join_roots(numpy.where(outside, numpy.arange(len(heads)), heads))


def collate_pairs(pairs: Sequence[Pair], device: torch.device) -> tuple[numpy.ndarray, PairBatch]:
    """Give the rows of the word vectors that the pairs read, and a batch that counts in those."""
    lengths = numpy.array([len(pair.window) for pair in pairs])
    starts = lengths.cumsum() - lengths
    owners = numpy.arange(len(pairs)).repeat(lengths)
    read, rows = numpy.unique(numpy.concatenate([w.rows for w, _ in pairs]), return_inverse=True)
    offsets = [numpy.stack([w.offsets(w.trigger), w.offsets(span)], 1) for w, span in pairs]

    def tensor(values: numpy.ndarray) -> torch.Tensor:
        return torch.as_tensor(values, dtype=torch.long, device=device)

    forest = Forest(
        parents=tensor(numpy.concatenate([w.heads for w, _ in pairs]) + starts[owners]),
        owners=tensor(owners),
        triggers=tensor(starts + [w.head_word(w.trigger) for w, _ in pairs]),
        candidates=tensor(starts + [w.head_word(span) for w, span in pairs]),
    )
    return read, PairBatch(tensor(rows), tensor(numpy.concatenate(offsets)), forest)
