"""A tok2vec layer that owns and tunes a transformer."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import ArgsKwargs, Model, get_torch_default_device, torch2xp, xp2torch
from thinc.types import Floats2d
from torch import Tensor

from ..errors import EAEError
from ..nn import checkpoint
from ..nn.precision import Precision
from ..nn.settings import WordSettings
from ..nn.words import WordEncoder
from .windows import MAX_WORD_PIECES
from .wrapper import wrap

MIN_PIECES = 16


@registry.architectures("spacy_eae.AdaptedTok2Vec.v1")
def build_adapted_tok2vec(
    encoder: str,
    layers: int | None = None,
    adapter_rank: int = 16,
    width: int = 256,
    max_pieces: int = 160,
    precision: Precision = "auto",
) -> Model[list[Doc], list[Floats2d]]:
    """An empty layer, filled by `initialize` or from saved bytes; see docs/triggers.md."""
    settings = WordSettings(**locals())
    if adapter_rank < 0 or width < 1 or max_pieces < MIN_PIECES:
        raise EAEError(
            f"adapter_rank must be at least 0, width at least 1, and max_pieces {MIN_PIECES}."
        )
    return Model(
        "adapted_tok2vec",
        _forward,
        init=partial(_initialize, settings),
        layers=[wrap(checkpoint.build_word_encoder, settings, _to_torch, _from_torch)],
        dims={"nO": width},
        attrs={"dropout_rate": 0.0},
    )


def _initialize(settings: WordSettings, model: Model, X: Any = None, Y: Any = None) -> None:
    network = WordEncoder(*checkpoint.fetch_encoder(settings.encoder), settings)
    network.to(get_torch_default_device()).round_frozen_weights()
    model.layers[0].shims[0]._model = network


def _forward(model: Model, docs: Sequence[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    ops, wrapper = model.ops, model.layers[0]
    network = wrapper.shims[0]._model
    texts = [
        [word[:MAX_WORD_PIECES] for word in network.tokenizer([token.text for token in doc])]
        for doc in docs
    ]
    if not any(map(any, texts)):
        return [ops.alloc2f(len(doc), model.get_dim("nO")) for doc in docs], lambda gradient: []
    with network.dropout(model.attrs["dropout_rate"]) if is_train else nullcontext():
        vectors, backprop = wrapper(texts, is_train)
    lengths = ops.asarray1i([len(doc) for doc in docs])
    return ops.unflatten(vectors, lengths), lambda gradient: backprop(ops.flatten(gradient))


def _to_torch(model: Model, texts: Any, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    return ArgsKwargs(args=(texts,), kwargs={}), lambda gradient: []


def _from_torch(model: Model, both: tuple[Any, Tensor], is_train: bool) -> tuple[Any, Callable]:
    vectors = both[1]

    def to_backward(gradient: Floats2d) -> ArgsKwargs:
        return ArgsKwargs(([vectors],), {"grad_tensors": [xp2torch(gradient).to(vectors.device)]})

    return torch2xp(vectors, ops=model.ops), to_backward
