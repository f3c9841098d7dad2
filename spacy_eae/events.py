"""Events and triggers, and how a Doc holds them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from .anchors import AnchoredGroup, anchors, covering_span
from .dep_tree import get_dep_tree, set_dep_tree
from .errors import EAEError
from .storage import store, stored

TRIGGERS_KEY = "triggers"
EVENTS_KEY = "spacy_eae.events"
# In a training passage, the triggers of events that belong to other passages.
NEIGHBOURS_KEY = "spacy_eae.neighbours"


@dataclass(frozen=True)
class Explanation:
    """What `ot_pruned_eae` read: the path from trigger to argument, and the words kept off it."""

    path: tuple[Token, ...]
    kept: tuple[Token, ...]


@dataclass(frozen=True)
class Argument:
    """A span that fills a role of an event, with a score from 0 to 1 if it was predicted."""

    span: Span
    role: str
    score: float | None = None
    explanation: Explanation | None = None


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
    """A stored trigger or argument: character offsets, and its event type or role.

    explanation: The first characters of the path's words, and those of the words kept.
    """

    start: int
    end: int
    label: str
    score: float | None = None
    explanation: Sequence[Sequence[int]] | None = None


class StoredEvent(NamedTuple):
    """An event as plain values. Its offsets stay exact even where they cut a token."""

    trigger: Mention
    arguments: Sequence[Mention] = ()


def store_events(doc: Doc, events: Iterable[StoredEvent]) -> None:
    def row(mention: Mention) -> list[Any]:
        return list(mention[:-1] if mention.explanation is None else mention)

    ordered = sorted(events, key=lambda event: event.trigger[:2])
    rows = [[row(event.trigger), list(map(row, event.arguments))] for event in ordered]
    store(doc, EVENTS_KEY, events=rows)


def stored_events(doc: Doc) -> list[StoredEvent] | None:
    """The Doc's events in trigger order, or None if it is unannotated."""
    rows = stored(doc, EVENTS_KEY).get("events")
    if rows is None:
        return None
    return [StoredEvent(Mention(*head), [Mention(*arg) for arg in args]) for head, args in rows]


def store_triggers(doc: Doc, triggers: Sequence[Mention]) -> None:
    scores = [trigger.score for trigger in triggers]
    spans = [covering_span(doc, t.start, t.end, t.label) for t in triggers]
    # `scored` says whose each score is, since a user may add to the group or take from it.
    attrs = {"scores": scores, "scored": [[s.start_char, s.end_char, s.label_] for s in spans]}
    doc.spans[TRIGGERS_KEY] = AnchoredGroup(
        doc,
        name=TRIGGERS_KEY,
        spans=spans,
        attrs=attrs if any(score is not None for score in scores) else {},
    )


def stored_triggers(doc: Doc) -> list[Mention] | None:
    """The Doc's triggers, scored as spancat scores spans, or None if it lacks the key."""
    if TRIGGERS_KEY not in doc.spans:
        return None
    group = doc.spans[TRIGGERS_KEY]
    triggers = [
        Mention(a.start_char, a.end_char, doc.vocab.strings[a.label]) for a in anchors(group)
    ]
    scores, scored = list(map(_plain, group.attrs.get("scores", ()))), group.attrs.get("scored", ())
    if len(scored) != len(scores):
        # Another component's scores go by position, which only appending leaves as it is.
        scored = triggers[: len(scores)] if len(scores) <= len(triggers) else []
    earlier = [
        Mention(own[0], own[1], own[2], score) for own, score in zip(scored, scores, strict=False)
    ]
    return _with_scores(doc, triggers, earlier)


def _with_scores(doc: Doc, triggers: list[Mention], earlier: Sequence[Mention]) -> list[Mention]:
    """Give each trigger the score of an earlier one with its tokens and type."""
    if not earlier:
        return triggers

    def key(trigger: Mention) -> tuple[int, int, str]:
        span = doc.char_span(trigger.start, trigger.end, alignment_mode="expand")
        return (span.start, span.end, trigger.label) if span else trigger[:3]

    scores = defaultdict(list)
    for trigger in reversed(earlier):
        scores[key(trigger)].append(trigger.score)
    return [t._replace(score=(scores[key(t)] or [None]).pop()) for t in triggers]


def gold_triggers(doc: Doc) -> list[Mention] | None:
    """Those of the Doc's events, or else its bare triggers; None if it has neither."""
    events = stored_events(doc)
    if events is not None:
        neighbours = stored(doc, NEIGHBOURS_KEY).get("triggers", ())
        return [*(event.trigger for event in events), *(Mention(*row) for row in neighbours)]
    triggers = stored_triggers(doc)
    return triggers and [trigger for trigger in triggers if trigger.start < trigger.end]


def anchor_triggers(doc: Doc) -> None:
    """Let triggers that another component wrote survive retokenizing, as ours do."""
    if not isinstance(triggers := doc.spans[TRIGGERS_KEY], AnchoredGroup):
        doc.spans[TRIGGERS_KEY] = AnchoredGroup.of(triggers)


def mention_of(span: Span, label: str, score: float | None = None) -> Mention:
    """Make the stored form of a span, without any whitespace tokens at its edges."""
    words = [token for token in span if not token.is_space] or span
    return Mention(words[0].idx, words[-1].idx + len(words[-1]), label, _plain(score))


def _plain(score: float | None) -> float | None:
    return None if score is None else float(score)


def bare_copy(tokens: Doc | Span) -> Doc:
    """A fresh Doc with these tokens and nothing else."""
    return Doc(tokens.vocab, [t.text for t in tokens], [bool(t.whitespace_) for t in tokens])


def without_arguments(doc: Doc) -> Doc:
    """A fresh Doc with the tokens and triggers of an annotated one: a component's input."""
    bare = bare_copy(doc)
    store_triggers(bare, [event.trigger for event in stored_events(doc) or ()])
    return bare


def get_triggers(doc: Doc) -> tuple[Span, ...]:
    triggers = stored_triggers(doc) or ()
    return tuple(covering_span(doc, t.start, t.end, t.label) for t in triggers if t.start < t.end)


def set_triggers(doc: Doc, triggers: Iterable[Span]) -> None:
    given = [_checked_trigger(doc, span) for span in triggers]
    store_triggers(doc, _with_scores(doc, given, stored_triggers(doc) or ()))


def get_events(doc: Doc) -> tuple[Event, ...] | None:
    events = stored_events(doc)
    if events is None:
        return None
    return tuple(
        Event(
            covering_span(doc, trigger.start, trigger.end, trigger.label),
            [_argument(doc, argument) for argument in arguments],
            trigger.score,
        )
        for trigger, arguments in events
    )


def _argument(doc: Doc, mention: Mention) -> Argument:
    def words(starts: Sequence[int]) -> tuple[Token, ...]:
        return tuple(dict.fromkeys(covering_span(doc, start, start + 1)[0] for start in starts))

    explanation = Explanation(*map(words, mention.explanation)) if mention.explanation else None
    span = covering_span(doc, mention.start, mention.end)
    return Argument(span, mention.label, mention.score, explanation)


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
        mention = mention_of(span, argument.role, argument.score)
        if (why := argument.explanation) is not None:
            starts = [[word.idx for word in words] for words in (why.path, why.kept)]
            mention = mention._replace(explanation=starts)
        arguments.append(mention)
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
