"""A Doc as the page shows it: its text in segments, and its events as ranges of those."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc

from ..corpora.records import get_id_and_meta, get_record_date
from ..events.spans import find_covering_span
from ..events.stored import Mention, StoredEvent, get_stored_events
from ..events.triggers import get_stored_triggers
from ..scoring.arguments import pair_events

HIT, MISS, FALSE_ALARM = "hit", "miss", "false-alarm"


@dataclass
class Mark:
    """A mark is a trigger, an argument or a word of an explanation, with a verdict beside gold."""

    start: int
    end: int
    label: str = ""
    score: float | None = None
    verdict: str = ""
    path: list["Mark"] = field(default_factory=list)
    kept: list["Mark"] = field(default_factory=list)
    phrase: "Mark | None" = None
    referent: "Mark | None" = None


@dataclass
class EventRow:
    """A row is an event in the page's table."""

    trigger: Mark
    arguments: list[Mark]
    event: StoredEvent

    @property
    def doubt(self) -> str:
        """The doubt is the factuality of an event that is negated or possible, or else empty."""
        return "" if self.event.factuality == "actual" else self.event.factuality or ""


@dataclass
class Run:
    """A run is plain text, or one trigger or several that overlap, with their rows' numbers."""

    segments: list[str]
    rows: list[int]


class Article:
    """An article is what the page's template reads of a Doc, and of its gold if there is any."""

    def __init__(self, doc: Doc, gold: Doc | None) -> None:
        self.id = get_id_and_meta(doc).get("id")
        self.text, self.date = doc.text, get_record_date(doc)
        self.compared = gold is not None and get_stored_events(gold) is not None
        self.annotated = get_stored_events(doc) is not None or get_stored_triggers(doc) is not None
        rows = _compare_rows(doc, gold) if gold is not None and self.compared else _list_rows(doc)
        self.rows = sorted(rows, key=lambda row: (row.trigger.start, row.trigger.end))
        arguments = [argument for row in self.rows for argument in row.arguments]
        marks = [*(row.trigger for row in self.rows), *arguments]
        marks += [word for argument in arguments for word in (*argument.path, *argument.kept)]
        self._cuts = sorted({0, len(self.text), *(i for m in marks for i in (m.start, m.end))})
        self._numbers = {cut: number for number, cut in enumerate(self._cuts)}
        self.group_sizes = Counter(row.event.group for row in self.rows)
        self.verdicts = {
            "Triggers": Counter(row.trigger.verdict for row in self.rows),
            "Arguments": Counter(argument.verdict for argument in arguments),
        }

    def words(self, mark: Mark) -> str:
        """Give the text of a mark."""
        return self.text[mark.start : mark.end]

    def segments(self, *marks: Mark) -> list[list[int]]:
        """Give marks by segment numbers, as JavaScript does not count characters as Python does."""
        return [[self._numbers[mark.start], self._numbers[mark.end]] for mark in marks]

    def runs(self) -> Iterator[Run]:
        """Yield the whole text, in order."""
        clusters: list[list[Any]] = []
        for number, row in enumerate(self.rows):
            if not clusters or row.trigger.start >= clusters[-1][1]:
                clusters.append([row.trigger.start, 0, []])
            clusters[-1][1] = max(clusters[-1][1], row.trigger.end)
            clusters[-1][2].append(number)
        done = 0
        for start, end, numbers in clusters:
            yield Run(self._between(done, start), [])
            yield Run(self._between(start, end), numbers)
            done = end
        yield Run(self._between(done, len(self.text)), [])

    def _between(self, start: int, end: int) -> list[str]:
        cuts = self._cuts[self._numbers[start] : self._numbers[end] + 1]
        return [self.text[first:last] for first, last in pairwise(cuts)]


def _list_rows(doc: Doc) -> Iterator[EventRow]:
    events = get_stored_events(doc)
    if events is None:
        events = [StoredEvent(t) for t in get_stored_triggers(doc) or () if t.start < t.end]
    for event in events:
        yield EventRow(
            _mark(doc, event.trigger), _in_order([_mark(doc, a) for a in event.arguments]), event
        )


def _compare_rows(doc: Doc, gold: Doc) -> Iterator[EventRow]:
    """Pair events as the scorer does, so that the page agrees with Arg-C."""
    for trigger, wanted, found in pair_events(gold, doc):
        verdict = MISS if found is None else FALSE_ALARM if wanted is None else HIT
        right = {argument.key for argument in wanted.arguments} if wanted else set()
        given = {argument.key: argument for argument in found.arguments} if found else {}
        marks = [_mark(doc, a, HIT if key in right else FALSE_ALARM) for key, a in given.items()]
        marks += [Mark(*key, verdict=MISS) for key in sorted(right - set(given))]
        shown = _mark(doc, found.trigger if found else trigger, verdict)
        yield EventRow(shown, _in_order(marks), found or wanted or StoredEvent(trigger))


def _mark(doc: Doc, mention: Mention, verdict: str = "") -> Mark:
    def words(starts: Sequence[int]) -> list[Mark]:
        spans = (find_covering_span(doc, start, start + 1) for start in starts)
        return [Mark(span.start_char, span.end_char) for span in spans]

    path, kept = (words((mention.explanation or {}).get(name, ())) for name in ("path", "kept"))
    phrase, referent = (part and Mark(*part) for part in (mention.phrase, mention.referent))
    return Mark(*mention.key, mention.score, verdict, path, kept, phrase, referent)


def _in_order(marks: list[Mark]) -> list[Mark]:
    return sorted(marks, key=lambda mark: (mark.start, mark.end))
