"""`NAME.eae.json`: what a record has and brat cannot hold. It has none of the text."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from ...errors import EAEError, located
from ...records import check_record
from ..files import Entry, json_line, parsed_line

FORMAT = 2


class Companion(NamedTuple):
    """A record as it was written, without its text, and that text's checksum."""

    record: dict[str, Any]
    checksum: str

    def fits(self, text: str) -> bool:
        """Tell whether the text is still the one that was written."""
        return self.checksum == _checksum(text)

    def restore(self, record: dict[str, Any]) -> dict[str, Any]:
        """Add to what brat held. Only an event that nobody corrected gets its scores back."""
        if not self.fits(record["text"]):
            return record | {key: self.record[key] for key in ("id", "meta") if key in self.record}
        kept = {key: value for key, value in self.record.items() if key != "events"}
        kept["text"] = record["text"]
        if "events" not in record:
            return kept
        untouched = defaultdict(list)
        for event in reversed(self.record.get("events") or ()):
            untouched[_identity(event)].append(event)
        events = [(untouched[_identity(event)] or [event]).pop() for event in record["events"]]
        return kept | {"events": events}


def companion_bytes(record: Mapping[str, Any]) -> bytes:
    """Make the file for a record. Words later removed from the `.txt` must not live on in it."""
    kept = _without_text(record)
    if "events" in record:
        kept["events"] = [
            event
            | {"trigger": _without_text(event["trigger"])}
            | {"arguments": list(map(_without_text, event["arguments"]))}
            for event in record["events"]
        ]
    return json_line({"format": FORMAT, "text_sha256": _checksum(record["text"]), **kept})


def read_companion(file: Entry) -> Companion:
    """Read a file of any format up to this release's."""
    data = file.read()
    with located(file.place):
        written = parsed_line(data)
        if not isinstance(written, dict) or "format" not in written:
            # Format 1 is the whole record.
            checksum = _checksum(check_record(written).text)
            return Companion(_without_text(written), checksum)
        if (format := written.pop("format")) != FORMAT:
            raise EAEError(f"it has format {format!r:.20}, and not {FORMAT}. Upgrade spacy-eae.")
        checksum = written.pop("text_sha256", "")
        check_record(written | {"text": ""})
        return Companion(written, checksum)


def _without_text(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if key != "text"}


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _identity(event: Mapping[str, Any]) -> tuple[Any, ...]:
    mentions = [{"role": event["type"], **event["trigger"]}, *event.get("arguments", ())]
    return tuple((mention["role"], mention["start"], mention["end"]) for mention in mentions)
