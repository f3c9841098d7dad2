"""The detector that reads its types, with tiny weights. test_user_ontologies.py has real ones."""

import pickle

import pytest
import spacy
from spacy.cli.train import train
from support import examples, write_jsonl
from thinc.api import Adam
from trigger_support import (
    DETECTOR,
    TRIGGER_RECORDS,
    found,
    scores,
    tiny_reader,
    untrained_detector,
)

from spacy_eae.encoder.shim import get_shim
from spacy_eae.errors import EAEError

ONTOLOGY = {"Attack": {"triggers": ["shell", "open fire"]}, "Arrest": None}
TEXT = "Soldiers opened fire at dawn."


@pytest.fixture(scope="module")
def saved_reader(encoder, tmp_path_factory):
    nlp = tiny_reader(encoder, ONTOLOGY)
    optimizer, data = Adam(0.3), examples(nlp, TRIGGER_RECORDS)
    for _ in range(60):
        nlp.update(data, sgd=optimizer)
    nlp.to_disk(folder := tmp_path_factory.mktemp("reader"))
    return folder


@pytest.fixture
def reader(saved_reader):
    return spacy.load(saved_reader)


def test_it_learns_corrections_and_a_trigger_spans_its_example(reader, encoder):
    assert found(tiny_reader(encoder, ONTOLOGY)(TEXT)) == []
    assert found(reader(TEXT)) == [("opened fire", "Attack")]


def test_it_survives_saving_and_pickling(reader):
    from_bytes = spacy.util.load_model_from_config(reader.config).from_bytes(reader.to_bytes())
    for copy in (from_bytes, pickle.loads(pickle.dumps(reader))):
        assert scores(copy(TEXT)) == pytest.approx(scores(reader(TEXT)))


def test_empty_texts_and_the_batch_change_nothing(reader):
    docs = list(reader.pipe(["", " \n", "of the", TEXT, "\u200b"]))
    assert [len(doc._.triggers) for doc in docs] == [0, 0, 0, 1, 0]
    assert scores(docs[3]) == pytest.approx(scores(reader(TEXT)), abs=1e-5)


def test_a_known_type_keeps_its_corrections_unless_it_is_described_anew(reader):
    pipe, before = reader.get_pipe(DETECTOR), scores(reader(TEXT))
    for entry in (None, ONTOLOGY["Attack"]):
        pipe.set_ontology({"Vote": None, "Attack": entry})
        assert pipe.labels == ("Vote", "Attack") and scores(reader(TEXT)) == pytest.approx(before)
    pipe.set_ontology({"Attack": {"triggers": ["open fire"]}})
    assert found(reader(TEXT)) == []


def test_init_config_starts_from_it(run, saved_reader, tmp_path):
    run(f"init-config a.cfg --component {DETECTOR} --start-from {saved_reader}")
    write_jsonl(tmp_path / "a.jsonl", [*TRIGGER_RECORDS, TRIGGER_RECORDS[-2]])
    (tmp_path / "a.yml").write_text("Vote:\n")
    overrides = {"paths.train": "a.jsonl", "paths.dev": "a.jsonl", "paths.ontology": "a.yml"}
    train(tmp_path / "a.cfg", tmp_path / "out", overrides=overrides | {"training.max_steps": 2})
    nlp = spacy.load(tmp_path / "out/model-last")
    assert nlp.get_pipe(DETECTOR).labels == ("Arrest", "Attack", "Vote")
    assert "opened fire" in (marked := nlp.get_pipe(DETECTOR).cfg["ontology"]["Attack"]["marked"])
    assert "shelled" not in marked


def test_each_model_starts_only_from_its_own_kind(encoder, reader, saved_reader, saved_whole):
    nlp = untrained_detector(encoder)
    pipe, data = nlp.get_pipe(DETECTOR), examples(nlp, TRIGGER_RECORDS)
    with pytest.raises(EAEError, match="reads its event types.*init-config"):
        pipe.initialize(lambda: data, start_from=saved_reader)
    with pytest.raises(EAEError, match="starts from a trained one"):
        reader.get_pipe(DETECTOR).initialize(lambda: data, start_from=saved_whole)
    pipe.initialize(lambda: data, start_from=saved_whole)
    ours, theirs = (
        get_shim(p.model.get_ref("tok2vec").layers[0]).network.transformer.layers[0].widen.up
        for p in (pipe, spacy.load(saved_whole).get_pipe(DETECTOR))
    )
    assert ours.any() and ours.equal(theirs)


def test_a_pipeline_with_fixed_types_refuses_an_ontology(extract, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "a.yml").write_text("Vote:\n")
    assert "knows only the event types" in extract("a.txt out.jsonl --ontology a.yml")
