"""A Doc's triggers: the spans of `doc.spans["triggers"]`, which users and other components edit."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from spacy.tokens import Doc

from ..migrations import Values
from .spans import CharOffsetSpanGroup, find_covering_span, read_char_spans
from .storage import NEIGHBOURS_KEY, STORED_FORMATS, TRIGGERS_KEY, get_stored_values
from .stored import Mention, get_stored_events


def store_triggers(doc: Doc, triggers: Sequence[Mention]) -> None:
    """Replace a Doc's triggers. Their scores go to the group's attrs, where spancat puts its."""
    spans = [find_covering_span(doc, *trigger.key) for trigger in triggers]
    # The list says whose each score is, since a user may add to the group or take from it.
    values: Values = {"triggers": [trigger.to_dict() for trigger in triggers]}
    if any(trigger.score is not None for trigger in triggers):
        values["scores"] = [trigger.score for trigger in triggers]
    attrs = STORED_FORMATS[TRIGGERS_KEY].stamp(values)
    doc.spans[TRIGGERS_KEY] = CharOffsetSpanGroup(doc, name=TRIGGERS_KEY, spans=spans, attrs=attrs)


def get_stored_triggers(doc: Doc) -> list[Mention] | None:
    """Return a Doc's triggers, or None if it lacks their span group."""
    if TRIGGERS_KEY not in doc.spans:
        return None
    triggers = [
        Mention(span.start_char, span.end_char, doc.vocab.strings[span.label])
        for span in read_char_spans(doc.spans[TRIGGERS_KEY])
    ]
    values = get_stored_values(doc, TRIGGERS_KEY)
    known = [Mention(**fields) for fields in values.get("triggers", ())]
    scores = [None if score is None else float(score) for score in values.get("scores", ())]
    if len(scores) != len(known) and 0 < len(scores) <= len(triggers):
        # Another component's scores go by position, which only appending leaves as it is.
        scored = zip(triggers, scores, strict=False)
        known = [replace(trigger, predicted=score is not None) for trigger, score in scored]
    if len(scores) != len(known):
        scores = [None] * len(known)
    known = [replace(trigger, score=score) for trigger, score in zip(known, scores, strict=True)]
    return inherit_fields(doc, triggers, known)


def inherit_fields(doc: Doc, triggers: list[Mention], earlier: Sequence[Mention]) -> list[Mention]:
    """Give each trigger the score and the origin of an earlier one with its tokens and type."""
    if all(trigger.score is None and not trigger.predicted for trigger in earlier):
        return triggers

    def key(trigger: Mention) -> tuple[int, int, str]:
        span = doc.char_span(*trigger.offsets, alignment_mode="expand")
        return (span.start, span.end, trigger.label) if span else trigger.key

    matches = defaultdict(list)
    for trigger in reversed(earlier):
        matches[key(trigger)].append(trigger)
    return [replace((matches[key(t)] or [t]).pop(), start=t.start, end=t.end) for t in triggers]


def get_gold_triggers(doc: Doc) -> list[Mention] | None:
    """Return the triggers of a Doc's events, or else its bare ones; None if it has neither."""
    events = get_stored_events(doc)
    if events is not None:
        neighbours = get_stored_values(doc, NEIGHBOURS_KEY).get("triggers", ())
        return [*(event.trigger for event in events), *(Mention(**row) for row in neighbours)]
    triggers = get_stored_triggers(doc)
    return triggers and [trigger for trigger in triggers if trigger.start < trigger.end]


def hold_triggers_by_offsets(doc: Doc) -> None:
    """Let triggers that another component wrote survive retokenizing, as ours do."""
    if not isinstance(triggers := doc.spans[TRIGGERS_KEY], CharOffsetSpanGroup):
        doc.spans[TRIGGERS_KEY] = CharOffsetSpanGroup.of(triggers)
