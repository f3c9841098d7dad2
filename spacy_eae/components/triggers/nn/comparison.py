"""Comparing words in context with event types, by numbers that name no type."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from .lexicon import RARITY, TRAITS, VIEWS, Lexicon
from .type_table import EXAMPLE, FUNCTION_WORDS, MATCHES, NAME, PARTS, WORDING, TypeTable

# The content words on each side of a word that count as its topic, and as near it.
TOPIC_WORDS, NEAR_WORDS = 8, 2
FEATURES = MATCHES + 2 * VIEWS * (2 * PARTS + 1) + 4 * VIEWS + 6 + TRAITS + 4


class Text(NamedTuple):
    """A text is tokens as the lexicon knows them.

    lemmas: Those of each token, its own form first.
    neighbours: For each token, the places of the content words around it, the nearest in the
        middle; -1 for none.
    """

    lemmas: list[list[str]]
    neighbours: Tensor


def read_words(words: Sequence[str], lexicon: Lexicon) -> Text:
    """Look up the tokens of one text, which are in lower case."""
    known = {word: lexicon.find_lemmas(word) for word in set(words)}
    content = torch.tensor(list(map(_has_content, words)), dtype=torch.bool)
    places = F.pad(content.nonzero()[:, 0], (TOPIC_WORDS, TOPIC_WORDS), value=-1)
    through, steps = content.cumsum(0)[:, None], torch.arange(TOPIC_WORDS)
    before, after = through - content[:, None].long() + steps, through + TOPIC_WORDS + steps
    return Text([known[word] for word in words], places[torch.cat([before, after], dim=1)])


def find_candidates(text: Text, table: TypeTable) -> Tensor:
    """Give the places of the content words, and of other tokens at which an example starts."""
    places = [
        at
        for at, (word, *_) in enumerate(text.lemmas)
        if _has_content(word) or any(kind == EXAMPLE for _, kind, _ in table.match(text.lemmas, at))
    ]
    return torch.tensor(places, dtype=torch.long)


def _has_content(word: str) -> bool:
    return word.isalpha() and word not in FUNCTION_WORDS


def join_texts(texts: Sequence[Text]) -> Text:
    """Put texts end to end. No word gets a neighbour from another text."""
    lemmas: list[list[str]] = []
    neighbours = []
    for text in texts:
        neighbours.append(text.neighbours + len(lemmas) * (text.neighbours >= 0))
        lemmas += text.lemmas
    return Text(lemmas, torch.cat(neighbours))


def compare(text: Text, places: Tensor, senses: Tensor, table: TypeTable) -> tuple[Tensor, Tensor]:
    """Compare some tokens of a text with each type.

    places: (n,) the tokens.
    senses: (n, views, width), unit vectors for what each means where it stands.
    RETURNS: (n, types, features), and the (n, types) tokens that an example spans from there.
    """
    device = senses.device
    around = torch.cat([places[:, None], text.neighbours[places]], dim=1)
    used, around = around.unique(return_inverse=True)
    vectors, traits = table.lexicon.look_up([text.lemmas[i] * (i >= 0) for i in used.tolist()])
    own, neighbours = around[:, 0].to(device), around[:, 1:].to(device)
    nearest = table.find_nearest(vectors)
    centres = torch.cat([table.means, table.centres[:, None]], dim=1)
    matches, lengths = _match(text, places, table)
    features = [
        matches.to(device),
        nearest[own],
        table.find_nearest(senses),
        *(torch.einsum("nvd,tpvd->ntpv", side, centres) for side in (vectors[own], senses)),
        _compare_shifts(vectors[own], senses, table),
        _compare_topics(vectors[:, 0], traits[:, RARITY], nearest[..., 0], neighbours, table),
        traits[own, None].expand(-1, table.size, -1),
        table.traits.expand(len(places), -1, -1),
    ]
    return torch.cat([feature.flatten(2) for feature in features], dim=2), lengths


def _match(text: Text, places: Tensor, table: TypeTable) -> tuple[Tensor, Tensor]:
    found = [
        (row, *match)
        for row, at in enumerate(places.tolist())
        for match in table.match(text.lemmas, at)
    ]
    rows, types, kinds, spans = torch.tensor(found, dtype=torch.long).view(-1, 4).T
    matches = torch.zeros(len(places), table.size, MATCHES)
    matches[rows, types, kinds] = 1
    lengths = torch.ones(len(places) * table.size, dtype=torch.long)
    lengths.scatter_reduce_(0, rows * table.size + types, spans, "amax")
    return matches, lengths.view(len(places), table.size)


def _compare_shifts(vectors: Tensor, senses: Tensor, table: TypeTable) -> Tensor:
    """Give (n, types, 4, views): whether its context moves a word the way that each type does.

    An example is near its type in any of its senses, so both lose their share of the word itself.
    """
    own = (senses * vectors).sum(2, keepdim=True)
    shifts = F.normalize(senses - own * vectors, dim=2)
    sides = torch.stack([table.centres, table.means[:, WORDING], table.topics], dim=1)
    along, across = (torch.einsum("nvd,tpvd->ntpv", side, sides) for side in (vectors, shifts))
    cosines = across / (1 - along.square()).clamp(min=0.01).sqrt()
    return torch.cat([2 * cosines, own.mT[:, None].expand(-1, table.size, -1, -1)], dim=2)


def _compare_topics(
    vectors: Tensor, rarity: Tensor, nearest: Tensor, neighbours: Tensor, table: TypeTable
) -> Tensor:
    """Give (n, types, 6): how like each type the words around a token are, near and far.

    vectors, rarity, nearest: Of each word that `neighbours`, (n, any), points to.
    """
    likeness = nearest[..., : NAME + 1].amax(2), nearest[..., WORDING]
    features = []
    for reach in (NEAR_WORDS, TOPIC_WORDS):
        words = neighbours[:, TOPIC_WORDS - reach : TOPIC_WORDS + reach]
        topic = F.normalize((vectors * rarity[:, None])[words].sum(1), dim=1)
        features += [topic @ table.topics[:, 0].T, *(like[words].amax(1) for like in likeness)]
    return torch.stack(features, dim=2)
