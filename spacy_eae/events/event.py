"""The events that users read and set, whose spans point into a Doc."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from spacy.tokens import Span, Token


@dataclass(frozen=True)
class Explanation:
    """An explanation is the path from trigger to argument, and the words that OT kept off it."""

    path: tuple[Token, ...]
    kept: tuple[Token, ...]


@dataclass(frozen=True)
class Argument:
    """An argument is a span that fills a role, with a score from 0 to 1 if it was predicted."""

    span: Span
    role: str
    score: float | None = None
    explanation: Explanation | None = None


@dataclass(frozen=True)
class Event:
    """An event is a trigger, whose label is the event type, with its arguments.

    score: The trigger's, from 0 to 1.
    predicted: Whether a component found the trigger, or else a person or a rule set it.
    """

    trigger: Span
    arguments: Sequence[Argument] = ()
    score: float | None = None
    predicted: bool = field(default=False, kw_only=True, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "arguments", tuple(self.arguments))

    @property
    def type(self) -> str:
        """The event type is the trigger's label."""
        return self.trigger.label_

    def spans(self, role: str) -> tuple[Span, ...]:
        """Give the spans that fill `role`; none if it is unfilled."""
        return tuple(argument.span for argument in self.arguments if argument.role == role)
