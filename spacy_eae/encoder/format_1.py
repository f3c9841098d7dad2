"""Reading a tuned network of format 1, whose weights had the names of transformers and peft."""

import json
import re
from dataclasses import asdict

import safetensors.torch
import srsly

from ..migrations import Values
from .huggingface import convert_config, convert_name

_RENAMINGS = {
    r"\.base_layer\.": ".",
    r"\.lora_A\.default\.weight": ".down",
    r"\.lora_B\.default\.weight": ".up",
    r"^transformer\.(marks|cross)": r"\1",
    r"^(cross\.\d+)\.(key|value)": r"\1.inputs.\2",
}


def upgrade_tuned_network(old: Values) -> Values:
    """Turn the state of thinc's shim into a description and weights."""
    if not old["state"]:
        return {}
    parts, weights = srsly.msgpack_loads(old["state"]), {}
    for name, weight in safetensors.torch.load(parts["weights"]).items():
        for pattern, replacement in _RENAMINGS.items():
            name = re.sub(pattern, replacement, name)
        weights[f"transformer.{ours}" if (ours := convert_name(name)) else name] = weight
    options = dict(zip(("start_id", "end_id", "unknown_id"), parts["special_ids"], strict=True))
    options["spaces_everywhere"] = parts.get("spaces_everywhere", True)
    description = {"tokenizer": parts["tokenizer"], "tokenizer_options": options}
    description["transformer"] = asdict(convert_config(json.loads(parts["encoder"])))
    if "prototypes.vectors" in weights:
        description["classes"] = len(weights["prototypes.vectors"])
    return {"description": description, "weights": weights}
