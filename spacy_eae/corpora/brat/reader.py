"""brat documents to records."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from ...errors import EAEError, locate_errors
from ..companion import read_companion
from ..conversion_report import Change, count_change
from ..files import Entry, decode_utf8
from .annotations import Annotations
from .attributes import read_attributes
from .documents import COMPANION, find_documents
from .names import strip_number, unescape_label
from .offsets import fit_spans

Ranges = Mapping[str, tuple[int, int]]


def read_brat(path: Path, empty_is_unannotated: bool | None = None) -> Iterator[Entry]:
    """Yield each document's record.

    empty_is_unannotated: What an empty `.ann` means. If it is None, an empty one is an error at
        the end, unless we wrote its document with events.
    """
    undecided: list[str] = []

    def is_unannotated(place: str, written_with_events: bool) -> bool:
        if empty_is_unannotated is None and not written_with_events:
            undecided.append(place)
            return True
        return bool(empty_is_unannotated)

    for name, files in find_documents(path):
        place = files.get("txt", next(iter(files.values()))).place
        yield Entry(place, partial(_record, name, files, is_unannotated))
    if undecided:
        raise EAEError(
            f"{undecided[0]} is empty (files like it: {len(undecided)}). brat makes such a file "
            "for each text that is opened, so it may mean no events, or not yet labelled. Say "
            "which by --empty-is-no-events or --empty-is-unannotated."
        )


def _record(
    name: str, files: Mapping[str, Entry], is_unannotated: Callable[[str, bool], bool]
) -> dict[str, Any]:
    annotations = _annotations(name, files)
    used = {id for event in annotations.events.values() for _, id in event.links}
    text, ranges, how = fit_spans(_text(files["txt"], "utf-8"), annotations.spans, used)
    companion = read_companion(files[COMPANION]) if COMPANION in files else None
    record: dict[str, Any] = {"id": name, "text": text}
    if ranges:
        record["candidates"] = sorted(set(ranges.values()))
    empty = "ann" in files and not annotations.spans and not annotations.events
    had_events = companion is not None and "events" in companion.record
    if files.keys() & {"ann", "a2"} and not (
        empty and is_unannotated(files["ann"].place, had_events)
    ):
        record["events"] = _events(annotations, ranges)
    elif annotations.events:
        raise EAEError(f"{files['a1'].place}: events belong in an .a2 or .ann file")
    with locate_errors(files["txt"].place):
        if companion is not None and companion.fits(text):
            # Its candidates are those that were written.
            count_change(Change.IDLE_ENTITY, count=len(ranges.keys() - used))
        else:
            triggers = {event.links[0][1] for event in annotations.events.values()}
            count_change(Change.ENTITY_TYPE, count=len(ranges.keys() - triggers))
            count_change(Change.STALE_COMPANION, count=companion is not None)
        count_change(Change.EMPTY_ANNOTATION, count=empty and "events" in record)
        count_change(Change.RECOUNTED, how, count=bool(how))
    return record if companion is None else companion.restore(record)


def _annotations(name: str, files: Mapping[str, Entry]) -> Annotations:
    if "txt" not in files:
        place = next(iter(files.values())).place
        raise EAEError(f"{place}: its text, {Path(name).name}.txt, is missing")
    if "ann" in files and "a2" in files:
        raise EAEError(f"{files['ann'].place} and {files['a2'].place} both hold events. Keep one.")
    annotations = Annotations()
    for ending in filter(files.get, ("a1", "a2", "ann")):
        annotations.add_file(files[ending].place, _text(files[ending], "utf-8-sig"))
    return annotations


def _text(file: Entry, encoding: str) -> str:
    data = file.read()
    with locate_errors(file.place):
        return decode_utf8(data, encoding)


def _events(annotations: Annotations, ranges: Ranges) -> list[dict[str, Any]]:
    lines, attributes = annotations.events, read_attributes(annotations)

    def offsets(id: str) -> dict[str, int]:
        if id not in ranges:
            raise EAEError(f"it names {id}, but no line gives a span that id")
        return {"start": ranges[id][0], "end": ranges[id][1]}

    def argument(role: str, id: str) -> dict[str, Any]:
        count_change(Change.NUMBERED_ROLE, role, count=strip_number(role) != role)
        count_change(Change.EVENT_ARGUMENT, f"{role}:{id}", count=id in lines)
        span = lines[id].links[0][1] if id in lines else id
        return {"role": unescape_label(strip_number(role)), **offsets(span)}

    events = []
    for id, (place, ((name, trigger), *links)) in lines.items():
        with locate_errors(f"{place}: {id}"):
            head = {"type": unescape_label(name), "trigger": offsets(trigger), **attributes[id]}
            events.append(head | {"arguments": [argument(*link) for link in links]})
    return events
