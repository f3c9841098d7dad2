"""Events and triggers, and how a Doc holds them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, SpanGroup

from .anchors import AnchoredGroup, anchors, covering_span
from .errors import EAEError

TRIGGERS_KEY = "triggers"
EVENTS_KEY = "spacy_eae.events"
STORAGE_VERSION = 1


@dataclass(frozen=True)
class Argument:
    """A span that fills a role of an event, with a score from 0 to 1 if it was predicted."""

    span: Span
    role: str
    score: float | None = None


@dataclass(frozen=True)
class Event:
    """A trigger, whose label is the event type, with its arguments."""

    trigger: Span
    arguments: Sequence[Argument] = ()
    score: float | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "arguments", tuple(self.arguments))

    @property
    def type(self) -> str:
        return self.trigger.label_

    def spans(self, role: str) -> tuple[Span, ...]:
        """The spans that fill `role`; empty if it is unfilled."""
        return tuple(argument.span for argument in self.arguments if argument.role == role)


class Mention(NamedTuple):
    """A stored trigger or argument: character offsets, and its event type or role."""

    start: int
    end: int
    label: str
    score: float | None = None


class StoredEvent(NamedTuple):
    """An event as plain values. Its offsets stay exact even where they cut a token."""

    trigger: Mention
    arguments: Sequence[Mention] = ()


def store(doc: Doc, key: str, **values: Any) -> None:
    """Keep plain values on a Doc.

    A SpanGroup's attrs survive a default DocBin, and spaCy drops them when it joins or cuts
    Docs, so offsets in them are never shifted.
    """
    doc.spans[key] = SpanGroup(doc, name=key, attrs={"version": STORAGE_VERSION, **values})


def stored(doc: Doc, key: str) -> dict[str, Any]:
    """What `store` kept under `key`; empty if nothing."""
    values = doc.spans[key].attrs if key in doc.spans else {}
    if values and values.get("version") != STORAGE_VERSION:
        raise EAEError(
            f"This Doc holds '{key}' in format {values.get('version')}, and this release reads "
            f"format {STORAGE_VERSION}. Upgrade spacy-eae."
        )
    return values


def store_events(doc: Doc, events: Iterable[StoredEvent]) -> None:
    ordered = sorted(events, key=lambda event: event.trigger[:2])
    rows = [[list(event.trigger), [list(arg) for arg in event.arguments]] for event in ordered]
    store(doc, EVENTS_KEY, events=rows)


def stored_events(doc: Doc) -> list[StoredEvent] | None:
    """The Doc's events in trigger order, or None if it is unannotated."""
    rows = stored(doc, EVENTS_KEY).get("events")
    if rows is None:
        return None
    return [StoredEvent(Mention(*head), [Mention(*arg) for arg in args]) for head, args in rows]


def store_triggers(doc: Doc, triggers: Sequence[Mention]) -> None:
    scores = [trigger.score for trigger in triggers]
    doc.spans[TRIGGERS_KEY] = AnchoredGroup(
        doc,
        name=TRIGGERS_KEY,
        spans=[covering_span(doc, t.start, t.end, t.label) for t in triggers],
        attrs={"scores": scores} if any(score is not None for score in scores) else {},
    )


def stored_triggers(doc: Doc) -> list[Mention] | None:
    """The Doc's triggers, scored as spancat scores spans, or None if it lacks the key."""
    if TRIGGERS_KEY not in doc.spans:
        return None
    group = doc.spans[TRIGGERS_KEY]
    scores = group.attrs.get("scores", ())
    if len(scores) != len(group):
        scores = [None] * len(group)
    return [
        Mention(a.start_char, a.end_char, doc.vocab.strings[a.label], _plain(score))
        for a, score in zip(anchors(group), scores, strict=True)
    ]


def anchor_triggers(doc: Doc) -> None:
    """Let triggers that another component wrote survive retokenizing, as ours do."""
    doc.spans[TRIGGERS_KEY] = AnchoredGroup.of(doc.spans[TRIGGERS_KEY])


def mention_of(span: Span, label: str, score: float | None = None) -> Mention:
    return Mention(span.start_char, span.end_char, label, _plain(score))


def _plain(score: float | None) -> float | None:
    return None if score is None else float(score)


def without_arguments(doc: Doc) -> Doc:
    """A fresh Doc with the tokens and triggers of an annotated one: a component's input."""
    words, spaces = [t.text for t in doc], [bool(t.whitespace_) for t in doc]
    bare = Doc(doc.vocab, words=words, spaces=spaces)
    store_triggers(bare, [event.trigger for event in stored_events(doc) or ()])
    return bare


def get_triggers(doc: Doc) -> tuple[Span, ...]:
    triggers = stored_triggers(doc) or ()
    return tuple(covering_span(doc, t.start, t.end, t.label) for t in triggers if t.start < t.end)


def set_triggers(doc: Doc, triggers: Iterable[Span]) -> None:
    store_triggers(doc, [_checked_trigger(doc, span) for span in triggers])


def get_events(doc: Doc) -> tuple[Event, ...] | None:
    events = stored_events(doc)
    if events is None:
        return None
    return tuple(
        Event(
            covering_span(doc, trigger.start, trigger.end, trigger.label),
            [Argument(covering_span(doc, a.start, a.end), a.label, a.score) for a in arguments],
            trigger.score,
        )
        for trigger, arguments in events
    )


def set_events(doc: Doc, events: Iterable[Event] | None) -> None:
    if events is None:
        doc.spans.pop(EVENTS_KEY, None)
    else:
        store_events(doc, [_checked_event(doc, event) for event in events])


def _checked_event(doc: Doc, event: Event) -> StoredEvent:
    if not isinstance(event, Event):
        raise EAEError(f"doc._.events takes spacy_eae.Event objects, not {event!r:.60}.")
    arguments = []
    for argument in event.arguments:
        span = _checked_span(doc, argument.span)
        if not argument.role or not isinstance(argument.role, str):
            raise EAEError(f"The argument {span.text!r} needs a role: Argument(span, 'Attacker').")
        arguments.append(mention_of(span, argument.role, argument.score))
    return StoredEvent(_checked_trigger(doc, event.trigger, event.score), arguments)


def _checked_trigger(doc: Doc, span: Span, score: float | None = None) -> Mention:
    if not _checked_span(doc, span).label_:
        raise EAEError(
            f"The trigger {span.text!r} has no event type. Give it as the span's label: "
            f"Span(doc, {span.start}, {span.end}, label='Attack')."
        )
    return mention_of(span, span.label_, score)


def _checked_span(doc: Doc, span: Span) -> Span:
    if not isinstance(span, Span) or not len(span):
        raise EAEError(f"Expected a Span of one token or more, like doc[2:3], not {span!r:.60}.")
    if span.doc is not doc and span.doc.text != doc.text:
        raise EAEError(f"The span {span.text!r} belongs to a Doc with another text.")
    return span


def register_extensions() -> None:
    """Add `doc._.triggers` and `doc._.events`, unless another program holds either name."""
    ours: dict[str, Any] = {
        "triggers": (get_triggers, set_triggers),
        "events": (get_events, set_events),
    }
    for name, accessors in ours.items():
        if Doc.has_extension(name) and Doc.get_extension(name)[2:] != accessors:
            raise EAEError(
                f"Another plugin has registered doc._.{name}, and spacy-eae will not overwrite "
                f"it. Rename that extension, or call Doc.remove_extension('{name}') first."
            )
    for name, (getter, setter) in ours.items():
        if not Doc.has_extension(name):
            Doc.set_extension(name, getter=getter, setter=setter)
