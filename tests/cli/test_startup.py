"""What the commands import. Nothing here is timed."""

import spacy
from support import NAMED, python, write_jsonl
from typer.main import get_command

from spacy_eae.cli import app
from spacy_eae.components.factories import DECLARATIONS
from spacy_eae.corpora.formats import FORMATS

RUN = """
import runpy, sys
for command in sys.argv[1:]:
    sys.argv = ["spacy-eae", *command.split()]
    try:
        runpy.run_module("spacy_eae", run_name="__main__")
    except SystemExit as stop:
        assert not stop.code, stop.code
print(*sys.modules)
"""


def imported(*commands, **options):
    return set(python("-c", RUN, *commands, **options).splitlines()[-1].split())


def test_help_imports_neither_torch_nor_spacy():
    commands = ["--help", *(f"{name} --help" for name in get_command(app).commands)]
    modules = imported(*commands)
    assert len(commands) == 9 and "spacy_eae.cli.extract" in modules
    assert not modules & {"torch", "spacy", "thinc", "numpy"}


def test_convert_imports_no_model_and_no_other_commands_work(tmp_path):
    write_jsonl(tmp_path / "in.jsonl", NAMED)
    modules = imported("convert in.jsonl out.spacy", cwd=tmp_path)
    others = ("components.base", "extraction.run", "scoring", "training", "inspection", "viz")
    assert "spacy_eae.corpora.reading" in modules
    assert not modules & {f"spacy_eae.{name}" for name in others}


def test_the_help_names_every_format_and_component(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")
    assert ", ".join(FORMATS) in run("convert --help")
    spacy.blank("en")
    shown = run("init-config --help")
    assert len(DECLARATIONS) == 3 and all(name in shown for name in DECLARATIONS)
