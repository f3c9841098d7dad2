"""The parts of the resolver that score two mentions as one entity, or as one happening."""

import torch
from torch import Tensor, nn

VECTOR_WIDTH, HIDDEN_WIDTH = 48, 96
# What a mention can be called by: he, she, it or they.
GENDERS = 4
ENTITY_FEATURES, EVENT_FEATURES = 72, 19


class PairScorer(nn.Module):
    """A pair scorer reads two mentions' vectors, beside features of the pair."""

    def __init__(self, input_width: int, features: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.0)
        self.project = nn.Linear(input_width, VECTOR_WIDTH)
        self.score = nn.Sequential(
            nn.Linear(3 * VECTOR_WIDTH + features, HIDDEN_WIDTH),
            nn.ReLU(),
            nn.Linear(HIDDEN_WIDTH, 1),
        )

    def forward(self, vectors: Tensor, firsts: Tensor, seconds: Tensor, features: Tensor) -> Tensor:
        """Give a logit for each pair.

        vectors: (mentions, input width).
        firsts, seconds: (pairs,), rows of `vectors`.
        features: (pairs, features).
        """
        small = self.dropout(self.project(self.dropout(vectors)).tanh())
        one, other = small.index_select(0, firsts), small.index_select(0, seconds)
        return self.score(torch.cat([one, other, one * other, features], dim=1))[:, 0]


class EntityScorer(PairScorer):
    """This scorer also learns by which pronoun a mention goes, and asks if two agree in that."""

    def __init__(self, input_width: int) -> None:
        super().__init__(input_width, ENTITY_FEATURES + 2)
        self.gender = nn.Linear(input_width, GENDERS)

    def forward(self, vectors: Tensor, firsts: Tensor, seconds: Tensor, features: Tensor) -> Tensor:
        genders = self.gender(self.dropout(vectors)).softmax(1).detach()
        agreement = (genders[firsts] * genders[seconds]).sum(1, keepdim=True)
        more = [features, 2 * agreement, (agreement + 0.01).log() / 2]
        return super().forward(vectors, firsts, seconds, torch.cat(more, dim=1))
