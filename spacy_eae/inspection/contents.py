"""Counts of a corpus's labels, lengths and distances, and what is odd about its labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy
from spacy.tokens import Doc

from ..anchors import covering_span
from ..corpora.splitting import source_of
from ..events import stored_events
from ..ontology import alike_labels
from ..sentences import sentence_numbers

RARE = 5
PERCENTILES = {"median": 50, "90%": 90, "99%": 99, "most": 100}


def contents(docs: Sequence[Doc]) -> dict[str, Any]:
    types: Counter[str] = Counter()
    roles_by_type: dict[str, Counter[str]] = defaultdict(Counter)
    lengths, gaps, sentence_gaps = [], [], Counter[int]()
    for doc in docs:
        events = stored_events(doc) or ()
        sentences = sentence_numbers(doc)
        for trigger, arguments in events:
            types[trigger.label] += 1
            roles_by_type[trigger.label].update(argument.label for argument in arguments)
            centre = covering_span(doc, trigger.start, trigger.end)
            for argument in arguments:
                span = covering_span(doc, argument.start, argument.end)
                lengths.append(len(span))
                gaps.append(max(0, centre.start - span.start, span.end - centre.end))
                sentence_gaps[int(sentences[span.start] - sentences[centre.start])] += 1
    roles: Counter[str] = Counter()
    for own in roles_by_type.values():
        roles.update(own)
    return {
        "documents": len(docs),
        "unannotated": sum(stored_events(doc) is None for doc in docs),
        "events": types.total(),
        "arguments": roles.total(),
        "types": dict(types.most_common()),
        "roles": dict(roles.most_common()),
        "roles_by_type": {name: dict(own.most_common()) for name, own in roles_by_type.items()},
        "argument_length": _spread(lengths),
        "token_distance": _spread(gaps),
        "sentence_distance": {str(gap): sentence_gaps[gap] for gap in sorted(sentence_gaps)},
        "rare_types": sorted(name for name, count in types.items() if count < RARE),
        "rare_roles": sorted(name for name, count in roles.items() if count < RARE),
    }


def alike(corpora: Sequence[dict[str, Any]]) -> list[list[str]]:
    """Over the `contents` of all the corpora, as a slip may be in only one."""
    return [
        group
        for kind in ("types", "roles")
        for group in alike_labels({name for corpus in corpora for name in corpus[kind]})
    ]


def overlap(train: Sequence[Doc], dev: Sequence[Doc]) -> dict[str, Any]:
    """The dev documents that train has given away."""

    def plain(doc: Doc) -> str:
        return "".join(doc.text.casefold().split())

    texts, sources = set(map(plain, train)), set(map(source_of, train)) - {None}
    return {
        "same_text": sum(plain(doc) in texts for doc in dev),
        "same_source": sum(source_of(doc) in sources for doc in dev),
    }


def unseen(train: dict[str, Any], dev: dict[str, Any]) -> dict[str, list[str]]:
    return {f"unseen_{kind}": sorted({*dev[kind]} - {*train[kind]}) for kind in ("types", "roles")}


def _spread(values: Iterable[int]) -> dict[str, int]:
    array = numpy.fromiter(values, int)
    return {
        name: int(numpy.percentile(array, share, method="inverted_cdf"))
        for name, share in PERCENTILES.items()
        if len(array)
    }
