"""An event as spans, which follow their words when the text around them is rearranged."""

from collections.abc import Iterable
from typing import NamedTuple

from spacy.tokens import Doc, Span

from spacy_eae.events.spans import find_covering_span
from spacy_eae.events.stored import StoredEvent


class SpanEvent(NamedTuple):
    """This is a trigger with its arguments, each after its role."""

    trigger: Span
    arguments: list[tuple[str, Span]]

    @property
    def doc(self) -> Doc:
        return self.trigger.doc

    def rearrange(self, parts: Iterable[Span | list[str]]) -> "SpanEvent":
        """Put it in a new, unparsed Doc, made of stretches of its own and of other words.

        An argument that those stretches do not hold whole is dropped.
        """
        words: list[str] = []
        places: dict[int, int] = {}
        for part in parts:
            for word in part:
                if isinstance(word, str):
                    words.append(word)
                elif not word.is_space:
                    places[word.i] = len(words)
                    words.append(word.text)
        doc = Doc(self.doc.vocab, words)

        def follow(span: Span) -> Span:
            return doc[places[span.start] : places[span.end - 1] + 1]

        kept = [(r, follow(s)) for r, s in self.arguments if {s.start, s.end - 1} <= places.keys()]
        return SpanEvent(follow(self.trigger), kept)


def find_spans(doc: Doc, event: StoredEvent) -> SpanEvent:
    """Give the spans of a stored event."""
    trigger, *spans = (find_covering_span(doc, *mention.offsets) for mention in event.mentions)
    return SpanEvent(trigger, [(a.label, s) for a, s in zip(event.arguments, spans, strict=True)])
