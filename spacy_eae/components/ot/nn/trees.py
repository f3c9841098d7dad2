"""Walks over many trees at once.

A forest is one tensor, `parents`, in which a root is its own parent. Each round of a walk doubles
its reach, so the deepest tree of n words takes log n rounds.
"""

import torch
from torch import Tensor


def measure_depths(parents: Tensor) -> Tensor:
    """Count the edges from each word to its root."""
    return climb(parents, parents == torch.arange(len(parents), device=parents.device))[1]


def climb(parents: Tensor, stops: Tensor) -> tuple[Tensor, Tensor]:
    """Find for each word the first of `stops` on its way up, and how far that is. Roots stop."""
    reached = torch.where(stops, torch.arange(len(parents), device=parents.device), parents)
    steps = (~stops).long()
    while not stops[reached].all():
        steps, reached = steps + steps[reached], reached[reached]
    return reached, steps


def add_ancestors(parents: Tensor, marked: Tensor) -> Tensor:
    """Mark also all words above the marked: the least connected set with them and a root."""
    while True:
        grown = marked.index_fill(0, parents[marked], True)
        if grown.equal(marked):
            return marked
        marked, parents = grown, parents[parents]


def reroot(parents: Tensor, roots: Tensor) -> Tensor:
    """Hang each tree from its word among `roots`, with the same edges."""
    (turned,) = add_ancestors(parents, make_mask(roots, len(parents))).nonzero(as_tuple=True)
    turned = turned[parents[turned] != turned]
    result = parents.clone()
    result[parents[turned]] = turned
    result[roots] = roots
    return result


def list_edges(parents: Tensor, among: Tensor) -> Tensor:
    """List both directions of each edge whose two words are `among`, as (2, edges)."""
    words = torch.arange(len(parents), device=parents.device)
    children = words[among & among[parents] & (parents != words)]
    upwards = torch.stack([children, parents[children]])
    return torch.cat([upwards, upwards.flip(0)], dim=1)


def make_mask(indices: Tensor, size: int) -> Tensor:
    """Make a (size,) mask that is true at the indices."""
    return torch.zeros(size, dtype=torch.bool, device=indices.device).index_fill(0, indices, True)
