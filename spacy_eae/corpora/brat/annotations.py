"""The lines of `.ann`, `.a1` and `.a2` files."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple
from unicodedata import normalize

from ...errors import EAEError, locate_errors
from ...events.limits import check_trigger_count
from ..conversion_report import Change, count_change

_RANGE = r"[0-9]{1,12} +[0-9]{1,12}"
_SPAN = re.compile(rf"\S+\s+({_RANGE}(?:; *{_RANGE})*+)(?: *\t| |\Z)(.*)")
# Each further line copies the quote, so this bounds the work.
LONGEST_BROKEN_QUOTE = 2000
_LEFT_OUT = {
    "R": Change.RELATION,
    "*": Change.RELATION,
    "N": Change.NOTE,
    "#": Change.NOTE,
}
_ID = re.compile(r"([TERAMN][0-9]+\S*|[#*]\S*)(?:\s+|\Z)")
# Stricter, since a quote's next line may begin with "A1 road" or "T4 cells".
_ANNOTATION = re.compile(rf"[TERAMN#*]\S*\t|T[0-9]+ +\S+ +{_RANGE}|E[0-9]+ +\S+:T[0-9]")


class TextBound(NamedTuple):
    """A trigger or an entity. Its quote, if it has one, is its fragments joined by spaces."""

    place: str
    fragments: list[tuple[int, int]]
    quote: str

    def goes_on_with(self, line: str) -> bool:
        """Tell whether the next line of the file is more of this quote, after a line break."""
        length = sum(end - start + 1 for start, end in self.fragments) - 1
        if len(self.quote) > LONGEST_BROKEN_QUOTE or _ANNOTATION.match(line):
            return False
        return len(normalize("NFC", f"{self.quote.rstrip()} {line}".strip())) <= length


class EventLine(NamedTuple):
    """An event line links its type to its trigger's id, and then each role to its filler's."""

    place: str
    links: list[tuple[str, str]]


class Attribute(NamedTuple):
    """An attribute gives an event or an entity a value, which is empty for a flag."""

    place: str
    name: str
    target: str
    value: str


@dataclass
class Annotations:
    """Annotations are one document's spans and events, by their ids, and its attributes."""

    spans: dict[str, TextBound] = field(default_factory=dict)
    events: dict[str, EventLine] = field(default_factory=dict)
    attributes: list[Attribute] = field(default_factory=list)

    def add_file(self, name: str, content: str) -> None:
        """Add the lines of a file. name: What errors call it."""
        id = ""
        # Not splitlines: other tools leave form feeds and the like in their quotes.
        for number, line in enumerate(re.split(r"\r*\n|\r", content), 1):
            if not (line := line.lstrip()):
                continue
            if (span := self.spans.get(id)) and span.goes_on_with(line.rstrip()):
                self.spans[id] = span._replace(quote=f"{span.quote.rstrip()} {line}")
            else:
                with locate_errors(place := f"{name}, line {number}"):
                    id = self._add_line(place, line)

    def _add_line(self, place: str, line: str) -> str:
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
        elif id[0] in "AM":
            name, target, value = [*body.split(maxsplit=2), "", "", ""][:3]
            self.attributes.append(Attribute(place, name, target, value.strip()))
        else:
            count_change(_LEFT_OUT[id[0]])
        return id


def _text_bound(place: str, id: str, body: str) -> TextBound:
    match = _SPAN.fullmatch(body)
    ranges = (fragment.split() for fragment in match[1].split(";")) if match else ()
    fragments = [(int(start), int(end)) for start, end in ranges]
    # With no quote, an end before its start is a line that was cut off.
    if match is None or (not match[2] and fragments[-1][1] < fragments[-1][0]):
        raise EAEError(
            f"{id} needs a type, a start, an end and then any quote, but has {body!r:.60}"
        )
    return TextBound(place, fragments, match[2])


def _event_line(place: str, id: str, body: str) -> EventLine:
    links = [link.rpartition(":")[::2] for link in body.split()]
    if not links or not all(name and target for name, target in links):
        raise EAEError(f"{id} needs TYPE:TRIGGER, then ROLE:ID pairs, but has {body!r:.60}")
    return EventLine(place, links)
