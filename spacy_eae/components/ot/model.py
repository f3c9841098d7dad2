"""The OT model in thinc: a tok2vec layer, and then the torch network."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy
import safetensors.torch
import torch
from spacy.tokens import Doc
from spacy.training.batchers import minibatch_by_padded_size
from spacy.util import registry
from thinc.api import ArgsKwargs, Model, set_dropout_rate, torch2xp, xp2torch
from thinc.types import Floats2d

from ...encoder.safe_loading import SafeLoadModel, fetch_transformers_safely
from ...encoder.shim import NetworkShim, get_shim, wrap_network
from ...errors import EAEError, PipelineError
from ...migrations import Format, Values
from ..factories import register_architecture
from ..settings import unpack_settings
from .nn.network import PairNetwork, PairOutput
from .nn.settings import PairSettings, PruningSettings
from .windows import Pair, collate_pairs

WORDS_PER_PASS = 2048
WORDS_PER_PREDICTION = 8192


class PairPrediction(NamedTuple):
    """A pair's prediction is its (classes,) logits, and the tokens that pruning left.

    path: The tokens from trigger to candidate.
    kept: The tokens off that path.
    """

    logits: numpy.ndarray
    path: numpy.ndarray
    kept: numpy.ndarray


OtModel = Model[tuple[list[Doc], Sequence[Pair]], dict[Pair, PairPrediction]]
Gradient = tuple[torch.Tensor, torch.Tensor]


def _describe_by_shapes(old: Values) -> Values:
    """Upgrade format 1, which held the weights alone."""
    if not old["state"]:
        return {}
    weights = safetensors.torch.load(old["state"])
    if "projection.weight" in weights:
        input_width = weights["projection.weight"].shape[1]
    else:
        lstm_width = weights["lstm.forwards.weight_ih_l0"].shape[1]
        input_width = lstm_width - 2 * weights["trigger_distances.weight"].shape[1]
    description = {"input_width": input_width, "classes": len(weights["output.bias"])}
    return {"description": description, "weights": weights}


PAIR_FORMAT = Format("The saved network", [_describe_by_shapes])


@registry.misc("spacy_eae.Pruning.v1")
@unpack_settings
def make_pruning_settings(settings: PruningSettings) -> PruningSettings:
    """Gather the keys of the config's `pruning` block."""
    return settings


@register_architecture("spacy_eae.OT.v1")
def build_ot(tok2vec: Model[list[Doc], list[Floats2d]], settings: PairSettings) -> OtModel:
    """Build a model whose network is still to come, from `build_network` or from saved bytes."""
    shim = NetworkShim(PairNetwork.build, settings, PAIR_FORMAT)
    refs = {"tok2vec": tok2vec, "network": wrap_network(shim, _convert_inputs, _convert_outputs)}
    return SafeLoadModel("ot_pruned", _predict, layers=list(refs.values()), refs=dict(refs))


def build_network(model: OtModel, docs: list[Doc], classes: int) -> None:
    """Initialize the tok2vec layer on sample Docs, and start a network for its width."""
    tok2vec, shim = model.get_ref("tok2vec"), get_shim(model.get_ref("network"))
    with fetch_transformers_safely(tok2vec):
        tok2vec.initialize(X=docs)
    shim.network = PairNetwork(tok2vec.predict(docs[:1])[0].shape[1], classes, shim.settings)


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
    get_shim(network).network.dropout = drop
    by_doc, backprop_tok2vec = tok2vec.begin_update(docs)
    vectors = model.ops.xp.concatenate([rows_of_doc for rows_of_doc in by_doc if len(rows_of_doc)])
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
) -> tuple[dict[Pair, PairPrediction], Callable]:
    docs, pairs = inputs
    by_doc = model.get_ref("tok2vec").predict(docs)
    if not all(rows.any() for rows in by_doc):
        raise PipelineError(
            "The tok2vec layer gave a Doc only zeros, as a listener does when the component that "
            "it listens to has not run. Enable that tok2vec or transformer, and put it earlier."
        )
    vectors = model.ops.xp.concatenate(by_doc)
    predictions: dict[Pair, PairPrediction] = {}
    for batch in _batches(pairs, WORDS_PER_PREDICTION):
        output = model.get_ref("network").predict((vectors, batch))
        predictions |= dict(zip(batch, _split_output(batch, output), strict=True))
    return predictions, _no_backprop


def _no_backprop(gradient: Any) -> None:
    raise EAEError("This model learns through its component's `update`, not by begin_update.")


def _batches(pairs: Sequence[Pair], words: int) -> Iterable[list[Pair]]:
    return minibatch_by_padded_size(pairs, words, len(pairs), get_length=lambda p: len(p.window))


def _split_output(pairs: Sequence[Pair], output: PairOutput) -> Iterator[PairPrediction]:
    ends = numpy.cumsum([len(pair.window) for pair in pairs])[:-1]
    parts = [numpy.split(part.cpu().numpy(), ends) for part in output.pruned]
    for pair, logits, depths, path, kept in zip(
        pairs, output.logits.cpu().numpy(), *parts, strict=True
    ):
        first = pair.window.first
        in_order = path.nonzero()[0][depths[path].argsort()]
        yield PairPrediction(logits, first + in_order, first + (kept & ~path).nonzero()[0])


def _convert_inputs(
    model: Any, inputs: tuple[Floats2d, Sequence[Pair]], is_train: bool
) -> tuple[ArgsKwargs, Callable[[ArgsKwargs], tuple[Any, Any]]]:
    vectors, pairs = inputs
    device = model.shims[0].device
    read, batch = collate_pairs(pairs, device)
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
