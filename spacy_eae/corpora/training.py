"""Corpus readers for `spacy train`. Their Examples have gold tokens."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, pairwise
from pathlib import Path

import numpy
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch, registry

from ..anchors import covering_span
from ..errors import EAEError
from ..events import (
    NEIGHBOURS_KEY,
    Mention,
    StoredEvent,
    bare_copy,
    gold_triggers,
    store_events,
    stored_events,
    without_arguments,
)
from ..inputs import answer, question
from ..sentences import sentence_numbers
from ..storage import store
from . import read

ANNOTATED_PER_BATCH = 64

Reader = Callable[[Language], Iterator[Example]]


@registry.readers("spacy_eae.Documents.v1")
def make_document_reader(path: Path | None, annotate: Sequence[str] = ()) -> Reader:
    """Whole documents from a `.spacy` or `.jsonl` file.

    annotate: Frozen components, such as a parser, to run as the corpus is read, and so only once.
    """
    return partial(_documents, path, annotate)


@registry.readers("spacy_eae.Passages.v1")
def make_passage_reader(
    path: Path | None,
    context: int,
    spread: int = 30,
    oversample: int = 1,
    join_same_text: bool = False,
) -> Reader:
    """A passage for each group of nearby events, so that a batch mixes many documents.

    context: Words kept on each side; at least the component's `context`.
    spread: The most tokens from a group's first trigger to its last. 0 parts all but twins.
    oversample: How often an epoch shows a passage with several events.
    join_same_text: Pool the events of Docs with equal text, as RAMS lists one event a record.
    """
    if oversample < 1 or min(context, spread) < 0:
        raise EAEError("oversample must be at least 1, and context and spread at least 0.")
    return partial(_passages, path, context, spread, oversample, join_same_text)


@registry.readers("spacy_eae.Stretches.v1")
def make_stretch_reader(path: Path | None, length: int = 64, more: Sequence[Path] = ()) -> Reader:
    """All of the annotated text in short stretches, with triggers and no arguments.

    length: The most tokens in a stretch of several sentences.
    more: Further files to read likewise.
    """
    if length < 1:
        raise EAEError("length must be at least 1.")
    return partial(_stretches, [path, *more], length)


def _documents(path: Path | None, annotate: Sequence[str], nlp: Language) -> Iterator[Example]:
    if unknown := [name for name in annotate if name not in nlp.component_names]:
        raise EAEError(f"`annotate` names {unknown}, but the pipeline has {nlp.component_names}.")
    # spaCy disables frozen components while it initializes, which needs no parses.
    names = [name for name in nlp.pipe_names if name in annotate]
    for golds in minibatch(_read(path, nlp), ANNOTATED_PER_BATCH):
        docs = [question(gold, nlp) for gold in golds]
        yield from map(Example, answer(nlp, names, docs), golds)


def _passages(
    path: Path | None,
    context: int,
    spread: int,
    oversample: int,
    join_same_text: bool,
    nlp: Language,
) -> Iterator[Example]:
    docs = _read(path, nlp)
    for doc in _joined(docs) if join_same_text else docs:
        triggers = [event.trigger for event in stored_events(doc) or ()]
        for events in _groups(doc, spread):
            span = _passage(doc, events, context)
            passage = _excerpt(span, events)
            own = {event.trigger[:3] for event in events}
            others = [_moved(t, span)[:3] for t in _within(span, triggers) if t[:3] not in own]
            store(passage, NEIGHBOURS_KEY, triggers=others)
            example = Example(without_arguments(passage), passage)
            yield from [example] * (oversample if len(events) > 1 else 1)


def _stretches(paths: Sequence[Path | None], length: int, nlp: Language) -> Iterator[Example]:
    for doc in chain.from_iterable(_read(path, nlp) for path in paths):
        triggers = gold_triggers(doc)
        if triggers is None:
            continue
        triggers.sort(key=lambda trigger: trigger[:2])
        for first, last in pairwise(_cuts(doc, triggers, length)):
            span = doc[first:last]
            events = list(map(StoredEvent, _within(span, triggers)))
            yield Example(bare_copy(span), _excerpt(span, events))


def _within(span: Span, triggers: Sequence[Mention]) -> list[Mention]:
    """triggers: In text order."""
    first, last = (
        bisect_left(triggers, offset, key=lambda trigger: trigger.start)
        for offset in (span.start_char, span.end_char)
    )
    return [trigger for trigger in triggers[first:last] if trigger.end <= span.end_char]


def _cuts(doc: Doc, triggers: Sequence[Mention], length: int) -> list[int]:
    """Token indices, from 0 to the Doc's end, that lie between sentences and in no trigger."""
    spans = [covering_span(doc, trigger.start, trigger.end) for trigger in triggers]
    inside = {i for span in spans for i in range(span.start + 1, span.end)}
    starts = (numpy.flatnonzero(numpy.diff(sentence_numbers(doc))) + 1).tolist()
    cuts = [0]
    for start, end in pairwise([*(start for start in starts if start not in inside), len(doc)]):
        if end - cuts[-1] > length:
            cuts.append(start)
    return [*cuts, len(doc)] if len(doc) else []


def _read(path: Path | None, nlp: Language) -> Iterator[Doc]:
    if path is None:
        raise EAEError("A corpus has no path. Pass --paths.train and --paths.dev.")
    return read(path, nlp)


def _joined(docs: Iterable[Doc]) -> Iterable[Doc]:
    by_text: dict[str, Doc] = {}
    for doc in docs:
        first = by_text.setdefault(doc.text, doc)
        if (events := stored_events(doc)) is not None and doc is not first:
            known = stored_events(first) or []
            store_events(first, known + [event for event in events if event not in known])
    return by_text.values()


def _groups(doc: Doc, spread: int) -> list[list[StoredEvent]]:
    groups: list[list[StoredEvent]] = []
    limit = -1
    for event in stored_events(doc) or ():
        start = covering_span(doc, event.trigger.start, event.trigger.end).start
        if start > limit:
            groups.append([])
            limit = start + spread
        groups[-1].append(event)
    return groups


def _passage(doc: Doc, events: Sequence[StoredEvent], context: int) -> Span:
    """The text around some events. It keeps all their arguments; windows are cut from it later."""
    mentions = [mention for event in events for mention in (event.trigger, *event.arguments)]
    core = covering_span(doc, min(m.start for m in mentions), max(m.end for m in mentions))
    before = _extra_tokens(doc, range(core.start - 1, -1, -1), context)
    return doc[
        core.start - before : core.end + _extra_tokens(doc, range(core.end, len(doc)), context)
    ]


def _excerpt(span: Span, events: Sequence[StoredEvent]) -> Doc:
    excerpt = bare_copy(span)
    moved = [StoredEvent(_moved(t, span), [_moved(a, span) for a in args]) for t, args in events]
    store_events(excerpt, moved)
    return excerpt


def _moved(mention: Mention, span: Span) -> Mention:
    shift = span.start_char
    return Mention(mention.start - shift, mention.end - shift, mention.label, mention.score)


def _extra_tokens(doc: Doc, outwards: range, words: int) -> int:
    """How many tokens in a direction hold `words` words, whitespace tokens not counted."""
    for taken, index in enumerate(outwards):
        if not words:
            return taken
        words -= not doc[index].is_space
    return len(outwards)
