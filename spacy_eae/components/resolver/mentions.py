"""The names, pronouns and nouns of a text, and the features of pairs of them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from .nn.tagger import TAGS
from .reading import Place, Text

# The first four are the genders of `EntityScorer`.
PRONOUNS = {
    "he": "he him his himself",
    "she": "she her hers herself",
    "it": "it its itself",
    "they": "they them their theirs themselves",
    "i": "i me my mine myself",
    "we": "we us our ours ourselves",
    "you": "you your yours yourself",
    "who": "who whom whose",
    "which": "which that where",
}
KINDS = (*PRONOUNS, "person", "other", "noun", "description")
NAMES, RELATIVES = ("person", "other"), ("who", "which")
SENTENCES_BACK, MENTIONS_BACK, MENTIONS_AHEAD = 4, 48, 8
_PRONOUN_KINDS = {word: kind for kind, words in PRONOUNS.items() for word in words.split()}
_DEFINITE = {"the", "this", "these", "that", "those"}
_QUOTES = {'"', "“", "”"}


class Mention(NamedTuple):
    """A mention is a name, a pronoun, or the head of a noun phrase. A description is definite."""

    place: Place
    kind: str
    function: str
    is_quoted: bool


def find_mentions(text: Text, sentence: int) -> Iterator[Mention]:
    """Yield the mentions of a sentence that has been read, in order."""
    words, functions = text.words[sentence], text.list_tags(sentence, "function")
    names = {name.first: (name, kind) for name, kind in text.find_runs(sentence, "name")}
    at, quoted, definite = 0, False, False
    while at < len(words):
        word, place, kind = words[at], Place(sentence, at, at), None
        quoted ^= word in _QUOTES
        if at in names and (word not in _PRONOUN_KINDS or word in ("us", "who")):
            place, kind = names[at]
        elif word in _PRONOUN_KINDS and (functions[at] != "none" or word not in ("that", "mine")):
            kind = _PRONOUN_KINDS[word]
        elif functions[at] != "none":
            kind = "description" if definite else "noun"
        if kind is not None:
            own = [name for name in functions[at : place.last + 1] if name != "none"]
            yield Mention(place, kind, own[-1] if own else "none", quoted)
        definite = word in _DEFINITE or (definite and functions[place.last] == "none")
        at = place.last + 1


def list_pairs(mentions: Sequence[Mention], anaphors: Sequence[int]) -> tuple[Tensor, Tensor]:
    """Pair anaphors with their candidates: earlier mentions, and later names of their sentence."""
    pairs = [
        (i, j)
        for i in anaphors
        for j in range(max(i - MENTIONS_BACK, 0), min(i + MENTIONS_AHEAD + 1, len(mentions)))
        if 0 <= mentions[i].place.sentence - mentions[j].place.sentence <= SENTENCES_BACK
        and (j < i or mentions[j].kind in NAMES)
    ]
    firsts, seconds = torch.tensor(pairs, dtype=torch.long).view(-1, 2).T
    return firsts, seconds


def describe_mentions(text: Text, mentions: Sequence[Mention]) -> Tensor:
    """Give the (mentions, 7) numbers from which `describe_pairs` works."""
    heads: dict[str, int] = {}
    return torch.tensor(
        [
            [
                KINDS.index(mention.kind),
                TAGS["function"].index(mention.function),
                mention.is_quoted,
                heads.setdefault(text.get_words(mention.place)[-1], len(heads)),
                *mention.place,
            ]
            for mention in mentions
        ]
    )


def describe_pairs(described: Tensor, firsts: Tensor, seconds: Tensor) -> Tensor:
    """Give (pairs, features): what each mention is, and what lies between the two."""
    kinds, functions, quoted, heads, sentences, starts, ends = described.T
    same_sentence = sentences[firsts] == sentences[seconds]
    gap = torch.maximum(starts[firsts] - ends[seconds], starts[seconds] - ends[firsts])
    # How many mentions of the candidate's kind, and how many subjects, lie nearer.
    counts = torch.cat([F.one_hot(kinds, len(KINDS)), (functions == 1)[:, None]], 1).cumsum(0)
    between = (counts[firsts] - counts[seconds]).abs()

    def bucket(values: Tensor, *bounds: int) -> Tensor:
        return F.one_hot(
            torch.bucketize(values.contiguous(), torch.tensor(bounds)), len(bounds) + 1
        )

    flags = [
        seconds > firsts,
        heads[firsts] == heads[seconds],
        kinds[firsts] == kinds[seconds],
        functions[firsts] == functions[seconds],
        quoted[firsts],
        quoted[seconds],
        quoted[firsts] != quoted[seconds],
    ]
    parts = [
        *(F.one_hot(kinds[side], len(KINDS)) for side in (firsts, seconds)),
        *(F.one_hot(functions[side], len(TAGS["function"])) for side in (firsts, seconds)),
        torch.stack(flags, dim=1),
        bucket(sentences[firsts] - sentences[seconds], 0, 1, 2, 3),
        bucket((firsts - seconds).abs(), 1, 2, 3, 5, 9, 17),
        bucket(gap.where(same_sentence, 99), 1, 2, 3, 5, 10, 98),
        bucket(between.gather(1, kinds[seconds, None])[:, 0], 0, 1, 2),
        bucket(between[:, -1], 0, 1, 3),
    ]
    return torch.cat(parts, dim=1).float()
