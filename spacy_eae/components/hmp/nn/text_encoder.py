"""The part of a trained HMP network that reads marked text, and sees no event type."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ....encoder.linear import Linear
from ....encoder.network import TunedNetwork, build_encoder
from ....encoder.precision import Precision
from ....encoder.tokenizer import PieceTokenizer
from ....encoder.transformer import Transformer
from ....migrations import Values
from ...settings import Settings, bounded
from .batch import MARK_PAIRS
from .network import HmpNetwork, embed_marked

# HMP's upper layers keep little of a word but whether a span starts or ends there. Roles are told
# apart best from a little above the middle.
SHARE_OF_LAYERS = 0.6


@dataclass
class TextEncoderSettings(Settings):
    """These are the keys of `spacy_eae.HmpTok2Vec.v1`, which docs/ot.md explains."""

    source: str = "spacy_eae:small"
    context: int = bounded(96, above=0)
    precision: Precision = "auto"


class TextEncoder(TunedNetwork):
    """The encoder is a transformer with trigger marks. It is never trained."""

    def __init__(self, transformer: Transformer, tokenizer: PieceTokenizer, precision: str) -> None:
        super().__init__(transformer, tokenizer, precision)
        self.marks = nn.Parameter(torch.zeros(MARK_PAIRS, 2, transformer.config.width))

    @classmethod
    def build(cls, settings: TextEncoderSettings, description: Values) -> "TextEncoder":
        """Make an empty network from what `describe` gave."""
        return cls(*build_encoder(description), settings.precision)

    @classmethod
    def copy_from(cls, settings: TextEncoderSettings, network: HmpNetwork) -> "TextEncoder":
        """Copy a trained network's lower layers, with their adapters merged in, and its marks."""
        description = network.describe()
        config = description["transformer"]
        config["depth"] = round(SHARE_OF_LAYERS * config["depth"])
        encoder = cls.build(settings, description)
        weights = network.state_dict()
        encoder.load_state_dict({name: weights[name] for name in encoder.state_dict()})
        encoder.to(network.device).requires_grad_(False)
        for name, module in encoder.named_modules():
            if isinstance(module, Linear):
                Linear.merge_into(network.get_submodule(name), module.weight)  # type: ignore[arg-type]
        return encoder

    def forward(self, windows: Sequence[Sequence[int]]) -> Tensor:
        """Give the last layer's state for each piece of the windows, (pieces, width)."""
        ids = torch.tensor([piece for window in windows for piece in window], device=self.device)
        lengths = list(map(len, windows))
        states = embed_marked(self.transformer, self.marks, ids, lengths)
        return self.transformer(states, lengths).float()
