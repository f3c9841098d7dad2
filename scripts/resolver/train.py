"""Train the ready-made `event_resolver`, and save it as a pipeline."""

from pathlib import Path
from typing import Any

import spacy
import torch
from spacy.language import Language

from spacy_eae.cli.common import run_script
from spacy_eae.components.resolver.nn.network import ResolverNetwork
from spacy_eae.encoder.huggingface import import_encoder, import_tokenizer
from spacy_eae.encoder.shim import get_shim
from spacy_eae.loading.ready_made import ENCODER, download_encoder

from .corpora import Passage
from .encode import encode, find_event_nouns, parse, read_split
from .negating import negate_sentences
from .train_links import train_links
from .train_tagger import make_lessons, train_tagger

EPOCHS = 6


def main(data: Path, output: Path) -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    folder = download_encoder()
    network = ResolverNetwork(import_encoder(folder), import_tokenizer(folder), "auto")
    train_resolver(network, *read_training_passages(data), EPOCHS, ENCODER).to_disk(output)


def read_training_passages(data: Path) -> tuple[list[Passage], list[Passage]]:
    """Read and parse the corpora, and the sentences that are made from them by negation."""
    parse(passages := read_split(data, "train"))
    parse(negated := negate_sentences(passages))
    return passages, negated


def train_resolver(
    network: ResolverNetwork,
    passages: list[Passage],
    negated: list[Passage],
    epochs: int,
    encoder: str,
) -> Language:
    """Train the network's parts, and put it into a pipeline whose config names its encoder."""
    encoded = list(encode(passages + negated, network))
    train_tagger(network.tagger, list(make_lessons(encoded, find_event_nouns(passages))), epochs)
    train_links(network, encoded)
    nlp = spacy.blank("en")
    resolver: Any = nlp.add_pipe("event_resolver", config={"model": {"encoder": encoder}})
    get_shim(resolver.model).network = network
    return nlp


if __name__ == "__main__":
    run_script(main)
