"""Attention over sequences that are packed end to end, so that no work is spent on padding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

import torch
from torch import Tensor
from torch.nn import functional as F

BLOCK = 32


@dataclass(frozen=True)
class Packing:
    """A packing says where each sequence lies in packed states, and what it may attend to.

    queries, keys: The length of each sequence on either side.
    masks: For each sequence, (queries, keys), true where attention is allowed.
    """

    queries: Sequence[int]
    keys: Sequence[int]
    masks: Sequence[Tensor] | None = None


def pad_to_blocks(states: Tensor) -> Tensor:
    """Fill up (pieces, width) states with rows of zeros, which attention ignores.

    The CPU's bfloat16 backend compiles and caches a kernel for each shape. Were every batch of a
    new length, that would fragment the heap until training took half as long again.
    """
    return F.pad(states, (0, 0, 0, -len(states) % BLOCK))


def attend(
    query: Tensor, key: Tensor, value: Tensor, heads: int, packing: Packing, dropout: float = 0.0
) -> Tensor:
    """Attend within each sequence. Neighbouring sequences of one length go through together.

    query: (pieces, width), with any rows of padding last.
    key, value: (pieces of the source, width), likewise.
    RETURNS: (pieces, width), with zeros for the padding.
    """
    if not query.is_cuda:
        # The CPU's fused kernel takes no dropout, and on short sequences it is several times
        # faster in float32 than in bfloat16.
        query, key, value, dropout = query.float(), key.float(), value.float(), 0.0
    shapes = groupby(zip(packing.queries, packing.keys, strict=True))
    runs = [(len(list(run)), lengths) for lengths, run in shapes]

    def split(states: Tensor, side: int) -> Iterator[Tensor]:
        sizes = [count * lengths[side] for count, lengths in runs]
        parts = states.split([*sizes, len(states) - sum(sizes)])
        for part, (count, lengths) in zip(parts, runs, strict=False):
            yield part.view(count, lengths[side], heads, -1).transpose(1, 2)

    outputs, masks = [], iter(packing.masks or ())
    with torch.autocast("cpu", enabled=False):
        for q, k, v in zip(split(query, 0), split(key, 1), split(value, 1), strict=True):
            mask = torch.stack(list(islice(masks, len(q))))[:, None] if packing.masks else None
            attended = F.scaled_dot_product_attention(q, k, v, mask, dropout)
            outputs.append(attended.transpose(1, 2).reshape(-1, query.shape[1]))
    padding = outputs[0].new_zeros(len(query) - sum(packing.queries), query.shape[1])
    return torch.cat([*outputs, padding])
