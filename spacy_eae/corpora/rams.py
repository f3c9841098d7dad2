"""RAMS 1.0 (Ebner et al., 2020). Its token offsets have inclusive ends."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from ..errors import EAEError
from ..events.limits import check_triggers
from .conversion_report import Change, count_change
from .files import Entry, read_typed_lines
from .tokens import TokenDocument, TokenRecord, TokenSpan

_ROLE_PREFIX = re.compile(r"^evt\d+arg\d+")


class _Passage(TokenRecord):
    doc_key: str
    sentences: list[list[str]]
    evt_triggers: list[tuple[int, int, Annotated[list[tuple[str, float]], Field(min_length=1)]]]
    gold_evt_links: list[tuple[tuple[int, int], tuple[int, int], str]]
    ent_spans: list[tuple[int, int, Any]] | None = None
    rel_triggers: list[Any] = []
    gold_rel_links: list[Any] = []


def read_rams(path: Path) -> Iterator[Entry]:
    """Yield each passage's record."""
    return read_typed_lines(path, _Passage, "rams", _record)


def _record(passage: _Passage) -> dict[str, Any]:
    document = TokenDocument(passage.doc_key)
    for words in passage.sentences:
        document.add_sentence(words)
    check_triggers([trigger[:2] for trigger in passage.evt_triggers])
    links: dict[tuple[int, int], list[TokenSpan]] = {t[:2]: [] for t in passage.evt_triggers}
    for trigger, (first, last), role in passage.gold_evt_links:
        if trigger not in links:
            raise EAEError(f"the link '{role}' names a trigger, {trigger}, not in 'evt_triggers'")
        links[trigger].append((first, last + 1, _ROLE_PREFIX.sub("", role)))
    for first, last, types in passage.evt_triggers:
        document.add_event((first, last + 1, types[0][0]), links[first, last])
    count_change(Change.RELATION, count=len(passage.rel_triggers))
    record = passage.with_meta(document.record())
    if passage.ent_spans is None:
        return record
    # RAMS lists a span once for each link, with its role. Neither may show in the candidates.
    spans = [(first, last + 1, "ent_spans") for first, last, _ in passage.ent_spans]
    return record | {"candidates": document.candidates(spans)}
