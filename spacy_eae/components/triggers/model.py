"""A tok2vec layer that owns and tunes a transformer."""

from collections.abc import Callable, Sequence
from typing import Any

from spacy.tokens import Doc
from thinc.api import ArgsKwargs, Model, torch2xp, xp2torch
from thinc.types import Floats2d
from torch import Tensor

from ...encoder.huggingface import import_encoder, import_tokenizer
from ...encoder.precision import choose_prediction_format
from ...encoder.shim import TUNED_FORMAT, NetworkShim, get_shim, wrap_network
from ...encoder.tokenizer import MAX_WORD_PIECES
from ..factories import register_architecture
from ..settings import DEFAULT_ENCODER
from .nn.token_encoder import TokenEncoder, TokenEncoderSettings

TOK2VEC_NAME = "adapted_tok2vec"


@register_architecture("spacy_eae.AdaptedTok2Vec.v1", choose_prediction_format)
def build_adapted_tok2vec(settings: TokenEncoderSettings) -> Model[list[Doc], list[Floats2d]]:
    """Build an empty tok2vec layer, which is filled by `initialize` or from saved bytes."""
    shim = NetworkShim(TokenEncoder.build, settings, TUNED_FORMAT)
    return Model(
        TOK2VEC_NAME,
        _forward,
        init=_initialize,
        layers=[wrap_network(shim, _to_torch, _from_torch)],
        dims={"nO": settings.width},
        attrs={"dropout_rate": 0.0},
    )


def _initialize(model: Model, X: Any = None, Y: Any = None) -> None:
    shim = get_shim(model.layers[0])
    name = shim.settings.encoder or DEFAULT_ENCODER
    shim.network = TokenEncoder(import_encoder(name), import_tokenizer(name), shim.settings)


def _forward(model: Model, docs: Sequence[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    ops, wrapper = model.ops, model.layers[0]
    network = get_shim(wrapper).network
    read = network.tokenizer.read_text
    texts = [[word[:MAX_WORD_PIECES] for word in read([t.text for t in doc])] for doc in docs]
    if not any(map(any, texts)):
        return [ops.alloc2f(len(doc), model.get_dim("nO")) for doc in docs], lambda gradient: []
    if is_train:
        network.start_training_pass(model.attrs["dropout_rate"])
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
