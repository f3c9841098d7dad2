"""What shows that two events are not one happening, however alike their words are."""

from collections import defaultdict
from dataclasses import dataclass

from ...events.stored import StoredEvent
from .dates import WEEKDAYS
from .reading import Text


@dataclass
class Particulars:
    """Particulars are an event, the words of the names in each role, and its time's weekdays."""

    event: StoredEvent
    names: dict[str, set[str]]
    days: set[str]

    @classmethod
    def of(cls, text: Text, event: StoredEvent) -> "Particulars":
        """Gather them from a resolved event, whose sentences have been read."""
        names: dict[str, set[str]] = defaultdict(set)
        for argument in event.arguments:
            place = text.locate(argument.referent or argument.offsets)
            if place is not None and place.sentence in text.readings:
                kinds = text.list_tags(place.sentence, "name")[place.first : place.last + 1]
                pairs = zip(text.get_words(place), kinds, strict=True)
                names[argument.label] |= {w for w, kind in pairs if kind != "none" and w != "the"}
        time = event.time and text.locate(event.time)
        days = set(text.get_words(time) if time else ()) & set(WEEKDAYS)
        return cls(event, {role: words for role, words in names.items() if words}, days)

    def agree_with(self, other: "Particulars") -> bool:
        """Tell whether type and factuality are the same, and no date, time or name differs."""
        one, two = self.event, other.event
        if (one.trigger.label, one.factuality) != (two.trigger.label, two.factuality):
            return False
        # Events share a trigger only where they are different ones.
        if one.trigger.offsets == two.trigger.offsets:
            return False
        if self.days and other.days and self.days.isdisjoint(other.days):
            return False
        if (
            one.date
            and two.date
            and not (one.date.startswith(two.date) or two.date.startswith(one.date))
        ):
            return False
        return all(self.names[role] & other.names[role] for role in self.names.keys() & other.names)
