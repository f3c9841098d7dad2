"""The tensors that go into HMP's network, and those that come out."""

from dataclasses import dataclass
from typing import NamedTuple

from torch import Tensor
from torch.nn import functional as F

MARK_PAIRS = 20


def make_mark_id(pair: int, closing: bool) -> int:
    """Give the piece id of a trigger mark. Marks lie outside the vocabulary, below zero."""
    return -1 - 2 * pair - closing


class Sums(NamedTuple):
    """These are weighted sums of rows, in the form that `embedding_bag` takes."""

    sources: Tensor
    weights: Tensor
    offsets: Tensor

    def apply(self, rows: Tensor) -> Tensor:
        """Compute the sums, (sums, width), from (rows, width)."""
        return F.embedding_bag(
            self.sources, rows, self.offsets, mode="sum", per_sample_weights=self.weights
        )


@dataclass(frozen=True)
class Batch:
    """A batch is some windows with their tables.

    ids: (pieces,) all windows, end to end.
    prompts: The ids of each event type's prompt.
    cells: The encoded pieces that each cell starts from, counted over the windows and then the
        prompts. An index past their end reads the same piece again with no gradient.
    contrasts: For each slot, its role mention less the mean of its prompt.
    same_trigger_ranks: (cells,) how many earlier events have the trigger and type of its row.
    masks: For each window, (cells, cells), true where a query may attend to a key.
    slots: (slots,) the cells that are slots, window by window.
    """

    ids: Tensor
    window_lengths: list[int]
    prompts: list[tuple[int, ...]]
    cells: Sums
    contrasts: Sums
    same_trigger_ranks: Tensor
    masks: list[Tensor]
    slots: Tensor
    slot_counts: list[int]


class Output(NamedTuple):
    """The output scores each piece of a slot's window.

    start, end: (slots, longest window) logits.
    text: (windows, longest window, width), the decoded text.
    """

    start: Tensor
    end: Tensor
    text: Tensor
