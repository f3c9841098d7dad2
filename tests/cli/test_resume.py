"""`extract --resume` continues only the run that it is told to."""

import shutil
from pathlib import Path

import pytest
import spacy
from support import HMP, NAMED, ROOT, lines, record, snapshot, write_jsonl

RAW = [{"id": one["id"], "text": one["text"]} for one in NAMED]


@pytest.fixture
def resume(run, saved_whole):
    """Two of in.jsonl's four documents are done, by the pipeline in the folder `model`."""
    shutil.copytree(saved_whole, "model")
    write_jsonl(Path("in.jsonl"), RAW[:2])
    run("extract in.jsonl out.jsonl --pipeline model")
    write_jsonl(Path("in.jsonl"), RAW)
    return lambda flags="": run(f"extract in.jsonl out.jsonl --resume --pipeline model {flags}")


def assert_refused(resume, message, flags=""):
    before = snapshot()
    assert message in resume(flags) and snapshot() == before


@pytest.mark.parametrize(
    "flags, message",
    [
        ("--threshold 0.9", "--threshold was not given, and is now 0.9"),
        ("--trigger-threshold 0.9", "--trigger-threshold was not given, and is now 0.9"),
        ("--float32", "--float32 was not given, and is now given"),
        ("--force", "Choose --resume to continue out.jsonl, or --force"),
    ],
)
def test_other_settings_are_refused(resume, flags, message):
    assert_refused(resume, message, flags)


def test_a_pipeline_is_known_by_its_weights_and_not_by_its_name(resume):
    shutil.copytree("model", "moved")
    nlp = spacy.load("model")
    nlp.get_pipe(HMP).network.selector.data += 1
    nlp.to_disk("model")
    assert_refused(resume, "--pipeline has other weights")
    assert resume("--pipeline moved") == "" and len(lines()) == 4


def test_a_processor_with_another_number_format_is_refused(run, saved_whole, monkeypatch):
    shutil.copytree(saved_whole, "model")
    config = Path("model/config.cfg")
    config.write_text(config.read_text().replace('"float32"', '"int8"'))
    command = "extract gold.jsonl out.jsonl --resume --pipeline model"
    monkeypatch.setattr("torch.cpu.get_capabilities", dict)
    run(command)
    monkeypatch.setattr("torch.cpu.get_capabilities", lambda: {"avx2": True})
    printed = run(command)
    assert "number format was " in printed and "and is now int8" in printed


@pytest.mark.parametrize(
    "change",
    [{"text": "Other."}, {"meta": 1}, {"url": "u"}, record(RAW[1]["text"], ("Attack", "raided"))],
    ids=["text", "meta", "key", "triggers"],
)
def test_a_changed_record_is_noticed(resume, change):
    write_jsonl(Path("in.jsonl"), [RAW[0], RAW[1] | change, *RAW[2:]])
    assert_refused(resume, "have changed in it (1; the first is out.jsonl, line 2)")


def test_an_output_without_its_journal_needs_the_users_word(resume):
    Path(".out.jsonl.resume").unlink(missing_ok=True)
    assert_refused(resume, "pass both --resume and --force")
    assert resume("--force") == "" and [one["id"] for one in lines()] == ["d0", "d1", "d2", "d3"]
    assert_refused(resume, "--float32 was not given", "--float32")


def test_an_edited_last_line_without_its_end_is_kept(resume):
    first, second = lines()
    edited = write_jsonl(Path("out.jsonl"), [first, second | {"events": []}])
    edited.write_bytes(edited.read_bytes().rstrip())
    assert resume() == ""
    assert [len(one["events"]) for one in lines()] == [1, 0, 1, 1]


def test_an_output_saved_with_bare_cr_is_not_taken_for_one_cut_line(resume):
    Path("out.jsonl").write_bytes(Path("out.jsonl").read_bytes().replace(b"\n", b"\r"))
    assert_refused(resume, "bare CR")


def test_a_journal_of_format_1(run):
    fixtures = ROOT / "tests/fixtures"
    shutil.copytree(fixtures / "journal_1", "run")
    source, pipeline = fixtures / "format_1/corpus.jsonl", fixtures / "format_1" / HMP
    write_jsonl(Path("in.jsonl"), lines(source)[:5])
    done = lines("run/out.jsonl")
    assert run(f"extract in.jsonl run/out.jsonl --resume --pipeline {pipeline}") == ""
    assert lines("run/out.jsonl")[:2] == done and len(lines("run/out.jsonl")) == 5
