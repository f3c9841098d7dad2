"""Keeping apart the arguments of events that have one trigger and one type.

"inhibits A and B" is two events. Their rows differ by one vector only, so both tend to answer A.
"""

from collections.abc import Iterator, Sequence

from ...events.stored import Mention

# A slot's spans, the best first.
Choices = Sequence[Mention]
ArgumentSet = frozenset[tuple[int, int, str]]


def choose_distinct_arguments(slots: Sequence[Choices], taken: set[ArgumentSet]) -> list[Mention]:
    """Take the best spans, or if an earlier event has just those, a runner-up in one slot.

    slots: For each slot of the event, its spans, the best first.
    taken: The arguments of earlier events of this trigger and type. This one's are added.
    """
    arguments = next((option for option in _options(slots) if _to_set(option) not in taken), None)
    arguments = arguments or [choices[0] for choices in slots]
    taken.add(_to_set(arguments))
    return arguments


def _options(slots: Sequence[Choices]) -> Iterator[list[Mention]]:
    best = [choices[0] for choices in slots]
    yield best
    changes = [(i, other) for i, choices in enumerate(slots) for other in choices[1:]]
    for i, other in sorted(changes, key=lambda change: -(change[1].score or 0)):
        if other.key not in _to_set(best):
            yield [*best[:i], other, *best[i + 1 :]]


def _to_set(arguments: Sequence[Mention]) -> ArgumentSet:
    return frozenset(argument.key for argument in arguments)
