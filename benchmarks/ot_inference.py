"""`ot_pruned_eae` on RAMS test, with its given spans. The parser runs before the clock starts."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy
from spacy.tokens import Doc

from spacy_eae.components.ot import frozen_tok2vec
from spacy_eae.events.inputs import make_input_doc, run_with_fixed_triggers
from spacy_eae.scoring.arguments import score_docs

from .inputs import OT, Inputs
from .measuring import Figures, running, time_inside
from .papers_ot import papers_way


class Run(NamedTuple):
    """seconds: Outside the encoder. labels: Each pair's best class."""

    seconds: float
    encoder_seconds: float
    labels: numpy.ndarray
    f1: float


def measure(inputs: Inputs) -> Figures:
    nlp = inputs.ot()
    gold = inputs.docs("rams", "test", nlp)
    upstream = nlp.pipe_names[: nlp.pipe_names.index(OT)]
    docs = run_with_fixed_triggers(nlp, upstream, [make_input_doc(doc, nlp) for doc in gold])
    pipe: Any = nlp.get_pipe(OT)
    _run(pipe, docs[:4], gold[:4], 4)
    ours = _run(pipe, docs, gold, nlp.batch_size)
    with patch.object(frozen_tok2vec, "uses_bfloat16", return_value=False):
        if cache := pipe.model.get_ref("tok2vec").attrs.get("cache"):
            # Spares the second baseline its encoding.
            cache.is_open = True
        with papers_way():
            plain = _run(pipe, docs, gold, 1)
        with papers_way(same_iterations=True):
            cut_short = _run(pipe, docs, gold, 1)
    pairs = len(ours.labels)
    figures: Figures = {"pairs": pairs}
    runs = {"default": ours, "baseline": plain, "baseline at our iterations": cut_short}
    for name, run in runs.items():
        figures[f"{name}: pairs a second, encoder excluded"] = pairs / run.seconds
        figures[f"{name}: RAMS F1"] = run.f1
        if run is not ours:
            figures[f"default: times the {name}, encoder excluded"] = run.seconds / ours.seconds
            figures[f"default: % of labels as the {name}"] = (
                100 * (run.labels == ours.labels).mean()
            )
    whole, plain_whole = (run.seconds + run.encoder_seconds for run in (ours, plain))
    figures["default: pairs a second, with the encoder"] = pairs / whole
    figures["default: times the baseline, with the encoder"] = plain_whole / whole
    return dict(sorted(figures.items()))


def _run(pipe: Any, parsed: Sequence[Doc], gold: Sequence[Doc], batch_size: int) -> Run:
    docs, links = [doc.copy() for doc in parsed], pipe.decode_links
    labels: list[int] = []

    def keep_labels(readings: Sequence[Any], *others: Any) -> Any:
        labels.extend(reading.logits.argmax() for reading in readings)
        return links(readings, *others)

    in_encoder = time_inside(pipe.model.get_ref("tok2vec"), "_func")
    with patch.object(pipe, "decode_links", keep_labels), in_encoder as encoder, running() as whole:
        docs = list(pipe.pipe(docs, batch_size=batch_size))
    f1 = 100 * score_docs(zip(gold, docs, strict=True))["rams_f"]
    return Run(whole.seconds - encoder.seconds, encoder.seconds, numpy.array(labels), f1)
