"""Tiny encoders with random weights, so that only tests of shipped weights download."""

import json
import sys
from functools import cache

import pytest
import spacy
import torch
import transformers
from hypothesis import settings
from ot_support import train_ot, untrained_ot
from support import HMP, NAMED, RECORDS, ROOT, train, untrained, write_jsonl
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from trigger_support import DETECTOR, train_detector, untrained_detector

from spacy_eae.cli import main
from spacy_eae.errors import EAEError
from spacy_eae.loading import ready_made

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
torch.set_num_threads(1)

SPECIAL = {"cls_token": "<s>", "pad_token": "<pad>", "sep_token": "</s>", "unk_token": "<unk>"}


def build_tokenizer(byte_level):
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    alphabet = []
    if byte_level:
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    else:
        tokenizer.normalizer = normalizers.BertNormalizer()
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    with open(ROOT / "assets/sample/train.jsonl", encoding="utf-8") as file:
        texts = [json.loads(line)["text"] for line in file]
    texts += [f" {one['text']}" for one in RECORDS] * 20
    trainer = trainers.BpeTrainer(
        vocab_size=2000, special_tokens=list(SPECIAL.values()), initial_alphabet=alphabet
    )
    tokenizer.train_from_iterator(texts, trainer)
    return transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **SPECIAL)


@pytest.fixture(scope="session")
def make_encoder(tmp_path_factory):
    @cache
    def make(model_type):
        folder = tmp_path_factory.mktemp(model_type)
        tokenizer = build_tokenizer(byte_level=model_type == "roberta")
        config = transformers.AutoConfig.for_model(
            model_type, vocab_size=len(tokenizer), max_position_embeddings=260, pad_token_id=1
        )
        config.hidden_size, config.num_hidden_layers, config.num_attention_heads = 48, 3, 4
        config.intermediate_size = config.hidden_dim = 96
        config.initializer_range = 0.1
        torch.manual_seed(0)
        transformers.AutoModel.from_config(config).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return folder

    return make


@pytest.fixture(scope="session")
def encoder(make_encoder):
    return make_encoder("roberta")


@pytest.fixture(scope="session")
def shipped_encoder():
    """Download the real encoder that the shipped weights need, or skip the test."""
    try:
        ready_made.download_encoder()
    except EAEError:
        pytest.skip(f"{ready_made.ENCODER} is not cached, and cannot be downloaded")


@pytest.fixture(scope="session")
def trained(encoder):
    """A pipeline that has overfitted RECORDS. Tests must leave it as it is."""
    nlp = untrained(encoder)
    train(nlp, 120)
    return nlp


@pytest.fixture(scope="session")
def saved(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pipeline")
    trained.to_disk(folder)
    return folder


@pytest.fixture(scope="session")
def detector(encoder):
    """A pipeline that has overfitted the triggers of TRIGGER_RECORDS. Leave it as it is."""
    nlp = untrained_detector(encoder)
    train_detector(nlp, 60)
    return nlp


@pytest.fixture(scope="session")
def saved_whole(detector, trained, tmp_path_factory):
    """Raw text to events."""
    nlp = spacy.blank("en")
    nlp.add_pipe(DETECTOR, source=detector)
    nlp.add_pipe(HMP, source=trained)
    folder = tmp_path_factory.mktemp("whole")
    nlp.to_disk(folder)
    return folder


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Run a command in a folder that holds gold.jsonl. Returns its output, or its error."""
    monkeypatch.chdir(tmp_path)
    write_jsonl(tmp_path / "gold.jsonl", NAMED)

    def run(command):
        monkeypatch.setattr(sys, "argv", ["spacy-eae", *command.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or capsys.readouterr().out

    return run


@pytest.fixture
def extract(run, saved_whole):
    return lambda arguments: run(f"extract {arguments} --pipeline {saved_whole}")


@pytest.fixture(scope="session")
def trained_ot():
    """A pipeline that has overfitted OT_RECORDS. Tests must leave it as it is."""
    nlp = untrained_ot()
    train_ot(nlp, 100)
    return nlp


@pytest.fixture(scope="session")
def saved_ot(trained_ot, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ot_pipeline")
    trained_ot.to_disk(folder)
    return folder


@pytest.fixture(scope="session")
def nlp():
    return spacy.blank("en")
