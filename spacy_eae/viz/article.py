"""A Doc as the page holds it: its text as HTML, and its events as JSON for the script."""

import re
from collections import Counter
from collections.abc import Iterator
from math import isfinite
from typing import Any
from unicodedata import bidirectional

from markupsafe import Markup, escape
from spacy.tokens import Doc

from ..corpora.records import get_id_and_meta, get_language, get_record_date
from ..corpora.sharing import SharedMeta
from ..corpora.table_rows import find_sentences, flatten_meta
from ..corpora.table_writing import escape_formula
from ..events.spans import find_covering_span
from ..events.stored import Mention, StoredEvent, get_stored_events
from ..events.triggers import get_stored_triggers
from ..scoring.verdicts import Judged, JudgedEvent, compare_docs

_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)


class Article:
    """An article is what the page's template reads of a Doc, and of its gold if there is any."""

    def __init__(self, doc: Doc, gold: Doc | None, number: int, meta: SharedMeta) -> None:
        passed, self.text = get_id_and_meta(doc), doc.text
        self.name = str(passed["id"]) if passed.get("id") is not None else f"Document {number}"
        self.date, self.language = get_record_date(doc), get_language(doc)
        events, triggers = get_stored_events(doc), get_stored_triggers(doc)
        self.annotated = events is not None or triggers is not None
        if events is None:
            events = [StoredEvent(t) for t in triggers or () if t.start < t.end]
        has_gold = gold is not None and get_stored_events(gold) is not None
        self.comparison = compare_docs(gold, doc) if gold is not None and has_gold else None
        judged = self.comparison.events if self.comparison else list(map(_leave_unjudged, events))
        # Missed events come last among those of a trigger, so the others keep `extract`'s order.
        order = {event.trigger.key: i for i, event in reversed(list(enumerate(events)))}
        judged.sort(
            key=lambda e: (_shown(e.trigger).offsets, order.get(_shown(e.trigger).key, len(order)))
        )
        sentences = find_sentences(doc, (_shown(event.trigger) for event in judged))
        shared = flatten_meta(meta.choose(passed.get("meta")))
        self.meta = {k.removeprefix("meta."): v for k, v in shared.items() if v not in (None, "")}
        cells = {"id": passed.get("id"), "document_date": self.date} | shared
        self.data = {
            "events": [_describe_event(doc, *pair) for pair in zip(judged, sentences, strict=True)],
            # Spelt here, since JavaScript would round a long number.
            "cells": {name: _spell_cell(value) for name, value in cells.items()},
        }

    def paragraphs(self) -> Iterator[tuple[str, Markup]]:
        """Yield the text in parts, each after the direction that most of its letters have."""
        mixed = _RIGHT_TO_LEFT.search(self.text)
        for part in re.findall(r"[^\n]*\n|[^\n]+", self.text) if mixed else [self.text]:
            kinds = Counter(map(bidirectional, part if mixed else ""))
            # HTML's parser would drop these two, and so shift the offsets.
            html = str(escape(part)).replace("\r", "&#13;").replace("\0", "\ufffd")
            yield "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr", Markup(html)


def _leave_unjudged(event: StoredEvent) -> JudgedEvent:
    arguments = [Judged("", None, argument) for argument in event.arguments]
    return JudgedEvent(None, event, Judged("", None, event.trigger), arguments)


def _shown(judged: Judged) -> Mention:
    """Give the predicted mention, or the gold one if that was missed."""
    mention = judged.predicted or judged.gold
    assert mention is not None
    return mention


def _describe_event(doc: Doc, judged: JudgedEvent, sentence: tuple[int, int]) -> dict[str, Any]:
    event = judged.predicted or judged.gold
    assert event is not None
    arguments = [_describe_mention(doc, argument) for argument in judged.arguments]
    described = _describe_mention(doc, judged.trigger) | event.attributes
    return described | {"sentence": sentence, "arguments": arguments}


def _describe_mention(doc: Doc, judged: Judged) -> dict[str, Any]:
    mention, (verdict, gold, predicted) = _shown(judged), judged
    described: dict[str, Any] = {
        "at": mention.offsets,
        "label": mention.label,
        "score": mention.score if mention.score is not None and isfinite(mention.score) else None,
        "phrase": mention.phrase,
        "referent": mention.referent,
        "verdict": verdict or None,
    }
    if gold and predicted and verdict.startswith("wrong"):
        described["gold"] = {"at": gold.offsets, "label": gold.label}
    for name, starts in (mention.explanation or {}).items():
        words = (find_covering_span(doc, start, start + 1) for start in starts)
        described[name] = [(word.start_char, word.end_char) for word in words]
    return {name: value for name, value in described.items() if value is not None}


def _spell_cell(value: Any) -> str:
    """Spell a value as `write_csv` does."""
    if isinstance(value, int | float):
        return str(value)
    return '"{}"'.format(escape_formula(value or "").replace('"', '""'))
