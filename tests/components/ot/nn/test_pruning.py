from dataclasses import replace

import networkx
import numpy
import ot
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.utils.rnn import pad_sequence

from spacy_eae.components.ot.model import make_pruning_settings
from spacy_eae.components.ot.nn import trees
from spacy_eae.components.ot.nn.pruning import Forest, prune
from spacy_eae.components.transport import find_best_columns, solve

PAPER = make_pruning_settings()
ABLATIONS = ("prune", "transport", "syntax", "semantics", "path_anchors")


@st.composite
def pairs(draw, most=30):
    """A tree in any word order, its trigger and candidate, and a state for each word."""
    size = draw(st.integers(1, most))
    order = draw(st.permutations(range(size)))
    parents = [order[0]] * size
    for i in range(1, size):
        parents[order[i]] = order[draw(st.integers(max(0, i - 4), i - 1))]
    word = st.integers(0, size - 1)
    states = torch.randn(size, 6, generator=torch.Generator().manual_seed(draw(word)))
    return parents, draw(word), draw(word), states


def pruned(batch, settings=PAPER):
    """The words on the path and the words kept, for each pair."""
    sizes = torch.tensor([len(pair[0]) for pair in batch])
    starts, owners = sizes.cumsum(0) - sizes, torch.arange(len(batch)).repeat_interleave(sizes)
    parents, triggers, candidates, states = zip(*batch, strict=True)
    forest = Forest(
        torch.tensor(sum(parents, [])) + starts[owners],
        owners,
        torch.tensor(triggers) + starts,
        torch.tensor(candidates) + starts,
    )
    _, *masks = prune(forest, torch.cat(states), settings)
    sets = [[set(m.nonzero()[:, 0].tolist()) for m in mask.split(sizes.tolist())] for mask in masks]
    return list(zip(*sets, strict=True))


def graph_of(parents):
    return networkx.Graph(enumerate(parents))


def by_the_paper(parents, trigger, candidate, states, settings):
    """Section 2.2, a word at a time, with POT's plain solver."""
    graph = graph_of(parents)
    path = networkx.shortest_path(graph, trigger, candidate)
    anchors = path if settings.path_anchors else sorted({trigger, candidate})
    others = sorted(set(graph) - set(anchors))
    if not others:
        return set(path)
    distance = networkx.multi_source_dijkstra_path_length(graph, {trigger, candidate})
    rows = torch.tensor([distance[word] for word in others]).double()
    columns = torch.tensor([rows.mean(), *(distance[word] for word in anchors)]).double()
    supply, demand = ((scores * settings.syntax).softmax(0) for scores in (rows, columns))
    targets = torch.cat([states[others].mean(0, keepdim=True), states[anchors]])
    cost = (states[others][:, None] - targets).norm(dim=2).double()
    plan = ot.sinkhorn(
        supply, demand, cost / cost.mean(), settings.sinkhorn_epsilon, "sinkhorn_log", stopThr=1e-7
    )
    aligned = [word for word, row in zip(others, plan, strict=True) if row.argmax() > 0]
    return set(path).union(*(networkx.shortest_path(graph, trigger, word) for word in aligned))


def problems(shapes):
    torch.manual_seed(0)
    own = [
        (torch.rand(n, m), torch.randn(n).softmax(0), torch.randn(m).softmax(0)) for n, m in shapes
    ]
    costs, supplies, demands = zip(*own, strict=True)
    cost = torch.zeros(len(own), *map(max, zip(*shapes, strict=True)))
    for padded, one in zip(cost, costs, strict=True):
        padded[: one.shape[0], : one.shape[1]] = one
    return own, (cost, pad_sequence(supplies, True), pad_sequence(demands, True))


def test_batched_transport_equals_the_plain_solver_on_each_problem():
    own, batch = problems([(1, 2), (7, 3), (40, 9), (12, 12)])
    plans, best = solve(*batch, 0.05, 1000).plan, find_best_columns(*batch, 0.05, 1000)
    for (cost, supply, demand), plan, columns in zip(own, plans, best, strict=True):
        expected = ot.solve(cost, supply, demand, reg=0.05, tol=1e-7, max_iter=5000).plan
        rows, width = cost.shape
        torch.testing.assert_close(plan[:rows, :width], expected, atol=1e-5, rtol=0)
        assert not plan[rows:].any() and not plan[:, width:].any()
        assert columns[:rows].tolist() == expected.argmax(1).tolist()


def test_transport_is_finite_in_float32_where_cost_is_1000_epsilons():
    _, (cost, supply, demand) = problems([(1, 2), (40, 9), (12, 12)])
    plan = solve(1 + cost, supply, demand, 0.001, 200).plan
    assert plan.dtype == torch.float32 and plan.isfinite().all()
    torch.testing.assert_close(plan.sum(1), demand, atol=1e-3, rtol=0)


@given(st.lists(pairs(), min_size=1, max_size=4), st.sets(st.sampled_from(ABLATIONS), max_size=2))
def test_the_pruned_tree_is_connected_and_holds_the_path(batch, ablated):
    settings = replace(PAPER, **dict.fromkeys(ablated, False))
    for pair, (path, kept) in zip(batch, pruned(batch, settings), strict=True):
        graph = graph_of(pair[0])
        assert path == set(networkx.shortest_path(graph, pair[1], pair[2]))
        assert path <= kept and networkx.is_connected(graph.subgraph(kept))
        assert pruned([pair], settings) == [(path, kept)]


@pytest.mark.parametrize("ablated", [{}, {"syntax": False}, {"path_anchors": False}])
@given(st.lists(pairs(14), min_size=1, max_size=2))
def test_pruning_equals_a_plain_reading_of_the_paper(ablated, batch):
    settings = replace(PAPER, sinkhorn_epsilon=0.1, sinkhorn_iterations=100, **ablated)
    # Uniform masses tie exactly when a lone word is shared out.
    batch = [pair for pair in batch if settings.syntax or len(pair[0]) > 9]
    for pair, (path, kept) in zip(batch, pruned(batch, settings) if batch else [], strict=True):
        if len(pair[0]) - len(path) > 1:
            assert kept == by_the_paper(*pair, settings)


@given(pairs())
def test_depths_after_rerooting_are_distances(pair):
    parents, root, *_ = pair
    depths = trees.measure_depths(trees.reroot(torch.tensor(parents), torch.tensor([root])))
    assert dict(enumerate(depths.tolist())) == networkx.shortest_path_length(
        graph_of(parents), root
    )


def test_each_switch_prunes_differently_and_the_paper_keeps_a_part():
    random = numpy.random.default_rng(0)
    parents = [0, *(int(random.integers(max(0, i - 12), i)) for i in range(1, 120))]
    pair = (parents, 40, 55, torch.tensor(random.normal(size=(120, 8)), dtype=torch.float32))
    ((path, paper),) = pruned([pair])
    kept = {key: pruned([pair], replace(PAPER, **{key: False}))[0][1] for key in ABLATIONS}
    assert kept["transport"] == path < paper < kept["prune"] == set(range(120))
    assert len({frozenset(words) for words in [paper, *kept.values()]}) == 6
    assert path < kept["semantics"] < kept["prune"]
    other_states = (*pair[:3], pair[3].flip(0))
    assert pruned([other_states], replace(PAPER, semantics=False))[0][1] == kept["semantics"]
    assert pruned([other_states])[0][1] != paper


@pytest.mark.parametrize("states", [torch.zeros(400, 4), torch.arange(1600.0).view(400, 4)])
def test_a_chain_too_deep_for_float32_masses_is_still_pruned(states):
    ((path, kept),) = pruned([([0, *range(399)], 0, 2, states)])
    assert path == {0, 1, 2} and path <= kept and len(kept) < 400
