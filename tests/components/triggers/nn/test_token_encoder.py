import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel

from spacy_eae.components.triggers.nn.token_encoder import (
    TokenEncoder,
    TokenEncoderSettings,
    cut_windows,
)
from spacy_eae.encoder.huggingface import import_encoder, import_tokenizer


@given(st.integers(0, 500), st.integers(16, 200))
def test_windows_fit_and_count_each_piece_once(length, max_pieces):
    windows = cut_windows(list(range(length)), max_pieces)
    assert [piece for ids, core in windows for piece in ids[core]] == list(range(length))
    assert all(len(ids) + 2 <= max_pieces for ids, _ in windows)


@torch.no_grad()
def test_a_word_is_the_mean_of_its_pieces_as_transformers_encodes_them(encoder):
    settings = TokenEncoderSettings(str(encoder), 2, 4, 8, 32, "float32")
    network = TokenEncoder(import_encoder(str(encoder)), import_tokenizer(str(encoder)), settings)
    vectors = network([[[40]], [], [[50, 51], [], [52]]])
    plain = AutoModel.from_pretrained(encoder)
    states = plain(torch.tensor([[0, 50, 51, 52, 2]]), output_hidden_states=True).hidden_states[2]
    expected = network.projection(torch.stack([states[0, 1:3].mean(0), states[0, 3]]))
    torch.testing.assert_close(vectors[[1, 3]], expected, atol=1e-4, rtol=1e-4)
    assert not vectors[2].any()
