"""Spans held by their characters, since token indices go stale when a Doc is retokenized."""

import struct
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

import numpy
import srsly
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span, SpanGroup

from ..errors import EAEError

_SERIALISED_SPAN = struct.Struct(">QQQllll")


class CharSpan(NamedTuple):
    """This is a span as a SpanGroup holds it, with the characters that it was made on."""

    id: int
    kb_id: int
    label: int
    start: int
    end: int
    start_char: int
    end_char: int


_get_fields = attrgetter(*CharSpan._fields)


def find_covering_span(doc: Doc, start: int, end: int, label: str = "") -> Span:
    """Find the tokens that cover a range of characters."""
    span = doc.char_span(start, end, label=label, alignment_mode="expand") if start < end else None
    if span is None or not len(span):
        raise EAEError(f"Characters {start}-{end} cover no token. Give the span at least one word.")
    return span


def read_char_spans(group: SpanGroup) -> list[CharSpan]:
    """Read a group's spans, even if retokenizing has left their token indices stale.

    This is the one place that knows how spaCy serialises a span.
    """
    try:
        return [CharSpan(*_get_fields(SpanGroup.__getitem__(group, i))) for i in range(len(group))]
    except IndexError:
        # A stale index lies past the Doc's end. The bytes still hold it, but are slow to make.
        spans = srsly.msgpack_loads(SpanGroup.to_bytes(group))["spans"]
        return [CharSpan(*_SERIALISED_SPAN.unpack(span)) for span in spans]


class CharOffsetSpanGroup(SpanGroup):
    """This SpanGroup can still be read, copied and saved after its Doc is retokenized."""

    @classmethod
    def of(cls, group: SpanGroup) -> "CharOffsetSpanGroup":
        """Copy a plain group, with its attrs."""
        copy = cls(group.doc)
        copy.from_bytes(SpanGroup.to_bytes(group))
        return copy

    def __iter__(self) -> Iterator[Span]:
        return map(self._span, read_char_spans(self))

    def __getitem__(self, i: int) -> Span:
        return self._span(read_char_spans(self)[i])

    def to_bytes(self) -> bytes:
        return SpanGroup(self.doc, name=self.name, attrs=self.attrs, spans=self).to_bytes()

    def copy(self, doc: Doc | None = None) -> "CharOffsetSpanGroup":
        plain = super().copy(doc)
        return CharOffsetSpanGroup(plain.doc, name=plain.name, attrs=plain.attrs, spans=plain)

    def _span(self, held: CharSpan) -> Span:
        start = end = min(held.start, len(self.doc))
        if held.start < held.end:
            span = find_covering_span(self.doc, held.start_char, held.end_char)
            start, end = span.start, span.end
        return Span(self.doc, start, end, held.label, kb_id=held.kb_id, span_id=held.id)


def number_sentences(doc: Doc) -> numpy.ndarray:
    """Give each token its sentence's number, by the Doc's own sentences or by spaCy's rules."""
    if doc.has_annotation("SENT_START"):
        return numpy.cumsum(doc.to_array("SENT_START") == 1)
    return numpy.cumsum(Sentencizer().predict([doc])[0])
