"""The training loss: L_span + L_a + L_c, with its gradient at the network's output."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from .network import Output
from .prototypes import NONE_CLASS, Assignment, Prototypes
from .spans import RoleGold, match, propose, span_loss, span_means


class Loss(NamedTuple):
    """The mean loss over slots, its gradient, and what the prototypes are to learn from."""

    value: float
    gradient: Output
    assignment: Assignment | None


def loss_and_gradient(
    output: Output,
    roles: Sequence[RoleGold],
    windows: Tensor,
    classes: Tensor,
    prototypes: Prototypes,
) -> Loss:
    """Compute the loss, and change nothing.

    windows, classes: (slots,), the window and the role's class of each slot.
    """
    leaves = Output(*(tensor.detach().requires_grad_() for tensor in output))
    proposals = propose(leaves.start, leaves.end)
    targets, known = match(proposals, roles)
    if not known.any():
        return Loss(0.0, Output(*map(torch.zeros_like, leaves)), None)
    proposals, targets = proposals[known], targets[known]
    loss = span_loss(leaves.start[known], leaves.end[known], targets)
    spans = targets if prototypes.settings.gold_spans else proposals
    arguments = span_means(leaves.text, windows[known], spans)
    labels = torch.where(targets[:, 0] > 0, classes[known], NONE_CLASS)
    assigned = prototypes.assign(arguments, labels)
    loss = loss + prototypes.loss(arguments, assigned)
    gradient = Output(*torch.autograd.grad(loss, leaves))
    return Loss(loss.item(), gradient, Assignment(arguments.detach(), assigned))
