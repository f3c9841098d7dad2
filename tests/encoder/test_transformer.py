"""Our transformer computes what transformers does, and its adapters what LoRA's paper says."""

import pytest
import torch
import transformers

from spacy_eae.encoder.huggingface import MODEL_TYPES, convert_name, import_encoder, read_weights
from spacy_eae.encoder.linear import merge_linear
from spacy_eae.encoder.transformer import ACTIVATIONS

SEQUENCES = [torch.arange(4, 11), torch.arange(30, 37), torch.arange(20, 23)]


def run(transformer):
    lengths = list(map(len, SEQUENCES))
    return transformer(transformer.embed(transformer.words(torch.cat(SEQUENCES)), lengths), lengths)


@pytest.mark.parametrize("model_type", MODEL_TYPES)
def test_states_and_gradients_equal_those_of_transformers(make_encoder, model_type):
    folder = make_encoder(model_type)
    ours, theirs = import_encoder(str(folder)), transformers.AutoModel.from_pretrained(folder)
    expected = torch.cat([theirs(ids[None]).last_hidden_state[0] for ids in SEQUENCES])
    torch.testing.assert_close(found := run(ours), expected)
    direction = torch.randn_like(found)
    torch.autograd.backward([found, expected], [direction, direction])
    gradients = {convert_name(name): weight.grad for name, weight in theirs.named_parameters()}
    for name, weight in ours.named_parameters():
        torch.testing.assert_close(weight.grad, gradients[name], atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("model_type", ["bert", "distilbert", "roberta"])
def test_a_file_with_a_task_head_is_read_as_transformers_reads_it(
    make_encoder, model_type, tmp_path
):
    model = transformers.AutoModelForMaskedLM.from_pretrained(make_encoder(model_type))
    model.save_pretrained(tmp_path)
    expected = dict(import_encoder(str(tmp_path)).state_dict())
    torch.testing.assert_close(read_weights(tmp_path), expected)
    (tmp_path / "model.safetensors").rename(tmp_path / "moved")
    torch.save(model.state_dict(), tmp_path / "pytorch_model.bin")
    torch.testing.assert_close(dict(read_weights(tmp_path)), expected)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_an_activation_is_that_of_transformers(name):
    values = torch.linspace(-5, 5, 99)
    expected = transformers.activations.get_activation(name)(values)
    torch.testing.assert_close(ACTIVATIONS[name](values), expected)


def test_an_adapter_starts_at_zero_and_adds_its_product_merged_or_not(encoder):
    linear, rows = import_encoder(str(encoder)).layers[0].widen, torch.randn(5, 48)
    plain = linear(rows)
    linear.add_adapter(4)
    assert torch.equal(linear(rows), plain)
    assert [n for n, weight in linear.named_parameters() if weight.requires_grad] == ["down", "up"]
    torch.nn.init.normal_(linear.up)
    expected = plain + 2 * rows @ (linear.up @ linear.down).T
    torch.testing.assert_close(linear(rows), expected)
    torch.testing.assert_close(merge_linear(linear, "float32")(rows), expected)
