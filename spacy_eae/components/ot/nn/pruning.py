"""Pruning dependency trees to the trigger-candidate path and the words transport aligns to it."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch_geometric.utils import to_dense_batch

from ...transport import find_best_columns
from . import trees
from .settings import PruningSettings


class Forest(NamedTuple):
    """A forest has a tree for each pair, end to end.

    parents, owners: (words,) each word's parent, and the number of its pair.
    triggers, candidates: (pairs,) the head words of the two spans.
    """

    parents: Tensor
    owners: Tensor
    triggers: Tensor
    candidates: Tensor


class Pruned(NamedTuple):
    """This tells, in (words,) tensors, what pruning left of a forest.

    depths: The edges between a word and its trigger.
    path, kept: Whether it lies on the path to the candidate, and whether it stays.
    """

    depths: Tensor
    path: Tensor
    kept: Tensor


@torch.no_grad()
def prune(forest: Forest, states: Tensor, settings: PruningSettings) -> Pruned:
    """Prune each pair's tree. states: (words, width), whose distances are the transport's costs."""
    # Hung from its trigger, a tree links any word to the path through that word's ancestors.
    parents = trees.reroot(forest.parents, forest.triggers)
    depths = trees.measure_depths(parents)
    path = trees.add_ancestors(parents, trees.make_mask(forest.candidates, len(parents)))
    if not settings.prune:
        return Pruned(depths, path, torch.ones_like(path))
    if not settings.transport:
        return Pruned(depths, path, path)
    junctions, to_path = trees.climb(parents, path)
    to_candidate = to_path + depths[forest.candidates][forest.owners] - depths[junctions]
    distances = torch.minimum(depths, to_candidate)
    anchors = path if settings.path_anchors else distances == 0
    aligned = _align_words(forest.owners, anchors, distances.float(), states, settings)
    return Pruned(depths, path, trees.add_ancestors(parents, path | aligned))


def _align_words(
    owners: Tensor, anchors: Tensor, distances: Tensor, states: Tensor, settings: PruningSettings
) -> Tensor:
    """Tell for each word whether transport sends it to an anchor, and not to NULL."""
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
    best = find_best_columns(
        cost, supply, demand, settings.sinkhorn_epsilon, settings.sinkhorn_iterations
    )
    aligned[sources] = best[rows] != 0
    return aligned


def _masses(distances: Tensor, present: Tensor, syntax: bool) -> Tensor:
    """Weigh far words most. That gives NULL, at their mean distance, room to take them."""
    scores = distances if syntax else torch.zeros_like(distances)
    return scores.masked_fill(~present, -torch.inf).softmax(1)


def _nearest(distances: Tensor, supply: Tensor, room: Tensor) -> Tensor:
    """Fill the anchors with the nearest words first. At constant cost every plan is optimal."""
    order = distances.argsort(dim=1, stable=True)
    masses = supply.gather(1, order)
    mostly_fits = masses.cumsum(1) - masses / 2 < room[:, None]
    return mostly_fits.scatter(1, order, mostly_fits)
