"""Teaching the detector to tell from a comparison whether a word is a trigger of a type."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

import torch
from spacy.util import minibatch
from torch import Tensor
from torch.nn import functional as F

from spacy_eae.components.triggers.nn.comparison import compare, join_texts
from spacy_eae.components.triggers.nn.lexicon import VIEWS
from spacy_eae.components.triggers.nn.type_reader import TypeReader
from spacy_eae.components.triggers.nn.type_table import EXAMPLE, MATCHES, PARTS, TypeTable, TypeText

from .encode_triggers import Encoded
from .train_senses import is_for_scorer
from .trigger_corpora import Corpus

# How often each corpus is worded anew, and how much its pairs weigh.
PASSES = {"maven": 2, "framenet": 3, "propbank": 3, "wordnet": 4}
WEIGHTS = {"maven": 1.0, "framenet": 1.5, "propbank": 1.0, "wordnet": 2.0}
# For a type without wording and one with. Telling senses apart takes a description, and MAVEN's
# labels follow the descriptions little.
MAVEN_WEIGHTS, OTHER_WEIGHTS = torch.tensor([1, 0.4]), torch.tensor([0.15, 1])
SENTENCES_PER_ONTOLOGY = 40
# Of the pairs that are less alike than this, and no triggers, only a share is kept.
ALIKE, UNLIKE_SHARE = 0.45, 0.02
STEPS, BATCH_SIZE, RATE, DROPOUT = 4000, 1024, 4e-3, 0.7


class Pairs(NamedTuple):
    """These are pairs of a word and a type. words: Index the states of all words."""

    features: Tensor
    words: Tensor
    targets: Tensor
    weights: Tensor
    sources: Tensor


def draw_pairs(
    reader: TypeReader, corpora: Mapping[str, Corpus], encoded: Mapping[str, Sequence[Encoded]]
) -> tuple[Pairs, Tensor]:
    """Compare a few sentences at a time with an ontology worded at random. Also give the states."""
    rng, drawn = Random(0), []
    states: list[Tensor] = []
    for number, source in enumerate(PASSES):
        sentences = [_keep_words(s, corpora) for s in encoded[source] if source != "maven"]
        sentences = [s for s in sentences or encoded[source] if s.types]
        starts = accumulate((len(s.types) for s in sentences), initial=sum(map(len, states)))
        located = list(zip(sentences, starts, strict=False))
        states += [sentence.states for sentence in sentences]
        rivals = _list_rivals(corpora[source], corpora)
        for _ in range(PASSES[source]):
            rng.shuffle(located)
            for batch in minibatch(located, SENTENCES_PER_ONTOLOGY):
                types = _word_ontology([s for s, _ in batch], corpora[source], rivals, rng)
                features, words, targets, weights = _compare_batch(reader, batch, types)
                sources = torch.full_like(words, number)
                by_wording = MAVEN_WEIGHTS if source == "maven" else OTHER_WEIGHTS
                weights = WEIGHTS[source] * by_wording[features[:, -1].long()] * weights
                drawn.append((features, words, targets, weights, sources))
    return Pairs(*map(torch.cat, zip(*drawn, strict=True))), torch.cat(states)


def train_scorer(reader: TypeReader, pairs: Pairs, states: Tensor) -> None:
    """Fit the scorer and the cues. Its logits are true to MAVEN, where every trigger is marked."""
    # The other corpora have other odds, for words that are examples and for the rest.
    offsets = torch.zeros(len(PASSES), 2, requires_grad=True)
    groups = [
        {"params": [*reader.scorer.parameters(), offsets], "weight_decay": 0.01},
        {"params": reader.cues.parameters(), "weight_decay": 1.0},
    ]
    optimizer = torch.optim.AdamW(groups)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, [RATE, RATE / 20], STEPS, pct_start=0.1
    )
    for _ in range(STEPS):
        rows = torch.randint(len(pairs.words), (BATCH_SIZE,))
        features, words, targets, weights, sources = (part[rows] for part in pairs)
        noisy = states[words].float() * (torch.rand(states.shape[1]) > DROPOUT) / (1 - DROPOUT)
        logits = reader.score_features(features[:, None].float(), noisy)[:, 0]
        logits = logits + offsets[sources, features[:, EXAMPLE].long()] * (sources > 0)
        optimizer.zero_grad()
        F.binary_cross_entropy_with_logits(logits, targets, weights).backward()
        optimizer.step()
        schedule.step()


def _keep_words(sentence: Encoded, corpora: Mapping[str, Corpus]) -> Encoded:
    """Keep the words whose types the senses did not learn."""
    rows = [i for i, name in enumerate(sentence.types) if name and is_for_scorer(name, corpora)]
    types = [sentence.types[row] for row in rows]
    return Encoded(sentence.text, sentence.places[rows], sentence.states[rows], types)


def _list_rivals(corpus: Corpus, corpora: Mapping[str, Corpus]) -> dict[str, list[str]]:
    """List the types that each lemma can trigger."""
    rivals = defaultdict(list)
    for name, known in corpus.types.items():
        for lemma in known.triggers if corpus is not corpora["maven"] else ():
            rivals[lemma].append(name)
    return dict(rivals)


def _word_ontology(
    sentences: Sequence[Encoded], corpus: Corpus, rivals: Mapping[str, list[str]], rng: Random
) -> dict[str, TypeText]:
    """Word the types of some sentences, absent types, and those of their words' other senses."""
    examples: dict[str, str | None] = dict.fromkeys(rng.sample(list(corpus.types), 10))
    for lemmas, name in _list_typed_words(sentences):
        lemma = next((lemma for lemma in reversed(lemmas) if lemma in rivals), None)
        examples[name] = lemma if rng.random() < 0.5 else None
        if others := [other for other in rivals.get(lemma or "", ()) if other != name]:
            examples.setdefault(rng.choice(others), lemma)
    return {name: corpus.types[name].word_at_random(rng, word) for name, word in examples.items()}


def _list_typed_words(sentences: Sequence[Encoded]) -> Iterator[tuple[list[str], str]]:
    for sentence in sentences:
        for place, name in zip(sentence.places.tolist(), sentence.types, strict=True):
            if name is not None:
                yield sentence.text.lemmas[place], name


@torch.no_grad()
def _compare_batch(
    reader: TypeReader, batch: Sequence[tuple[Encoded, int]], types: Mapping[str, TypeText]
) -> tuple[Tensor, ...]:
    sentences = [sentence for sentence, _ in batch]
    text = join_texts([sentence.text for sentence in sentences])
    starts = accumulate((len(sentence.text.lemmas) for sentence in sentences), initial=0)
    places = torch.cat([s.places + start for s, start in zip(sentences, starts, strict=False)])
    states = torch.cat([sentence.states for sentence in sentences]).float()
    senses = reader.find_senses(states, [text.lemmas[place] for place in places.tolist()])
    features, _ = compare(text, places, senses, TypeTable(list(types.values()), reader.lexicon))
    columns = {name: column for column, name in enumerate(types)}
    own = torch.tensor([columns.get(name or "", -1) for s in sentences for name in s.types])
    targets = own[:, None] == torch.arange(len(types))
    # The matches, and the cosines to the nearest word of each part.
    alike = features[..., : MATCHES + 2 * PARTS * VIEWS].amax(2) > ALIKE
    kept = targets | alike | (torch.rand(alike.shape) < UNLIKE_SHARE)
    words = torch.cat([start + torch.arange(len(s.types)) for s, start in batch])
    weights = torch.where(targets | alike, 1, 1 / UNLIKE_SHARE)
    return features[kept].half(), words[kept.nonzero()[:, 0]], targets[kept].float(), weights[kept]
