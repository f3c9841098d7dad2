"""The resolver's network: small trained parts on the pretrained encoder, which stays as it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn import functional as F

from ....encoder import small
from ....encoder.network import TunedNetwork, build_encoder
from ....encoder.precision import Precision
from ....encoder.tokenizer import PieceTokenizer
from ....encoder.transformer import Transformer
from ....migrations import Values
from ...settings import Settings
from .links import EVENT_FEATURES, EntityScorer, PairScorer
from .tagger import WIDTH, Tagger

LAYERS, MIDDLE_LAYER = 7, 4
# As large as many columns of the normalised states together, among which it stands alone.
CAPITAL_MARK = 6.0


@dataclass
class ResolverNetworkSettings(Settings):
    """These are the keys of `spacy_eae.Resolver.v1`. Its shape comes with its weights."""

    encoder: str = small.NAME
    precision: Precision = "auto"


class ResolverNetwork(TunedNetwork):
    """The network encodes each sentence alone, so that only those near an event cost time.

    marks_capitals: Whether a column tells which words have a capital, for an uncased encoder.
    """

    def __init__(
        self,
        transformer: Transformer,
        tokenizer: PieceTokenizer,
        precision: str,
        marks_capitals: bool = False,
    ) -> None:
        super().__init__(transformer.requires_grad_(False), tokenizer, precision)
        del transformer.layers[LAYERS:]
        transformer.config = replace(transformer.config, depth=len(transformer.layers))
        self.marks_capitals = marks_capitals
        width = 2 * transformer.config.width + marks_capitals
        self.tagger = Tagger(width)
        self.entities = EntityScorer(WIDTH + width)
        self.happenings = PairScorer(WIDTH + width, EVENT_FEATURES)

    @classmethod
    def build(cls, settings: ResolverNetworkSettings, description: Values) -> "ResolverNetwork":
        """Make an empty network from what `describe` gave."""
        marks_capitals = description.get("marks_capitals", False)
        return cls(*build_encoder(description), settings.precision, marks_capitals)

    def describe(self) -> Values:
        return super().describe() | {"marks_capitals": self.marks_capitals}

    def forward(
        self, sentences: Sequence[Sequence[Sequence[int]]], capitals: Sequence[Sequence[bool]]
    ) -> Tensor:
        """Encode sentences, each of which lists the piece ids of its tokens.

        capitals: For each sentence, whether each token begins with a capital that says something.
        RETURNS: (tokens, 2 * width), the states of a middle layer beside those of the last, and
            with `marks_capitals` one more column.
        """
        start, end = self.tokenizer.start_id, self.tokenizer.end_id
        sequences = [[start, *(piece for word in s for piece in word), end] for s in sentences]
        lengths = list(map(len, sequences))
        ids = torch.tensor([piece for sequence in sequences for piece in sequence])
        states = self.transformer.embed(self.transformer.words(ids.to(self.device)), lengths)
        middle = self.transformer(states, lengths, slice(MIDDLE_LAYER))
        last = self.transformer(middle, lengths, slice(MIDDLE_LAYER, None))
        both = torch.cat([F.layer_norm(part.float(), part.shape[1:]) for part in (middle, last)], 1)
        pieces = torch.cat([sequence[1:-1] for sequence in both.split(lengths)])
        counts = torch.tensor([len(word) for s in sentences for word in s], device=self.device)
        rows = torch.arange(len(pieces), device=self.device)
        words = F.embedding_bag(rows, pieces, counts.cumsum(0) - counts, mode="mean")
        if not self.marks_capitals:
            return words
        marks = words.new_tensor([[CAPITAL_MARK * has] for own in capitals for has in own])
        return torch.cat([words, marks], dim=1)
