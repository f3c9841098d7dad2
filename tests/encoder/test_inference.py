import pickle

import pytest
import torch
from support import HMP, RECORDS, answers, examples, gold_docs, inputs, train, untrained
from thinc.api import Adam, ArgsKwargs
from trigger_support import DETECTOR, train_detector, untrained_detector

from spacy_eae.components.hmp.table import collate_windows
from spacy_eae.encoder import precision
from spacy_eae.encoder.huggingface import MODEL_TYPES
from spacy_eae.encoder.linear import Int8Linear
from spacy_eae.encoder.shim import get_shim
from spacy_eae.events.triggers import get_stored_triggers

CPU = torch.device("cpu")
needs_int8 = pytest.mark.skipif(
    precision.choose_prediction_format("int8", CPU) != "int8", reason="int8 needs AVX2"
)


def batch_of(nlp, records=RECORDS):
    cut, docs = nlp.get_pipe(HMP).make_window_cutter(True), inputs(nlp, records)
    return collate_windows([w for doc in docs for w in cut(0, doc, get_stored_triggers(doc))], CPU)


def predict(nlp, batch):
    return get_shim(nlp.get_pipe(HMP).model).predict(ArgsKwargs((batch,), {}))


@pytest.mark.parametrize("model_type", MODEL_TYPES)
def test_prediction_equals_the_training_pass_before_and_after_a_step(make_encoder, model_type):
    nlp = untrained(make_encoder(model_type), {"adapter_rank": 4})
    train(nlp, 2, rate=0.02)
    network, batch = nlp.get_pipe(HMP).network, batch_of(nlp, [RECORDS[0], *RECORDS])
    for _ in range(2):
        torch.testing.assert_close(predict(nlp, batch), network(batch), atol=1e-4, rtol=1e-4)
        nlp.update(examples(nlp), sgd=Adam(0.02))


def test_the_detectors_prediction_equals_its_training_pass(encoder):
    nlp = untrained_detector(encoder, {"adapter_rank": 4})
    train_detector(nlp, 2)
    tok2vec, docs = nlp.get_pipe(DETECTOR).model.get_ref("tok2vec"), inputs(nlp)
    for _ in range(2):
        torch.testing.assert_close(tok2vec.predict(docs), tok2vec.begin_update(docs)[0])
        nlp.update(examples(nlp), sgd=Adam(0.02))


def test_a_prompt_is_encoded_once(trained):
    shim, sequences = get_shim(trained.get_pipe(HMP).model), []
    shim.clear_inference_network()
    transformer = shim.inference_network.transformer
    transformer.register_forward_pre_hook(lambda _, given: sequences.append(len(given[1])))
    for _ in range(2):
        trained(inputs(trained)[0])
    assert sequences == [2, 1, 1, 1], "the window and its prompt, then the window alone"


@pytest.mark.parametrize("number_format", [pytest.param("int8", marks=needs_int8), "bfloat16"])
def test_rounding_keeps_the_answers(trained, encoder, number_format):
    nlp = untrained(encoder, {"precision": number_format}).from_bytes(trained.to_bytes())
    assert answers(nlp.pipe(inputs(nlp))) == answers(gold_docs(nlp))
    exact, rounded = (predict(one, batch_of(one)) for one in (trained, nlp))
    assert 1e-4 < (exact.text - rounded.text).norm() / exact.text.norm() < 0.1


@needs_int8
def test_int8_is_close_at_any_scale_overflows_nowhere_and_ignores_the_batch():
    torch.manual_seed(0)
    weight, bias = torch.cat([torch.randn(8, 64), torch.ones(1, 64)]), torch.randn(9)
    rows = torch.randn(6, 64) * torch.tensor([0, 1e-3, 1, 1e3, 1, 1])[:, None]
    rows[4], rows[5] = 3, torch.arange(64) > 0
    linear, exact = Int8Linear(weight.clone(), bias), rows @ weight.T + bias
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
    wanted = ("auto", "int8", "bfloat16", "float32")
    assert [precision.choose_prediction_format(one, CPU) for one in wanted] == formats.split()
    training = formats.replace("int8", "bfloat16") if "avx512_bf16" in units else formats
    assert [precision.choose_training_format(one, CPU) for one in wanted] == training.split()


@needs_int8
def test_training_in_int8_gives_nearly_the_exact_gradient_and_can_be_pickled(encoder, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx2": True})
    nlp = untrained(encoder, {"adapter_rank": 4})
    train(nlp, 2, rate=0.02)
    pipe, gradients = nlp.get_pipe(HMP), []
    for pipe.network.precision in ("float32", "int8"):
        pipe.network.zero_grad()
        pipe.update(examples(nlp))
        weights = [weight for weight in pipe.network.parameters() if weight.grad is not None]
        gradients.append(torch.cat([weight.grad.flatten() for weight in weights]))
    exact, rounded = gradients
    assert 1e-5 < (exact - rounded).norm() / exact.norm() < 0.1
    assert pickle.loads(pickle.dumps(nlp)).to_bytes() == nlp.to_bytes()
