"""project.yml, its scripts and its configs, as `make run` uses them."""

import hashlib
import io
import json
import os
import re
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest
import spacy
from ot_support import OT, needs_parser
from spacy.cli.debug_config import debug_config
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train
from spacy.tokens import DocBin, Span
from spacy.util import filter_spans
from support import HMP, RECORDS, ROOT, answers, gold_docs, python, save, snapshot

import spacy_eae
from scripts import convert_splits, get_data
from spacy_eae.errors import EAEError
from spacy_eae.events.inputs import make_input_doc

OT_CONFIGS = sorted(ROOT.glob("configs/*_ot*.cfg"))
TRIGGER_CONFIGS = sorted(ROOT.glob("configs/*_triggers.cfg"))
SHARED_CONFIG = ROOT / "configs/shared_transformer.cfg"
HMP_CONFIGS = sorted(
    set(ROOT.glob("configs/*.cfg")) - {*OT_CONFIGS, *TRIGGER_CONFIGS, SHARED_CONFIG}
)
COUNT_PARSES = """
import atexit
from spacy.pipeline import Tok2Vec

docs, annotate = [], Tok2Vec.set_annotations
Tok2Vec.set_annotations = lambda pipe, batch, out: (docs.extend(batch), annotate(pipe, batch, out))
atexit.register(lambda: print(f"parsed {len(docs)} Docs"))
"""


def evaluate_both_ways(run, pipeline):
    evaluate(pipeline, Path("corpus/sample/dev.spacy"), Path("stock.json"))
    run(f"evaluate {pipeline} corpus/sample/dev.spacy --output ours.json")


@pytest.mark.filterwarnings("ignore:.*without doc.spans")
def test_the_workflow_trains_agrees_with_spacy_skips_and_packages(run, encoder, tmp_path):
    for name in ("assets", "configs", "scripts"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "project.yml", tmp_path)
    model = f"components.{HMP}.model"
    overrides = {f"{model}.encoder": str(encoder), f"{model}.adapter_rank": 0}
    overrides |= {"training.optimizer.learn_rate.initial_rate": 0.005}
    overrides |= {f"{model}.precision": "float32", f"components.{HMP}.threshold": 0.05}
    config = spacy.util.load_config(ROOT / "configs/sample_cpu.cfg", overrides=overrides)
    config.to_disk(tmp_path / "my tiny.cfg")

    def spacy_command(*arguments, train_flags="--training.max_steps 100"):
        environment = os.environ | {"TRAIN_FLAGS": train_flags}
        return python("-m", "spacy", *arguments, cwd=tmp_path, env=environment)

    def scores(path):
        return json.loads((tmp_path / path).read_text())

    workflow = ("project", "run", "hmp", ".", "--vars.config", "my tiny.cfg")
    output = spacy_command(*workflow)
    assert "Arg-C" in output and "Attack: attacked" in output
    assert scores("metrics/sample.json")["arg_c_gold"] == 159
    again = spacy_command(*workflow)
    assert all(f"Skipping '{step}'" in again for step in ("convert", "train", "evaluate"))
    trained_with = spacy.util.load_config(tmp_path / "training/sample/model-best/config.cfg")
    assert trained_with["training"]["max_steps"] == 100
    without_flags = spacy_command(*workflow, "--dry", train_flags="")
    assert "--gpu-id -1\n" in without_flags and "Skipping 'train'" not in without_flags

    evaluate_both_ways(run, "training/sample/model-best")
    in_training = scores("training/sample/model-best/meta.json")["performance"]["arg_c_f"]
    ours = scores("ours.json")["arg_c_f"]
    # spaCy writes ten digits.
    assert in_training == scores("stock.json")["arg_c_f"] == pytest.approx(ours, abs=1e-9)
    assert ours > 0.1

    spacy_command("project", "run", "package")
    (wheel,) = tmp_path.glob("packages/*/dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        metadata = archive.read("en_eae_sample-0.1.0.dist-info/METADATA").decode()
    assert "Requires-Dist: spacy-eae>=0.7.1\n" in metadata


@needs_parser
@pytest.mark.filterwarnings("ignore:.*without doc.spans")
def test_the_ot_workflow_parses_once_logs_the_kept_share_and_agrees_with_spacy(
    run, encoder, tmp_path
):
    for name in ("assets", "configs", "scripts"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "project.yml", tmp_path)
    # 60 steps are more than two epochs.
    (tmp_path / "count.py").write_text(COUNT_PARSES)
    flags = "--training.max_steps 60 --training.eval_frequency 60 --code count.py"
    flags += f" --components.{OT}.model.tok2vec.tok2vec.name {encoder}"
    options = {"cwd": tmp_path, "env": os.environ | {"OT_TRAIN_FLAGS": flags}}
    output = python("-m", "spacy", "project", "run", "ot", **options)
    assert "KEPT_SHARE" in output and "Candidate recall: " in output
    assert "parsed 260 Docs" in output, "200 to train on, and 30 in each of two evaluations"
    evaluate_both_ways(run, "training/sample_ot/model-best")
    stock, ours, meta = (
        json.loads((tmp_path / name).read_text())
        for name in ("stock.json", "ours.json", "training/sample_ot/model-best/meta.json")
    )
    for key in ("arg_c_f", "rams_f", "candidate_recall"):
        assert meta["performance"][key] == stock[key] == pytest.approx(ours[key], abs=1e-9)
    assert ours["arg_c_f"] > 0.1


@needs_parser
def test_ner_and_ot_train_one_shared_transformer(encoder, nlp, tmp_path):
    for doc in (docs := gold_docs(nlp, RECORDS[:2])):
        spans = [argument.span for event in doc._.events for argument in event.arguments]
        doc.ents = filter_spans([Span(doc, span.start, span.end, "THING") for span in spans])
    DocBin(docs=docs).to_disk(corpus := tmp_path / "corpus.spacy")
    overrides = {"paths.train": str(corpus), "paths.dev": str(corpus), "training.dropout": 0.0}
    overrides |= {
        "components.transformer.model.name": str(encoder),
        f"components.{OT}.model.width": 32,
    }
    overrides |= {"training.max_steps": 100, "training.eval_frequency": 100}
    rate = "training.optimizer.learn_rate"
    overrides |= {f"{rate}.initial_rate": 0.002, f"{rate}.warmup_steps": 10}
    train(SHARED_CONFIG, tmp_path, overrides=overrides)
    nlp = spacy.load(tmp_path / "model-last")
    assert nlp.get_pipe("transformer").listening_components == ["ner", OT]
    assert min(nlp.meta["performance"][key] for key in ("ents_f", "arg_c_f")) > 0.5
    doc = nlp(make_input_doc(gold_docs(nlp)[0], nlp))
    assert doc.ents and doc._.events[0].arguments


@needs_parser
def test_the_config_for_proposals_trains_a_pipeline_that_needs_no_given_spans(saved, nlp, tmp_path):
    spacy.load(saved, config={f"components.{HMP}.proposals": 3}).to_disk(tmp_path / "hmp")
    DocBin(docs=gold_docs(nlp, RECORDS[:2])).to_disk(corpus := tmp_path / "corpus.spacy")
    overrides = {"paths.train": str(corpus), "paths.dev": str(corpus), "training.dropout": 0.0}
    overrides |= {"paths.hmp": str(tmp_path / "hmp"), f"components.{OT}.model.width": 32}
    overrides |= {f"components.{OT}.model.tok2vec.tok2vec.source": str(saved)}
    overrides |= {"training.max_steps": 80, "training.eval_frequency": 80}
    train(ROOT / "configs/rams_ot_proposed.cfg", tmp_path, overrides=overrides)
    trained = spacy.load(tmp_path / "model-last")
    assert trained.meta["performance"]["candidate_recall"] == 1
    gold = gold_docs(trained, RECORDS[:2])
    assert answers(trained.pipe(make_input_doc(doc, trained) for doc in gold)) == answers(gold)


@needs_parser
@pytest.mark.parametrize("path", OT_CONFIGS, ids=lambda path: path.stem)
def test_every_ot_config_builds_without_an_encoder_download(path, saved):
    paths = {"paths.train": "train.spacy", "paths.dev": "dev.spacy", "paths.hmp": str(saved)}
    debug_config(path, overrides=paths)
    config = spacy.util.load_config(path).interpolate()
    upstream = config["nlp"]["pipeline"][:-1]
    # Training takes no proposals, so HMP need not read the corpus.
    assert config["corpora"]["train"]["annotate"] == [name for name in upstream if name != HMP]
    assert config["training"]["frozen_components"] == upstream


@pytest.mark.parametrize("path", HMP_CONFIGS, ids=lambda path: path.stem)
def test_every_hmp_config_builds_without_a_download(path):
    debug_config(path, overrides={"paths.train": "train.spacy", "paths.dev": "dev.spacy"})
    nlp = spacy.util.load_model_from_config(spacy.util.load_config(path), auto_fill=True)
    config = nlp.config.interpolate()
    assert nlp.get_pipe(HMP).context == config["corpora"]["train"]["context"]
    assert spacy.registry.resolve(config["training"])["score_weights"]["arg_c_f"] == 1
    assert set(spacy.registry.resolve(config["corpora"])) == {"train", "dev"}


@pytest.mark.parametrize("path", TRIGGER_CONFIGS, ids=lambda path: path.stem)
def test_every_trigger_config_trains(path, encoder, tmp_path):
    sample = str(ROOT / "assets/sample/dev.jsonl")
    tok2vec = "components.event_trigger_detector.model.tok2vec"
    overrides = {"paths.train": sample, "paths.dev": sample, "training.max_steps": 2}
    overrides |= {"paths.more": [str(ROOT / "assets/news/triggers.jsonl")]}
    overrides |= {f"{tok2vec}.encoder": str(encoder), f"{tok2vec}.layers": 2}
    train(path, tmp_path, overrides=overrides)
    nlp = spacy.load(tmp_path / "model-last")
    assert {"Attack", "Justice.Acquit.Unspecified"} < set(nlp.pipeline[0][1].labels)
    assert sum(row["gold"] for row in nlp.meta["performance"]["trigger_c_per_type"].values()) == 44


def test_a_download_is_kept_only_with_the_right_checksum(tmp_path, monkeypatch):
    for split in get_data.SPLITS:
        save(tmp_path, {f"{split}.jsonl": split, f"coref/{split}.jsonlines": "clusters"})
    monkeypatch.setattr(get_data, "WIKIEVENTS_URL", tmp_path.as_uri())
    output = tmp_path / "downloads" / "wikievents"
    with pytest.raises(EAEError, match="dev.jsonl has the SHA-256"):
        get_data.main("wikievents", output)
    assert not list(output.parent.rglob("dev*"))
    sums = {split: hashlib.sha256(split.encode()).hexdigest() for split in get_data.SPLITS}
    monkeypatch.setattr(get_data, "WIKIEVENTS_SHA256", sums)
    get_data.main("wikievents", output)
    assert (output / "dev.jsonl").read_text() == "dev"
    assert (output / "coref/dev.jsonlines").read_text() == "clusters"


@pytest.mark.parametrize("layout", ["file", "brat", "splits"])
def test_a_users_own_corpus_gives_three_splits(run, layout):
    sample = ROOT / "assets/sample/dev.jsonl"
    run(f"convert {sample} whole --to brat")
    run(f"convert {sample} splits/Train --to brat")
    run("convert gold.jsonl splits/dev.json --to label-studio")
    run("convert gold.jsonl splits/test.spacy")
    source = {"file": sample, "brat": "whole", "splits": "splits"}[layout]
    get_data.main("own", Path("downloads/own"), str(source))
    before = snapshot("downloads")
    convert_splits.main(Path("downloads/own"), Path("corpus"))
    sizes = [len(list(spacy_eae.read(f"corpus/{split}.spacy"))) for split in get_data.SPLITS]
    assert sizes == ([30, 4, 4] if layout == "splits" else [24, 3, 3])
    get_data.main("own", Path("downloads/own"), str(source))
    assert snapshot("downloads") == before, "or else the workflow would train again"


def test_a_users_own_corpus_needs_all_its_splits_or_none(tmp_path):
    save(tmp_path, {"train.jsonl": "", "dev.jsonl": ""})
    with pytest.raises(EAEError, match="needs one file or folder named test, and has none"):
        get_data.main("own", tmp_path / "out", str(tmp_path))
    with pytest.raises(EAEError, match="needs --vars.source"):
        get_data.main("own", tmp_path / "out")


def test_rams_is_unpacked_from_its_archive(tmp_path, monkeypatch):
    monkeypatch.setattr(get_data, "RAMS_URL", (tmp_path / "rams.tar.gz").as_uri())
    output = tmp_path / "downloads" / "rams"
    with pytest.raises(EAEError, match="Cannot download.*--vars.source"):
        get_data.main("rams", output)
    with tarfile.open(tmp_path / "rams.tar.gz", "w:gz") as tar:
        for split in get_data.SPLITS:
            member = tarfile.TarInfo(f"RAMS_1.0c/data/{split}.jsonlines")
            member.size = len(split)
            tar.addfile(member, io.BytesIO(split.encode()))
    get_data.main("rams", output)
    assert (output / "test.jsonlines").read_text() == "test"


def test_windows_cut_around_gold_serve_only_for_training(tmp_path):
    (tmp_path / "windowed").mkdir()
    for split in get_data.SPLITS:
        (tmp_path / "windowed" / f"{split}.jsonl").touch()
    assert get_data.find_split(tmp_path, "wikievents", "train")[1] == "tabeae"
    with pytest.raises(EAEError, match="No test split"):
        get_data.find_split(tmp_path, "wikievents", "test")


def test_the_makefile_tests_each_release_of_torch_that_is_allowed():
    low, high = re.search(r"torch>=2\.(\d+),<2\.(\d+)", (ROOT / "setup.cfg").read_text()).groups()
    minors = " ".join(f"2.{minor}" for minor in range(int(low), int(high)))
    assert f"TORCH_MINORS := {minors}\n" in (ROOT / "Makefile").read_text()


@needs_parser
@pytest.mark.parametrize("name, flags", [("own_cpu", "--size small"), ("own_ot", "--component ot")])
def test_the_configs_for_a_users_corpus_are_those_of_init_config(run, name, flags):
    run(f"init-config a.cfg {flags}")
    assert Path("a.cfg").read_text() == (ROOT / f"configs/{name}.cfg").read_text()
