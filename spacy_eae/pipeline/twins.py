"""Keeping apart the answers of twins: events with one trigger and one type.

"inhibits A and B" is two events. Their rows differ by one vector only, so both tend to answer A.
"""

from collections.abc import Iterator, Sequence

from ..events import Mention

# A slot's spans, the best first.
Choices = Sequence[Mention]
Answer = frozenset[tuple[int, int, str]]


def distinct_arguments(slots: Sequence[Choices], taken: set[Answer]) -> list[Mention]:
    """The best spans; if an earlier twin gave just those, one slot takes a runner-up.

    taken: The answers of earlier twins. This one's is added.
    """
    arguments = next((own for own in _options(slots) if _answer(own) not in taken), None)
    arguments = arguments or [choices[0] for choices in slots]
    taken.add(_answer(arguments))
    return arguments


def _options(slots: Sequence[Choices]) -> Iterator[list[Mention]]:
    best = [choices[0] for choices in slots]
    yield best
    changes = [(i, other) for i, choices in enumerate(slots) for other in choices[1:]]
    for i, other in sorted(changes, key=lambda change: -(change[1].score or 0)):
        if other[:3] not in _answer(best):
            yield [*best[:i], other, *best[i + 1 :]]


def _answer(arguments: Sequence[Mention]) -> Answer:
    return frozenset(argument[:3] for argument in arguments)
