"""How the torch modules inside another package's tok2vec layer run while they only predict."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any
from unittest.mock import patch

import torch
from thinc.api import Model, PyTorchShim
from torch.utils._pytree import tree_map, tree_map_only

from ..nn.precision import uses_bfloat16

PIECES_PER_PASS = 1536


@contextmanager
def encoding(model: Model, precision: str) -> Iterator[None]:
    """thinc autocasts on CUDA only, and cannot convert bfloat16 output."""
    rounded = uses_bfloat16(precision, torch.device("cpu"))
    shims = [shim for node in model.walk() for shim in node.shims if isinstance(shim, PyTorchShim)]
    with ExitStack() as stack:
        stack.enter_context(torch.autocast("cpu", torch.bfloat16, enabled=rounded))
        for module in (shim._model for shim in shims):
            stack.enter_context(patch.object(module, "forward", partial(_in_parts, module.forward)))
            if rounded:
                stack.enter_context(module.register_forward_hook(_as_float32))
        yield


def _in_parts(forward: Callable, *arguments: Any, **inputs: Any) -> Any:
    """spacy-transformers sends all of a Doc's spans at once, which on a long one is slow."""
    if arguments or "input_ids" not in inputs:
        return forward(*arguments, **inputs)
    spans, pieces = inputs["input_ids"].shape
    step = max(1, PIECES_PER_PASS // pieces)
    outputs = [
        forward(**{name: rows[first : first + step] for name, rows in inputs.items()})
        for first in range(0, spans, step)
    ]
    return tree_map(lambda *parts: torch.cat(parts), *outputs)


def _as_float32(module: torch.nn.Module, inputs: Any, output: Any) -> Any:
    return tree_map_only(torch.Tensor, torch.Tensor.float, output)
