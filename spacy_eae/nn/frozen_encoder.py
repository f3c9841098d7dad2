"""A split transformer as it runs in prediction."""

from collections.abc import Sequence

import torch
from torch import Tensor

from .encoder import SplitTransformer
from .frozen import FrozenCross, FrozenLayer, run_frozen, run_frozen_table

PromptIds = tuple[int, ...]


class FrozenTransformer:
    """Its states are (pieces of all sequences, width). It encodes each prompt once."""

    def __init__(self, source: SplitTransformer, number_format: str) -> None:
        layers = [FrozenLayer(own, source.base.config, number_format) for own in source.layers]
        self.embed = source.embed
        self.lower, self.upper = layers[: source.split], layers[source.split :]
        self.cross = [FrozenCross(cross, number_format) for cross in source.cross]
        self.prompts: dict[PromptIds, Tensor] = {}

    def encode(self, ids: Tensor, lengths: Sequence[int], prompts: Sequence[PromptIds]) -> Tensor:
        """The states of the windows, which have these `ids` and `lengths`, then of the prompts."""
        new = [prompt for prompt in dict.fromkeys(prompts) if prompt not in self.prompts]
        new_ids = ids.new_tensor([piece for prompt in new for piece in prompt])
        sizes = [*lengths, *map(len, new)]
        states = run_frozen(self.lower, self.embed(torch.cat([ids, new_ids]), sizes)[0], sizes)
        text, *encoded = states.split([len(ids), *map(len, new)])
        self.prompts.update(zip(new, map(torch.clone, encoded), strict=True))
        return torch.cat([text, *(self.prompts[prompt] for prompt in prompts)])

    def decode_text(self, text: Tensor, lengths: Sequence[int]) -> Tensor:
        return run_frozen(self.upper, text, lengths)

    def decode_table(
        self, table: Tensor, masks: Sequence[Tensor], text: Tensor, lengths: Sequence[int]
    ) -> Tensor:
        layers = list(zip(self.upper, self.cross, strict=True))
        return run_frozen_table(layers, table, masks, text, lengths)
