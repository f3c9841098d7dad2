"""The baselines are our models run another way, and the command runs. Nothing here is timed."""

import json
from pathlib import Path

import ot
import pytest
import torch
from ot_support import parsed_gold, questions
from spacy.tokens import DocBin
from support import HMP, RECORDS, answers, gold_docs, inputs, train, untrained

from benchmarks import hmp_inference, hmp_training, measuring, papers_hmp, papers_ot
from benchmarks.__main__ import main
from spacy_eae.components.hmp.table import collate_windows
from spacy_eae.encoder import attention
from spacy_eae.encoder.linear import FloatLinear
from spacy_eae.encoder.shim import get_shim
from spacy_eae.errors import EAEError
from spacy_eae.events.triggers import get_stored_triggers


@pytest.fixture
def adapted(encoder):
    nlp = untrained(encoder, {"adapter_rank": 4}, multi_event_inference=False)
    train(nlp, 2, rate=0.02)
    return nlp


def test_the_hmp_baseline_pads_as_stated_and_gives_our_logits(adapted):
    pipe, (doc,) = adapted.get_pipe(HMP), inputs(adapted, RECORDS[:1])
    network, rows = pipe.network, []
    (window,) = pipe.make_window_cutter(False)(0, doc, get_stored_triggers(doc))
    batch = collate_windows([window], torch.device("cpu"))
    ours = network.for_inference()(batch)
    papers_hmp.merge_adapters(network)
    for layer in network.transformer.layers:
        layer.register_forward_hook(lambda _, __, out: rows.append(len(out)))
    with papers_hmp.papers_way():
        torch.testing.assert_close(pipe.model.predict([window]).output, ours, atol=1e-4, rtol=1e-4)
    prompt = len(window.rows[0].prompt.ids)
    assert rows == [500, 500, prompt, prompt, 360, 500]


def test_the_hmp_baseline_reads_250_words_for_each_event(trained):
    doc = trained.make_doc("the " * 300 + "attacked ships " + "the " * 300)
    doc._.triggers = [doc.char_span(1200, 1208, "Attack"), doc.char_span(1209, 1214, "Attack")]
    with papers_hmp.papers_way():
        windows = trained.get_pipe(HMP).make_window_cutter(True)(0, doc, get_stored_triggers(doc))
    assert [(len(window.chars), len(window.rows)) for window in windows] == [(250, 1)] * 2


def test_the_operations_counted_are_those_of_prediction(adapted, monkeypatch):
    def count(linear, given):
        done.append(2 * linear.weight.numel() * len(given[0]))

    done = []
    for module in get_shim(adapted.get_pipe(HMP).model).inference_network.modules():
        if isinstance(module, FloatLinear):
            module.register_forward_pre_hook(count)
    monkeypatch.setattr(attention, "BLOCK", 1)
    for _ in ("with the prompts", "and without"):
        done.clear()
        list(adapted.pipe(inputs(adapted)))
    assert sum(done) == hmp_inference._operations(adapted.get_pipe(HMP), gold_docs(adapted))


def test_the_ot_baseline_solves_each_pair_alone_and_gives_our_answers(trained_ot, monkeypatch):
    solved, sinkhorn = [], ot.sinkhorn
    monkeypatch.setattr(ot, "sinkhorn", lambda *problem: solved.append(1) or sinkhorn(*problem))
    doc = questions(trained_ot)[0]
    with papers_ot.papers_way():
        assert answers([trained_ot(doc)]) == answers(parsed_gold(trained_ot)[:1])
    assert len(solved) == len({span.text for span in doc.spans["candidates"]})


def test_the_command_writes_its_figures(nlp, saved_whole, saved_ot, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(measuring, "PEAK_SHAPES", [(8, 8, 8)])
    monkeypatch.setattr(hmp_training, "EVENTS_PER_STEP", 2)
    for corpus, docs in (("wikievents", gold_docs(nlp)), ("rams", parsed_gold(nlp))):
        Path("corpus", corpus).mkdir(parents=True)
        for split in ("train", "dev", "test"):
            DocBin(docs=docs).to_disk(f"corpus/{corpus}/{split}.spacy")
    main(["hmp", "training", "ot", "articles"], None, str(saved_whole), str(saved_ot))
    figures = json.loads(Path("metrics/benchmark.json").read_text())
    assert figures["hmp"]["test events"] == 6 and figures["hmp"]["default: Arg-C on dev"] == 100
    assert figures["training"]["events a step"] == 2
    assert figures["ot"]["default: % of labels as the baseline"] == 100
    assert figures["articles"]["events found in an article"] > 1
    with pytest.raises(EAEError, match="no part 'gpu'"):
        main(["gpu"])
