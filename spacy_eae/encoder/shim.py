"""One of our torch networks as a thinc layer, which is empty until it is initialized or loaded."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, cast

import srsly
import torch
from safetensors.torch import load, save
from thinc.api import ArgsKwargs, Model, PyTorchShim, PyTorchWrapper_v3, get_torch_default_device

from ..migrations import Format, Values
from .format_1 import upgrade_tuned_network
from .network import Network
from .rounding import pack_weights, unpack_weights

# Format 3 may hold rounded matrices as bytes.
TUNED_FORMAT = Format("The saved network", [upgrade_tuned_network, dict])


class NetworkShim(PyTorchShim):
    """The shim holds a network, predicts with its inference copy, and saves it as plain values.

    build: Makes an empty network from the settings and the network's `describe()`.
    settings: What the config says of the network.
    format: That of the saved bytes.
    """

    def __init__(self, build: Callable[[Any, Values], Network], settings: Any, format: Format):
        super().__init__(None)
        self.build, self.settings, self.format = build, settings, format

    @property
    def network(self) -> Any:
        """The network is None until it is made or loaded. thinc has no public name for it."""
        return self._model

    @network.setter
    def network(self, network: Network | None) -> None:
        self._model = network and network.to(get_torch_default_device())
        self.clear_inference_network()

    @cached_property
    def inference_network(self) -> Network:
        """This copy predicts. It is made on first use, and is never saved."""
        return self.network.for_inference()

    def clear_inference_network(self) -> None:
        """Drop the copy that predicts, once the network has changed."""
        vars(self).pop("inference_network", None)

    def predict(self, inputs: ArgsKwargs) -> Any:
        # The network has its own number format, which a caller's autocast must not mix with.
        with torch.no_grad(), torch.autocast(self.device.type, enabled=False):
            return self.inference_network(*inputs.args)

    def finish_update(self, optimizer: Any) -> None:
        super().finish_update(optimizer)
        self.clear_inference_network()

    def to_device(self, device_type: str, device_id: int) -> None:
        super().to_device(device_type, device_id)
        self.clear_inference_network()

    def to_bytes(self) -> bytes:
        saved = {}
        if self.network is not None:
            # Copies, as safetensors refuses weights that share memory, which frozen ones may.
            weights = {k: v.to("cpu", copy=True) for k, v in self.network.state_dict().items()}
            saved = {"description": self.network.describe(), "weights": save(pack_weights(weights))}
        return srsly.msgpack_dumps(self.format.stamp(saved))

    def from_bytes(self, bytes_data: bytes) -> "NetworkShim":
        saved, network = srsly.msgpack_loads(bytes_data), None
        if "weights" in saved:
            saved["weights"] = unpack_weights(load(saved["weights"]))
        if saved := self.format.upgrade(saved):
            network = self.build(self.settings, saved["description"])
            network.load_weights(saved["weights"])
        self.network = network
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "inference_network"}


def wrap_network(shim: NetworkShim, convert_inputs: Callable, convert_outputs: Callable) -> Model:
    """Make a thinc layer of a shim, with conversions as `PyTorchWrapper_v3` takes them."""
    model = PyTorchWrapper_v3(None, convert_inputs, convert_outputs)  # type: ignore[arg-type]
    model.shims[0] = shim
    return model


def get_shim(model: Model) -> NetworkShim:
    """Return the shim of a layer that `wrap_network` made."""
    return cast(NetworkShim, model.shims[0])
