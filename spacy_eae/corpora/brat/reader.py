"""brat documents to records."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ...adjustments import Rule, note
from ...errors import EAEError, located
from ...records import check_record
from ..files import Located, decoded, parsed_line
from .annotations import Annotations, EventLine
from .documents import COMPANION, File, documents
from .names import unescaped, without_number
from .offsets import fit

Ranges = Mapping[str, tuple[int, int]]


def read_brat(path: Path, empty_is_unannotated: bool = False) -> Iterator[Located]:
    for name, files in documents(path):
        if "txt" not in files:
            place = next(iter(files.values())).place
            raise EAEError(f"{place}: its text, {Path(name).name}.txt, is missing")
        record = {"id": name, **_record(files, empty_is_unannotated)}
        if COMPANION in files:
            record = _restored(record, files[COMPANION])
        yield files["txt"].place, record


def _record(files: Mapping[str, File], empty_is_unannotated: bool) -> dict[str, Any]:
    if "ann" in files and "a2" in files:
        raise EAEError(f"{files['ann'].place} and {files['a2'].place} both hold events. Keep one.")
    annotations = Annotations()
    for ending in filter(files.get, ("a1", "a2", "ann")):
        annotations.add_file(files[ending].place, _text(files[ending], "utf-8-sig"))
    text, ranges, how = fit(_text(files["txt"], "utf-8"), annotations.spans)
    record: dict[str, Any] = {"text": text}
    if ranges:
        record["candidates"] = sorted(set(ranges.values()))
    empty = "ann" in files and not annotations.spans and not annotations.events
    if files.keys() & {"ann", "a2"} and not (empty and empty_is_unannotated):
        record["events"] = _events(annotations.events, ranges)
    elif annotations.events:
        raise EAEError(f"{files['a1'].place}: events belong in an .a2 or .ann file")
    with located(files["txt"].place):
        triggers = {event.links[0][1] for event in annotations.events.values()}
        note(Rule.ENTITY_TYPE, count=len(ranges.keys() - triggers))
        note(Rule.EMPTY_ANNOTATION, count=empty and not empty_is_unannotated)
        note(Rule.RECOUNTED, how, count=bool(how))
    return record


def _text(file: File, encoding: str) -> str:
    data = file.read()
    with located(file.place):
        return decoded(data, encoding)


def _events(lines: Mapping[str, EventLine], ranges: Ranges) -> list[dict[str, Any]]:
    def offsets(id: str) -> dict[str, int]:
        if id not in ranges:
            raise EAEError(f"it names {id}, but no line gives a span that id")
        return {"start": ranges[id][0], "end": ranges[id][1]}

    def argument(role: str, id: str) -> dict[str, Any]:
        note(Rule.NUMBERED_ROLE, role, count=without_number(role) != role)
        note(Rule.EVENT_ARGUMENT, f"{role}:{id}", count=id in lines)
        span = lines[id].links[0][1] if id in lines else id
        return {"role": unescaped(without_number(role)), **offsets(span)}

    events = []
    for id, (place, ((name, trigger), *links)) in lines.items():
        with located(f"{place}: {id}"):
            head = {"type": unescaped(name), "trigger": offsets(trigger)}
            events.append(head | {"arguments": [argument(*link) for link in links]})
    return events


def _restored(record: dict[str, Any], companion: File) -> dict[str, Any]:
    """Add what brat cannot hold. Only an event that nobody corrected gets its scores back."""
    data = companion.read()
    with located(companion.place):
        (written,) = parsed_line(data) or [None]
        check_record(written)
        kept = {key: value for key, value in written.items() if key != "events"}
        if written["text"] != record["text"]:
            note(Rule.STALE_COMPANION)
            return record | {key: kept[key] for key in ("id", "meta") if key in kept}
    if "events" not in record:
        return kept
    untouched = defaultdict(list)
    for event in reversed(written.get("events") or ()):
        untouched[_identity(event)].append(event)
    events = [(untouched[_identity(event)] or [event]).pop() for event in record["events"]]
    return kept | {"events": events}


def _identity(event: Mapping[str, Any]) -> tuple[Any, ...]:
    mentions = [{"role": event["type"], **event["trigger"]}, *event.get("arguments", ())]
    return tuple((mention["role"], mention["start"], mention["end"]) for mention in mentions)
