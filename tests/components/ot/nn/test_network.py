from dataclasses import replace

import pytest
import torch
from torch.nn.utils.rnn import pack_sequence, unpack_sequence

from spacy_eae.components.ot.model import make_pruning_settings
from spacy_eae.components.ot.nn import trees
from spacy_eae.components.ot.nn.lstm import BiLstm
from spacy_eae.components.ot.nn.network import Gcn, PairBatch, PairNetwork
from spacy_eae.components.ot.nn.pruning import Forest
from spacy_eae.components.ot.nn.settings import PairSettings

PARENTS = torch.tensor([1, 1, 1, 2, 2, 4, 6, 8, 8])
OWNERS = torch.tensor([0, 0, 0, 0, 0, 0, 1, 2, 2])


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def dense_gcn(gcn, states, words):
    adjacency = torch.eye(len(PARENTS))
    for child, parent in enumerate(PARENTS.tolist()):
        adjacency[child, parent] = adjacency[parent, child] = 1
    adjacency, states = adjacency[words][:, words], states[words]
    scale = adjacency.sum(1).rsqrt().diag()
    for layer in gcn.layers:
        states = (scale @ adjacency @ scale @ states @ layer.lin.weight.T + layer.bias).relu()
    return states


def test_the_gcn_equals_a_dense_reference():
    gcn, states = Gcn(5, 7, 2), torch.randn(9, 5)
    for layer in gcn.layers:
        torch.nn.init.normal_(layer.bias)
    everything = torch.ones(9, dtype=torch.bool)
    found = gcn(states, trees.list_edges(PARENTS, everything))
    torch.testing.assert_close(found, dense_gcn(gcn, states, everything))


def test_the_bilstm_equals_torchs_on_packed_sequences():
    ours, theirs = BiLstm(5, 4), torch.nn.LSTM(5, 4, bidirectional=True)
    backwards = {f"{name}_reverse": value for name, value in ours.backwards.state_dict().items()}
    theirs.load_state_dict(ours.forwards.state_dict() | backwards)
    words = torch.randn(9, 5)
    packed = pack_sequence(words.split([6, 1, 2]), enforce_sorted=False)
    torch.testing.assert_close(ours(words, OWNERS), torch.cat(unpack_sequence(theirs(packed)[0])))


def papers_settings(**changes):
    settings = PairSettings(
        width=8,
        projection_width=None,
        distance_width=2,
        max_distance=4,
        signed_distances=False,
        gcn_layers=2,
        shortcut=False,
        layer_norm=False,
        regulariser_weight=0.1,
        precision="float32",
        pruning=make_pruning_settings(transport=False),
    )
    return replace(settings, **changes)


@pytest.mark.parametrize("gcn_layers", [0, 2])
def test_logits_and_penalty_follow_the_papers_equations(gcn_layers):
    network = PairNetwork(5, 3, papers_settings(gcn_layers=gcn_layers))
    forest = Forest(PARENTS, OWNERS, torch.tensor([0, 6, 7]), torch.tensor([3, 6, 8]))
    seen = []
    network.lstm.register_forward_hook(lambda module, inputs, states: seen.append(states))
    batch = PairBatch(torch.arange(9), torch.randint(-9, 9, (9, 2)), forest)
    output = network(torch.randn(9, 5), batch)
    on_path, whole = (dense_gcn(network.gcn, seen[0], torch.arange(size)) for size in (4, 6))
    pooled = on_path.amax(0)
    logits = network.output(network.hidden(torch.cat([on_path[0], on_path[3], pooled])).relu())
    torch.testing.assert_close(output.logits[0], logits)
    penalty = 0.1 * (whole.amax(0) - pooled).norm()
    assert penalty > 0
    torch.testing.assert_close(output.penalty, torch.tensor([penalty.item(), 0, 0]))
    (output.logits.sum() + output.penalty.sum()).backward()
    assert all(weight.grad.isfinite().all() for weight in network.parameters())


def test_the_shortcut_shows_the_classifier_the_two_lstm_states():
    network = PairNetwork(5, 3, papers_settings(shortcut=True, projection_width=3))
    forest = Forest(PARENTS, OWNERS, torch.tensor([0, 6, 7]), torch.tensor([3, 6, 8]))
    seen = []
    network.lstm.register_forward_hook(lambda module, inputs, states: seen.append(states))
    network.hidden.register_forward_pre_hook(lambda module, inputs: seen.append(inputs[0]))
    network(torch.randn(9, 5), PairBatch(torch.arange(9), torch.zeros(9, 2).long(), forest))
    states, features = seen
    assert torch.equal(features[0, -32:], torch.cat([states[0], states[3]]))


def test_sharing_the_input_products_changes_no_state():
    network = PairNetwork(5, 3, papers_settings(signed_distances=True))
    forest = Forest(PARENTS, OWNERS, torch.tensor([0, 6, 7]), torch.tensor([3, 6, 8]))
    batch = PairBatch(torch.randint(4, (9,)), torch.randint(-9, 9, (9, 2)), forest)
    words = torch.randn(4, 5)
    torch.testing.assert_close(network.read_shared(words, batch), network.read(words, batch))
