"""Parse, label and encode the resolver's corpora once, since its encoder is never tuned."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import spacy
import torch
from spacy.util import minibatch
from torch import Tensor
from tqdm import tqdm

from spacy_eae.components.resolver.nn.network import ResolverNetwork
from spacy_eae.components.resolver.sentences import Sentence, split_sentences
from spacy_eae.events.spans import number_sentences

from . import corpora
from .corpora import Passage

INVENTED = Path("assets/news/factuality.txt")
UDS_SENTENCES, NEWS_ITEMS = 5000, 2000


@dataclass
class Encoded:
    """This is a passage with its sentences, and the encoder's states of each, in float16."""

    passage: Passage
    sentences: list[Sentence]
    states: list[Tensor]


def read_split(data: Path, split: str) -> list[Passage]:
    """Read "train" or "dev". One in six of the invented sentences is dev."""
    invented = enumerate(corpora.read_invented(INVENTED))
    passages = [passage for i, passage in invented if (i % 6 == 0) == (split == "dev")]
    for read in (corpora.read_tdg, corpora.read_gum, corpora.read_ecb):
        passages += read(data, split)
    passages += corpora.read_wikievents_clusters(data, split)
    if split == "dev":
        return [*passages, *corpora.read_meantime(data, split)]
    passages += random.Random(0).sample(list(corpora.read_uds(data, split)), UDS_SENTENCES)
    passages += [*corpora.read_qanom(data), *corpora.read_gap(data, "development")]
    passages += corpora.read_news_sample(data, NEWS_ITEMS)
    readers = (corpora.read_tdg, corpora.read_meantime)
    held_out = [p for read in readers for part in ("dev", "test") for p in read(data, part)]
    return corpora.drop_shared(passages, held_out)


def parse(passages: list[Passage]) -> None:
    """Give each passage a parsed Doc, with the sentences that it had or that the resolver reads."""
    nlp = spacy.load("en_core_web_sm")
    docs = []
    for passage in passages:
        numbers, doc = number_sentences(passage.doc).tolist(), passage.doc
        starts: list = [i == 0 or number != numbers[i - 1] for i, number in enumerate(numbers)]
        words, spaces = [t.text for t in doc], [bool(t.whitespace_) for t in doc]
        docs.append(spacy.tokens.Doc(nlp.vocab, words, spaces, sent_starts=starts))
    for passage, doc in zip(passages, nlp.pipe(docs, batch_size=16), strict=True):
        passage.doc = doc


def encode(passages: list[Passage], network: ResolverNetwork) -> Iterator[Encoded]:
    """Yield each passage with its states, made in the number format of prediction."""
    predicting = network.for_inference()
    for batch in minibatch(tqdm(passages, "Encoding", mininterval=60), 16):
        split = [split_sentences(passage.doc, network.tokenizer) for passage in batch]
        states: list[Tensor] = []
        for part in minibatch((sentence for own in split for sentence in own), 48):
            with torch.no_grad():
                encoded = predicting([s.pieces for s in part], [s.capitals for s in part]).half()
            states += encoded.split([len(sentence.tokens) for sentence in part])
        rest = iter(states)
        for passage, own in zip(batch, split, strict=True):
            yield Encoded(passage, own, [next(rest) for _ in own])


def find_event_nouns(passages: list[Passage]) -> set[str]:
    """Give the lemmas of the nouns that people marked as events more often than not."""
    marking = [passage for passage in passages if passage.corpus in ("tdg", "qanom", "ecb")]
    roots = (p.doc[start:end].root for p in marking for start, end in p.facts)
    marked = Counter(root.lemma_ for root in roots if root.pos_ == "NOUN")
    seen = Counter(token.lemma_ for p in marking for token in p.doc if token.pos_ == "NOUN")
    # TDG marks only a sentence's main events, so a third is as good as most.
    return {lemma for lemma, count in marked.items() if count > 1 and 3 * count >= seen[lemma]}
