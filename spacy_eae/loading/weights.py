"""A model's trained weights alone, as the package ships them. Its encoder's weights restore it."""

import hashlib
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from thinc.api import Model
from torch import Tensor

from ..encoder.rounding import unpack_weights
from ..encoder.shim import get_shim
from ..encoder.tokenizer import TOKENIZER_FILE
from ..errors import EAEError


def name_layers(model: Model) -> dict[str, Model]:
    """Give the layers that hold weights, each by the prefix of its weights' names.

    A prefix is the model's reference to a part, then the layer's own name: `reducer.maxout.`.
    """
    parts = {f"{name}.": model.get_ref(name) for name in model.ref_names} or {"": model}
    layers: dict[str, Model] = {}
    for prefix, part in parts.items():
        for node in part.walk():
            name = prefix if node.shims else f"{prefix}{node.name}."
            if (node.shims or node.param_names) and layers.setdefault(name, node) is not node:
                raise EAEError(f"Two layers would both be named '{name}'.")
    return layers


def load_trained_weights(model: Model, path: Path, read_encoder: Callable[[str, str], Any]) -> None:
    """Fill an empty model from a safetensors file that `scripts/export_ready_made.py` wrote.

    read_encoder: Gives the pretrained weights, for the encoder's name and its fingerprint.
    """
    with safetensors.safe_open(path, "pt") as file:
        saved = json.loads(file.metadata()["layers"])
        stored = unpack_weights({name: file.get_tensor(name) for name in file.keys()})  # noqa: SIM118
    weights: dict[str, Any] = {
        name: v.float() if v.is_floating_point() else v for name, v in stored.items()
    }
    for prefix, node in name_layers(model).items():
        trained = {k.removeprefix(prefix): v for k, v in weights.items() if k.startswith(prefix)}
        if not node.shims:
            for name, size in saved[prefix].items():
                node.set_dim(name, size)
            for name in node.param_names:
                node.set_param(name, node.ops.asarray_f(trained[name].numpy()))
            continue
        shim, tokenizer = get_shim(node), path.with_name(TOKENIZER_FILE).read_text("utf-8")
        network: Any = shim.build(shim.settings, saved[prefix] | {"tokenizer": tokenizer})
        pretrained = read_encoder(shim.settings.encoder, saved[prefix]["fingerprint"])
        network.load_weights(network.select_frozen_weights(pretrained) | trained)
        shim.network = network


def fingerprint_encoder(weights: Mapping[str, Tensor]) -> str:
    """Tell pretrained encoders apart by a bias that adapters leave alone, in any precision."""
    bias = weights.get("layers.0.widen.bias", torch.zeros(0)).bfloat16().float().cpu()
    return hashlib.sha256(bias.numpy().tobytes()).hexdigest()
