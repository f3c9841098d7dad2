"""An event's factuality, date and group as brat's attributes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from ...errors import EAEError, locate_errors
from ...events.dates import is_iso_date
from ...events.event import FACTUALITIES
from ..conversion_report import Change, count_change
from .annotations import Annotations

ATTRIBUTE_NAMES = {"factuality": "Factuality", "date": "Date", "group": "Group"}
# The flags of the BioNLP corpora. Of an event that has both, the doubt counts.
_FLAGS = {"negation": "negated", "negated": "negated", "speculation": "possible"}
# brat crosses out an event with the flag Negation only, so ours need a sign of their own.
DRAWING = ("Factuality\tglyph:✓|NOT|MAYBE",)


def list_attributes(event: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield the name and the value of each attribute of a record's event."""
    return ((name, str(event[key])) for key, name in ATTRIBUTE_NAMES.items() if key in event)


def declare_attributes(used: Mapping[str, set[str]]) -> Iterator[str]:
    """Yield the lines of `annotation.conf`. brat needs every value listed."""
    yield f"Factuality\tArg:<EVENT>, Value:{'|'.join(FACTUALITIES)}"
    for name in ("Date", "Group"):
        if values := sorted(used.get(name, ()), key=lambda value: (len(value), value)):
            yield f"{name}\tArg:<EVENT>, Value:{'|'.join(values)}"


def read_attributes(annotations: Annotations) -> dict[str, dict[str, Any]]:
    """Give the fields that the attributes set, by the id of each event."""
    fields: dict[str, dict[str, Any]] = defaultdict(dict)
    flagged: dict[str, set[str]] = defaultdict(set)
    for place, name, target, value in annotations.attributes:
        key, value = name.lower(), value.lower()
        if target not in annotations.events:
            count_change(Change.ATTRIBUTE, name)
        elif key in _FLAGS and value in ("", "true"):
            flagged[target].add(_FLAGS[key])
        elif (read := _read_value(key, value)) is None:
            count_change(Change.ATTRIBUTE, f"{name} {value}".strip())
        elif fields[target].setdefault(key, read) != read:
            with locate_errors(place):
                raise EAEError(f"{target} has two values of {name}. Keep one.")
    for target, flags in flagged.items():
        fields[target]["factuality"] = max(flags)
    return fields


def _read_value(key: str, value: str) -> Any:
    """Read one of our attributes. Another project's may have the same name, and other values."""
    if key == "factuality" and value in FACTUALITIES:
        return value
    if key == "group" and value.isdecimal() and len(value) <= 15:
        return int(value)
    return value if key == "date" and is_iso_date(value) else None
