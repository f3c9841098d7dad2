"""The transformer's linear maps: plain or adapted in training, merged in prediction, and int8."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

ADAPTER_SCALE = 2
# Without VNNI, a CPU adds two byte products in 16 bits, which weights of 8 bits would overflow.
WEIGHT_STEPS = 63
INPUT_STEPS = 255


class Linear(nn.Module):
    """This linear map can take a low-rank adapter (LoRA; Hu et al., ICLR 2022).

    Its weights start unset, since they are always loaded.
    """

    def __init__(self, input_width: int, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(width, input_width))
        self.bias = nn.Parameter(torch.empty(width))
        self.down: Tensor | None = None
        self.up: Tensor | None = None
        # The frozen map and its transpose in int8, while it trains in that format.
        self.rounded: tuple[Int8Linear, Int8Linear] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"rounded": None}

    def add_adapter(self, rank: int) -> None:
        """Freeze the map, and add a trainable change to it that starts at zero."""
        width, input_width = self.requires_grad_(False).weight.shape
        self.down = nn.Parameter(torch.empty(rank, input_width).uniform_(-1, 1) / input_width**0.5)
        self.up = nn.Parameter(torch.zeros(width, rank))

    def hold_frozen(self, number_format: str) -> None:
        """Hold a frozen weight in the format that training multiplies it in."""
        dtype = torch.bfloat16 if number_format == "bfloat16" else torch.float32
        self.weight.data, self.bias.data = self.weight.to(dtype), self.bias.to(dtype)
        if number_format != "int8":
            self.rounded = None
        elif self.rounded is None:
            transposed = self.weight.T.clone(memory_format=torch.contiguous_format)
            self.rounded = (
                Int8Linear(self.weight.clone(), self.bias),
                Int8Linear(transposed, transposed.new_zeros(len(transposed))),
            )

    def forward(self, rows: Tensor) -> Tensor:
        """Map (rows, input width) to (rows, width)."""
        if self.rounded and self.training:
            output = _MapInInt8.apply(rows, *self.rounded)
        else:
            output = F.linear(rows, self.weight, self.bias)
        if self.down is None or self.up is None:
            return output
        return output.addmm(F.linear(rows, self.down), self.up.T, alpha=ADAPTER_SCALE)

    @torch.no_grad()
    def merge_into(self, weight: Tensor) -> None:
        """Write the weight, with any adapter added, into a tensor of its shape."""
        weight.copy_(self.weight)
        if self.down is not None and self.up is not None:
            weight.addmm_(self.up, self.down, alpha=ADAPTER_SCALE)


class JoinedLinear(nn.ModuleDict):
    """Several maps of one input give their outputs side by side. Prediction makes them one map."""

    def forward(self, rows: Tensor) -> Tensor:
        return torch.cat([linear(rows) for linear in self.values()], dim=1)


class FloatLinear(nn.Module):
    """This map predicts in the number format of its weight, whatever that of its input."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.weight, self.bias = weight, bias.to(weight.dtype)

    def forward(self, rows: Tensor) -> Tensor:
        return F.linear(rows.to(self.weight.dtype), self.weight, self.bias)


class Int8Linear(nn.Module):
    """This map predicts in 8 bits. Each input row has its own range, so the batch has no say."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        """Round a float32 weight, which is overwritten."""
        super().__init__()
        largest = torch.maximum(weight.amax(1), -weight.amin(1))
        self.steps = largest.clamp(min=1e-12) / WEIGHT_STEPS
        rounded = weight.div_(self.steps[:, None]).round_()
        self.weight = torch.ops.onednn.qlinear_prepack(rounded.char(), None)
        self.zero_points = torch.zeros(len(weight), dtype=torch.long)
        self.sums, self.bias = rounded.sum(1) * self.steps, bias

    def forward(self, rows: Tensor) -> Tensor:
        low, high = rows.amin(1, keepdim=True), rows.amax(1, keepdim=True)
        step = (high - low).clamp(min=1e-12) / INPUT_STEPS
        # By way of 16 bits, as torch's direct cast is five times slower.
        rounded = (rows * (1 / step)).add_(0.5 - low / step).short().byte()
        return self.multiply(rounded).mul_(step).addcmul_(low, self.sums).add_(self.bias)

    def multiply(self, rounded: Tensor) -> Tensor:
        """Multiply rows of bytes by the weight. torch has no public operator for this."""
        return torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, 0, self.weight, self.steps, self.zero_points, None,
            1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip


class _MapInInt8(torch.autograd.Function):
    """This is a frozen map with both passes in int8. Its gradient ignores the rounding."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, forwards: Int8Linear, backwards: Int8Linear) -> Tensor:
        ctx.backwards = backwards
        return forwards(rows)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return ctx.backwards(gradients[0]), None, None


def merge_linear(module: Linear | JoinedLinear, number_format: str) -> nn.Module:
    """Make the one map that predicts for a module, in "int8", "bfloat16" or "float32"."""
    parts = [part for part in module.modules() if isinstance(part, Linear)]
    bias = torch.cat([part.bias.detach().float() for part in parts])
    weight = bias.new_empty(len(bias), parts[0].weight.shape[1])
    for part, rows in zip(parts, weight.chunk(len(parts)), strict=True):
        part.merge_into(rows)
    if number_format == "int8":
        return Int8Linear(weight, bias)
    return FloatLinear(weight.to(getattr(torch, number_format)), bias)
