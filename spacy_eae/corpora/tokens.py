"""Records for corpora that count in tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..errors import EAEError

# Token offsets with an exclusive end, and an event type or a role.
Labelled = tuple[int, int, str]


@dataclass
class TokenDocument:
    """A text that is put together sentence by sentence, and then takes events by token offsets."""

    id: str
    parts: list[str] = field(default_factory=list)
    length: int = 0
    tokens: list[tuple[int, int]] = field(default_factory=list)
    sentences: list[tuple[int, int]] = field(default_factory=list)
    events: list[dict[str, Any]] = field(default_factory=list)

    def add_sentence(self, words: Sequence[str], text: str | None = None) -> None:
        """Append a sentence in its own spacing, or with a space between its words."""
        if not words:
            return
        text = " ".join(words) if text is None else text.strip()
        done = 0
        for word in words:
            start = text.find(word, done)
            if not word.strip() or start < 0 or text[done:start].strip():
                raise EAEError(
                    f"token {len(self.tokens)}, {word!r:.40}, is blank or is not what comes next "
                    f"in its sentence: {text[done : done + 40]!r}"
                )
            done = start + len(word)
            self.tokens.append((self.length + start, self.length + done))
        self.sentences.append((self.length, self.length + done))
        self.parts.append(text)
        self.length += len(text) + 1

    def add_event(self, trigger: Labelled, arguments: Iterable[Labelled]) -> None:
        self.events.append(
            {
                "type": trigger[2],
                "trigger": self.offsets(trigger),
                "arguments": [{"role": arg[2], **self.offsets(arg)} for arg in arguments],
            }
        )

    def record(self, *, with_sentences: bool = True) -> dict[str, Any]:
        text = " ".join(self.parts)
        record = {"id": self.id, "text": text, "tokens": self.tokens, "events": self.events}
        return record | ({"sentences": self.sentences} if with_sentences else {})

    def offsets(self, span: Labelled) -> dict[str, int]:
        check_range(span, len(self.tokens))
        return {"start": self.tokens[span[0]][0], "end": self.tokens[span[1] - 1][1]}


def check_range(span: Labelled, length: int) -> None:
    start, end, label = span
    if not 0 <= start < end <= length:
        raise EAEError(
            f"'{label}' at tokens [{start}, {end}) is empty or outside the {length} tokens"
        )
