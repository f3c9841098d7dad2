"""DyGIE++'s documents (Wadden et al., 2019) and EEQA's sentences (Du and Cardie, 2020).

Offsets count tokens from the document's start, and ends are inclusive.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ..errors import EAEError, locate_errors
from .conversion_report import Change, count_change
from .files import Entry, parse_as, read_json_lines
from .records import Offset
from .tokens import TokenDocument, TokenRecord, TokenSpan

# PHEE's ids: a PubMed number, then the sentence's.
_REPORT = re.compile(r"(\d+)_\d+")


def _in_full(span: Any) -> Any:
    """Fill in a span: a trigger of one token has no end, and gold no logit or probability."""
    if not isinstance(span, list):
        return span
    span = [span[0], *span] if len(span) in (2, 4) and isinstance(span[1], str) else span
    return [*span, None, None] if len(span) == 3 else span


_Span = Annotated[tuple[Offset, Offset, str, float | None, float | None], BeforeValidator(_in_full)]
_Event = Annotated[list[_Span], Field(min_length=1)]


class _Document(TokenRecord):
    doc_key: str | int | None = None
    sentences: list[list[str]]
    events: list[list[_Event]] | None = None
    ner: list[list[_Span]] = []
    relations: list[list[Any]] = []
    clusters: list[Any] = []
    predicted_events: list[list[_Event]] | None = None
    predicted_ner: list[list[_Span]] = []
    predicted_relations: list[list[Any]] = []
    predicted_clusters: list[Any] = []


class _Sentence(TokenRecord):
    id: str | int | None = None
    sentence: list[str]
    s_start: Offset = 0
    event: list[_Event] | None = None
    ner: list[_Span] = []
    relation: list[Any] = []


def read_dygie(path: Path, predicted: bool = False) -> Iterator[Entry]:
    """Yield each line's record, with its gold events, or with its predicted ones if it has no gold.

    predicted: Take the predicted events even where there are gold ones.
    """
    document_id = ""

    def read(number: int, entry: Entry) -> dict[str, Any]:
        nonlocal document_id
        value = entry.read()
        if predicted or not (isinstance(value, dict) and "sentence" in value):
            document = parse_as(entry.place, value, _Document, "dygie")
            with locate_errors(entry.place):
                return document.with_meta(_document_record(document, predicted))
        # Before the line is checked, so that a faulty first sentence still begins its document.
        if not value.get("s_start") or not document_id:
            document_id = f"{path.name}:{number}"
        sentence = parse_as(entry.place, value, _Sentence, "dygie")
        report = _REPORT.fullmatch(str(sentence.id))
        meta = {"doc_id": report[1] if report else document_id}
        with locate_errors(entry.place):
            return sentence.with_meta(_sentence_record(sentence) | {"meta": meta})

    for number, entry in enumerate(read_json_lines(path), 1):
        yield Entry(entry.place, partial(read, number, entry))


def _document_record(parsed: _Document, predicted: bool) -> dict[str, Any]:
    if predicted and parsed.predicted_events is None:
        raise EAEError("field 'predicted_events' is missing. For gold events, use --format dygie.")
    predicted = predicted or (parsed.events is None and parsed.predicted_events is not None)
    events_key = "predicted_events" if predicted else "events"
    ner_key = "predicted_ner" if parsed.predicted_ner and (predicted or not parsed.ner) else "ner"
    for key in (events_key, ner_key):
        if (lists := getattr(parsed, key)) and len(lists) != len(parsed.sentences):
            raise EAEError(
                f"field '{key}': it has {len(lists)} lists for {len(parsed.sentences)} sentences"
            )
    document = TokenDocument(parsed.doc_key, english=False)
    for words in parsed.sentences:
        document.add_sentence(words)
    events = getattr(parsed, events_key)
    for i, in_sentence in enumerate(events or ()):
        _add_events(document, in_sentence, f"{events_key}.{i}", 0)
    if not predicted:
        count_change(Change.PREDICTED, count=sum(map(len, parsed.predicted_events or ())))
    relations = sum(map(len, parsed.relations + parsed.predicted_relations))
    count_change(
        Change.RELATION, count=relations + len(parsed.clusters + parsed.predicted_clusters)
    )
    entities = [span for spans in getattr(parsed, ner_key) for span in spans]
    return document.record(annotated=events is not None) | _entities(document, entities, 0)


def _sentence_record(parsed: _Sentence) -> dict[str, Any]:
    document = TokenDocument(parsed.id, english=False)
    document.add_sentence(parsed.sentence)
    _add_events(document, parsed.event or (), "event", parsed.s_start)
    count_change(Change.RELATION, count=len(parsed.relation))
    record = document.record(annotated=parsed.event is not None)
    return record | _entities(document, parsed.ner, parsed.s_start)


def _add_events(
    document: TokenDocument, events: Sequence[list[_Span]], field: str, first: int
) -> None:
    for i, event in enumerate(events):
        with locate_errors(f"field '{field}.{i}'"):
            trigger, *arguments = _exclusive(event, first)
            document.add_event(trigger, arguments, [span[-1] for span in event])


def _entities(document: TokenDocument, spans: Sequence[_Span], first: int) -> dict[str, Any]:
    with locate_errors("field 'ner'"):
        return {"candidates": document.entities(_exclusive(spans, first))} if spans else {}


def _exclusive(spans: Sequence[_Span], first: int) -> list[TokenSpan]:
    return [(start - first, last + 1 - first, label) for start, last, label, *_ in spans]
