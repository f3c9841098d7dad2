"""The training loss: L_span + L_a + L_c, with its gradient at the network's output."""

from collections.abc import Sequence

import torch
from torch import Tensor

from .network import Output
from .prototypes import NONE_CLASS, Prototypes
from .spans import RoleGold, match, propose, span_loss, span_means


def loss_and_gradient(
    output: Output,
    roles: Sequence[RoleGold],
    windows: Tensor,
    classes: Tensor,
    prototypes: Prototypes,
) -> tuple[float, Output]:
    """The mean loss over slots. The prototypes then take their moving-average step.

    windows, classes: (slots,), the window and the role's class of each slot.
    """
    leaves = Output(*(tensor.detach().requires_grad_() for tensor in output))
    proposals = propose(leaves.start, leaves.end)
    targets, known = match(proposals, roles)
    if not known.any():
        return 0.0, Output(*map(torch.zeros_like, leaves))
    proposals, targets = proposals[known], targets[known]
    loss = span_loss(leaves.start[known], leaves.end[known], targets)
    spans = targets if prototypes.settings.gold_spans else proposals
    arguments = span_means(leaves.text, windows[known], spans)
    labels = torch.where(targets[:, 0] > 0, classes[known], NONE_CLASS)
    assigned = prototypes.assign(arguments, labels)
    loss = loss + prototypes.loss(arguments, assigned)
    gradient = Output(*torch.autograd.grad(loss, leaves))
    prototypes.follow(arguments, assigned)
    return loss.item(), gradient
