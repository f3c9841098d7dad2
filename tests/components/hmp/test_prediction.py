import math
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.tokens import Span
from support import (
    HMP,
    RECORDS,
    ROOT,
    answers,
    examples,
    gold_docs,
    inputs,
    record,
    train,
    untrained,
)

import spacy_eae
from spacy_eae.errors import EAEError, EAEWarning
from spacy_eae.events.inputs import copy_tokens_and_triggers
from spacy_eae.events.stored import get_stored_events

URL = "https://example.org/" + "x9/" * 1660
ODD = [
    record(""),
    record("hit", ("Attack", "hit", ("Target", "hit"))),
    record("Nothing happened."),
    record("\n\n Rebels \t hit\n\n😀 </s> \u200b ", ("Attack", "hit", ("Target", "😀"))),
    record(f"Rebels hit {URL} today", ("Attack", "hit", ("Target", URL)), ("Attack", URL)),
]


def load(saved, **settings):
    return spacy.load(saved, config={"components": {HMP: settings}})


def unseen(nlp):
    """Texts that the model is unsure about, so that any change in its input would show."""
    docs = spacy_eae.read(ROOT / "assets/sample/dev.jsonl", nlp)
    return [doc for doc in docs if {e.type for e in doc._.events} <= {"Attack", "Arrest"}]


def scores(docs):
    return [a.score for doc in docs for event in get_stored_events(doc) for a in event.arguments]


@pytest.mark.parametrize("multi", [False, True])
def test_predictions_ignore_gold_batch_size_and_order(saved, multi):
    nlp = load(saved, threshold=0.0, multi_event_inference=multi)
    expected = [nlp(copy_tokens_and_triggers(doc)) for doc in unseen(nlp)]
    assert len(scores(expected)) > 10
    for found in (
        list(nlp.pipe(unseen(nlp))),
        list(nlp.pipe(unseen(nlp), batch_size=2)),
        list(nlp.pipe(unseen(nlp)[::-1]))[::-1],
    ):
        assert answers(found) == answers(expected)
        assert scores(found) == pytest.approx(scores(expected), abs=1e-4)


def test_threads_can_share_a_pipeline(trained):
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(trained, inputs(trained, RECORDS * 5)))
    assert scores(found) == scores(map(trained, inputs(trained, RECORDS * 5)))


def test_the_threshold_trades_precision_for_recall_at_run_time(saved):
    nlp = load(saved, threshold=0.0)
    everything = scores(nlp.pipe(unseen(nlp)))
    assert all(0 <= score <= 1 for score in everything)
    nlp.get_pipe(HMP).threshold = middle = sorted(everything)[len(everything) // 2]
    kept = scores(nlp.pipe(unseen(nlp)))
    assert kept == [score for score in everything if score >= middle] != everything


def test_predict_changes_no_doc_and_annotating_twice_is_safe(trained):
    pipe, docs = trained.get_pipe(HMP), inputs(trained)
    before = [doc.to_bytes() for doc in docs]
    predictions = pipe.predict(docs)
    assert [doc.to_bytes() for doc in docs] == before
    pipe.set_annotations(docs, predictions)
    pipe.set_annotations(docs, predictions)
    assert answers(docs) == answers(gold_docs(trained))


def test_a_doc_can_be_merged_and_saved_after_the_component(trained):
    doc = trained.make_doc("Red Army rebels attacked")
    doc.spans["triggers"] = [Span(doc, 3, 4, "Attack", span_id="t1")]
    with trained(doc).retokenize() as retokenizer:
        retokenizer.merge(doc[0:3])
    loaded = trained.make_doc("").from_bytes(doc.to_bytes())
    (trigger,) = loaded.spans["triggers"]
    assert (trigger.text, trigger.id_) == ("attacked", "t1")


def test_a_triggers_score_becomes_its_events(trained):
    doc = inputs(trained)[1]
    doc.spans["triggers"].attrs["scores"] = [0.25, 0.5]
    assert [event.score for event in trained(doc)._.events] == [0.25, 0.5]


@pytest.mark.parametrize("multi", [False, True])
def test_sixty_triggers_in_a_paragraph_and_one_far_away_all_get_answers(saved, multi):
    nlp = load(saved, threshold=0.0, multi_event_inference=multi)
    doc = nlp.make_doc("Rebels shelled " * 60 + "so " * 5000 + "they shelled ports")
    doc._.triggers = [Span(doc, t.i, t.i + 1, "Attack") for t in doc if t.text == "shelled"]
    events = nlp(doc)._.events
    assert len(events) == 61
    for event in events:
        assert {argument.role for argument in event.arguments} == {"Attacker", "Target", "Tool"}
        assert all(abs(a.span.start - event.trigger.start) < 70 for a in event.arguments)


@pytest.mark.parametrize("model_type", ["roberta", "bert"])
def test_odd_docs_pass_through_training_and_prediction(make_encoder, model_type):
    nlp = untrained(make_encoder(model_type), threshold=0.0, context=40, max_pieces=160)
    with pytest.warns(EAEWarning, match="very long token"):
        losses = train(nlp, 2, ODD)
        docs = list(nlp.pipe(inputs(nlp, ODD)))
    assert all(math.isfinite(loss) and loss > 0 for loss in losses)
    assert [len(doc._.events) for doc in docs] == [0, 1, 0, 1, 2]
    spans = [a.span for doc in docs for event in doc._.events for a in event.arguments]
    assert len(spans) == 4 and not any(s[0].is_space or s[-1].is_space for s in spans)
    assert nlp("")._.events == ()


def test_an_unknown_type_costs_only_its_own_event(trained):
    docs = inputs(trained, [record("We voted", ("Vote", "voted")), *RECORDS])
    with pytest.warns(EAEWarning, match="'Vote' is unknown.*`labels`"):
        odd, *rest = trained.pipe(docs)
    assert [(event.type, event.arguments) for event in odd._.events] == [("Vote", ())]
    assert answers(rest) == answers(gold_docs(trained))


def test_an_empty_trigger_costs_only_itself(trained):
    doc = inputs(trained)[0]
    doc.spans["triggers"].append(Span(doc, 2, 2, "Attack"))
    with pytest.warns(EAEWarning, match="empty span"):
        assert answers([trained(doc)]) == answers(gold_docs(trained)[:1])


def test_a_missing_triggers_key_names_the_fix(trained):
    with pytest.warns(EAEWarning, match=r"without doc.spans\['triggers'\].*span_ruler"):
        assert trained("Rebels shelled the town.")._.events is None


@pytest.mark.parametrize("model", [{"encoder": "deepset/tinyroberta-squad2"}, {"adapter_rank": 4}])
def test_an_untrained_component_names_the_fix(model):
    nlp = spacy.blank("en")
    nlp.add_pipe(HMP, config={"model": model})
    for run in (nlp, lambda text: list(nlp.pipe([text])), lambda _: nlp.update(examples(nlp))):
        with pytest.raises(EAEError, match="untrained.*spacy train"):
            run("Rebels shelled the town.")


def test_spacys_evaluation_scores_on_gold_triggers(trained):
    with pytest.warns(EAEWarning, match="spacy evaluate"):
        assert trained.evaluate(examples(trained))["arg_c_f"] == 1.0
    with warnings.catch_warnings(action="ignore"):
        assert trained.evaluate(examples(trained, [{"text": "No gold"}]))["arg_c_f"] is None


def test_memory_zones(saved):
    nlp = spacy.load(saved)
    for _ in range(2):
        with nlp.memory_zone():
            assert answers(nlp.pipe(inputs(nlp))) == answers(gold_docs(nlp))
