"""The OT architecture: a tok2vec layer, then the torch network behind thinc's PyTorchWrapper."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy
import safetensors.torch
import torch
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import (
    ArgsKwargs,
    Model,
    PyTorchWrapper_v3,
    get_torch_default_device,
    set_dropout_rate,
    torch2xp,
    xp2torch,
)
from thinc.types import Floats2d

from ..errors import EAEError, PipelineError
from ..nn.pairs import PairNetwork, PairOutput
from ..nn.settings import PairSettings, PruningSettings
from .batching import padded_batches
from .checked import CheckedModel, fetching_transformers
from .pairs import Pair, collate

WORDS_PER_PASS = 2048
WORDS_PER_PREDICTION = 8192


class Reading(NamedTuple):
    """The answer for a pair. path: Tokens from trigger to candidate. kept: Tokens off it."""

    logits: numpy.ndarray
    path: numpy.ndarray
    kept: numpy.ndarray


OtModel = Model[tuple[list[Doc], Sequence[Pair]], dict[Pair, Reading]]
Gradient = tuple[torch.Tensor, torch.Tensor]


@registry.misc("spacy_eae.Pruning.v1")
def make_pruning_settings(
    prune: bool = True,
    transport: bool = True,
    syntax: bool = True,
    semantics: bool = True,
    path_anchors: bool = True,
    sinkhorn_epsilon: float = 0.01,
    sinkhorn_iterations: int = 50,
) -> PruningSettings:
    """How trees are pruned, with five of the paper's ablations; see docs/ot.md."""
    settings = PruningSettings(**locals())
    if sinkhorn_iterations < 1 or sinkhorn_epsilon <= 0:
        raise EAEError("sinkhorn_iterations and sinkhorn_epsilon must be above zero.")
    return settings


@registry.architectures("spacy_eae.OT.v1")
def build_ot(
    tok2vec: Model[list[Doc], list[Floats2d]],
    pruning: PruningSettings,
    width: int = 150,
    projection_width: int | None = None,
    distance_width: int = 50,
    max_distance: int = 64,
    signed_distances: bool = True,
    gcn_layers: int = 2,
    shortcut: bool = True,
    layer_norm: bool = True,
    regulariser_weight: float = 0.1,
    precision: Literal["auto", "bfloat16", "float32"] = "auto",
) -> OtModel:
    """A model whose network comes from `build_network` or from saved bytes; see docs/ot.md."""
    sizes = (width, projection_width, distance_width, max_distance)
    if any(size is not None and size < 1 for size in sizes):
        raise EAEError(
            "width, projection_width, distance_width and max_distance must be above zero."
        )
    if min(gcn_layers, regulariser_weight) < 0:
        raise EAEError("gcn_layers and regulariser_weight cannot be negative.")
    settings = PairSettings(
        width=width,
        projection_width=projection_width,
        distance_width=distance_width,
        max_distance=max_distance,
        signed_distances=signed_distances,
        gcn_layers=gcn_layers,
        shortcut=shortcut,
        layer_norm=layer_norm,
        regulariser_weight=regulariser_weight,
        precision=precision,
        pruning=pruning,
    )
    network = PyTorchWrapper_v3(
        None,  # type: ignore[arg-type]
        convert_inputs=_convert_inputs,
        convert_outputs=_convert_outputs,
        serialize_model=_serialize,
        deserialize_model=partial(_deserialize, settings),
    )
    return CheckedModel(
        "ot_pruned",
        _predict,
        layers=[tok2vec, network],
        refs={"tok2vec": tok2vec, "network": network},
        attrs={"make_network": partial(PairNetwork, settings=settings)},
    )


def network_of(model: OtModel) -> PairNetwork | None:
    return model.get_ref("network").shims[0]._model


def build_network(model: OtModel, docs: list[Doc], classes: int) -> None:
    """Initialize the tok2vec layer on sample Docs, and start a network for its width."""
    tok2vec = model.get_ref("tok2vec")
    with fetching_transformers(tok2vec):
        tok2vec.initialize(X=docs)
    network = model.attrs["make_network"](tok2vec.predict(docs[:1])[0].shape[1], classes)
    model.get_ref("network").shims[0]._model = network.to(get_torch_default_device())


def accumulate_gradients(
    model: OtModel,
    docs: list[Doc],
    pairs: Sequence[Pair],
    get_loss: Callable[[Sequence[Pair], PairOutput], tuple[float, Gradient]],
    drop: float,
) -> float:
    """Backpropagate `get_loss`, and return its sum.

    The pairs go through a few at a time, which bounds memory. The tok2vec layer gets one forward
    and one backward pass over all the Docs, with or without pairs, as a listener needs.
    """
    tok2vec, network = model.get_ref("tok2vec"), model.get_ref("network")
    set_dropout_rate(tok2vec, drop)
    network.shims[0]._model.dropout = drop
    by_doc, backprop_tok2vec = tok2vec.begin_update(docs)
    vectors = model.ops.xp.concatenate([own for own in by_doc if len(own)])
    d_vectors, total = model.ops.xp.zeros_like(vectors), 0.0
    for batch in _batches(pairs, WORDS_PER_PASS):
        output, backprop = network.begin_update((vectors, batch))
        loss, gradient = get_loss(batch, output)
        rows, d_rows = backprop(gradient)
        d_vectors[rows] += d_rows
        total += loss
    ends = numpy.cumsum([len(doc) for doc in docs]).tolist()
    backprop_tok2vec(model.ops.xp.split(d_vectors, ends[:-1]))
    return total


def _predict(
    model: OtModel, inputs: tuple[list[Doc], Sequence[Pair]], is_train: bool
) -> tuple[dict[Pair, Reading], Callable]:
    docs, pairs = inputs
    by_doc = model.get_ref("tok2vec").predict(docs)
    if not all(own.any() for own in by_doc):
        raise PipelineError(
            "The tok2vec layer gave a Doc only zeros, as a listener does when the component that "
            "it listens to has not run. Enable that tok2vec or transformer, and put it earlier."
        )
    vectors = model.ops.xp.concatenate(by_doc)
    readings: dict[Pair, Reading] = {}
    for batch in _batches(pairs, WORDS_PER_PREDICTION):
        output = model.get_ref("network").predict((vectors, batch))
        readings |= dict(zip(batch, _readings(batch, output), strict=True))
    return readings, _no_backprop


def _no_backprop(gradient: Any) -> None:
    raise EAEError("This model learns through its component's `update`, not by begin_update.")


def _batches(pairs: Sequence[Pair], words: int) -> Iterator[list[Pair]]:
    return padded_batches(pairs, lambda pair: len(pair.window), words)


def _readings(pairs: Sequence[Pair], output: PairOutput) -> Iterator[Reading]:
    ends = numpy.cumsum([len(pair.window) for pair in pairs])[:-1]
    parts = [numpy.split(part.cpu().numpy(), ends) for part in output.pruned]
    for pair, logits, depths, path, kept in zip(
        pairs, output.logits.cpu().numpy(), *parts, strict=True
    ):
        first = pair.window.first
        in_order = path.nonzero()[0][depths[path].argsort()]
        yield Reading(logits, first + in_order, first + (kept & ~path).nonzero()[0])


def _convert_inputs(
    model: Any, inputs: tuple[Floats2d, Sequence[Pair]], is_train: bool
) -> tuple[ArgsKwargs, Callable[[ArgsKwargs], tuple[Any, Any]]]:
    vectors, pairs = inputs
    device = model.shims[0].device
    read, batch = collate(pairs, device)
    rows = model.ops.asarray(read)
    tensor = xp2torch(vectors[rows], requires_grad=is_train, device=device)
    return (
        ArgsKwargs(args=(tensor, batch), kwargs={}),
        lambda gradient: (rows, torch2xp(gradient.args[0])),
    )


def _convert_outputs(
    model: Any, inputs_and_output: tuple[Any, PairOutput], is_train: bool
) -> tuple[PairOutput, Callable[[Gradient], ArgsKwargs]]:
    _, output = inputs_and_output

    def to_backward(gradient: Gradient) -> ArgsKwargs:
        tensors = [output.logits, output.penalty]
        return ArgsKwargs(args=(tensors,), kwargs={"grad_tensors": list(gradient)})

    return output, to_backward


def _serialize(network: PairNetwork | None) -> bytes:
    if network is None:
        return b""
    # Copies, because on a GPU the LSTM's weights share one buffer, which safetensors refuses.
    return safetensors.torch.save({k: v.clone() for k, v in network.state_dict().items()})


def _deserialize(
    settings: PairSettings, _old: PairNetwork | None, data: bytes, device: torch.device
) -> PairNetwork | None:
    if not data:
        return None
    weights = safetensors.torch.load(data)
    if "projection.weight" in weights:
        input_width = weights["projection.weight"].shape[1]
    else:
        lstm_width = weights["lstm.forwards.weight_ih_l0"].shape[1]
        input_width = lstm_width - 2 * weights["trigger_distances.weight"].shape[1]
    network = PairNetwork(input_width, len(weights["output.bias"]), settings)
    try:
        network.load_state_dict(weights)
    except RuntimeError as error:
        raise EAEError(
            "The saved weights do not fit the config. Keep the model's widths, max_distance, "
            f"gcn_layers, shortcut and layer_norm as they were in training. {str(error):.300}"
        ) from None
    return network.to(device)
