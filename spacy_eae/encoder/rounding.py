"""Storing a matrix as bytes, where its rows were rounded as int8 prediction rounds them."""

from collections.abc import Mapping

import torch
from torch import Tensor

from .linear import WEIGHT_STEPS

STEPS_SUFFIX = ":steps"


def round_rows(matrix: Tensor) -> Tensor:
    """Round each row to whole multiples of a step of its own, which float16 holds exactly."""
    multiples, steps = _divide_rows(matrix)
    return multiples * steps.float()


def pack_weights(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Store each matrix that `round_rows` made as bytes and steps. Nothing is lost."""
    packed = dict(weights)
    for name, weight in weights.items():
        is_matrix = weight.dim() == 2 and weight.dtype == torch.float32 and weight.numel()
        # The first row alone rules out most other matrices.
        if is_matrix and all(torch.equal(round_rows(rows), rows) for rows in (weight[:1], weight)):
            packed[name], packed[name + STEPS_SUFFIX] = _divide_rows(weight)
    return packed


def unpack_weights(packed: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Undo `pack_weights`."""
    weights = {name: value for name, value in packed.items() if not name.endswith(STEPS_SUFFIX)}
    for name, value in weights.items():
        if (steps := packed.get(name + STEPS_SUFFIX)) is not None:
            weights[name] = value.float().mul_(steps.float())
    return weights


def _divide_rows(matrix: Tensor) -> tuple[Tensor, Tensor]:
    largest = matrix.abs().amax(1, keepdim=True)
    steps = (largest / WEIGHT_STEPS).clamp(min=torch.finfo(torch.float16).tiny).half()
    return (matrix / steps.float()).round().char(), steps
