"""What users stored opens whole, gives the same events, and unpickles nothing."""

import json
import pickle
import shutil
import sys
from importlib import import_module

import pytest
import spacy
import srsly
import torch
from support import ROOT

import spacy_eae
from spacy_eae.corpora.formats import choose_format
from spacy_eae.corpora.reading import read_corpus
from spacy_eae.encoder.shim import get_shim
from spacy_eae.errors import EAEError
from spacy_eae.events.inputs import make_input_doc
from spacy_eae.events.ontology import GivenType, read_ontology
from spacy_eae.events.storage import EVENTS_KEY, TRIGGERS_KEY
from spacy_eae.events.stored import (
    StoredEvent,
    get_candidate_stats,
    get_stored_events,
    store_events,
)
from spacy_eae.events.triggers import get_stored_triggers
from spacy_eae.migrations import Format

FIXTURES = ROOT / "tests/fixtures"
FOLDER = FIXTURES / "format_1"
COMPONENTS = ["hmp_argument_extractor", "ot_pruned_eae", "event_trigger_detector"]
NEWER = "has format 99, and this release reads up to format .*Upgrade spacy-eae"
each_format = pytest.mark.parametrize("number", [1, 2])


@pytest.fixture(autouse=True)
def no_unpickling(monkeypatch):
    def refuse(*arguments, **options):
        pytest.fail("something was unpickled")

    # Its import subclasses the unpickler.
    import_module("torch_geometric")
    for module in (pickle, torch, sys.modules["srsly"], sys.modules["srsly.cloudpickle"]):
        for name in {"load", "loads", "Unpickler", "pickle_loads"} & set(vars(module)):
            monkeypatch.setattr(module, name, refuse)


def records(name, number=float):
    lines = (FOLDER / name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line, parse_float=number) for line in lines]


@pytest.mark.parametrize("name", ["1/corpus.jsonl", "1/corpus.spacy", "2/corpus.spacy"])
def test_a_corpus(name):
    docs = list(spacy_eae.read(FIXTURES / f"format_{name}"))
    assert list(map(spacy_eae.to_record, docs)) == records("corpus.jsonl")
    assert docs[0]._.events[0].spans("Target")[0].text == "the town"
    assert docs[-1]._.events is None


@each_format
def test_a_tree_that_was_set(number):
    doc = next(spacy_eae.read(FIXTURES / f"format_{number}/corpus.spacy"))
    assert doc._.dep_tree[:5] == (0, 0, 1, 1, 2)


@each_format
def test_predictions_keep_scores_explanations_and_who_set_a_trigger(number):
    folder = FIXTURES / f"predicted_{number}"
    explained, mixed = docs = list(spacy_eae.read(folder / "predicted.spacy"))
    assert list(map(spacy_eae.to_record, docs)) == records(folder / "predicted.jsonl")
    town = next(a for a in explained._.events[0].arguments if a.role == "Target")
    assert town.explanation.path[0].text == "shelled"
    assert get_candidate_stats(explained).candidates[0]["trigger"] == [7, 14]
    origins = [(event.trigger.text, event.predicted) for event in mixed._.events]
    assert origins == [("Police", False), ("arrested", True), ("raided", True)]
    assert [trigger.predicted for trigger in get_stored_triggers(mixed)] == [False, True, True]


def test_an_ontology():
    attack = GivenType(
        template="{Attacker} attacked {Target} using {Tool}",
        roles={"Attacker": 2, "Target": 1, "Tool": 1},
        max_span=4,
    )
    assert read_ontology(FOLDER / "ontology.yml") == {"Attack": attack, "Arrest": GivenType()}


@each_format
@pytest.mark.parametrize("name", COMPONENTS)
def test_a_pipeline(name, number):
    nlp = spacy.load(FIXTURES / f"format_{number}" / name)
    gold = list(spacy_eae.read(FOLDER / "corpus.spacy", nlp))[:5]
    if name == "event_trigger_detector":
        docs = list(nlp.pipe(doc.text for doc in gold))
        for doc in docs:
            store_events(doc, map(StoredEvent, get_stored_triggers(doc)))
    else:
        docs = list(nlp.pipe(make_input_doc(doc, nlp) for doc in gold))
    expected = records(f"{name}.jsonl", lambda score: pytest.approx(float(score), abs=1e-4))
    assert [spacy_eae.to_record(doc)["events"] for doc in docs] == [r["events"] for r in expected]


def test_a_pipeline_with_an_ontology_that_was_set():
    nlp = spacy.load(FIXTURES / "format_3/own_ontology")
    path = FIXTURES / "format_3/own_ontology.jsonl"
    for record in records(path, lambda score: pytest.approx(float(score), abs=1e-3)):
        assert spacy_eae.to_record(nlp(record["text"]))["events"] == record["events"] != []
    assert all(set(pipe.labels) == {"Attack", "Arrest", "Vote"} for _, pipe in nlp.pipeline)


def test_a_pipeline_that_kept_the_types_which_its_ontology_dropped():
    nlp = spacy.load(FIXTURES / "format_5/narrowed")
    assert [token.text for token in nlp.make_doc("Ana\u200b.")][0] == "Ana"
    for _, pipe in nlp.pipeline:
        assert pipe.labels == ("Vote",)
        pipe.set_ontology(dict.fromkeys(["Attack", "Arrest", "Vote"]))
    path = FIXTURES / "format_3/own_ontology.jsonl"
    for record in records(path, lambda score: pytest.approx(float(score), abs=1e-3)):
        assert spacy_eae.to_record(nlp(record["text"]))["events"] == record["events"] != []


@pytest.mark.parametrize("name", ["resolved.jsonl", "resolved.spacy", "brat", "tasks.json"])
def test_a_corpus_with_the_resolvers_fields(name, nlp):
    path = FIXTURES / "resolved_1" / name
    docs = read_corpus(path, choose_format(path, None), nlp)
    assert list(map(spacy_eae.to_record, docs)) == records(path.with_name("resolved.jsonl"))


def test_a_pipeline_with_a_resolver():
    nlp = spacy.load(FIXTURES / "resolved_1/event_resolver")
    for record in records(FIXTURES / "resolved_1/event_resolver.jsonl"):
        doc = spacy_eae.from_record(nlp, record)
        events = get_stored_events(doc)
        store_events(
            doc, [StoredEvent(e.trigger, [a.shift(0) for a in e.arguments]) for e in events]
        )
        assert spacy_eae.to_record(doc) != record == spacy_eae.to_record(nlp(doc))


def test_a_pipeline_of_bare_components_with_weights_as_bytes():
    nlp = spacy.load(FIXTURES / "format_4/bare")
    path = FIXTURES / "format_4/bare.jsonl"
    for record in records(path, lambda score: pytest.approx(float(score), abs=1e-3)):
        assert spacy_eae.to_record(nlp(record["text"]))["events"] == record["events"] != []


@pytest.mark.parametrize("name", ["clusters.jsonl", "clusters.spacy", "brat"])
def test_a_corpus_with_clusters(name, nlp):
    path = FIXTURES / "format_4" / name
    (record,) = map(spacy_eae.to_record, read_corpus(path, choose_format(path, None), nlp))
    assert [record] == records(path.with_name("clusters.jsonl"))
    assert record["clusters"] == [[[0, 8], [27, 30]]]


def test_proposed_spans_and_a_pipeline_that_gives_them_roles():
    folder = FIXTURES / "proposals_1"
    nlp = spacy.load(folder / "pipeline")
    stored = list(spacy_eae.read(folder / "proposed.spacy", nlp))
    anew = nlp.pipe([make_input_doc(doc, nlp) for doc in stored])
    expected = records(folder / "pipeline.jsonl", lambda x: pytest.approx(float(x), abs=1e-3))
    for docs in (anew, nlp.get_pipe("ot_pruned_eae").pipe(stored)):
        assert [spacy_eae.to_record(d)["events"] for d in docs] == [r["events"] for r in expected]


def test_a_format_takes_only_the_steps_that_values_lack():
    form = Format(
        "The list", [lambda old: {"n": [*old["n"], 2]}, lambda old: {"n": [*old["n"], 3]}]
    )
    assert form.upgrade({"n": []}) == {"n": [2, 3]}
    assert form.upgrade({"format": 2, "n": []}) == {"n": [3]}
    assert form.upgrade(form.stamp({"n": []})) == {"n": []}
    for number in (0, "2", 1.0, True, None):
        with pytest.raises(EAEError, match="The list is damaged"):
            form.upgrade({"format": number})


@pytest.mark.parametrize("key", [EVENTS_KEY, TRIGGERS_KEY])
def test_a_newer_doc_is_refused(key):
    doc = next(spacy_eae.read(FOLDER / "corpus.spacy"))
    doc.spans[key].attrs["version"] = 99
    with pytest.raises(EAEError, match=NEWER):
        doc._.events, get_stored_triggers(doc)


@pytest.mark.parametrize("name", COMPONENTS)
def test_a_newer_component_is_refused(name, tmp_path):
    folder = shutil.copytree(FIXTURES / "format_2" / name, tmp_path / name)
    srsly.write_json(folder / name / "cfg", srsly.read_json(folder / name / "cfg") | {"format": 99})
    with pytest.raises(EAEError, match=NEWER):
        spacy.load(folder)


def test_a_newer_network_is_refused():
    nlp = spacy.load(FIXTURES / "format_2" / COMPONENTS[0])
    with pytest.raises(EAEError, match=NEWER):
        get_shim(nlp.get_pipe(COMPONENTS[0]).model).from_bytes(srsly.msgpack_dumps({"format": 99}))
