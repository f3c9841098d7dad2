"""The name that a pronoun, a relative or a bare description stands for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import torch

from .mentions import (
    NAMES,
    RELATIVES,
    SENTENCES_BACK,
    Mention,
    describe_mentions,
    describe_pairs,
    find_mentions,
    list_pairs,
)
from .phrases import find_phrase
from .reading import Place, Text, read_sentences

PRONOUN_THRESHOLD, DESCRIPTION_THRESHOLD = 0.65, 0.7
# A description that says more than this, as "the second gunman" does, is not a bare one.
LONGEST_DESCRIPTION = 3
ANAPHORS_PER_PASS = 256


def find_anaphor(text: Text, argument: Place, phrase: Place) -> Mention | None:
    """Give the mention that an argument is, if that could stand for a fuller one."""
    own = [m for m in find_mentions(text, argument.sentence) if argument.first <= m.place.first]
    own = [mention for mention in own if mention.place.last <= argument.last]
    if len(own) != 1 or own[0].kind in ("noun", "other"):
        return None
    length = phrase.last - phrase.first + 1
    longest = LONGEST_DESCRIPTION if own[0].kind in ("description", "person") else 1
    is_full_name = own[0].kind == "person" and own[0].place.first < own[0].place.last
    return own[0] if length <= longest and not is_full_name else None


def list_context(anaphor: Mention) -> range:
    """Give the sentences to read before an anaphor can be resolved."""
    back = 0 if anaphor.kind in (*RELATIVES, "person") else SENTENCES_BACK + 2
    return range(max(anaphor.place.sentence - back, 0), anaphor.place.sentence + 1)


def find_referents(text: Text, anaphors: Sequence[Mention]) -> Iterator[Place | None]:
    """Yield each anaphor's referent, or None. Their contexts must have been read."""
    mentions = [m for number in sorted(text.readings) for m in find_mentions(text, number)]
    numbers = {mention.place: i for i, mention in enumerate(mentions)}
    antecedents = _score_antecedents(text, mentions)
    # For each mention, how likely it leads to each name, which goes by its last word.
    leads: list[dict[str, tuple[float, int]]] = []
    for own in antecedents:
        lead: dict[str, tuple[float, int]] = {}
        for score, j in own:
            if mentions[j].kind in NAMES:
                onward = {text.get_words(mentions[j].place)[-1]: (1.0, j)}
            else:
                onward = leads[j]
            for name, (further, where) in onward.items():
                total, best = lead.get(name, (0.0, where))
                lead[name] = total + score * further, best
        leads.append({name: found for name, found in lead.items() if found[0] > 0.02})
    first_uses: dict[str, list[int]] = defaultdict(list)
    for number, words in enumerate(text.words):
        for word in set(words):
            first_uses[word] += [number] * (len(first_uses[word]) < 2)
    for anaphor in anaphors:
        i = numbers[anaphor.place]
        score, j = max(leads[i].values(), default=(0.0, i))
        needed = DESCRIPTION_THRESHOLD if anaphor.kind == "description" else PRONOUN_THRESHOLD
        if anaphor.kind == "person" or score >= needed:
            named = anaphor if anaphor.kind == "person" else mentions[j]
            fullest = _find_full_name(text, named, first_uses)
            yield None if fullest == anaphor.place else fullest
        elif anaphor.kind in RELATIVES and antecedents[i] and antecedents[i][0][0] >= needed:
            # "A driver who" names nobody, but says more than "who".
            noun = mentions[antecedents[i][0][1]]
            phrase = find_phrase(text, noun.place, [anaphor.place.first])
            is_before = noun.place.sentence == anaphor.place.sentence and noun.place < anaphor.place
            yield phrase if is_before and noun.kind in ("noun", "description") else None
        else:
            yield None


def _score_antecedents(text: Text, mentions: Sequence[Mention]) -> list[list[tuple[float, int]]]:
    """Give each mention's likely antecedents with their probabilities, the best first."""
    found: list[list[tuple[float, int]]] = [[] for _ in mentions]
    described = describe_mentions(text, mentions)
    anaphors = [i for i, mention in enumerate(mentions) if mention.kind not in (*NAMES, "noun")]
    for start in range(0, len(anaphors), ANAPHORS_PER_PASS):
        firsts, seconds = list_pairs(mentions, anaphors[start : start + ANAPHORS_PER_PASS])
        if not len(firsts):
            continue
        low, high = int(min(firsts.min(), seconds.min())), int(max(firsts.max(), seconds.max())) + 1
        vectors = torch.stack([text.pool(mention.place) for mention in mentions[low:high]])
        own = firsts - low, seconds - low
        inputs = (*own, describe_pairs(described[low:high], *own))
        logits = text.network.entities(vectors, *(part.to(vectors.device) for part in inputs))
        # Having no antecedent has the logit 0.
        odds = logits.cpu().clamp(max=30).exp()
        scores = odds / torch.ones(high - low).index_add(0, own[0], odds)[own[0]]
        likely = scores > 0.02
        for score, i, j in zip(
            *(x[likely].tolist() for x in (scores, firsts, seconds)), strict=True
        ):
            found[i].append((score, j))
    return [sorted(own, reverse=True) for own in found]


def _find_full_name(text: Text, name: Mention, first_uses: dict[str, list[int]]) -> Place:
    """Give "Marta Ilves" for "Ilves", if her first mentions have just one such name."""
    own = text.get_words(name.place)
    if name.kind != "person" or len(own) > 1:
        return name.place
    sentences = first_uses[own[0]]
    read_sentences((text, number) for number in sentences)
    fuller = {
        tuple(words): place
        for number in reversed(sentences)
        for place, kind in text.find_runs(number, "name")
        if kind == "person" and len(words := text.get_words(place)) > 1 and words[-1] == own[0]
    }
    return next(iter(fuller.values())) if len(fuller) == 1 else name.place
