"""Corpora as they come: faulty in part, or saved otherwise than we would."""

import gzip
import io
import json
import re
import sys
import tarfile
from pathlib import Path

import pytest
from corpus_samples import DYGIE, EEQA, ONEIE, RAMS, WIKIEVENTS, window
from spacy.tokens import DocBin, Span
from support import NAMED, RECORDS, ROOT, gold_docs, lines, record, save, write_jsonl

import spacy_eae
from spacy_eae.events.stored import Mention, StoredEvent, store_events

TEXT = "Thieves took the old red van."
ANN = "T1\tTake 8 12\ttook\nT2\tPer 0 7\tThieves\nT3\tVeh 13 28\tthe old red van\n"
EVENT = "E1\tTake:T1 Agent:T2 Object:T3\n"
FOUND = [("Take", "took", [("Agent", "Thieves"), ("Object", "the old red van")])]


@pytest.fixture
def convert(run, capsys):
    """Convert to out.jsonl. Returns the report's counts by a rule's words, and keeps the rest."""

    def convert(arguments):
        convert.status = run(f"convert {arguments} out.jsonl --force")
        printed = capsys.readouterr()
        convert.skipped = re.findall("^Skipped: (.*)", printed.err, re.MULTILINE)
        rows = re.findall(r"^ +(\d+) (.*)", convert.status + printed.out, re.MULTILINE)
        return {rule: int(count) for count, rule in rows}

    return convert


def count(report, words):
    return sum(number for rule, number in report.items() if words in rule)


def events(one):
    return [
        (e["type"], e["trigger"]["text"], [(a["role"], a["text"]) for a in e["arguments"]])
        for e in one["events"]
    ]


@pytest.mark.parametrize("good", [RECORDS[0], RAMS, WIKIEVENTS, ONEIE, DYGIE, EEQA])
def test_faulty_lines_are_named_and_the_rest_converted(convert, good):
    first_key = next(key for key, value in good.items() if isinstance(value, list))
    line, broken = json.dumps(good).encode(), json.dumps(good | {first_key: 7}).encode()
    Path("in.jsonl").write_bytes(b"\n".join([b"My corpus", line, broken, b'"\xff"', line]))
    convert("in.jsonl")
    assert convert.status == "Error: documents skipped, for the causes above: 3"
    assert [fault.split(":")[0][:16] for fault in convert.skipped] == [
        f"in.jsonl, line {number}" for number in (1, 3, 4)
    ]
    assert f"field '{first_key}'" in convert.skipped[1]
    assert [len(one["events"]) for one in lines()] == [1, 1]


@pytest.mark.parametrize("source", ["in", "in.tar"])
def test_so_are_brat_documents_and_nothing_of_them_is_counted(convert, source):
    files = {f"{name}.ann": f"A1\tTense E1 Past\n{ANN}{EVENT}" for name in "abcd"}
    save(Path("in"), files | {"a.txt": f"Two {TEXT}", "b.txt": TEXT, "d.txt": TEXT, "d.TXT": TEXT})
    with tarfile.open("in.tar", "w") as archive:
        archive.add("in")
    report = convert(source)
    causes = (
        "a.ann, line 2: T1: characters 8-12 are 'ves '",
        "c.txt, is missing",
        "one document's",
    )
    assert all(cause in fault for cause, fault in zip(causes, convert.skipped, strict=True))
    assert list(map(events, lines())) == [FOUND]
    assert (count(report, "attributes"), count(report, "entities: kept")) == (1, 2)


def test_a_faulty_window_costs_its_article_and_no_other(convert):
    other = window(0, "we hit a", (1, 2)) | {"id": "0-other"}
    write_jsonl(Path("in.jsonl"), [window(0, "we hit a"), window(1, "hit a b", (0, 9)), other])
    convert("in.jsonl")
    assert [one["id"] for one in lines()] == ["other"]
    assert "line 2" in convert.skipped[0] and "'story-1'" in convert.skipped[0]


def test_a_faulty_doc_of_a_spacy_file_is_skipped_and_stored_spans_are_trimmed(convert, nlp):
    docs = gold_docs(nlp, [record(TEXT), record(TEXT)])
    store_events(docs[0], [StoredEvent(Mention(8, 99, "Take"))])
    store_events(docs[1], [StoredEvent(Mention(7, 12, "Take"), [Mention(0, 8, "Agent")])])
    docs[1].ents = [Span(docs[1], 0, 1, "PER")]
    DocBin(docs=docs).to_disk("in.spacy")
    report = convert("in.spacy")
    assert convert.skipped == ["in.spacy, document 1: 'Take' at 8-99 is empty or outside the text"]
    assert list(map(events, lines())) == [[("Take", "took", [("Agent", "Thieves")])]]
    assert (count(report, "trimmed"), count(report, "only .spacy can hold")) == (2, 1)


def test_a_spacy_files_cut_tokens_are_counted_and_not_warned_of_again(run, convert):
    event = {"type": "Take", "trigger": {"start": 8, "end": 11}}
    write_jsonl(Path("in.jsonl"), [{"text": TEXT, "events": [event]}])
    run("convert in.jsonl in.spacy")
    assert next(spacy_eae.read("in.spacy"))._.events[0].trigger.text == "took"
    assert count(convert("in.spacy"), "inside a token") == 1


def test_inspect_goes_on_too(run, capsys):
    write_jsonl(Path("in.jsonl"), [{}, *NAMED])
    assert run("inspect in.jsonl --json").endswith("for the causes above: 1")
    assert json.loads(capsys.readouterr().out)["corpus"]["events"] == 6


def test_whitespace_at_an_edge_is_trimmed_and_counted_as_that(convert):
    ann = ANN.replace("0 7\tThieves", "0 8\tThieves ").replace("13 28\t", "12 28\t ")
    save(Path("in"), {"a.txt": TEXT, "a.ann": ann + EVENT})
    report = convert("in")
    assert events(lines()[0]) == FOUND and lines()[0]["candidates"] == [[0, 7], [8, 12], [13, 28]]
    assert (count(report, "trimmed"), count(report, "inside a token")) == (2, 0)


@pytest.mark.parametrize(
    "words", ["old\nred", "old\r\nred", "old \n\nred", "old\nA1 road", "a\nb\n# c"]
)
def test_a_quote_may_hold_line_breaks(convert, words):
    text = TEXT.replace("old red", words)
    ann = ANN.replace("old red", words).replace("28", str(len(text) - 1))
    save(Path("in"), {"a.txt": text, "a.ann": ann + EVENT})
    convert("in")
    assert events(lines()[0])[0][2][1] == ("Object", f"the {words} van")


@pytest.mark.parametrize("left", ["", "\t", " "])
def test_a_quote_may_be_absent(convert, left):
    save(Path("in"), {"a.txt": TEXT, "a.ann": re.sub(r"(?<=\d\d|\s\d)\t.*", left, ANN) + EVENT})
    assert count(convert("in"), "without a quote") == 3 and events(lines()[0]) == FOUND


@pytest.mark.parametrize("span", ["17 20\tnew", "17 99\told", "17 17\t"])
def test_a_brat_entity_that_fills_no_role_may_be_wrong(convert, span):
    save(Path("in"), {"a.txt": TEXT, "a.ann": f"{ANN}T4\tAge {span}\n{EVENT}"})
    report = convert("in")
    assert events(lines()[0]) == FOUND and len(lines()[0]["candidates"]) == 3
    assert (count(report, "do not fit the text"), count(report, "entities: kept")) == (1, 2)


@pytest.mark.parametrize("given", [ONEIE, WIKIEVENTS, DYGIE])
def test_so_may_one_that_counts_in_tokens(convert, given):
    write_jsonl(Path("in.jsonl"), [given])
    before, clean = convert("in.jsonl"), lines()
    wrong = {"ner": [[[0, 1, "PER"]], [[7, 9, "LOC"]]]}
    if given is not DYGIE:
        entity = {"id": "X", "start": 0, "end": 1, "text": "Other"}
        wrong = {"entity_mentions": [*given["entity_mentions"], entity]}
    write_jsonl(Path("in.jsonl"), [given | wrong])
    report = convert("in.jsonl")
    assert lines() == clean
    assert report == before | {"entities that fill no role, and do not fit the text: left out": 1}


def test_a_blank_argument_is_counted_once(convert):
    one = {"sentence": ["It", " ", "fell"], "event": [[[2, "Fall"], [1, 1, "Gap"]]]}
    write_jsonl(Path("in.jsonl"), [one | {"ner": [[1, 1, "GAP"]]}])
    report = convert("in.jsonl")
    assert (count(report, "blank tokens only"), count(report, "entities: kept")) == (1, 0)


PREDICTED = {"predicted_events": [[], [[[5, "Hit", 4.2, 0.75], [4, 4, "Agent", 2.1, 0.5]]]]}


@pytest.mark.parametrize("gold, flags", [(None, ""), (DYGIE["events"], "--format dygie-predicted")])
def test_dygies_predictions_are_read_with_their_scores(convert, gold, flags):
    write_jsonl(Path("in.jsonl"), [DYGIE | PREDICTED | {"events": gold}])
    convert(f"{flags} in.jsonl")
    (one,) = lines()
    assert events(one) == [("Hit", "hit", [("Agent", "They")])]
    assert (one["events"][0]["score"], one["events"][0]["arguments"][0]["score"]) == (0.75, 0.5)


def test_predictions_beside_gold_are_counted(convert):
    write_jsonl(Path("in.jsonl"), [DYGIE | PREDICTED])
    assert count(convert("in.jsonl"), "--format dygie-predicted") == 1
    assert events(lines()[0])[0][0] == "Attack"


@pytest.mark.parametrize("given", [RECORDS[0], RAMS, WIKIEVENTS, ONEIE, DYGIE, EEQA])
def test_unknown_keys_go_to_meta_in_every_format(convert, given):
    write_jsonl(Path("in.jsonl"), [given | {"url": "u"}])
    assert count(convert("in.jsonl"), "moved into meta") == 1 and lines()[0]["meta"]["url"] == "u"


def test_an_empty_ann_needs_a_flag(run):
    save(Path("in"), {"a.txt": TEXT, "a.ann": ANN + EVENT, "b.txt": TEXT, "b.ann": "\n"})
    for command in ("convert in out.jsonl", "inspect in"):
        assert re.search("b.ann is empty.*-no-events or --empty-is-unannotated", run(command))
    assert "contradict" in run("convert in out.jsonl --empty-is-no-events --empty-is-unannotated")
    run("convert in none.jsonl --empty-is-no-events")
    run("convert in later.jsonl --empty-is-unannotated")
    assert lines("none.jsonl")[1]["events"] == [] and "events" not in lines("later.jsonl")[1]
    assert not Path("out.jsonl").exists()


def test_but_not_one_that_we_wrote_for_a_text_without_events(run):
    write_jsonl(Path("in.jsonl"), [record(TEXT, id="none"), {"id": "raw", "text": TEXT}])
    run("convert in.jsonl brat --to brat")
    run("convert brat back.jsonl")
    assert lines("back.jsonl") == lines("in.jsonl")
    Path("brat/raw.ann").touch()
    assert "raw.ann is empty (files like it: 1)" in run("convert brat opened.jsonl")


@pytest.mark.parametrize("format", [1, 2])
def test_brat_that_an_earlier_release_wrote(convert, format):
    convert(ROOT / f"tests/fixtures/brat_{format}")
    assert lines() == lines(ROOT / "tests/fixtures/brat.jsonl")


def test_linked_folders_are_followed_once(convert, extract):
    save(
        Path(),
        {
            f"{at}/a.{end}": own
            for at in ("in/z", "far")
            for end, own in (("txt", TEXT), ("ann", ANN))
        },
    )
    for link, target in (("in/linked", "../far"), ("in/again", "z"), ("far/loop", "../in")):
        Path(link).symlink_to(target)
    convert("in")
    assert [one["id"] for one in lines()] == ["linked/a", "z/a"]
    with pytest.warns(UserWarning, match="left out: 2"):
        extract("in found.jsonl")
    assert [one["id"] for one in lines("found.jsonl")] == ["linked/a.txt", "z/a.txt"]


ARRAY = json.dumps(NAMED[:2]).encode()
LINE = json.dumps(NAMED[0]).encode()


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.json", ARRAY, "a.json: it is a JSON array"),
        ("a.json", b"[\n" + LINE + b"\n]", "a.json: it is a JSON array"),
        ("a.json", json.dumps(NAMED[0], indent=1).encode(), "a.json: it is indented JSON"),
        ("a.jsonl", LINE.decode().encode("utf-16"), "a.jsonl: it is UTF-16"),
        ("a.txt", ARRAY, "a.txt: it is a JSON array"),
        ("a.txt", LINE, "a.txt: it holds JSON"),
        ("a.txt", TEXT.encode("utf-16-le"), "a.txt: it is UTF-16"),
        ("records", LINE, "records: the input's name must end in"),
        ("a.xml.gz", gzip.compress(b"<text/>"), "a.xml.gz: the input's name must end in"),
        ("-", b"// exported today\n" + LINE, "standard input: it has records, after a line"),
        ("-", "Полиция ищет его".encode("utf-16-le"), "standard input: it is UTF-16"),
        ("-", ARRAY, "standard input: it is a JSON array"),
        ("-", b'[\n"One.",\n"Two."\n]', "standard input: it is a JSON array"),
        ("-", LINE.decode().encode("utf-16"), "standard input: it is UTF-16"),
        ("-", LINE.decode().encode("utf-16-le"), "standard input: it is UTF-16"),
        ("-", LINE.decode().encode("utf-16-be"), "standard input: it is UTF-16"),
        ("-", TEXT.encode("utf-16-le"), "standard input: it is UTF-16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_prose_is_not_read_as_prose(
    extract, monkeypatch, capsys, name, content, message
):
    Path(name).write_bytes(content)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert message in extract(f"{name} out.jsonl") + capsys.readouterr().err
    assert not Path("out.jsonl").exists() or lines() == []


def test_a_stray_null_is_no_sign_of_utf_16(extract):
    Path("a.txt").write_text(f"{TEXT}\0{TEXT}\0\0\0")
    assert extract("a.txt out.jsonl") == "" and lines()[0]["text"].count("\0") == 4


@pytest.mark.parametrize("given", [RECORDS[0], RAMS, WIKIEVENTS, ONEIE, DYGIE, EEQA])
def test_offsets_may_be_written_as_floats(convert, given):
    write_jsonl(Path("in.jsonl"), [given])
    convert("in.jsonl")
    clean = Path("out.jsonl").read_bytes()
    write_jsonl(Path("in.jsonl"), [json.loads(json.dumps(given), parse_int=float)])
    convert("in.jsonl")
    assert not convert.status.startswith("Error") and Path("out.jsonl").read_bytes() == clean


def test_full_width_letters_keep_their_spaces(convert):
    write_jsonl(Path("in.jsonl"), [{"sentences": [["ＵＮ", "staff", "left"], ["１２", "年"]]}])
    convert("in.jsonl")
    assert lines()[0]["text"] == "ＵＮ staff left １２年"


def test_score_names_labels_that_are_spelt_two_ways(run):
    Path("pred.jsonl").write_text(Path("gold.jsonl").read_text().replace("Arrest", "ARREST "))
    with pytest.warns(UserWarning, match="'ARREST ', 'Arrest'. differ only in case"):
        run("score gold.jsonl pred.jsonl --parser blank:en")


def test_convert_names_a_json_array_too(run):
    Path("a.json").write_bytes(ARRAY)
    assert "a.json: it is a JSON array" in run("convert a.json out.jsonl")


@pytest.mark.parametrize("source", ["in/a.txt.gz", "in"])
def test_a_zipped_text_is_a_text(extract, source):
    save(Path("in"), {"a.txt.gz": gzip.compress(b"[1] " + TEXT.encode())})
    assert extract(f"{source} out.jsonl") == ""
    assert [(one["id"], one["text"]) for one in lines()] == [("a.txt.gz", f"[1] {TEXT}")]
