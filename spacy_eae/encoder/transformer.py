"""The one transformer, of BERT's shape, which every component trains and predicts with.

All states are packed: (pieces of all sequences, width).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..errors import EAEError
from .attention import Packing, attend, pad_to_blocks
from .linear import JoinedLinear, Linear

# Widened states of more rows leave the CPU's cache, and are paged in anew for every layer.
ROWS_IN_CACHE = 512
ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    **dict.fromkeys(["gelu", "gelu_python"], F.gelu),
    **dict.fromkeys(
        ["gelu_new", "gelu_fast", "gelu_pytorch_tanh"], partial(F.gelu, approximate="tanh")
    ),
    **dict.fromkeys(["silu", "swish"], F.silu),
    "relu": F.relu,
}


@dataclass(frozen=True)
class TransformerConfig:
    """The config gives a transformer's sizes.

    first_position: The position of a sequence's first piece, which in RoBERTa is not 0.
    token_types: The rows of the type embedding, of which only the first is used; 0 for none.
    """

    vocab_size: int
    width: int
    depth: int
    heads: int
    feed_forward_width: int
    activation: str
    norm_epsilon: float
    positions: int
    first_position: int
    token_types: int

    @property
    def max_pieces(self) -> int:
        return self.positions - self.first_position


class Attention(nn.Module):
    """This is multi-head attention with its residual and norm: to the states or to a source."""

    def __init__(self, config: TransformerConfig, cross: bool = False) -> None:
        super().__init__()
        width, names = config.width, ["key", "value"] if cross else ["query", "key", "value"]
        self.heads = config.heads
        self.inputs = JoinedLinear({name: Linear(width, width) for name in names})
        if cross:
            self.query = Linear(width, width)
        self.output = Linear(width, width)
        self.norm = nn.LayerNorm(width, config.norm_epsilon)
        self.dropout = nn.Dropout(0.0)

    def forward(self, states: Tensor, packing: Packing, source: Tensor | None = None) -> Tensor:
        """Update the states. source: What cross-attention reads, (its pieces, width)."""
        if source is None:
            query, key, value = self.inputs(states).chunk(3, dim=1)
        else:
            query, (key, value) = self.query(states), self.inputs(source).chunk(2, dim=1)
        attended = attend(query, key, value, self.heads, packing, self.dropout.p)
        return self.norm(states + self.dropout(self.output(attended)))


class Layer(nn.Module):
    """A layer is self-attention, and then a feed-forward network."""

    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        self.attention = Attention(config)
        self.widen = Linear(config.width, config.feed_forward_width)
        self.activation = ACTIVATIONS[config.activation]
        self.narrow = Linear(config.feed_forward_width, config.width)
        self.norm = nn.LayerNorm(config.width, config.norm_epsilon)
        self.dropout = nn.Dropout(0.0)

    def forward(self, states: Tensor, packing: Packing, cross: Callable | None = None) -> Tensor:
        """Update the states. cross: A decoder's cross-attention, to run between the two parts."""
        states = self.attention(states, packing)
        states = states if cross is None else cross(states)
        parts = (states,) if self.training or states.is_cuda else states.split(ROWS_IN_CACHE)
        changes = [self.narrow(self.activation(self.widen(part))) for part in parts]
        return self.norm(states + self.dropout(torch.cat(changes)))


class Transformer(nn.Module):
    """A transformer is embeddings and layers. Its weights start unset, and must be loaded."""

    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        if config.activation not in ACTIVATIONS:
            raise EAEError(
                f"The encoder's activation is '{config.activation}'. Choose an encoder with one "
                f"of {', '.join(ACTIVATIONS)}."
            )
        self.config = config
        self.words, self.positions, self.token_types = (
            nn.Embedding.from_pretrained(torch.empty(rows, config.width), freeze=False)
            for rows in (config.vocab_size, config.positions, config.token_types)
        )
        if not config.token_types:
            del self.token_types
        self.norm = nn.LayerNorm(config.width, config.norm_epsilon)
        self.dropout = nn.Dropout(0.0)
        self.layers = nn.ModuleList(Layer(config) for _ in range(config.depth))

    def embed(self, words: Tensor, lengths: Sequence[int]) -> Tensor:
        """Add positions to the pieces' vectors, which `self.words` gives for their ids."""
        if self.config.token_types:
            words = words + self.token_types.weight[0]
        places = torch.cat([torch.arange(length) for length in lengths]).to(words.device)
        return self.dropout(self.norm(words + self.positions(places + self.config.first_position)))

    def forward(self, states: Tensor, lengths: Sequence[int], part: slice = slice(None)) -> Tensor:
        """Run the layers, or a `part` of them, on sequences of the given lengths."""
        states, packing = pad_to_blocks(states), Packing(lengths, lengths)
        for layer in list(self.layers)[part]:
            states = layer(states, packing)
        return states[: sum(lengths)]
