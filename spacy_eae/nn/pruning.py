"""Pruning dependency trees to the trigger-candidate path and the words transport aligns to it."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch_geometric.utils import to_dense_batch

from . import trees
from .settings import PruningSettings
from .transport import best_columns


class Forest(NamedTuple):
    """A tree for each pair, end to end.

    parents, owners: (words,) each word's parent, and the number of its pair.
    triggers, candidates: (pairs,) the head words of the two spans.
    """

    parents: Tensor
    owners: Tensor
    triggers: Tensor
    candidates: Tensor


class Pruned(NamedTuple):
    """(words,) each. depths: Edges from the trigger. `kept` includes `path`."""

    depths: Tensor
    path: Tensor
    kept: Tensor


@torch.no_grad()
def prune(forest: Forest, states: Tensor, settings: PruningSettings) -> Pruned:
    """states: (words, width), whose distances are the transport's costs."""
    # Hung from its trigger, a tree links any word to the path through that word's ancestors.
    parents = trees.rerooted(forest.parents, forest.triggers)
    depths = trees.depths(parents)
    path = trees.with_ancestors(parents, trees.marks(forest.candidates, len(parents)))
    if not settings.prune:
        return Pruned(depths, path, torch.ones_like(path))
    if not settings.transport:
        return Pruned(depths, path, path)
    junctions, to_path = trees.climb(parents, path)
    to_candidate = to_path + depths[forest.candidates][forest.owners] - depths[junctions]
    distances = torch.minimum(depths, to_candidate)
    anchors = path if settings.path_anchors else distances == 0
    aligned = _aligned(forest.owners, anchors, distances.float(), states, settings)
    return Pruned(depths, path, trees.with_ancestors(parents, path | aligned))


def _aligned(
    owners: Tensor, anchors: Tensor, distances: Tensor, states: Tensor, settings: PruningSettings
) -> Tensor:
    """(words,): true for the words that go to an anchor, and not to NULL."""
    aligned = torch.zeros_like(anchors)
    sources = ~anchors
    if not sources.any():
        return aligned
    # A pair whose words are all anchors poses no problem.
    posed = owners[sources].unique()
    targets = anchors & torch.isin(owners, posed)
    problems = torch.searchsorted(posed, owners)

    def padded(values: Tensor, chosen: Tensor) -> tuple[Tensor, Tensor]:
        return to_dense_batch(values[chosen], problems[chosen])

    row_distances, rows = padded(distances, sources)
    column_distances, columns = padded(distances, targets)
    # Column 0 is NULL, the mean of the rows in distance and in meaning.
    counts = rows.sum(1, keepdim=True)
    column_distances = torch.cat([row_distances.sum(1, keepdim=True) / counts, column_distances], 1)
    columns = torch.cat([rows[:, :1], columns], 1)
    supply = _masses(row_distances, rows, settings.syntax)
    demand = _masses(column_distances, columns, settings.syntax)
    if not settings.semantics:
        aligned[sources] = _nearest(row_distances, supply, demand[:, 1:].sum(1))[rows]
        return aligned
    row_states = padded(states, sources)[0]
    null = row_states.sum(1, keepdim=True) / counts[..., None]
    cost = torch.cdist(row_states, torch.cat([null, padded(states, targets)[0]], 1))
    real = rows[:, :, None] & columns[:, None]
    mean = (cost * real).sum((1, 2), keepdim=True) / real.sum((1, 2), keepdim=True)
    cost = cost * real / mean.clamp(min=torch.finfo(cost.dtype).tiny)
    best = best_columns(
        cost, supply, demand, settings.sinkhorn_epsilon, settings.sinkhorn_iterations
    )
    aligned[sources] = best[rows] != 0
    return aligned


def _masses(distances: Tensor, present: Tensor, syntax: bool) -> Tensor:
    """Far words weigh most. That gives NULL, at their mean distance, room to take them."""
    scores = distances if syntax else torch.zeros_like(distances)
    return scores.masked_fill(~present, -torch.inf).softmax(1)


def _nearest(distances: Tensor, supply: Tensor, room: Tensor) -> Tensor:
    """At constant cost every plan is optimal. Take the one that fills the anchors nearest first."""
    order = distances.argsort(dim=1, stable=True)
    masses = supply.gather(1, order)
    mostly_fits = masses.cumsum(1) - masses / 2 < room[:, None]
    return mostly_fits.scatter(1, order, mostly_fits)
