"""Event types as the detector reads them: the words of each one's name, examples and wording."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from .lexicon import RARITY, Lexicon

# Where a type has a word. The wording is its description, template and roles.
EXAMPLE, PHRASE, NAME, WORDING = range(PARTS := 4)
# How a token can match a type by spelling: as those four, or in one of these ways.
SCATTERED_PHRASE, SAME_START = range(PARTS, MATCHES := PARTS + 2)
START_LETTERS = 5
# How far after its verb a particle may stand, as in "laid 200 workers off".
PARTICLE_REACH = 5

_WORD = re.compile(r"[^\W_]+")
_FUNCTION_WORDS = """
a about above after against an and any are as at away back be because been before being between by
can could did do does down during etc for from had has have he her his how i if in into is it its
may more not of off on one onto or other others our out over s she so some someone something such
than that the their them then there these they this those through to under unspecified up was we
were what when where which who will with would you
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())


class TypeText(NamedTuple):
    """This is all that is said of an event type, in lower case."""

    name: str
    examples: Sequence[str]
    wording: str


class TypeTable:
    """A table has the words of some event types, ready to be compared with a text's.

    words: (distinct words, views, width), their vectors.
    means: (types, parts, views, width), the direction of each part of a type; zeros if it is empty.
    centres: (types, views, width), that of its name and examples together.
    topics: (types, views, width), that of all its words.
    traits: (types, 4): how many examples, how alike, how rare, and whether it has any wording.
    """

    def __init__(self, types: Sequence[TypeText], lexicon: Lexicon) -> None:
        self.size, self.lexicon = len(types), lexicon
        self.by_lemma: dict[str, set[tuple[int, int]]] = defaultdict(set)
        self.by_start: dict[str, set[int]] = defaultdict(set)
        self.phrases: dict[str, list[tuple[int, list[set[str]]]]] = defaultdict(list)
        rows: dict[str, int] = {}
        members = [
            (number * PARTS + part, rows.setdefault(word, len(rows)))
            for number, text in enumerate(types)
            for part, word in dict.fromkeys(self._index_words(number, text))
        ]
        self.words, traits = lexicon.look_up(list(map(self._find_lemmas, rows)))
        members.sort(key=lambda member: member[0])
        self.owners, self.rows = torch.tensor(members).view(-1, 2).long().to(traits.device).T
        parts = torch.arange(self.size * PARTS, device=traits.device)
        self.offsets = torch.searchsorted(self.owners.contiguous(), parts)
        rarity = traits[self.rows, RARITY]
        # A rare word says more of a type than a common one.
        sums = self._add_up(self.words[self.rows] * rarity[:, None, None])
        counts = self._add_up(torch.ones_like(rarity))
        self.means = F.normalize(sums, dim=3)
        self.centres = F.normalize(sums[:, :WORDING].sum(1), dim=2)
        self.topics = F.normalize(self.centres + self.means[:, WORDING], dim=2)
        named, rarities = counts[:, :WORDING].sum(1), self._add_up(rarity)[:, :WORDING].sum(1)
        alike = sums[:, :WORDING, 0].sum(1).norm(dim=1) / rarities.clamp(min=1e-6)
        examples = counts[:, :NAME].sum(1).clamp(max=12).log1p() / 2
        worded = counts[:, WORDING].clamp(max=1)
        self.traits = torch.stack([examples, alike, rarities / named.clamp(min=1), worded], dim=1)

    def find_nearest(self, vectors: Tensor) -> Tensor:
        """Give the largest cosine to a word of each part, from (n, views, width) unit vectors.

        RETURNS: (n, types, parts, views); 0 at least.
        """
        views = vectors.shape[1]
        cosines = torch.einsum("wvd,nvd->wnv", self.words[:, :views], vectors).flatten(1)
        largest = F.embedding_bag(self.rows, cosines, self.offsets, mode="max").clamp_(min=0)
        return largest.view(self.size, PARTS, len(vectors), views).permute(2, 0, 1, 3)

    def match(self, lemmas: Sequence[Sequence[str]], at: int) -> Iterator[tuple[int, int, int]]:
        """Yield the type, the kind and the length in tokens of each match of one token.

        lemmas: Those of each token of the text, its own form first.
        """
        for lemma in lemmas[at]:
            yield from ((number, part, 1) for number, part in self.by_lemma.get(lemma, ()))
            for number, rest in self.phrases.get(lemma, ()):
                if (length := _measure_phrase(rest, lemmas, at + 1)) is not None:
                    yield number, EXAMPLE, 1 + length
                elif any(rest[-1] & set(t) for t in lemmas[at + 1 : at + 2 + PARTICLE_REACH]):
                    yield number, SCATTERED_PHRASE, 1
        for number in self.by_start.get(lemmas[at][0][:START_LETTERS], ()):
            yield number, SAME_START, 1

    def _index_words(self, number: int, text: TypeText) -> Iterator[tuple[int, str]]:
        """Note how a type's words are matched, and yield those that have a meaning, by part."""
        parts = [(NAME, text.name), (WORDING, text.wording)]
        for example in text.examples:
            words = _WORD.findall(example)
            parts.append((EXAMPLE if len(words) == 1 else PHRASE, example))
            if len(words) > 1:
                rest = [set(self._find_lemmas(word)) for word in words[1:]]
                for lemma in self._find_lemmas(words[0]):
                    self.phrases[lemma].append((number, rest))
                # As in "cease-fire" and "ceasefire".
                self.by_lemma["".join(words)].add((number, EXAMPLE))
        for part, words in ((part, _WORD.findall(words)) for part, words in parts):
            for word in words if part == EXAMPLE else (w for w in words if w not in FUNCTION_WORDS):
                for lemma in self._find_lemmas(word):
                    self.by_lemma[lemma].add((number, part))
                if part in (EXAMPLE, NAME) and len(word) >= START_LETTERS:
                    self.by_start[word[:START_LETTERS]].add(number)
                yield part, word

    def _find_lemmas(self, word: str) -> list[str]:
        # The example "wound" is not meant as a form of "wind".
        return [word] if self.lexicon.is_verb(word) else self.lexicon.find_lemmas(word)

    def _add_up(self, values: Tensor) -> Tensor:
        sums = values.new_zeros(self.size * PARTS, *values.shape[1:])
        return sums.index_add_(0, self.owners, values).unflatten(0, (self.size, PARTS))


def _measure_phrase(
    words: Sequence[set[str]], lemmas: Sequence[Sequence[str]], start: int
) -> int | None:
    """Count the tokens from `start` that spell the words, with hyphens; None if they do not."""
    at = start
    for word in words:
        at += at < len(lemmas) and lemmas[at][0] == "-"
        if at >= len(lemmas) or word.isdisjoint(lemmas[at]):
            return None
        at += 1
    return at - start
