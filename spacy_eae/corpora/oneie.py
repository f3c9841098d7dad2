"""OneIE's sentences (Lin et al., 2020) and TextEE's windows (Huang et al., 2024)."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, Field

from .conversion_report import Change, count_change
from .files import Entry, read_typed_lines
from .mentions import Mentions
from .tokens import TokenDocument, remove_whitespace


class _Window(Mentions):
    doc_id: str | int | None = None
    id: str | int | None = Field(None, validation_alias=AliasChoices("wnd_id", "sent_id"))
    text: str | None = Field(None, validation_alias=AliasChoices("text", "sentence"))


def read_oneie(path: Path) -> Iterator[Entry]:
    """Yield each line's record."""
    return read_typed_lines(path, _Window, "oneie", _record)


def _record(window: _Window) -> dict[str, Any]:
    document = TokenDocument(window.doc_id if window.id is None else window.id, english=False)
    text = window.text
    if text is not None and remove_whitespace([text]) != remove_whitespace(window.tokens):
        count_change(Change.RESPACED)
        text = None
    document.add_sentence(window.tokens, text)
    entities = window.add_to(document)
    record = document.record(with_sentences=False, annotated=window.event_mentions is not None)
    record["candidates"] = document.entities(entities)
    if window.doc_id is not None:
        record["meta"] = {"doc_id": window.doc_id}
    return window.with_meta(record, derived=("sentence", "pieces", "token_lens"))
