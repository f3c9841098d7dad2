"""Loading spacy-transformers' layers without letting the saved bytes run code or place files."""

from typing import Any

import srsly
from spacy_transformers.layers.hf_shim import HFShim
from thinc.api import Model

from ..saved_transformers import check_transformer


class CheckedModel(Model):
    """spacy-transformers obeys any saved tokenizer option, `trust_remote_code` too."""

    def from_dict(self, msg: dict[str, Any]) -> Model:
        for node, states in zip(self.walk(), msg.get("shims", ()), strict=False):
            for shim, state in zip(node.shims, states, strict=False):
                if isinstance(shim, HFShim):
                    check_transformer(srsly.msgpack_loads(state))
        return super().from_dict(msg)
