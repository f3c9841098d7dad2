"""An event type's prompt: a sentence in which each mention of a role is a slot."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from ...encoder.tokenizer import PieceTokenizer
from ...events.ontology import PLACEHOLDER, EventType, to_plain_words


class Slot(NamedTuple):
    """A slot is a mention of a role: the pieces `start` to `end` of its prompt."""

    role: str
    start: int
    end: int


@dataclass(frozen=True)
class Prompt:
    """A prompt is an event type's sentence as piece ids, with its slots and its longest span."""

    type: str
    ids: list[int]
    slots: list[Slot]
    max_span: int


def make_prompt_parts(name: str, event_type: EventType) -> list[tuple[str, str | None]]:
    """Word a type's prompt, in parts. A part that is a slot comes with its role."""
    texts_and_roles = PLACEHOLDER.split(event_type.template or f"{to_plain_words(name)} :")
    for role in event_type.roles:
        if role not in texts_and_roles[1::2]:
            texts_and_roles += [role, ","]
    mentions_left = Counter(texts_and_roles[1::2])
    slots_left = dict(event_type.roles)
    parts: list[tuple[str, str | None]] = [(texts_and_roles[0], None)]
    for role, text in zip(texts_and_roles[1::2], texts_and_roles[2::2], strict=True):
        words = to_plain_words(role)
        parts.append((words, role if slots_left[role] > 0 else None))
        slots_left[role] -= 1
        mentions_left[role] -= 1
        if not mentions_left[role]:
            parts += [("and", None), (words, role)] * slots_left[role]
        parts.append((text, None))
    return parts


def build_prompt(name: str, event_type: EventType, tokenizer: PieceTokenizer) -> Prompt:
    """Make the prompt of an event type, from its template or else from its name and roles."""
    parts = make_prompt_parts(name, event_type)
    ids, slots = [tokenizer.start_id], []
    for pieces, (_, role) in zip(tokenizer([t.strip() for t, _ in parts]), parts, strict=True):
        if role is not None:
            slots.append(Slot(role, len(ids), len(ids) + len(pieces)))
        ids += pieces
    return Prompt(name, [*ids, tokenizer.end_id], slots, event_type.max_span)
