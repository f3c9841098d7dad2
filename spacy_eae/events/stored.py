"""Events as plain values with character offsets, which is how a Doc and the components hold them.

They are stored by the names of their fields. A new field gets a default, and a step in
`STORED_FORMATS` that changes nothing, so that older releases refuse what they would misread.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from spacy.tokens import Doc, Span

from ..migrations import Values
from .storage import EVENTS_KEY, get_stored_values, store_values

Offsets = tuple[int, int]


@dataclass(frozen=True)
class Mention:
    """A mention is a stored trigger or argument. Its offsets stay exact even inside a token.

    start, end: Character offsets; the end is exclusive.
    label: A trigger's event type, or an argument's role.
    predicted: Whether a component found this trigger, or else a person or a rule set it.
    explanation: The first characters of the words on the `path`, and of the words `kept`.
    """

    start: int
    end: int
    label: str
    score: float | None = None
    _: KW_ONLY
    predicted: bool = False
    explanation: Mapping[str, Sequence[int]] | None = field(default=None, hash=False)

    @property
    def offsets(self) -> Offsets:
        return self.start, self.end

    @property
    def key(self) -> tuple[int, int, str]:
        """Two mentions with the same key say the same, whatever their scores."""
        return self.start, self.end, self.label

    def shift(self, by: int) -> "Mention":
        """Return the mention with all its offsets moved by some characters."""
        why = self.explanation and {
            name: [start + by for start in starts] for name, starts in self.explanation.items()
        }
        return replace(self, start=self.start + by, end=self.end + by, explanation=why)

    def to_dict(self) -> Values:
        """Return the fields that are set, by name."""
        return {name: v for name, v in vars(self).items() if v is not None and v is not False}


@dataclass(frozen=True)
class StoredEvent:
    """A stored event is a trigger with its arguments."""

    trigger: Mention
    arguments: Sequence[Mention] = ()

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

    candidates: For each trigger, the offsets of the `trigger` and of its candidate `spans`.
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
        for event in sorted(events, key=lambda event: event.trigger.offsets)
    ]
    store_values(doc, EVENTS_KEY, events=rows)


def get_stored_events(doc: Doc) -> list[StoredEvent] | None:
    """Return a Doc's events in trigger order, or None if it is unannotated."""
    if (rows := get_stored_values(doc, EVENTS_KEY).get("events")) is None:
        return None
    return [
        StoredEvent(Mention(**row["trigger"]), [Mention(**fields) for fields in row["arguments"]])
        for row in rows
    ]


def store_candidate_stats(doc: Doc, stats: CandidateStats) -> None:
    """Add the stats to the Doc's events, so that they go when those are replaced."""
    doc.spans[EVENTS_KEY].attrs["candidate_stats"] = dict(vars(stats))


def get_candidate_stats(doc: Doc) -> CandidateStats | None:
    """Return the stats that came with the Doc's events, if any did."""
    values = get_stored_values(doc, EVENTS_KEY).get("candidate_stats")
    return None if values is None else CandidateStats(**values)
