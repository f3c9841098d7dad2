"""HMP the papers' way: float32, one event a pass, and wide windows and tables, padded."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import torch
from peft.tuners.lora import LoraLayer
from torch import Tensor
from torch.nn import functional as F

from spacy_eae.layers.windows import WindowCutter
from spacy_eae.nn.attention import Packing
from spacy_eae.nn.encoder import SplitTransformer
from spacy_eae.nn.network import HmpNetwork
from spacy_eae.pipeline import hmp

WINDOW_WORDS = 250
WINDOW_PIECES = 500
TABLE_CELLS = 360
# The marks and the two end tokens.
SPECIAL_PIECES = 4


@contextmanager
def papers_way() -> Iterator[None]:
    """In this block, a float32 component trains and predicts so. All else stays as it is."""
    with (
        patch.object(hmp, "PIECES_PER_PASS", 1),
        patch.object(WindowCutter, "_group", lambda _, placed, __: [[one] for one in placed]),
        patch.object(WindowCutter, "_extent", _wide_extent),
        patch.object(HmpNetwork, "predict", HmpNetwork.forward),
        patch.multiple(
            SplitTransformer, encode=_encode, decode_text=_decode_text, decode_table=_decode_table
        ),
    ):
        yield


def merge_adapters(network: HmpNetwork) -> None:
    """The papers have no adapters to pay for, and train every weight."""
    for name, module in list(network.named_modules()):
        if isinstance(module, LoraLayer):
            module.merge()
            network.set_submodule(name, module.get_base_layer())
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


def _encode(self: SplitTransformer, ids: Tensor, lengths: Sequence[int]) -> Tensor:
    window, prompt = self.embed(ids, lengths).split(list(lengths), dim=1)
    lower = self.layers[: self.split]
    return torch.cat([_run(lower, window, WINDOW_PIECES), _run(lower, prompt, lengths[1])], dim=1)


def _decode_text(self: SplitTransformer, text: Tensor, lengths: Sequence[int]) -> Tensor:
    return _run(self.layers[self.split :], text, WINDOW_PIECES)


def _decode_table(
    self: SplitTransformer, table: Tensor, masks: Sequence[Tensor], text: Tensor, _: Sequence[int]
) -> Tensor:
    cells = table.shape[1]
    mask = torch.eye(TABLE_CELLS, dtype=torch.bool)
    mask[:cells, :cells] = masks[0]
    within = Packing([TABLE_CELLS], [TABLE_CELLS], [mask])
    across = Packing([TABLE_CELLS], [WINDOW_PIECES], [_present(text, WINDOW_PIECES)])
    table, text = _padded(table, TABLE_CELLS), _padded(text, WINDOW_PIECES)
    for layer, cross in zip(self.layers[self.split :], self.cross, strict=True):
        table = cross(self.family.attend(layer, table, within), text, across)
        table = self.family.feed_forward(layer, table)
    return table[:, :cells]


def _run(layers: Any, states: Tensor, size: int) -> Tensor:
    padded, packing = _padded(states, size), Packing([size], [size], [_present(states, size)])
    for layer in layers:
        padded = layer(padded, packing)
    return padded[:, : states.shape[1]]


def _padded(states: Tensor, size: int) -> Tensor:
    return F.pad(states, (0, 0, 0, size - states.shape[1]))


def _present(states: Tensor, size: int) -> Tensor:
    return (torch.arange(size) < states.shape[1])[None]
