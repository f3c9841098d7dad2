"""The small pipeline, and the components that take its weights when they have no config."""

import json
import pickle
import socket
from pathlib import Path

import huggingface_hub
import pytest
import spacy
import torch
from support import HMP, ROOT, examples, lines, write_jsonl
from thinc.api import Adam
from trigger_support import DETECTOR, TRIGGER_RECORDS, found

import spacy_eae
from spacy_eae.components.hmp.nn import initialization
from spacy_eae.components.triggers import model as trigger_model
from spacy_eae.encoder import small
from spacy_eae.encoder.huggingface import import_encoder
from spacy_eae.errors import EAEError
from spacy_eae.loading import ready_made
from spacy_eae.training.evaluation import score_pipeline

NAMES = [DETECTOR, HMP, "event_resolver"]
TEXT = "Police arrested Ana Silva in Aleppo on Monday. She has not been charged."
EVICTION = {"Eviction": {"roles": ["Landlord", "Tenant"]}}


@pytest.fixture(autouse=True)
def no_network_and_no_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it used the network"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv(ready_made.ENCODER_VARIABLE, "only/for/base")


@pytest.fixture(scope="module")
def news():
    return spacy_eae.load(size="small")


def make_bare(*names, lang="en"):
    nlp = spacy.blank(lang)
    for name in names:
        nlp.add_pipe(name)
    return nlp


def extract(nlp, text=TEXT):
    return spacy_eae.to_record(
        nlp(spacy_eae.from_record(nlp, {"text": text, "date": "2012-03-06"}))
    )


def count_megabytes(folder):
    return sum(path.stat().st_size for path in Path(folder).rglob("*")) / 1e6


def test_it_finds_and_resolves_events():
    nlp = spacy_eae.load(size="small")
    arrested, charged = extract(nlp)["events"]
    roles = {argument["role"]: argument["text"] for argument in arrested["arguments"]}
    assert roles == {"Jailer": "Police", "Detainee": "Ana Silva", "Place": "Aleppo"}
    assert (arrested["factuality"], arrested["date"]) == ("actual", "2012-03-05")
    assert charged["factuality"] == "negated"
    assert charged["arguments"][0]["referent"]["text"] == "Ana Silva"


def test_it_finds_most_arguments_in_plain_sentences(news):
    scores = score_pipeline(news, ROOT / "assets/news/one_liners.jsonl", "blank:en")
    assert min(scores["e2e_arg_c_r"], scores["e2e_arg_c_p"]) >= 0.7


@pytest.mark.parametrize("bare", [False, True])
def test_it_takes_the_users_own_types(bare):
    nlp = make_bare(DETECTOR, HMP) if bare else spacy_eae.load(size="small", ontology=EVICTION)
    for _, pipe in nlp.pipeline if bare else ():
        pipe.set_ontology(EVICTION)
    (event,) = nlp("The council evicted 40 families. Police arrested two men.")._.events
    roles = {argument.role: argument.span.text for argument in event.arguments}
    assert (event.type, roles) == ("Eviction", {"Landlord": "council", "Tenant": "40 families"})


def test_set_ontology_gives_what_load_does_whatever_was_set_before(tmp_path):
    recall = {"Recall": {"roles": ["Company", "Product"]}}
    built_in = {"Justice.ArrestJailDetain.Unspecified": None}
    changed = dict.fromkeys(built_in, {"triggers": ["seize"], "roles": ["Who"]})
    text = f"Norda Ltd recalled 4,000 heaters. {TEXT}"
    nlp = spacy_eae.load(size="small", ontology=recall | EVICTION)
    first = extract(nlp, text)
    for ontology in (EVICTION | recall, changed):
        for _, pipe in nlp.pipeline[:2]:
            pipe.set_ontology(ontology)
        if ontology is not changed:
            assert [event["type"] for event in extract(nlp, text)["events"]] == ["Recall"]
            assert extract(nlp, text)["events"][0]["arguments"] == first["events"][0]["arguments"]
    nlp.to_disk(tmp_path)
    expected = extract(spacy_eae.load(size="small", ontology=built_in))
    assert len(expected["events"][0]["arguments"]) == 3
    for one in (nlp, spacy.load(tmp_path)):
        for _, pipe in one.pipeline[:2]:
            pipe.set_ontology(built_in)
        assert extract(one) == expected


def test_a_saved_or_pickled_copy_tokenizes_alike(news, tmp_path):
    text = "Police arrested two men\u200b. \u200eRebels shelled\u200b the town."
    news.to_disk(tmp_path)
    words, copy = [token.text for token in news.make_doc(text)], spacy.load(tmp_path)
    assert "men" in words and "Rebels" in words
    for tokenizer in (copy.tokenizer, pickle.loads(pickle.dumps(copy.tokenizer))):
        assert [token.text for token in tokenizer(text)] == words
    assert spacy_eae.to_record(copy(text)) == spacy_eae.to_record(news(text))


def test_bare_components_are_the_small_pipeline_and_save_whole(news, tmp_path, monkeypatch):
    expected = extract(news)
    assert extract(make_bare(*NAMES)) == expected, "no argument is near either threshold"
    make_bare(*NAMES).to_disk(tmp_path / "saved")
    saved = make_bare(*NAMES).to_bytes()
    monkeypatch.setattr(small, "FOLDER", tmp_path / "absent")
    assert extract(spacy.load(tmp_path / "saved")) == expected
    assert extract(make_bare(*NAMES).from_bytes(saved)) == expected
    assert count_megabytes(tmp_path / "saved") < 120


def test_a_bare_detector_obeys_its_threshold():
    nlp = make_bare(DETECTOR)
    assert found(nlp(TEXT))
    nlp.get_pipe(DETECTOR).threshold = 1.0
    assert not found(nlp(TEXT))


def test_initialize_starts_anew_even_after_a_prediction(encoder, tmp_path, monkeypatch):
    for module in (initialization, trigger_model):
        monkeypatch.setattr(module, "DEFAULT_ENCODER", str(encoder))
    nlp = make_bare(DETECTOR, HMP)
    assert nlp(TEXT)._.events
    nlp.to_disk(tmp_path / "saved")
    nlp.initialize(lambda: examples(nlp, TRIGGER_RECORDS))
    nlp.to_disk(tmp_path / "saved")
    for pipeline in (nlp, spacy.load(tmp_path / "saved")):
        assert all(set(pipe.labels) == {"Attack", "Arrest"} for _, pipe in pipeline.pipeline)
        assert pipeline.get_pipe(HMP).network.transformer.config.width == 48
    with pytest.raises(EAEError, match="only the event types that it was trained on"):
        nlp.get_pipe(DETECTOR).set_ontology(EVICTION)


@pytest.mark.parametrize("name", [DETECTOR, HMP])
def test_another_language_is_told_why_it_has_no_weights(name):
    with pytest.raises(EAEError, match="untrained.*English only.*'de'.*spacy train"):
        make_bare(name, lang="de")("Die Polizei nahm sie fest.")


def test_training_leaves_the_shared_encoder_as_it_is(news):
    before = {name: weight.clone() for name, weight in small.get_weights().items()}
    nlp = make_bare(DETECTOR, HMP)
    data = [*spacy_eae.read(ROOT / "assets/news/one_liners.jsonl", nlp)][:2]
    batch = [spacy.training.Example(nlp.make_doc(doc.text), doc) for doc in data]
    assert min(nlp.update(batch, sgd=Adam(0.01)).values()) > 0
    assert extract(nlp) != extract(news)
    import_encoder(small.NAME).words.weight.data.zero_()
    torch.testing.assert_close(small.get_weights(), before, atol=0, rtol=0)


def test_the_commands_take_a_size(run):
    write_jsonl(Path("in.jsonl"), [{"text": TEXT}])
    run("extract in.jsonl out.jsonl --size SMALL")
    assert [event["trigger"]["text"] for event in lines()[0]["events"]] == ["arrested", "charged"]
    assert "--pipeline has other weights" in run("extract in.jsonl out.jsonl --resume")
    scores = run("evaluate spacy_eae out.jsonl --size small --parser blank:en --json")
    assert json.loads(scores)["e2e_arg_c_f"] == 1


@pytest.mark.parametrize(
    "command, message",
    [
        ("extract gold.jsonl a.jsonl --size small --pipeline mine", "but 'mine' is named"),
        ("extract gold.jsonl a.jsonl --size small --encoder .", "holds its own encoder"),
        ("init-config a.cfg --size small --start-from mine", "but 'mine' is named"),
        ("init-config a.cfg --size small --lang de", "English only"),
        ("init-config a.cfg --size small --component ot", "nor is --size"),
    ],
)
def test_a_size_that_contradicts_another_flag_is_refused(run, command, message):
    assert message in run(command)


def test_an_unknown_size_is_refused():
    with pytest.raises(EAEError, match="size is 'tiny'. Choose from base, small"):
        spacy_eae.load(size="tiny")
