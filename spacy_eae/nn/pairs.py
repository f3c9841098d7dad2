"""The network of OTEAE, which gives a role, or none, to a pair of trigger and candidate."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch_geometric.nn import GCNConv, global_max_pool
from torch_geometric.utils import to_dense_batch

from . import trees
from .precision import uses_bfloat16
from .pruning import Forest, Pruned, prune
from .settings import PairSettings


@dataclass(frozen=True)
class PairBatch:
    """The words of each pair's window, end to end.

    rows: (words,) each word's row among the word vectors.
    offsets: (words, 2) its place relative to the trigger and the candidate; 0 inside the span.
    """

    rows: Tensor
    offsets: Tensor
    forest: Forest


class PairOutput(NamedTuple):
    """logits: (pairs, classes), class 0 for no role. penalty: (pairs,) the weighted L_reg."""

    logits: Tensor
    penalty: Tensor
    pruned: Pruned


class BiLstm(nn.Module):
    """Two LSTMs over right-padded rows. Packed sequences would miss the CPU's fused kernel."""

    def __init__(self, input_width: int, width: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(input_width, width, batch_first=True)
        self.backwards = nn.LSTM(input_width, width, batch_first=True)

    def forward(self, words: Tensor, owners: Tensor) -> Tensor:
        """(words, input width) to (words, 2 * width). owners: Each word's sequence, ascending."""
        places, present = to_dense_batch(torch.arange(len(words), device=words.device), owners)
        first, last = places[:, :1], places.amax(1, keepdim=True)
        states = []
        for lstm, order in ((self.forwards, places), (self.backwards, first + last - places)):
            order = order * present
            lstm.flatten_parameters()
            output = lstm(F.embedding(order, words))[0].flatten(0, 1)
            (filled,) = present.flatten().nonzero(as_tuple=True)
            states.append(F.embedding(filled[order[present].argsort()], output))
        return torch.cat(states, 1)


class Gcn(nn.Module):
    """Graph convolutions with self-loops, symmetric degree normalisation and ReLU."""

    def __init__(self, input_width: int, width: int, layers: int) -> None:
        super().__init__()
        widths = [input_width] + [width] * layers
        self.width = widths[-1]
        self.layers = nn.ModuleList(map(GCNConv, widths[:-1], widths[1:]))

    def forward(self, states: Tensor, edges: Tensor) -> Tensor:
        for layer in self.layers:
            states = layer(states, edges).relu()
        return states


class PairNetwork(nn.Module):
    def __init__(self, input_width: int, classes: int, settings: PairSettings) -> None:
        super().__init__()
        self.settings = settings
        self.dropout = 0.0
        places = 2 * settings.max_distance + 1
        self.trigger_distances = nn.Embedding(places, settings.distance_width)
        self.candidate_distances = nn.Embedding(places, settings.distance_width)
        self.projection: nn.Module = nn.Identity()
        if settings.projection_width is not None:
            self.projection = nn.Linear(input_width, settings.projection_width)
        word_width = (settings.projection_width or input_width) + 2 * settings.distance_width
        self.lstm = BiLstm(word_width, settings.width)
        self.gcn = Gcn(2 * settings.width, settings.width, settings.gcn_layers)
        features = 3 * self.gcn.width + (4 * settings.width if settings.shortcut else 0)
        self.norm = nn.LayerNorm(features) if settings.layer_norm else nn.Identity()
        self.hidden = nn.Linear(features, settings.width)
        self.output = nn.Linear(settings.width, classes)

    def forward(self, vectors: Tensor, batch: PairBatch) -> PairOutput:
        """vectors: (rows, input width), shared by all the pairs that read a word."""
        forest = batch.forest
        # Only in training: pruning is a hard choice, which rounding would tie to the batch.
        rounded = self.training and uses_bfloat16(self.settings.precision, vectors.device)
        words = self._embed(vectors, batch, torch.bfloat16 if rounded else torch.float32)
        with torch.autocast(vectors.device.type, torch.bfloat16, enabled=rounded):
            states = self.lstm(words, forest.owners).float()
        pruned = prune(forest, states, self.settings.pruning)
        (kept,) = pruned.kept.nonzero(as_tuple=True)
        renumbered = pruned.kept.cumsum(0) - 1
        words = self.gcn(states[kept], renumbered[trees.edges(forest.parents, pruned.kept)])
        pooled = global_max_pool(words, forest.owners[kept])
        ends = (forest.triggers, forest.candidates)
        features = [*(words[renumbered[end]] for end in ends), pooled]
        if self.settings.shortcut:
            features += [states[end] for end in ends]
        hidden = self.hidden(self._drop(self.norm(torch.cat(features, 1)))).relu()
        return PairOutput(self.output(hidden), self._penalty(states, forest, pooled), pruned)

    def _embed(self, vectors: Tensor, batch: PairBatch, dtype: torch.dtype) -> Tensor:
        limit = self.settings.max_distance
        offsets = batch.offsets if self.settings.signed_distances else batch.offsets.abs()
        places = offsets.clamp(-limit, limit) + limit
        parts = [
            F.embedding(batch.rows, self.projection(self._drop(vectors)).to(dtype)),
            self.trigger_distances(places[:, 0]),
            self.candidate_distances(places[:, 1]),
        ]
        return torch.cat([part.to(dtype) for part in parts], 1)

    def _penalty(self, states: Tensor, forest: Forest, pooled: Tensor) -> Tensor:
        """How far the whole tree's pooled vector lies from the pruned tree's."""
        weight = self.settings.regulariser_weight
        if not (self.training and weight and self.settings.pruning.prune):
            return pooled[:, 0] * 0
        everything = torch.ones_like(forest.parents, dtype=torch.bool)
        words = self.gcn(states, trees.edges(forest.parents, everything))
        return weight * (global_max_pool(words, forest.owners) - pooled).norm(dim=1)

    def _drop(self, values: Tensor) -> Tensor:
        if not (self.training and self.dropout):
            return values
        # F.dropout takes more than twice as long on a CPU.
        return values * (torch.rand_like(values).ge_(self.dropout).div_(1 - self.dropout))
