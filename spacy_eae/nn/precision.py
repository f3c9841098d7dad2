"""Choosing a number format by what the hardware can do."""

from typing import Literal

import torch

Precision = Literal["auto", "int8", "bfloat16", "float32"]


def uses_bfloat16(precision: str, device: torch.device) -> bool:
    """int8 is for prediction alone, so it trains as "auto" does."""
    if precision not in ("auto", "int8"):
        return precision == "bfloat16"
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def prediction_format(precision: str, device: torch.device) -> str:
    """One of "int8", "bfloat16" and "float32". Our int8 needs an x86 CPU with AVX2."""
    has_int8 = device.type == "cpu" and torch.cpu.get_capabilities().get("avx2", False)
    if precision == "int8" and has_int8:
        return "int8"
    if uses_bfloat16(precision, device):
        return "bfloat16"
    return "int8" if precision == "auto" and has_int8 else "float32"
