"""What the network makes of a Doc's sentences. Each is read once, and only if it is needed."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import torch
from spacy.tokens import Doc
from torch import Tensor

from ...events.spans import find_covering_span
from ...events.spelling import to_plain_spelling
from ...events.stored import Offsets
from .nn.network import ResolverNetwork
from .nn.tagger import TAGS
from .sentences import Sentence, split_sentences

PIECES_PER_PASS = 2000


class Place(NamedTuple):
    """A place is a sentence's number, and the first and the last of some words within it."""

    sentence: int
    first: int
    last: int


class Reading(NamedTuple):
    """A reading is a sentence's vectors, (words, width), and each tag's probabilities."""

    encoded: Tensor
    states: Tensor
    tags: dict[str, Tensor]


class Text:
    """A text is a Doc as sentences of words, with the readings that it has been given so far."""

    def __init__(self, doc: Doc, network: ResolverNetwork) -> None:
        self.doc, self.network = doc, network
        self.sentences: list[Sentence] = split_sentences(doc, network.tokenizer)
        self.words = [
            [to_plain_spelling(doc[i].text).lower().replace("’", "'") for i in sentence.tokens]
            for sentence in self.sentences
        ]
        self.readings: dict[int, Reading] = {}
        # For a place, the probability and the word of its phrase's start, and of its end.
        self.edges: dict[Place, list[tuple[float, int]]] = {}
        self._places = {
            token: (number, at)
            for number, sentence in enumerate(self.sentences)
            for at, token in enumerate(sentence.tokens)
        }

    def locate(self, offsets: Offsets) -> Place | None:
        """Find the words of some characters, as far as they lie in the first one's sentence."""
        span = find_covering_span(self.doc, *offsets)
        found = [self._places[i] for i in range(span.start, span.end) if i in self._places]
        if not found:
            return None
        sentence, first = found[0]
        return Place(sentence, first, max(at for number, at in found if number == sentence))

    def get_offsets(self, place: Place) -> Offsets:
        """Give the characters of a place."""
        tokens = self.sentences[place.sentence].tokens
        last = self.doc[tokens[place.last]]
        return self.doc[tokens[place.first]].idx, last.idx + len(last)

    def get_words(self, place: Place) -> list[str]:
        """Give the words of a place, in lower case and plain spelling."""
        return self.words[place.sentence][place.first : place.last + 1]

    def list_tags(self, sentence: int, tag: str) -> list[str]:
        """Give each word's most likely class of a tag."""
        return [TAGS[tag][i] for i in self.readings[sentence].tags[tag].argmax(1).tolist()]

    def find_runs(self, sentence: int, tag: str) -> Iterator[tuple[Place, str]]:
        """Yield each run of words that have one class other than "none", with that class."""
        for name, run in groupby(enumerate(self.list_tags(sentence, tag)), lambda pair: pair[1]):
            places = [at for at, _ in run]
            if name != "none":
                yield Place(sentence, places[0], places[-1]), name

    def pool(self, place: Place) -> Tensor:
        """Give a place's vector: the tagger's state at its end, and the encoder's mean."""
        reading = self.readings[place.sentence]
        mean = reading.encoded[place.first : place.last + 1].float().mean(0)
        return torch.cat([reading.states[place.last], mean])

    def add_reading(self, sentence: int, encoded: Tensor, states: Tensor) -> None:
        """Keep a sentence's vectors. The encoder's are large, and so are held in 16 bits."""
        tags = {name: logits.softmax(1) for name, logits in self.network.tagger.tag(states).items()}
        self.readings[sentence] = Reading(encoded.half(), states, tags)


def read_sentences(wanted: Iterable[tuple[Text, int]]) -> None:
    """Read the sentences that have no reading yet. Their texts must share one network."""
    batches: list[list[tuple[Text, int]]] = []
    size = PIECES_PER_PASS
    for text, number in dict.fromkeys(wanted):
        if number not in text.readings:
            if size >= PIECES_PER_PASS:
                batches.append([])
                size = 0
            batches[-1].append((text, number))
            size += sum(map(len, text.sentences[number].pieces))
    for batch in batches:
        network = batch[0][0].network
        _, pieces, capitals = zip(*(text.sentences[number] for text, number in batch), strict=True)
        lengths = list(map(len, pieces))
        encoded = network(pieces, capitals)
        states = network.tagger(encoded, lengths)
        parts = zip(batch, encoded.split(lengths), states.split(lengths), strict=True)
        for (text, number), *vectors in parts:
            text.add_reading(number, *vectors)
