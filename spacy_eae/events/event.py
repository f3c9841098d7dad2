"""The events that users read and set, whose spans point into a Doc."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field

from spacy.tokens import Span, Token

FACTUALITIES = ("actual", "negated", "possible")


@dataclass(frozen=True)
class Explanation:
    """An explanation is the path from trigger to argument, and the words that OT kept off it."""

    path: tuple[Token, ...]
    kept: tuple[Token, ...]


@dataclass(frozen=True)
class Argument:
    """An argument is a span that fills a role, with a score from 0 to 1 if it was predicted.

    phrase: The whole name or noun phrase around the span; the span, if nothing widened it.
    referent: The fuller mention elsewhere that it stands for, such as a pronoun's name.
    """

    span: Span
    role: str
    score: float | None = None
    explanation: Explanation | None = None
    _: KW_ONLY
    phrase: Span = None  # type: ignore[assignment]
    referent: Span | None = None

    def __post_init__(self) -> None:
        if self.phrase is None:
            object.__setattr__(self, "phrase", self.span)


@dataclass(frozen=True)
class Event:
    """An event is a trigger, whose label is the event type, with its arguments.

    score: The trigger's, from 0 to 1.
    predicted: Whether a component found the trigger, or else a person or a rule set it.
    factuality: "actual", "negated" or "possible"; None where nothing judged it.
    time: The words that say when it happened.
    date: Such as "2012-03-06", "2012-03" or "2012", as exact as the text is.
    group: A number that a Doc's events share if they tell of one happening.
    """

    trigger: Span
    arguments: Sequence[Argument] = ()
    score: float | None = None
    _: KW_ONLY
    predicted: bool = field(default=False, compare=False)
    factuality: str | None = None
    time: Span | None = None
    date: str | None = None
    group: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "arguments", tuple(self.arguments))

    @property
    def type(self) -> str:
        """The event type is the trigger's label."""
        return self.trigger.label_

    def spans(self, role: str) -> tuple[Span, ...]:
        """Give the spans that fill `role`; none if it is unfilled."""
        return tuple(argument.span for argument in self.arguments if argument.role == role)
