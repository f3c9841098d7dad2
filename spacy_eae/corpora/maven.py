"""MAVEN (Wang et al., 2020), which marks triggers and no arguments."""

from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ..errors import EAEError, locate_errors
from .conversion_report import Change, count_change
from .files import Entry, read_typed_lines
from .records import Offset
from .tokens import TokenDocument, TokenRecord, check_quote, remove_whitespace


class _Sentence(BaseModel):
    tokens: list[str]
    sentence: str | None = None


class _Mention(BaseModel):
    sent_id: Offset
    offset: tuple[Offset, Offset]
    trigger_word: str | None = None


class _Event(BaseModel):
    type: str
    mention: list[_Mention]


class _Article(TokenRecord):
    id: str | int | None = None
    content: list[_Sentence]
    events: list[_Event] | None = None


def read_maven(path: Path) -> Iterator[Entry]:
    """Yield each article's record, with an event for each mention."""
    return read_typed_lines(path, _Article, "maven", _record)


def _record(article: _Article) -> dict[str, Any]:
    document, sentences = TokenDocument(article.id), article.content
    for sentence in sentences:
        tokens, text = sentence.tokens, sentence.sentence
        fits = text is None or remove_whitespace([text]) == remove_whitespace(tokens)
        count_change(Change.RESPACED, count=not fits)
        document.add_sentence(tokens, text if fits else None)
    starts = list(accumulate((len(sentence.tokens) for sentence in sentences), initial=0))
    for i, event in enumerate(article.events or ()):
        count_change(Change.RELATION, count=max(0, len(event.mention) - 1))
        for j, mention in enumerate(event.mention):
            with locate_errors(f"field 'events.{i}.mention.{j}'"):
                if not 0 <= (number := mention.sent_id) < len(sentences):
                    raise EAEError(f"'sent_id' is {number}, of {len(sentences)} sentences")
                start, end = mention.offset
                check_quote(
                    sentences[number].tokens, (start, end, event.type), mention.trigger_word
                )
                document.add_event((starts[number] + start, starts[number] + end, event.type), [])
    record = document.record(annotated=article.events is not None)
    # Those list words that are no triggers, as all unmarked words are.
    return article.with_meta(record, derived=("negative_triggers", "candidates"))
