"""The lines of `.ann`, `.a1` and `.a2` files."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from ...adjustments import Rule, note
from ...errors import EAEError, located
from ...limits import check_trigger_count

_RANGE = r"[0-9]{1,12} +[0-9]{1,12}"
_SPAN = re.compile(rf"\S+\s+({_RANGE}(?:; *{_RANGE})*)(?: *\t| )(.*)")
_LEFT_OUT = {
    "R": Rule.RELATION,
    "*": Rule.RELATION,
    "A": Rule.ATTRIBUTE,
    "M": Rule.ATTRIBUTE,
    "N": Rule.NOTE,
    "#": Rule.NOTE,
}
_ID = re.compile(r"([TERAMN][0-9]+\S*|[#*]\S*)(?:\s+|\Z)")


class TextBound(NamedTuple):
    """A trigger or an entity. Its quote is the text of its fragments, joined by spaces."""

    place: str
    fragments: list[tuple[int, int]]
    quote: str


class EventLine(NamedTuple):
    """links: The type with the trigger's id, then each role with its filler's id."""

    place: str
    links: list[tuple[str, str]]


@dataclass
class Annotations:
    spans: dict[str, TextBound] = field(default_factory=dict)
    events: dict[str, EventLine] = field(default_factory=dict)

    def add_file(self, name: str, content: str) -> None:
        # Not splitlines: other tools leave form feeds and the like in their quotes.
        for number, line in enumerate(re.split(r"\r*\n|\r", content), 1):
            if line.strip():
                with located(place := f"{name}, line {number}"):
                    self._add_line(place, line.lstrip())

    def _add_line(self, place: str, line: str) -> None:
        if (match := _ID.match(line)) is None:
            raise EAEError(f"{line!r:.60} does not begin with a brat id, such as T1 or E1")
        id, body = match[1], line[match.end() :]
        if id in self.spans or id in self.events:
            raise EAEError(f"the id {id} is given twice")
        if id[0] == "T":
            self.spans[id] = _text_bound(place, id, body)
        elif id[0] == "E":
            self.events[id] = _event_line(place, id, body)
            check_trigger_count(len(self.events))
        else:
            note(_LEFT_OUT[id[0]])


def _text_bound(place: str, id: str, body: str) -> TextBound:
    if (match := _SPAN.fullmatch(body)) is None:
        raise EAEError(
            f"{id} needs a type, a start, an end, a tab and the quoted text, but has {body!r:.60}"
        )
    ranges = (fragment.split() for fragment in match[1].split(";"))
    return TextBound(place, [(int(start), int(end)) for start, end in ranges], match[2])


def _event_line(place: str, id: str, body: str) -> EventLine:
    links = [link.rpartition(":")[::2] for link in body.split()]
    if not links or not all(name and target for name, target in links):
        raise EAEError(f"{id} needs TYPE:TRIGGER, then ROLE:ID pairs, but has {body!r:.60}")
    return EventLine(place, links)
