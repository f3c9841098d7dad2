"""Records for corpora that count in tokens."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ConfigDict

from ..encoder.unspaced_scripts import choose_separator, join_words
from ..errors import EAEError
from .conversion_report import Change, count_change
from .records import move_into_meta

# Token offsets with an exclusive end, and an event type or a role.
TokenSpan = tuple[int, int, str]


class TokenRecord(BaseModel):
    """A line of a corpus, whose keys that no field names are kept in the record's `meta`."""

    model_config = ConfigDict(extra="allow")

    def with_meta(self, record: dict[str, Any], derived: Sequence[str] = ()) -> dict[str, Any]:
        """Add those keys. derived: The format's own keys that only repeat the text."""
        extra = (self.model_extra or {}).items()
        return move_into_meta(record, {key: value for key, value in extra if key not in derived})


@dataclass
class TokenDocument:
    """A text that is put together sentence by sentence, and then takes events by token offsets.

    english: Put a space between any two words, whatever their script.
    positions: For each token that is not blank, its index among all `count` of them.
    """

    id: str | int | None
    english: bool = True
    parts: list[str] = field(default_factory=list)
    length: int = 0
    count: int = 0
    positions: list[int] = field(default_factory=list)
    tokens: list[tuple[int, int]] = field(default_factory=list)
    sentences: list[tuple[int, int]] = field(default_factory=list)
    events: list[dict[str, Any]] = field(default_factory=list)

    def add_sentence(self, tokens: Sequence[str], text: str | None = None) -> None:
        """Append a sentence in its own spacing, or with the usual one between its words."""
        words = {i: token.strip() for i, token in enumerate(tokens, self.count) if token.strip()}
        self.count += len(tokens)
        count_change(Change.BLANK_TOKEN, count=len(tokens) - len(words))
        if not words:
            return
        if text is None:
            text = (" ".join if self.english else join_words)(list(words.values()))
        text = text.strip()
        if self.parts:
            self._append(" " if self.english else choose_separator(self.parts[-1], text))
        done = 0
        for position, word in words.items():
            start = text.find(word, done)
            if start < 0 or text[done:start].strip():
                raise EAEError(
                    f"token {position}, {word!r:.40}, is not what comes next in its sentence: "
                    f"{text[done : done + 40]!r}"
                )
            done = start + len(word)
            self.tokens.append((self.length + start, self.length + done))
        self.positions += words
        self.sentences.append((self.length, self.length + done))
        self._append(text)

    def add_event(
        self,
        trigger: TokenSpan,
        arguments: Sequence[TokenSpan],
        scores: Sequence[float | None] = (),
    ) -> None:
        """Add an event. scores: If it was predicted, the trigger's and then the arguments'."""
        spans = [trigger, *arguments]
        offsets = list(map(self._offsets, spans))
        for span, at in zip(spans, offsets, strict=True):
            count_change(Change.BLANK_SPAN, f"'{span[2]}' at token {span[0]}", count=at is None)
        scored = [{} if s is None else {"score": s} for s in scores or [None] * len(spans)]
        others = zip(arguments, offsets[1:], scored[1:], strict=True)
        found = [{"role": span[2], **at, **score} for span, at, score in others if at]
        if offsets[0] is None:
            count_change(Change.BLANK_EVENT_ARGUMENT, count=len(found))
        else:
            head = {"type": trigger[2], "trigger": offsets[0], **scored[0]}
            self.events.append(head | {"arguments": found})

    def entities(self, spans: Iterable[TokenSpan]) -> list[tuple[int, int]]:
        """Give the candidates that entities make, and count those that make none."""
        kept = []
        for span in spans:
            fits = 0 <= span[0] < span[1] <= self.count and self._offsets(span)
            count_change(Change.ENTITY_TYPE if fits else Change.MISFIT_ENTITY, f"'{span[2]}'")
            kept += [span] if fits else []
        return self.candidates(kept)

    def candidates(self, spans: Iterable[TokenSpan]) -> list[tuple[int, int]]:
        """Give spans as characters, distinct and sorted, so that they tell nothing of any role."""
        return sorted({(at["start"], at["end"]) for at in map(self._offsets, spans) if at})

    def record(self, *, with_sentences: bool = True, annotated: bool = True) -> dict[str, Any]:
        """Give the document as one of our records."""
        record = {
            "id": self.id,
            "text": "".join(self.parts),
            "tokens": self.tokens,
            "events": self.events if annotated else None,
            "sentences": self.sentences if with_sentences else None,
        }
        return {key: value for key, value in record.items() if value is not None}

    def _append(self, text: str) -> None:
        self.parts.append(text)
        self.length += len(text)

    def _offsets(self, span: TokenSpan) -> dict[str, int] | None:
        """Give a span's characters, without blank tokens at its edges; None if it has no other."""
        check_range(span, self.count)
        first, end = (bisect_left(self.positions, index) for index in span[:2])
        if first == end:
            return None
        return {"start": self.tokens[first][0], "end": self.tokens[end - 1][1]}


def check_range(span: TokenSpan, length: int) -> None:
    """Refuse a span that is empty, or lies outside so many tokens."""
    start, end, label = span
    if not 0 <= start < end <= length:
        raise EAEError(
            f"'{label}' at tokens [{start}, {end}) is empty or outside the {length} tokens"
        )


def check_quote(tokens: Sequence[str], span: TokenSpan, quote: str | None) -> None:
    """Refuse a span whose tokens differ from its quote, other than in spacing."""
    check_range(span, len(tokens))
    start, end, label = span
    if quote and remove_whitespace(tokens[start:end]) != remove_whitespace([quote]):
        raise EAEError(
            f"'{label}' at tokens [{start}, {end}) is {' '.join(tokens[start:end])!r:.60}, "
            f"not {quote!r:.60}. Offsets count tokens from 0, and ends are exclusive."
        )


def remove_whitespace(texts: Iterable[str]) -> str:
    """Join texts, and leave out all their whitespace."""
    return "".join("".join(texts).split())
