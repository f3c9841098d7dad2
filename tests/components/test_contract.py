"""What spaCy's own commands and methods expect of a component and of a config."""

import pytest
import spacy
import torch
from ot_support import OT, needs_parser, parsed_gold, questions, untrained_ot
from spacy.cli.debug_data import debug_data
from spacy.cli.train import train
from spacy.tokens import Doc, Span
from spacy.training import Example
from support import HMP, RECORDS, ROOT, examples, inputs, untrained
from thinc.api import Adam
from trigger_support import DETECTOR, scores

from spacy_eae.components.ot.inputs import CandidateBuilder
from spacy_eae.errors import EAEError
from spacy_eae.events.inputs import make_input_doc
from spacy_eae.events.stored import get_stored_events
from spacy_eae.events.triggers import get_stored_triggers

PATHS = {"paths.train": "gold.jsonl", "paths.dev": "gold.jsonl"}


@pytest.mark.parametrize("component", [HMP, DETECTOR, pytest.param(OT, marks=needs_parser)])
def test_debug_data_reads_our_configs(run, encoder, component, tmp_path, capsys):
    run(f"init-config a.cfg --component {component} --encoder {encoder}")
    # It ends with status 1 if it finds fault with the data, as with so few examples.
    with pytest.raises(SystemExit):
        debug_data(tmp_path / "a.cfg", config_overrides=PATHS, silent=False)
    printed = capsys.readouterr().out
    assert "Corpus is loadable" in printed and "Summary" in printed


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/*.cfg")), ids=lambda path: path.stem)
def test_a_configs_rate_follows_max_steps_and_is_constant_in_python(path):
    config = spacy.util.load_config(path, overrides={"training.max_steps": 5000})
    given = config["training"]["optimizer"]["learn_rate"]
    nlp = spacy.blank("xx")
    nlp.config["training"]["optimizer"] = config["training"]["optimizer"]
    assert nlp.resume_training().learn_rate == given["initial_rate"]
    filled = config.interpolate()["training"]["optimizer"]["learn_rate"]
    schedule = spacy.registry.resolve({"rate": filled})["rate"]
    rates = [next(schedule) for _ in range(5001)]
    assert (rates[0], max(rates), rates[-1]) == (0, given["initial_rate"], 0) and rates[-2] > 0


def test_a_trained_pipeline_resumes_training_and_learns(run, encoder):
    run(f"init-config a.cfg --encoder {encoder}")
    short = {"training.max_steps": 1, f"components.{HMP}.model.precision": "float32"}
    train("a.cfg", "out", overrides=PATHS | short)
    nlp = spacy.load("out/model-last")
    optimizer = nlp.resume_training()
    losses = [nlp.update(examples(nlp), sgd=optimizer)[HMP] for _ in range(20)]
    assert losses[-1] < 0.9 * losses[0]


@pytest.mark.parametrize("fixture, name", [("saved", HMP), ("saved_ot", OT)])
def test_a_trained_extractor_takes_no_label_that_it_could_not_use(request, fixture, name):
    pipe = spacy.load(request.getfixturevalue(fixture)).get_pipe(name)
    with pytest.raises(EAEError, match="'Vote' would have no roles"):
        pipe.add_label("Vote")
    pipe.label_data["Attack"]["roles"].clear()
    assert pipe.add_label("Attack") == 0 and pipe.labels == ("Arrest", "Attack")
    assert "Target" in pipe.label_data["Attack"]["roles"]


@pytest.mark.parametrize("stored", [False, True])
@pytest.mark.parametrize("way", ["append", "assign", "swap"])
def test_triggers_keep_their_scores_when_others_come_or_go(detector, way, stored):
    doc = detector(RECORDS[1]["text"])
    first, second = scores(doc)
    doc = Doc(doc.vocab).from_bytes(doc.to_bytes()) if stored else doc
    new = Span(doc, 0, 1, "Arrest")
    if way == "assign":
        doc._.triggers += (new,)
    elif way == "append":
        doc.spans["triggers"].append(new)
    else:
        doc.spans["triggers"][0] = new
    assert scores(doc) == ([None, second] if way == "swap" else [first, second, None])


def test_spancats_scores_survive_an_appended_trigger(nlp):
    doc = nlp("Rebels shelled it")
    doc.spans["triggers"] = [Span(doc, 1, 2, "Attack")]
    doc.spans["triggers"].attrs["scores"] = [0.5]
    doc.spans["triggers"].append(Span(doc, 0, 1, "Attack"))
    assert scores(doc) == [0.5, None]


def test_only_finish_update_moves_the_prototypes(trained, encoder):
    nlp = untrained(encoder).from_bytes(trained.to_bytes())
    pipe, data = nlp.get_pipe(HMP), examples(nlp)
    prototypes = pipe.network.prototypes
    before = prototypes.vectors.clone()
    cut = pipe.make_window_cutter(False)
    windows = [
        w for i, doc in enumerate(inputs(nlp)) for w in cut(i, doc, get_stored_triggers(doc))
    ]
    predicted, _ = pipe.model.begin_update(windows)
    assert pipe.get_loss(data, predicted)[0] == pipe.get_loss(data, predicted)[0]
    pipe.update(data)
    assert torch.equal(prototypes.vectors, before) and not prototypes.recent
    pipe.finish_update(Adam(0.0))
    assert not torch.equal(prototypes.vectors, before) and prototypes.recent


def with_answers(doc):
    """Gold whose span groups give its roles away."""
    arguments = [argument for event in doc._.events for argument in event.arguments]
    labelled = [Span(doc, a.span.start, a.span.end, a.role) for a in reversed(arguments)]
    doc.spans["answers"], doc.spans["candidates"] = labelled, labelled
    return doc


def assert_no_answers(doc):
    assert "answers" not in doc.spans and get_stored_events(doc) is None
    found = [(span.text, span.label_) for span in doc.spans["candidates"]]
    assert found == [("Rebels", ""), ("the town", ""), ("mortars", "")]


@pytest.mark.parametrize("way", ["read", "update", "score"])
def test_ot_gets_no_gold_spans_but_its_unlabelled_candidates(saved_ot, monkeypatch, way):
    nlp, seen, ask = spacy.load(saved_ot), [], CandidateBuilder.__call__
    (gold,) = map(with_answers, parsed_gold(nlp, RECORDS[:1]))

    def spy(asker, own):
        seen.extend(one.doc.copy() for one in own)
        return ask(asker, own)

    monkeypatch.setattr(CandidateBuilder, "__call__", spy)
    if way == "read":
        nlp(make_input_doc(gold, nlp))
    else:
        getattr(nlp.get_pipe(OT), way)([Example(nlp.make_doc(gold.text), gold)])
    (doc,) = seen
    assert_no_answers(doc)


def test_what_the_pipeline_finds_itself_does_not_come_from_the_gold():
    nlp = untrained_ot()
    assert {"candidates", "spacy_eae.dep_tree"} <= questions(nlp)[0].spans.keys()
    nlp.add_pipe("span_ruler", first=True, config={"spans_key": "candidates", "overwrite": False})
    nlp.add_pipe("parser", first=True)
    assert list(questions(nlp)[0].spans) == ["triggers"]


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_a_callers_autocast_changes_no_event(trained, trained_ot, dtype):
    def found():
        docs = [*trained_ot.pipe(questions(trained_ot)), *trained.pipe(inputs(trained))]
        return list(map(get_stored_events, docs))

    with torch.autocast("cpu", dtype):
        under_autocast = found()
    assert under_autocast == found()
