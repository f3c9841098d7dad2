"""Linear maps for prediction, with their adapters merged in, in three number formats."""

from collections.abc import Callable
from typing import Any

import torch
from peft.tuners.lora import LoraLayer
from torch import Tensor
from torch.nn import functional as F

Linear = Callable[[Tensor], Tensor]

# Without VNNI, a CPU adds two byte products in 16 bits, which weights of 8 bits would overflow.
WEIGHT_STEPS = 63
INPUT_STEPS = 255


def frozen_linear(number_format: str, *modules: Any) -> Linear:
    """One map that gives the modules' outputs side by side."""
    weight = torch.cat([merged_weight(module) for module in modules])
    bias = torch.cat([module.bias.float() for module in modules])
    if number_format == "int8":
        return Int8Linear(weight, bias)
    dtype = getattr(torch, number_format)
    weight, bias = weight.to(dtype), bias.to(dtype)
    return lambda rows: F.linear(rows.to(dtype), weight, bias)


def merged_weight(module: Any) -> Tensor:
    weight = module.weight.float()
    return weight + module.get_delta_weight("default") if isinstance(module, LoraLayer) else weight


class Int8Linear:
    """Each input row is rounded on its own range, so no row's result depends on its batch."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self.steps = weight.abs().amax(1).clamp(min=1e-12) / WEIGHT_STEPS
        rounded = (weight / self.steps[:, None]).round()
        self.weight = torch.ops.onednn.qlinear_prepack(rounded.to(torch.int8), None)
        self.zero_points = torch.zeros(len(weight), dtype=torch.long)
        self.sums, self.bias = rounded.sum(1) * self.steps, bias

    def __call__(self, rows: Tensor) -> Tensor:
        low, high = rows.amin(1, keepdim=True), rows.amax(1, keepdim=True)
        step = (high - low).clamp(min=1e-12) / INPUT_STEPS
        # By way of 16 bits, as torch's direct cast is five times slower.
        rounded = (rows * (1 / step)).add_(0.5 - low / step).short().byte()
        return self.product(rounded).mul_(step).addcmul_(low, self.sums).add_(self.bias)

    def product(self, rounded: Tensor) -> Tensor:
        return torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, 0, self.weight, self.steps, self.zero_points, None,
            1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip
