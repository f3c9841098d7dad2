"""WikiEvents (Li et al., 2021) in its original form."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import EAEError
from .conversion_report import Change, count_change
from .files import Entry, read_typed_lines
from .mentions import Mentions
from .tokens import TokenDocument


class _Article(Mentions):
    doc_id: str
    sentences: list[tuple[list[tuple[str, int, int]], str]]


def read_wikievents(path: Path) -> Iterator[Entry]:
    """Yield each article's record."""
    return read_typed_lines(path, _Article, "wikievents", _record)


def _record(article: _Article) -> dict[str, Any]:
    # The article's own `text` glues sentences together, and the offsets do not index it.
    document = TokenDocument(article.doc_id)
    if [token[0] for tokens, _ in article.sentences for token in tokens] != article.tokens:
        raise EAEError("'tokens' differs from the tokens in 'sentences'")
    for tokens, text in article.sentences:
        document.add_sentence([token[0] for token in tokens], text)
    entities = article.add_to(document)
    used = {a.entity_id for event in article.event_mentions or () for a in event.arguments}
    count_change(Change.IDLE_ENTITY, count=sum(id not in used for _, _, id in entities))
    record = document.record(annotated=article.event_mentions is not None)
    return article.with_meta(record, derived=("text",))
