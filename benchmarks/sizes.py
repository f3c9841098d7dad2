"""The small ready-made pipeline beside the base one: speed, start-up and memory."""

import subprocess
import sys
from collections.abc import Sequence
from statistics import median

from spacy.language import Language
from spacy.tokens import Doc

from spacy_eae.components.hmp.nn.network import HmpNetwork
from spacy_eae.encoder.transformer import Transformer
from spacy_eae.events.inputs import copy_tokens_and_triggers
from spacy_eae.events.stored import get_stored_events
from spacy_eae.loading import SIZES
from spacy_eae.loading.ready_made import load

from .inputs import DETECTOR, HMP, Inputs
from .measuring import Figures, running, time_inside
from .papers_hmp import merge_adapters, papers_way

REPEATS = 3
# The papers' way pads every event to one size, so a few events give its rate.
BASELINE_EVENTS = 20
OTHERS = [DETECTOR, "event_resolver"]
FIRST_RESULT = """
import re, sys, spacy_eae
assert spacy_eae.load(size=sys.argv[1])("Police arrested two men in Aleppo on Monday.")._.events
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def measure(inputs: Inputs) -> Figures:
    """The sizes take turns, and each figure is the median of its turns."""
    gold = inputs.docs("wikievents", "test")
    texts, pipelines = [doc.text for doc in gold], {size: load(size=size) for size in SIZES}
    for nlp in pipelines.values():
        nlp(texts[0])
    turns: dict[str, list[dict[str, float]]] = {size: [] for size in SIZES}
    for size in list(SIZES) * REPEATS:
        nlp = pipelines[size]
        rates = {"gold triggers a second": _rate_events(nlp, gold)}
        turns[size].append(_time_articles(nlp, texts) | rates | _time_first_result(size))
    base, small = (
        {name: median(turn[name] for turn in own) for name in own[0]} for own in turns.values()
    )
    figures: Figures = {}
    for name in base:
        figures |= {f"{name}: base": base[name], f"{name}: small": small[name]}
        figures[f"{name}: small over base"] = small[name] / base[name]
    baseline = figures["gold triggers a second: the papers' way"] = _rate_baseline(gold)
    for size, own in (("base", base), ("small", small)):
        figures[f"{size} over the papers' way"] = own["gold triggers a second"] / baseline
    figures["small: times the seconds for a tenth of the text"] = _grow(pipelines["small"], texts)
    return figures


def _time_articles(nlp: Language, texts: Sequence[str]) -> dict[str, float]:
    with (
        time_inside(Transformer, "embed", "forward") as encoding,
        time_inside(HmpNetwork, "decode_table") as decoding,
        running() as whole,
    ):
        events = sum(len(get_stored_events(doc) or ()) for doc in nlp.pipe(texts))
    inside = encoding.seconds + decoding.seconds
    return {
        "articles a second": len(texts) / whole.seconds,
        "events found in an article": events / len(texts),
        "% of time outside the encoder": 100 * (1 - inside / whole.seconds),
    }


def _rate_events(nlp: Language, gold: Sequence[Doc]) -> float:
    docs = list(map(copy_tokens_and_triggers, gold))
    with running() as clock:
        events = sum(len(get_stored_events(doc) or ()) for doc in nlp.pipe(docs, disable=OTHERS))
    return events / clock.seconds


def _rate_baseline(gold: Sequence[Doc]) -> float:
    nlp = load(exclude=OTHERS, config={f"components.{HMP}.model.precision": "float32"})
    merge_adapters(nlp.get_pipe(HMP).network)  # type: ignore[attr-defined]
    docs, events = [], 0
    for doc in gold:
        docs.append(doc)
        events += len(get_stored_events(doc) or ())
        if events >= BASELINE_EVENTS:
            break
    with papers_way():
        return _rate_events(nlp, docs)


def _time_first_result(size: str) -> dict[str, float]:
    with running() as clock:
        kilobytes = int(subprocess.check_output([sys.executable, "-c", FIRST_RESULT, size]))
    return {
        "seconds to a first result": clock.seconds,
        "GB to a first result": 1024 * kilobytes / 1e9,
    }


def _grow(nlp: Language, texts: Sequence[str]) -> float:
    """Time all the texts as one document, against the mean of its tenths."""
    whole = "\n\n".join(texts)
    with running() as each:
        for i in range(10):
            nlp(whole[len(whole) * i // 10 : len(whole) * (i + 1) // 10])
    with running() as once:
        nlp(whole)
    return 10 * once.seconds / each.seconds
