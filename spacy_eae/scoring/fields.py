"""Scores of what `event_resolver` sets, on the events that gold and prediction share."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import comb
from typing import Any

from spacy.tokens import Doc

from ..events.stored import Offsets, StoredEvent, get_stored_events
from .arguments import Tally, pair_events

# In the order of the table, each with the field that the gold must have for it to be scored.
ROWS = {
    "not actual": "factuality",
    "negated": "factuality",
    "possible": "factuality",
    **{name: name for name in ("time", "date", "group", "phrase", "referent")},
}


def has_fields(doc: Doc) -> bool:
    """Tell whether any event of a Doc has a field that the resolver sets."""
    return any(any(_name_fields(event)) for event in get_stored_events(doc) or ())


class FieldTally:
    """This tally has the counts behind the fields' scores, and takes one Doc at a time."""

    def __init__(self) -> None:
        self.rows: dict[str, Tally] = defaultdict(Tally)
        self.in_gold: set[str] = set()

    def add(self, gold: Doc, predicted: Doc) -> None:
        """Count a pair. The gold's events with no factuality or no group count for neither."""
        if get_stored_events(gold) is None or not (has_fields(gold) or has_fields(predicted)):
            return
        pairs = [(one, other) for _, one, other in pair_events(gold, predicted) if one and other]
        for wanted, found in pairs:
            self.in_gold.update(_name_fields(wanted))
            if wanted.factuality is not None:
                doubts = [event.factuality in ("negated", "possible") for event in (wanted, found)]
                self._count("not actual", doubts[0] or None, doubts[1] or None)
                for kind in ("negated", "possible"):
                    self._count(kind, *(e.factuality == kind or None for e in (wanted, found)))
            self._count("date", wanted.date, found.date)
            self._count_overlap("time", wanted.time, found.time)
            given = {argument.key: argument for argument in found.arguments}
            for argument in wanted.arguments:
                if other := given.get(argument.key):
                    self._count("phrase", argument.phrase, other.phrase)
                    self._count_overlap("referent", argument.referent, other.referent)
        self._count_groups([(one.group, other.group) for one, other in pairs])

    def scores(self) -> dict[str, Any]:
        """Give `event_fields`, with a row for each field that the gold has; or nothing."""
        rows = {name: self.rows[name].scores() for name, key in ROWS.items() if key in self.in_gold}
        return {"event_fields": rows} if rows else {}

    def _count(self, row: str, wanted: Any, found: Any) -> None:
        self.rows[row].add(*([] if value is None else [value] for value in (wanted, found)))

    def _count_overlap(self, row: str, wanted: Offsets | None, found: Offsets | None) -> None:
        overlap = wanted and found and wanted[0] < found[1] and found[0] < wanted[1]
        self._count(row, wanted, wanted if overlap else found)

    def _count_groups(self, groups: list[tuple[int | None, int | None]]) -> None:
        """Count the pairs of events that share a group."""

        def count_pairs(keys: list[Any]) -> int:
            return sum(comb(size, 2) for size in Counter(keys).values())

        judged, tally = [pair for pair in groups if pair[0] is not None], self.rows["group"]
        grouped = [pair for pair in judged if pair[1] is not None]
        tally.gold += count_pairs([wanted for wanted, _ in judged])
        tally.predicted += count_pairs([found for _, found in grouped])
        tally.correct += count_pairs(grouped)


def _name_fields(event: StoredEvent) -> Iterator[str]:
    yield from event.attributes
    for name in ("phrase", "referent"):
        if any(getattr(argument, name) for argument in event.arguments):
            yield name
