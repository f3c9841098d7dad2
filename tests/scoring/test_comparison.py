import json

import numpy
import pytest
from scipy.stats import bootstrap
from support import NAMED, write_jsonl

from spacy_eae.scoring.arguments import Tally
from spacy_eae.scoring.comparison import compare, compute_f1, judge_comparison


def system(skill, seed, documents=200):
    """(1, documents, 3): three gold arguments and three guesses in each document."""
    correct = numpy.random.default_rng(seed).binomial(3, skill, documents)
    return numpy.stack([correct * 0 + 3, correct * 0 + 3, correct], 1)[None].astype(float)


@pytest.mark.parametrize("totals", [(10, 8, 5), (0, 0, 0), (3, 0, 0), (0, 2, 0), (4, 1, 2)])
def test_f1_is_the_scorers(totals):
    assert compute_f1(numpy.array(totals)) == pytest.approx(Tally(*totals).scores()["f"])


def test_the_interval_is_scipys_paired_bootstrap():
    ours, theirs = system(0.6, 1), system(0.5, 2)
    expected = bootstrap(
        (ours[0, :, 2] / 3, theirs[0, :, 2] / 3),
        lambda a, b, axis: (a - b).mean(axis),
        paired=True,
        method="percentile",
        rng=0,
    ).confidence_interval
    found = compare(ours, theirs)
    assert (found["low"], found["high"]) == pytest.approx(tuple(expected), abs=0.003)
    assert (judge_comparison(found), judge_comparison(compare(theirs, ours))) == ("better", "worse")


def test_pairing_finds_a_lead_that_is_small_beside_the_documents_spread():
    theirs = system(0.5, 0)
    ours = theirs.copy()
    ours[0, numpy.flatnonzero(theirs[0, :, 2] < 3)[:8], 2] += 1
    assert judge_comparison(compare(ours, theirs)) == "better"
    assert judge_comparison(compare(ours[:, ::-1], theirs)) == "within noise"


def test_a_lead_that_one_seed_of_three_makes_is_within_noise():
    theirs = numpy.concatenate([system(0.5, seed) for seed in range(3)])
    ours = numpy.concatenate([system(0.9, 0), theirs[1:]])
    found = compare(ours, theirs)
    assert found["difference"] > 0.1 and judge_comparison(found) == "within noise"


def test_score_against_another_file(run, tmp_path):
    write_jsonl(tmp_path / "other.jsonl", [*NAMED[:0:-1], NAMED[0] | {"events": []}])
    command = "score gold.jsonl gold.jsonl --against other.jsonl"
    scores = json.loads(run(f"{command} --json"))
    arg_c = scores["against"]["arg_c"]
    assert (arg_c["f"], arg_c["other_f"]) == pytest.approx((scores["arg_c_f"], 6 / 7))
    assert arg_c["low"] == 0 < arg_c["difference"] < arg_c["high"]
    assert "Arg-C 100.0 85.7 +14.3 +0.0 to" in " ".join(run(command).split())
    assert "against" not in json.loads(run("score gold.jsonl gold.jsonl --json"))


def test_score_against_refuses_what_it_cannot_compare(run, tmp_path):
    write_jsonl(tmp_path / "one.jsonl", NAMED[:1])
    assert "one.jsonl: the gold file's document 'd1' is missing" in run(
        "score gold.jsonl gold.jsonl --against one.jsonl"
    )
    assert "needs several annotated documents" in run(
        "score one.jsonl one.jsonl --against one.jsonl"
    )
    assert "also an input" in run(
        "score gold.jsonl gold.jsonl --against one.jsonl --output one.jsonl"
    )
