"""What the detector knows of English words out of context: their lemmas and their meanings."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ....migrations import Values

# A word has a vector for how it is used, and one for how a dictionary defines it.
VIEWS = 2
# The columns of `Lexicon.traits`.
RARITY, SENSES, EVENT_SHARE = range(TRAITS := 3)
_SHORT_SYLLABLE = re.compile("[^aeiou][aeiou][^aeiouwxy]$")


class Lexicon(nn.Module):
    """A lexicon lists lemmas, the verbs first. Its tensors start unset, and must be loaded.

    vectors: (lemmas, views, width) bytes, of which only the direction counts.
    traits: (lemmas, traits), each from 0 to 1.
    irregular: The lemma of each form that the rules of English spelling do not give.
    """

    vectors: Tensor
    traits: Tensor

    def __init__(
        self, lemmas: Sequence[str], verbs: int, irregular: Mapping[str, str], width: int
    ) -> None:
        super().__init__()
        self.rows = {lemma: row for row, lemma in enumerate(lemmas)}
        self.verbs, self.irregular, self.width = verbs, irregular, width
        self.register_buffer("vectors", torch.empty(len(lemmas), VIEWS, width, dtype=torch.int8))
        self.register_buffer("traits", torch.empty(len(lemmas), TRAITS))

    def describe(self) -> Values:
        """Give the arguments that make an empty lexicon of this shape."""
        sizes = {"verbs": self.verbs, "width": self.width}
        return {"lemmas": list(self.rows), "irregular": dict(self.irregular), **sizes}

    def __deepcopy__(self, memo: dict[int, Any]) -> "Lexicon":
        # It never changes, and copying its words would delay the first prediction.
        return self

    def is_verb(self, lemma: str) -> bool:
        """Tell whether a lemma can be a verb."""
        return self.rows.get(lemma, self.verbs) < self.verbs

    def find_lemmas(self, word: str) -> list[str]:
        """List what a word in lower case may be a form of: "found" is of "find" and of "found"."""
        if word in self.irregular:
            return [word, self.irregular[word]]
        guesses = _undo_inflection(word)
        known = self.rows.__contains__ if word.endswith("s") else self.is_verb
        if (lemma := next(filter(known, guesses), None)) is not None:
            return [word, lemma]
        return [word] if self.is_verb(word) else [word, *(g for g in guesses if g not in self.rows)]

    def look_up(self, words: Sequence[Sequence[str]]) -> tuple[Tensor, Tensor]:
        """Give the mean over each word's known lemmas: unit vectors, or zeros, and its traits.

        RETURNS: (words, views, width) and (words, traits).
        """
        known = [[self.rows[lemma] for lemma in word if lemma in self.rows] for word in words]
        device = self.vectors.device
        rows = torch.tensor([row for word in known for row in word], device=device).long()
        owners = torch.tensor([i for i, word in enumerate(known) for _ in word], device=device)
        vectors = torch.zeros(len(words), VIEWS, self.width, device=device)
        vectors.index_add_(0, owners.long(), F.normalize(self.vectors[rows].float(), dim=2))
        traits = torch.zeros(len(words), TRAITS, device=device)
        traits[:, RARITY] = 1
        by_owner = owners.long()[:, None].expand(-1, TRAITS)
        traits.scatter_reduce_(0, by_owner, self.traits[rows], "mean", include_self=False)
        return F.normalize(vectors, dim=2), traits


def _undo_inflection(word: str) -> list[str]:
    """List the lemmas that would give a word by the regular endings, the likeliest first."""
    if len(word) < 4:
        return []
    if word.endswith(("ies", "ied")):
        return [word[:-1], f"{word[:-3]}y"]
    if word.endswith("s") and not word.endswith("ss"):
        return [word[:-1], word[:-2]] if word.endswith("es") else [word[:-1]]
    stem = re.sub("(?<!e)ed$|ing$|(?<=ee)d$", "", word)
    if stem == word or len(stem) < 2:
        return []
    guesses = [f"{stem}e", stem] if _SHORT_SYLLABLE.search(f" {stem}") else [stem, f"{stem}e"]
    return [*guesses, stem[:-1]] if stem[-1] == stem[-2] else guesses
