"""Records to a brat collection."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..companion import encode_companion
from .attributes import DRAWING, declare_attributes, list_attributes
from .documents import COMPANION
from .names import add_number, escape_label
from .offsets import BOM

ENTITY = "Argument"
MAX_NAME_BYTES = 150
_LINE_BREAK = re.compile("\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def write_brat(records: Iterable[dict[str, Any]], folder: Path) -> None:
    """Write records into an empty folder, with the two config files that brat needs."""
    roles: dict[str, set[str]] = defaultdict(set)
    taken: set[str] = set()
    values: dict[str, set[str]] = defaultdict(set)
    for number, record in enumerate(records, 1):
        name, text = _file_name(record.get("id"), number, taken), record["text"]
        # A text's own first U+FEFF would be read as the BOM.
        (folder / f"{name}.txt").write_bytes((BOM * text.startswith(BOM) + text).encode())
        (folder / f"{name}.{COMPANION}").write_bytes(encode_companion(record))
        if "events" in record:
            _write_lines(folder / f"{name}.ann", _annotations(text, record["events"]))
            for event in record["events"]:
                roles[event["type"]].update(argument["role"] for argument in event["arguments"])
                for attribute, value in list_attributes(event):
                    values[attribute].add(value)
    _write_lines(
        folder / "annotation.conf", [*_annotation_conf(roles), *declare_attributes(values)]
    )
    _write_lines(folder / "visual.conf", [*_visual_conf(roles), *DRAWING])


def _file_name(id: object, number: int, taken: set[str]) -> str:
    """Make a name that is no path and not hidden, and is distinct even without letter case."""
    name = re.sub(r"[^\w-]+", "_", "" if id is None else str(id).removesuffix(".txt"))
    name = name.encode()[:MAX_NAME_BYTES].decode(errors="ignore") or f"{number:06}"
    while name.casefold() in taken:
        name = f"{name}-{number}"
    taken.add(name.casefold())
    return name


def _annotations(text: str, events: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    ids: dict[tuple[str, int, int], str] = {}

    def id_of(name: str, span: Mapping[str, Any]) -> str:
        return ids.setdefault((name, span["start"], span["end"]), f"T{len(ids) + 1}")

    lines: list[str] = []
    attributes: list[str] = []
    for number, event in enumerate(events, 1):
        name, fillers = escape_label(event["type"]), Counter[str]()
        links = [f"{name}:{id_of(name, event['trigger'])}"]
        for argument in event["arguments"]:
            fillers[role := escape_label(argument["role"])] += 1
            links.append(f"{add_number(role, fillers[role])}:{id_of(ENTITY, argument)}")
        lines.append(f"E{number}\t{' '.join(links)}")
        attributes += (f"{key} E{number} {value}" for key, value in list_attributes(event))
    for (name, start, end), id in ids.items():
        # A quote has one line, so a span is cut into fragments at its line breaks.
        cuts = [start, *(i for m in _LINE_BREAK.finditer(text, start, end) for i in m.span()), end]
        fragments = list(zip(cuts[::2], cuts[1::2], strict=True))
        offsets = ";".join(f"{first} {last}" for first, last in fragments)
        yield f"{id}\t{name} {offsets}\t{' '.join(text[first:last] for first, last in fragments)}"
    yield from lines
    yield from (f"A{number}\t{line}" for number, line in enumerate(attributes, 1))


def _annotation_conf(roles: Mapping[str, set[str]]) -> Iterator[str]:
    yield from ("[entities]", ENTITY, "[relations]")
    yield "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
    yield "[events]"
    for name in sorted(roles):
        links = ", ".join(f"{escape_label(role)}*:<ANY>" for role in sorted(roles[name]))
        yield f"{escape_label(name)}\t{links}"
    yield "[attributes]"


def _visual_conf(roles: Mapping[str, set[str]]) -> Iterator[str]:
    """Show each label by its own name, less what brat's page or this file would act on."""
    yield "[labels]"
    for label in sorted({*roles, *(role for names in roles.values() for role in names)}):
        shown = re.sub(r"[^\w.:/-]+", " ", label).strip()
        if shown and escape_label(label) != label:
            yield f"{escape_label(label)} | {shown}"
    yield "[drawing]"


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())
