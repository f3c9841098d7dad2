import itertools
import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from spacy_eae.components.hmp.nn.spans import (
    RoleGold,
    average_spans,
    compute_span_loss,
    decode_spans,
    match_spans,
    propose_spans,
)


def test_a_proposal_never_ends_before_it_starts():
    start, end = torch.tensor([[0.0, 0, 5, 0]]), torch.tensor([[9.0, 9, 0, 1]])
    assert propose_spans(start, end).tolist() == [[2, 3]]


def test_matching_is_by_role_and_pads_with_no_span():
    proposals = torch.tensor([[9, 11], [0, 0], [3, 4], [9, 10], [3, 4]])
    roles = [
        RoleGold([0, 1, 2], [(3, 5), (9, 10)]),
        RoleGold([3], [(2, 3), (8, 9)]),
        RoleGold([4], []),
    ]
    targets, known = match_spans(proposals, roles)
    assert targets.tolist() == [[9, 10], [0, 0], [3, 5], [8, 9], [0, 0]]
    assert known.all()


def test_free_slots_of_a_role_with_misaligned_gold_do_not_count():
    roles = [RoleGold([0, 1], [(3, 4)], complete=False)]
    assert match_spans(torch.tensor([[0, 0], [3, 4]]), roles)[1].tolist() == [False, True]


@given(st.data())
def test_matching_has_the_least_cost_of_all_assignments(data):
    span = st.tuples(st.integers(1, 20), st.integers(1, 20))
    proposals = torch.tensor(data.draw(st.lists(span, min_size=1, max_size=4)))
    gold = data.draw(st.lists(span, max_size=5))
    targets, _ = match_spans(proposals, [RoleGold(list(range(len(proposals))), gold)])
    padded = gold + [(0, 0)] * (len(proposals) - len(gold))
    options = [list(option) for option in itertools.permutations(padded, len(proposals))]
    assert [tuple(target) for target in targets.tolist()] in options
    least = min((torch.tensor(option) - proposals).abs().sum() for option in options)
    assert (targets - proposals).abs().sum() == least


def test_the_span_loss_averages_start_and_end():
    start, end = torch.tensor([[0.5, 0.25, 0.25]]).log(), torch.tensor([[0.25, 0.25, 0.5]]).log()
    assert compute_span_loss(start, end, torch.tensor([[1, 2]])) == pytest.approx(1.5 * math.log(2))


def test_an_arguments_vector_stops_at_its_last_piece():
    text = torch.tensor([[1.0, 2, 4, 8], [16, 32, 64, 128]])[..., None]
    spans = torch.tensor([[1, 3], [0, 0], [2, 2], [0, 3]])
    assert average_spans(text, torch.tensor([0, 1, 1, 0]), spans)[:, 0].tolist() == [3, 16, 64, 1]


@pytest.mark.parametrize("max_span", [1, 2, 10])
def test_decoding_finds_the_best_run_of_whole_words(max_span):
    torch.manual_seed(0)
    start, end = torch.randn(2, 30, 9)
    words = [(1, 3), (4, 5), (6, 7), (7, 8)]
    padded = torch.tensor([*words, (0, 0)]).expand(30, -1, -1)
    limits = torch.tensor([max_span, 3] * 15)
    first, last, score = decode_spans(start, end, padded, limits[:, None])
    for slot in range(30):
        best, i, j = max(
            (start[slot, words[i][0]] + end[slot, words[j][1]], i, j)
            for i, j in itertools.combinations_with_replacement(range(4), 2)
            if j - i < limits[slot]
        )
        assert (first[slot], last[slot]) == (i, j)
        assert (score[slot] > 0.5) == (best > start[slot, 0] + end[slot, 0])


def test_a_word_cost_favours_the_shorter_run_and_is_no_part_of_its_score():
    start, end = torch.tensor([[0.0, 2.5, 2, 0]]), torch.tensor([[0.0, 0, 0, 2]])
    words, limits = torch.tensor([[(1, 2), (2, 3)]]), torch.tensor([[2]])
    assert decode_spans(start, end, words, limits)[0] == 0
    first, _, score = decode_spans(start, end, words, limits, word_cost=1.0)
    assert first == 1 and score == torch.tensor(2.0).sigmoid()
