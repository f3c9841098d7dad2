"""project.yml, its scripts and its configs, as `make run` uses them."""

import hashlib
import io
import json
import os
import shutil
import tarfile
import zipfile

import pytest
import spacy
from spacy.cli.debug_config import debug_config
from support import PIPE, ROOT, python

from scripts import get_data
from spacy_eae.errors import EAEError


def test_the_workflow_trains_agrees_with_spacy_skips_and_packages(encoder, tmp_path):
    for name in ("assets", "configs", "scripts"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "project.yml", tmp_path)
    model = f"components.{PIPE}.model"
    overrides = {f"{model}.encoder": str(encoder), f"{model}.adapter_rank": 0}
    overrides |= {"training.optimizer.learn_rate.initial_rate": 0.005}
    overrides |= {f"{model}.precision": "float32", f"components.{PIPE}.threshold": 0.05}
    config = spacy.util.load_config(ROOT / "configs/sample_cpu.cfg", overrides=overrides)
    config.to_disk(tmp_path / "my tiny.cfg")

    def spacy_command(*arguments, train_flags="--training.max_steps 100"):
        environment = os.environ | {"TRAIN_FLAGS": train_flags}
        return python("-m", "spacy", *arguments, cwd=tmp_path, env=environment)

    def scores(path):
        return json.loads((tmp_path / path).read_text())

    workflow = ("project", "run", "all", ".", "--vars.config", "my tiny.cfg")
    output = spacy_command(*workflow)
    assert "Arg-C" in output and "Attack: attacked" in output
    assert scores("metrics/sample.json")["arg_c_gold"] == 159
    again = spacy_command(*workflow)
    assert all(f"Skipping '{step}'" in again for step in ("convert", "train", "evaluate"))
    trained_with = spacy.util.load_config(tmp_path / "training/sample/model-best/config.cfg")
    assert trained_with["training"]["max_steps"] == 100
    without_flags = spacy_command(*workflow, "--dry", train_flags="")
    assert "--gpu-id -1\n" in without_flags and "Skipping 'train'" not in without_flags

    scored = ("evaluate", "training/sample/model-best", "corpus/sample/dev.spacy", "--output")
    spacy_command(*scored, "stock.json")
    python("-m", "spacy_eae", *scored, "ours.json", cwd=tmp_path)
    in_training = scores("training/sample/model-best/meta.json")["performance"]["arg_c_f"]
    ours = scores("ours.json")["arg_c_f"]
    # spaCy writes ten digits.
    assert in_training == scores("stock.json")["arg_c_f"] == pytest.approx(ours, abs=1e-9)
    assert ours > 0

    spacy_command("project", "run", "package")
    (wheel,) = tmp_path.glob("packages/*/dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        metadata = archive.read("en_eae_sample-0.1.0.dist-info/METADATA").decode()
    assert "Requires-Dist: spacy-eae>=0.1.0\n" in metadata


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/*.cfg")), ids=lambda path: path.stem)
def test_every_config_builds_without_a_download(path):
    debug_config(path, overrides={"paths.train": "train.spacy", "paths.dev": "dev.spacy"})
    nlp = spacy.util.load_model_from_config(spacy.util.load_config(path), auto_fill=True)
    config = nlp.config.interpolate()
    assert nlp.get_pipe(PIPE).context == config["corpora"]["train"]["context"]
    assert spacy.registry.resolve(config["training"])["score_weights"]["arg_c_f"] == 1
    assert set(spacy.registry.resolve(config["corpora"])) == {"train", "dev"}


def test_a_download_is_kept_only_with_the_right_checksum(tmp_path, monkeypatch):
    for split in get_data.SPLITS:
        (tmp_path / f"{split}.jsonl").write_text(split)
    monkeypatch.setattr(get_data, "WIKIEVENTS_URL", tmp_path.as_uri())
    output = tmp_path / "downloads" / "wikievents"
    with pytest.raises(EAEError, match="dev.jsonl has the SHA-256"):
        get_data.main("wikievents", output)
    assert not list(output.parent.rglob("dev*"))
    sums = {split: hashlib.sha256(split.encode()).hexdigest() for split in get_data.SPLITS}
    monkeypatch.setattr(get_data, "WIKIEVENTS_SHA256", sums)
    get_data.main("wikievents", output)
    assert (output / "dev.jsonl").read_text() == "dev"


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
