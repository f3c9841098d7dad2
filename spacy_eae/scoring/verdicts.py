"""The kind of each error, in counts that add up to those of Trigger-C and Arg-C."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..events.stored import Mention, StoredEvent, get_stored_events, store_events
from ..events.triggers import get_gold_triggers
from .arguments import pair_events

RIGHT, MISSED, SPURIOUS = "right", "missed", "spurious"
WRONG_ROLE, WRONG_TYPE, WRONG_BOUNDS = "wrong role", "wrong type", "wrong bounds"
VERDICTS = (RIGHT, MISSED, SPURIOUS, WRONG_ROLE, WRONG_TYPE, WRONG_BOUNDS)


class Judged(NamedTuple):
    """This is a verdict on a gold mention, a predicted one, or a pair."""

    verdict: str
    gold: Mention | None
    predicted: Mention | None


class JudgedEvent(NamedTuple):
    """This is a gold event, a predicted one or a pair, with the verdicts on its mentions."""

    gold: StoredEvent | None
    predicted: StoredEvent | None
    trigger: Judged
    arguments: list[Judged]


@dataclass
class Comparison:
    """A comparison has judged events, and counts by verdict, of `gold` and of `predicted`."""

    events: list[JudgedEvent] = field(default_factory=list)
    triggers: Counter[str] = field(default_factory=Counter)
    arguments: Counter[str] = field(default_factory=Counter)


def compare_docs(gold: Doc, predicted: Doc) -> Comparison:
    """Pair events as the scorer does, and then the errors that overlap, as one error each."""
    if get_stored_events(predicted) is None:
        predicted = predicted.copy()
        store_events(predicted, map(StoredEvent, get_gold_triggers(predicted) or ()))
    groups: dict[Mention, tuple[list[StoredEvent], list[StoredEvent]]] = {}
    for trigger, *pair in (paired := list(pair_events(gold, predicted))):
        for side, own in zip(groups.setdefault(trigger, ([], [])), pair, strict=True):
            side += [own] if own else []
    comparison = Comparison()
    in_gold, in_predicted = ([t for t in groups if groups[t][i]] for i in (0, 1))
    judged = list(_judge_mentions(in_gold, in_predicted, WRONG_TYPE, overlap_may_differ=True))
    _count(comparison.triggers, judged)
    right = {one.gold for one in judged if one.verdict == RIGHT}
    pairs: list[Any] = [(RIGHT, *pair) for t, *pair in paired if t in right]
    for verdict, wanted, found in (one for one in judged if one.verdict != RIGHT):
        golds, predictions = groups[wanted][0] if wanted else [], groups[found][1] if found else []
        pairs += [(verdict, *pair) for pair in zip_longest(golds, predictions)]
    for verdict, one, other in pairs:
        event = _judge_event(verdict if one and other else MISSED if one else SPURIOUS, one, other)
        comparison.events.append(event)
        _count(comparison.arguments, event.arguments)
        # A repeat in the gold is earned by the same prediction, which counts once.
        repeats = Counter(a.predicted for a in event.arguments if a.verdict == RIGHT)
        comparison.arguments["predicted"] -= repeats.total() - len(repeats)
    return comparison


def _judge_event(verdict: str, gold: StoredEvent | None, found: StoredEvent | None) -> JudgedEvent:
    distinct = {argument.key: argument for argument in found.arguments} if found else {}
    wanted = gold.arguments if gold else ()
    arguments = list(_judge_mentions(wanted, list(distinct.values()), WRONG_ROLE))
    if verdict != RIGHT:
        # Under a wrong trigger no argument is right, and the trigger's error is the cause.
        for i, one in enumerate(arguments):
            if one.verdict == RIGHT and one.gold is not None:
                unused = distinct.pop(one.gold.key, None)
                arguments[i] = Judged(verdict if unused else MISSED, one.gold, unused)
    triggers = (event.trigger if event else None for event in (gold, found))
    return JudgedEvent(gold, found, Judged(verdict, *triggers), arguments)


def _judge_mentions(
    gold: Sequence[Mention],
    found: Sequence[Mention],
    mislabelled: str,
    overlap_may_differ: bool = False,
) -> Iterator[Judged]:
    """Pair equal mentions, then those of one span, then those that overlap and have one label.

    mislabelled: The verdict on another label.
    overlap_may_differ: Also pair what differs in both label and bounds.
    """
    by_key, keys = {mention.key: mention for mention in found}, {mention.key for mention in gold}
    yield from (Judged(RIGHT, one, by_key[one.key]) for one in gold if one.key in by_key)
    missed = [one for one in gold if one.key not in by_key]
    spurious = sorted((one for one in found if one.key not in keys), key=lambda one: one.key)
    tests: list[tuple[str, Callable[[Mention, Mention], bool]]] = [
        (mislabelled, lambda one, other: one.offsets == other.offsets),
        (WRONG_BOUNDS, lambda one, other: one.label == other.label),
        (mislabelled, lambda one, other: overlap_may_differ),
    ]
    longest = max((one.end - one.start for one in spurious), default=0)
    for verdict, fits in tests:
        waiting, missed = missed, []
        for one in waiting:
            low, high = (
                bisect_left(spurious, at, key=lambda other: other.start)
                for at in (one.start - longest, one.end)
            )
            near = (i for i in range(low, high) if spurious[i].end > one.start)
            if (at := next((i for i in near if fits(one, spurious[i])), None)) is None:
                missed.append(one)
            else:
                yield Judged(verdict, one, spurious.pop(at))
    yield from (Judged(MISSED, one, None) for one in missed)
    yield from (Judged(SPURIOUS, None, one) for one in spurious)


def _count(counts: Counter[str], judged: Iterable[Judged]) -> None:
    for verdict, gold, predicted in judged:
        counts.update([verdict, *["gold"] * bool(gold), *["predicted"] * bool(predicted)])
