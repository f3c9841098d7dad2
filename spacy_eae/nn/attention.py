"""Attention over sequences packed end to end, so that little work is spent on padding."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import AttentionInterface

PACKED_ATTENTION = "spacy_eae_packed"
BLOCK = 32


@dataclass(frozen=True)
class Packing:
    """The length of each sequence as queries and as keys, and its (queries, keys) mask if any."""

    queries: Sequence[int]
    keys: Sequence[int]
    masks: Sequence[Tensor] | None = None


def in_blocks(states: Tensor) -> Tensor:
    """Packed states, filled up with rows of zeros that attention ignores.

    The CPU's bfloat16 backend compiles and caches a kernel for each shape. Were every batch of a
    new length, that would fragment the heap until training took half as long again.
    """
    return F.pad(states, (0, 0, 0, -states.shape[-2] % BLOCK))


def packed_attention(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Packing,
    dropout: float = 0.0,
    scaling: float | None = None,
    **_: Any,
) -> tuple[Tensor, None]:
    """Attend within each sequence: (1, heads, pieces, size) to (1, pieces, heads, size)."""
    packing = attention_mask
    masks: Sequence[Tensor | None] = packing.masks or (None,) * len(packing.queries)
    if not query.is_cuda:
        # The CPU's fused kernel takes no dropout, and on short sequences it is several times
        # faster in float32 than in bfloat16.
        query, key, value, dropout = query.float(), key.float(), value.float(), 0.0
    with torch.autocast("cpu", enabled=False):
        outputs = [
            F.scaled_dot_product_attention(q, k, v, mask, dropout, scale=scaling).transpose(1, 2)
            for q, k, v, mask in zip(
                _sequences(query, packing.queries),
                _sequences(key, packing.keys),
                _sequences(value, packing.keys),
                masks,
                strict=True,
            )
        ]
    heads, rows, size = query.shape[1:]
    filling = outputs[0].new_zeros(1, rows - sum(packing.queries), heads, size)
    return torch.cat([*outputs, filling], dim=1), None


def _sequences(states: Tensor, lengths: Sequence[int]) -> Sequence[Tensor]:
    return states.split([*lengths, states.shape[2] - sum(lengths)], dim=2)[:-1]


AttentionInterface.register(PACKED_ATTENTION, packed_attention)


class CrossAttention(nn.Module):
    """The block through which the table reads the text, with its own residual and LayerNorm."""

    def __init__(self, width: int, heads: int, eps: float) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key, self.value, self.output = (nn.Linear(width, width) for _ in range(4))
        self.norm = nn.LayerNorm(width, eps=eps)
        self.dropout = nn.Dropout(0.0)
        for linear in (self.query, self.key, self.value, self.output):
            nn.init.normal_(linear.weight, std=0.02)
            nn.init.zeros_(linear.bias)

    def forward(self, table: Tensor, text: Tensor, packing: Packing) -> Tensor:
        """table: (1, cells, width). text: (1, pieces, width)."""
        query, key, value = (
            states.unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for states in (self.query(table), self.key(text), self.value(text))
        )
        dropout = self.dropout.p if self.training else 0.0
        attended, _ = packed_attention(self, query, key, value, packing, dropout)
        return self.norm(table + self.dropout(self.output(attended.flatten(2))))
