from support import gold_docs, record

from spacy_eae.events.triggers import get_gold_triggers
from spacy_eae.scoring.triggers import score_triggers

TEXT = "They raided it, opened fire, fled and were held."


def test_identification_needs_the_span_and_classification_the_type_too(nlp):
    gold = record(
        TEXT,
        ("Attack", "raided"),
        ("Attack", "raided"),
        ("Attack", "opened fire"),
        ("Jail", "held"),
    )
    guess = record(TEXT, ("Attack", "raided"), ("Attack", "fire"), ("Go", "fled"), ("Go", "held"))
    gold, guess, unannotated = gold_docs(nlp, [gold, guess, {"text": TEXT}])
    scores = score_triggers(
        [(gold, get_gold_triggers(guess)), (unannotated, get_gold_triggers(guess))]
    )
    assert (scores["trigger_i_p"], scores["trigger_i_r"]) == (2 / 4, 2 / 3)
    assert (scores["trigger_c_p"], scores["trigger_c_r"]) == (1 / 4, 1 / 3)
    assert {name: row["f"] for name, row in scores["trigger_c_per_type"].items()} == {
        "Attack": 0.5,
        "Go": 0,
        "Jail": 0,
    }
    assert set(score_triggers([(unannotated, [])]).values()) == {None}
