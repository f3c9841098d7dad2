"""What our torch networks share: being saved, tuning a transformer, and predicting."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from copy import deepcopy
from dataclasses import asdict
from functools import lru_cache
from typing import Any, Self

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from ..errors import EAEError
from ..migrations import Values
from .linear import JoinedLinear, Linear, merge_linear
from .precision import choose_prediction_format, choose_training_format, uses_bfloat16
from .tokenizer import PieceTokenizer
from .transformer import Transformer, TransformerConfig

# A pipeline's components mostly have one tokenizer, which takes a while to parse.
_parse_tokenizer = lru_cache(maxsize=1)(Tokenizer.from_str)


class Network(nn.Module):
    """A network is the torch module of a component. Its `forward` both trains and predicts."""

    def describe(self) -> Values:
        """Give the plain values that, with the settings, build an empty network of this shape."""
        raise NotImplementedError

    def for_inference(self) -> Self:
        """Make the copy that predicts, which a change of the weights or the device outdates."""
        return self.copy_with({}).eval()

    def copy_with(self, stand_ins: dict[int, Any]) -> Self:
        """Copy the modules but share their weights. stand_ins: Replace objects, by their ids."""
        shared = {id(tensor): tensor for tensor in (*self.parameters(), *self.buffers())}
        return deepcopy(self, shared | stand_ins)

    def load_weights(self, weights: Mapping[str, Tensor]) -> None:
        """Take these tensors as the weights, without copying them."""
        try:
            self.load_state_dict(weights, assign=True)
        except RuntimeError as error:
            raise EAEError(
                "The saved weights do not fit the config. Keep the settings that shape the model, "
                f"such as its layers, widths and adapter_rank, as in training. {str(error):.300}"
            ) from None


class TunedNetwork(Network):
    """A tuned network is built on a pretrained transformer, and reads its tokenizer's pieces."""

    def __init__(self, transformer: Transformer, tokenizer: PieceTokenizer, precision: str) -> None:
        super().__init__()
        self.transformer, self.tokenizer, self.precision = transformer, tokenizer, precision

    @property
    def device(self) -> torch.device:
        return self.transformer.norm.weight.device

    def describe(self) -> Values:
        return {"transformer": asdict(self.transformer.config), **self.tokenizer.describe()}

    def for_inference(self) -> Self:
        """Make the copy that predicts, with each linear map merged and in the prediction format."""
        number_format = choose_prediction_format(self.precision, self.device)
        stand_ins: dict[int, Any] = {id(self.tokenizer): self.tokenizer}
        for parent in self.modules():
            for module in () if isinstance(parent, JoinedLinear) else parent.children():
                if isinstance(module, Linear | JoinedLinear):
                    stand_ins[id(module)] = merge_linear(module, number_format)
        network = self.copy_with(stand_ins).eval()
        network.set_dropout(0.0)
        return network

    def autocast(self) -> AbstractContextManager[Any]:
        """Train in bfloat16 within this block, if `precision` and the hardware say so."""
        rounded = self.training and uses_bfloat16(self.precision, self.device)
        return torch.autocast(self.device.type, torch.bfloat16, enabled=rounded)

    def start_training_pass(self, dropout: float) -> None:
        """Set the dropout rate, and hold frozen matrices in the format that they are used in."""
        self.set_dropout(dropout)
        number_format = choose_training_format(self.precision, self.device)
        for module in self.modules():
            if isinstance(module, Linear) and not module.weight.requires_grad:
                module.hold_frozen(number_format)

    def set_dropout(self, rate: float) -> None:
        """Set the rate of every dropout layer."""
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = rate

    def get_trained_weights(self) -> dict[str, Tensor]:
        """Return all that training changes. With the pretrained weights it restores the network."""
        frozen = {name for name, weight in self.named_parameters() if not weight.requires_grad}
        return {name: value for name, value in self.state_dict().items() if name not in frozen}

    def select_frozen_weights(self, pretrained: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """Pick the weights that training leaves alone from a pretrained `Transformer`'s."""
        frozen = [name for name, weight in self.named_parameters() if not weight.requires_grad]
        return {name: pretrained[self.name_pretrained_source(name)] for name in frozen}

    def name_pretrained_source(self, name: str) -> str:
        """Name the pretrained weight that a frozen one is a copy of."""
        return name.removeprefix("transformer.")


def add_adapters(network: nn.Module, rank: int) -> None:
    """Freeze a module, but for its norms and for new adapters on its linear maps."""
    for module in network.requires_grad_(False).modules():
        if isinstance(module, Linear):
            module.add_adapter(rank)
        elif isinstance(module, nn.LayerNorm):
            module.requires_grad_(True)


def build_encoder(description: Values) -> tuple[Transformer, PieceTokenizer]:
    """Build the empty transformer and the tokenizer of a tuned network's description."""
    backend = _parse_tokenizer(description["tokenizer"])
    tokenizer = PieceTokenizer(backend, **description["tokenizer_options"])
    return Transformer(TransformerConfig(**description["transformer"])), tokenizer
