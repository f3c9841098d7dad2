import pickle

import numpy
import pytest
import spacy
from spacy.tokens import Doc, Span
from spacy.training import Example
from support import RECORDS, examples, gold_docs, inputs, record
from trigger_support import (
    DETECTOR,
    TRIGGER_RECORDS,
    found,
    scores,
    train_detector,
    untrained_detector,
)

from spacy_eae.components.triggers import categorizer
from spacy_eae.errors import EAEError, EAEWarning
from spacy_eae.events.triggers import get_stored_triggers

TEXTS = [one["text"] for one in TRIGGER_RECORDS]


def test_it_finds_typed_scored_triggers_of_one_word_or_several(detector):
    docs = list(detector.pipe(TEXTS))
    assert found(docs[1]) == [("arrested", "Arrest"), ("raided", "Attack")]
    assert found(docs[4]) == [("opened fire", "Attack")]
    assert found(docs[5]) == [] and "triggers" in docs[5].spans
    assert all(0.4 <= score <= 1 for doc in docs for score in scores(doc))
    assert detector.evaluate(examples(detector, TRIGGER_RECORDS))["trigger_c_f"] == 1


def test_batches_slices_and_repeats_change_nothing(detector, monkeypatch):
    alone = [detector(text) for text in TEXTS]
    monkeypatch.setattr(categorizer, "SPANS_PER_PASS", 4)
    together = list(detector.pipe(detector.pipe(["", *TEXTS, " \n", ""])))[1:-2]
    for one, other in zip(alone, together, strict=True):
        assert found(one) == found(other) and scores(one) == pytest.approx(scores(other), abs=1e-4)


@pytest.mark.parametrize("text", ["", " \n ", "word"])
def test_a_text_with_next_to_nothing_has_no_triggers(detector, text):
    assert list(detector(text).spans["triggers"]) == []


def test_triggers_never_overlap_or_end_in_whitespace(detector, monkeypatch):
    monkeypatch.setattr(detector.get_pipe(DETECTOR), "threshold", 1e-30)
    spans = detector("Soldiers  opened\nfire \n at dawn.")._.triggers
    words = [token.i for span in spans for token in span if not token.is_space]
    assert len(words) == len(set(words)) == 6
    assert all(span.text == span.text.strip() for span in spans)


def test_triggers_that_were_set_stay_and_win(detector):
    doc = detector.make_doc(TEXTS[1])
    doc._.triggers = [Span(doc, 0, 2, label="Mine")]
    assert found(detector(doc)) == [("Police arrested", "Mine"), ("raided", "Attack")]
    assert scores(doc)[0] is None and scores(doc)[1] > 0


def test_a_trigger_is_replaced_by_its_origin_and_not_by_its_score(detector):
    doc = detector.make_doc(TEXTS[1])
    doc._.triggers = [Span(doc, 0, 1, label="Mine")]
    doc.spans["triggers"].attrs["scores"] = [0.5]
    doc = detector(Doc(doc.vocab).from_bytes(detector(doc).to_bytes()))
    origins = [(trigger.label, trigger.predicted) for trigger in get_stored_triggers(doc)]
    assert origins == [("Mine", False), ("Arrest", True), ("Attack", True)]
    assert scores(doc)[0] == 0.5
    # As spancat writes its spans.
    doc.spans["triggers"] = [Span(doc, 0, 1, label="Theirs")]
    doc.spans["triggers"].attrs["scores"] = numpy.array([0.5])
    assert found(detector(doc)) == [("arrested", "Arrest"), ("raided", "Attack")]


def test_labels_are_added_only_before_training(detector, encoder):
    pipe = untrained_detector(encoder).get_pipe(DETECTOR)
    assert (pipe.add_label("Vote"), pipe.add_label("Vote"), pipe.label_data) == (1, 0, ["Vote"])
    with pytest.raises(EAEError, match="cannot add 'Vote'"):
        detector.get_pipe(DETECTOR).add_label("Vote")


def test_gold_triggers_on_the_input_earn_nothing(encoder):
    nlp = untrained_detector(encoder)
    train_detector(nlp, 0)
    given = list(map(Example, inputs(nlp), gold_docs(nlp)))
    assert nlp.evaluate(given)["trigger_c_f"] == 0


def test_it_survives_saving_and_takes_a_new_threshold(detector, tmp_path):
    detector.to_disk(tmp_path)
    from_bytes = spacy.util.load_model_from_config(detector.config).from_bytes(detector.to_bytes())
    for copy in (spacy.load(tmp_path), from_bytes, pickle.loads(pickle.dumps(detector))):
        assert scores(copy(TEXTS[1])) == pytest.approx(scores(detector(TEXTS[1])))
    eager = spacy.load(tmp_path, config={f"components.{DETECTOR}.threshold": 1e-9})
    assert len(found(eager(TEXTS[1]))) > 2


def test_unannotated_text_teaches_nothing_and_empty_events_do(encoder):
    nlp = untrained_detector(encoder)
    train_detector(nlp, 0)
    assert nlp.update(examples(nlp, [{"text": TEXTS[0]}]))[DETECTOR] == 0
    assert nlp.update(examples(nlp, [record(TEXTS[0])]))[DETECTOR] > 0
    assert nlp.update(examples(nlp, [record("")]))[DETECTOR] == 0


def test_a_blank_token_costs_what_the_prior_gives_to_no_trigger(encoder):
    nlp = untrained_detector(encoder)
    train_detector(nlp, 0)
    blank = nlp.update(examples(nlp, [record(""), record(" ")]), sgd=False)[DETECTOR]
    prior = nlp.get_pipe(DETECTOR).model.get_ref("scorer").get_param("b") / 0.4
    assert blank == pytest.approx(numpy.log(numpy.exp(prior).sum()) - prior[-1], rel=1e-3)


@pytest.mark.parametrize(
    "event, fault",
    [(("Trade", "shelled"), "'Trade', which"), (("Attack", "shelled the town on"), "suggester")],
)
def test_gold_that_cannot_be_learnt_is_reported_and_not_taught_as_none(detector, event, fault):
    pipe = detector.get_pipe(DETECTOR)
    (example,) = examples(detector, [record(TEXTS[0], event)])
    spans = pipe.suggester([example.predicted])
    with pytest.warns(EAEWarning, match=fault):
        _, gradient = pipe.get_loss([example], (spans, numpy.full((len(spans.dataXd), 3), 1 / 3)))
    assert gradient[0].any() and not gradient[1].any()


def test_it_learns_from_bare_triggers_with_spacys_cnn():
    nlp = spacy.blank("en")
    cnn = spacy.util.load_config_from_str(spacy.pipeline.tok2vec.default_model_config)["model"]
    nlp.add_pipe(DETECTOR, config={"model": {"tok2vec": cnn}})
    data = [Example(nlp.make_doc(doc.text), doc) for doc in inputs(nlp)]
    optimizer = nlp.initialize(lambda: data)
    for _ in range(40):
        nlp.update(data, sgd=optimizer)
    assert found(nlp(TEXTS[0])) == [("shelled", "Attack")]


@pytest.mark.parametrize("family", ["bert", "distilbert"])
def test_other_encoders_learn(make_encoder, family):
    nlp = untrained_detector(make_encoder(family), {"layers": 2, "precision": "bfloat16"})
    train_detector(nlp, 50)
    assert found(nlp(TEXTS[1])) == [("arrested", "Arrest"), ("raided", "Attack")]


@pytest.mark.parametrize("tok2vec", [{"encoder": "deepset/tinyroberta-squad2"}, {"layers": 2}])
def test_an_untrained_component_points_to_the_ready_made_pipeline(tok2vec):
    nlp = spacy.blank("en")
    nlp.add_pipe(DETECTOR, config={"model": {"tok2vec": tok2vec}})
    with pytest.raises(EAEError, match=r"untrained.*spacy_eae\.load\(\).*spacy train"):
        nlp("Rebels shelled the town.")


def test_bad_settings_and_data_are_refused(encoder):
    with pytest.raises(EAEError, match="layers is 9"):
        train_detector(untrained_detector(encoder, {"layers": 9}), 0)
    with pytest.raises(EAEError, match="no event types"):
        train_detector(untrained_detector(encoder), 0, [{"text": "Unannotated."}])


def test_rules_feed_the_extractor_alone_or_before_the_detector(saved_whole):
    nlp = spacy.load(saved_whole)
    ruler = nlp.add_pipe("span_ruler", first=True, config={"spans_key": "triggers"})
    ruler.add_patterns([{"label": "Attack", "pattern": [{"LOWER": {"IN": ["raided", "shelled"]}}]}])
    both = nlp(RECORDS[1]["text"])._.events
    assert [(e.trigger.text, e.predicted) for e in both] == [("arrested", True), ("raided", False)]
    assert both[0].score > 0.4 and both[1].score is None
    (event,) = nlp(RECORDS[0]["text"], disable=[DETECTOR])._.events
    assert [span.text for span in event.spans("Attacker")] == ["Rebels"]
