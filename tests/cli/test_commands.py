import json
import re
from importlib.metadata import version

import pytest
import spacy
from ot_support import parsed_gold
from spacy.tokens import DocBin
from support import NAMED, RECORDS, ROOT, record, write_jsonl
from thinc.compat import has_cupy

import spacy_eae


def test_convert_there_and_back(run):
    assert "4 documents, 6 events, 12 arguments" in run("convert gold.jsonl a/b.spacy")
    run("convert a/b.spacy back.jsonl --format JSONL")
    assert [spacy_eae.to_record(doc) for doc in spacy_eae.read("back.jsonl")] == NAMED


@pytest.mark.parametrize(
    "command, message",
    [
        ("convert gold.jsonl ./gold.jsonl", "also an input"),
        ("convert gold.jsonl out.txt", "must end in .spacy or .jsonl"),
        ("convert gold.jsonl out.spacy --format ace", "Choose from jsonl, rams"),
        ("convert gold.jsonl out.spacy --lang zzz", "language 'zzz'"),
        ("convert absent.jsonl out.spacy", "absent.jsonl: cannot read it: No such file"),
        ("score gold.jsonl gold.jsonl --output gold.jsonl", "also an input"),
        ("evaluate absent gold.jsonl", "Cannot load the pipeline 'absent'"),
        ("evaluate blank:en gold.jsonl", "no component that writes doc._.events"),
    ],
)
def test_errors_are_one_message(run, command, message):
    assert message in run(command)


@pytest.mark.skipif(has_cupy, reason="CuPy is installed")
def test_a_gpu_without_cupy_names_the_extra(run):
    assert '".[gpu]"' in run("evaluate absent gold.jsonl --gpu-id 0")


def test_score_pairs_documents_by_id(run, tmp_path):
    write_jsonl(tmp_path / "pred.jsonl", [*NAMED[:0:-1], NAMED[0] | {"events": []}])
    scores = json.loads(run("score gold.jsonl pred.jsonl --json"))
    assert (scores["arg_c_p"], scores["arg_c_r"]) == (1.0, 0.75)
    table = run("score gold.jsonl pred.jsonl")
    assert "Arg-C 100.0 75.0 85.7 12 9" in " ".join(table.split())
    assert all(f"by {name}" in table for name in ("role", "event type", "sentence distance"))


@pytest.mark.parametrize(
    "predicted, message",
    [
        (NAMED[1:], "document 'd0' is missing"),
        ([*NAMED, {"id": "x", "text": ""}], "'x' is not in the gold file"),
        (RECORDS[::-1], "document number 1 has another text"),
    ],
)
def test_score_refuses_files_that_do_not_correspond(run, tmp_path, predicted, message):
    write_jsonl(tmp_path / "pred.jsonl", predicted)
    assert message in run("score gold.jsonl pred.jsonl")


@pytest.mark.skipif(not spacy.util.is_package("en_core_web_sm"), reason="no en_core_web_sm")
def test_head_match_uses_the_installed_parser(run, tmp_path):
    for name, target in (("a", "the old town"), ("b", "town")):
        one = record("Rebels shelled the old town.", ("Attack", "shelled", ("Target", target)))
        write_jsonl(tmp_path / f"{name}.jsonl", [one])
    scores = json.loads(run("score a.jsonl b.jsonl --json"))
    assert (scores["arg_c_f"], scores["head_c_f"]) == (0.0, 1.0)


def test_evaluate_keeps_the_gold_triggers_despite_a_ruler(run, saved, tmp_path):
    nlp = spacy.load(saved)
    ruler = nlp.add_pipe("span_ruler", first=True, config={"spans_key": "triggers"})
    ruler.add_patterns([{"label": "Attack", "pattern": "Police"}])
    nlp.to_disk(tmp_path / "ruled")
    run("evaluate ruled gold.jsonl --output scores.json")
    assert json.loads((tmp_path / "scores.json").read_text())["arg_c_f"] == 1.0


def test_evaluate_gives_ot_the_corpus_trees_and_either_decoding(run, nlp, saved, saved_ot):
    mistyped = RECORDS[0] | {"events": [RECORDS[0]["events"][0] | {"type": "Arrest"}]}
    DocBin(docs=parsed_gold(nlp, [mistyped])).to_disk("gold.spacy")
    table = " ".join(run(f"evaluate {saved_ot} gold.spacy --decoding Standard").split())
    assert "RAMS metric 100.0 100.0 100.0 3 3" in table and "Candidate recall: 100.0%" in table
    assert json.loads(run(f"evaluate {saved_ot} gold.spacy --json"))["rams_f"] == 0
    assert "needs a dependency parse" in run(f"evaluate {saved_ot} gold.jsonl")
    assert "No component of this pipeline takes --decoding" in run(
        f"evaluate {saved} gold.jsonl --decoding standard"
    )


def test_score_names_arguments_on_predicted_triggers_apart(run, tmp_path):
    assert "End-to-end" not in run("score gold.jsonl gold.jsonl")
    mistyped = NAMED[0] | {"events": [NAMED[0]["events"][0] | {"type": "Arrest"}]}
    write_jsonl(tmp_path / "pred.jsonl", [mistyped, *NAMED[1:]])
    scores = json.loads(run("score gold.jsonl pred.jsonl --json"))
    assert (scores["trigger_i_f"], scores["trigger_c_r"], scores["e2e_arg_c_p"]) == (1, 0.8, 0.75)
    table = " ".join(run("score gold.jsonl pred.jsonl").split())
    assert "End-to-end Arg-C 75.0 75.0 75.0" in table and "Gold triggers" not in table


def test_evaluate_scores_gold_and_found_triggers_apart(run, saved_whole):
    scores = json.loads(run(f"evaluate {saved_whole} gold.jsonl --json"))
    # The detector gives one event where gold has two on one trigger.
    assert (scores["arg_c_r"], scores["trigger_c_f"], scores["e2e_arg_c_correct"]) == (1, 1, 10)
    table = run(f"evaluate {saved_whole} gold.jsonl")
    assert "Gold triggers" in table and "End-to-end Arg-C" in table


def test_evaluate_on_raw_text_uses_the_pipelines_tokens(run, saved_whole, tmp_path):
    letters = [[i, i + 1] for i, letter in enumerate(RECORDS[0]["text"]) if letter != " "]
    write_jsonl(tmp_path / "spelt.jsonl", [RECORDS[0] | {"tokens": letters}])
    command = f"evaluate {saved_whole} spelt.jsonl --json --parser blank:en"
    raw, spelt = json.loads(run(f"{command} --raw-text")), json.loads(run(command))
    assert raw["arg_c_f"] == raw["e2e_arg_c_f"] == 1
    assert max(spelt["arg_c_f"], spelt["e2e_arg_c_f"]) < 1


def test_a_parser_with_nothing_to_parse_for_is_refused(run, detector):
    detector.to_disk("detector")
    assert "--parser has no effect" in run("evaluate detector gold.jsonl --parser blank:en")


def test_an_exception_of_ours_is_called_that(run, monkeypatch):
    monkeypatch.setattr("spacy_eae.corpora.reading._remark_on", lambda doc: [][0])
    printed = run("convert gold.jsonl out.jsonl")
    assert printed.startswith("Error: an internal error") and "IndexError" in printed


def test_the_version_is_the_installed_one_and_heads_the_changelog():
    first = re.search("^## (.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)
    assert spacy_eae.__version__ == version("spacy-eae") == first[1]
