"""The whole name or noun phrase around an argument."""

from collections.abc import Collection

import torch

from .reading import Place, Text

# An edge moves only if the network holds the new one more likely than not.
EDGE_THRESHOLD = 0.5
_OPENERS = {")": "(", "]": "[", "”": "“"}


def find_phrase(text: Text, argument: Place, triggers: Collection[int] = ()) -> Place:
    """Widen an argument. triggers: Words to leave out, as "attack" in "bomb attack"."""
    states = text.readings[argument.sentence].states
    span = torch.tensor([[0, argument.first, argument.last]], device=states.device)
    edges = []
    for logits, own in zip(
        text.network.tagger.find_edges(states[None], span), argument[1:], strict=True
    ):
        score, best = logits[0].softmax(0).max(0)
        added = range(int(best), own) if best < own else range(own + 1, int(best) + 1)
        edges.append(
            int(best) if score >= EDGE_THRESHOLD and not set(added) & set(triggers) else own
        )
    return _close_marks(text.words[argument.sentence], Place(argument.sentence, *edges))


def _close_marks(words: list[str], phrase: Place) -> Place:
    """Take in the bracket or the quote that closes one within the phrase."""
    inside, following = words[phrase.first : phrase.last + 1], words[phrase.last + 1 :][:1]
    for mark in following:
        is_open = mark in _OPENERS and inside.count(_OPENERS[mark]) > inside.count(mark)
        if is_open or (mark == '"' and inside.count(mark) % 2):
            return phrase._replace(last=phrase.last + 1)
    return phrase
