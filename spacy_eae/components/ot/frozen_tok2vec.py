"""A tok2vec layer that is not trained, and so need encode a training text only once."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

import numpy
import torch
from spacy.tokens import Doc
from spacy.training.batchers import minibatch_by_padded_size
from thinc.api import Model, deserialize_attr, serialize_attr
from thinc.types import Floats2d
from torch import Tensor

from ...encoder.precision import uses_bfloat16
from ...errors import warn
from ...events.triggers import get_stored_triggers
from ..base import reads_triggers
from ..factories import register_architecture
from ..settings import Settings, bounded

ENCODED_WORDS_PER_PASS = 1024
ENCODED_PIECES_PER_PASS = 1536

Tok2Vec = Model[list[Doc], list[Floats2d]]


@dataclass
class VectorCache:
    """The cache holds word vectors by text. It opens when training starts, and is never saved."""

    megabytes: int
    precision: str
    is_open: bool = False
    size: int = 0
    vectors: dict[bytes, numpy.ndarray] = field(default_factory=dict)

    def __reduce__(self) -> tuple[Any, ...]:
        return VectorCache, (self.megabytes, self.precision)

    def clear(self) -> None:
        """Empty the cache, and close it."""
        self.is_open, self.size, self.vectors = False, 0, {}

    def offer(self, key: bytes, vectors: numpy.ndarray) -> None:
        """Keep a text's vectors if the cache is open and has room."""
        if not (self.is_open and self.megabytes):
            return
        if self.size + vectors.nbytes > self.megabytes * 2**20:
            warn(
                f"The frozen encoder's cache of {self.megabytes} MB is full, so further texts are "
                "encoded each time they are read. Raise cache_megabytes to train faster."
            )
            return
        self.size += vectors.nbytes
        self.vectors[key] = vectors


@serialize_attr.register(VectorCache)
def _save_nothing(_: VectorCache, value: VectorCache, name: str, model: Model) -> bytes:
    return b""


@deserialize_attr.register(VectorCache)
def _forget(cache: VectorCache, value: bytes, name: str, model: Model) -> VectorCache:
    cache.clear()
    return cache


@dataclass
class FrozenSettings(Settings):
    """These are the keys of `spacy_eae.FrozenTok2Vec.v1`, but for `tok2vec`."""

    cache_megabytes: int = bounded(4096, at_least=0)
    precision: Literal["auto", "bfloat16", "float32"] = "auto"


def _choose_format(precision: str, device: torch.device) -> str:
    return "bfloat16" if uses_bfloat16(precision, device) else "float32"


@register_architecture("spacy_eae.FrozenTok2Vec.v1", _choose_format)
def build_frozen_tok2vec(tok2vec: Tok2Vec, settings: FrozenSettings) -> Tok2Vec:
    """Build a layer that runs `tok2vec` without gradient, and keeps its output during training."""
    attrs = {"cache": VectorCache(settings.cache_megabytes, settings.precision)}
    return Model("frozen_tok2vec", _forward, init=_init, layers=[tok2vec], attrs=attrs)


def _init(model: Tok2Vec, X: list[Doc] | None = None, Y: Any = None) -> None:
    model.attrs["cache"].clear()
    model.layers[0].initialize(X=X)


def _forward(model: Tok2Vec, docs: list[Doc], is_train: bool) -> tuple[list[Any], Callable]:
    cache: VectorCache = model.attrs["cache"]
    cache.is_open |= is_train
    by_triggers = reads_triggers(model)
    keys = [_key(doc, by_triggers) for doc in docs]
    found = {key: cache.vectors[key] for key in keys if key in cache.vectors}
    missing = {key: doc for key, doc in zip(keys, docs, strict=True) if key not in found}
    for node in model.walk():
        if node.attrs.get("has_transformer"):
            # For good, as this layer never trains it. spacy-transformers has no setting for this.
            module = node.transformer  # type: ignore[attr-defined]
            module.forward = partial(_run_in_parts, module, cache.precision)
    for batch in minibatch_by_padded_size(
        missing, ENCODED_WORDS_PER_PASS, len(missing), get_length=lambda key: len(missing[key])
    ):
        encoded = _encode(model.layers[0], [missing[key] for key in batch])
        for key, vectors in zip(batch, encoded, strict=True):
            # Rounded whether kept or not, so that the cache changes no result.
            found[key] = model.ops.to_numpy(vectors).astype("float16")
            cache.offer(key, found[key])
    return [model.ops.xp.asarray(found[key], dtype="float32") for key in keys], lambda _: []


def _encode(tok2vec: Tok2Vec, docs: Sequence[Doc]) -> list[Floats2d]:
    if any(map(len, docs)):
        return tok2vec.predict(list(docs))
    return [tok2vec.ops.alloc2f(0, 0) for _ in docs]


def _run_in_parts(module: Any, precision: str, **inputs: Tensor) -> Any:
    """Run a transformer on a few spans at a time. All of a long Doc's at once would be slow."""
    spans, pieces = inputs["input_ids"].shape
    step, rounded = (
        max(1, ENCODED_PIECES_PER_PASS // pieces),
        uses_bfloat16(precision, torch.device("cpu")),
    )
    # thinc autocasts on CUDA only.
    with torch.autocast("cpu", torch.bfloat16, enabled=rounded):
        outputs = [
            type(module).forward(module, **{k: v[first : first + step] for k, v in inputs.items()})
            for first in range(0, spans, step)
        ]
    return type(outputs[0])(**{k: _join([output[k] for output in outputs]) for k in outputs[0]})


def _join(parts: Sequence[Any]) -> Any:
    if isinstance(parts[0], tuple):
        return tuple(map(_join, zip(*parts, strict=True)))
    # thinc cannot convert bfloat16.
    return torch.cat(list(parts)).float()


def _key(doc: Doc, by_triggers: bool) -> bytes:
    triggers = [t.offsets for t in get_stored_triggers(doc) or ()] if by_triggers else []
    return hashlib.blake2b(json.dumps([[t.text_with_ws for t in doc], triggers]).encode()).digest()
