"""How `load` builds a pipeline, with tiny weights in place of the shipped ones."""

import pickle
import shutil

import huggingface_hub
import pytest
import safetensors.torch
import spacy
from support import PIPE, RECORDS, answers, examples, untrained
from thinc.api import Adam
from trigger_support import DETECTOR, found, scores

import spacy_eae
from spacy_eae import ready_made
from spacy_eae.errors import EAEError
from spacy_eae.events import stored_events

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
    ready_made.export(original, tmp_path / "pretrained")
    monkeypatch.setattr(ready_made, "FOLDER", tmp_path / "pretrained")
    monkeypatch.delenv(ready_made.ENCODER_VARIABLE, raising=False)


def argument_scores(doc):
    return [argument.score for event in stored_events(doc) for argument in event.arguments]


def test_the_small_weights_and_the_encoder_restore_the_pipeline(original):
    before, after = original(TEXT), spacy_eae.load()(TEXT)
    assert answers([after]) == answers([before]) and argument_scores(after)
    assert scores(after) == pytest.approx(scores(before), abs=0.01)
    assert argument_scores(after) == pytest.approx(argument_scores(before), abs=0.02)
    for path in ready_made.FOLDER.glob("*.safetensors"):
        assert not any("word_embeddings" in name for name in safetensors.torch.load_file(path))


def test_spacy_load_passes_its_keywords():
    nlp = spacy.load("spacy_eae", exclude=[PIPE])
    assert nlp.component_names == [DETECTOR] and len(found(nlp(TEXT))) == 2
    nlp = spacy.load("spacy_eae", disable=[DETECTOR], config={f"components.{PIPE}.threshold": 0.9})
    assert nlp.pipe_names == [PIPE] and nlp.get_pipe(PIPE).threshold == 0.9
    nlp.enable_pipe(DETECTOR)
    assert len(nlp(TEXT)._.events) == 2


def test_a_saved_copy_needs_no_encoder(encoder, tmp_path):
    shutil.copytree(encoder, tmp_path / "mine")
    nlp = spacy_eae.load(encoder=tmp_path / "mine")
    nlp.to_disk(tmp_path / "copy")
    expected = argument_scores(nlp(TEXT))
    shutil.rmtree(tmp_path / "mine")
    absent = {f"components.{PIPE}.model.encoder": "absent"}
    absent[f"components.{DETECTOR}.model.tok2vec.encoder"] = "absent"
    copy = spacy.load(tmp_path / "copy", config=absent)
    assert argument_scores(copy(TEXT)) == pytest.approx(expected)


def test_sourced_components_train_further():
    config = {"nlp": {"pipeline": [DETECTOR, PIPE]}}
    config["components"] = {name: {"source": "spacy_eae"} for name in (DETECTOR, PIPE)}
    nlp = spacy.blank("en", config=config)
    optimizer = nlp.resume_training(sgd=Adam(0.001, use_averages=False))
    losses = [nlp.update(examples(nlp), sgd=optimizer) for _ in range(8)]
    assert all(losses[-1][name] < losses[0][name] for name in (DETECTOR, PIPE))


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
    nlp, lengths = pickle.loads(pickle.dumps(spacy_eae.load(exclude=[PIPE]))), []
    search = nlp.tokenizer.suffix_search
    nlp.tokenizer.suffix_search = lambda run: lengths.append(len(run)) or search(run)
    assert len(nlp("!" * 1000)) == 1000 and sum(lengths) < 30_000
