"""Event types with their roles, slot counts and templates: learnt from data, or given in a file."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any
from unicodedata import normalize

import yaml
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    field_validator,
    model_validator,
)
from spacy.tokens import Doc

from ..errors import EAEError, locate_errors, validate, warn
from .ontology_file import read_yaml
from .spans import find_covering_span
from .spelling import to_plain_spelling
from .stored import get_stored_events

PLACEHOLDER = re.compile(r"\{\s*([^{}\s][^{}]*?)\s*\}")
_WORD_BREAK = re.compile(r"[\s_.:/-]+|(?<=[a-z])(?=[A-Z])")
MAX_SLOTS = 32
# A role gets the fewest slots that hold this share of its arguments, so that one long list
# does not lengthen every prompt.
SLOT_COVERAGE = 0.98
DEFAULT_MAX_SPAN = 10
MAX_TYPES = 2000

_Example = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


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
    description: Annotated[str, Field(max_length=2000)] | None = None
    triggers: Annotated[list[_Example], Field(max_length=500)] | None = None
    template: str | None = None
    roles: dict[str, Annotated[int, Field(ge=1, le=MAX_SLOTS)]] | None = None
    max_span: Annotated[int, Field(ge=1)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _read_keys(cls, entry: dict[Any, Any]) -> dict[Any, Any]:
        """Take the keys in any letter case."""
        read = {}
        for key, value in entry.items():
            if (name := str(key).strip().lower()) not in cls.model_fields:
                raise ValueError(
                    f"field '{key}': a type's keys are {', '.join(cls.model_fields)}. "
                    "Indent a role more, and the name of another type not at all"
                )
            if name in read:
                raise ValueError(f"'{name}' is given twice")
            read[name] = value
        return read

    @field_validator("triggers", mode="before")
    @classmethod
    def _read_triggers(cls, triggers: object) -> object:
        words = _read_list(triggers)
        return list(map(to_plain_spelling, words)) if isinstance(words, list) else words

    @field_validator("description")
    @classmethod
    def _read_description(cls, description: str | None) -> str | None:
        return description and to_plain_spelling(description)

    @field_validator("roles", mode="before")
    @classmethod
    def _read_roles(cls, roles: object) -> object:
        """Give each role of a list one slot."""
        if not isinstance(names := _read_list(roles), list):
            return roles
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise ValueError(f"'{repeated[0]}' is given twice")
        return dict.fromkeys(names, 1)


# An ontology as users give it: the path of a YAML file, or what such a file holds.
GivenOntology = str | Path | Mapping[str, Any]


def _read_list(value: object) -> object:
    """Take a list of words, also as a tuple, or typed with commas and no brackets."""
    if isinstance(value, str):
        value = [word.strip() for word in re.split("[,\n]", value) if word.strip()]
    if not isinstance(value, list | tuple):
        return value
    for word in value:
        if isinstance(word, dict):
            raise ValueError(
                f"{word!r:.40} is not a word. In a list, leave out the colon; to give each role a "
                "count, leave out the dashes"
            )
        if not isinstance(word, str):
            # YAML reads `no`, `on` and `401` as other things than text.
            raise ValueError(f"{word!r:.40} is not a word; if it is meant as one, put it in quotes")
    # YAML takes curly quotes for letters.
    return [re.sub("^[“‘](.*)[”’]$", r"\1", word) for word in value]


def read_ontology(source: GivenOntology) -> dict[str, GivenType]:
    """Read the event types of a YAML file, or of a dict."""
    if not isinstance(source, str | Path):
        return parse_ontology(source)
    with locate_errors(source):
        entries = read_yaml(Path(source).expanduser(), GivenType.model_fields)
        return parse_ontology({} if entries is None else entries)


def read_types_to_find(source: GivenOntology) -> dict[str, GivenType]:
    """Read an ontology that no training data will add to, and so must not be empty."""
    given, place = read_ontology(source), f"{source}: " * isinstance(source, str | Path)
    if not given:
        raise EAEError(f"{place}the ontology has no event types")
    for name, entry in given.items():
        if not name or "" in (entry.roles or ()):
            raise EAEError(f"{place}event type '{name}': its name, or that of a role, is empty")
    return given


def format_ontology(ontology: Ontology) -> str:
    """Write an ontology as the text of its file."""
    entries = {name: asdict(entry) for name, entry in ontology.items()}
    # PyYAML does not read back a raw U+0085, so odd labels are escaped.
    plain = all(name.isprintable() for name in (*ontology, *list_roles(ontology)))
    return (
        "# roles: the most fillers of each. max_span: the longest argument, in tokens.\n"
        '# template: an optional prompt, such as "{Attacker} attacked {Target}".\n'
    ) + yaml.safe_dump(entries, allow_unicode=plain, sort_keys=False)


def restore_ontology(entries: Mapping[str, Any]) -> Ontology:
    """Give the ontology that a component stored as plain values."""
    return {name: EventType(**entry) for name, entry in entries.items()}


def parse_ontology(entries: object) -> dict[str, GivenType]:
    """Check an ontology's entries, given as plain values."""
    if not isinstance(entries, Mapping):
        raise EAEError(
            "an ontology maps each event type's name to its keys, such as 'triggers' and 'roles'. "
            "In YAML, a line that holds a name ends in a colon"
        )
    if len(entries) > MAX_TYPES:
        raise EAEError(f"it has {len(entries):,} event types, and the most is {MAX_TYPES:,}")
    given = {}
    for name, entry in entries.items():
        if not isinstance(name, str):
            raise EAEError(f"{name!r:.40} is not an event type's name; put one in quotes")
        if isinstance(entry, GivenType):
            entry = entry.model_dump()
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
        slots, template, max_span = _slots(entry, fillers[name]), entry.template, longest
        known = (earlier or {}).get(name)
        if known and entry.roles is None and template in (None, known.template):
            slots = dict(Counter(known.roles) | Counter(slots))
            template, max_span = known.template, longest or known.max_span
        _check_letter_case({*slots, *fillers[name]}, f"Roles of '{name}'")
        if foreign := sorted(set(fillers[name]) - set(slots)):
            warn(
                f"The training data gives '{name}' the roles {foreign}, which the ontology does "
                "not list, so they will not be learnt. Add them to that type's 'roles'."
            )
        ontology[name] = EventType(slots, template, entry.max_span or max_span or DEFAULT_MAX_SPAN)
    return ontology


def list_roles(ontology: Ontology) -> list[str]:
    """List every role once, sorted. Event types share a role by its name."""
    return sorted({role for event_type in ontology.values() for role in event_type.roles})


def to_plain_words(label: str) -> str:
    """Turn 'PassengerArtifact' into 'passenger artifact', which an encoder has a meaning for."""
    return _WORD_BREAK.sub(" ", label).strip().lower() or "_"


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
