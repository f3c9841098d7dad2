"""Rounded matrices are stored as bytes, and nothing else changes."""

import torch

from spacy_eae.encoder.linear import Int8Linear
from spacy_eae.encoder.rounding import pack_weights, round_rows, unpack_weights


def test_only_rounded_matrices_become_bytes_and_all_come_back_exactly():
    torch.manual_seed(0)
    matrix = torch.randn(9, 16) * torch.logspace(-2, 2, 9)[:, None]
    weights = {
        "rounded": round_rows(matrix),
        "zeros": torch.zeros(2, 3),
        "plain": matrix,
        "partly": torch.cat([round_rows(matrix), matrix]),
        "bias": matrix[0],
        "empty": torch.zeros(0, 4),
        "bytes": matrix.char(),
        "huge": torch.full((2, 2), 1e30),
    }
    packed = pack_weights(weights)
    assert {k for k in weights if packed[k].dtype != weights[k].dtype} == {"rounded", "zeros"}
    torch.testing.assert_close(unpack_weights(packed), weights, atol=0, rtol=0)
    assert ((weights["rounded"] - matrix).abs().amax(1) <= matrix.abs().amax(1) / 125).all()


def test_int8_prediction_rounds_them_no_further():
    torch.manual_seed(0)
    rounded = round_rows(torch.randn(8, 32))
    linear = Int8Linear(multiples := rounded.clone(), torch.zeros(8))
    assert torch.equal(multiples * linear.steps[:, None], rounded)
