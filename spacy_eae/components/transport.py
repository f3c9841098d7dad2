"""Entropic optimal transport, through POT."""

from typing import Any

import torch
from torch import Tensor

PADDING_COST = 1e9


def solve(cost: Tensor, supply: Tensor, demand: Tensor, epsilon: float, iterations: int) -> Any:
    """Solve padded problems together, in the log domain. Padding has no mass.

    cost: (problems, rows, columns). supply: (problems, rows). demand: (problems, columns).
    The iteration count is fixed, so that a plan does not depend on the other problems.
    """
    # Importing POT takes a second, which HMP's prediction need not wait for.
    import ot

    return ot.batch.solve_batch(
        # POT's first iteration ignores the demand, and would ship to cheap padding.
        cost.masked_fill(demand[:, None] == 0, PADDING_COST),
        reg=epsilon,
        a=supply,
        b=demand,
        max_iter=iterations,
        tol=-1.0,
        method="log_sinkhorn",
        grad="detach",
    )


@torch.no_grad()
def solve_balanced(cost: Tensor, present: Tensor, epsilon: float, iterations: int) -> Tensor:
    """Find plans in which each row ships 1, and the columns receive equal shares.

    cost: (problems, rows, columns). present: (problems, rows), false for padding.
    """
    supply = present.to(cost.dtype)
    columns = cost.shape[2]
    demand = supply.sum(1, keepdim=True).expand(-1, columns) / columns
    return solve(cost, supply, demand, epsilon, iterations).plan


@torch.no_grad()
def find_best_columns(
    cost: Tensor, supply: Tensor, demand: Tensor, epsilon: float, iterations: int
) -> Tensor:
    """Find the column to which each row ships most, (problems, rows). The shapes are `solve`'s."""
    _, potentials = solve(cost, supply, demand, epsilon, iterations).potentials
    # A row of the plan is this, scaled by a mass that can be too small for float32.
    return (potentials[:, None] - cost / epsilon).argmax(2)
