"""The events of a text that tell of one happening."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from os.path import commonprefix

import torch
from torch import Tensor
from torch.nn import functional as F

from .reading import Place, Text

GROUP_THRESHOLD = 0.4
# An event is compared with this many before it, so that time grows as the text does.
EVENTS_BACK = 48
EVENTS_PER_PASS = 64
NEARBY = 4


def describe_pairs(
    text: Text, triggers: Sequence[Place], pairs: Sequence[tuple[int, int]]
) -> Tensor:
    """Give (pairs, features): how alike two triggers are, and the words around them."""
    words = [text.get_words(trigger) for trigger in triggers]
    stems = [{_stem(word) for word in own} for own in words]
    sentences = [_find_content(text.words[trigger.sentence]) for trigger in triggers]
    nearby = [
        _find_content([*own[max(first - NEARBY, 0) : first], *own[last + 1 :][:NEARBY]])
        for own, first, last in ((text.words[t.sentence], t.first, t.last) for t in triggers)
    ]
    rows = []
    for i, j in pairs:
        one, other = (max(words[at], key=len) for at in (i, j))
        distance = abs(triggers[i].sentence - triggers[j].sentence)
        rows.append(
            [
                words[i] == words[j],
                _stem(one) == _stem(other),
                _share(stems[i], stems[j]),
                min(len(commonprefix([one, other])), 6) / 6,
                distance == 0,
                distance == 1,
                distance > 3,
                min(triggers[i].sentence, triggers[j].sentence) == 0,
                _share(sentences[i], sentences[j]) * (distance > 0),
                _share(nearby[i], nearby[j]),
                _share(nearby[i], sentences[j]) * (distance > 0),
                _share(nearby[j], sentences[i]) * (distance > 0),
            ]
        )
    firsts, seconds = torch.tensor(pairs).T
    views = zip(*(_view_trigger(text, trigger) for trigger in triggers), strict=True)
    units = [F.normalize(torch.stack(view).cpu(), dim=1) for view in views]
    cosines = torch.stack([(unit @ unit.T)[firsts, seconds] for unit in units], dim=1)
    return torch.cat([torch.tensor(rows, dtype=torch.float), 3 * cosines - 1.5], dim=1)


def find_groups(
    text: Text, triggers: Sequence[Place], can_join: Callable[[int, int], bool]
) -> list[int]:
    """Give each trigger the index of the first one in its group.

    can_join: Tells whether two events, by their indices, say nothing that parts them.
    """
    scores: dict[int, dict[int, float]] = defaultdict(dict)
    for start in range(0, len(triggers), EVENTS_PER_PASS):
        low, high = max(start - EVENTS_BACK, 0), min(start + EVENTS_PER_PASS, len(triggers))
        pairs = [
            (i - low, j - low)
            for i in range(start, high)
            for j in range(max(i - EVENTS_BACK, 0), i)
            if can_join(i, j)
        ]
        if pairs:
            vectors = torch.stack([text.pool(trigger) for trigger in triggers[low:high]])
            inputs = (*torch.tensor(pairs).T, describe_pairs(text, triggers[low:high], pairs))
            logits = text.network.happenings(vectors, *(x.to(vectors.device) for x in inputs))
            for (i, j), score in zip(pairs, logits.sigmoid().tolist(), strict=True):
                scores[i + low][j + low] = score
    firsts: list[int] = []
    for i in range(len(triggers)):
        members = defaultdict(list)
        for j in range(max(i - EVENTS_BACK, 0), i):
            # One member that cannot be the same keeps the event out of the group.
            members[firsts[j]].append(scores[i].get(j, -torch.inf))
        means = ((sum(own) / len(own), first) for first, own in members.items())
        score, first = max(means, default=(0.0, i))
        firsts.append(first if score >= GROUP_THRESHOLD else i)
    return firsts


def _view_trigger(text: Text, trigger: Place) -> list[Tensor]:
    """Give vectors of a trigger: in its context, as a bare word, and of its surroundings."""
    reading, (_, first, last) = text.readings[trigger.sentence], trigger
    encoded = reading.encoded.float()
    pieces = [word[0] for word in text.sentences[trigger.sentence].pieces[first : last + 1]]
    own, centre = encoded[first : last + 1].mean(0), encoded.mean(0)
    return [
        *own.chunk(2),
        own - centre,
        text.network.transformer.words.weight[pieces].mean(0),
        reading.states[first],
        encoded[max(first - NEARBY, 0) : last + NEARBY + 1].mean(0) - centre,
        centre,
    ]


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ings?|ions?|ments?|ed|es|e|s)$", "", word)[:6]


def _find_content(words: Sequence[str]) -> set[str]:
    return {_stem(word) for word in words if len(word) > 3 or word.isdigit()}


def _share(one: set[str], other: set[str]) -> float:
    """Give the share of the smaller set that is in both."""
    return len(one & other) / max(min(len(one), len(other)), 1)
