"""WikiEvents (Li et al., 2021) in its original form."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..adjustments import Rule, note
from ..errors import EAEError, located
from .files import Located, typed_lines
from .mentions import Mentions
from .tokens import TokenDocument


class _Article(Mentions):
    doc_id: str
    sentences: list[tuple[list[tuple[str, int, int]], str]]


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
    article.add_to(document)
    used = {a.entity_id for event in article.event_mentions or () for a in event.arguments}
    note(Rule.IDLE_ENTITY, count=sum(entity.id not in used for entity in article.entity_mentions))
    return document.record(annotated=article.event_mentions is not None)
