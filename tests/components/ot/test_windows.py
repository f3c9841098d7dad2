import networkx
import numpy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_eae.components.ot.windows import TreeCutter, collate_pairs


def window_of(heads, trigger, context):
    doc = Doc(Vocab(), ["w"] * len(heads))
    cut = TreeCutter(doc, numpy.array(heads), 100 + numpy.arange(len(heads)), context, None)
    return cut(doc[slice(*trigger)])


def graph_of(window):
    edges = [(i, head) for i, head in enumerate(window.heads.tolist()) if i != head]
    graph = networkx.empty_graph(len(window))
    graph.add_edges_from(edges)
    return networkx.relabel_nodes(graph, lambda i: i + window.first)


@given(st.data(), st.integers(1, 40), st.integers(1, 20), st.integers(0, 5))
def test_any_cut_is_a_tree_and_a_margin_keeps_the_path(data, size, context, margin):
    order = data.draw(st.permutations(range(size)))
    heads = [order[0]] * size
    for i in range(1, size):
        heads[order[i]] = order[data.draw(st.integers(0, i - 1))]
    trigger = data.draw(st.integers(0, size - 1))
    window = window_of(heads, (trigger, trigger + 1), context)
    word = window.first + data.draw(st.integers(0, len(window) - 1))
    narrow = window.pair((word, word + 1), margin).window
    assert networkx.is_tree(graph_of(window)) and networkx.is_tree(graph_of(narrow))
    path = networkx.shortest_path(graph_of(window), trigger, word)
    assert networkx.shortest_path(graph_of(narrow), trigger, word) == path
    assert set(graph_of(narrow)) == set(window.rows - 100) & set(
        range(min(path) - margin, max(path) + margin + 1)
    )


def test_a_span_stands_for_its_highest_word_and_distances_start_at_its_edges():
    window = window_of([2, 2, 3, 3, 3, 4], (3, 5), 10)
    read, batch = collate_pairs([window.pair((5, 6), 0), window.pair((0, 3), None)], "cpu")
    assert read[batch.rows].tolist() == [103, 104, 105, 100, 101, 102, 103, 104, 105]
    assert batch.forest.parents.tolist() == [0, 0, 1, 5, 5, 6, 6, 6, 7]
    assert (batch.forest.triggers.tolist(), batch.forest.candidates.tolist()) == ([0, 6], [2, 5])
    assert batch.offsets[3:].T.tolist() == [[-3, -2, -1, 0, 0, 1], [0, 0, 0, 1, 2, 3]]
