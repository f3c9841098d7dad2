"""Running the detector's encoder once over a corpus, so that what follows it trains in minutes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import spacy
import torch
from spacy.util import minibatch
from torch import Tensor

from spacy_eae.components.triggers.nn.comparison import Text, read_words
from spacy_eae.components.triggers.nn.type_reader import TypeReader
from spacy_eae.components.triggers.nn.type_table import FUNCTION_WORDS
from spacy_eae.encoder.shim import get_shim

from .make_lexicon import read_lexicon
from .trigger_corpora import Sentence


class Encoded(NamedTuple):
    """This is a sentence as the detector reads it: the states of the words at some places."""

    text: Text
    places: Tensor
    states: Tensor
    types: list[str | None]


def start_reader(detector: Path, lexicon: Path) -> TypeReader:
    """Make an untrained reader on the encoder of a trained span categorizer."""
    pipe: Any = spacy.load(detector).get_pipe("event_trigger_detector")
    trained = get_shim(pipe.model.get_ref("tok2vec").layers[0]).network
    # A new reader gets new adapters.
    weights = trained.transformer.state_dict()
    reader = TypeReader(
        trained.transformer, trained.tokenizer, trained.settings, read_lexicon(lexicon)
    )
    reader.transformer.load_state_dict(weights)
    return reader


@torch.no_grad()
def encode(reader: TypeReader, sentences: Sequence[Sentence], every_word: bool) -> list[Encoded]:
    """Encode the typed words. every_word: Also the other content words, which are no triggers."""
    network, encoded = reader.for_inference(), []
    for batch in minibatch(sorted(sentences, key=lambda sentence: len(sentence.words)), 32):
        states = network([network.tokenizer.read_text(sentence.words) for sentence in batch])
        for (words, types), rows in zip(
            batch, states.split([len(s.words) for s in batch]), strict=True
        ):
            words = [word.lower() for word in words]
            content = [i for i, w in enumerate(words) if w.isalpha() and w not in FUNCTION_WORDS]
            if places := sorted({*types, *(content if every_word else ())}):
                text, labels = read_words(words, reader.lexicon), [types.get(i) for i in places]
                encoded.append(Encoded(text, torch.tensor(places), rows[places].half(), labels))
    return encoded
