"""A GPU gives the CPU's answers. `pytest -m gpu` runs the tests that need one."""

import copy
import json
from collections import Counter

import pytest
import torch
from ot_support import OT, questions
from support import HMP, NAMED, RECORDS, examples, inputs, python, untrained, write_jsonl
from thinc.compat import has_cupy
from torch.overrides import TorchFunctionMode

from spacy_eae.components.hmp import table
from spacy_eae.components.ot import windows as ot_windows
from spacy_eae.components.ot.inputs import DocInput
from spacy_eae.events.triggers import get_stored_triggers

CPU, GPU = torch.device("cpu"), torch.device("cuda")
TO_HOST = {"cpu", "item", "numpy", "tolist", "__bool__", "__float__", "__index__", "__int__"}


def needs_gpu(test):
    return pytest.mark.gpu(pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")(test))


def distance(found, expected):
    return ((found.cpu() - expected).norm() / expected.norm()).item()


@needs_gpu
@pytest.mark.parametrize("precision, tolerance", [("float32", 1e-3), ("auto", 0.05)])
def test_hmp_predicts_and_backpropagates_alike(trained, precision, tolerance):
    pipe = trained.get_pipe(HMP)
    windows = [
        w
        for d in inputs(trained)
        for w in pipe.make_window_cutter(True)(0, d, get_stored_triggers(d))
    ]

    def results(device, precision):
        network, batch = (
            copy.deepcopy(pipe.network).to(device),
            table.collate_windows(windows, device),
        )
        network.precision = precision
        network(batch).start[:, :4].sum().backward()
        with torch.no_grad():
            start, end, text = network.for_inference()(batch)
        return start[:, :4], end[:, :4], text, network.marks.grad

    for found, expected in zip(results(GPU, precision), results(CPU, "float32"), strict=True):
        assert distance(found, expected) < tolerance


@needs_gpu
def test_ot_prunes_and_labels_alike(trained_ot):
    pipe, doc = trained_ot.get_pipe(OT), questions(trained_ot)[0]
    (asked,) = pipe.make_candidate_builder()([DocInput(doc, doc, get_stored_triggers(doc))])
    own = [asked.window.pair(span, None) for span in asked.candidates]
    vectors = torch.as_tensor(pipe.model.get_ref("tok2vec").predict([doc])[0])

    @torch.no_grad()
    def output(device):
        rows, batch = ot_windows.collate_pairs(own, device)
        network = copy.deepcopy(pipe.network).to(device).eval()
        return network(vectors[rows].to(device), batch)

    assert output(GPU).pruned.kept.tolist() == output(CPU).pruned.kept.tolist()
    assert distance(output(GPU).logits, output(CPU).logits) < 0.01


@needs_gpu
@pytest.mark.skipif(not has_cupy, reason="spaCy needs CuPy for a GPU")
@pytest.mark.parametrize("pipeline", ["saved_whole", "saved"])
def test_extract_finds_the_same_events(pipeline, request, tmp_path):
    records = [{"text": one["text"]} for one in NAMED] if pipeline == "saved_whole" else NAMED
    command = ["-m", "spacy_eae", "extract", write_jsonl(tmp_path / "in.jsonl", records), "-"]
    command += ["--pipeline", request.getfixturevalue(pipeline), "--gpu-id"]
    on_cpu, on_gpu = (python(*command, gpu_id).splitlines() for gpu_id in (-1, 0))
    near = {"parse_float": lambda score: pytest.approx(float(score), abs=0.01)}
    assert list(map(json.loads, on_gpu)) == [json.loads(line, **near) for line in on_cpu]


class HostTransfers(TorchFunctionMode):
    """Counts the calls that would wait for a GPU's values."""

    def __init__(self):
        super().__init__()
        self.counts = Counter()

    def __torch_function__(self, function, types, args=(), kwargs=None):
        self.counts.update({function.__name__} & TO_HOST)
        return function(*args, **(kwargs or {}))


@pytest.mark.parametrize("step", ["predict", "update"])
def test_hmp_transfers_do_not_grow_with_the_slots(trained, encoder, step):
    def transfers(copies):
        nlp = untrained(encoder).from_bytes(trained.to_bytes())
        given = (inputs if step == "predict" else examples)(nlp, RECORDS * copies)
        with HostTransfers() as mode:
            getattr(nlp.get_pipe(HMP), step)(given)
        return mode.counts

    assert transfers(1) == transfers(5) != {}


def test_ot_transfers_do_not_grow_with_the_pairs(trained_ot):
    def transfers(copies):
        doc = questions(trained_ot)[0]
        doc._.triggers = doc._.triggers * copies
        with HostTransfers() as mode:
            trained_ot(doc)
        return mode.counts

    assert transfers(1) == transfers(5) != {}
