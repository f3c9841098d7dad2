"""Train the resolver's tagger on encoded sentences."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
from spacy.util import minibatch
from torch import Tensor
from torch.nn import functional as F

from spacy_eae.components.resolver.nn.tagger import TAGS, Tagger

from .encode import Encoded
from .labels import UNKNOWN, make_labels

TOKENS_PER_BATCH, LEARN_RATE, DROPOUT, PHRASES_PER_SENTENCE = 500, 2e-3, 0.2, 6
# How often a sentence is read in an epoch. Most of GAP is there for its pronouns alone.
REPEATS = {"invented": 8, "gap": 0.15, "gum": 0.4, "wikievents": 0.6, "uds": 0.8, "tdg": 1.2}
LOSS_WEIGHTS = {"factuality": 2.0, "tense": 0.5, "time": 2.0, "link": 0.15, "phrase": 0.5}


class Lesson(NamedTuple):
    """A lesson is a sentence with its labels. Its spans give their first and their last token.

    tags: (tokens, tags).
    links, phrases: A span, and then the span that is its answer.
    """

    corpus: str
    states: Tensor
    tags: Tensor
    links: list[tuple[int, int, int, int]]
    phrases: list[tuple[int, int, int, int]]


def make_lessons(encoded: list[Encoded], event_nouns: set[str]) -> Iterator[Lesson]:
    """Yield each sentence with the labels that lie within it."""
    for one in encoded:
        labels = make_labels(one.passage, event_nouns)
        tags = torch.tensor([labels.tags[name] for name in TAGS]).T
        for sentence, states in zip(one.sentences, one.states, strict=True):
            at = {token: place for place, token in enumerate(sentence.tokens)}
            links = [
                (at[a], at[b - 1], at[c], at[d - 1])
                for (a, b), time in labels.links.items()
                # A trigger with no time in its sentence points at itself.
                for c, d in [time if time and {time[0], time[1] - 1} <= at.keys() else (a, a + 1)]
                if {a, b - 1} <= at.keys()
            ]
            phrases = [
                (at[a], at[b - 1], at[c], at[d - 1])
                for (a, b), (c, d) in labels.phrases
                if {a, b - 1, c, d - 1} <= at.keys()
            ]
            yield Lesson(one.passage.corpus, states, tags[sentence.tokens], links, phrases)


def train_tagger(tagger: Tagger, lessons: list[Lesson], epochs: int) -> None:
    """Train with a rate that warms up and then falls to zero."""
    chance = random.Random(0)
    passes = [list(_draw_batches(lessons, chance)) for _ in range(epochs)]
    steps = sum(map(len, passes))
    optimizer = torch.optim.AdamW(tagger.parameters(), LEARN_RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / 100, 1 - step / steps)
    )
    tagger.train().dropout.p = DROPOUT
    for batches in passes:
        totals = Counter[str]()
        for batch in batches:
            losses = _compute_losses(tagger, batch, chance)
            weighted = [LOSS_WEIGHTS.get(name, 1) * loss for name, loss in losses.items()]
            torch.stack(weighted).sum().backward()
            torch.nn.utils.clip_grad_norm_(tagger.parameters(), 2.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            totals.update({name: loss.item() / len(batches) for name, loss in losses.items()})
        print({name: round(total, 3) for name, total in totals.items()}, flush=True)
    tagger.eval()


def _draw_batches(lessons: list[Lesson], chance: random.Random) -> list[list[Lesson]]:
    by_length: dict[int, list[Lesson]] = defaultdict(list)
    for lesson in lessons:
        repeats = int(REPEATS.get(lesson.corpus, 1) + chance.random())
        by_length[len(lesson.states)] += [lesson] * repeats
    batches: list[list[Lesson]] = []
    for length, same in by_length.items():
        chance.shuffle(same)
        batches += minibatch(same, max(1, TOKENS_PER_BATCH // length)) if length < 70 else []
    chance.shuffle(batches)
    return batches


def _compute_losses(tagger: Tagger, batch: list[Lesson], chance: random.Random) -> dict:
    """Give sums over fixed counts, so that a label weighs the same in a batch that has few."""
    length = len(batch[0].states)
    states = tagger(torch.cat([lesson.states for lesson in batch]).float(), [length] * len(batch))
    wanted = torch.cat([lesson.tags for lesson in batch])
    losses: dict[str, Any] = {
        name: F.cross_entropy(logits, wanted[:, i], ignore_index=UNKNOWN, reduction="sum")
        / (TOKENS_PER_BATCH / 8 if name in ("factuality", "tense") else TOKENS_PER_BATCH)
        for i, (name, logits) in enumerate(tagger.tag(states).items())
    }
    states = states.view(len(batch), length, -1)
    if links := [(row, *link) for row, lesson in enumerate(batch) for link in lesson.links]:
        rows, places = torch.tensor(links), torch.arange(length)
        outside = (places < rows[:, 3:4]) | (places > rows[:, 4:])
        scores = tagger.time(states, rows[:, :3]).log_softmax(1)
        losses["link"] = -scores.masked_fill(outside, -torch.inf).logsumexp(1).sum() / 4
    phrases = [
        (row, *phrase)
        for row, lesson in enumerate(batch)
        for phrase in chance.sample(lesson.phrases, min(len(lesson.phrases), PHRASES_PER_SENTENCE))
    ]
    if phrases:
        rows = torch.tensor(phrases)
        edges = zip(tagger.find_edges(states, rows[:, :3]), rows[:, 3:].T, strict=True)
        losses["phrase"] = sum(F.cross_entropy(*edge, reduction="sum") for edge in edges) / 100
    return losses
