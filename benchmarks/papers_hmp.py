"""HMP the papers' way: float32, one event a pass, and wide windows and tables, padded."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any
from unittest.mock import patch

import torch
from torch import Tensor
from torch.nn import functional as F

from spacy_eae.components.hmp import component
from spacy_eae.components.hmp.nn.network import HmpNetwork
from spacy_eae.components.hmp.windows import WindowCutter
from spacy_eae.encoder.attention import Packing
from spacy_eae.encoder.linear import Linear
from spacy_eae.encoder.shim import NetworkShim

WINDOW_WORDS = 250
WINDOW_PIECES = 500
TABLE_CELLS = 360
# The marks and the two end tokens.
SPECIAL_PIECES = 4


@contextmanager
def papers_way() -> Iterator[None]:
    """In this block, a float32 component trains and predicts so. All else stays as it is."""
    with (
        patch.object(component, "PIECES_PER_PASS", 1),
        patch.object(WindowCutter, "_group", lambda _, placed, __: [[one] for one in placed]),
        patch.object(WindowCutter, "_extent", _wide_extent),
        patch.object(NetworkShim, "inference_network", property(lambda shim: shim.network)),
        patch.multiple(
            HmpNetwork, encode=_encode, decode_text=_decode_text, decode_table=_decode_table
        ),
    ):
        yield


def merge_adapters(network: HmpNetwork) -> None:
    """The papers have no adapters to pay for, and train every weight."""
    for module in network.modules():
        if isinstance(module, Linear):
            module.merge_into(merged := torch.empty(module.weight.shape))
            module.weight.data, module.down, module.up = merged, None, None
    network.requires_grad_(True)


def _wide_extent(_: WindowCutter, group: Sequence[Any], offsets: Sequence[int]) -> tuple[int, int]:
    (trigger,), words = group, len(offsets) - 1
    first = max(0, min((trigger.start + trigger.end - WINDOW_WORDS) // 2, words - WINDOW_WORDS))
    last = min(words, first + WINDOW_WORDS)
    while offsets[last] - offsets[first] > WINDOW_PIECES - SPECIAL_PIECES:
        if trigger.start - first > last - trigger.end:
            first += 1
        else:
            last -= 1
    return first, last


def _encode(self: HmpNetwork, ids: Tensor, lengths: Sequence[int]) -> Tensor:
    window, prompt = self.embed(ids, lengths).split(list(lengths))
    lower = self.transformer.layers[: self.split]
    return torch.cat([_run(lower, window, WINDOW_PIECES), _run(lower, prompt, lengths[1])])


def _decode_text(self: HmpNetwork, text: Tensor, lengths: Sequence[int]) -> Tensor:
    return _run(self.transformer.layers[self.split :], text, WINDOW_PIECES)


def _decode_table(
    self: HmpNetwork, table: Tensor, masks: Sequence[Tensor], text: Tensor, _: Sequence[int]
) -> Tensor:
    cells = len(table)
    mask = torch.eye(TABLE_CELLS, dtype=torch.bool)
    mask[:cells, :cells] = masks[0]
    within = Packing([TABLE_CELLS], [TABLE_CELLS], [mask])
    across = Packing([TABLE_CELLS], [WINDOW_PIECES], [_present(text, WINDOW_PIECES)])
    table, text = _pad(table, TABLE_CELLS), _pad(text, WINDOW_PIECES)
    for number, cross in enumerate(self.cross, self.split):
        read_text = partial(cross, packing=across, source=text)
        table = self.transformer.layers[number](table, within, read_text)
    return table[:cells]


def _run(layers: Any, states: Tensor, size: int) -> Tensor:
    padded, packing = _pad(states, size), Packing([size], [size], [_present(states, size)])
    for layer in layers:
        padded = layer(padded, packing)
    return padded[: len(states)]


def _pad(states: Tensor, size: int) -> Tensor:
    return F.pad(states, (0, 0, 0, size - len(states)))


def _present(states: Tensor, size: int) -> Tensor:
    return (torch.arange(size) < len(states))[None]
