from pathlib import Path

import numpy
import pytest
import torch
from support import HMP, RECORDS, examples, gold_docs, record, untrained, write_jsonl

from spacy_eae.components.hmp.nn.spans import average_spans
from spacy_eae.components.hmp.slots import align_to_pieces
from spacy_eae.components.hmp.vectors import ArgumentVector, encode_arguments
from spacy_eae.events.stored import get_stored_events
from spacy_eae.inspection.prototypes import Survey
from spacy_eae.viz.plots import project_to_sphere


def test_plot_draws_and_lists_the_most_frequent_role(run, saved):
    printed = run(f"plot {saved} gold.jsonl out/p.PNG")
    assert Path("out/p.PNG").read_bytes().startswith(b"\x89PNG")
    assert printed.startswith("Attacker: 4 arguments\n  Prototype 1: ")
    assert all(repr(text) in printed for text in ("Rebels", "gunmen", "Pirates", "smugglers"))
    assert "12 arguments of 5 roles, in 5 events" in printed


def test_plot_keeps_to_a_type_a_role_and_a_limit_in_any_letter_case(run, saved):
    printed = run(f"plot {saved} gold.jsonl p.pdf --type attack --role TOOL --limit 1")
    assert printed.startswith("Tool: 1 arguments") and "Raise --limit" in printed
    assert "3 arguments of 3 roles, in 1 events" in printed


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("gold.jsonl p.txt", "must end in .png, .svg or .pdf"),
        ("gold.jsonl p.png --type Atack", "'Atack' is no event type of this model. Did you mean A"),
        ("gold.jsonl p.png --type Arrest --role Tool", "'Tool' is no role in 'Arrest'"),
        ("gold.jsonl p.png --role Suspect --limit 1", "found no Suspect in an event of a type"),
        ("bare.jsonl p.png", "bare.jsonl: found no argument"),
    ],
)
def test_errors_are_one_message_and_leave_no_file(run, saved, arguments, message):
    write_jsonl(Path("bare.jsonl"), [{"text": "Nothing here."}])
    assert message in run(f"plot {saved} {arguments}")
    assert not list(Path().glob("*p.*"))


def test_only_hmp_has_prototypes(run, saved_ot):
    assert "Only hmp_argument_extractor" in run(f"plot {saved_ot} gold.jsonl p.png")


def test_odd_names_stay_text_and_unread_arguments_are_counted(run, encoder):
    role, text = r"_$\bad{$", "Rebels \x1b[2J shelled it. " + "Then more. " * 30 + "Ana left."
    near, far = (role, "Rebels \x1b[2J"), (role, "Ana")
    nlp = untrained(encoder, prototypes={"per_role": 1})
    nlp.initialize(lambda: examples(nlp, [record(text, ("Attack", "shelled", near))]))
    nlp.to_disk("odd")
    write_jsonl(Path("odd.jsonl"), [record(text, ("Attack", "shelled", near, far))])
    printed = run("plot odd odd.jsonl p.svg")
    assert "\x1b" not in printed and "1 more lie outside their window" in printed
    assert f"{role} (1)" in Path("p.svg").read_text(encoding="utf-8")


def test_a_vector_is_the_one_that_training_pulls_to_a_prototype(trained):
    pipe, (doc,) = trained.get_pipe(HMP), gold_docs(trained, RECORDS[:1])
    (event,) = get_stored_events(doc)
    (window,) = pipe.make_window_cutter(True)(0, doc, [event.trigger])
    spans = torch.tensor([span for _, span in align_to_pieces(window, event.arguments)])
    means = average_spans(pipe.model.predict([window]).output.text, spans[:, 0] * 0, spans)
    found = list(encode_arguments(pipe, [(doc, [event])]))
    assert [one.text for one in found] == ["Rebels", "the town", "mortars"]
    expected = torch.nn.functional.normalize(means)
    numpy.testing.assert_allclose([one.vector for one in found], expected, atol=1e-5)


def test_a_prototype_holds_the_arguments_nearest_to_it():
    vectors = {"b": (0.9, 0.1), "a": (1, 0), "c": (0.5, 0.9)}
    arguments = [ArgumentVector("R", text, numpy.array(vectors[text])) for text in "baca"]
    prototypes = numpy.array([(1, 0), (0.6, 0.8), (-1, 0)])
    clusters = Survey({"R": prototypes}, {"R": arguments}, 1, 0).clusters("R")
    assert clusters == [(3, 0.6, ["a", "b"]), (1, 0.6, ["c"]), (0, -0.6, [])]


@pytest.mark.parametrize("count", [1, 2, 3])
def test_the_sphere_keeps_the_angles_of_up_to_three_vectors(count):
    vectors = numpy.random.default_rng(0).normal(size=(count, 9))
    vectors /= numpy.linalg.norm(vectors, axis=1, keepdims=True)
    points = project_to_sphere(vectors)
    assert points.shape == (count, 3)
    numpy.testing.assert_allclose(points @ points.T, vectors @ vectors.T, atol=1e-9)
