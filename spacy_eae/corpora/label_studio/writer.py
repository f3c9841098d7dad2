"""Records to Label Studio's tasks, with their events as predictions, and its labelling config."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ...events.event import FACTUALITIES
from ..companion import encode_companion
from ..files import encode_line
from ..sharing import SharedMeta
from .names import ARGUMENT, ARGUMENT_LABEL, COMPANION_KEY, TEXT, TRIGGER, escape_label

Roles = dict[str, set[str]]


def write_tasks(records: Iterable[dict[str, Any]], path: Path, meta: SharedMeta) -> Roles:
    """Write a JSON array with a task on each line, and return the roles of each event type."""
    roles: Roles = {}
    with path.open("wb") as file:
        file.write(b"[")
        for number, record in enumerate(records):
            if (shared := meta.choose(record.pop("meta", None))) is not None:
                record["meta"] = shared
            file.write(b"," * bool(number) + encode_line(_make_task(record)))
            for event in record.get("events", ()):
                roles.setdefault(event["type"], set()).update(a["role"] for a in event["arguments"])
        file.write(b"]\n")
    return roles


def make_config(roles: Roles) -> str:
    """Make the XML that offers these event types and roles."""
    view = Element("View")
    relations = SubElement(view, "Relations")
    for role in sorted(set().union(*roles.values())):
        SubElement(relations, "Relation", value=escape_label(role))
    types = SubElement(view, "Labels", name=TRIGGER, toName=TEXT)
    for name in sorted(roles):
        SubElement(types, "Label", value=escape_label(name), background="#e0a800")
    spans = SubElement(view, "Labels", name=ARGUMENT, toName=TEXT)
    SubElement(spans, "Label", value=ARGUMENT_LABEL, background="#3b82d6")
    # The roles are drawn above the text's first line too.
    SubElement(
        SubElement(view, "View", style="margin-top: 2em"), "Text", name=TEXT, value=f"${TEXT}"
    )
    of_trigger = SubElement(view, "View", visibleWhen="region-selected", whenTagName=TRIGGER)
    own = {"toName": TEXT, "perRegion": "true"}
    choices = SubElement(of_trigger, "Choices", own, name="factuality", showInline="true")
    for factuality in FACTUALITIES:
        SubElement(choices, "Choice", value=factuality)
    SubElement(of_trigger, "Header", value="Date, such as 2012-03-06 or 2012-03", size="6")
    SubElement(
        of_trigger, "TextArea", own, name="date", rows="1", maxSubmissions="1", editable="true"
    )
    SubElement(of_trigger, "Header", value="Group: one number for one happening", size="6")
    SubElement(of_trigger, "Number", own, name="group", min="0")
    indent(view)
    return tostring(view, encoding="unicode") + "\n"


def _make_task(record: dict[str, Any]) -> dict[str, Any]:
    # Every task has the same keys, since Label Studio makes a column of each.
    data = {TEXT: record["text"], "id": str(record.get("id", ""))}
    task: dict[str, Any] = {
        "data": data | {COMPANION_KEY: encode_companion(record).decode().strip()}
    }
    if "events" in record:
        result = list(_list_results(record["events"]))
        task["predictions"] = [{"model_version": "spacy-eae", "result": result}]
    return task


def _list_results(events: Iterable[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    """Yield regions, and then relations. Events that share a trigger get a region each."""
    arguments, relations = dict[tuple[int, int], str](), []

    def region(id: str, control: str, kind: str, span: Mapping[str, Any], **value: Any) -> Any:
        quote = {key: span[key] for key in ("start", "end", "text")}
        names = {"id": id, "from_name": control, "to_name": TEXT, "type": kind}
        return names | {"value": quote | value}

    for number, event in enumerate(events, 1):
        id, trigger = f"E{number}", event["trigger"]
        yield region(id, TRIGGER, "labels", trigger, labels=[escape_label(event["type"])])
        if "factuality" in event:
            yield region(id, "factuality", "choices", trigger, choices=[event["factuality"]])
        if "date" in event:
            yield region(id, "date", "textarea", trigger, text=[event["date"]])
        if "group" in event:
            yield region(id, "group", "number", trigger, number=event["group"])
        # Label Studio allows one relation between two regions, with any number of labels.
        roles: dict[str, list[str]] = {}
        for argument in event["arguments"]:
            if (key := (argument["start"], argument["end"])) not in arguments:
                arguments[key] = f"A{len(arguments) + 1}"
                yield region(arguments[key], ARGUMENT, "labels", argument, labels=[ARGUMENT_LABEL])
            roles.setdefault(arguments[key], []).append(escape_label(argument["role"]))
        relation = {"type": "relation", "direction": "right", "from_id": id}
        relations += [relation | {"to_id": to, "labels": labels} for to, labels in roles.items()]
    yield from relations
