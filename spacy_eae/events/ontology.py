"""Event types with their roles, slot counts and templates: learnt from data, or given in a file."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any
from unicodedata import normalize

import yaml
from pydantic import BaseModel, ConfigDict, Field
from spacy.tokens import Doc

from ..errors import EAEError, locate_errors, validate, warn
from .limits import TOO_DEEP
from .spans import find_covering_span
from .stored import get_stored_events

PLACEHOLDER = re.compile(r"\{\s*([^{}\s][^{}]*?)\s*\}")
MAX_SLOTS = 32
# A role gets the fewest slots that hold this share of its arguments, so that one long list
# does not lengthen every prompt.
SLOT_COVERAGE = 0.98
DEFAULT_MAX_SPAN = 10


@dataclass(frozen=True)
class EventType:
    """An event type is what a model knows of one kind of event.

    roles: The most fillers of each role.
    template: The prompt, with roles in braces.
    max_span: The longest argument, in tokens.
    """

    roles: dict[str, int]
    template: str | None
    max_span: int


Ontology = dict[str, EventType]


class GivenType(BaseModel):
    """This is an entry of an ontology file. What it leaves out comes from the training data."""

    model_config = ConfigDict(extra="forbid", strict=True)
    template: str | None = None
    roles: dict[str, Annotated[int, Field(ge=1, le=MAX_SLOTS)]] | None = None
    max_span: Annotated[int, Field(ge=1)] | None = None


class _UniqueKeyLoader(yaml.SafeLoader):
    """This loader refuses a repeated type or role, which PyYAML would let replace the first."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise EAEError(f"line {key.start_mark.line + 1}: '{key.value}' is given twice")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_ontology(path: str | Path) -> dict[str, GivenType]:
    """Read the event types of a YAML file."""
    with locate_errors(path):
        try:
            with open(path, "rb") as file:
                entries = yaml.load(file, _UniqueKeyLoader)
        except EAEError:
            raise
        except (OSError, ValueError, yaml.YAMLError) as error:
            raise EAEError(f"cannot read the ontology: {error}") from None
        except RecursionError:
            raise EAEError(TOO_DEEP) from None
        return parse_ontology({} if entries is None else entries)


def format_ontology(ontology: Ontology) -> str:
    """Write an ontology as the text of its file."""
    entries = {name: asdict(entry) for name, entry in ontology.items()}
    # PyYAML does not read back a raw U+0085, so odd labels are escaped.
    plain = all(name.isprintable() for name in (*ontology, *list_roles(ontology)))
    return (
        "# roles: the most fillers of each. max_span: the longest argument, in tokens.\n"
        '# template: an optional prompt, such as "{Attacker} attacked {Target}".\n'
    ) + yaml.safe_dump(entries, allow_unicode=plain, sort_keys=False)


def parse_ontology(entries: object) -> dict[str, GivenType]:
    """Check an ontology's entries, given as plain values."""
    if not isinstance(entries, dict) or not all(isinstance(name, str) for name in entries):
        raise EAEError("an ontology maps each event type's name to its 'template' and 'roles'")
    given = {}
    for name, entry in entries.items():
        with locate_errors(f"event type '{name}'"):
            given[name] = parsed = validate(GivenType, {} if entry is None else entry)
            if set("{}") & set(PLACEHOLDER.sub("", parsed.template or "")):
                raise EAEError("the template has a brace that encloses no role")
            for role in PLACEHOLDER.findall(parsed.template or ""):
                if parsed.roles is not None and role not in parsed.roles:
                    raise EAEError(f"the template names {{{role}}}, which 'roles' lacks")
    return given


def learn_ontology(
    docs: Iterable[Doc], given: Mapping[str, GivenType], earlier: Ontology | None = None
) -> Ontology:
    """Fill in from annotated Docs whatever `given` leaves open.

    earlier: A trained model's. A type that it has too keeps its template, and all its slots.
    """
    fillers: dict[str, dict[str, list[int]]] = {name: defaultdict(list) for name in given}
    longest = 0
    for doc in docs:
        for event in get_stored_events(doc) or ():
            by_role = fillers.setdefault(event.trigger.label, defaultdict(list))
            distinct = {argument.key: argument for argument in event.arguments}.values()
            for role, count in Counter(argument.label for argument in distinct).items():
                by_role[role].append(count)
            for argument in distinct:
                longest = max(longest, len(find_covering_span(doc, *argument.offsets)))
    _check_letter_case(fillers, "Event types")
    ontology = {}
    for name in sorted(fillers):
        entry = given.get(name, GivenType())
        slots, template = _slots(entry, fillers[name]), entry.template
        if earlier and name in earlier and entry.roles is None and template is None:
            known, template = earlier[name].roles, earlier[name].template
            slots = {role: max(slots.get(role, 0), known.get(role, 0)) for role in known | slots}
        _check_letter_case({*slots, *fillers[name]}, f"Roles of '{name}'")
        if foreign := sorted(set(fillers[name]) - set(slots)):
            warn(
                f"The training data gives '{name}' the roles {foreign}, which the ontology does "
                "not list, so they will not be learnt. Add them to that type's 'roles'."
            )
        max_span = entry.max_span or longest or DEFAULT_MAX_SPAN
        ontology[name] = EventType(slots, template, max_span)
    return ontology


def list_roles(ontology: Ontology) -> list[str]:
    """List every role once, sorted. Event types share a role by its name."""
    return sorted({role for event_type in ontology.values() for role in event_type.roles})


def describe_unknown_type(name: str, known: list[str]) -> str:
    """Word the warning for a trigger whose type a model lacks."""
    alike = [other for other in known if other.casefold() == name.strip().casefold()]
    examples = ", ".join(alike or known[:5])
    return (
        f"The event type '{name}' is unknown to this model, so its triggers get no arguments. "
        f"Label them with one of the component's `labels` (such as {examples}), or train on it."
    )


def _slots(entry: GivenType, fillers: Mapping[str, list[int]]) -> dict[str, int]:
    if entry.roles is not None:
        return dict(entry.roles)
    slots = dict(Counter(PLACEHOLDER.findall(entry.template or "")))
    for role in sorted(fillers):
        counts, needed = fillers[role], slots.get(role, 1)
        wanted = SLOT_COVERAGE * sum(counts)
        while needed < MAX_SLOTS and sum(min(count, needed) for count in counts) < wanted:
            needed += 1
        slots[role] = needed
    return slots


def group_alike_labels(names: Iterable[str]) -> list[list[str]]:
    """Group the names that differ only in case, spaces, `_`, `-` or how accents are encoded."""
    groups = defaultdict(list)
    for name in sorted(names):
        groups[re.sub(r"[\s_-]", "", normalize("NFKC", name).casefold())].append(name)
    return [group for group in groups.values() if len(group) > 1]


def _check_letter_case(names: Iterable[str], what: str) -> None:
    for first, *others in group_alike_labels(names):
        warn(
            f"{what} '{first}' and '{others[0]}' differ only in case or spacing, and are learnt "
            "as two. If they are one, spell it alike in the data and the ontology."
        )
