"""The network of OTEAE, which gives a role, or none, to a pair of trigger and candidate."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch_geometric.nn import GCNConv, global_max_pool

from ....encoder.network import Network
from ....encoder.precision import uses_bfloat16
from ....migrations import Values
from . import trees
from .lstm import BiLstm
from .pruning import Forest, Pruned, prune
from .settings import PairSettings


@dataclass(frozen=True)
class PairBatch:
    """A batch holds the words of each pair's window, end to end.

    rows: (words,) each word's row among the word vectors.
    offsets: (words, 2) its place relative to the trigger and the candidate; 0 inside the span.
    """

    rows: Tensor
    offsets: Tensor
    forest: Forest


class PairOutput(NamedTuple):
    """The output scores each pair's classes.

    logits: (pairs, classes), with class 0 for no role.
    penalty: (pairs,) the weighted L_reg.
    """

    logits: Tensor
    penalty: Tensor
    pruned: Pruned


class Gcn(nn.Module):
    """These are graph convolutions with self-loops, symmetric degree normalisation and ReLU."""

    def __init__(self, input_width: int, width: int, layers: int) -> None:
        super().__init__()
        widths = [input_width] + [width] * layers
        self.width = widths[-1]
        self.layers = nn.ModuleList(map(GCNConv, widths[:-1], widths[1:]))

    def forward(self, states: Tensor, edges: Tensor) -> Tensor:
        """Map (words, input width) to (words, width), along (2, edges) pairs of words."""
        for layer in self.layers:
            states = layer(states, edges).relu()
        return states


class PairNetwork(Network):
    """The network reads a pair's words, prunes their tree, and classifies what a GCN makes of it.

    input_width: That of the word vectors.
    classes: One for no role, and one for each role.
    """

    def __init__(self, input_width: int, classes: int, settings: PairSettings) -> None:
        super().__init__()
        self.input_width, self.settings = input_width, settings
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

    @classmethod
    def build(cls, settings: PairSettings, description: Values) -> "PairNetwork":
        """Make an untrained network from what `describe` gave."""
        return cls(description["input_width"], description["classes"], settings)

    def describe(self) -> Values:
        return {"input_width": self.input_width, "classes": self.output.out_features}

    def forward(self, vectors: Tensor, batch: PairBatch) -> PairOutput:
        """Classify the pairs. vectors: (rows, input width), shared by all that read a word."""
        # `precision` alone decides what is rounded, whatever autocast a caller has begun.
        with torch.autocast(vectors.device.type, enabled=False):
            return self._classify(vectors.float(), batch)

    def _classify(self, vectors: Tensor, batch: PairBatch) -> PairOutput:
        forest = batch.forest
        # cuDNN's fused kernel leaves nothing to gain from sharing.
        read = self.read if self.training or vectors.is_cuda else self.read_shared
        states = read(self.projection(self._drop(vectors)), batch)
        pruned = prune(forest, states, self.settings.pruning)
        (kept,) = pruned.kept.nonzero(as_tuple=True)
        renumbered = pruned.kept.cumsum(0) - 1
        words = self.gcn(states[kept], renumbered[trees.list_edges(forest.parents, pruned.kept)])
        pooled = global_max_pool(words, forest.owners[kept])
        ends = (forest.triggers, forest.candidates)
        features = [*(words[renumbered[end]] for end in ends), pooled]
        if self.settings.shortcut:
            features += [states[end] for end in ends]
        hidden = self.hidden(self._drop(self.norm(torch.cat(features, 1)))).relu()
        return PairOutput(self.output(hidden), self._penalty(states, forest, pooled), pruned)

    def read(self, words: Tensor, batch: PairBatch) -> Tensor:
        """Give the BiLSTM's state for each word of each pair, (words, 2 * width)."""
        # Only in training: pruning is a hard choice, which rounding would tie to the batch.
        rounded = self.training and uses_bfloat16(self.settings.precision, words.device)
        dtype = torch.bfloat16 if rounded else torch.float32
        parts = [F.embedding(rows, table.to(dtype)) for table, rows in self._inputs(words, batch)]
        with torch.autocast(words.device.type, torch.bfloat16, enabled=rounded):
            return self.lstm(torch.cat(parts, 1), batch.forest.owners).float()

    def read_shared(self, words: Tensor, batch: PairBatch) -> Tensor:
        """Do as `read`, faster and without gradient, by sharing work among the pairs."""
        return self.lstm.from_tables(self._inputs(words, batch), batch.forest.owners)

    def _inputs(self, words: Tensor, batch: PairBatch) -> list[tuple[Tensor, Tensor]]:
        """List the three tables that make up the BiLSTM's input, each with every word's row."""
        limit = self.settings.max_distance
        offsets = batch.offsets if self.settings.signed_distances else batch.offsets.abs()
        places = offsets.clamp(-limit, limit) + limit
        return [
            (words, batch.rows),
            (self.trigger_distances.weight, places[:, 0]),
            (self.candidate_distances.weight, places[:, 1]),
        ]

    def _penalty(self, states: Tensor, forest: Forest, pooled: Tensor) -> Tensor:
        """Measure how far the whole tree's pooled vector lies from the pruned tree's."""
        weight = self.settings.regulariser_weight
        if not (self.training and weight and self.settings.pruning.prune):
            return pooled[:, 0] * 0
        everything = torch.ones_like(forest.parents, dtype=torch.bool)
        words = self.gcn(states, trees.list_edges(forest.parents, everything))
        return weight * (global_max_pool(words, forest.owners) - pooled).norm(dim=1)

    def _drop(self, values: Tensor) -> Tensor:
        if not (self.training and self.dropout):
            return values
        # F.dropout takes more than twice as long on a CPU.
        return values * (torch.rand_like(values).ge_(self.dropout).div_(1 - self.dropout))
