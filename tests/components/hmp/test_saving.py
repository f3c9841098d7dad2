import json
import os
import pickle
import shutil

import pytest
import spacy
from support import (
    HMP,
    RECORDS,
    answers,
    examples,
    gold_docs,
    inputs,
    python,
    train,
    untrained,
    write_jsonl,
)

import spacy_eae
from spacy_eae.errors import EAEError


def predictions(nlp):
    return [spacy_eae.to_record(doc)["events"] for doc in nlp.pipe(inputs(nlp))]


def test_disk_bytes_and_pickle_give_the_same_output(trained, saved, encoder):
    from_bytes = untrained(encoder).from_bytes(trained.to_bytes())
    for other in (spacy.load(saved), from_bytes, pickle.loads(pickle.dumps(trained))):
        assert predictions(other) == predictions(trained)


def test_a_new_process_needs_no_encoder_no_cache_and_no_import(encoder, tmp_path):
    moved = shutil.copytree(encoder, tmp_path / "encoder")
    nlp = untrained(moved, {"adapter_rank": 4, "precision": "auto"}, threshold=0.0)
    train(nlp, 3)
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(moved)
    write_jsonl(tmp_path / "in.jsonl", RECORDS)
    script = """
import json, spacy, torch
torch.set_num_threads(1)
nlp = spacy.load("pipeline")
from spacy_eae import read, to_record
print(json.dumps([to_record(doc)["events"] for doc in nlp.pipe(read("in.jsonl", nlp))]))
"""
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty")}
    assert json.loads(python("-c", script, cwd=tmp_path, env=offline)) == predictions(nlp)


def test_weights_trained_in_bfloat16_run_in_float32(encoder, tmp_path):
    nlp = untrained(encoder, {"adapter_rank": 8, "precision": "bfloat16"})
    train(nlp, 60, RECORDS[:1], rate=0.01)
    nlp.to_disk(tmp_path)
    exact = spacy.load(tmp_path, config={f"components.{HMP}.model.precision": "float32"})
    assert answers([exact(inputs(exact)[0])]) == answers(gold_docs(exact)[:1])


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes(trained, saved, tmp_path, method):
    write_jsonl(tmp_path / "in.jsonl", RECORDS)
    (tmp_path / "run.py").write_text("""
import multiprocessing, sys, spacy, spacy_eae, torch
from spacy.tokens import DocBin
if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[2])
    nlp = spacy.load(sys.argv[1])
    torch.set_num_threads(2)
    torch.ones(2000, 2000).exp()  # starts the thread pool that a fork cannot use
    docs = nlp.pipe(spacy_eae.read("in.jsonl", nlp), n_process=2, batch_size=1)
    DocBin(docs=docs).to_disk("out.spacy")
""")
    python("run.py", saved, method, cwd=tmp_path, timeout=300)
    found = list(spacy_eae.read(tmp_path / "out.spacy"))
    assert answers(found) == answers(trained.pipe(inputs(trained)))
    assert [len(doc._.triggers) for doc in found] == [1, 2, 2, 1]


def test_a_sourced_component_follows_a_ruler_and_trains_on(saved):
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("span_ruler", config={"spans_key": "triggers"})
    ruler.add_patterns([{"label": "Attack", "pattern": "shelled"}])
    nlp.add_pipe(HMP, name="arguments", source=spacy.load(saved))
    (event,) = nlp(RECORDS[0]["text"])._.events
    assert [span.text for span in event.spans("Tool")] == ["mortars"]
    before = nlp.get_pipe("arguments").model.to_bytes()
    assert nlp.update(examples(nlp))["arguments"] > 0
    assert nlp.get_pipe("arguments").model.to_bytes() != before


def test_an_untrained_pipeline_saves_loads_and_is_still_untrained(trained, encoder, tmp_path):
    untrained(encoder).to_disk(tmp_path)
    partly = untrained(encoder)
    partly.get_pipe(HMP).from_bytes(trained.get_pipe(HMP).to_bytes(), exclude=["model"])
    for nlp in (spacy.load(tmp_path), partly):
        with pytest.raises(EAEError, match="untrained"):
            nlp("Hi")


def test_a_config_that_does_not_fit_is_refused(saved):
    with pytest.raises(EAEError, match="do not fit the config"):
        spacy.load(saved, config={f"components.{HMP}.model.adapter_rank": 2})
