"""One pretrained transformer, split into an encoder and a decoder with cross-attention."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from ..errors import EAEError
from .adapted import add_adapters
from .attention import CrossAttention, Packing, in_blocks
from .families import family_of

MARK_PAIRS = 20


def mark_id(pair: int, closing: bool) -> int:
    """The piece id of a trigger mark. Marks lie outside the vocabulary, below zero."""
    return -1 - 2 * pair - closing


def first_position(config: Any) -> int:
    return config.pad_token_id + 1 if family_of(config.model_type).positions_follow_padding else 0


def default_decoder_layers(depth: int) -> int:
    return max(1, depth // 3)


class SplitTransformer(nn.Module):
    """All states are packed: (1, pieces of all sequences, width)."""

    def __init__(self, base: Any, decoder_layers: int | None) -> None:
        super().__init__()
        config = base.config
        self.family = family_of(config.model_type)
        depth = config.num_hidden_layers
        decoder_layers = default_decoder_layers(depth) if decoder_layers is None else decoder_layers
        if not 0 < decoder_layers < depth:
            raise EAEError(
                f"decoder_layers is {decoder_layers}, but the encoder has {depth} layers. "
                f"Choose from 1 to {depth - 1}."
            )
        base.pooler = None
        self.base = base
        self.split = depth - decoder_layers
        self.width: int = config.hidden_size
        self.first_position = first_position(config)
        self.max_pieces: int = config.max_position_embeddings - self.first_position
        self.marks = nn.Parameter(torch.zeros(MARK_PAIRS, 2, self.width))
        eps = getattr(config, "layer_norm_eps", 1e-12)
        self.cross = nn.ModuleList(
            CrossAttention(self.width, config.num_attention_heads, eps)
            for _ in range(decoder_layers)
        )

    @property
    def layers(self) -> Any:
        return self.base.get_submodule(self.family.layers)

    @torch.no_grad()
    def start_marks(self, opening: int, closing: int) -> None:
        """Start the marks near two known pieces, so that rare pairs act like frequent ones."""
        known = self.base.get_input_embeddings().weight[[opening, closing]]
        self.marks.copy_(known + 0.5 * known.std() * torch.randn_like(self.marks))

    def copy_self_attention(self) -> None:
        """Start each cross-attention block as its layer's self-attention."""
        for layer, cross in zip(self.layers[self.split :], self.cross, strict=True):
            targets = ("query", "key", "value", "output", "norm")
            for source, target in zip(self.family.attention_parts, targets, strict=True):
                weights = layer.get_submodule(source).state_dict()
                cross.get_submodule(target).load_state_dict(weights)

    def add_adapters(self, rank: int, adapt_cross: bool) -> None:
        """Freeze all that the pretrained weights can restore; train adapters, norms and marks."""
        targets = [
            name
            for name, module in self.named_modules()
            if isinstance(module, nn.Linear) and (adapt_cross or name.startswith("base."))
        ]
        add_adapters(self, targets, rank)
        self.marks.requires_grad_(True)
        if not adapt_cross:
            self.cross.requires_grad_(True)

    def embed(self, ids: Tensor, lengths: Sequence[int]) -> Tensor:
        """ids: (pieces,)."""
        words = self.base.get_input_embeddings()(ids.clamp(min=0))
        marks = self.marks.flatten(0, 1)[(-1 - ids).clamp(min=0)]
        positions = torch.cat([torch.arange(length) for length in lengths]) + self.first_position
        return self.base.embeddings(
            input_ids=None,
            inputs_embeds=torch.where((ids < 0)[:, None], marks, words)[None],
            position_ids=positions.to(ids.device)[None],
        )

    def encode(self, ids: Tensor, lengths: Sequence[int]) -> Tensor:
        """Run the lower layers."""
        return run_layers(self.layers[: self.split], self.embed(ids, lengths), lengths)

    def decode_text(self, text: Tensor, lengths: Sequence[int]) -> Tensor:
        """Run the upper layers on the encoded text, skipping cross-attention."""
        return run_layers(self.layers[self.split :], text, lengths)

    def decode_table(
        self, table: Tensor, masks: Sequence[Tensor], text: Tensor, lengths: Sequence[int]
    ) -> Tensor:
        """Run the upper layers on the tables, each reading its own encoded text."""
        cells = [len(mask) for mask in masks]
        table, text = in_blocks(table), in_blocks(text)
        for layer, cross in zip(self.layers[self.split :], self.cross, strict=True):
            table = self.family.attend(layer, table, Packing(cells, cells, masks))
            table = cross(table, text, Packing(cells, lengths))
            table = self.family.feed_forward(layer, table)
        return table[:, : sum(cells)]


def run_layers(layers: Any, states: Tensor, lengths: Sequence[int]) -> Tensor:
    states = in_blocks(states)
    for layer in layers:
        states = layer(states, Packing(lengths, lengths))
    return states[:, : sum(lengths)]
