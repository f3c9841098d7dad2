import spacy
import torch
from support import HMP, answers, inputs, record

from spacy_eae.components.hmp.nn.spans import decode_several
from spacy_eae.components.hmp.same_trigger import choose_distinct_arguments
from spacy_eae.events.stored import Mention

DRUG, OTHER_DRUG = Mention(0, 1, "Cause", 0.99), Mention(2, 3, "Cause", 0.4)
A, B = Mention(4, 5, "Theme", 0.9), Mention(6, 7, "Theme", 0.8)


def test_a_repeat_takes_the_best_runner_up_that_makes_it_new():
    slots, taken = [[DRUG, OTHER_DRUG], [A, B]], set()
    found = [choose_distinct_arguments(slots, taken) for _ in range(4)]
    assert found == [[DRUG, A], [DRUG, B], [OTHER_DRUG, A], [DRUG, A]]


def test_a_runner_up_is_not_one_that_another_slot_holds():
    slots, taken = [[A, B], [B, A]], set()
    assert [choose_distinct_arguments(slots, taken) for _ in range(2)] == [[A, B], [A, B]]


def test_runners_up_lie_outside_better_spans_and_run_out():
    words = torch.tensor([[[1, 2], [2, 3], [3, 4]]])
    start, end = torch.tensor([[0.0, 5, 4, 1, 0]]), torch.tensor([[0.0, 0, 4, 5, 1]])
    first, last, score = decode_several(start, end, words, torch.tensor([[2]]), 3)
    assert (first[0, :2].tolist(), last[0, :2].tolist()) == ([0, 2], [1, 2])
    assert score[0, 0] > score[0, 1] > 0.5 and score[0, 2] == -1


def test_the_setting_changes_only_events_that_would_repeat(saved):
    nlp = spacy.load(saved, config={f"components.{HMP}.threshold": 0.0})
    pipe = nlp.get_pipe(HMP)
    # Without their row vectors, twins answer alike.
    pipe.network.row_vectors.weight.data.zero_()
    twins = record("Rebels shelled the town and the port.", *[("Attack", "shelled")] * 3)
    (alike,) = answers(nlp.pipe(inputs(nlp, [twins])))
    pipe.distinct_events = True
    (distinct,) = answers(nlp.pipe(inputs(nlp, [twins])))
    assert alike == [distinct[0]] * 3
    assert len(set(map(str, distinct))) == 3
