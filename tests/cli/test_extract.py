import gzip
import io
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
import spacy
from support import NAMED, RECORDS, answers, gold_docs, lines, record, write_jsonl

import spacy_eae
from spacy_eae.components.hmp.component import HmpArgumentExtractor
from spacy_eae.corpora.sources import Item
from spacy_eae.errors import EAEError, EAEWarning
from spacy_eae.extraction.worker import Job, Worker

TEXT = RECORDS[0]["text"]
RAW = [{"id": one["id"], "text": one["text"]} for one in NAMED]


def triggers(one):
    return [event["trigger"]["text"] for event in one["events"]]


@pytest.mark.parametrize("output", ["out.jsonl", "new/OUT.SPACY"])
def test_a_text_file_gives_its_events(extract, nlp, output):
    Path("aéb.txt").write_text(TEXT)
    assert extract(f"aéb.txt {output}") == ""
    (doc,) = spacy_eae.read(output)
    assert answers([doc]) == answers(gold_docs(nlp)[:1])
    assert spacy_eae.to_record(doc)["id"] == "aéb.txt"


def test_a_folder_goes_in_order_whatever_its_files_line_ends(extract, tmp_path):
    (tmp_path / "in/sub").mkdir(parents=True)
    Path("in/sub/b.TXT").write_bytes(b"\xef\xbb\xbf" + f"{TEXT}\r\n\r\nMore.".encode())
    Path("in/a.txt").write_text(f"{TEXT}\n\nMore.")
    Path("in/empty.txt").touch()
    Path("in/.hidden.txt").touch()
    Path("in/photo.png").touch()
    with pytest.warns(EAEWarning, match="left out: 1, such as .*photo.png"):
        extract("in out.jsonl")
    clean, empty, saved = lines()
    assert saved == clean | {"id": "sub/b.TXT", "events": saved["events"]}
    assert triggers(saved) == triggers(clean) and empty["events"] == []


def test_ids_and_meta_pass_and_given_triggers_are_used(extract, tmp_path):
    given = record(RECORDS[1]["text"], ("Attack", "raided"), id=7, meta={"a": [1]})
    write_jsonl(tmp_path / "in.jsonl", [RAW[1], given, record(TEXT), {"text": TEXT}])
    extract("in.jsonl out.jsonl --batch-size 3")
    assert list(map(triggers, lines())) == [["arrested", "raided"], ["raided"], [], ["shelled"]]
    assert [one.get("id") for one in lines()] == ["d1", 7, None, None]
    assert lines()[1]["meta"] == {"a": [1]} and len(lines()[1]["events"][0]["arguments"]) == 2


@pytest.mark.parametrize("data", [TEXT, "\ufeff\n" + json.dumps({"text": TEXT})])
def test_standard_input_is_a_text_or_records(extract, monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data.encode())))
    assert triggers(json.loads(extract("- -"))) == ["shelled"]


def test_foreign_keys_go_to_meta_as_strict_json(extract, tmp_path):
    write_jsonl(tmp_path / "in.jsonl", [RAW[0] | {"url": "x", "meta": {"size": float("nan")}}])
    assert extract("in.jsonl out.jsonl") == ""
    assert lines()[0]["meta"] == {"size": None, "url": "x"}


def test_bare_cr_line_ends_are_named(extract, capsys):
    Path("in.jsonl").write_bytes(b'{"text": "a"}\r{"text": "b"}\r')
    extract("in.jsonl out.jsonl")
    assert "line 1: lines end in a bare CR" in capsys.readouterr().err


def test_thresholds_reach_their_components(extract, saved_whole):
    def arguments(flags):
        extract(f"gold.jsonl out.jsonl --force {flags}")
        return sum(len(event["arguments"]) for one in lines() for event in one["events"])

    assert arguments("--threshold 0") > arguments("") == 12
    worker = Worker(Job(str(saved_whole), threshold=0.7, trigger_threshold=0.6))
    assert [pipe.threshold for _, pipe in worker.nlp.pipeline] == [0.6, 0.7]


def test_bad_records_are_named_and_the_rest_go_on(extract, capsys, monkeypatch):
    def refuse_one(pipe, doc):
        if doc.text == "Poison":
            raise EAEError("no good")
        return read_triggers(pipe, doc)

    read_triggers = HmpArgumentExtractor._triggers
    monkeypatch.setattr(HmpArgumentExtractor, "_triggers", refuse_one)
    good = [json.dumps(one).encode() for one in RAW]
    bad = [b"{oops", b'{"id": 1}', b'{"text": "caf\xe9"}', b'{"text": "Poison"}', b"null"]
    Path("in.jsonl").write_bytes(b"\n".join([good[0], *bad, *good[1:]]))
    assert extract("in.jsonl out.jsonl").endswith("records skipped, for the causes above: 5")
    assert [one["id"] for one in lines()] == ["d0", "d1", "d2", "d3"]
    errors = capsys.readouterr().err
    for place in ("2: not JSON", "3: field 'text'", "4: byte 14", "5: no good", "6: expected"):
        assert f"in.jsonl, line {place}" in errors


def test_a_file_that_breaks_off_keeps_what_came_before(extract, tmp_path):
    whole = gzip.compress(write_jsonl(tmp_path / "in.jsonl", RAW).read_bytes())
    Path("in.jsonl.gz").write_bytes(whole[:-6])
    assert "skipped" in extract("in.jsonl.gz out.jsonl")
    assert len(lines()) == 4


def test_resuming_from_any_cut_gives_each_document_once(extract, tmp_path):
    write_jsonl(tmp_path / "in.jsonl", [RAW[0], {}, {"text": TEXT}, {"text": TEXT}, RAW[1]])
    extract("in.jsonl out.jsonl --batch-size 1 --resume")
    whole = Path("out.jsonl").read_bytes()
    second = whole.index(b"\n", whole.index(b"\n") + 1)
    for cut in (5, second, second + 1, len(whole)):
        Path("out.jsonl").write_bytes(whole[:cut])
        assert extract("in.jsonl out.jsonl --batch-size 1 --resume").endswith(": 1")
        assert Path("out.jsonl").read_bytes() == whole


def test_another_inputs_output_is_not_resumed(extract, tmp_path):
    write_jsonl(tmp_path / "other.jsonl", [{"id": "x", "text": "Other"}])
    extract("other.jsonl out.jsonl")
    before = Path("out.jsonl").read_bytes()
    assert "(1; the first is out.jsonl, line 1), so it cannot be resumed" in extract(
        "gold.jsonl out.jsonl --resume"
    )
    assert Path("out.jsonl").read_bytes() == before


def test_two_processes_keep_order_a_second_run_is_refused_and_a_killed_one_resumed(
    extract, saved_whole, tmp_path
):
    records = [RAW[i % 4] | {"id": i} for i in range(120)]
    arguments = "-m spacy_eae extract - out.jsonl --n-process 2 --batch-size 2 --pipeline"
    command = [sys.executable, *arguments.split(), saved_whole]
    output = tmp_path / "out.jsonl"
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        # Its input stays open, so it is still running when it is killed.
        process.stdin.write(write_jsonl(tmp_path / "in.jsonl", records[:60]).read_bytes())
        process.stdin.flush()
        while not (output.exists() and output.read_bytes().count(b"\n") > 40):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.05)
        for flags in ("", "--resume", "--force"):
            assert "Another run is writing to out.jsonl" in extract(f"in.jsonl out.jsonl {flags}")
        process.kill()
        # This ends only when the workers, which share the pipe, have ended too.
        process.communicate(timeout=60)
    write_jsonl(tmp_path / "in.jsonl", records)
    extract("in.jsonl out.jsonl --resume")
    assert [one["id"] for one in lines()] == list(range(120))
    assert triggers(lines()[1]) == triggers(lines()[117]) == ["arrested", "raided"]


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("absent.txt out.jsonl", "absent.txt: no such file"),
        ("gold.jsonl gold.jsonl", "also an input"),
        ("gold.jsonl out.xlsx", "must end in .jsonl, .spacy, .csv or .parquet"),
        ("gold.jsonl out.csv --resume", "needs a .jsonl file"),
        ("gold.jsonl out.jsonl --explain", "takes --explain"),
        ("gold.jsonl out.jsonl --encoder .", "holds its own"),
        (". out.jsonl", "holds no .txt"),
        ("a.pdf out.jsonl", "must end in .txt"),
        ("gold.jsonl out.csv --explain", "--explain has no effect"),
        ("gold.jsonl -", "--force has no effect"),
        ("gold.jsonl out --ray --gpu-id 1", "--gpu-id 1 has no effect"),
    ],
)
def test_a_refusal_leaves_the_old_output(extract, arguments, message):
    Path("a.pdf").touch()
    Path("out.jsonl").write_text("old")
    assert message in extract(f"{arguments} --force")
    assert Path("out.jsonl").read_text() == "old"


def test_a_pipeline_that_finds_no_triggers_says_so(run, saved, capsys):
    Path("a.txt").write_text(TEXT)
    with pytest.warns(EAEWarning, match="without doc.spans"):
        assert "skipped" in run(f"extract a.txt out.jsonl --pipeline {saved}")
    assert "a.txt: it has no 'events'" in capsys.readouterr().err


@pytest.mark.skipif(not spacy.util.is_package("en_core_web_sm"), reason="no en_core_web_sm")
def test_explanations_reach_the_page_through_jsonl(run, saved_ot):
    nlp = spacy.load("en_core_web_sm", exclude=["lemmatizer"])
    other = spacy.load(saved_ot, config={"components.ot_pruned_eae.threshold": 0.0})
    nlp.add_pipe("ot_pruned_eae", source=other)
    nlp.to_disk("parsing")
    spans = [[a["start"], a["end"]] for a in RECORDS[0]["events"][0]["arguments"]]
    write_jsonl(Path("in.jsonl"), [RECORDS[0] | {"candidates": spans}])
    run("extract in.jsonl out.jsonl --pipeline parsing --explain")
    argument = next(spacy_eae.read("out.jsonl"))._.events[0].arguments[0]
    assert [word.text for word in argument.explanation.path] == ["shelled", "Rebels"]
    run("view out.jsonl out.html")
    assert '"path":[[7,14],[0,6]]' in Path("out.html").read_text(encoding="utf-8")


def test_a_worker_keeps_none_of_the_words_it_has_read(saved_whole):
    worker = Worker(Job(str(saved_whole)))
    sizes = set()
    for word in ("Korvale", "Ostrand", "Vessary"):
        (outcome,) = worker([Item("", {"text": TEXT.replace("the town", word)})])
        assert word in outcome.record["text"] and outcome.record["events"]
        # len(vocab) is a count that spaCy never lowers.
        sizes.add((len(list(worker.nlp.vocab)), len(list(worker.nlp.vocab.strings))))
    assert len(sizes) == 1


def test_float32_overrules_every_components_precision(run, extract, saved_whole):
    shutil.copytree(saved_whole, "rounding")
    config = Path("rounding/config.cfg")
    config.write_text(config.read_text().replace('"float32"', '"bfloat16"'))
    write_jsonl(Path("in.jsonl"), RAW)
    exact = extract("in.jsonl -")
    assert run("extract in.jsonl - --pipeline rounding") != exact
    assert run("extract in.jsonl - --pipeline rounding --float32") == exact
    assert "Cannot load" in run("extract in.jsonl - --pipeline missing --float32")


@pytest.mark.parametrize("ending", [".csv", ".jsonl"])
def test_an_output_that_cannot_replace_an_open_file_is_kept(extract, monkeypatch, ending):
    extract(f"gold.jsonl out{ending}")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    replace = Path.replace

    def replace_unless_open(source, target):
        if Path(target).name == f"out{ending}" and source != target:
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_unless_open)
    for kept in (f"out.new{ending}", f"out.new1{ending}"):
        printed = extract(f"gold.jsonl out{ending} --force")
        assert "Access is denied" in printed and printed.endswith(f"{kept}.")
        before[Path(kept)] = before[Path(f"out{ending}")]
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
