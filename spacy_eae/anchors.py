"""Spans held by their characters, since token indices go stale when a Doc is retokenized."""

import struct
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

import srsly
from spacy.tokens import Doc, Span, SpanGroup

from .errors import EAEError

_SERIALISED_SPAN = struct.Struct(">QQQllll")


class Anchor(NamedTuple):
    """A span as a SpanGroup serialises it."""

    id: int
    kb_id: int
    label: int
    start: int
    end: int
    start_char: int
    end_char: int


_anchor_fields = attrgetter(*Anchor._fields)


def covering_span(doc: Doc, start: int, end: int, label: str = "") -> Span:
    """The tokens that cover a character range."""
    span = doc.char_span(start, end, label=label, alignment_mode="expand") if start < end else None
    if span is None or not len(span):
        raise EAEError(f"Characters {start}-{end} cover no token. Give the span at least one word.")
    return span


def anchors(group: SpanGroup) -> list[Anchor]:
    try:
        return [Anchor(*_anchor_fields(SpanGroup.__getitem__(group, i))) for i in range(len(group))]
    except IndexError:
        # A stale index lies past the Doc's end. The bytes still hold it, but are slow to make.
        spans = srsly.msgpack_loads(SpanGroup.to_bytes(group))["spans"]
        return [Anchor(*_SERIALISED_SPAN.unpack(span)) for span in spans]


class AnchoredGroup(SpanGroup):
    """A SpanGroup that can still be read, copied and saved after its Doc is retokenized."""

    @classmethod
    def of(cls, group: SpanGroup) -> "AnchoredGroup":
        anchored = cls(group.doc)
        anchored.from_bytes(SpanGroup.to_bytes(group))
        return anchored

    def __iter__(self) -> Iterator[Span]:
        return map(self._span, anchors(self))

    def __getitem__(self, i: int) -> Span:
        return self._span(anchors(self)[i])

    def to_bytes(self) -> bytes:
        return SpanGroup(self.doc, name=self.name, attrs=self.attrs, spans=self).to_bytes()

    def copy(self, doc: Doc | None = None) -> "AnchoredGroup":
        plain = super().copy(doc)
        return AnchoredGroup(plain.doc, name=plain.name, attrs=plain.attrs, spans=plain)

    def _span(self, anchor: Anchor) -> Span:
        start = end = min(anchor.start, len(self.doc))
        if anchor.start < anchor.end:
            span = covering_span(self.doc, anchor.start_char, anchor.end_char)
            start, end = span.start, span.end
        return Span(self.doc, start, end, anchor.label, kb_id=anchor.kb_id, span_id=anchor.id)
