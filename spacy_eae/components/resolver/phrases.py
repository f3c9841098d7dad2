"""The whole name or noun phrase around an argument."""

from collections.abc import Collection, Iterable

import torch
from spacy.util import minibatch
from torch.nn.utils.rnn import pad_sequence

from .reading import Place, Text

# An edge moves only if the network holds the new one more likely than not.
EDGE_THRESHOLD = 0.5
PLACES_PER_PASS = 32
_OPENERS = {")": "(", "]": "[", "”": "“"}


def score_edges(text: Text, places: Iterable[Place]) -> None:
    """Note the likeliest first and last word of each place's phrase, many in a pass."""
    new = sorted(set(places) - text.edges.keys(), key=lambda p: (len(text.words[p.sentence]), p))
    for batch in minibatch(new, PLACES_PER_PASS):
        rows = {number: i for i, number in enumerate({place.sentence for place in batch})}
        states = pad_sequence([text.readings[number].states for number in rows], batch_first=True)
        table = [[rows[n], first, last, len(text.words[n])] for n, first, last in batch]
        spans, lengths = torch.tensor(table, device=states.device).split(3, dim=1)
        padding = torch.arange(states.shape[1], device=states.device) >= lengths
        logits = torch.stack(text.network.tagger.find_edges(states, spans), dim=1)
        scores, words = logits.masked_fill(padding[:, None], -torch.inf).softmax(2).max(2)
        for place, *edges in zip(batch, scores.tolist(), words.tolist(), strict=True):
            text.edges[place] = list(zip(*edges, strict=True))


def find_phrase(text: Text, argument: Place, triggers: Collection[int] = ()) -> Place:
    """Widen an argument. triggers: Words to leave out, as "attack" in "bomb attack"."""
    if argument not in text.edges:
        score_edges(text, [argument])
    edges = []
    for (score, best), own in zip(text.edges[argument], argument[1:], strict=True):
        added = range(best, own) if best < own else range(own + 1, best + 1)
        edges.append(best if score >= EDGE_THRESHOLD and not set(added) & set(triggers) else own)
    return _close_marks(text.words[argument.sentence], Place(argument.sentence, *edges))


def _close_marks(words: list[str], phrase: Place) -> Place:
    """Take in the bracket or the quote that closes one within the phrase."""
    inside, following = words[phrase.first : phrase.last + 1], words[phrase.last + 1 :][:1]
    for mark in following:
        is_open = mark in _OPENERS and inside.count(_OPENERS[mark]) > inside.count(mark)
        if is_open or (mark == '"' and inside.count(mark) % 2):
            return phrase._replace(last=phrase.last + 1)
    return phrase
