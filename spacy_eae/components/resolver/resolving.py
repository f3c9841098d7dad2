"""Filling in the fields of a batch's events, one kind after another."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from spacy.tokens import Doc

from ...corpora.records import get_record_date
from ...events.event import FACTUALITIES
from ...events.stored import Mention, StoredEvent
from .conflicts import Particulars
from .groups import find_groups
from .nn.network import ResolverNetwork
from .phrases import find_phrase, score_edges
from .reading import Place, Text, read_sentences
from .referents import find_anaphor, find_referents, list_context
from .times import find_date, link_time

# An event is actual only if that is more likely than this. Chosen on dev.
ACTUAL_THRESHOLD = 0.6


def resolve_events(
    network: ResolverNetwork, docs: Sequence[Doc], events: Sequence[Sequence[StoredEvent]]
) -> list[list[StoredEvent]]:
    """Give each Doc's events with the fields that were None filled in, where the text tells."""
    texts = [Text(doc, network) for doc in docs]
    read_sentences(
        (text, place.sentence)
        for text, own in zip(texts, events, strict=True)
        for event in own
        for mention in event.mentions
        if (place := text.locate(mention.offsets))
    )
    return [resolve_text(text, own) for text, own in zip(texts, events, strict=True)]


def resolve_text(text: Text, events: Sequence[StoredEvent]) -> list[StoredEvent]:
    """Resolve the events of a text in which their own sentences have been read."""
    written = get_record_date(text.doc)
    arguments = (argument for event in events for argument in event.arguments)
    score_edges(text, filter(None, (text.locate(argument.offsets) for argument in arguments)))
    resolved = [_add_own_fields(text, event, written) for event in events]
    return _add_groups(text, _add_referents(text, resolved))


def judge_factuality(text: Text, trigger: Place) -> str:
    """Judge a trigger by its first word, which in "laid off" is the verb."""
    scores = text.readings[trigger.sentence].tags["factuality"][trigger.first]
    if scores[0] >= ACTUAL_THRESHOLD:
        return FACTUALITIES[0]
    return FACTUALITIES[1 + int(scores[1:].argmax())]


def _add_own_fields(text: Text, event: StoredEvent, written: str | None) -> StoredEvent:
    """Add what the event's own sentences tell: factuality, time, date and phrases."""
    if (trigger := text.locate(event.trigger.offsets)) is None:
        return event
    factuality = event.factuality or judge_factuality(text, trigger)
    time = text.locate(event.time) if event.time else link_time(text, trigger)
    return replace(
        event,
        arguments=[_add_phrase(text, argument, trigger) for argument in event.arguments],
        factuality=factuality,
        time=event.time or (time and text.get_offsets(time)),
        date=event.date or (time and find_date(text, trigger, time, factuality, written)),
    )


def _add_phrase(text: Text, argument: Mention, trigger: Place) -> Mention:
    if argument.phrase or (place := text.locate(argument.offsets)) is None:
        return argument
    # A trigger before the noun, as in "the murdered boy", is a part of its phrase.
    follows = place.sentence == trigger.sentence and trigger.first > place.last
    start, end = text.get_offsets(find_phrase(text, place, [trigger.first] if follows else []))
    phrase = min(start, argument.start), max(end, argument.end)
    return argument if phrase == argument.offsets else replace(argument, phrase=phrase)


def _add_referents(text: Text, events: list[StoredEvent]) -> list[StoredEvent]:
    anaphors = {}
    for argument in (argument for event in events for argument in event.arguments):
        place, phrase = map(text.locate, (argument.offsets, argument.phrase or argument.offsets))
        if place and phrase and (anaphor := find_anaphor(text, place, phrase)):
            anaphors[argument.offsets] = anaphor
    if not anaphors:
        return events
    read_sentences((text, number) for one in anaphors.values() for number in list_context(one))
    found = zip(anaphors, find_referents(text, list(anaphors.values())), strict=True)
    referents = {offsets: text.get_offsets(place) for offsets, place in found if place}

    def add(argument: Mention) -> Mention:
        referent, (start, end) = (
            referents.get(argument.offsets),
            argument.phrase or argument.offsets,
        )
        is_elsewhere = referent and (referent[1] <= start or end <= referent[0])
        return replace(argument, referent=argument.referent or (referent if is_elsewhere else None))

    return [replace(event, arguments=list(map(add, event.arguments))) for event in events]


def _add_groups(text: Text, events: list[StoredEvent]) -> list[StoredEvent]:
    """Number the groups from 1. One with a member that has a number already takes that."""
    by_type: dict[str, dict[int, Place]] = {}
    for i, event in enumerate(events):
        if trigger := text.locate(event.trigger.offsets):
            by_type.setdefault(event.trigger.label, {})[i] = trigger
    firsts: dict[int, int] = {}
    for triggers in by_type.values():
        indices = list(triggers)
        known = [Particulars(text, events[i]) for i in indices]
        groups = find_groups(
            text,
            list(triggers.values()),
            lambda i, j, known=known: known[i].can_repeat(known[j]),  # type: ignore[misc]
        )
        firsts |= {i: indices[first] for i, first in zip(indices, groups, strict=True)}
    numbers = {
        firsts[i]: e.group for i, e in enumerate(events) if i in firsts and e.group is not None
    }
    taken = {event.group for event in events}
    free = (number for number in count(1) if number not in taken)
    numbers |= {first: next(free) for first in sorted(set(firsts.values()) - set(numbers))}
    return [
        replace(event, group=numbers[firsts[i]]) if i in firsts and event.group is None else event
        for i, event in enumerate(events)
    ]
