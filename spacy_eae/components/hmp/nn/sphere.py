"""Placing prototypes on the hypersphere before training (the paper's equations 4 to 11).

Prototypes are (classes, per class, width) unit vectors.
"""

import torch
from torch import Tensor
from torch.nn import functional as F

RATE = 0.1
MOMENTUM = 0.9


def compute_cosines(prototypes: Tensor) -> Tensor:
    """Compute the cosine of each two prototypes: (classes, per class, classes, per class)."""
    flat = prototypes.flatten(0, 1)
    return (flat @ flat.T).view(*prototypes.shape[:2], *prototypes.shape[:2])


def compute_inter_loss(similar: Tensor) -> Tensor:
    """Compute L_inter: the mean of each prototype's largest cosine to another class."""
    same = torch.eye(len(similar), dtype=torch.bool, device=similar.device)[:, None, :, None]
    return similar.masked_fill(same, -2).flatten(2).amax(2).mean()


def compute_intra_loss(similar: Tensor) -> Tensor:
    """Compute L_intra: the mean of 1 less each prototype's smallest cosine within its class."""
    return (1 - similar.diagonal(dim1=0, dim2=2).amin(1)).mean()


def rank_meanings(meanings: Tensor) -> tuple[Tensor, Tensor]:
    """Tell for each triple of classes (i, j, k) whether i means more like j than like k.

    meanings: (classes, any width), a vector for each class's name.
    RETURNS: The answers and their weights, each (classes, classes, classes).
    """
    unit = F.normalize(meanings, dim=1)
    similar = unit @ unit.T
    differ = ~torch.eye(len(unit), dtype=torch.bool, device=unit.device)
    distinct = (differ[:, :, None] & differ[:, None, :] & differ[None]).float()
    closer = (similar[:, :, None] >= similar[:, None, :]).float()
    return closer, distinct / distinct.sum().clamp(min=1)


def compute_rank_loss(similar: Tensor, closer: Tensor, weights: Tensor) -> Tensor:
    """Compute L_rank: RankNet's loss on the mean cosines between all classes."""
    between = similar.mean((1, 3))
    logits = between[:, :, None] - between[:, None, :]
    return F.binary_cross_entropy_with_logits(logits, closer, weights, reduction="sum")


@torch.enable_grad()
def spread_prototypes(
    start: Tensor,
    meanings: Tensor | None,
    prior_weight: float,
    steps: int,
    kept: Tensor | None = None,
) -> Tensor:
    """Move prototypes so that classes lie far apart, and related ones less so."""
    prototypes = start.clone().requires_grad_()
    order = None if meanings is None else rank_meanings(meanings.to(start))
    optimizer = torch.optim.SGD([prototypes], lr=RATE, momentum=MOMENTUM)
    # Both cosine losses have kinks, around which a constant rate would jump for ever.
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, max(steps, 1))
    for _ in range(steps):
        similar = compute_cosines(F.normalize(prototypes, dim=2))
        loss = compute_inter_loss(similar) + compute_intra_loss(similar)
        if order is not None:
            loss = loss + prior_weight * compute_rank_loss(similar, *order)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
        prototypes.data = F.normalize(prototypes.data, dim=2)
        if kept is not None:
            prototypes.data[kept] = start[kept]
    return prototypes.detach()
