"""Entropic optimal transport, through POT."""

import ot
import torch
from torch import Tensor


@torch.no_grad()
def balanced_plans(cost: Tensor, present: Tensor, epsilon: float, iterations: int) -> Tensor:
    """Solve padded problems together: each row ships 1, and the columns receive equal shares.

    cost: (problems, rows, columns). present: (problems, rows), false for padding.
    The iteration count is fixed, so that a plan does not depend on the other problems.
    """
    supply = present.to(cost.dtype)
    columns = cost.shape[2]
    demand = supply.sum(1, keepdim=True).expand(-1, columns) / columns
    return ot.batch.solve_batch(
        cost,
        reg=epsilon,
        a=supply,
        b=demand,
        max_iter=iterations,
        tol=-1.0,
        method="log_sinkhorn",
        grad="detach",
    ).plan
