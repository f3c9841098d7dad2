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

from ..corpora.reading import read
from ..errors import EAEError
from ..events.inputs import (
    copy_tokens,
    copy_tokens_and_triggers,
    make_input_doc,
    run_with_fixed_triggers,
)
from ..events.spans import find_covering_span, number_sentences
from ..events.storage import NEIGHBOURS_KEY, store_values
from ..events.stored import Mention, StoredEvent, get_stored_events, store_events
from ..events.triggers import get_gold_triggers

ANNOTATED_PER_BATCH = 64

Reader = Callable[[Language], Iterator[Example]]


@registry.readers("spacy_eae.Documents.v1")
def make_document_reader(path: Path | None, annotate: Sequence[str] = ()) -> Reader:
    """Make a reader of whole documents from a `.spacy` or `.jsonl` file.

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
    """Make a reader of a passage for each group of nearby events, so that batches mix documents.

    context: Words kept on each side; at least the component's `context`.
    spread: The most tokens from a group's first trigger to its last. At 0, a group has one.
    oversample: How often an epoch shows a passage with several events.
    join_same_text: Pool the events of Docs with equal text, as RAMS lists one event a record.
    """
    if oversample < 1 or min(context, spread) < 0:
        raise EAEError("oversample must be at least 1, and context and spread at least 0.")
    return partial(_passages, path, context, spread, oversample, join_same_text)


@registry.readers("spacy_eae.Stretches.v1")
def make_stretch_reader(path: Path | None, length: int = 64, more: Sequence[Path] = ()) -> Reader:
    """Make a reader of all the annotated text in short stretches, with triggers and no arguments.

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
        docs = [make_input_doc(gold, nlp) for gold in golds]
        yield from map(Example, run_with_fixed_triggers(nlp, names, docs), golds)


def _passages(
    path: Path | None,
    context: int,
    spread: int,
    oversample: int,
    join_same_text: bool,
    nlp: Language,
) -> Iterator[Example]:
    docs = _read(path, nlp)
    for doc in _join_same_text(docs) if join_same_text else docs:
        triggers = [event.trigger for event in get_stored_events(doc) or ()]
        for events in _groups(doc, spread):
            span = _passage(doc, events, context)
            passage = _excerpt(span, events)
            keys = {event.trigger.key for event in events}
            others = [
                t.shift(-span.start_char) for t in _within(span, triggers) if t.key not in keys
            ]
            store_values(passage, NEIGHBOURS_KEY, triggers=[t.to_dict() for t in others])
            example = Example(copy_tokens_and_triggers(passage), passage)
            yield from [example] * (oversample if len(events) > 1 else 1)


def _stretches(paths: Sequence[Path | None], length: int, nlp: Language) -> Iterator[Example]:
    for doc in chain.from_iterable(_read(path, nlp) for path in paths):
        triggers = get_gold_triggers(doc)
        if triggers is None:
            continue
        triggers.sort(key=lambda trigger: trigger.offsets)
        for first, last in pairwise(_cuts(doc, triggers, length)):
            span = doc[first:last]
            events = list(map(StoredEvent, _within(span, triggers)))
            yield Example(copy_tokens(span), _excerpt(span, events))


def _within(span: Span, triggers: Sequence[Mention]) -> list[Mention]:
    """Pick the triggers inside a span, from a list in text order."""
    first, last = (
        bisect_left(triggers, offset, key=lambda trigger: trigger.start)
        for offset in (span.start_char, span.end_char)
    )
    return [trigger for trigger in triggers[first:last] if trigger.end <= span.end_char]


def _cuts(doc: Doc, triggers: Sequence[Mention], length: int) -> list[int]:
    """Choose token indices, from 0 to the Doc's end, between sentences and in no trigger."""
    spans = [find_covering_span(doc, *trigger.offsets) for trigger in triggers]
    inside = {i for span in spans for i in range(span.start + 1, span.end)}
    starts = (numpy.flatnonzero(numpy.diff(number_sentences(doc))) + 1).tolist()
    cuts = [0]
    for start, end in pairwise([*(start for start in starts if start not in inside), len(doc)]):
        if end - cuts[-1] > length:
            cuts.append(start)
    return [*cuts, len(doc)] if len(doc) else []


def _read(path: Path | None, nlp: Language) -> Iterator[Doc]:
    if path is None:
        raise EAEError("A corpus has no path. Pass --paths.train and --paths.dev.")
    return read(path, nlp)


def _join_same_text(docs: Iterable[Doc]) -> Iterable[Doc]:
    by_text: dict[str, Doc] = {}
    for doc in docs:
        first = by_text.setdefault(doc.text, doc)
        if (events := get_stored_events(doc)) is not None and doc is not first:
            known = get_stored_events(first) or []
            store_events(first, known + [event for event in events if event not in known])
    return by_text.values()


def _groups(doc: Doc, spread: int) -> list[list[StoredEvent]]:
    groups: list[list[StoredEvent]] = []
    limit = -1
    for event in get_stored_events(doc) or ():
        start = find_covering_span(doc, event.trigger.start, event.trigger.end).start
        if start > limit:
            groups.append([])
            limit = start + spread
        groups[-1].append(event)
    return groups


def _passage(doc: Doc, events: Sequence[StoredEvent], context: int) -> Span:
    """Find the text around some events, with all their arguments. Windows are cut from it later."""
    mentions = [mention for event in events for mention in event.mentions]
    core = find_covering_span(doc, min(m.start for m in mentions), max(m.end for m in mentions))
    before = _extra_tokens(doc, range(core.start - 1, -1, -1), context)
    return doc[
        core.start - before : core.end + _extra_tokens(doc, range(core.end, len(doc)), context)
    ]


def _excerpt(span: Span, events: Sequence[StoredEvent]) -> Doc:
    excerpt = copy_tokens(span)
    bare = (StoredEvent(event.trigger, event.arguments) for event in events)
    store_events(excerpt, [e.map_mentions(lambda m: m.shift(-span.start_char)) for e in bare])
    return excerpt


def _extra_tokens(doc: Doc, outwards: range, words: int) -> int:
    """Count the tokens in a direction that hold `words` words, whitespace tokens aside."""
    for taken, index in enumerate(outwards):
        if not words:
            return taken
        words -= not doc[index].is_space
    return len(outwards)
