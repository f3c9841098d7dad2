"""A vector for each token, from the lower layers of a tuned transformer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ....encoder.network import TunedNetwork, add_adapters, build_encoder
from ....encoder.precision import Precision
from ....encoder.tokenizer import PieceTokenizer
from ....encoder.transformer import Transformer
from ....errors import EAEError
from ....migrations import Values
from ...settings import Settings, bounded

WINDOWS_PER_PASS = 16


@dataclass
class TokenEncoderSettings(Settings):
    """These are the keys of `spacy_eae.AdaptedTok2Vec.v1`, which docs/triggers.md explains."""

    encoder: str | None = None
    layers: int | None = bounded(None, above=0)
    adapter_rank: int = bounded(16, at_least=0)
    width: int = bounded(256, above=0)
    max_pieces: int = bounded(160, at_least=16)
    precision: Precision = "auto"


class WindowEncoder(TunedNetwork):
    """The encoder reads a text of any length in windows, and averages each token's pieces."""

    def __init__(
        self, transformer: Transformer, tokenizer: PieceTokenizer, settings: TokenEncoderSettings
    ) -> None:
        super().__init__(transformer, tokenizer, settings.precision)
        config, self.settings = transformer.config, settings
        if (kept := settings.layers or config.depth) > config.depth:
            raise EAEError(f"layers is {kept}, but the encoder has {config.depth}.")
        if settings.max_pieces > config.max_pieces:
            raise EAEError(
                f"max_pieces is {settings.max_pieces}; this encoder reads {config.max_pieces}."
            )
        del transformer.layers[kept:]
        transformer.config = replace(config, depth=kept)
        if settings.adapter_rank:
            add_adapters(transformer, settings.adapter_rank)

    def run_layers(self, states: Tensor, lengths: Sequence[int]) -> Tensor:
        """Turn the embeddings of windows of these lengths into a vector for each piece."""
        raise NotImplementedError

    def forward(self, texts: Sequence[Sequence[Sequence[int]]]) -> Tensor:
        """Encode texts, each of which lists the piece ids of its tokens.

        RETURNS: (tokens of all texts, width). A token without pieces gets zeros.
        """
        ids = [[piece for word in words for piece in word] for words in texts]
        windows = [w for text in ids for w in cut_windows(text, self.settings.max_pieces)]
        passes = range(0, len(windows), WINDOWS_PER_PASS)
        states = torch.cat([self._encode(windows[i : i + WINDOWS_PER_PASS]) for i in passes])
        counts = torch.tensor([len(word) for words in texts for word in words], device=self.device)
        pieces = torch.arange(len(states), device=self.device)
        return F.embedding_bag(pieces, states, counts.cumsum(0) - counts, mode="mean")

    def _encode(self, windows: Sequence[tuple[list[int], slice]]) -> Tensor:
        sequences = [[self.tokenizer.start_id, *ids, self.tokenizer.end_id] for ids, _ in windows]
        lengths = [len(sequence) for sequence in sequences]
        ids = torch.tensor([piece for sequence in sequences for piece in sequence])
        states = self.transformer.embed(self.transformer.words(ids.to(self.device)), lengths)
        parts = zip(self.run_layers(states, lengths).split(lengths), windows, strict=True)
        return torch.cat([window[1:][core] for window, (_, core) in parts])


class TokenEncoder(WindowEncoder):
    """This encoder gives a span categorizer its vectors: the last layer's, made narrower."""

    def __init__(
        self, transformer: Transformer, tokenizer: PieceTokenizer, settings: TokenEncoderSettings
    ) -> None:
        super().__init__(transformer, tokenizer, settings)
        self.projection = nn.Linear(transformer.config.width, settings.width)

    @classmethod
    def build(cls, settings: TokenEncoderSettings, description: Values) -> "TokenEncoder":
        """Make an empty network from what `describe` gave."""
        return cls(*build_encoder(description), settings)

    def run_layers(self, states: Tensor, lengths: Sequence[int]) -> Tensor:
        with self.autocast():
            states = self.transformer(states, lengths).float()
        return self.projection(states)


def cut_windows(ids: list[int], max_pieces: int) -> list[tuple[list[int], slice]]:
    """Cut overlapping windows, each with the part that counts. Those hold each piece once.

    An eighth of a window on each side is only context, and two places stay free for end tokens.
    """
    margin = 0 if len(ids) <= max_pieces - 2 else max_pieces // 8
    count = -(-len(ids) // (max_pieces - 2 - 2 * margin))
    windows = []
    for start, end in pairwise(len(ids) * i // max(count, 1) for i in range(count + 1)):
        first = max(0, start - margin)
        windows.append((ids[first : end + margin], slice(start - first, end - first)))
    return windows
