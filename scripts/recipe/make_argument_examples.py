"""Draw the examples that teach HMP to read ontologies. Each is a record with its own event type."""

import gc
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from random import Random
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc

from spacy_eae.cli.common import run_script
from spacy_eae.corpora.records import to_record
from spacy_eae.events.ontology import (
    PLACEHOLDER,
    EventType,
    learn_ontology,
    read_ontology,
    to_plain_words,
)
from spacy_eae.events.stored import StoredEvent, get_stored_events, make_mention, store_events
from spacy_eae.training.readers import make_passage_reader

from . import sources
from .phrases import trim_phrase, widen_head
from .sources import Predicate
from .span_events import SpanEvent, find_spans
from .wording import Usage, choose_synonym, draw, name_kind

# Each corpus's reader, its share of the examples, and how often a role is named by its filler.
CORPORA = [
    (sources.read_framenet, 0.38, 0.25),
    (sources.read_propbank, 0.12, 0.15),
    (sources.read_qasrl, 0.22, 0.5),
]
WIKIEVENTS_SHARE, REWORDED_WIKIEVENTS_SHARE = 0.2, 0.08
LONGEST_SENTENCE, LONGEST_ARGUMENT = 45, 12
# Users ask who, what, where and when, and hardly for these.
_UNASKED = {"Manner", "Degree", "Depictive", "Descriptor", "Circumstances", "Frequency"}
_RELATIVES = {"who", "which", "that", "whom", "whose", "where", "when"}
_VAGUE_TIMES = {"again", "already", "always", "ever", "just", "never", "often", "still", "then"}

Record = dict[str, Any]


def main(data: Path, wikievents: Path, ontology: Path, output: Path, count: int = 30000) -> None:
    """data: The folder of the corpora. wikievents, ontology: Its training split, and its types."""
    # Millions of small objects stay alive, and collecting among them doubles the time.
    gc.disable()
    rng, parser = Random(0), spacy.load("en_core_web_sm")
    records = list(_draw_wikievents(wikievents, ontology, count, parser, rng))
    for read, share, renamed in CORPORA:
        predicates = list(map(_keep_askable, read(data)))
        drawn = _draw_predicates(predicates, int(share * count), rng)
        docs = list(parser.pipe(Doc(parser.vocab, predicate.words) for predicate in drawn))
        records += _word_types(drawn, docs, Usage(predicates), renamed, rng)
    rng.shuffle(records)
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(output, records)


def _keep_askable(predicate: Predicate) -> Predicate:
    """Drop the arguments that are the trigger itself or name nothing, and unasked roles."""
    fillers = [
        filler
        for filler in predicate.fillers
        if (filler.end <= predicate.start or predicate.end <= filler.start)
        and predicate.words[filler.end - 1].lower() not in _RELATIVES | _VAGUE_TIMES
        and filler.role not in _UNASKED
        and filler.start < filler.end
        and not set("{}") & set(filler.role)
    ]
    return predicate._replace(fillers=fillers)


def _draw_predicates(predicates: Sequence[Predicate], count: int, rng: Random) -> list[Predicate]:
    """Draw without repeats. Rare types are favoured, and so are predicates with many arguments."""
    with_verbs = {predicate.type for predicate in predicates if predicate.is_verb}
    usable = [
        p for p in predicates if p.fillers and p.type in with_verbs
        if len(p.words) <= LONGEST_SENTENCE
    ]  # fmt: skip
    sizes = Counter(predicate.type for predicate in usable)

    def wait(predicate: Predicate) -> float:
        return rng.expovariate(len(predicate.fillers) ** 1.5 / sizes[predicate.type] ** 0.5)

    return sorted(usable, key=wait)[:count]


def _word_types(
    predicates: Sequence[Predicate], docs: Sequence[Doc], usage: Usage, renamed: float, rng: Random
) -> Iterator[Record]:
    spans = [
        # Of a role in several parts, the first stays.
        {f.role: trim_phrase(doc[f.start : f.end]) for f in sorted(p.fillers, reverse=True)}
        for p, doc in zip(predicates, docs, strict=True)
    ]
    # An absent role is renamed as often as a present one, or else its name would give it away.
    kinds: dict[str, Counter[str | None]] = defaultdict(Counter)
    for role, span in (pair for present in spans for pair in present.items()):
        kinds[role][name_kind(span, rng)] += 1
    for predicate, doc, present in zip(predicates, docs, spans, strict=True):
        roles = [
            r for r, s in present.items() if len(s) <= LONGEST_ARGUMENT and rng.random() < 0.95
        ]
        known = usage.roles[predicate.type]
        others = known + Counter(dict.fromkeys(["Place", "Time"], 1 + known.total() // 12))
        for _ in range(rng.choice([0, 1, 1, 2, 2, 3])):
            if absent := Counter({r: n for r, n in others.items() if r not in {*roles, *present}}):
                roles.append(draw(absent, rng))
        rng.shuffle(roles)
        template = usage.write_template(predicate, roles, rng) if rng.random() < 0.6 else None
        names = {}
        for role in roles:
            kind = None
            if rng.random() < renamed and role not in ("Place", "Time"):
                by_filler = role in present
                kind = name_kind(present[role], rng) if by_filler else _draw_kind(kinds[role], rng)
            names[role] = kind or (choose_synonym(role, rng) if rng.random() < 0.4 else role)
        if roles:
            name = rng.choice([re.sub(r"\.\d+", "", predicate.type), predicate.lemma])
            slots = {role: 1 + (rng.random() < 0.1) for role in roles}
            arguments = [(role, present[role]) for role in roles if role in present]
            trigger = doc[predicate.start : predicate.end]
            event_type = EventType(slots, template, LONGEST_ARGUMENT)
            yield make_record(SpanEvent(trigger, arguments), name, event_type, names)


def _draw_kind(kinds: Counter[str | None], rng: Random) -> str | None:
    return draw(kinds, rng) if kinds else None


def _draw_wikievents(
    path: Path, ontology: Path, count: int, parser: Language, rng: Random
) -> Iterator[Record]:
    """Draw events as they are, and others with another prompt and our convention for spans."""
    passages = [eg.reference for eg in make_passage_reader(path, 30, spread=0)(parser)]
    types = learn_ontology(passages, read_ontology(ontology))
    events = [(doc, event) for doc in passages for event in get_stored_events(doc) or ()]
    rng.shuffle(events)
    unchanged, reworded = int(WIKIEVENTS_SHARE * count), int(REWORDED_WIKIEVENTS_SHARE * count)
    for i in range(unchanged + reworded):
        doc, event = events[i % len(events)]
        name, spans = event.trigger.label, find_spans(doc, event)
        if i < unchanged:
            yield make_record(spans, name, types[name])
        else:
            if not doc.has_annotation("DEP"):
                parser(doc)
            spans = widen_heads(spans)
            yield make_record(spans, *reword_wikievents_type(name, types[name], spans, rng))


def widen_heads(event: SpanEvent) -> SpanEvent:
    """Give a parsed event of WikiEvents our convention for spans."""
    return event._replace(arguments=[(role, widen_head(span)) for role, span in event.arguments])


def reword_wikievents_type(
    name: str, event_type: EventType, event: SpanEvent, rng: Random
) -> tuple[str, EventType, dict[str, str]]:
    """Give a type another name and prompt, and new names for its roles."""
    names, filled = {role: role for role in event_type.roles}, dict(event.arguments)
    slots = Counter(role for role, _ in event.arguments) | Counter(dict.fromkeys(names, 1))
    template = event_type.template if rng.random() < 0.5 else None
    for role in names:
        kind = name_kind(filled[role], rng) if role in filled else None
        names[role] = kind if kind and rng.random() < 0.2 else choose_synonym(role, rng)
    # With its own template and names, a type would be told to give heads and phrases alike.
    if template and names == {role: role for role in names}:
        template = None
    name = rng.choice([part for part in name.split(".")[1:] if part != "Unspecified"])
    return name, EventType(dict(slots), template, LONGEST_ARGUMENT), names


def make_record(
    event: SpanEvent, name: str, event_type: EventType, names: Mapping[str, str] | None = None
) -> Record:
    """Make a record of one event, with its roles renamed, and its type as the record's `meta`."""
    trigger, arguments = event
    if not names or len({to_plain_words(new) for new in names.values()}) < len(names):
        names = {role: role for role in names or event_type.roles}
    template = event_type.template and PLACEHOLDER.sub(
        lambda match: f"{{{names[match[1]]}}}", event_type.template
    )
    roles = {names[role]: event_type.roles[role] for role in names}
    mentions = [make_mention(span, names[role]) for role, span in arguments if role in names]
    store_events(trigger.doc, [StoredEvent(make_mention(trigger, name), mentions)])
    record = to_record(trigger.doc)
    record.pop("sentences", None)
    return record | {"meta": asdict(replace(event_type, roles=roles, template=template))}


if __name__ == "__main__":
    run_script(main)
