"""Role prototypes during training: assignment, L_a, L_c and the moving average."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from ...transport import solve_balanced
from .settings import PrototypeSettings
from .sphere import spread_prototypes

NONE_CLASS = 0
# A role of an ontology that was set after training has no prototypes.
NO_CLASS = -1


class Assignment(NamedTuple):
    """An assignment gives each argument a prototype.

    arguments: (n, width) vectors.
    targets: (n,) indices into the prototypes of all classes, end to end.
    """

    arguments: Tensor
    targets: Tensor


class Prototypes(nn.Module):
    """Prototypes are unit vectors that pull the arguments of their role towards them.

    vectors: (classes, per role, width). Class 0 stands for an empty slot.
    recent: Each class's latest arguments, which join its transport problem.
    pending: The assignments that the next `step` learns from.
    """

    vectors: Tensor

    def __init__(self, classes: int, width: int, settings: PrototypeSettings) -> None:
        super().__init__()
        self.settings = settings
        start = torch.randn(classes, settings.per_role, width)
        self.register_buffer("vectors", F.normalize(start, dim=2))
        self.recent: dict[int, Tensor] = {}
        self.pending: list[Assignment] = []

    def place(self, meanings: Tensor | None, kept: Tensor | None = None) -> None:
        """Pre-train the prototypes, given a vector for the name of each class, or no prior.

        kept: (classes,), true for those that stay where they are.
        """
        weight, steps = self.settings.prior_weight, self.settings.steps
        self.vectors.copy_(spread_prototypes(self.vectors, meanings, weight, steps, kept))

    @torch.no_grad()
    def assign(self, arguments: Tensor, classes: Tensor) -> Tensor:
        """Choose one of its class's prototypes for each (n, width) argument: a flat index.

        A batch often has one argument of a role, and even marginals would then decide nothing.
        So each role's problem also takes in the role's recent arguments.
        """
        settings = self.settings
        targets = classes * settings.per_role
        if settings.per_role == 1:
            return targets
        unit = F.normalize(arguments, dim=1)
        members = {c: (classes == c).nonzero()[:, 0] for c in classes.unique().tolist()}
        costs = []
        for c, rows in members.items():
            pool = torch.cat([unit[rows], self.recent.get(c, unit[:0]).to(unit)])
            costs.append(1 - pool @ self.vectors[c].T)
        present = [cost.new_ones(len(cost), dtype=torch.bool) for cost in costs]
        plans = solve_balanced(
            pad_sequence(costs, batch_first=True),
            pad_sequence(present, batch_first=True),
            settings.sinkhorn_epsilon,
            settings.sinkhorn_iterations,
        )
        for plan, rows in zip(plans, members.values(), strict=True):
            targets[rows] += plan[: len(rows)].argmax(1)
        return targets

    def loss(self, arguments: Tensor, targets: Tensor) -> Tensor:
        """Compute the weighted sum of L_a and L_c, for arguments and targets as in `Assignment`."""
        similar = F.normalize(arguments, dim=1) @ self.vectors.flatten(0, 1).T
        settings = self.settings
        assignment = F.cross_entropy(similar / settings.temperature, targets)
        compactness = (1 - similar.gather(1, targets[:, None])).square().mean()
        return settings.assignment_weight * assignment + settings.compactness_weight * compactness

    @torch.no_grad()
    def step(self) -> None:
        """Learn from the pending assignments: queue their arguments, and follow them."""
        for arguments, targets in self.pending:
            unit, classes = F.normalize(arguments, dim=1), targets // self.settings.per_role
            for c in classes.unique().tolist():
                pool = torch.cat([unit[classes == c], self.recent.get(c, unit[:0]).to(unit)])
                self.recent[c] = pool[: self.settings.queue_size]
            self.follow(arguments, targets)
        self.pending.clear()

    @torch.no_grad()
    def follow(self, arguments: Tensor, targets: Tensor) -> None:
        """Move each prototype towards its arguments: all, or those nearest the right class."""
        rate, per_role = self.settings.ema_rate, self.settings.per_role
        if rate == 1:
            return
        flat = self.vectors.view(-1, self.vectors.shape[2])
        if not self.settings.follow_all:
            right = (arguments @ flat.T).argmax(1) // per_role == targets // per_role
            arguments, targets = arguments[right], targets[right]
        sums = torch.zeros_like(flat).index_add_(0, targets, arguments)
        moved = targets.unique()
        mixed = rate * flat[moved] + (1 - rate) * F.normalize(sums[moved], dim=1)
        flat[moved] = F.normalize(mixed, dim=1)
