"""HMP's `nlp.pipe` on WikiEvents, with gold triggers."""

from collections.abc import Sequence
from statistics import median_low
from typing import Any, NamedTuple

import torch
from spacy.language import Language
from spacy.tokens import Doc

from spacy_eae.components.hmp.nn.network import HmpNetwork
from spacy_eae.encoder.precision import choose_prediction_format
from spacy_eae.events.inputs import copy_tokens_and_triggers
from spacy_eae.events.stored import get_stored_events
from spacy_eae.events.triggers import get_stored_triggers
from spacy_eae.scoring.arguments import score_docs

from .inputs import HMP, Inputs
from .measuring import Figures, product_peak, running, time_inside
from .papers_hmp import merge_adapters, papers_way

# Our runs are short enough for a busy moment to spoil one.
REPEATS = 3


class Run(NamedTuple):
    seconds: float
    encoder_seconds: float
    arg_c: float


def measure(inputs: Inputs) -> Figures:
    dev, test = (inputs.docs("wikievents", split) for split in ("dev", "test"))
    runs = {}
    for name, precision in (("default", "auto"), ("float32", "float32")):
        nlp = inputs.extractor(precision)
        runs[name] = _run(nlp, dev), median_low(_run(nlp, test) for _ in range(REPEATS))
    operations = _operations(nlp.get_pipe(HMP), test)
    merge_adapters(nlp.get_pipe(HMP).network)  # type: ignore[attr-defined]
    with papers_way():
        runs["baseline"] = _run(nlp, dev), _run(nlp, test)
    events = sum(len(get_stored_events(doc) or ()) for doc in test)
    number_format = choose_prediction_format("auto", torch.device("cpu"))
    figures: Figures = {"test events": events, "default: number format": number_format}
    for name, (on_dev, on_test) in runs.items():
        figures[f"{name}: events a second"] = events / on_test.seconds
        figures[f"{name}: Arg-C on dev"] = on_dev.arg_c
        figures[f"{name}: Arg-C on test"] = on_test.arg_c
    for name, own_format in (("default", number_format), ("float32", "float32")):
        (seconds, encoder_seconds, _), peak = runs[name][1], product_peak(own_format)
        figures[f"{name}: times the baseline"] = runs["baseline"][1].seconds / seconds
        figures[f"{name}: % of time outside the encoder"] = 100 * (1 - encoder_seconds / seconds)
        figures[f"{name}: matrix-product peak, G operations a second"] = peak / 1e9
        figures[f"{name}: % of that peak"] = 100 * operations / seconds / peak
    return dict(sorted(figures.items()))


def _run(nlp: Language, gold: Sequence[Doc]) -> Run:
    """Dev runs first, and so warms up for test, as the start of an archive does for the rest."""
    docs = [copy_tokens_and_triggers(doc) for doc in gold]
    in_encoder = time_inside(HmpNetwork, "encode", "decode_text", "decode_table")
    with in_encoder as encoder, running() as whole:
        docs = list(nlp.pipe(docs))
    arg_c = score_docs(zip(gold, docs, strict=True))["arg_c_f"]
    return Run(whole.seconds, encoder.seconds, 100 * arg_c)


def _operations(pipe: Any, gold: Sequence[Doc]) -> int:
    """The products with weights that the windows and tables need: no padding, no attention."""
    cut = pipe.make_window_cutter(pipe.multi_event_inference)
    windows = [
        w for doc in gold for w in cut(0, doc, get_stored_triggers(copy_tokens_and_triggers(doc)))
    ]
    pieces = sum(len(window.ids) for window in windows)
    cells = sum(1 + len(row.prompt.slots) for window in windows for row in window.rows)
    cells += sum(sum({r.prompt.type: len(r.prompt.ids) for r in w.rows}.values()) for w in windows)
    config = pipe.network.transformer.config
    square = config.width**2
    layer = 4 * square + 2 * config.width * config.feed_forward_width
    table = cells * layer + 2 * square * (cells + pieces)
    return 2 * (pieces * config.depth * layer + len(pipe.network.cross) * table)
