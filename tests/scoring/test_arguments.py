import pytest
from spacy.tokens import Doc
from support import gold_docs, record

from spacy_eae.errors import EAEWarning
from spacy_eae.events.stored import get_stored_events, store_events
from spacy_eae.scoring.arguments import score_docs

TEXT = "Rebels shelled the town with mortars. Police arrested Ana. Bo fled and Cy died."


def score(nlp, gold, predicted):
    return score_docs([gold_docs(nlp, [record(TEXT, *gold), record(TEXT, *predicted)])])


def counts(scores, prefix=""):
    return tuple(scores[prefix + key] for key in ("correct", "predicted", "gold"))


def test_a_worked_count_with_a_missed_a_spurious_and_a_mistyped_trigger(nlp):
    gold = [
        ("Attack", "shelled", ("Attacker", "Rebels"), ("Target", "the town"), ("Tool", "mortars")),
        ("Arrest", "arrested", ("Authority", "Police"), ("Suspect", "Ana")),
        ("Die", "died", ("Victim", "Cy"), ("Killer", "Rebels")),  # missed
    ]
    predicted = [
        # Right; right span with the wrong role; wrong span.
        ("Attack", "shelled", ("Attacker", "Rebels"), ("Target", "mortars"), ("Target", "town")),
        ("Attack", "arrested", ("Suspect", "Ana")),  # mistyped
        ("Move", "fled", ("Mover", "Bo")),  # spurious
    ]
    scores = score(nlp, gold, predicted)
    assert counts(scores, "arg_i_") == (2, 5, 7)
    assert counts(scores, "arg_c_") == (1, 5, 7)
    assert [scores[f"arg_i_{k}"] for k in "prf"] == pytest.approx([2 / 5, 2 / 7, 1 / 3])
    assert [scores[f"arg_c_{k}"] for k in "prf"] == pytest.approx([1 / 5, 1 / 7, 1 / 6])
    assert {name: counts(row) for name, row in scores["arg_c_per_type"].items()} == {
        "Arrest": (0, 0, 2),
        "Attack": (1, 4, 3),
        "Die": (0, 0, 2),
        "Move": (0, 1, 0),
    }
    assert counts(scores["arg_c_per_role"]["Target"]) == (0, 2, 1)
    assert {name: counts(row) for name, row in scores["arg_c_per_distance"].items()} == {
        "-2": (0, 0, 1),
        "0": (1, 5, 6),
    }


def test_repeats_count_as_the_papers_count_them(nlp):
    rebels, police = ("Attacker", "Rebels"), ("Attacker", "Police")
    gold = [("Attack", "shelled", rebels, rebels, ("Target", "Rebels"))]
    scores = score(nlp, gold, [("Attack", "shelled", rebels, police, police, ("Target", "Bo"))])
    assert counts(scores, "arg_c_") == (2, 3, 3)
    assert counts(scores, "arg_i_") == (1, 3, 1)
    assert score(nlp, gold, gold)["arg_c_f"] == 1.0


def test_events_on_one_trigger_are_paired_for_the_best_match(nlp):
    def attack(*names):
        return ("Attack", "shelled", *(("Attacker", name) for name in names))

    # Taking the first gold event's best partner first would earn 2, not 3.
    gold = [attack("Rebels", "Police", "Cy"), attack("Rebels", "Police")]
    scores = score(nlp, gold, [attack("Rebels", "Police"), attack("Cy"), attack("Bo")])
    assert counts(scores, "arg_c_") == (3, 4, 5)


def test_gold_inside_a_token_stays_a_miss(nlp):
    gold = record(TEXT, ("Attack", "shelled", ("Attacker", "Rebels")))
    (predicted,) = gold_docs(nlp, [gold])
    gold["events"][0]["arguments"][0].update(end=5, text="Rebel")
    with pytest.warns(EAEWarning):
        (doc,) = gold_docs(nlp, [gold])
    assert counts(score_docs([(doc, predicted)]), "arg_c_") == (0, 1, 1)


def test_head_match_compares_the_roots_of_spans(nlp):
    text = "Rebels shelled the town"
    gold, predicted = gold_docs(
        nlp,
        [
            record(text, ("Attack", "shelled", ("Attacker", "Rebels"), ("Target", "the town"))),
            record(text, ("Attack", "shelled", ("Tool", "Rebels"), ("Target", "town"))),
        ],
    )
    assert score_docs([(gold, predicted)])["head_c_f"] is None
    parsed = Doc(nlp.vocab, text.split(), heads=[1, 1, 3, 1], deps=["s", "ROOT", "d", "o"])
    store_events(parsed, get_stored_events(gold))
    scores = score_docs([(parsed, predicted)])
    assert (scores["arg_c_f"], scores["head_c_f"], scores["head_i_f"]) == (0.0, 0.5, 1.0)


def test_unannotated_gold_is_skipped_and_unannotated_predictions_miss(nlp):
    (doc,) = gold_docs(nlp, [record(TEXT, ("Die", "died", ("Victim", "Cy")))])
    assert set(score_docs([(nlp(TEXT), doc)]).values()) == {None}
    assert counts(score_docs([(doc, nlp(TEXT))]), "arg_c_") == (0, 0, 1)


def test_an_empty_doc_scores_zero(nlp):
    (doc,) = gold_docs(nlp, [record("")])
    assert score_docs([(doc, doc)])["arg_c_f"] == 0.0


def test_the_rams_metric_counts_multisets_and_ignores_the_event_type(nlp):
    ana, rebels = ("Suspect", "Ana"), ("Attacker", "Rebels")
    gold = [("Arrest", "arrested", ana, ana, ("Authority", "Police"), rebels)]
    predicted = [("Other", "arrested", ana, rebels, rebels, ("Suspect", "Bo"), ("Suspect", "Cy"))]
    scores = score(nlp, gold, predicted)
    assert counts(scores, "rams_") == (2, 5, 4)
    assert [scores[f"rams_{k}"] for k in "prf"] == pytest.approx([2 / 5, 2 / 4, 4 / 9])
    by_distance = {name: counts(row) for name, row in scores["rams_per_distance"].items()}
    assert by_distance == {"-1": (1, 2, 1), "0": (1, 1, 3), "1": (0, 2, 0)}
    assert scores["candidate_recall"] is None and scores["kept_share"] is None
