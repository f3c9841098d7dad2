"""Loading spacy-transformers' layers without letting the hub or saved bytes run code."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from typing import Any

import srsly
from spacy.util import dict_to_dot
from thinc.api import Model

from ..errors import EAEError, locate_errors
from .hub import fetch_safely, find_kernel_settings

# spacy-transformers hands weights that begin so to torch.load.
_ZIP = b"PK"


def check_transformer(saved: dict[str, Any]) -> None:
    """Refuse the saved state of a transformer if loading it could run code or write files."""
    files, weights = saved["tokenizer"], saved["state"]
    odd = [option for option in files.get("kwargs", ()) if option != "use_fast"]
    odd += [name for name in files if PurePath(name).name != name or name.endswith(".py")]
    if "auto_map" in saved["config"] or b"auto_map" in files.get("tokenizer_config.json", b""):
        odd.append("auto_map")
    odd += find_kernel_settings(saved["config"])
    if weights and weights[:2] == _ZIP:
        odd.append("pickled weights")
    if odd:
        raise EAEError(
            f"The saved transformer holds {odd!r:.200}, which could run code or write files, so "
            "it is not loaded. Train with an encoder that transformers has built in."
        )


def check_components(folder: Path, components: Mapping[str, Any]) -> None:
    """Refuse a saved pipeline if a transformer in it is unsafe to load.

    components: The `[components]` section of its config.
    """
    for name, block in components.items():
        used = {k: v for k, v in dict_to_dot(block).items() if k.endswith("@architectures")}
        # An architecture of ours checks its layers itself, as `SafeLoadModel`.
        if used.get("model.@architectures", "").startswith("spacy_eae.") or not any(
            architecture.startswith("spacy-transformers.") for architecture in used.values()
        ):
            continue
        with locate_errors(path := folder / name / "model"):
            if path.is_dir():
                raise EAEError("spacy-transformers 1.0 saved it, in a form that could run code.")
            for states in srsly.read_msgpack(path)["shims"] if path.exists() else ():
                for saved in map(srsly.msgpack_loads, states):
                    if "tokenizer" in saved:
                        check_transformer(saved)


class SafeLoadModel(Model):
    """This model checks the saved transformers in its layers before they are loaded.

    spacy-transformers obeys any saved tokenizer option, `trust_remote_code` too.
    """

    def from_dict(self, msg: dict[str, Any]) -> Model:
        for node, states in zip(self.walk(), msg.get("shims", ()), strict=False):
            for shim, state in zip(node.shims, states, strict=False):
                if type(shim).__module__.startswith("spacy_transformers."):
                    check_transformer(srsly.msgpack_loads(state))
        return super().from_dict(msg)


@contextmanager
def fetch_transformers_safely(model: Model) -> Iterator[None]:
    """Let a model's transformers load as our own encoders do, while it is initialized."""
    with ExitStack() as stack:
        for node in model.walk():
            if node.attrs.get("has_transformer") is False:
                name = node.attrs["name"]
                node.attrs["name"] = stack.enter_context(fetch_safely(str(name)))
                stack.callback(node.attrs.update, name=name)
        yield
