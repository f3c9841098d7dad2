"""A Doc's events as the rows of a table: one for each argument, or for an event that has none."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc

from ..errors import EAEError
from ..events.spans import number_sentences
from ..events.spelling import is_blank_line
from ..events.stored import Mention, Offsets, get_stored_events
from .records import get_id_and_meta, get_record_date

if TYPE_CHECKING:
    import pandas

Row = dict[str, Any]
COLUMNS: dict[str, type] = {
    "document": int,
    "id": str,
    "event": int,
    "type": str,
    "trigger": str,
    "trigger_start": int,
    "trigger_end": int,
    "trigger_score": float,
    "role": str,
    "argument": str,
    "start": int,
    "end": int,
    "score": float,
    **dict.fromkeys(["phrase", "referent", "factuality", "time", "date"], str),
    "group": int,
    "sentence": str,
    "document_date": str,
}
# Or else each row of a text without full stops would hold all of it.
SENTENCE_REACH = 500


def to_dataframe(docs: Doc | Iterable[Doc]) -> "pandas.DataFrame":
    """Give the events of Docs as a pandas table, with the rows and columns of `extract`'s CSV."""
    import pandas

    rows = list(number_rows(map(list_rows, [docs] if isinstance(docs, Doc) else docs)))
    names = list(COLUMNS | {name: None for row in rows for name in row})
    dtypes: dict[type, Any] = {int: "Int64", float: "float64", str: "string"}
    table = pandas.DataFrame(rows, columns=names, dtype=object)
    for name in names:
        if name in COLUMNS:
            table[name] = table[name].astype(dtypes[COLUMNS[name]])
        elif not any(map(is_long_integer, cells := [row.get(name) for row in rows])):
            table[name] = table[name].infer_objects()
        elif all(cell is None or (type(cell) is int and abs(cell) < 2**63) for cell in cells):
            table[name] = pandas.array(cells, dtype="Int64")
    return table


def is_long_integer(value: Any) -> bool:
    """Tell whether a value is an integer that a float would round, such as the id of a post."""
    return isinstance(value, int) and abs(value) > 2**53


def number_rows(documents: Iterable[Iterable[Row]]) -> Iterator[Row]:
    """Yield the rows of all documents, each with its document's number."""
    return ({"document": n} | row for n, rows in enumerate(documents, 1) for row in rows)


def list_rows(doc: Doc) -> list[Row]:
    """Give a Doc's rows. A cell that is empty is None, or is left out."""
    if not isinstance(doc, Doc):
        raise EAEError("to_dataframe takes a Doc or several, such as nlp.pipe(texts).")
    if not (events := get_stored_events(doc)):
        return []
    text, passed, written = doc.text, get_id_and_meta(doc), get_record_date(doc)
    meta = flatten_meta(passed.get("meta"))
    sentences = find_sentences(doc, [event.trigger for event in events])

    def quote(offsets: Offsets | None) -> str | None:
        return None if offsets is None else text[slice(*offsets)]

    def describe(argument: Mention) -> Row:
        where = {"start": argument.start, "end": argument.end, "score": argument.score}
        return {"role": argument.label, "argument": quote(argument.offsets), **where} | {
            "phrase": quote(argument.phrase or argument.offsets),
            "referent": quote(argument.referent),
        }

    rows = []
    for number, (event, sentence) in enumerate(zip(events, sentences, strict=True), 1):
        start, end, label = event.trigger.key
        head = {"id": passed.get("id"), "event": number, "type": label, "trigger": text[start:end]}
        head |= {"trigger_start": start, "trigger_end": end, "trigger_score": event.trigger.score}
        head |= event.attributes | {"time": quote(event.time), "sentence": quote(sentence)}
        head["document_date"] = written
        rows += [head | own | meta for own in list(map(describe, event.arguments)) or [{}]]
    return rows


def find_sentences(doc: Doc, triggers: Iterable[Mention]) -> Iterator[Offsets]:
    """Yield the characters of each trigger's sentence."""
    text, numbers = doc.text, number_sentences(doc).tolist()
    breaks = (t.idx for t in doc[1:] if numbers[t.i] != numbers[t.i - 1] or is_blank_line(t.text))
    bounds = [0, *breaks, len(text)]
    for start, end in (trigger.offsets for trigger in triggers):
        first = max(bounds[bisect_right(bounds, start) - 1], start - SENTENCE_REACH)
        last = min(bounds[bisect_right(bounds, end - 1)], end + SENTENCE_REACH)
        words = text[first:last]
        yield last - len(words.lstrip()), first + len(words.rstrip())


def flatten_meta(meta: Any) -> Row:
    """Give a column for each key. A list or a dict in a cell is JSON."""
    if meta is None:
        return {}
    cells = {f"meta.{k}": v for k, v in meta.items()} if isinstance(meta, dict) else {"meta": meta}
    return {
        name: json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value
        for name, value in cells.items()
    }
