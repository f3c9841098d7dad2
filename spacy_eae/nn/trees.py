"""Walks over many trees at once.

A forest is one tensor, `parents`, in which a root is its own parent. Each round of a walk doubles
its reach, so the deepest tree of n words takes log n rounds.
"""

import torch
from torch import Tensor


def depths(parents: Tensor) -> Tensor:
    """The number of edges from each word to its root."""
    return climb(parents, parents == torch.arange(len(parents), device=parents.device))[1]


def climb(parents: Tensor, stops: Tensor) -> tuple[Tensor, Tensor]:
    """For each word, the first of `stops` on its way up, and how far that is. Roots must stop."""
    reached = torch.where(stops, torch.arange(len(parents), device=parents.device), parents)
    steps = (~stops).long()
    while not stops[reached].all():
        steps, reached = steps + steps[reached], reached[reached]
    return reached, steps


def with_ancestors(parents: Tensor, marked: Tensor) -> Tensor:
    """The marked words and all above them: the least connected set that holds them and a root."""
    while True:
        grown = marked.index_fill(0, parents[marked], True)
        if grown.equal(marked):
            return marked
        marked, parents = grown, parents[parents]


def rerooted(parents: Tensor, roots: Tensor) -> Tensor:
    """The same edges, with each tree hung from its word among `roots`."""
    (turned,) = with_ancestors(parents, marks(roots, len(parents))).nonzero(as_tuple=True)
    turned = turned[parents[turned] != turned]
    result = parents.clone()
    result[parents[turned]] = turned
    result[roots] = roots
    return result


def edges(parents: Tensor, among: Tensor) -> Tensor:
    """(2, edges): both directions of each edge whose two words are `among`."""
    words = torch.arange(len(parents), device=parents.device)
    children = words[among & among[parents] & (parents != words)]
    upwards = torch.stack([children, parents[children]])
    return torch.cat([upwards, upwards.flip(0)], dim=1)


def marks(indices: Tensor, size: int) -> Tensor:
    return torch.zeros(size, dtype=torch.bool, device=indices.device).index_fill(0, indices, True)
