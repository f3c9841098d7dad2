"""Train the small resolver on the small encoder, starting from the base resolver's tagger."""

import random
from pathlib import Path
from typing import Any

import torch

from spacy_eae.cli.common import run_script
from spacy_eae.components.resolver.factory import FACTORY_NAME
from spacy_eae.components.resolver.nn.network import ResolverNetwork
from spacy_eae.encoder import small
from spacy_eae.encoder.huggingface import import_encoder, import_tokenizer
from spacy_eae.encoder.shim import get_shim
from spacy_eae.loading.ready_made import load

from ..resolver.corpora import Passage
from ..resolver.encode import encode
from ..resolver.train import read_training_passages, train_resolver
from .train_detector import LAYERS

EPOCHS, MATCHED_PASSAGES, PENALTY = 4, 500, 100.0


def main(data: Path, output: Path) -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    transformer = import_encoder(small.NAME)
    del transformer.layers[LAYERS:]
    network = ResolverNetwork(transformer, import_tokenizer(small.NAME), "auto", True)
    base: Any = load(exclude=["event_trigger_detector", "hmp_argument_extractor"])
    passages, negated = read_training_passages(data)
    short = [passage for passage in passages if len(passage.doc) < 200]
    teacher = get_shim(base.get_pipe(FACTORY_NAME).model).network
    copy_tagger(network, teacher, random.Random(0).sample(short, MATCHED_PASSAGES))
    train_resolver(network, passages, negated, EPOCHS, small.NAME).to_disk(output)


@torch.no_grad()
def copy_tagger(student: ResolverNetwork, teacher: ResolverNetwork, sample: list[Passage]) -> None:
    """Copy the tagger, and fit its first map so that the small encoder's states look the same."""
    pairs = [
        (torch.cat(ours.states), torch.cat(theirs.states))
        for ours, theirs in zip(encode(sample, student), encode(sample, teacher), strict=True)
        if [s.tokens for s in ours.sentences] == [s.tokens for s in theirs.sentences]
    ]
    inputs, wanted = (torch.cat(side).float() for side in zip(*pairs, strict=True))
    wanted, mean = teacher.tagger.project(wanted), inputs.mean(0)
    centred = inputs - mean
    gram = centred.T @ centred + PENALTY * torch.eye(len(mean))
    weight = torch.linalg.solve(gram, centred.T @ wanted).T
    first = {"project.weight": weight, "project.bias": wanted.mean(0) - weight @ mean}
    student.tagger.load_state_dict(teacher.tagger.state_dict() | first)


if __name__ == "__main__":
    run_script(main)
