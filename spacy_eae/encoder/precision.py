"""Choosing a number format by what the hardware can do."""

from typing import Literal

import torch

Precision = Literal["auto", "int8", "bfloat16", "float32"]


def uses_bfloat16(precision: str, device: torch.device) -> bool:
    """Tell whether to train in bfloat16. Where the hardware has it, it goes before int8."""
    if precision not in ("auto", "int8"):
        return precision == "bfloat16"
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def choose_prediction_format(precision: str, device: torch.device) -> str:
    """Choose among "int8", "bfloat16" and "float32". Our int8 needs an x86 CPU with AVX2."""
    units = torch.cpu.get_capabilities() if device.type == "cpu" else {}
    # AMX multiplies bfloat16 so fast that rounding the inputs would eat most of int8's gain.
    wants_int8 = precision == "int8" or (precision == "auto" and not units.get("amx_bf16"))
    if wants_int8 and units.get("avx2"):
        return "int8"
    return "bfloat16" if uses_bfloat16(precision, device) else "float32"


def choose_training_format(precision: str, device: torch.device) -> str:
    """Choose the format of frozen matrices in training: bfloat16, or else that of prediction."""
    if uses_bfloat16(precision, device):
        return "bfloat16"
    return choose_prediction_format(precision, device)
