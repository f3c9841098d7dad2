"""Head match and coreference match, by the rules of WikiEvents' official scorer (Li et al., 2021).

docs/scoring.md says where they differ from it.
"""

from collections.abc import Collection, Hashable, Iterable, Mapping

from spacy.tokens import Doc

from ..events.spans import find_covering_span
from ..events.storage import RECORD_KEY, get_stored_values
from ..events.stored import Offsets

ARTICLES = {"a", "an", "the"}

# Where an argument is, as a head or as a range of tokens, and its role.
Filler = tuple[Hashable, str]


def find_tokens(doc: Doc, offsets: Offsets) -> range:
    """Give the tokens of some characters, without a leading article."""
    span = find_covering_span(doc, *offsets)
    return range(span.start + (len(span) > 1 and span[0].lower_ in ARTICLES), span.end)


def find_head(parse: Doc, offsets: Offsets) -> int:
    """Climb from a span's first word for as long as the tree stays within the span."""
    tokens = find_tokens(parse, offsets)
    word = parse[tokens[0]]
    while word.head.i in tokens and word.head != word:
        word = word.head
    return word.i


def number_clusters(doc: Doc) -> dict[Hashable, int]:
    """Give the number of each mention's cluster, by its tokens."""
    clusters = enumerate(get_stored_values(doc, RECORD_KEY).get("clusters") or ())
    return {find_tokens(doc, tuple(at)): number for number, own in clusters for at in own}


def count_matches(
    gold: Collection[Filler], predicted: Iterable[Filler], clusters: Mapping[Hashable, int]
) -> tuple[int, int]:
    """Count the predictions that are identified, and those that also have the right role.

    One that lies where a gold argument does is judged by that alone, and any other by its cluster.
    """
    identified = classified = 0
    for place, role in predicted:
        roles = {own for at, own in gold if at == place}
        if not roles and place in clusters:
            roles = {own for at, own in gold if clusters.get(at) == clusters[place]}
        identified += bool(roles)
        classified += role in roles
    return identified, classified
