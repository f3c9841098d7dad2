"""The training loss: L_span + L_a + L_c, with its gradient at the network's output."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from .batch import Output
from .prototypes import NO_CLASS, NONE_CLASS, Assignment, Prototypes
from .spans import RoleGold, average_spans, compute_span_loss, match_spans, propose_spans


class Loss(NamedTuple):
    """The mean loss over slots, its gradient, and what the prototypes are to learn from."""

    value: float
    gradient: Output
    assignment: Assignment | None


def compute_loss(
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
    proposals = propose_spans(leaves.start, leaves.end)
    targets, known = match_spans(proposals, roles)
    if not known.any():
        return Loss(0.0, Output(*map(torch.zeros_like, leaves)), None)
    proposals, targets = proposals[known], targets[known]
    loss = compute_span_loss(leaves.start[known], leaves.end[known], targets)
    spans = targets if prototypes.settings.gold_spans else proposals
    arguments = average_spans(leaves.text, windows[known], spans)
    labels = torch.where(targets[:, 0] > 0, classes[known], NONE_CLASS)
    arguments, labels, assignment = arguments[labels != NO_CLASS], labels[labels != NO_CLASS], None
    if len(labels):
        assigned = prototypes.assign(arguments, labels)
        loss = loss + prototypes.loss(arguments, assigned)
        assignment = Assignment(arguments.detach(), assigned)
    gradient = Output(*torch.autograd.grad(loss, leaves, materialize_grads=True))
    return Loss(loss.item(), gradient, assignment)
