"""What shows that two events are not one happening, however alike their words are."""

from collections import defaultdict
from dataclasses import dataclass, field

from spacy.lang.en.lex_attrs import like_num

from ...events.calendar_words import WEEKDAYS
from ...events.stored import Mention, StoredEvent
from .reading import Text

# A phrase that begins so brings in someone, and does not point back.
_INTRODUCING = {"a", "an", "his", "her", "their", "its"}
_FURTHER = {"another", "other", "second", "third", "further", "separate"}


@dataclass
class Filler:
    """A filler is what an event says of one role: its words, and some kinds of them."""

    words: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    numbers: set[str] = field(default_factory=set)
    is_new: bool = False

    def add(self, text: Text, argument: Mention) -> None:
        """Add an argument, by its referent or its phrase."""
        place = text.locate(argument.referent or argument.phrase or argument.offsets)
        if place is None or place.sentence not in text.readings:
            return
        words = text.get_words(place)
        kinds = text.list_tags(place.sentence, "name")[place.first : place.last + 1]
        self.words |= set(words) - _INTRODUCING - {"the", "of"}
        self.names |= {
            w for w, kind in zip(words, kinds, strict=True) if kind != "none"
        } & self.words
        self.numbers |= set(filter(like_num, words))
        self.is_new |= words[0] in _INTRODUCING

    def can_repeat(self, earlier: "Filler") -> bool:
        """Tell whether this could be an earlier event's filler, told again."""
        if self.names and earlier.names:
            return bool(self.names & earlier.names)
        if self.numbers and earlier.numbers and self.numbers.isdisjoint(earlier.numbers):
            return False
        if (self.words - earlier.words) & _FURTHER:
            return False
        return not self.is_new or bool(self.words & earlier.words)


class Particulars:
    """Particulars are what a resolved event says of who, where and when."""

    def __init__(self, text: Text, event: StoredEvent) -> None:
        self.event = event
        self.fillers: dict[str, Filler] = defaultdict(Filler)
        for argument in event.arguments:
            self.fillers[argument.label].add(text, argument)
        time = event.time and text.locate(event.time)
        self.days = set(text.get_words(time) if time else ()) & set(WEEKDAYS)

    def can_repeat(self, earlier: "Particulars") -> bool:
        """Tell whether nothing parts this event from an earlier one of its type."""
        one, other = self.event, earlier.event
        # Events share a trigger only where they are different ones.
        if one.factuality != other.factuality or one.trigger.offsets == other.trigger.offsets:
            return False
        if self.days and earlier.days and self.days.isdisjoint(earlier.days):
            return False
        if one.date and other.date and one.date[: len(other.date)] != other.date[: len(one.date)]:
            return False
        roles = self.fillers.keys() & earlier.fillers.keys()
        return all(self.fillers[role].can_repeat(earlier.fillers[role]) for role in roles)
