"""A model's trained weights alone, as safetensors. With its pretrained encoder they restore it."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch
from thinc.api import Model, get_torch_default_device

from ..errors import EAEError
from ..nn import checkpoint


def save_trained(model: Model, path: Path) -> None:
    """Each weight is named after its layer's place in `model.walk()`, and halved to float16."""
    weights: dict[str, torch.Tensor] = {}
    layers: list[dict[str, Any]] = []
    for number, node in enumerate(model.walk()):
        own = {
            name: torch.tensor(node.ops.to_numpy(node.get_param(name))) for name in node.param_names
        }
        layers.append({"dims": {name: node.maybe_get_dim(name) for name in node.dim_names}})
        if "build_network" in node.attrs:
            network = node.shims[0]._model
            own, layers[-1]["encoder"] = network.trained_state(), network.fingerprint()
        weights |= {f"{number}/{name}": value.half() for name, value in own.items()}
    path.write_bytes(safetensors.torch.save(weights, {"layers": json.dumps(layers)}))


def load_trained(model: Model, path: Path, locate: Callable[[str], str]) -> None:
    """locate: Gives the folder of an encoder that the model's config names."""
    with safetensors.safe_open(path, "pt") as file:
        layers = json.loads(file.metadata()["layers"])
        weights = {name: file.get_tensor(name).float() for name in file.keys()}  # noqa: SIM118
    nodes = list(model.walk())
    if len(nodes) != len(layers):
        raise checkpoint.misfit("They were trained with another architecture.")
    for number, (node, layer) in enumerate(zip(nodes, layers, strict=True)):
        prefix = f"{number}/"
        own = {k.removeprefix(prefix): v for k, v in weights.items() if k.startswith(prefix)}
        for name, size in layer["dims"].items():
            if size is not None:
                node.set_dim(name, size)
        for name in node.param_names:
            node.set_param(name, node.ops.asarray_f(own[name].numpy()))
        if "encoder" in layer:
            folder = locate(node.attrs["settings"].encoder)
            build, device = node.attrs["build_network"], get_torch_default_device()
            network = checkpoint.from_trained_state(build, folder, own, device)
            if network.fingerprint() != layer["encoder"]:
                raise EAEError(f"{folder} holds another encoder than {path.name} was trained on.")
            node.shims[0]._model = network
