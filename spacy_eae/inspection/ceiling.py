"""The share of gold arguments that a model could find at best, and what costs it the rest."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy
from spacy.tokens import Doc

from ..anchors import covering_span
from ..configuring.reading import extractor_settings
from ..events import Mention, StoredEvent, stored_events
from ..ontology import Ontology, learn_ontology, read_ontology

CAUSES = {
    "label": "its type or role is not in the ontology",
    "tokens": "it begins or ends inside a token",
    "window": "it lies outside the window",
    "length": "it is longer than max_span",
    "slots": "its role has too few slots",
}

# For each trigger of a Doc, the characters that its window shows.
Windows = Callable[[Doc, Sequence[Mention]], list[tuple[int, int]]]


@dataclass(frozen=True)
class Reach:
    ontology: Ontology
    windows: Windows
    limits_length: bool = True
    limits_roles: bool = True


def reach_of(train: Sequence[Doc], config: Path | None) -> Reach:
    """With no config, that of a model which reads each document whole."""
    if config is None:
        return Reach(learn_ontology(train, {}), _whole)
    settings, ontology_path = extractor_settings(config)
    ontology = learn_ontology(train, read_ontology(ontology_path) if ontology_path else {})
    if settings["factory"] == "hmp_argument_extractor":
        return Reach(ontology, _piece_windows(settings, ontology))
    windows = partial(_token_windows, settings["context"], settings["sentences"])
    return Reach(ontology, windows, False, settings["decoding"] == "constrained")


def ceiling(docs: Sequence[Doc], reach: Reach) -> dict[str, Any]:
    """An argument that is lost counts under the first of CAUSES that holds."""
    lost, total = Counter(dict.fromkeys(CAUSES, 0)), 0
    for doc in docs:
        events = stored_events(doc) or []
        total += sum(len(event.arguments) for event in events)
        known = [event for event in events if event.trigger.label in reach.ontology]
        lost["label"] += sum(
            len(e.arguments) for e in events if e.trigger.label not in reach.ontology
        )
        windows = reach.windows(doc, [event.trigger for event in known])
        for event, window in zip(known, windows, strict=True):
            lost.update(_losses(doc, event, window, reach))
    return {"recall": 1 - lost.total() / total if total else None, "lost": dict(lost)}


def _losses(doc: Doc, event: StoredEvent, window: tuple[int, int], reach: Reach) -> Iterator[str]:
    own = reach.ontology[event.trigger.label]
    filled: Counter[str] = Counter()
    # One prediction earns all the repeats of an argument.
    for (start, end, role), repeats in Counter(a[:3] for a in event.arguments).most_common():
        span = covering_span(doc, start, end)
        faults = {
            "label": reach.limits_roles and role not in own.roles,
            "tokens": (span.start_char, span.end_char) != (start, end)
            or span[0].is_space
            or span[-1].is_space,
            "window": start < window[0] or window[1] < end,
            "length": reach.limits_length and sum(not t.is_space for t in span) > own.max_span,
            "slots": reach.limits_roles and filled[role] >= own.roles.get(role, 0),
        }
        cause = next(filter(faults.get, CAUSES), None)
        filled[role] += cause is None
        yield from [cause] * repeats if cause else ()


def _whole(doc: Doc, triggers: Sequence[Mention]) -> list[tuple[int, int]]:
    return [(0, len(doc.text))] * len(triggers)


def _token_windows(
    context: int, sentences: int | None, doc: Doc, triggers: Sequence[Mention]
) -> list[tuple[int, int]]:
    from ..layers.pairs import TreeCutter

    # Any tree will do, as it has no say in where a window lies.
    tokens = numpy.arange(len(doc))
    cut = TreeCutter(doc, tokens * 0, tokens, context, sentences)
    windows = [cut(covering_span(doc, trigger.start, trigger.end)) for trigger in triggers]
    spans = [doc[window.first : window.first + len(window)] for window in windows]
    return [(span.start_char, span.end_char) for span in spans]


def _piece_windows(settings: dict[str, Any], ontology: Ontology) -> Windows:
    # These import torch, which the other commands on corpora start without.
    from ..layers.prompts import build_prompt
    from ..layers.windows import WindowCutter
    from ..nn.checkpoint import fetch_tokenizer

    tokenizer = fetch_tokenizer(settings["model"]["encoder"])
    prompts = {name: build_prompt(name, own, tokenizer) for name, own in ontology.items()}
    sizes = (settings[key] for key in ("context", "max_pieces", "multi_event_inference"))
    cut = WindowCutter(tokenizer, prompts, *sizes)

    def windows(doc: Doc, triggers: Sequence[Mention]) -> list[tuple[int, int]]:
        shown = {
            row.event: (window.chars[0][0], window.chars[-1][1])
            for window in cut(0, doc, triggers)
            for row in window.rows
        }
        return [shown.get(event, (0, 0)) for event in range(len(triggers))]

    return windows
