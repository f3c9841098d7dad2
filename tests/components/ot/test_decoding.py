from collections import Counter

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_eae.components.ot.decoding import decode_roles


def roles(scores, room=None, threshold=0.0, extra=1.0):
    return [link[:2] for link in decode_roles(numpy.log(scores), room, threshold, extra)]


def test_standard_decoding_takes_the_best_role_that_reaches_the_threshold():
    scores = [[0.01, 0.6, 0.39], [0.01, 0.7, 0.29], [0.8, 0.05, 0.15]]
    assert roles(scores) == [(0, 1), (1, 1), (2, 2)]
    assert roles(scores, threshold=0.3) == [(0, 1), (1, 1)]
    assert roles(scores, threshold=0.3, extra=0.1) == [(0, 1), (0, 2), (1, 1)]


def test_a_foreign_role_is_masked_before_the_choice():
    (link,) = decode_roles(numpy.log([[0.05, 0.8, 0.15]]), {2: 1}, 0.5, 0.5)
    assert link == (0, 2, pytest.approx(0.75))
    assert roles([[0.05, 0.8, 0.15]], {}) == []


def test_a_full_role_passes_a_candidate_on_to_its_next():
    scores = [[0.01, 0.6, 0.39], [0.01, 0.55, 0.04]]
    assert roles(scores, {1: 1, 2: 1}) == [(0, 2), (1, 1)]
    assert roles(scores, {1: 2, 2: 1}) == [(0, 1), (1, 1)]
    assert roles(scores, {1: 1, 2: 1}, threshold=0.5) == [(1, 1)]


@given(st.integers(0, 999), st.dictionaries(st.integers(1, 5), st.integers(1, 2)), st.floats(0, 1))
def test_constrained_decoding_keeps_to_roles_counts_and_threshold(seed, room, threshold):
    logits = numpy.random.default_rng(seed).normal(size=(1 + seed % 7, 6)) * 3
    links = decode_roles(logits, room, threshold, 0.1)
    assert Counter(link.role for link in links) <= Counter(room)
    assert all(threshold - 1e-12 <= link.score <= 1 for link in links)
    assert len(links) >= min(len(logits), sum(room.values())) or threshold > 0
