"""DyGIE++'s documents (Wadden et al., 2019) and EEQA's sentences (Du and Cardie, 2020).

Offsets count tokens from the document's start, and ends are inclusive.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, StrictInt

from ..adjustments import Rule, note
from ..errors import EAEError, located, validate
from .files import Located, json_lines
from .tokens import Labelled, TokenDocument

# PHEE's ids: a PubMed number, then the sentence's.
_REPORT = re.compile(r"(\d+)_\d+")


def _with_end(span: Any) -> Any:
    """A trigger of one token is written as [index, type]."""
    return [span[0], *span] if isinstance(span, list) and len(span) == 2 else span


_Span = Annotated[tuple[StrictInt, StrictInt, str], BeforeValidator(_with_end)]
_Event = Annotated[list[_Span], Field(min_length=1)]


class _Document(BaseModel):
    doc_key: str | int | None = None
    sentences: list[list[str]]
    events: list[list[_Event]] | None = None
    ner: list[list[_Span]] = []
    relations: list[list[Any]] = []
    clusters: list[Any] = []


class _Sentence(BaseModel):
    id: str | int | None = None
    sentence: list[str]
    s_start: StrictInt = 0
    event: list[_Event] | None = None
    ner: list[_Span] = []
    relation: list[Any] = []


def read_dygie(path: Path) -> Iterator[Located]:
    document_id = ""
    for number, (place, value) in enumerate(json_lines(path), 1):
        per_sentence = isinstance(value, dict) and "sentence" in value
        with located(f"{place}, read as 'dygie'"):
            parsed = validate(_Sentence, value) if per_sentence else validate(_Document, value)
        with located(place):
            if isinstance(parsed, _Document):
                record = _document_record(parsed)
            else:
                if parsed.s_start == 0 or not document_id:
                    document_id = f"{path.name}:{number}"
                report = _REPORT.fullmatch(str(parsed.id))
                meta = {"doc_id": report[1] if report else document_id}
                record = _sentence_record(parsed) | {"meta": meta}
        yield place, record


def _document_record(parsed: _Document) -> dict[str, Any]:
    for key in ("events", "ner"):
        if (lists := getattr(parsed, key)) and len(lists) != len(parsed.sentences):
            raise EAEError(
                f"field '{key}': it has {len(lists)} lists for {len(parsed.sentences)} sentences"
            )
    document = TokenDocument(parsed.doc_key, english=False)
    for words in parsed.sentences:
        document.add_sentence(words)
    for i, events in enumerate(parsed.events or ()):
        _add_events(document, events, f"events.{i}", 0)
    note(Rule.RELATION, count=sum(map(len, parsed.relations)) + len(parsed.clusters))
    entities = [span for spans in parsed.ner for span in spans]
    return document.record(annotated=parsed.events is not None) | _entities(document, entities, 0)


def _sentence_record(parsed: _Sentence) -> dict[str, Any]:
    document = TokenDocument(parsed.id, english=False)
    document.add_sentence(parsed.sentence)
    _add_events(document, parsed.event or (), "event", parsed.s_start)
    note(Rule.RELATION, count=len(parsed.relation))
    record = document.record(annotated=parsed.event is not None)
    return record | _entities(document, parsed.ner, parsed.s_start)


def _add_events(
    document: TokenDocument, events: Sequence[list[Labelled]], field: str, first: int
) -> None:
    for i, event in enumerate(events):
        with located(f"field '{field}.{i}'"):
            trigger, *arguments = _exclusive(event, first)
            document.add_event(trigger, arguments)


def _entities(document: TokenDocument, spans: Sequence[Labelled], first: int) -> dict[str, Any]:
    note(Rule.ENTITY_TYPE, count=len(spans))
    with located("field 'ner'"):
        return {"candidates": document.candidates(_exclusive(spans, first))} if spans else {}


def _exclusive(spans: Sequence[Labelled], first: int) -> list[Labelled]:
    return [(start - first, last + 1 - first, label) for start, last, label in spans]
