"""WikiEvents (Li et al., 2021) in its original form."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ..errors import EAEError, located
from .files import Located, typed_lines
from .tokens import TokenDocument


class _Range(BaseModel):
    start: int
    end: int


class _Entity(_Range):
    id: str


class _Argument(BaseModel):
    entity_id: str
    role: str


class _Event(BaseModel):
    event_type: str
    trigger: _Range
    arguments: list[_Argument]


class _Article(BaseModel):
    doc_id: str
    tokens: list[str]
    sentences: list[tuple[list[tuple[str, int, int]], str]]
    entity_mentions: list[_Entity]
    event_mentions: list[_Event]


def read_wikievents(path: Path) -> Iterator[Located]:
    for place, article in typed_lines(path, _Article, "wikievents"):
        with located(place):
            record = _record(article)
        yield place, record


def _record(article: _Article) -> dict[str, Any]:
    # The article's own `text` glues sentences together, and the offsets do not index it.
    document = TokenDocument(article.doc_id)
    if [token[0] for tokens, _ in article.sentences for token in tokens] != article.tokens:
        raise EAEError("'tokens' differs from the tokens in 'sentences'")
    for tokens, text in article.sentences:
        document.add_sentence([token[0] for token in tokens], text)
    entities = {entity.id: (entity.start, entity.end) for entity in article.entity_mentions}
    for event in article.event_mentions:
        for argument in event.arguments:
            if argument.entity_id not in entities:
                raise EAEError(f"'entity_mentions' lacks the argument '{argument.entity_id}'")
        document.add_event(
            (event.trigger.start, event.trigger.end, event.event_type),
            [(*entities[argument.entity_id], argument.role) for argument in event.arguments],
        )
    return document.record()
