"""The docs' examples as they stand, with tiny weights and a few steps."""

import dataclasses
import json
import re
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import spacy
from small_support import export_tiny_small
from spacy.cli import app
from support import HMP, ROOT, blocks
from trigger_support import DETECTOR
from typer.main import get_command

import spacy_eae
from spacy_eae.components.hmp.factory import HmpSettings
from spacy_eae.components.hmp.nn.settings import HmpNetworkSettings, PrototypeSettings
from spacy_eae.components.ot.factory import OtSettings
from spacy_eae.components.ot.nn.settings import PairSettings
from spacy_eae.components.triggers.factory import DetectorSettings
from spacy_eae.components.triggers.nn.token_encoder import TokenEncoderSettings
from spacy_eae.encoder import small
from spacy_eae.training.config_writing import ENCODERS

PAGES = [
    "README.md",
    "CHANGELOG.md",
    *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md")),
]


@pytest.fixture
def tiny(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(small, "FOLDER", tmp_path / "small")
    export_tiny_small(encoder)
    for key in ENCODERS:
        monkeypatch.setitem(ENCODERS, key, str(encoder))


@pytest.fixture
def shell(run, tmp_path, monkeypatch):
    def shell(line):
        program, *arguments = shlex.split(line)
        if program == "spacy-eae":
            assert not (printed := run(" ".join(arguments))).startswith("Error"), printed
        elif program == "spacy":
            short = ["--training.max_steps", "10", "--training.eval_frequency", "10"]
            arguments += short * (arguments[0] == "train")
            assert not get_command(app)(arguments, standalone_mode=False)
        elif line.endswith(".whl"):
            with zipfile.ZipFile(arguments[-1]) as wheel:
                wheel.extractall("site")
            monkeypatch.syspath_prepend(tmp_path / "site")
        elif line != "pip install build":
            subprocess.run([program, *arguments], check=True)

    yield shell
    sys.modules.pop("en_my_events", None)


@pytest.mark.filterwarnings("ignore:.*out of the model's reach", "ignore:.*unknown to this model")
def test_the_tutorial_goes_round_its_loop_to_a_package(tiny, shell):
    lines = (ROOT / "assets/sample/train.jsonl").read_text(encoding="utf-8").splitlines()
    Path("articles").mkdir()
    Path("articles/a.txt").write_text("Norda recalled its heaters.")
    # What a person would have submitted in Label Studio.
    Path("labelled.jsonl").write_text("\n".join(lines[:14]), encoding="utf-8")
    shell("spacy-eae convert labelled.jsonl labelled.json --to label-studio")
    tasks = json.loads(Path("labelled.json").read_text(encoding="utf-8"))
    Path("export.json").write_text(
        json.dumps([t | {"annotations": t["predictions"]} for t in tasks])
    )

    for block in blocks("docs/tutorial.md"):
        if name := {"[nlp]": "pipeline.cfg", "Recall:": "types.yml"}.get(block.split()[0]):
            Path(name).write_text(block)
        else:
            for line in block.splitlines():
                shell(line)

    nlp = spacy.load("en_my_events")
    gold_types = {e.type for doc in spacy_eae.read("gold/train.jsonl") for e in doc._.events}
    assert nlp.pipe_names == [DETECTOR, HMP, "event_resolver"]
    assert set(nlp.get_pipe(HMP).labels) == gold_types | {"Recall", "Layoff"}
    assert '<Relation value="Defect" />' in Path("tasks.xml").read_text()
    assert all(event.factuality for doc in spacy_eae.read("after.jsonl") for event in doc._.events)


def test_training_in_python(encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    defaults = spacy.Language.get_factory_meta(HMP).default_config
    monkeypatch.setitem(defaults, "model", defaults["model"] | {"encoder": str(encoder)})
    corpus = Path("assets/sample/train.jsonl")
    corpus.parent.mkdir(parents=True)
    corpus.write_bytes((ROOT / corpus).read_bytes().splitlines()[0])
    exec(next(block for block in blocks("docs/training.md") if "nlp.initialize" in block), {})
    nlp = spacy.load("my_model")
    (gold,) = spacy_eae.read(corpus, nlp)
    roles = {e.type: {a.role for a in e.arguments} for e in gold._.events}
    learnt = nlp.get_pipe(HMP).label_data
    assert {name: set(entry["roles"]) for name, entry in learnt.items()} == roles
    assert nlp.get_pipe(HMP).network.transformer.layers[0].widen.up.any()


def test_the_api_and_the_format_examples(nlp):
    for block in blocks("docs/api.md")[1:3]:
        exec(block, {})
    record = json.loads(blocks("docs/data.md")[0])
    assert spacy_eae.to_record(spacy_eae.from_record(nlp, record))["events"] == record["events"]


def test_the_methods_page_names_real_code_for_every_equation():
    page = (ROOT / "docs/methods.md").read_text(encoding="utf-8")
    for path, names in re.findall(r"\(\.\./(\S+\.py)\): (.*) \|", page):
        defined = re.findall(r"(?:def|class) (\w+)", (ROOT / path).read_text(encoding="utf-8"))
        assert set(re.findall(r"\w+", names)) <= set(defined), path
    numbers = " ".join(re.findall(r"^\| ([\d,– ]+) \|", page, re.MULTILINE))
    ranges = re.findall(r"(\d+)(?:–(\d+))?", numbers)
    assert {n for a, b in ranges for n in range(int(a), int(b or a) + 1)} == set(range(1, 29))


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    source = ROOT / page
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", source.read_text("utf-8")):
        target = source.parent / path if path else source
        assert target.exists(), path
        if anchor:
            titles = re.findall("^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles}


@pytest.mark.parametrize(
    "page, settings",
    [
        ("hmp", [HmpSettings, HmpNetworkSettings, PrototypeSettings]),
        ("ot", [OtSettings, PairSettings]),
        ("triggers", [DetectorSettings, TokenEncoderSettings]),
    ],
)
def test_the_tables_of_settings_show_the_defaults(page, settings):
    text = (ROOT / f"docs/{page}.md").read_text(encoding="utf-8")
    shown = dict(re.findall(r"^\| `(\w+)` \| `?([^|`]*)`? \|", text, re.MULTILINE))
    for spec in (spec for one in settings for spec in dataclasses.fields(one)):
        if spec.default not in (None, dataclasses.MISSING):
            assert shown[spec.name].strip('"') == json.dumps(spec.default).strip('"'), spec.name
