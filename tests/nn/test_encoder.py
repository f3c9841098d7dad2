import pytest
import torch
import transformers

from spacy_eae.errors import EAEError
from spacy_eae.layers.hmp import make_prototype_settings
from spacy_eae.nn import checkpoint
from spacy_eae.nn.families import FAMILIES
from spacy_eae.nn.settings import NetworkSettings


def load(encoder, decoder_layers=1):
    prototypes = make_prototype_settings(hypersphere=False)
    settings = NetworkSettings(
        str(encoder), decoder_layers, 4, True, 1, 1, 4, "float32", prototypes
    )
    return checkpoint.from_pretrained(settings, ["none", "role"], torch.device("cpu"))


@pytest.mark.parametrize("model_type", FAMILIES)
def test_packed_passes_equal_the_pretrained_model(make_encoder, model_type):
    folder = make_encoder(model_type)
    reference = transformers.AutoModel.from_pretrained(folder).eval()
    split = load(folder).transformer
    sequences = [torch.arange(4, 11), torch.arange(20, 23)]
    states = [reference(ids[None], output_hidden_states=True).hidden_states for ids in sequences]
    lower, upper = (torch.cat([s[layer] for s in states], dim=1) for layer in (2, 3))
    encoded = split.encode(torch.cat(sequences), [7, 3])
    torch.testing.assert_close(encoded, lower)
    torch.testing.assert_close(split.decode_text(encoded, [7, 3]), upper)
    # With cross-attention taken out, a table goes through the same layers as text does.
    split.cross[0].forward = lambda table, *_: table
    masks = [torch.ones(n, n, dtype=torch.bool) for n in (7, 3)]
    torch.testing.assert_close(split.decode_table(encoded, masks, encoded, [7, 3]), upper)


def test_batches_of_similar_length_reach_the_matrices_in_one_shape(encoder):
    split, rows = load(encoder).transformer, set()
    for module in split.modules():
        if isinstance(module, torch.nn.Linear):
            module.register_forward_hook(lambda _, inputs, output: rows.add(output.shape[1]))
    for length in (5, 6, 31, 32):
        text = split.encode(torch.full((length,), 7), [length])
        split.decode_text(text, [length])
        split.decode_table(text[:, :3], [torch.ones(3, 3, dtype=torch.bool)], text, [length])
    assert rows == {32}


def test_copied_cross_attention_starts_as_self_attention(encoder):
    reference = transformers.AutoModel.from_pretrained(encoder).eval().encoder.layer[2]
    split, states = load(encoder).transformer, torch.randn(1, 5, 48)
    with torch.no_grad():
        found = split.decode_table(states, [torch.ones(5, 5, dtype=torch.bool)], states, [5])
        attended = reference.attention(states)[0]
        block = reference.attention.self
        q, k, v = (
            linear(x).view(1, 5, 4, 12).transpose(1, 2)
            for linear, x in ((block.query, attended), (block.key, states), (block.value, states))
        )
        read = ((q @ k.mT / 12**0.5).softmax(-1) @ v).transpose(1, 2).flatten(2)
        expected = reference.feed_forward_chunk(reference.attention.output(read, attended))
    torch.testing.assert_close(found, expected)


def test_a_cell_reads_only_unmasked_cells_and_its_own_text(encoder):
    split = load(encoder).transformer
    table, text = torch.randn(1, 4, 48), torch.randn(1, 6, 48)
    masks = [torch.eye(2, dtype=torch.bool)] * 2

    def changed(new_table, new_text):
        before = split.decode_table(table, masks, text, [3, 3])
        after = split.decode_table(new_table, masks, new_text, [3, 3])
        return ((before - after).abs().amax(2) > 1e-5)[0].tolist()

    assert changed(table.index_fill(1, torch.tensor(1), 0), text) == [False, True, False, False]
    assert changed(table, text.index_fill(1, torch.tensor(4), 0)) == [False, False, True, True]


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
