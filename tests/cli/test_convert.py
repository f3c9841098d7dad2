import os
import re

import pytest
from corpus_samples import DYGIE, EEQA, ONEIE, RAMS, TEXTEE, WIKIEVENTS, window
from support import NAMED, RECORDS, record, write_jsonl

import spacy_eae
from spacy_eae.corpora.formats import choose_format

SPLITS = ("train", "dev", "test")


def records(path):
    return [spacy_eae.to_record(doc) for doc in spacy_eae.read(path)]


@pytest.mark.parametrize(
    "format, sample",
    [
        ("jsonl", RECORDS[0]),
        ("jsonl", {"text": "a", "tokens": [[0, 1]], "sentences": [[0, 1]]}),
        ("rams", RAMS),
        ("wikievents", WIKIEVENTS),
        ("tabeae", window(0, "we hit a", (1, 2))),
        ("oneie", ONEIE),
        ("oneie", TEXTEE),
        ("dygie", DYGIE),
        ("dygie", EEQA),
    ],
)
def test_a_format_is_told_by_its_fields(run, tmp_path, format, sample):
    assert choose_format(write_jsonl(tmp_path / "in.json", [sample]), None) == format
    assert "1 documents" in run("convert in.json out.spacy")
    for wrong in {"jsonl", "rams", "wikievents", "tabeae", "oneie", "dygie"} - {format}:
        if (format, wrong) != ("wikievents", "oneie"):
            printed = run(f"convert in.json new.spacy --format {wrong}")
            assert printed.startswith("Error") and "in.json, line 1" in printed


def test_it_ends_with_what_it_adjusted(run, tmp_path):
    write_jsonl(tmp_path / "in.jsonl", [RECORDS[0], {"text": "a", "url": ""}, {"text": "b"}])
    assert [line.strip() for line in run("convert in.jsonl out.spacy").splitlines()] == [
        "out.spacy: 3 documents, 1 events, 3 arguments",
        "1 keys that are not part of the format: moved into meta",
        "first: in.jsonl, line 2: ['url']",
        "2 unannotated texts: kept as such, and never trained on or scored",
        "first: in.jsonl, line 2",
    ]
    assert "Nothing was adjusted" in run(
        f"convert {write_jsonl(tmp_path / 'a', RECORDS[:1])} a.spacy"
    )


def test_to_brat_and_back(run):
    assert "6 events" in run("convert gold.jsonl fix --to BRAT")
    run("convert fix back.jsonl")
    assert records("back.jsonl") == NAMED


def test_a_split_is_seeded_and_parts_no_document(run, tmp_path):
    corpus = [
        record(f"Hit {i}.", ("Attack", "Hit"), id=i, meta={"doc_id": i // 2}) for i in range(40)
    ]
    corpus += [corpus[0] | {"id": "again", "meta": None}, {"id": "raw", "text": "Unlabelled."}]
    write_jsonl(tmp_path / "in.jsonl", corpus)

    def split(seed):
        run(f"convert in.jsonl out --split 60/20/20 --seed {seed} --force")
        return [[one["id"] for one in records(f"out/{name}.spacy")] for name in SPLITS]

    found = [split(seed) for seed in (0, 1, 2, 3, 0)]
    assert found[0] == found[-1] != found[1]
    for splits in found:
        assert [sum(type(id) is int for id in own) for own in splits] == [24, 8, 8]
        assert all((id ^ 1) in own for own in splits for id in own if type(id) is int)
        assert all((0 in own) == ("again" in own) for own in splits) and "raw" in splits[0]


def test_every_split_gets_a_document(run, tmp_path):
    run("convert gold.jsonl out --split 1/98/1 --to brat")
    assert [len(list(tmp_path.glob(f"out/{name}/*.ann"))) for name in SPLITS] == [1, 2, 1]


@pytest.mark.parametrize(
    "command, message",
    [
        ("convert gold.jsonl out --split 80", "as in 80/10/10"),
        ("convert gold.jsonl out.spacy --split 8/2", "OUT is a folder"),
        ("convert train.jsonl out --split 8/1/1", "1 annotated documents cannot fill 3"),
        ("convert train.jsonl . --split 8/2 --to jsonl", "also an input"),
        ("convert train.jsonl link.jsonl", "also an input"),
        ("convert gold.jsonl out.spacy --to jsonl", "contradicts"),
        ("convert gold.jsonl . --to brat", "may hold corrections"),
        ("convert odd.json out.spacy", r"line 1: the fields \['words'\]"),
        ("convert . out.spacy", "no brat documents"),
        ("convert gold.jsonl out.spacy --format brat", "no brat documents"),
        ("convert . out.spacy --format rams", "needs a file"),
        (
            "convert cut.jsonl new/out --to brat --format jsonl",
            "no document could be read.*line 1: not JSON",
        ),
        ("convert cut.jsonl new/out --split 8/2", "line 1: not JSON"),
        ("convert gold.jsonl . --to brat --force", "also an input"),
        ("convert gold.jsonl out.spacy --seed 1", "--seed has no effect"),
        ("convert gold.jsonl out.spacy --empty-is-unannotated", "has no effect"),
        ("convert gold.jsonl out.spacy --empty-is-no-events", "has no effect"),
        ("convert in.spacy out.jsonl --lang de", "--lang has no effect"),
        ("convert in.spacy out.jsonl --format rams", "--format rams has no effect"),
    ],
)
def test_a_refusal_writes_nothing(run, tmp_path, command, message):
    os.link(write_jsonl(tmp_path / "train.jsonl", RECORDS[:1] * 3), tmp_path / "link.jsonl")
    write_jsonl(tmp_path / "odd.json", [{"words": []}])
    (tmp_path / "cut.jsonl").write_text('{"te')
    before = sorted(tmp_path.rglob("*"))
    assert re.search(message, run(command))
    assert sorted(tmp_path.rglob("*")) == before
