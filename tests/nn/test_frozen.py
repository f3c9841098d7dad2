import pytest
import torch
from support import PIPE, RECORDS, answers, examples, gold_docs, inputs, train, untrained
from thinc.api import Adam
from trigger_support import DETECTOR, train_detector, untrained_detector

from spacy_eae.events import stored_triggers
from spacy_eae.layers.table import collate
from spacy_eae.nn import frozen_encoder, precision
from spacy_eae.nn.families import FAMILIES
from spacy_eae.nn.linear import Int8Linear

CPU = torch.device("cpu")
needs_int8 = pytest.mark.skipif(
    precision.prediction_format("int8", CPU) != "int8", reason="int8 needs AVX2"
)


def batch_of(nlp, records=RECORDS):
    cut, docs = nlp.get_pipe(PIPE)._cutter(True), inputs(nlp, records)
    return collate([w for doc in docs for w in cut(0, doc, stored_triggers(doc))], CPU)


@pytest.mark.parametrize("model_type", FAMILIES)
def test_prediction_equals_the_training_pass_before_and_after_a_step(make_encoder, model_type):
    nlp = untrained(make_encoder(model_type), {"adapter_rank": 4})
    train(nlp, 2, rate=0.02)
    network, batch = nlp.get_pipe(PIPE)._network, batch_of(nlp, [RECORDS[0], *RECORDS])
    for _ in range(2):
        torch.testing.assert_close(network.predict(batch), network(batch), atol=1e-4, rtol=1e-4)
        nlp.update(examples(nlp), sgd=Adam(0.02))


def test_the_detectors_prediction_equals_its_training_pass(encoder):
    nlp = untrained_detector(encoder, {"adapter_rank": 4})
    train_detector(nlp, 2)
    tok2vec, docs = nlp.get_pipe(DETECTOR).model.get_ref("tok2vec"), inputs(nlp)
    for _ in range(2):
        torch.testing.assert_close(tok2vec.predict(docs), tok2vec.begin_update(docs)[0])
        nlp.update(examples(nlp), sgd=Adam(0.02))


def test_a_prompt_is_encoded_once(trained, monkeypatch):
    def count(layers, states, lengths):
        sequences.append(len(lengths))
        return run_frozen(layers, states, lengths)

    sequences, run_frozen = [], frozen_encoder.run_frozen
    monkeypatch.setattr(frozen_encoder, "run_frozen", count)
    trained.get_pipe(PIPE)._network.thaw()
    for _ in range(2):
        trained(inputs(trained)[0])
    assert sequences == [2, 1, 1, 1], "the window and its prompt, then the window alone"


@pytest.mark.parametrize("number_format", [pytest.param("int8", marks=needs_int8), "bfloat16"])
def test_rounding_keeps_the_answers(trained, encoder, number_format):
    nlp = untrained(encoder, {"precision": number_format}).from_bytes(trained.to_bytes())
    assert answers(nlp.pipe(inputs(nlp))) == answers(gold_docs(nlp))
    exact, rounded = (one.get_pipe(PIPE)._network.predict(batch_of(one)) for one in (trained, nlp))
    assert 1e-4 < (exact.text - rounded.text).norm() / exact.text.norm() < 0.1


@needs_int8
def test_int8_is_close_at_any_scale_overflows_nowhere_and_ignores_the_batch():
    torch.manual_seed(0)
    weight, bias = torch.cat([torch.randn(8, 64), torch.ones(1, 64)]), torch.randn(9)
    rows = torch.randn(6, 64) * torch.tensor([0, 1e-3, 1, 1e3, 1, 1])[:, None]
    rows[4], rows[5] = 3, torch.arange(64) > 0
    linear, exact = Int8Linear(weight, bias), rows @ weight.T + bias
    assert ((linear(rows) - exact).norm(dim=1) < 0.03 * exact.norm(dim=1)).all()
    torch.testing.assert_close(torch.cat([linear(row[None]) for row in rows]), linear(rows))


@pytest.mark.parametrize(
    "units, formats",
    [
        ([], "float32 float32 bfloat16 float32"),
        (["avx2"], "int8 int8 bfloat16 float32"),
        (["avx2", "avx512_bf16"], "int8 int8 bfloat16 float32"),
        (["avx2", "avx512_bf16", "amx_bf16"], "bfloat16 int8 bfloat16 float32"),
    ],
)
def test_the_number_format_follows_the_cpu(monkeypatch, units, formats):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: dict.fromkeys(units, True))
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: "avx512_bf16" in units)
    wanted = ("auto", "int8", "bfloat16", "float32")
    assert [precision.prediction_format(one, CPU) for one in wanted] == formats.split()
