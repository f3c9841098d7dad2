"""WikiEvents (Li et al., 2021) in its original form."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ..errors import EAEError
from .conversion_report import Change, count_change
from .files import Entry, read_typed_lines
from .mentions import Mentions
from .tokens import TokenDocument


class _Article(Mentions):
    doc_id: str
    sentences: list[tuple[list[tuple[str, int, int]], str]]


class _Coreference(BaseModel):
    doc_key: str
    clusters: list[list[str]]


def find_coref_file(path: Path) -> Path:
    """Give the place at which the corpus keeps the clusters of one of its files."""
    return path.parent / "coref" / f"{path.name.partition('.')[0]}.jsonlines"


def read_wikievents(path: Path) -> Iterator[Entry]:
    """Yield each article's record, with its clusters if the corpus's `coref/` lies beside it."""
    clusters: dict[str, list[list[str]]] = {}
    if (coref := find_coref_file(path)).is_file():
        lines = read_typed_lines(coref, _Coreference, "wikievents", BaseModel.model_dump)
        clusters = {line["doc_key"]: line["clusters"] for line in (one.read() for one in lines)}
    return read_typed_lines(path, _Article, "wikievents", partial(_record, clusters))


def _record(clusters: Mapping[str, list[list[str]]], article: _Article) -> dict[str, Any]:
    # The article's own `text` glues sentences together, and the offsets do not index it.
    document = TokenDocument(article.doc_id)
    if [token[0] for tokens, _ in article.sentences for token in tokens] != article.tokens:
        raise EAEError("'tokens' differs from the tokens in 'sentences'")
    for tokens, text in article.sentences:
        document.add_sentence([token[0] for token in tokens], text)
    entities = article.add_to(document)
    used = {a.entity_id for event in article.event_mentions or () for a in event.arguments}
    by_id, own = {entity[2]: entity for entity in entities}, clusters.get(article.doc_id, [])
    found = [document.candidates(by_id[id] for id in ids if id in by_id) for ids in own]
    used |= (clustered := {id for ids in own for id in ids})
    count_change(Change.UNKNOWN_MENTION, count=len(clustered - by_id.keys()))
    count_change(Change.IDLE_ENTITY, count=sum(id not in used for _, _, id in entities))
    record = document.record(annotated=article.event_mentions is not None)
    if any(found):
        record["clusters"] = list(filter(None, found))
    return article.with_meta(record, derived=("text",))
