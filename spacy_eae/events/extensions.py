"""`doc._.triggers` and `doc._.events`: between users' Spans and the stored values."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..errors import EAEError
from .dep_tree import get_dep_tree, set_dep_tree
from .event import Argument, Event, Explanation
from .spans import find_covering_span
from .storage import EVENTS_KEY
from .stored import (
    ATTRIBUTES,
    Mention,
    Offsets,
    StoredEvent,
    check_attributes,
    get_stored_events,
    make_mention,
    store_events,
)
from .triggers import get_stored_triggers, inherit_fields, store_triggers


def get_triggers(doc: Doc) -> tuple[Span, ...]:
    """Read `doc._.triggers`."""
    triggers = get_stored_triggers(doc) or ()
    return tuple(find_covering_span(doc, *t.key) for t in triggers if t.start < t.end)


def set_triggers(doc: Doc, triggers: Iterable[Span]) -> None:
    """Write `doc._.triggers`. One that was there before keeps its score and its origin."""
    given = [_check_trigger(doc, span) for span in triggers]
    store_triggers(doc, inherit_fields(doc, given, get_stored_triggers(doc) or ()))


def get_events(doc: Doc) -> tuple[Event, ...] | None:
    """Read `doc._.events`."""
    events = get_stored_events(doc)
    if events is None:
        return None
    return tuple(
        Event(
            find_covering_span(doc, *event.trigger.key),
            [_make_argument(doc, argument) for argument in event.arguments],
            event.trigger.score,
            predicted=event.trigger.predicted,
            **event.attributes | {"time": _find_span(doc, event.time)},
        )
        for event in events
    )


def _find_span(doc: Doc, offsets: Offsets | None) -> Any:
    return None if offsets is None else find_covering_span(doc, *offsets)


def _make_argument(doc: Doc, mention: Mention) -> Argument:
    def find_words(starts: Sequence[int]) -> tuple[Token, ...]:
        return tuple(
            dict.fromkeys(find_covering_span(doc, start, start + 1)[0] for start in starts)
        )

    why = mention.explanation
    explanation = Explanation(find_words(why["path"]), find_words(why["kept"])) if why else None
    return Argument(
        find_covering_span(doc, *mention.offsets),
        mention.label,
        mention.score,
        explanation,
        phrase=_find_span(doc, mention.phrase),
        referent=_find_span(doc, mention.referent),
    )


def set_events(doc: Doc, events: Iterable[Event] | None) -> None:
    """Write `doc._.events`. None makes the Doc unannotated."""
    if events is None:
        doc.spans.pop(EVENTS_KEY, None)
    else:
        store_events(doc, [_check_event(doc, event) for event in events])


def _check_event(doc: Doc, event: Event) -> StoredEvent:
    if not isinstance(event, Event):
        raise EAEError(f"doc._.events takes spacy_eae.Event objects, not {event!r:.60}.")
    arguments = []
    for argument in event.arguments:
        span = _check_span(doc, argument.span)
        if not argument.role or not isinstance(argument.role, str):
            raise EAEError(f"The argument {span.text!r} needs a role: Argument(span, 'Attacker').")
        why = argument.explanation
        starts = why and {name: [word.idx for word in words] for name, words in vars(why).items()}
        mention = make_mention(span, argument.role, argument.score, explanation=starts)
        phrase, referent = (_find_offsets(doc, s) for s in (argument.phrase, argument.referent))
        # `dataclasses.replace` can give an argument a new span beside its old phrase.
        widens = phrase and phrase != mention.offsets and mention.lies_within(phrase)
        arguments.append(replace(mention, phrase=phrase if widens else None, referent=referent))
    trigger = _check_trigger(doc, event.trigger, event.score)
    attributes = {name: getattr(event, name) for name in ATTRIBUTES}
    attributes["time"] = _find_offsets(doc, event.time)
    trigger = replace(trigger, predicted=bool(event.predicted))
    return check_attributes(StoredEvent(trigger, arguments, **attributes))


def _find_offsets(doc: Doc, span: Span | None) -> Offsets | None:
    return None if span is None else make_mention(_check_span(doc, span), "").offsets


def _check_trigger(doc: Doc, span: Span, score: float | None = None) -> Mention:
    if not _check_span(doc, span).label_:
        raise EAEError(
            f"The trigger {span.text!r} has no event type. Give it as the span's label: "
            f"Span(doc, {span.start}, {span.end}, label='Attack')."
        )
    return make_mention(span, span.label_, score)


def _check_span(doc: Doc, span: Span) -> Span:
    if not isinstance(span, Span) or not len(span):
        raise EAEError(f"Expected a Span of one token or more, like doc[2:3], not {span!r:.60}.")
    if span.doc is not doc and span.doc.text != doc.text:
        raise EAEError(f"The span {span.text!r} belongs to a Doc with another text.")
    return span


def register_extensions(needed: Sequence[str] = ("triggers", "events")) -> None:
    """Add our extensions. Another program's are left alone, and are an error if `needed`."""
    ours: dict[str, Any] = {
        "triggers": (get_triggers, set_triggers),
        "events": (get_events, set_events),
        "dep_tree": (get_dep_tree, set_dep_tree),
    }
    for name in needed:
        if Doc.has_extension(name) and Doc.get_extension(name)[2:] != ours[name]:
            raise EAEError(
                f"Another plugin has registered doc._.{name}, and spacy-eae will not overwrite "
                f"it. Rename that extension, or call Doc.remove_extension('{name}') first."
            )
    for name, (getter, setter) in ours.items():
        if not Doc.has_extension(name):
            Doc.set_extension(name, getter=getter, setter=setter)
