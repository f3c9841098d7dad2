"""Where candidates come from. These have the form of spancat's suggesters, which work too."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy
from spacy.tokens import Doc, Span
from spacy.util import registry
from thinc.api import Ops, get_current_ops
from thinc.types import Ragged

from ...errors import warn
from ...events.spans import find_covering_span, read_char_spans
from ...events.stored import Offsets, get_candidate_stats, get_stored_events
from ..base import Suggester
from .windows import TokenRange


@registry.misc("spacy_eae.given_spans_suggester.v1")
def make_given_spans_suggester(spans_key: str = "candidates") -> Suggester:
    """Suggest the spans in `doc.spans[spans_key]`, whatever their labels."""
    return partial(_suggest_given, spans_key=spans_key)


@registry.misc("spacy_eae.mention_suggester.v1")
def make_mention_suggester() -> Suggester:
    """Suggest entities and noun chunks."""
    return partial(_suggest, _mentions)


@registry.misc("spacy_eae.argument_suggester.v1")
def make_argument_suggester() -> Suggester:
    """Suggest the arguments that an earlier component left in `doc._.events`."""
    return partial(_suggest, _earlier_arguments)


@registry.misc("spacy_eae.proposal_suggester.v1")
def make_proposal_suggester() -> Suggester:
    """Suggest the spans that an earlier `hmp_argument_extractor` proposed for each trigger."""
    return suggest_proposals


def suggest_proposals(docs: Iterable[Doc], *, ops: Ops | None = None) -> Ragged:
    """Suggest what was proposed for any trigger. `get_proposals` tells the triggers apart."""
    return _suggest(_proposed_spans, docs, ops=ops)


def suggest_nothing(docs: Iterable[Doc], *, ops: Ops | None = None) -> Ragged:
    """Suggest no span, so that training sees the gold arguments alone."""
    return _suggest(lambda doc: [], docs, ops=ops)


def get_proposals(doc: Doc) -> dict[Offsets, dict[TokenRange, float]]:
    """Return, by trigger, how likely each proposed span is to be one of its arguments."""
    stats = get_candidate_stats(doc)
    proposals: dict[Offsets, dict[TokenRange, float]] = {}
    for row in stats.candidates if stats else ():
        own = proposals.setdefault(tuple(row["trigger"]), {})
        for offsets, score in zip(row["spans"], row.get("scores", ()), strict=False):
            span = find_covering_span(doc, *offsets)
            own[span.start, span.end] = max(score, own.get((span.start, span.end), 0.0))
    return proposals


def _proposed_spans(doc: Doc) -> list[Span]:
    if not (spans := [span for own in get_proposals(doc).values() for span in own]):
        warn(
            "A Doc without proposed spans has no candidates, so its events get no arguments. Put "
            "an hmp_argument_extractor first, with its `proposals` above 0."
        )
    return [doc[start:end] for start, end in spans]


def _suggest(
    spans_of: Callable[[Doc], list[Span]], docs: Iterable[Doc], *, ops: Ops | None = None
) -> Ragged:
    ops = ops or get_current_ops()
    by_doc = [spans_of(doc) for doc in docs]
    ranges = numpy.array([(span.start, span.end) for spans in by_doc for span in spans], "int32")
    return Ragged(ops.xp.asarray(ranges.reshape(-1, 2)), ops.asarray1i(list(map(len, by_doc))))


def _suggest_given(docs: Iterable[Doc], *, spans_key: str, ops: Ops | None = None) -> Ragged:
    return _suggest(partial(_given_spans, spans_key), docs, ops=ops)


def _given_spans(key: str, doc: Doc) -> list[Span]:
    if key not in doc.spans:
        warn(
            f"A Doc without doc.spans['{key}'] has no candidates, so its events get no arguments. "
            "Set that group, give records 'candidates', or choose another suggester."
        )
        return []
    spans = [span for span in read_char_spans(doc.spans[key]) if span.start < span.end]
    return [find_covering_span(doc, span.start_char, span.end_char) for span in spans]


def _mentions(doc: Doc) -> list[Span]:
    has_chunks = doc.vocab.get_noun_chunks and all(map(doc.has_annotation, ("DEP", "POS")))
    if not has_chunks and not doc.has_annotation("ENT_IOB"):
        warn(
            "A Doc without entities or noun chunks has no candidates, so its events get no "
            "arguments. Entities need `ner`. Noun chunks need a parser and parts of speech, "
            "which in English pipelines come from `tagger` and `attribute_ruler`."
        )
    return [*doc.ents, *(doc.noun_chunks if has_chunks else ())]


def _earlier_arguments(doc: Doc) -> list[Span]:
    events = get_stored_events(doc)
    if events is None:
        warn(
            "A Doc without doc._.events has no earlier arguments to be candidates. Put an "
            "extractor first. To train or score, read the corpus with spacy_eae.Documents.v1, "
            "and name that extractor in its `annotate`."
        )
    return [find_covering_span(doc, *a.offsets) for event in events or () for a in event.arguments]
