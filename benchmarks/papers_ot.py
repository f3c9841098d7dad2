"""The OT model the paper's way: one pair at a time, with torch's LSTM and POT's plain solver."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

import ot
import torch
from torch import Tensor

from spacy_eae.components.ot import model as ot_layers
from spacy_eae.components.ot.nn import pruning
from spacy_eae.components.ot.nn.network import PairNetwork


@contextmanager
def papers_way(same_iterations: bool = False) -> Iterator[None]:
    """same_iterations: Stop the solver after as many as ours takes, and not at its own limit."""

    def best_columns(
        cost: Tensor, supply: Tensor, demand: Tensor, epsilon: float, iterations: int
    ) -> Tensor:
        problem = [part[0].double().numpy() for part in (supply, demand, cost)]
        limit = {"numItermax": iterations} if same_iterations else {}
        with warnings.catch_warnings(action="ignore"):
            return torch.from_numpy(ot.sinkhorn(*problem, epsilon, **limit).argmax(1))[None]

    with (
        patch.object(ot_layers, "WORDS_PER_PREDICTION", 1),
        patch.object(pruning, "find_best_columns", best_columns),
        patch.object(PairNetwork, "read_shared", PairNetwork.read),
    ):
        yield
