from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from support import gold_docs, record

from spacy_eae.events.stored import Mention
from spacy_eae.events.triggers import get_gold_triggers
from spacy_eae.scoring.arguments import Tally, score_docs
from spacy_eae.scoring.triggers import score_triggers

TEXT = "Rebels opened fire on the old town at dawn."
RANGES = st.sets(st.tuples(st.integers(0, 12), st.integers(1, 5)), min_size=1, max_size=7)


def test_an_argument_needs_its_role_and_one_gold_span_is_earned_once(nlp):
    gold = [("Attacker", "Rebels"), ("Target", "the old town")]
    predicted = [("Target", "Rebels"), ("Target", "old"), ("Target", "town")]
    docs = gold_docs(nlp, [record(TEXT, ("Attack", "fire", *side)) for side in (gold, predicted)])
    scores = score_docs([docs])
    assert [scores[f"arg_c_overlap_{key}"] for key in ("gold", "predicted", "correct")] == [2, 3, 1]
    assert scores["arg_c_f"] == 0


def test_a_trigger_may_be_shorter(nlp):
    gold, found = gold_docs(nlp, [record(TEXT, ("Attack", w)) for w in ("opened fire", "fire")])
    scores = score_triggers([(gold, get_gold_triggers(found))])
    assert (scores["trigger_c_f"], scores["trigger_c_overlap_f"]) == (0, 1)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(RANGES, RANGES)
def test_as_many_pairs_count_as_the_best_matching_has(left, right):
    gold, predicted = ([Mention(at, at + n, "A") for at, n in side] for side in (left, right))
    overlaps = [[g.start < p.end and p.start < g.end for p in predicted] for g in gold]
    best = zip(*linear_sum_assignment(overlaps, maximize=True), strict=True)
    (tally := Tally()).add_overlaps(gold, predicted)
    assert tally.correct == sum(overlaps[row][column] for row, column in best)
