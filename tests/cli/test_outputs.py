"""No command loses what is already on disk."""

import gzip
import json
import os
import stat
import sys
from pathlib import Path

import pytest
from support import NAMED, lines, record, save, snapshot, write_jsonl

import spacy_eae
from spacy_eae.components.hmp.component import HmpArgumentExtractor

MANY = [record(f"Hit {i}.", ("Attack", "Hit"), id=i) for i in range(20)]
WRITERS = [
    "convert gold.jsonl out.jsonl",
    "convert gold.jsonl out.spacy",
    "convert gold.jsonl out --to brat",
    "convert gold.jsonl out --split 1/1",
    "extract gold.jsonl out.jsonl",
    "extract gold.jsonl out.spacy",
    "extract gold.jsonl out.csv",
]


@pytest.fixture
def command(run, saved):
    return lambda line: run(line + f" --pipeline {saved}" * line.startswith("extract"))


@pytest.mark.parametrize("line", WRITERS)
def test_only_force_replaces_a_corpus_or_an_extraction(command, line):
    command(line)
    write_jsonl(Path("gold.jsonl"), NAMED[:2])
    before = snapshot()
    assert "--force" in command(line) and snapshot() == before
    assert not command(f"{line} --force").startswith("Error")
    after = snapshot()
    assert after != before and after.keys() <= before.keys()


@pytest.mark.parametrize("line", WRITERS)
@pytest.mark.parametrize(
    "content",
    [b"", b"{oops\n", gzip.compress(b'{"text": "a", "events": []}\n' * 3)[:-6]],
    ids=["empty", "all faulty", "broken off"],
)
def test_a_forced_run_that_fails_leaves_the_old_output(command, line, content):
    command(line)
    name = "bad.jsonl.gz" if content.startswith(b"\x1f") else "bad.jsonl"
    Path(name).write_bytes(content)
    before = snapshot()
    printed = command(f"{line.replace('gold.jsonl', name)} --force")
    assert printed.startswith("Error") and snapshot() == before


@pytest.mark.parametrize("flags", ["--force", "--resume"])
def test_our_own_exception_stops_the_run_and_says_so(command, monkeypatch, capsys, flags):
    def fail_late(pipe, doc):
        return int("bug") if doc.text == NAMED[2]["text"] else read_triggers(pipe, doc)

    write_jsonl(Path("start.jsonl"), NAMED[:1])
    command("extract start.jsonl out.jsonl")
    read_triggers = HmpArgumentExtractor._triggers
    monkeypatch.setattr(HmpArgumentExtractor, "_triggers", fail_late)
    printed = command(f"extract gold.jsonl out.jsonl --batch-size 1 {flags}")
    assert (
        "an internal error stopped the run in the batch that begins with gold.jsonl, line 3"
        in printed
    )
    assert "invalid literal" in printed and "Skipped" not in capsys.readouterr().err
    assert [one["id"] for one in lines()] == (["d0"] if flags == "--force" else ["d0", "d1"])


def test_a_fault_of_the_pipeline_is_not_blamed_on_each_record(run, saved_ot, capsys):
    before = snapshot()
    assert "needs a dependency parse" in run(f"extract gold.jsonl out.jsonl --pipeline {saved_ot}")
    assert "Skipped" not in capsys.readouterr().err and snapshot() == before


@pytest.mark.parametrize(
    "line, stream, mode",
    [("extract - gold.jsonl --force", "stdin", "r"), ("extract gold.jsonl -", "stdout", "a")],
)
def test_a_redirection_cannot_make_the_input_the_output(command, monkeypatch, line, stream, mode):
    with open("gold.jsonl", mode) as file, monkeypatch.context() as patch:
        patch.setattr(sys, stream, file)
        assert "gold.jsonl is also an input" in command(line)
    assert lines("gold.jsonl") == NAMED


@pytest.mark.parametrize(
    "line",
    [
        "convert gold.jsonl out.jsonl --force",
        "extract gold.jsonl out.jsonl --force",
        "extract gold.jsonl out.csv --force",
        "init-config out.cfg --force",
        "view gold.jsonl out.html",
        "score gold.jsonl gold.jsonl --parser blank:en --output out.json",
    ],
)
def test_a_replaced_file_keeps_its_permissions_and_its_link(command, line):
    output = Path(next(word for word in line.split() if word.startswith("out.")))
    output.symlink_to(real := Path("real"))
    command(line)
    real.chmod(0o640)
    inode = real.stat().st_ino
    assert not command(line).startswith("Error")
    assert output.is_symlink() and real.stat().st_ino != inode
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


def test_a_pipe_is_not_replaced_by_a_file(run):
    os.mkfifo("out.jsonl")
    assert "a device or a pipe" in run("convert gold.jsonl out.jsonl --force")
    assert Path("out.jsonl").is_fifo()


@pytest.mark.parametrize(
    "line, name, message",
    [
        ("score gold.jsonl gold.jsonl --output", "other.jsonl", "must end in .json"),
        ("score gold.jsonl gold.jsonl --output", "train.json", "is not a file of scores"),
        ("evaluate absent gold.jsonl --output", "train.spacy", "must end in .json"),
        ("view gold.jsonl", "article.html", "is not an event page"),
        ("plot absent gold.jsonl", "paper.pdf", "is not a plot"),
    ],
)
def test_scores_pages_and_plots_replace_only_their_own_kind(run, line, name, message):
    write_jsonl(Path(name), NAMED[:1])
    assert message in run(f"{line} {name}") and lines(name) == NAMED[:1]


@pytest.mark.parametrize("first", ["spacy", "jsonl", "brat"])
@pytest.mark.parametrize("second", ["spacy", "brat"])
def test_a_second_split_leaves_no_file_of_the_first(run, first, second):
    write_jsonl(Path("in.jsonl"), MANY)
    run(f"convert in.jsonl out --split 60/20/20 --to {first}")
    save(Path("out"), {"notes.txt": "Mine"})
    again = f"convert in.jsonl out --split 80/20 --seed 1 --to {second}"
    before = snapshot()
    assert "--force" in run(again) and snapshot() == before
    run(f"{again} --force")
    ending = ".spacy" * (second == "spacy")
    left = sorted(path.name for path in Path("out").glob("[!.]*"))
    assert left == [f"dev{ending}", "notes.txt", f"train{ending}"]


def test_a_split_leaves_the_users_own_test_set_and_folders(run):
    write_jsonl(Path("train.jsonl"), MANY)
    write_jsonl(Path("test.jsonl"), NAMED)
    save(Path("test"), {"test_code.py": "pass"})
    assert "16 documents" in run("convert train.jsonl . --split 80/20 --force")
    assert "may hold corrections" in run("convert train.jsonl . --split 80/20 --to brat --force")
    assert lines("test.jsonl") == NAMED and Path("test/test_code.py").exists()
    assert len(list(spacy_eae.read("dev.spacy"))) == 4


def test_brats_companion_holds_none_of_the_text(run):
    one = record(
        "Police arrested Ana Ilves.", ("Arrest", "arrested", ("Suspect", "Ana Ilves")), id="a"
    )
    one["events"][0]["score"] = 0.5
    write_jsonl(Path("in.jsonl"), [one])
    run("convert in.jsonl out --to brat")
    companion = Path("out/a.eae.json").read_text()
    assert not any(word in companion for word in ("Police", "arrested", "Ilves"))
    run("convert out back.jsonl")
    assert lines("back.jsonl") == [one] and json.loads(companion)["format"] == 4
