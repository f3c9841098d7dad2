import pytest
import torch
import transformers

from spacy_eae.components.hmp.nn.initialization import start_from_encoder
from spacy_eae.components.hmp.nn.settings import HmpNetworkSettings, PrototypeSettings
from spacy_eae.encoder.huggingface import MODEL_TYPES
from spacy_eae.encoder.linear import Linear
from spacy_eae.errors import EAEError


def load(encoder, decoder_layers=1):
    prototypes = PrototypeSettings(hypersphere=False)
    settings = HmpNetworkSettings(prototypes, str(encoder), decoder_layers, 4, precision="float32")
    return start_from_encoder(settings, ["none", "role"], torch.device("cpu"))


@pytest.mark.parametrize("model_type", MODEL_TYPES)
def test_packed_passes_equal_the_pretrained_model(make_encoder, model_type):
    folder = make_encoder(model_type)
    reference = transformers.AutoModel.from_pretrained(folder).eval()
    network = load(folder)
    sequences = [torch.arange(4, 11), torch.arange(20, 23)]
    states = [reference(ids[None], output_hidden_states=True).hidden_states for ids in sequences]
    lower, upper = (torch.cat([s[layer][0] for s in states]) for layer in (2, 3))
    encoded = network.encode(torch.cat(sequences), [7, 3])
    torch.testing.assert_close(encoded, lower)
    torch.testing.assert_close(network.decode_text(encoded, [7, 3]), upper)
    # With cross-attention taken out, a table goes through the same layers as text does.
    network.cross[0].forward = lambda table, **_: table
    masks = [torch.ones(n, n, dtype=torch.bool) for n in (7, 3)]
    torch.testing.assert_close(network.decode_table(encoded, masks, encoded, [7, 3]), upper)


def test_batches_of_similar_length_reach_the_matrices_in_one_shape(encoder):
    network, rows = load(encoder), set()
    for module in network.modules():
        if isinstance(module, Linear):
            module.register_forward_hook(lambda _, inputs, output: rows.add(len(output)))
    for length in (5, 6, 31, 32):
        text = network.encode(torch.full((length,), 7), [length])
        network.decode_text(text, [length])
        network.decode_table(text[:3], [torch.ones(3, 3, dtype=torch.bool)], text, [length])
    assert rows == {32}


def test_copied_cross_attention_starts_as_self_attention(encoder):
    reference = transformers.AutoModel.from_pretrained(encoder).eval().encoder.layer[2]
    network, states = load(encoder), torch.randn(1, 5, 48)
    with torch.no_grad():
        found = network.decode_table(states[0], [torch.ones(5, 5) > 0], states[0], [5])
        attended = reference.attention(states)[0]
        block = reference.attention.self
        q, k, v = (
            linear(x).view(1, 5, 4, 12).transpose(1, 2)
            for linear, x in ((block.query, attended), (block.key, states), (block.value, states))
        )
        read = ((q @ k.mT / 12**0.5).softmax(-1) @ v).transpose(1, 2).flatten(2)
        expected = reference.feed_forward_chunk(reference.attention.output(read, attended))
    torch.testing.assert_close(found, expected[0])


def test_a_cell_reads_only_unmasked_cells_and_its_own_text(encoder):
    network = load(encoder)
    table, text = torch.randn(4, 48), torch.randn(6, 48)
    masks = [torch.eye(2, dtype=torch.bool)] * 2

    def changed(new_table, new_text):
        before = network.decode_table(table, masks, text, [3, 3])
        after = network.decode_table(new_table, masks, new_text, [3, 3])
        return ((before - after).abs().amax(1) > 1e-5).tolist()

    assert changed(table.index_fill(0, torch.tensor(1), 0), text) == [False, True, False, False]
    assert changed(table, text.index_fill(0, torch.tensor(4), 0)) == [False, False, True, True]


@pytest.mark.parametrize("model_type", ["roberta", "bert"])
def test_every_word_has_pieces_and_none_is_special(make_encoder, model_type):
    tokenizer = load(make_encoder(model_type)).tokenizer
    end, blank, invisible, emoji = tokenizer(["</s>", "\n ", "\u200b", "😀"])
    assert end and tokenizer.end_id not in end
    assert blank == []
    assert invisible and emoji


def test_an_unusable_encoder_is_refused(encoder, tmp_path):
    with pytest.raises(EAEError, match="has 3 layers. Choose from 1 to 2"):
        load(encoder, decoder_layers=3)
    with pytest.raises(EAEError, match="Cannot load the encoder"):
        load(tmp_path)
    transformers.GPT2Config().save_pretrained(tmp_path)
    with pytest.raises(EAEError, match="'gpt2'. Choose one of type bert"):
        load(tmp_path)
