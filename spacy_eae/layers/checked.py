"""Loading spacy-transformers' layers without letting the hub or saved bytes run code."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import srsly
from spacy_transformers.layers.hf_shim import HFShim
from thinc.api import Model

from ..nn.checkpoint import fetching
from ..saved_transformers import check_transformer


class CheckedModel(Model):
    """spacy-transformers obeys any saved tokenizer option, `trust_remote_code` too."""

    def from_dict(self, msg: dict[str, Any]) -> Model:
        for node, states in zip(self.walk(), msg.get("shims", ()), strict=False):
            for shim, state in zip(node.shims, states, strict=False):
                if isinstance(shim, HFShim):
                    check_transformer(srsly.msgpack_loads(state))
        return super().from_dict(msg)


@contextmanager
def fetching_transformers(model: Model) -> Iterator[None]:
    """While a model is initialized, let its transformers load as our own encoders do."""
    with ExitStack() as stack:
        for node in model.walk():
            if node.attrs.get("has_transformer") is False:
                name = node.attrs["name"]
                node.attrs["name"] = stack.enter_context(fetching(str(name)))
                stack.callback(node.attrs.update, name=name)
        yield
