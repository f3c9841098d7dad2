"""A tok2vec layer that is not trained, and so need encode a training text only once."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, deserialize_attr, serialize_attr
from thinc.types import Floats2d

from ..errors import EAEError, warn
from .batching import padded_batches
from .encoding import encoding

WORDS_PER_PASS = 1024

Tok2Vec = Model[list[Doc], list[Floats2d]]


@dataclass
class VectorCache:
    """Word vectors by text. It opens when training starts, and is never saved or pickled."""

    megabytes: int
    precision: str
    is_open: bool = False
    size: int = 0
    vectors: dict[bytes, numpy.ndarray] = field(default_factory=dict)

    def __reduce__(self) -> tuple[Any, ...]:
        return VectorCache, (self.megabytes, self.precision)

    def clear(self) -> None:
        self.is_open, self.size, self.vectors = False, 0, {}

    def offer(self, key: bytes, vectors: numpy.ndarray) -> None:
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


@registry.architectures("spacy_eae.FrozenTok2Vec.v1")
def build_frozen_tok2vec(
    tok2vec: Tok2Vec,
    cache_megabytes: int = 4096,
    precision: Literal["auto", "bfloat16", "float32"] = "auto",
) -> Tok2Vec:
    """Run `tok2vec` without gradient, and keep its output during training; see docs/ot.md."""
    if cache_megabytes < 0:
        raise EAEError("cache_megabytes cannot be negative. Choose 0 for no cache.")
    attrs = {"cache": VectorCache(cache_megabytes, precision)}
    return Model("frozen_tok2vec", _forward, init=_init, layers=[tok2vec], attrs=attrs)


def _init(model: Tok2Vec, X: list[Doc] | None = None, Y: Any = None) -> None:
    model.attrs["cache"].clear()
    model.layers[0].initialize(X=X)


def _forward(model: Tok2Vec, docs: list[Doc], is_train: bool) -> tuple[list[Any], Callable]:
    cache: VectorCache = model.attrs["cache"]
    cache.is_open |= is_train
    keys = [_key(doc) for doc in docs]
    found = {key: cache.vectors[key] for key in keys if key in cache.vectors}
    missing = {key: doc for key, doc in zip(keys, docs, strict=True) if key not in found}
    with encoding(model, cache.precision):
        for batch in padded_batches(list(missing), lambda key: len(missing[key]), WORDS_PER_PASS):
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


def _key(doc: Doc) -> bytes:
    return hashlib.blake2b(json.dumps([token.text_with_ws for token in doc]).encode()).digest()
