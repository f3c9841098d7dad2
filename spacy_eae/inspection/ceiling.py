"""The share of gold arguments that a model could find at best, and what costs it the rest."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from spacy.tokens import Doc

from ..components.extractor import Reach
from ..events.spans import find_covering_span
from ..events.stored import StoredEvent, get_stored_events

CAUSES = {
    "label": "its type or role is not in the ontology",
    "tokens": "it begins or ends inside a token",
    "window": "it lies outside the window",
    "length": "it is longer than max_span",
    "slots": "its role has too few slots",
}


def measure_ceiling(docs: Sequence[Doc], reach: Reach) -> dict[str, Any]:
    """Measure the best recall. A lost argument counts under the first of CAUSES that holds."""
    lost, total = Counter(dict.fromkeys(CAUSES, 0)), 0
    for doc in docs:
        events = get_stored_events(doc) or []
        total += sum(len(event.arguments) for event in events)
        known = [event for event in events if event.trigger.label in reach.ontology]
        lost["label"] += sum(
            len(e.arguments) for e in events if e.trigger.label not in reach.ontology
        )
        windows = reach.find_windows(doc, [event.trigger for event in known])
        for event, window in zip(known, windows, strict=True):
            lost.update(_losses(doc, event, window, reach))
    return {"recall": 1 - lost.total() / total if total else None, "lost": dict(lost)}


def _losses(doc: Doc, event: StoredEvent, window: tuple[int, int], reach: Reach) -> Iterator[str]:
    event_type = reach.ontology[event.trigger.label]
    filled: Counter[str] = Counter()
    # One prediction earns all the repeats of an argument.
    for (start, end, role), repeats in Counter(a.key for a in event.arguments).most_common():
        span = find_covering_span(doc, start, end)
        faults = {
            "label": reach.limits_roles and role not in event_type.roles,
            "tokens": (span.start_char, span.end_char) != (start, end)
            or span[0].is_space
            or span[-1].is_space,
            "window": start < window[0] or window[1] < end,
            "length": reach.limits_length
            and sum(not t.is_space for t in span) > event_type.max_span,
            "slots": reach.limits_roles and filled[role] >= event_type.roles.get(role, 0),
        }
        cause = next(filter(faults.get, CAUSES), None)
        filled[role] += cause is None
        yield from [cause] * repeats if cause else ()
