"""A tok2vec layer that gives the word vectors of a trained HMP, which depend on the triggers."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy
from spacy.tokens import Doc
from thinc.api import ArgsKwargs, Model
from thinc.types import Floats2d

from ...encoder.precision import choose_prediction_format
from ...encoder.shim import TUNED_FORMAT, NetworkShim, get_shim, wrap_network
from ...events.stored import Mention
from ...events.triggers import get_stored_triggers
from ..base import READS_TRIGGERS, load_source
from ..factories import register_architecture
from .factory import FACTORY_NAME
from .nn.text_encoder import TextEncoder, TextEncoderSettings
from .prompts import Prompt, Slot
from .windows import PIECES_PER_PASS, WindowCutter, batch_windows

# Windows are cut for triggers that have a slot to fill.
_ANY_PROMPT = Prompt("", [], [Slot("", 0, 0)], 0)


@register_architecture("spacy_eae.HmpTok2Vec.v1", choose_prediction_format)
def build_hmp_tok2vec(settings: TextEncoderSettings) -> Model[list[Doc], list[Floats2d]]:
    """Build an empty layer, which is filled by `initialize` or from saved bytes."""
    shim = NetworkShim(TextEncoder.build, settings, TUNED_FORMAT)
    layer = wrap_network(shim, _to_torch, _from_torch)
    attrs = {READS_TRIGGERS: True}
    return Model("hmp_tok2vec", _forward, init=_initialize, layers=[layer], attrs=attrs)


def _initialize(model: Model, X: Any = None, Y: Any = None) -> None:
    shim = get_shim(model.layers[0])
    source = load_source(shim.settings.source, FACTORY_NAME, "source")
    shim.network = TextEncoder.copy_from(shim.settings, source.network)


def _forward(model: Model, docs: Sequence[Doc], is_train: bool) -> tuple[list[Any], Callable]:
    """Average each token's pieces over the windows that show it. Other tokens get zeros."""
    shim = get_shim(model.layers[0])
    config, context = shim.network.transformer.config, shim.settings.context
    cut = WindowCutter(shim.network.tokenizer, {"": _ANY_PROMPT}, context, config.max_pieces, False)
    windows = []
    for number, doc in enumerate(docs):
        places = {trigger.offsets for trigger in get_stored_triggers(doc) or ()}
        windows += cut(number, doc, [Mention(*offsets, "") for offsets in sorted(places)])
    sums = [numpy.zeros((len(doc), config.width), "float32") for doc in docs]
    counts = [numpy.zeros((len(doc), 1), "float32") for doc in docs]
    starts = [doc.to_array("IDX").astype("int64") for doc in docs]
    for batch in batch_windows(windows, PIECES_PER_PASS):
        states = model.layers[0].predict([window.ids for window in batch])
        for window in batch:
            tokens = starts[window.doc].searchsorted([start for start, _ in window.chars])
            sums[window.doc][tokens] += [states[slice(*word)].mean(0) for word in window.pieces]
            counts[window.doc][tokens] += 1
            states = states[len(window.ids) :]
    means = [total / count.clip(min=1) for total, count in zip(sums, counts, strict=True)]
    return list(map(model.ops.asarray2f, means)), lambda gradient: []


def _to_torch(model: Model, windows: Any, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    return ArgsKwargs(args=(windows,), kwargs={}), lambda gradient: []


def _from_torch(model: Model, both: tuple[Any, Any], is_train: bool) -> tuple[Any, Callable]:
    return both[1].cpu().numpy(), lambda gradient: None
