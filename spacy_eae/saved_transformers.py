"""Refusing what spacy-transformers saved if loading it could unpickle, run code or place files."""

import json
from pathlib import Path, PurePath
from typing import Any

import srsly

from .errors import EAEError, located
from .nn.hub import kernel_settings

# spacy-transformers hands weights that begin so to torch.load.
_ZIP = b"PK"


def check_transformer(saved: dict[str, Any]) -> None:
    files, weights = saved["tokenizer"], saved["state"]
    odd = [option for option in files.get("kwargs", ()) if option != "use_fast"]
    odd += [name for name in files if PurePath(name).name != name or name.endswith(".py")]
    if "auto_map" in saved["config"] or b"auto_map" in files.get("tokenizer_config.json", b""):
        odd.append("auto_map")
    odd += kernel_settings(saved["config"])
    if weights and weights[:2] == _ZIP:
        odd.append("pickled weights")
    if odd:
        raise EAEError(
            f"The saved transformer holds {odd!r:.200}, which could run code or write files, so "
            "it is not loaded. Train with an encoder that transformers has built in."
        )


def check_components(folder: Path, components: dict[str, Any]) -> None:
    """Those of a saved pipeline that are not ours, and so do not check themselves."""
    for name, block in components.items():
        path = folder / name / "model"
        if block.get("factory") == "ot_pruned_eae" or "spacy-transformers." not in json.dumps(
            block
        ):
            continue
        with located(path):
            if path.is_dir():
                raise EAEError("spacy-transformers 1.0 saved it, in a form that could run code.")
            for states in srsly.read_msgpack(path)["shims"] if path.exists() else ():
                for saved in map(srsly.msgpack_loads, states):
                    if "tokenizer" in saved:
                        check_transformer(saved)
