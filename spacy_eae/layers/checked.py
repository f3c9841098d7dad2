"""Loading spacy-transformers' layers without letting the saved bytes run code or place files."""

from pathlib import PurePath
from typing import Any

import srsly
from spacy_transformers.layers.hf_shim import HFShim
from thinc.api import Model

from ..errors import EAEError


class CheckedModel(Model):
    """spacy-transformers obeys any saved tokenizer option, `trust_remote_code` too."""

    def from_dict(self, msg: dict[str, Any]) -> Model:
        for node, states in zip(self.walk(), msg.get("shims", ()), strict=False):
            for shim, state in zip(node.shims, states, strict=False):
                if isinstance(shim, HFShim):
                    _check_tokenizer(srsly.msgpack_loads(state)["tokenizer"])
        return super().from_dict(msg)


def _check_tokenizer(files: dict[str, Any]) -> None:
    odd = [option for option in files.get("kwargs", ()) if option != "use_fast"]
    odd += [name for name in files if PurePath(name).name != name or name.endswith(".py")]
    if odd:
        raise EAEError(
            f"The saved transformer's tokenizer holds {odd!r:.200}, which could run code or write "
            "files, so it is not loaded. Train with an encoder that transformers has built in."
        )
