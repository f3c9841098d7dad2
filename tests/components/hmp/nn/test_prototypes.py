import itertools
import math

import ot
import pytest
import torch
from scipy.stats import spearmanr
from torch.nn import functional as F

from spacy_eae.components.hmp.model import make_prototype_settings
from spacy_eae.components.hmp.nn import sphere
from spacy_eae.components.hmp.nn.batch import Output
from spacy_eae.components.hmp.nn.objective import compute_loss
from spacy_eae.components.hmp.nn.prototypes import Assignment, Prototypes
from spacy_eae.components.hmp.nn.spans import RoleGold
from spacy_eae.components.transport import solve_balanced


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


def on_axes(**settings):
    """Two classes, each with two prototypes: the four axes."""
    prototypes = Prototypes(2, 4, make_prototype_settings(per_role=2, **settings))
    prototypes.vectors.copy_(torch.eye(4).view(2, 2, 4))
    return prototypes


def test_plans_meet_their_marginals_and_equal_pots_plain_solver():
    cost = torch.rand(3, 12, 3)
    sizes = [12, 5, 1]
    present = torch.arange(12) < torch.tensor(sizes)[:, None]
    plans = solve_balanced(cost, present, 0.05, 500)
    torch.testing.assert_close(plans.sum(2), present.float(), atol=1e-3, rtol=0)
    for plan, problem, n in zip(plans, cost, sizes, strict=True):
        shares = torch.full((3,), n / 3)
        torch.testing.assert_close(plan.sum(0), shares, atol=1e-3, rtol=0)
        plain = ot.sinkhorn(torch.ones(n), shares, problem[:n], 0.05, "sinkhorn_log", warn=False)
        torch.testing.assert_close(plan[:n], plain, atol=1e-3, rtol=0)


def test_plans_stay_finite_at_the_papers_epsilon():
    plans = solve_balanced(2 * torch.rand(1, 9, 3), torch.ones(1, 9, dtype=torch.bool), 0.001, 1000)
    torch.testing.assert_close(plans.sum(1), torch.full((1, 3), 3.0), atol=0.01, rtol=0)


@pytest.mark.parametrize("classes, per_role, width", [(12, 3, 64), (2, 1, 8), (5, 2, 768)])
def test_without_a_prior_the_classes_form_a_simplex(classes, per_role, width):
    prototypes = Prototypes(classes, width, make_prototype_settings(per_role=per_role))
    prototypes.place(None)
    similar = sphere.compute_cosines(prototypes.vectors)
    torch.testing.assert_close(prototypes.vectors.norm(dim=2), torch.ones(classes, per_role))
    assert sphere.compute_inter_loss(similar) == pytest.approx(-1 / (classes - 1), abs=0.005)
    assert sphere.compute_intra_loss(similar) < 1e-3


def test_the_prior_orders_every_class_not_just_the_first():
    meanings = torch.randn(24, 8)
    prototypes = Prototypes(24, 64, make_prototype_settings())
    prototypes.place(meanings)
    between = sphere.compute_cosines(prototypes.vectors).mean((1, 3))
    wanted = F.normalize(meanings) @ F.normalize(meanings).T
    for classes in (range(8), range(8, 16), range(16, 24)):
        i, j = torch.tensor(list(itertools.combinations(classes, 2))).T
        assert spearmanr(between[i, j], wanted[i, j]).statistic > 0.7
    assert between.fill_diagonal_(-1).max() < 0.8


def test_the_three_losses_equal_their_equations():
    vectors, meanings = F.normalize(torch.randn(4, 2, 5), dim=2), F.normalize(torch.randn(4, 3))
    each = list(itertools.product(range(4), range(2)))
    inter = sum(max(vectors[p] @ vectors[q] for q in each if q[0] != p[0]) for p in each) / 8
    intra = sum(1 - own[0] @ own[1] for own in vectors) / 4
    means, rank = vectors.mean(1), 0
    for i, j, k in itertools.permutations(range(4), 3):
        chance = torch.sigmoid(means[i] @ means[j] - means[i] @ means[k])
        closer = meanings[i] @ meanings[j] >= meanings[i] @ meanings[k]
        rank -= (chance if closer else 1 - chance).log() / 24
    similar = sphere.compute_cosines(vectors)
    torch.testing.assert_close(sphere.compute_inter_loss(similar), inter)
    torch.testing.assert_close(sphere.compute_intra_loss(similar), intra)
    torch.testing.assert_close(
        sphere.compute_rank_loss(similar, *sphere.rank_meanings(meanings)), rank
    )


def test_assignment_shares_a_roles_arguments_evenly():
    # All four are nearer prototype 2; the two that are least so go to prototype 3.
    arguments = torch.tensor([[0, 0, 1, lean] for lean in (0.0, 0.8, 0.1, 0.9)])
    assert on_axes().assign(arguments, torch.ones(4, dtype=torch.long)).tolist() == [2, 3, 2, 3]


def test_the_queue_lets_a_lone_argument_find_its_prototype():
    prototypes, role = on_axes(queue_size=8, ema_rate=1.0), torch.tensor([1])
    kinds = torch.tensor([[0, 0, 1, 0.2], [0, 0, 0.2, 1]])
    chosen = []
    for kind in kinds.repeat(10, 1).split(1):
        chosen += prototypes.assign(kind, role).tolist()
        prototypes.pending.append(Assignment(kind, torch.tensor(chosen[-1:])))
        prototypes.step()
    assert chosen[2:] == [2, 3] * 9
    assert len(prototypes.recent[1]) == 8


@pytest.mark.parametrize("assignment, compactness", [(1, 0.1), (0, 1), (1, 0)])
def test_l_a_and_l_c(assignment, compactness):
    prototypes = on_axes(assignment_weight=assignment, compactness_weight=compactness)
    loss = prototypes.loss(torch.tensor([[3.0, 0, 4, 0]]), torch.tensor([2]))
    l_a = math.log(math.exp(0.6) + math.exp(0.8) + 2) - 0.8
    assert loss == pytest.approx(assignment * l_a + compactness * 0.2**2, rel=1e-5)


@pytest.mark.parametrize("rate", [0.9, 1.0])
def test_the_moving_average_follows_arguments_near_the_right_class(rate):
    prototypes = on_axes(ema_rate=rate)
    prototypes.follow(torch.tensor([[0, 0, 3.0, 4], [5, 0, 0, 1]]), torch.tensor([2, 3]))
    expected = torch.eye(4)
    expected[2] = F.normalize(
        rate * expected[2] + (1 - rate) * torch.tensor([0, 0, 0.6, 0.8]), dim=0
    )
    torch.testing.assert_close(prototypes.vectors.flatten(0, 1), expected)


def test_a_temperature_sharpens_l_a():
    prototypes = on_axes(temperature=0.2, compactness_weight=0)
    loss = prototypes.loss(torch.tensor([[3.0, 0, 4, 0]]), torch.tensor([2]))
    assert loss == pytest.approx(math.log(math.exp(3) + math.exp(4) + 2) - 4, rel=1e-5)


@pytest.mark.parametrize("follow_all", [False, True])
def test_prototypes_part_only_if_they_follow_arguments_nearest_another_class(follow_all):
    prototypes = Prototypes(2, 4, make_prototype_settings(per_role=2, follow_all=follow_all))
    placed = torch.tensor([[[1, 0, 0, 0]] * 2, [[0, 1, 0.001, 0], [0, 1, 0, 0.001]]])
    prototypes.vectors.copy_(F.normalize(placed, dim=2))
    kinds, role = torch.tensor([[1.0, 0, 1, 0], [1, 0, 0, 1]]), torch.tensor([1, 1])
    for _ in range(60):
        prototypes.pending.append(Assignment(kinds, prototypes.assign(kinds, role)))
        prototypes.step()
    first, second = prototypes.vectors[1]
    assert first @ second == pytest.approx(0.5 if follow_all else 1, abs=0.01)


@pytest.mark.parametrize("gold_spans, piece", [(False, 0), (True, 2)])
def test_a_missed_argument_is_read_at_its_gold_span_or_at_no_span(gold_spans, piece):
    prototypes = on_axes(gold_spans=gold_spans, follow_all=True, ema_rate=0.0)
    nothing = torch.tensor([[9.0, 0, 0, 0]])
    text = F.normalize(torch.rand(1, 4, 4), dim=2)
    gold, window, role = [RoleGold([0], [(2, 3)])], torch.tensor([0]), torch.tensor([1])
    loss = compute_loss(Output(nothing, nothing, text), gold, window, role, prototypes)
    prototypes.follow(*loss.assignment)
    assert (prototypes.vectors[1] @ text[0, piece]).max() == pytest.approx(1)
