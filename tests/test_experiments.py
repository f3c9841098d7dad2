"""The experiments of project.yml, with tiny models and a few steps."""

import json
import shlex
import sys
from pathlib import Path

import pytest
import spacy
import srsly
from ot_support import needs_parser
from spacy.cli.train import train
from support import HMP, ROOT
from weasel.util import load_project_config
from writing_support import write_docs

import spacy_eae
from experiments import __main__ as cli
from experiments import definitions, training
from spacy_eae.errors import EAEError
from spacy_eae.training.evaluation import score_files

NAMES = list(srsly.read_yaml(definitions.FILE))
STEPS = ["--training.max_steps", "3"]


@pytest.fixture
def project(encoder, tmp_path, monkeypatch):
    """Run a workflow's last command here, on a few texts. Returns its table's rows."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(training, "_examples", {})
    for split in ("train", "dev"):
        docs = list(spacy_eae.read(ROOT / "assets/sample/train.jsonl"))[:20]
        write_docs(Path(f"corpus/sample/{split}.spacy"), docs, "spacy")
    model = f"components.{HMP}.model"
    tiny = {f"{model}.encoder": str(encoder), f"{model}.precision": "float32"}
    tiny |= {f"{model}.prototypes.steps": 3, f"components.{HMP}.threshold": 0.0}
    spacy.util.load_config(ROOT / "configs/sample_cpu.cfg", tiny).to_disk("tiny.cfg")
    tiny = {"components.ot_pruned_eae.model.tok2vec.tok2vec.name": str(encoder)}
    spacy.util.load_config(ROOT / "configs/sample_ot.cfg", tiny).to_disk("tiny_ot.cfg")
    variables = {"config": "tiny.cfg", "ot_config": "tiny_ot.cfg"}
    variables |= {"ontology": str(ROOT / "assets/ontologies/sample.yml")}

    def project(name, *flags, **changed):
        overrides = {f"vars.{k}": v for k, v in (variables | {"seeds": 1} | changed).items()}
        loaded = load_project_config(ROOT, overrides=overrides)
        (command,) = (c for c in loaded["commands"] if c["name"] == loaded["workflows"][name][-1])
        monkeypatch.setattr(sys, "argv", [*shlex.split(command["script"][0])[2:], *STEPS, *flags])
        cli.app(standalone_mode=False)
        lines = Path(f"metrics/sample_{name}.md").read_text(encoding="utf-8").splitlines()
        header, _, *rows = ([c.strip() for c in line.split("|")] for line in lines if "|" in line)
        return [dict(zip(header, row, strict=True)) for row in rows]

    return project


def results():
    return {path.parent: path.read_text() for path in Path().glob("training/*/*/result.json")}


def test_an_experiment_resumes_and_its_runs_do_not_depend_on_their_order(project, monkeypatch):
    whole = project("hmp_prototypes", seeds=2)
    assert [row["Variant"] for row in whole] == [f"M = {m}" for m in (1, 2, 3, 4)]
    assert " to " in whole[1]["95% interval"] and not whole[0]["Verdict"]
    before = results()
    lost = sorted(before)[3]
    predictions = (lost / "predictions.jsonl").read_text()
    (lost / "result.json").unlink()
    assert project("hmp_prototypes", seeds=2) == whole
    assert [folder for folder, text in results().items() if text != before[folder]] == [lost]
    assert (lost / "predictions.jsonl").read_text() == predictions
    assert len({(folder / "predictions.jsonl").read_text() for folder in before}) == 8

    project("hmp_prototypes", "--training.dropout", "0.2")
    assert len(results()) == 12, "other settings are other runs"
    docs = list(spacy_eae.read("corpus/sample/train.spacy"))
    write_docs(Path("corpus/sample/train.spacy"), docs[1:], "spacy", force=True)
    project("hmp_prototypes")
    assert len(results()) == 16, "and so is other data"


def test_a_run_is_spacy_trains_last_step(project, nlp):
    project("hmp_prototypes")
    folder, gold = next(iter(results())), Path("corpus/sample/dev.spacy")
    overrides = {"paths.dev": str(gold), "training.eval_frequency": 3}
    train(folder / "config.cfg", "stock", overrides=overrides)
    stock = json.loads(Path("stock/model-last/meta.json").read_text())["performance"]
    ours = score_files(gold, folder / "predictions.jsonl", None, nlp)
    assert ours["arg_i_f"] == pytest.approx(stock["arg_i_f"]) and ours["arg_i_f"] > 0


def test_variants_start_from_the_bare_encoder_unless_a_flag_says_otherwise(project):
    start_from = f"initialize.components.{HMP}.start_from"
    spacy.util.load_config("tiny.cfg", {start_from: "absent"}).to_disk("warm.cfg")
    assert len(project("hmp_prototypes", config="warm.cfg")) == 4
    with pytest.raises(EAEError, match="absent"):
        project("hmp_prototypes", f"--{start_from}", "absent", config="warm.cfg")


@needs_parser
def test_distances_reuse_the_ablations_runs(project):
    kept = {row["Variant"]: row["Words kept"] for row in project("ot_ablations")}
    assert (kept["Path only (OT)"], kept["Whole tree (Prune)"]) == ("0%", "100%")
    before = results()
    rows = project("ot_distances")
    assert results() == before
    assert {row["Distance"] for row in rows} == {"-1", "0", "1", "2"}, "no gold lies at -2"
    gold = sum(int(row["Gold"]) for row in rows if row["Variant"] == "Whole model")
    assert gold == json.loads(before.popitem()[1])["constrained"]["total"]["rams_gold"]


def test_a_tenth_of_the_data_trains_for_fewer_steps(project):
    project("hmp_backbone", "--training.max_steps", "10")
    steps = {}
    for folder, text in results().items():
        training = spacy.util.load_config(folder / "config.cfg", interpolate=True)["training"]
        rate = training["optimizer"]["learn_rate"]
        steps[json.loads(text)["share"]] = training["max_steps"], rate["total_steps"]
    assert steps == {0.1: (3, 3), 1.0: (10, 10)}


def test_a_smaller_share_lies_within_a_larger(nlp, monkeypatch):
    monkeypatch.setattr(training, "_examples", {})
    small, large, other = (
        set(training.make_share_reader(lambda nlp: range(100), "key", share, seed)(nlp))
        for share, seed in ((0.1, 0), (0.5, 0), (0.1, 1))
    )
    assert (len(small), len(large)) == (10, 50) and small < large and small != other


def test_the_wrong_components_config_is_refused(project):
    with pytest.raises(EAEError, match="tiny.cfg has no 'ot_pruned_eae'"):
        project("ot_ablations", ot_config="tiny.cfg")


@pytest.mark.parametrize("name", NAMES)
def test_every_variant_changes_a_setting_that_the_papers_config_has(name):
    experiment = definitions.load_experiment(name)
    paper = "rams_paper.cfg" if experiment.component == HMP else "rams_ot_paper.cfg"
    settings = spacy.util.dict_to_dot(spacy.util.load_config(ROOT / "configs" / paper))
    changed = [settings | experiment.overrides(variant) for variant in experiment.variants]
    assert all(own.keys() == settings.keys() for own in changed)
    assert len(set(map(repr, changed))) == len(changed)
    assert f"{name}_table" in srsly.read_yaml(ROOT / "project.yml")["workflows"]["experiments"]
