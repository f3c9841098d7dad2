"""The plain values that we keep on a Doc: their keys, and the formats of each."""

from collections.abc import Callable, Sequence
from typing import Any

from spacy.tokens import Doc, SpanGroup

from ..migrations import Format, Values

EVENTS_KEY = "spacy_eae.events"
TRIGGERS_KEY = "triggers"
RECORD_KEY = "spacy_eae.record"
TREE_KEY = "spacy_eae.dep_tree"
# In a training passage, the triggers of events that belong to other passages.
NEIGHBOURS_KEY = "spacy_eae.neighbours"


def _name_mention(row: Sequence[Any]) -> Values:
    named = dict(zip(("start", "end", "label", "score", "explanation"), row, strict=False))
    if named.get("explanation") is not None:
        named["explanation"] = dict(zip(("path", "kept"), named["explanation"], strict=True))
    return named


def _name_trigger(row: Sequence[Any]) -> Values:
    trigger = _name_mention(row)
    return trigger | {"predicted": trigger.get("score") is not None}


def _name_event_fields(old: Values) -> Values:
    """Upgrade format 1, which held events as lists by position."""
    new: Values = {}
    new["events"] = [
        {"trigger": _name_trigger(trigger), "arguments": list(map(_name_mention, arguments))}
        for trigger, arguments in old["events"]
    ]
    if "search" in old:
        offered, off_path, kept = old["search"]
        candidates = [{"trigger": trigger, "spans": spans} for trigger, *spans in offered]
        new["candidate_stats"] = {"candidates": candidates, "off_path": off_path, "kept": kept}
    return new


def _mark_predicted_triggers(old: Values) -> Values:
    """Upgrade format 1. There, as in spancat's groups, a score marks a predicted trigger."""
    pairs = zip(old.get("scored", ()), old.get("scores", ()), strict=False)
    return old | {"triggers": [_name_trigger([*row, score]) for row, score in pairs]}


_STEPS: dict[str, list[Callable[[Values], Values]]] = {
    # Format 3 may have the fields of event_resolver, and a record's format 2 its date.
    # A record's format 3 may have clusters.
    EVENTS_KEY: [_name_event_fields, dict],
    TRIGGERS_KEY: [_mark_predicted_triggers],
    RECORD_KEY: [dict, dict],
    TREE_KEY: [],
    NEIGHBOURS_KEY: [lambda old: {"triggers": list(map(_name_mention, old["triggers"]))}],
}
STORED_FORMATS = {
    key: Format(f"This Doc's '{key}'", steps, key="version") for key, steps in _STEPS.items()
}


def store_values(doc: Doc, key: str, **values: Any) -> None:
    """Keep plain values on a Doc, in place of those under `key`.

    A SpanGroup's attrs survive a default DocBin, and spaCy drops them when it joins or cuts
    Docs, so offsets in them are never shifted.
    """
    doc.spans[key] = SpanGroup(doc, name=key, attrs=STORED_FORMATS[key].stamp(values))


def get_stored_values(doc: Doc, key: str) -> Values:
    """Return the values under `key` in the current format, or an empty dict if there are none."""
    attrs = doc.spans[key].attrs if key in doc.spans else {}
    return STORED_FORMATS[key].upgrade(attrs) if attrs else {}
