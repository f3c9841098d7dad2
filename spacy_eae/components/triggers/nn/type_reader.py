"""The network that scores tokens as triggers of event types that are given in words."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ....encoder.network import build_encoder
from ....encoder.precision import Precision
from ....encoder.tokenizer import PieceTokenizer
from ....encoder.transformer import Transformer
from ....migrations import Values
from ...settings import Settings
from .comparison import FEATURES, Text, compare
from .lexicon import VIEWS, Lexicon
from .token_encoder import TokenEncoderSettings, WindowEncoder
from .type_table import TypeTable

SENSE_WIDTH, CUES, SCORER_WIDTH = 512, 8, 64


@dataclass
class TypeReaderSettings(Settings):
    """These are the keys of `spacy_eae.ReaderEncoder.v1`. Its shape comes with its weights."""

    encoder: str = "deepset/roberta-base-squad2"
    precision: Precision = "auto"


class TypeReader(WindowEncoder):
    """The reader compares each token with each type, and turns those numbers into a logit.

    sense: Moves a word's vector in the lexicon to what it means where it stands.
    cues: Tell what kind of word a token is, such as a verb or a part of a name.
    scorer: Is the same for all types, and so serves new ones.
    """

    def __init__(
        self,
        transformer: Transformer,
        tokenizer: PieceTokenizer,
        settings: TokenEncoderSettings,
        lexicon: Lexicon,
    ) -> None:
        super().__init__(transformer, tokenizer, settings)
        if not settings.adapter_rank:
            transformer.requires_grad_(False)
        width, meaning = 2 * transformer.config.width, VIEWS * lexicon.width
        self.lexicon = lexicon
        self.sense = nn.Sequential(
            nn.Linear(width + meaning, SENSE_WIDTH), nn.GELU(), nn.Linear(SENSE_WIDTH, meaning)
        )
        self.cues = nn.Linear(width, CUES)
        self.scorer = nn.Sequential(
            nn.Linear(FEATURES + CUES, SCORER_WIDTH),
            nn.ReLU(),
            nn.Linear(SCORER_WIDTH, SCORER_WIDTH // 2),
            nn.ReLU(),
            nn.Linear(SCORER_WIDTH // 2, 1),
        )

    @classmethod
    def build(cls, settings: TypeReaderSettings, description: Values) -> "TypeReader":
        """Make an empty network from what `describe` gave."""
        shape = TokenEncoderSettings(**vars(settings), **description["shape"])
        lexicon = Lexicon(**description["lexicon"])
        return cls(*build_encoder(description), shape, lexicon)

    def describe(self) -> Values:
        shape = {key: getattr(self.settings, key) for key in ("adapter_rank", "max_pieces")}
        own = {"shape": shape, "lexicon": self.lexicon.describe()}
        return super().describe() | own

    def run_layers(self, states: Tensor, lengths: Sequence[int]) -> Tensor:
        """Give the middle layer's states beside the last one's, as they keep more of a meaning."""
        half = self.transformer.config.depth // 2 + 1
        middle = self.transformer(states, lengths, slice(half))
        last = self.transformer(middle, lengths, slice(half, None))
        return torch.cat([F.layer_norm(part.float(), part.shape[1:]) for part in (middle, last)], 1)

    def find_senses(self, states: Tensor, lemmas: Sequence[Sequence[str]]) -> Tensor:
        """Give (tokens, views, width) unit vectors, from the tokens' states and lemmas."""
        vectors, _ = self.lexicon.look_up(lemmas)
        moves = self.sense(torch.cat([states, 4 * vectors.flatten(1)], dim=1))
        return F.normalize(vectors + moves.view_as(vectors) / 4, dim=2)

    def score_features(self, features: Tensor, states: Tensor) -> Tensor:
        """Give (tokens, types) logits, from what `compare` gave and the tokens' states."""
        cues = self.cues(states).tanh()[:, None].expand(-1, features.shape[1], -1)
        return self.scorer(torch.cat([features, cues], dim=2))[..., 0]

    def read_types(
        self, text: Text, places: Tensor, states: Tensor, table: TypeTable
    ) -> tuple[Tensor, Tensor]:
        """Score the tokens at some places, whose states are given, by the types' words alone.

        RETURNS: (places, types) logits, and how many tokens each of those triggers would have.
        """
        senses = self.find_senses(states, [text.lemmas[place] for place in places.tolist()])
        features, lengths = compare(text, places, senses, table)
        return self.score_features(features, states), lengths
