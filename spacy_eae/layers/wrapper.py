"""One of our torch networks as a thinc layer that is empty until it is initialized or loaded."""

from collections.abc import Callable
from functools import partial
from typing import Any

import srsly
import torch
from thinc.api import ArgsKwargs, Model, PyTorchShim, PyTorchWrapper_v3

from ..nn import checkpoint
from ..nn.adapted import AdaptedNetwork


class NetworkShim(PyTorchShim):
    """Predicts with the network's frozen copy, which a training step outdates."""

    def predict(self, inputs: ArgsKwargs) -> Any:
        # That copy has its own number format, which a caller's autocast must not mix with.
        with torch.no_grad(), torch.autocast(self.device.type, enabled=False):
            return self._model.predict(*inputs.args)

    def finish_update(self, optimizer: Any) -> None:
        super().finish_update(optimizer)
        self._model.thaw()


def wrap(
    build: Callable, settings: object, convert_inputs: Callable, convert_outputs: Callable
) -> Model:
    """build: Takes `settings`, and then the arguments of a `checkpoint.Builder`."""
    build = partial(build, settings)
    model = PyTorchWrapper_v3(
        None,  # type: ignore[arg-type]
        convert_inputs=convert_inputs,
        convert_outputs=convert_outputs,
    )
    model.shims[0] = NetworkShim(
        None, serialize_model=_serialize, deserialize_model=partial(_deserialize, build)
    )
    model.attrs.update(build_network=build, settings=settings)
    return model


def _serialize(network: AdaptedNetwork | None) -> bytes:
    return b"" if network is None else srsly.msgpack_dumps(checkpoint.to_parts(network))


def _deserialize(
    build: checkpoint.Builder, _old: AdaptedNetwork | None, data: bytes, device: torch.device
) -> AdaptedNetwork | None:
    return checkpoint.from_parts(build, srsly.msgpack_loads(data), device) if data else None
