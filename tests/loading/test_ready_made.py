"""How `load` builds a pipeline, with tiny weights in place of the shipped ones."""

import pickle
import shutil

import huggingface_hub
import pytest
import safetensors.torch
import spacy
import torch
from support import HMP, RECORDS, answers, examples, python, record, untrained
from thinc.api import Adam
from trigger_support import DETECTOR, found, scores

import spacy_eae
from scripts.export_ready_made import export
from spacy_eae.encoder.huggingface import read_weights
from spacy_eae.encoder.shim import get_shim
from spacy_eae.errors import EAEError
from spacy_eae.events.stored import get_stored_events
from spacy_eae.loading import ready_made

TEXT = RECORDS[1]["text"]


@pytest.fixture(scope="module")
def original(detector, encoder):
    nlp = untrained(encoder, {"adapter_rank": 4}, threshold=0.0)
    data = examples(nlp)
    optimizer = nlp.initialize(lambda: data, sgd=Adam(0.01, use_averages=False))
    for _ in range(15):
        nlp.update(data, sgd=optimizer)
    nlp.add_pipe(DETECTOR, source=detector, first=True)
    return nlp


@pytest.fixture(autouse=True)
def exported(original, tmp_path, monkeypatch):
    export(original, tmp_path / "pretrained")
    monkeypatch.setattr(ready_made, "FOLDER", tmp_path / "pretrained")
    monkeypatch.delenv(ready_made.ENCODER_VARIABLE, raising=False)


def argument_scores(doc):
    return [argument.score for event in get_stored_events(doc) for argument in event.arguments]


def test_the_small_weights_and_the_encoder_restore_the_pipeline(original):
    before, after = original(TEXT), spacy_eae.load()(TEXT)
    assert answers([after]) == answers([before]) and argument_scores(after)
    assert scores(after) == pytest.approx(scores(before), abs=0.01)
    assert argument_scores(after) == pytest.approx(argument_scores(before), abs=0.02)
    for path in ready_made.FOLDER.glob("*.safetensors"):
        assert not any(".words." in name for name in safetensors.torch.load_file(path))


def test_spacy_load_passes_its_keywords():
    nlp = spacy.load("spacy_eae", exclude=[HMP])
    assert nlp.component_names == [DETECTOR] and len(found(nlp(TEXT))) == 2
    nlp = spacy.load("spacy_eae", disable=[DETECTOR], config={f"components.{HMP}.threshold": 0.9})
    assert nlp.pipe_names == [HMP] and nlp.get_pipe(HMP).threshold == 0.9
    nlp.enable_pipe(DETECTOR)
    assert len(nlp(TEXT)._.events) == 2


def test_a_saved_copy_needs_no_encoder(encoder, tmp_path):
    shutil.copytree(encoder, tmp_path / "mine")
    nlp = spacy_eae.load(encoder=tmp_path / "mine")
    nlp.to_disk(tmp_path / "copy")
    expected = argument_scores(nlp(TEXT))
    shutil.rmtree(tmp_path / "mine")
    absent = {f"components.{HMP}.model.encoder": "absent"}
    absent[f"components.{DETECTOR}.model.tok2vec.encoder"] = "absent"
    copy = spacy.load(tmp_path / "copy", config=absent)
    assert argument_scores(copy(TEXT)) == pytest.approx(expected)


def test_sourced_components_train_further():
    config = {"nlp": {"pipeline": [DETECTOR, HMP]}}
    config["components"] = {name: {"source": "spacy_eae"} for name in (DETECTOR, HMP)}
    nlp = spacy.blank("en", config=config)
    new = record("The shop opened at dawn.", ("Attack", "opened", ("Target", "The shop")))
    assert nlp(new["text"])._.events == ()
    optimizer = nlp.resume_training(sgd=Adam(0.01, use_averages=False))
    for _ in range(30):
        nlp.update(examples(nlp, [new]), sgd=optimizer)
    (event,) = nlp(new["text"])._.events
    assert (event.trigger.text, event.spans("Target")[0].text) == ("opened", "The shop")


def test_a_folder_without_the_right_encoder_is_refused(encoder, tmp_path, monkeypatch):
    monkeypatch.setenv(ready_made.ENCODER_VARIABLE, str(tmp_path / "other"))
    with pytest.raises(EAEError, match="other is not a folder that holds the encoder"):
        spacy_eae.load()
    shutil.copytree(encoder, tmp_path / "other")
    weights = safetensors.torch.load_file(encoder / "model.safetensors")
    tuned = {name: value + 0.01 for name, value in weights.items()}
    safetensors.torch.save_file(tuned, tmp_path / "other/model.safetensors", {"format": "pt"})
    with pytest.raises(EAEError, match="holds another encoder"):
        spacy_eae.load()


def test_with_no_network_and_no_cache_it_says_what_to_download(tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "empty"))
    with pytest.raises(EAEError, match=f"(?s)not cached.*hf download {ready_made.ENCODER}"):
        spacy_eae.load(encoder=ready_made.ENCODER)


def test_its_tokenizer_takes_a_long_run_of_marks_in_pieces_even_when_pickled():
    nlp, lengths = pickle.loads(pickle.dumps(spacy_eae.load(exclude=[HMP]))), []
    search = nlp.tokenizer.suffix_search
    nlp.tokenizer.suffix_search = lambda run: lengths.append(len(run)) or search(run)
    assert len(nlp("!" * 1000)) == 1000 and sum(lengths) < 30_000


def test_the_encoder_is_read_once_and_its_weights_are_shared(monkeypatch):
    folders = []
    monkeypatch.setattr(ready_made, "read_weights", lambda f: folders.append(f) or read_weights(f))
    nlp = spacy_eae.load()
    detector = get_shim(nlp.get_pipe(DETECTOR).model.get_ref("tok2vec").layers[0]).network
    ours, theirs = detector.transformer, nlp.get_pipe(HMP).network.transformer
    assert len(folders) == 1 and ours.words.weight.data_ptr() == theirs.words.weight.data_ptr()
    before = {name: weight.clone() for name, weight in theirs.state_dict().items()}
    nlp.update(examples(nlp), sgd=Adam(0.1), exclude=[HMP])
    torch.testing.assert_close(dict(theirs.state_dict()), before, atol=0, rtol=0)


def test_the_weights_are_named_by_what_they_are():
    names = safetensors.torch.load_file(ready_made.FOLDER / f"{DETECTOR}.safetensors").keys()
    assert names > {"tok2vec.transformer.layers.0.widen.up", "reducer.maxout.W", "scorer.softmax.b"}


# spaCy imports every plugin's factories, and those of spacy-transformers import transformers.
WITHOUT_TRANSFORMERS = """
sys.modules["transformers"] = None
sys.modules["spacy_transformers.pipeline_component"] = types.SimpleNamespace(make_transformer=None)
"""
PREDICT = """
import pathlib, spacy_eae
from spacy_eae.loading import ready_made
ready_made.FOLDER = pathlib.Path(sys.argv[1])
assert any(event.arguments for event in spacy_eae.load()(sys.argv[2])._.events)
print(*sys.modules)
"""


@pytest.mark.parametrize("first", ["", WITHOUT_TRANSFORMERS], ids=["as installed", "without"])
def test_predicting_needs_no_transformers_and_imports_nothing_that_only_trains_or_plots(first):
    modules = python("-c", f"import sys, types\n{first}{PREDICT}", ready_made.FOLDER, TEXT).split()
    unused = {"peft", "accelerate", "ot", "torch_geometric", "sklearn", "matplotlib"}
    assert "spacy_eae.encoder.transformer" in modules and not unused & set(modules)
