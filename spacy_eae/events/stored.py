"""Events as plain values with character offsets, which is how a Doc and the components hold them.

They are stored by the names of their fields. A new field gets a default, and a step in
`STORED_FORMATS` that changes nothing, so that older releases refuse what they would misread.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import EAEError
from ..migrations import Values
from .dates import is_iso_date
from .event import FACTUALITIES
from .storage import EVENTS_KEY, get_stored_values, store_values

Offsets = tuple[int, int]
ATTRIBUTES = ("factuality", "time", "date", "group")
# The largest whole number that JavaScript and spreadsheets keep exactly is a little more.
MAX_GROUP = 10**15


def _make_tuples(frozen: object, *names: str) -> None:
    """Turn offsets back into tuples, since msgpack gives lists."""
    for name in names:
        if (offsets := getattr(frozen, name)) is not None:
            object.__setattr__(frozen, name, tuple(offsets))


@dataclass(frozen=True)
class Mention:
    """A mention is a stored trigger or argument. Its offsets stay exact even inside a token.

    start, end: Character offsets; the end is exclusive.
    label: A trigger's event type, or an argument's role.
    predicted: Whether a component found this trigger, or else a person or a rule set it.
    explanation: The first characters of the words on the `path`, and of the words `kept`.
    phrase, referent: An argument's, as in `Argument`. A phrase is wider than its argument.
    """

    start: int
    end: int
    label: str
    score: float | None = None
    _: KW_ONLY
    predicted: bool = False
    explanation: Mapping[str, Sequence[int]] | None = field(default=None, hash=False)
    phrase: Offsets | None = None
    referent: Offsets | None = None

    def __post_init__(self) -> None:
        _make_tuples(self, "phrase", "referent")

    @property
    def offsets(self) -> Offsets:
        return self.start, self.end

    @property
    def key(self) -> tuple[int, int, str]:
        """Two mentions with the same key say the same, whatever their scores."""
        return self.start, self.end, self.label

    def lies_within(self, offsets: Offsets) -> bool:
        """Tell whether a range of characters holds the whole mention."""
        return offsets[0] <= self.start and self.end <= offsets[1]

    def shift(self, by: int) -> "Mention":
        """Return the mention moved by some characters, less what may lie outside an excerpt."""
        why = self.explanation and {
            name: [start + by for start in starts] for name, starts in self.explanation.items()
        }
        start, end = self.start + by, self.end + by
        return replace(self, start=start, end=end, explanation=why, phrase=None, referent=None)

    def to_dict(self) -> Values:
        """Return the fields that are set, by name."""
        return {name: v for name, v in vars(self).items() if v is not None and v is not False}


@dataclass(frozen=True)
class StoredEvent:
    """A stored event is a trigger with its arguments, and the other fields of an `Event`."""

    trigger: Mention
    arguments: Sequence[Mention] = ()
    _: KW_ONLY
    factuality: str | None = None
    time: Offsets | None = None
    date: str | None = None
    group: int | None = None

    def __post_init__(self) -> None:
        _make_tuples(self, "time")

    @property
    def attributes(self) -> Values:
        """The attributes are those of `ATTRIBUTES` that are set."""
        return {name: value for name in ATTRIBUTES if (value := getattr(self, name)) is not None}

    @property
    def mentions(self) -> list[Mention]:
        return [self.trigger, *self.arguments]

    def map_mentions(self, change: Callable[[Mention], Mention]) -> "StoredEvent":
        """Return the event with each mention changed, and all its other fields as they are."""
        arguments = list(map(change, self.arguments))
        return replace(self, trigger=change(self.trigger), arguments=arguments)


@dataclass(frozen=True)
class CandidateStats:
    """Candidate stats tell the scorer what a component that labels candidates looked at.

    candidates: For each trigger, the offsets of the `trigger` and of its candidate `spans`. Spans
        that HMP proposes also have `scores`.
    off_path, kept: Over all pairs, the words off the path, and those of them that pruning kept.
    """

    candidates: Sequence[Mapping[str, Any]] = ()
    off_path: int = 0
    kept: int = 0


def make_mention(span: Span, label: str, score: float | None = None, **others: Any) -> Mention:
    """Make the stored form of a span, without any whitespace tokens at its edges."""
    words = [token for token in span if not token.is_space] or span
    score = None if score is None else float(score)
    return Mention(words[0].idx, words[-1].idx + len(words[-1]), label, score, **others)


def store_events(doc: Doc, events: Iterable[StoredEvent]) -> None:
    """Replace a Doc's events, and put them in trigger order."""
    rows = [
        {"trigger": event.trigger.to_dict(), "arguments": [a.to_dict() for a in event.arguments]}
        | event.attributes
        for event in sorted(events, key=lambda event: event.trigger.offsets)
    ]
    store_values(doc, EVENTS_KEY, events=rows)


def get_stored_events(doc: Doc) -> list[StoredEvent] | None:
    """Return a Doc's events in trigger order, or None if it is unannotated."""
    if (rows := get_stored_values(doc, EVENTS_KEY).get("events")) is None:
        return None
    return [
        StoredEvent(
            Mention(**row["trigger"]),
            [Mention(**fields) for fields in row["arguments"]],
            **{name: row.get(name) for name in ATTRIBUTES},
        )
        for row in rows
    ]


def check_attributes(event: StoredEvent) -> StoredEvent:
    """Return the event, unless its factuality, its date or its group is no such thing."""
    if event.factuality not in (None, *FACTUALITIES):
        raise EAEError(f"factuality is {event.factuality!r:.40}; give one of {FACTUALITIES}.")
    if event.date is not None and not is_iso_date(event.date):
        raise EAEError(
            f"date is {event.date!r:.40}; write it as '2012-03-06', '2012-03' or '2012'."
        )
    if event.group is not None and not (type(event.group) is int and 0 <= event.group < MAX_GROUP):
        raise EAEError(f"group is {event.group!r:.40}; give a whole number, from 0.")
    return event


def keep_attributes(events: Iterable[StoredEvent], doc: Doc) -> list[StoredEvent]:
    """Give new events the attributes of the Doc's present ones with the same trigger and type."""
    earlier = defaultdict(list)
    for event in reversed(get_stored_events(doc) or ()):
        earlier[event.trigger.key].append(event)
    return [replace(e, **(earlier[e.trigger.key] or [e]).pop().attributes) for e in events]


def store_candidate_stats(doc: Doc, stats: CandidateStats) -> None:
    """Add the stats to the Doc's events, so that they go when those are replaced."""
    doc.spans[EVENTS_KEY].attrs["candidate_stats"] = dict(vars(stats))


def get_candidate_stats(doc: Doc) -> CandidateStats | None:
    """Return the stats that came with the Doc's events, if any did."""
    values = get_stored_values(doc, EVENTS_KEY).get("candidate_stats")
    return None if values is None else CandidateStats(**values)
