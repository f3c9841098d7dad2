"""Transformer layers for prediction: fewer and larger products, and no dropout or adapters.

States are packed: (pieces of all sequences, width), in float32.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers.activations import get_activation

from .attention import Packing, in_blocks
from .families import family_of
from .linear import frozen_linear

# Widened states of more rows leave the CPU's cache, and are paged in anew for every layer.
ROWS_IN_CACHE = 512


class FrozenLayer:
    def __init__(self, layer: nn.Module, config: Any, number_format: str) -> None:
        family = family_of(config.model_type)
        query, key, value, output, norm = map(layer.get_submodule, family.attention_parts)
        widen, narrow, last_norm = map(layer.get_submodule, family.feed_forward_parts)
        self.heads = config.num_attention_heads
        self.projections = frozen_linear(number_format, query, key, value)
        self.output = frozen_linear(number_format, output)
        self.widen = frozen_linear(number_format, widen)
        self.narrow = frozen_linear(number_format, narrow)
        self.activation = get_activation(getattr(config, family.activation_key))
        self.norm, self.last_norm = norm, last_norm

    def attend(self, states: Tensor, packing: Packing) -> Tensor:
        query, key, value = self.projections(states).chunk(3, dim=1)
        return self.norm(states + self.output(_attention(query, key, value, self.heads, packing)))

    def feed_forward(self, states: Tensor) -> Tensor:
        parts = (states,) if states.is_cuda else states.split(ROWS_IN_CACHE)
        changes = [self.narrow(self.activation(self.widen(part))) for part in parts]
        return self.last_norm(states + torch.cat(changes))


class FrozenCross:
    def __init__(self, cross: Any, number_format: str) -> None:
        self.heads, self.norm = cross.heads, cross.norm
        self.query = frozen_linear(number_format, cross.query)
        self.memory = frozen_linear(number_format, cross.key, cross.value)
        self.output = frozen_linear(number_format, cross.output)

    def __call__(self, table: Tensor, text: Tensor, packing: Packing) -> Tensor:
        key, value = self.memory(text).chunk(2, dim=1)
        read = _attention(self.query(table), key, value, self.heads, packing)
        return self.norm(table + self.output(read))


def run_frozen(layers: Sequence[FrozenLayer], states: Tensor, lengths: Sequence[int]) -> Tensor:
    states = in_blocks(states)
    for layer in layers:
        states = layer.feed_forward(layer.attend(states, Packing(lengths, lengths)))
    return states[: sum(lengths)]


def run_frozen_table(
    layers: Sequence[tuple[FrozenLayer, FrozenCross]],
    table: Tensor,
    masks: Sequence[Tensor],
    text: Tensor,
    lengths: Sequence[int],
) -> Tensor:
    cells = [len(mask) for mask in masks]
    table, text = in_blocks(table), in_blocks(text)
    for layer, cross in layers:
        table = layer.attend(table, Packing(cells, cells, masks))
        table = layer.feed_forward(cross(table, text, Packing(cells, lengths)))
    return table[: sum(cells)]


def _attention(query: Tensor, key: Tensor, value: Tensor, heads: int, packing: Packing) -> Tensor:
    """Neighbouring sequences of one length go through together, with no padding."""
    if not query.is_cuda:
        query, key, value = query.float(), key.float(), value.float()
    outputs, first, row, column = [], 0, 0, 0
    for (rows, columns), run in groupby(zip(packing.queries, packing.keys, strict=True)):
        count = len(list(run))
        q, k, v = (
            states[start : start + count * length].view(count, length, heads, -1).transpose(1, 2)
            for states, start, length in (
                (query, row, rows),
                (key, column, columns),
                (value, column, columns),
            )
        )
        mask = None
        if packing.masks is not None:
            mask = torch.stack(list(packing.masks[first : first + count]))[:, None]
        outputs.append(F.scaled_dot_product_attention(q, k, v, mask).transpose(1, 2).flatten(0, 1))
        first, row, column = first + count, row + count * rows, column + count * columns
    filling = outputs[0].new_zeros(len(query) - row, *outputs[0].shape[1:])
    return torch.cat([*outputs, filling]).flatten(1)
