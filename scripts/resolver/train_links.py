"""Train the resolver's two pair scorers, on the vectors of its trained tagger."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from spacy_eae.components.resolver import groups
from spacy_eae.components.resolver.mentions import (
    KINDS,
    NAMES,
    RELATIVES,
    Mention,
    describe_mentions,
    describe_pairs,
    find_mentions,
    list_pairs,
)
from spacy_eae.components.resolver.nn.links import GENDERS, EntityScorer, PairScorer
from spacy_eae.components.resolver.nn.network import ResolverNetwork
from spacy_eae.components.resolver.reading import Place, Text

from .corpora import Passage, Range
from .encode import Encoded
from .labels import UNKNOWN

ENTITY_EPOCHS, EVENT_EPOCHS, PAIRS_PER_STEP = 6, 12, 1000


class Pairs(NamedTuple):
    """These are one text's pairs, as a scorer takes them, and whether each is of one cluster."""

    vectors: Tensor
    firsts: Tensor
    seconds: Tensor
    features: Tensor
    wanted: Tensor
    genders: Tensor


def train_links(network: ResolverNetwork, encoded: Sequence[Encoded]) -> None:
    """Train both scorers, each on the passages that have its clusters."""
    entities: list[Pairs] = []
    events: list[Pairs] = []
    for one in encoded:
        if one.passage.entities:
            entities += make_entity_pairs(read_encoded(one, network), one.passage)
        if one.passage.happenings:
            events += make_event_pairs(read_encoded(one, network), one.passage)
    train_entity_scorer(network.entities, entities)
    train_event_scorer(network.happenings, events)


def read_encoded(encoded: Encoded, network: ResolverNetwork) -> Text:
    """Give a passage's text with all its sentences read, without running the encoder again."""
    text, lengths = Text(encoded.passage.doc, network), list(map(len, encoded.states))
    with torch.no_grad():
        states = network.tagger(torch.cat(encoded.states).float(), lengths).split(lengths)
        for number, vectors in enumerate(zip(encoded.states, states, strict=True)):
            text.add_reading(number, *vectors)
    return text


def locate(text: Text, tokens: Range) -> Place | None:
    """Find the place of a range of tokens."""
    span = text.doc[tokens[0] : tokens[1]]
    return text.locate((span.start_char, span.end_char))


def make_entity_pairs(text: Text, passage: Passage) -> Iterator[Pairs]:
    """Yield the pairs of the anaphors whose antecedents are known."""
    mentions = [m for number in range(len(text.words)) for m in find_mentions(text, number)]
    covering = {
        token: i
        for i, (place, *_) in enumerate(mentions)
        for token in text.sentences[place.sentence].tokens[place.first : place.last + 1]
    }
    clusters: dict[Any, int] = {
        covering[end - 1]: number
        for number, cluster in enumerate(passage.entities)
        for _, end in cluster
        if end - 1 in covering
    }
    known = (
        clusters if passage.anaphors is None else {covering.get(b - 1) for _, b in passage.anaphors}
    )
    anaphors = [i for i in clusters if i in known and mentions[i].kind not in (*NAMES, "noun")]
    # No corpus of ours links all relatives, so the parse does.
    heads = {i: covering.get(_find_modified(text, mentions[i])) for i in range(len(mentions))}
    relatives = [i for i, head in heads.items() if head is not None and head < i]
    anaphors = [i for i in anaphors if mentions[i].kind not in RELATIVES] + relatives
    firsts, seconds = list_pairs(mentions, sorted(anaphors))
    if not len(firsts):
        return
    wanted = [
        heads[i] == j
        or (j in clusters and clusters[j] == clusters.get(heads[i] if i in relatives else i))
        for i, j in zip(firsts.tolist(), seconds.tolist(), strict=True)
    ]
    votes: dict[int, Counter[int]] = {}
    for i, cluster in clusters.items():
        if (gender := KINDS.index(mentions[i].kind)) < GENDERS:
            votes.setdefault(cluster, Counter())[gender] += 1
    genders = [
        own if (own := KINDS.index(m.kind)) < GENDERS
        else votes[clusters[i]].most_common(1)[0][0] if clusters.get(i) in votes
        else UNKNOWN
        for i, m in enumerate(mentions)
    ]  # fmt: skip
    vectors = torch.stack([text.pool(mention.place) for mention in mentions]).half()
    features = describe_pairs(describe_mentions(text, mentions), firsts, seconds).bool()
    yield Pairs(vectors, firsts, seconds, features, torch.tensor(wanted), torch.tensor(genders))


def _find_modified(text: Text, mention: Mention) -> int:
    """Give the token of the noun that a relative's clause is about, or -1."""
    token = text.doc[text.sentences[mention.place.sentence].tokens[mention.place.first]]
    if mention.kind in RELATIVES and token.tag_.startswith("W"):
        for clause in token.ancestors:
            if clause.dep_ == "relcl" and token.i - clause.left_edge.i <= 1:
                return clause.head.i
    return -1


def make_event_pairs(text: Text, passage: Passage) -> Iterator[Pairs]:
    """Yield all pairs of a passage's events, the later one first."""
    found = {locate(text, at): n for n, cluster in enumerate(passage.happenings) for at in cluster}
    triggers = sorted(place for place in found if place)
    if pairs := [(i, j) for j, i in combinations(range(len(triggers)), 2)]:
        vectors = torch.stack([text.pool(trigger) for trigger in triggers])
        wanted = torch.tensor([found[triggers[i]] == found[triggers[j]] for i, j in pairs])
        firsts, seconds = torch.tensor(pairs).T
        features = groups.describe_pairs(text, triggers, pairs)
        yield Pairs(vectors, firsts, seconds, features, wanted, torch.zeros(0))


def train_entity_scorer(scorer: EntityScorer, texts: Sequence[Pairs]) -> None:
    """Teach each anaphor to rank any right antecedent first, or none where it has none."""

    def compute_loss(pairs: Pairs) -> Tensor:
        vectors, firsts, seconds, features, wanted, genders = pairs
        odds = scorer(vectors.float(), firsts, seconds, features.float()).clamp(-30, 30).exp()
        zeros = torch.zeros(len(vectors))
        totals, right = (zeros.index_add(0, firsts, part) for part in (odds, odds * wanted))
        loss = ((1 + totals).log() - right.where(right > 0, 1).log()).sum()
        known = genders != UNKNOWN
        logits = scorer.gender(scorer.dropout(vectors[known].float()))
        return loss + F.cross_entropy(logits, genders[known], reduction="sum") / 2

    _fit(scorer, texts, compute_loss, ENTITY_EPOCHS, dropout=0.4)


def train_event_scorer(scorer: PairScorer, texts: Sequence[Pairs]) -> None:
    """Teach the probability that two events are one happening."""

    def compute_loss(pairs: Pairs) -> Tensor:
        logits = scorer(*pairs[:4])
        return F.binary_cross_entropy_with_logits(logits, pairs.wanted.float(), reduction="sum")

    # ECB+ has 25 topics to learn from, whose words the vectors would soon give away.
    _fit(scorer, texts, compute_loss, EVENT_EPOCHS, dropout=0.7)


def _fit(
    scorer: PairScorer,
    texts: Sequence[Pairs],
    compute_loss: Callable[[Pairs], Tensor],
    epochs: int,
    dropout: float,
) -> None:
    # The layers that read 1,792 numbers need a lower rate than those that read the features.
    wide = [weight for weight in scorer.parameters() if weight.shape[-1] > 1000]
    others = [weight for weight in scorer.parameters() if weight.shape[-1] <= 1000]
    rates: Any = [{"params": wide, "lr": 3e-4}, {"params": others, "lr": 3e-3}]
    optimizer = torch.optim.AdamW(rates, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, epochs)
    scorer.train().dropout.p = dropout
    chance, waiting = random.Random(0), 0
    for _ in range(epochs):
        for pairs in chance.sample(texts, len(texts)):
            compute_loss(pairs).backward()
            if (waiting := waiting + len(pairs.firsts)) >= PAIRS_PER_STEP:
                torch.nn.utils.clip_grad_norm_(scorer.parameters(), 20.0)
                optimizer.step()
                optimizer.zero_grad()
                waiting = 0
        schedule.step()
    scorer.eval()
