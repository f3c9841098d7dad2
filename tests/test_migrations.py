"""What users stored in format 1 opens whole, gives the same events, and unpickles nothing."""

import json
import pickle
import sys

import pytest
import spacy
import torch
from support import ROOT

import spacy_eae
from spacy_eae.events.inputs import make_input_doc
from spacy_eae.events.ontology import GivenType, read_ontology
from spacy_eae.events.stored import StoredEvent, store_events
from spacy_eae.events.triggers import get_stored_triggers

FOLDER = ROOT / "tests/fixtures/format_1"


@pytest.fixture(autouse=True)
def no_unpickling(monkeypatch):
    def refuse(*arguments, **options):
        pytest.fail("something was unpickled")

    for module in (pickle, torch, sys.modules["srsly"], sys.modules["srsly.cloudpickle"]):
        for name in {"load", "loads", "Unpickler", "pickle_loads"} & set(vars(module)):
            monkeypatch.setattr(module, name, refuse)


def records(name, number=float):
    lines = (FOLDER / name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line, parse_float=number) for line in lines]


@pytest.mark.parametrize("name", ["corpus.jsonl", "corpus.spacy"])
def test_a_corpus(name):
    docs = list(spacy_eae.read(FOLDER / name))
    assert list(map(spacy_eae.to_record, docs)) == records("corpus.jsonl")
    assert docs[0]._.events[0].spans("Target")[0].text == "the town"
    assert docs[-1]._.events is None


def test_a_tree_that_was_set():
    assert next(spacy_eae.read(FOLDER / "corpus.spacy"))._.dep_tree[:5] == (0, 0, 1, 1, 2)


def test_an_ontology():
    attack = GivenType(
        template="{Attacker} attacked {Target} using {Tool}",
        roles={"Attacker": 2, "Target": 1, "Tool": 1},
        max_span=4,
    )
    assert read_ontology(FOLDER / "ontology.yml") == {"Attack": attack, "Arrest": GivenType()}


@pytest.mark.parametrize(
    "name", ["hmp_argument_extractor", "ot_pruned_eae", "event_trigger_detector"]
)
def test_a_pipeline(name):
    nlp = spacy.load(FOLDER / name)
    gold = list(spacy_eae.read(FOLDER / "corpus.spacy", nlp))[:5]
    if name == "event_trigger_detector":
        docs = list(nlp.pipe(doc.text for doc in gold))
        for doc in docs:
            store_events(doc, map(StoredEvent, get_stored_triggers(doc)))
    else:
        docs = list(nlp.pipe(make_input_doc(doc, nlp) for doc in gold))
    expected = records(f"{name}.jsonl", lambda score: pytest.approx(float(score), abs=1e-4))
    assert [spacy_eae.to_record(doc)["events"] for doc in docs] == [r["events"] for r in expected]
