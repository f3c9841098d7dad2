"""What our networks share as they tune a pretrained transformer."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn

from .pieces import PieceTokenizer
from .precision import prediction_format, uses_bfloat16


def add_adapters(network: nn.Module, targets: Sequence[str], rank: int) -> None:
    """Freeze the network, but for its norms and for new adapters on the named linear layers."""
    config = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=list(targets))
    inject_adapter_in_model(config, network)
    for module in network.modules():
        if isinstance(module, nn.LayerNorm):
            module.requires_grad_(True)
        elif isinstance(module, LoraLayer):
            # Autocast would only cast the input straight back.
            module.cast_input_dtype_enabled = False


class AdaptedNetwork(nn.Module):
    def __init__(self, tokenizer: PieceTokenizer, precision: str) -> None:
        super().__init__()
        self.tokenizer = tokenizer
        self.precision = precision

    @property
    def base(self) -> Any:
        """The pretrained transformer."""
        raise NotImplementedError

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def uses_bfloat16(self) -> bool:
        return uses_bfloat16(self.precision, self.device)

    @cached_property
    def frozen(self) -> Any:
        """The copy of the layers that predicts. It is made on first use, and is never saved."""
        with torch.no_grad():
            return self._freeze(prediction_format(self.precision, self.device))

    def thaw(self) -> None:
        """Drop that copy, once the weights have changed."""
        vars(self).pop("frozen", None)

    def _freeze(self, number_format: str) -> Any:
        raise NotImplementedError

    def _apply(self, *arguments: Any, **options: Any) -> Any:
        # Every change of device or dtype passes through here.
        self.thaw()
        return super()._apply(*arguments, **options)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in super().__getstate__().items() if key != "frozen"}

    def autocast(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.uses_bfloat16)

    def round_frozen_weights(self) -> None:
        """In bfloat16, hold frozen matrices so, in place of casting them at every step."""
        for module in self.modules() if self.uses_bfloat16 else ():
            if isinstance(module, nn.Linear) and not module.weight.requires_grad:
                module.to(torch.bfloat16)

    @contextmanager
    def dropout(self, rate: float) -> Iterator[None]:
        """Dropout is off outside this block, as thinc leaves a module in training mode."""
        self._set_dropout(rate)
        try:
            yield
        finally:
            self._set_dropout(0.0)

    def _set_dropout(self, rate: float) -> None:
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = rate

    def trained_state(self) -> dict[str, Tensor]:
        """All that training changes. With the pretrained encoder, it restores the network."""
        frozen = {name for name, weight in self.named_parameters() if not weight.requires_grad}
        return {name: value for name, value in self.state_dict().items() if name not in frozen}

    def fingerprint(self) -> str:
        """Tells pretrained encoders apart by their frozen biases, whatever the precision."""
        digest = hashlib.sha256()
        for name, weight in self.base.named_parameters():
            if name.endswith("bias") and not weight.requires_grad:
                digest.update(weight.bfloat16().float().cpu().numpy().tobytes())
        return digest.hexdigest()
