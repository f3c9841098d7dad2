import json

import pytest
import spacy
from ot_support import OT, needs_parser, parsed_gold
from spacy.cli.train import train
from spacy.tokens import DocBin
from support import HMP, RECORDS, write_jsonl
from trigger_support import DETECTOR

from spacy_eae.components.settings import DEFAULT_ENCODER


def trained_for(steps, corpus="gold.jsonl", **overrides):
    overrides |= {"paths.train": corpus, "paths.dev": corpus}
    overrides |= {"training.max_steps": steps, "training.eval_frequency": max(steps, 1)}
    train("a.cfg", "out", overrides=overrides)
    return spacy.load("out/model-last")


@pytest.mark.parametrize(
    "component, flags",
    [
        (HMP, "--cpu"),
        (HMP, "--gpu"),
        (DETECTOR, "--lang DE"),
        pytest.param(OT, "", marks=needs_parser),
    ],
)
def test_a_config_trains_past_unannotated_texts(run, encoder, tmp_path, component, flags):
    write_jsonl(tmp_path / "gold.jsonl", [*RECORDS[:2], *[{"text": "Not labelled."}] * 9])
    assert "spacy train" in run(
        f"init-config a.cfg --component {component} --encoder {encoder} {flags}"
    )
    # The tiny encoder reads fewer pieces than a real one.
    shorter = {f"components.{HMP}.max_pieces": 256, "vars.context": 64} if "gpu" in flags else {}
    nlp = trained_for(3, **shorter)
    assert (nlp.lang, nlp.get_pipe(component).labels) == (
        "de" if "DE" in flags else "en",
        ("Arrest", "Attack"),
    )


def test_ot_in_another_language_reads_the_corpus_trees(run, encoder):
    assert "spacy download xx_core_news_sm" in run(f"init-config a.cfg --component {OT} --lang xx")
    run(f"init-config a.cfg --component {OT} --lang xx --parser none --encoder {encoder}")
    DocBin(docs=parsed_gold(spacy.blank("xx"))).to_disk("gold.spacy")
    assert trained_for(3, "gold.spacy").meta["performance"]["candidate_recall"] == 1


def test_chinese_from_brat_to_scores(run, make_encoder, tmp_path):
    (tmp_path / "zh").mkdir()
    (tmp_path / "zh/甲.txt").write_text("叛军周一炮击了小镇。", encoding="utf-8")
    lines = (
        "T1\t攻击 4 6\t炮击\nT2\t人 0 2\t叛军\nT3\t地 7 9\t小镇\nE1\t攻击:T1 攻击者:T2 目标物品:T3"
    )
    (tmp_path / "zh/甲.ann").write_text(lines, encoding="utf-8")
    assert "inside a token" in run("convert zh en.jsonl")
    assert "inside a token" not in run("convert zh zh.jsonl --lang zh")
    run(f"init-config a.cfg --lang zh --encoder {make_encoder('roberta')}")
    fast = {f"components.{HMP}.model.adapter_rank": 0}
    trained_for(60, "zh.jsonl", **fast, **{"training.optimizer.learn_rate.initial_rate": 0.005})
    run("extract zh.jsonl found.jsonl --pipeline out/model-last")
    scores = json.loads(run("score zh.jsonl found.jsonl --lang zh --json"))
    assert (scores["arg_c_f"], scores["head_c_f"]) == (1, None)
    run("convert zh zh.spacy --lang zh")
    assert json.loads(run("score zh.spacy zh.spacy --json"))["head_c_f"] is None


def test_defaults_follow_the_language_and_the_starting_pipeline(run, saved):
    def model(flags):
        run(f"init-config a.cfg --force {flags}")
        return spacy.util.load_config("a.cfg", interpolate=True)["components"][HMP]["model"]

    assert "multilingual" in model("--lang fr")["encoder"]
    assert model("--start-from spacy_eae")["decoder_layers"] == 4
    assert model(f"--start-from {saved}")["adapter_rank"] == 0
    assert model('--encoder ${paths.dev}"é$')["encoder"] == '${paths.dev}"é$'


@pytest.mark.parametrize(
    "flags, message",
    [
        ("a.txt", "must end in .cfg"),
        ("old.cfg", "--force"),
        ("a.cfg --component ner", "Unknown component"),
        ("a.cfg --lang zzz", "language 'zzz'"),
        ("a.cfg --start-from absent", "not a pipeline"),
        ("a.cfg --start-from spacy_eae --encoder other", "Drop --encoder"),
        (f"a.cfg --start-from spacy_eae --component {OT}", "is not a setting of"),
        (f"a.cfg --parser blank:en --component {OT}", "has no parser"),
    ],
)
def test_refusals(run, tmp_path, flags, message):
    (tmp_path / "old.cfg").touch()
    assert message in run(f"init-config {flags}")


@pytest.mark.parametrize("name", [HMP, OT, "event_trigger_detector"])
def test_a_config_has_the_defaults_of_add_pipe(run, name):
    run(f"init-config a.cfg --component {name}" + " --parser none" * (name == OT))
    config = spacy.util.load_config("a.cfg")
    written = spacy.util.load_model_from_config(config, auto_fill=True).config.interpolate()
    # It names the encoder that `initialize` would otherwise choose.
    model = {"encoder": DEFAULT_ENCODER}
    model = {HMP: model, OT: {}}.get(name, {"tok2vec": model})
    (nlp := spacy.blank("en")).add_pipe(name, config={"model": model})
    # OT's config brings BERT, which a bare add_pipe must not download, and takes given spans here.
    chosen = ("model", "suggester") if name == OT else ()
    for key, default in nlp.get_pipe_config(name).items():
        assert key in chosen or written["components"][name][key] == default, key
