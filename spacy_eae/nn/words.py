"""A vector for each word, from the lower layers of a tuned transformer."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..errors import EAEError
from .adapted import AdaptedNetwork, add_adapters
from .encoder import first_position, run_layers
from .families import family_of
from .frozen import FrozenLayer, run_frozen
from .pieces import PieceTokenizer
from .settings import WordSettings

WINDOWS_PER_PASS = 16

Runner = Callable[[Tensor, Sequence[int]], Tensor]


class WordEncoder(AdaptedNetwork):
    def __init__(self, base: Any, tokenizer: PieceTokenizer, settings: WordSettings) -> None:
        super().__init__(tokenizer, settings.precision)
        config = base.config
        depth = config.num_hidden_layers
        kept = depth if settings.layers is None else settings.layers
        if not 0 < kept <= depth:
            raise EAEError(f"layers is {kept}, but the encoder has {depth}. Choose from 1 to that.")
        limit = config.max_position_embeddings - first_position(config)
        if settings.max_pieces > limit:
            raise EAEError(f"max_pieces is {settings.max_pieces}; this encoder reads {limit}.")
        base.pooler = None
        self.settings = settings
        self.transformer = base
        del self.layers[kept:]
        config.num_hidden_layers = kept
        if settings.adapter_rank:
            linear = [name for name, part in self.named_modules() if isinstance(part, nn.Linear)]
            add_adapters(self, linear, settings.adapter_rank)
        self.projection = nn.Linear(config.hidden_size, settings.width)
        self._set_dropout(0.0)

    @property
    def base(self) -> Any:
        return self.transformer

    @property
    def layers(self) -> Any:
        return self.base.get_submodule(family_of(self.base.config.model_type).layers)

    def forward(self, texts: Sequence[Sequence[Sequence[int]]]) -> Tensor:
        """(words of all texts, width), from each word's pieces. A word with none gets zeros."""
        return self._words(texts, self._run_layers)

    def predict(self, texts: Sequence[Sequence[Sequence[int]]]) -> Tensor:
        return self._words(texts, partial(run_frozen, self.frozen))

    def _freeze(self, number_format: str) -> list[FrozenLayer]:
        return [FrozenLayer(layer, self.base.config, number_format) for layer in self.layers]

    def _run_layers(self, states: Tensor, lengths: Sequence[int]) -> Tensor:
        with self.autocast():
            return run_layers(self.layers, states[None], lengths)[0].float()

    def _words(self, texts: Sequence[Sequence[Sequence[int]]], run: Runner) -> Tensor:
        windows = [
            window
            for words in texts
            for window in overlapping([p for word in words for p in word], self.settings.max_pieces)
        ]
        passes = range(0, len(windows), WINDOWS_PER_PASS)
        states = torch.cat([self._encode(windows[i : i + WINDOWS_PER_PASS], run) for i in passes])
        counts = torch.tensor([len(word) for words in texts for word in words], device=self.device)
        pieces = torch.arange(len(states), device=self.device)
        return F.embedding_bag(pieces, states, counts.cumsum(0) - counts, mode="mean")

    def _encode(self, windows: Sequence[tuple[list[int], slice]], run: Runner) -> Tensor:
        sequences = [[self.tokenizer.start_id, *ids, self.tokenizer.end_id] for ids, _ in windows]
        lengths = [len(sequence) for sequence in sequences]
        ids = torch.tensor([piece for sequence in sequences for piece in sequence])
        positions = torch.cat([torch.arange(length) for length in lengths])
        states = self.base.embeddings(
            input_ids=ids.to(self.device)[None],
            position_ids=(positions + first_position(self.base.config)).to(self.device)[None],
        )
        parts = zip(run(states[0], lengths).split(lengths), windows, strict=True)
        return self.projection(torch.cat([own[1:][core] for own, (_, core) in parts]))


def overlapping(ids: list[int], max_pieces: int) -> list[tuple[list[int], slice]]:
    """Windows, each with the part of it that counts. Those parts hold each piece once.

    An eighth of a window on each side is only context, and two places stay free for end tokens.
    """
    margin = 0 if len(ids) <= max_pieces - 2 else max_pieces // 8
    count = -(-len(ids) // (max_pieces - 2 - 2 * margin))
    windows = []
    for start, end in pairwise(len(ids) * i // max(count, 1) for i in range(count + 1)):
        first = max(0, start - margin)
        windows.append((ids[first : end + margin], slice(start - first, end - first)))
    return windows
