"""Counts of a corpus's labels, lengths and distances, and what is odd about its labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy
from spacy.tokens import Doc

from ..components.extractor import Reach
from ..corpora.splitting import get_source
from ..events.ontology import group_alike_labels
from ..events.spans import find_covering_span, number_sentences
from ..events.stored import get_stored_events
from .ceiling import measure_ceiling

RARE = 5
PERCENTILES = {"median": 50, "90%": 90, "99%": 99, "most": 100}


def count_contents(docs: Sequence[Doc]) -> dict[str, Any]:
    """Count a corpus's labels, and its arguments' lengths and distances."""
    types: Counter[str] = Counter()
    roles_by_type: dict[str, Counter[str]] = defaultdict(Counter)
    lengths, gaps, sentence_gaps = [], [], Counter[int]()
    for doc in docs:
        events = get_stored_events(doc) or ()
        sentences = number_sentences(doc)
        for event in events:
            types[event.trigger.label] += 1
            roles_by_type[event.trigger.label].update(a.label for a in event.arguments)
            centre = find_covering_span(doc, *event.trigger.offsets)
            for argument in event.arguments:
                span = find_covering_span(doc, *argument.offsets)
                lengths.append(len(span))
                gaps.append(max(0, centre.start - span.start, span.end - centre.end))
                sentence_gaps[int(sentences[span.start] - sentences[centre.start])] += 1
    roles: Counter[str] = Counter()
    for counts in roles_by_type.values():
        roles.update(counts)
    return {
        "documents": len(docs),
        "unannotated": sum(get_stored_events(doc) is None for doc in docs),
        "events": types.total(),
        "arguments": roles.total(),
        "types": dict(types.most_common()),
        "roles": dict(roles.most_common()),
        "roles_by_type": {
            name: dict(counts.most_common()) for name, counts in roles_by_type.items()
        },
        "argument_length": _spread(lengths),
        "token_distance": _spread(gaps),
        "sentence_distance": {str(gap): sentence_gaps[gap] for gap in sorted(sentence_gaps)},
        "rare_types": sorted(name for name, count in types.items() if count < RARE),
        "rare_roles": sorted(name for name, count in roles.items() if count < RARE),
    }


def find_alike_labels(corpora: Sequence[dict[str, Any]]) -> list[list[str]]:
    """Group alike labels over the counts of all the corpora, as a slip may be in only one."""
    return [
        group
        for kind in ("types", "roles")
        for group in group_alike_labels({name for corpus in corpora for name in corpus[kind]})
    ]


def count_overlap(train: Sequence[Doc], dev: Sequence[Doc]) -> dict[str, Any]:
    """Count the dev documents that train has given away."""

    def plain(doc: Doc) -> str:
        return "".join(doc.text.casefold().split())

    texts, sources = set(map(plain, train)), set(map(get_source, train)) - {None}
    return {
        "same_text": sum(plain(doc) in texts for doc in dev),
        "same_source": sum(get_source(doc) in sources for doc in dev),
    }


def find_unseen_labels(train: dict[str, Any], dev: dict[str, Any]) -> dict[str, list[str]]:
    """List the types and roles that only dev has."""
    return {f"unseen_{kind}": sorted({*dev[kind]} - {*train[kind]}) for kind in ("types", "roles")}


def _spread(values: Iterable[int]) -> dict[str, int]:
    array = numpy.fromiter(values, int)
    return {
        name: int(numpy.percentile(array, share, method="inverted_cdf"))
        for name, share in PERCENTILES.items()
        if len(array)
    }


def inspect_corpora(
    train: Sequence[Doc], dev: Sequence[Doc] | None, reach: Reach
) -> dict[str, Any]:
    """Gather all the findings on a training corpus and its dev set, as plain values."""
    corpora = {"corpus": train} if dev is None else {"corpus": train, "dev": dev}
    found: dict[str, Any] = {
        name: count_contents(docs) | {"ceiling": measure_ceiling(docs, reach)}
        for name, docs in corpora.items()
    }
    found["alike_labels"] = find_alike_labels(list(found.values()))
    if dev is not None:
        found["overlap"] = count_overlap(train, dev) | find_unseen_labels(
            found["corpus"], found["dev"]
        )
    return found
