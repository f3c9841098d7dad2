"""Real sentences with a negation put in, since the corpora have few of most kinds."""

import random
from collections.abc import Iterator, Sequence

from spacy.tokens import Token

from .corpora import Passage, join_sentences
from .factuality_rules import ACTUAL, NEGATED, judge

SENTENCES, LONGEST = 3000, 32
_NOBODY = ["nobody", "nobody", "no one", "no one", "no - one", "none", "nothing", "none of them"]
_BEFORE_BASE = ["did not", "did n't", "failed to", "was unable to", "could not", "refused to"]


def negate_sentences(passages: Sequence[Passage]) -> list[Passage]:
    """Negate a verb in some sentences of parsed passages. The new ones are not parsed."""
    chance = random.Random(0)
    verbs = [
        token
        for passage in passages
        if passage.corpus in ("news", "tdg", "wikievents", "qanom")
        for token in passage.doc
        if token.pos_ == "VERB" and token.dep_ in ("ROOT", "ccomp", "conj")
        if len(token.sent) <= LONGEST and judge(token) == ACTUAL
    ]
    chance.shuffle(verbs)
    made: list[Passage] = []
    for verb in verbs:
        if edits := list(_list_edits(verb, chance)):
            made.append(_apply(verb, *chance.choice(edits), chance))
        if len(made) == SENTENCES:
            break
    return made


def _list_edits(verb: Token, chance: random.Random) -> Iterator[tuple[int, int, str]]:
    """Yield ranges of tokens, each with the words to put there."""
    for noun in (child for child in verb.children if child.dep_ in ("nsubj", "nsubjpass", "dobj")):
        words = chance.choice(_NOBODY)
        if noun.pos_ == "NOUN" and chance.random() < 0.5:
            some = ["none of the", "neither of the"] if noun.tag_ == "NNS" else ["not a single"]
            words = f"{chance.choice(['no', 'no', *some])} {noun.lower_}"
        yield from [(noun.left_edge.i, noun.right_edge.i + 1, words)] * (
            1 if noun.dep_ == "dobj" else 2
        )
    helpers = [child for child in verb.lefts if child.dep_ in ("aux", "auxpass")]
    if helpers:
        words = chance.choice(["not", "n't", "never", "not yet", "no longer"])
        yield helpers[0].i + 1, helpers[0].i + 1, words
    elif verb.tag_ == "VBD" and verb.dep_ != "conj":
        yield verb.i, verb.i + 1, f"{chance.choice(_BEFORE_BASE)} {verb.lemma_}"


def _apply(verb: Token, start: int, end: int, new: str, chance: random.Random) -> Passage:
    doc, sentence = verb.doc, verb.sent
    # Short sentences too, which end with the verb or with its object.
    last = max(verb.i + 1, end) if chance.random() < 0.25 else sentence.end
    put = new.capitalize().split() if start == sentence.start else new.split()
    words = [t.text for t in doc[sentence.start : start]] + put + [t.text for t in doc[end:last]]
    at = verb.i - sentence.start + (len(put) - (end - start) if start <= verb.i else 0)
    words += ["."] * (last < sentence.end)
    return Passage("negated", join_sentences([words]), facts={(at, at + 1): NEGATED})
