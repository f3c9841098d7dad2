"""Setting an ontology on a trained extractor, and reading paragraphs."""

import pytest
import spacy
from scipy.special import expit, logit
from spacy.tokens import Span
from support import HMP, examples, record, write_jsonl

from spacy_eae.components.hmp.vectors import get_prototypes
from spacy_eae.inspection.prototypes import survey_prototypes

TEXT = "Rebels shelled the town"


def test_new_roles_leave_the_prototypes_to_their_own_roles(saved, tmp_path):
    nlp = spacy.load(saved)
    before = get_prototypes(nlp.get_pipe(HMP))
    nlp.get_pipe(HMP).set_ontology({"Siege": {"roles": ["Army", "Target"]}})
    nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    after = get_prototypes(nlp.get_pipe(HMP))
    assert nlp.get_pipe(HMP).labels == ("Siege",)
    assert list(after) == list(before) and (after["Target"] == before["Target"]).all()
    siege = record(TEXT, ("Siege", "shelled", ("Army", "Rebels"), ("Target", "the town")))
    write_jsonl(path := tmp_path / "a.jsonl", [siege])
    assert list(survey_prototypes(nlp, path, None, None, 10).arguments) == ["Target"]
    data = examples(nlp, [siege])
    losses = [nlp.update(data)[HMP] for _ in range(5)]
    assert losses[-1] < losses[0]


def test_no_argument_crosses_a_blank_line(saved):
    nlp = spacy.load(saved, config={f"components.{HMP}.threshold": 0.0})

    def find_targets(text):
        return [a.span.text for a in find_arguments(nlp, text) if a.role == "Target"]

    nlp.get_pipe(HMP).set_ontology({"Attack": {"max_span": 10}})
    assert find_targets("Rebels shelled the\ntown on Monday.") == ["the\ntown"]
    (target,) = find_targets("Rebels shelled the\n\ntown on Monday.")
    assert "\n" not in target


def test_calibration_shifts_a_types_scores_until_the_type_changes(saved):
    pipe = (nlp := spacy.load(saved)).get_pipe(HMP)
    pipe.threshold = 0.0
    before = [expit(logit(a.score) - 12) for a in find_arguments(nlp)]
    pipe.cfg["calibration"] = {"Attack": {"offset": -12.0}}
    pipe.set_ontology({"Attack": None})
    assert [a.score for a in find_arguments(nlp)] == pytest.approx(before, abs=0.02)
    pipe.set_ontology({"Attack": {"roles": ["Target"]}})
    assert before and pipe.cfg["calibration"] == {}


def find_arguments(nlp, text=TEXT):
    doc = nlp.make_doc(text)
    doc._.triggers = [Span(doc, 1, 2, label="Attack")]
    return nlp(doc)._.events[0].arguments
