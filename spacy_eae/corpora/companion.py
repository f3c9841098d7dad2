"""What a record has and a labelling tool cannot hold, kept beside it with none of the text."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..errors import EAEError, locate_errors
from ..migrations import Format
from .files import Entry, encode_line, parse_line
from .records import check_record

# The fields that both tools show, so that theirs count.
EDITED = ("factuality", "date", "group")


def _replace_text_by_checksum(record: dict[str, Any]) -> dict[str, Any]:
    """Upgrade format 1, which was the whole record."""
    return _without_text(record) | {"text_sha256": _checksum(check_record(record).text)}


# Format 3 may have a date, and the fields of event_resolver, and format 4 clusters.
COMPANION_FORMAT = Format("it", [_replace_text_by_checksum, dict, dict])


class Companion(NamedTuple):
    """A companion is a record as it was written, with a checksum in place of its text."""

    record: dict[str, Any]
    checksum: str

    def fits(self, text: str) -> bool:
        """Tell whether the text is still the one that was written."""
        return self.checksum == _checksum(text)

    def restore(self, record: dict[str, Any]) -> dict[str, Any]:
        """Add to what the tool held. Only an event that nobody corrected gets its scores back."""
        if not self.fits(record["text"]):
            passed = ("id", "date", "meta")
            return record | {key: self.record[key] for key in passed if key in self.record}
        kept = {key: value for key, value in self.record.items() if key != "events"}
        kept["text"] = record["text"]
        if "events" not in record:
            return kept
        untouched = defaultdict(list)
        for event in reversed(self.record.get("events") or ()):
            untouched[_identity(event)].append(event)
        written = [e for events in untouched.values() for e in events]
        # A correction of one argument leaves the event's time, and the others' phrases, as true.
        times = {_identity(e)[0]: e["time"] for e in written if "time" in e}
        resolved = {
            (a["start"], a["end"]): {key: a[key] for key in ("phrase", "referent") if key in a}
            for event in written
            for a in event.get("arguments", ())
        }

        def restore_event(event: dict[str, Any]) -> dict[str, Any]:
            if same := untouched[_identity(event)]:
                whole = {key: v for key, v in same.pop().items() if key not in EDITED}
                return whole | {key: event[key] for key in EDITED if key in event}
            arguments = [a | resolved.get((a["start"], a["end"]), {}) for a in event["arguments"]]
            return event | {"time": times.get(_identity(event)[0]), "arguments": arguments}

        return kept | {"events": list(map(restore_event, record["events"]))}


def encode_companion(record: Mapping[str, Any]) -> bytes:
    """Encode a record's companion. Words later removed from the text must not live on in it."""
    kept = _without_text(record)
    if "events" in record:
        kept["events"] = [
            _without_quotes(event) | {"arguments": list(map(_without_quotes, event["arguments"]))}
            for event in record["events"]
        ]
    return encode_line(COMPANION_FORMAT.stamp({"text_sha256": _checksum(record["text"]), **kept}))


def read_companion(file: Entry) -> Companion:
    """Read a file of any format up to this release's."""
    data = file.read()
    with locate_errors(file.place):
        written = parse_line(data)
        if not isinstance(written, dict):
            raise EAEError("it holds no record")
        written = COMPANION_FORMAT.upgrade(written)
        checksum = written.pop("text_sha256", "")
        check_record(written | {"text": ""})
        return Companion(written, checksum)


def _without_text(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if key != "text"}


def _without_quotes(values: Mapping[str, Any]) -> dict[str, Any]:
    quoted = {"trigger", "time", "phrase", "referent"} & values.keys()
    return _without_text(values) | {key: _without_text(values[key]) for key in quoted}


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _identity(event: Mapping[str, Any]) -> tuple[Any, ...]:
    """Give the trigger, and then the arguments, whose order a tool need not keep."""
    mentions = [{"role": event["type"], **event["trigger"]}, *event.get("arguments", ())]
    trigger, *arguments = ((one["role"], one["start"], one["end"]) for one in mentions)
    return trigger, *sorted(arguments)
