import gzip
import tarfile
from unicodedata import normalize

import pytest
from support import DATA, NAMED, needs_data, record, save
from writing_support import write_docs

import spacy_eae
from spacy_eae.corpora.conversion_report import Change, report_changes
from spacy_eae.corpora.reading import read_corpus
from spacy_eae.errors import EAEError

TEXT = "News 😀 from the café.\nRebels shelled Orléans.\n"
ANN = "T1\tAttack 29 36\tshelled\nT2\tGroup 22 28\tRebels\nT3\tCity 37 44\tOrléans\n"
ANN += "E1\tAttack:T1 Attacker:T2 Target:T3\n"
EVENTS = [("Attack", "shelled", [("Attacker", "Rebels"), ("Target", "Orléans")])]


@pytest.fixture
def read(nlp, tmp_path):
    def read(files, name="", **options):
        with report_changes() as read.report:
            return list(read_corpus(save(tmp_path, files) / name, "brat", nlp, **options))

    return read


def events(doc):
    return [
        (e.type, e.trigger.text, [(a.role, a.span.text) for a in e.arguments]) for e in doc._.events
    ]


def shifted(by):
    spans = {"29 36": (29, 36), "22 28": (22, 28), "37 44": (37, 44)}
    lines = ANN
    for old, (start, end) in spans.items():
        lines = lines.replace(f" {old}\t", f" {start + by}  {end + by}\t")
    return lines


@pytest.mark.parametrize(
    "files",
    [
        {"a.txt": TEXT, "a.ann": ANN},
        {"é b/c.d.TXT": TEXT, "é b/c.d.Ann": ANN, "annotation.conf": "", "._c.txt": b"\xff"},
        {
            "a.txt": TEXT,
            "a.a1": ANN[ANN.index("T2") : ANN.index("E1")],
            "a.a2": ANN[:24] + ANN[-35:],
        },
        {"a.txt.gz": gzip.compress(TEXT.encode()), "a.ann.gz": gzip.compress(ANN.encode())},
        {"a.txt": TEXT, "a.ann": "\ufeff\r\n" + ANN.replace("\n", "\r\n \r\n").strip()},
        {"a.txt": TEXT, "a.ann": ANN.replace("\t", " ")},
        {"a.txt": TEXT, "a.ann": normalize("NFD", ANN)},
        {"a.txt": "\ufeff" + TEXT, "a.ann": ANN},
        {"a.txt": "\ufeff" + TEXT, "a.ann": shifted(1)},
        {"a.txt": TEXT.replace("\n", "\r\n"), "a.ann": ANN},
        {"a.txt": normalize("NFD", TEXT), "a.ann": ANN},
        {"a.txt": TEXT, "a.ann": shifted(1)},
        {"a.txt": "\ufeff" + TEXT, "a.ann": shifted(3)},
    ],
)
def test_files_as_people_save_them_give_the_clean_result(read, files):
    (doc,) = read(files)
    assert (doc.text, events(doc)) == (TEXT, EVENTS)
    assert [span.text for span in doc.spans["candidates"]] == ["Rebels", "shelled", "Orléans"]


def test_offsets_that_count_crlf_keep_the_text_as_it_is(read):
    (doc,) = read({"a.txt": TEXT.replace("\n", "\r\n"), "a.ann": shifted(1)})
    assert (doc.text, events(doc)) == (TEXT.replace("\n", "\r\n"), EVENTS)
    assert Change.RECOUNTED not in read.report.counts


def test_another_way_of_counting_is_reported(read):
    read({"a.txt": TEXT.replace("\n", " "), "a.ann": shifted(1)})
    assert read.report.first[Change.RECOUNTED].endswith("a.txt: in UTF-16 units")


def test_one_file_or_an_archive_names_its_documents(read, tmp_path):
    files = {f"in/d{i}.{end}": own for i in (10, 9) for end, own in (("txt", TEXT), ("ann", ANN))}
    (doc,) = read(files, "in/d9.ann")
    with tarfile.open(tmp_path / "all.TAR.GZ", "w:gz") as archive:
        archive.add(tmp_path / "in", "./in")
    docs = [doc, *read({}, "all.TAR.GZ")]
    assert [spacy_eae.to_record(doc)["id"] for doc in docs] == ["d9", "in/d9", "in/d10"]
    assert all(events(doc) == EVENTS for doc in docs)
    with pytest.raises(EAEError, match="cut.tgz: cannot read it"):
        read({"cut.tgz": (tmp_path / "all.TAR.GZ").read_bytes()[:-60]}, "cut.tgz")


def test_each_rule_is_applied_and_counted(read):
    lines = [
        "T1\tGene 0 3\tAb1",
        "T2\tGene 8 11\tCd2",
        "T3\tStop 12 16;25 28\tshut off",
        "T4\tGrow 21 24\tbud",
        "E1\tStop:T3 Cause:T1 Cause2:T2 Theme:E2 Arg1:T1 Cause3:T1",
        "E2\tGrow:T4 ",
        "E3\tGrow:T4 Theme:T1",
        "*\tEquiv T1 T2",
        "R1\tfrag Arg1:T1 Arg2:T2",
        "A1\tTense E1 Past",
        "#1\tAnnotatorNotes T1\tunsure",
    ]
    (doc,) = read({"a.txt": "Ab1 and Cd2 shut antibud off", "a.ann": "\n".join(lines), "b.pdf": ""})
    stop, *grow = spacy_eae.to_record(doc)["events"]
    assert (stop["trigger"]["text"], len(grow)) == ("shut antibud off", 2)
    assert [(a["role"], a["text"]) for a in stop["arguments"]] == [
        ("Cause", "Ab1"),
        ("Cause", "Cd2"),
        ("Theme", "bud"),
        ("Arg1", "Ab1"),
        ("Cause", "Ab1"),
    ]
    once = "EVENT_ARGUMENT DISCONTINUOUS ATTRIBUTE NOTE OTHER_FILE GROWN SHARED_TRIGGER"
    expected = dict.fromkeys([*once.split(), "REPEATED_ARGUMENT"], 1)
    expected |= {"NUMBERED_ROLE": 2, "RELATION": 2, "ENTITY_TYPE": 2, "OFF_TOKENS": 3}
    assert {rule.name: count for rule, count in read.report.counts.items()} == expected


def test_no_annotation_is_not_no_events(read):
    files = {f"{name}.txt": TEXT for name in "abcd"} | {"b.a1": "", "c.ann": "", "d.a2": ""}
    assert [doc._.events for doc in read(files, empty_is_unannotated=False)] == [None, None, (), ()]
    assert [doc._.events for doc in read({}, empty_is_unannotated=True)] == [None, None, None, ()]


@pytest.mark.parametrize(
    "files, message",
    [
        (
            {"a.ann": ANN.replace("22 28", "21 27")},
            r"a.ann, line 2: T2: .*'\\nRebel', not 'Rebels'",
        ),
        ({"a.ann": ANN.replace("37 44", "37 99")}, "line 3: T3: .*outside the text of 46"),
        ({"a.ann": ANN.replace("37 44", "44 37")}, "line 3: T3: .*reversed"),
        ({"a.ann": ANN[:37]}, "line 2: T2 needs a type, a start, an end"),
        ({"a.ann": ANN[:-3]}, "line 4: E1 needs TYPE:TRIGGER"),
        ({"a.ann": ANN.replace(":T3", ":T9")}, "line 4: E1: it names T9"),
        ({"a.ann": ANN.replace("T3\t", "T2\t")}, "line 3: the id T2 is given twice"),
        ({"a.ann": "The attack"}, "line 1: 'The attack' does not begin with a brat id"),
        ({"a.ann": "T1\tX 4 4\t\nE1\tX:T1"}, "line 1: T1: characters 4-4 hold no word"),
        ({"a.ann": ANN.encode("latin-1")}, r"a.ann: byte \d+ is not UTF-8"),
        ({"a.ann": ANN, "a.a2": ANN}, "both hold events"),
        ({"a.a1": ANN}, "events belong in an .a2"),
        ({"b.ann": ANN}, "b.ann: its text, b.txt, is missing"),
        ({"a.txt.gz": b""}, "are one document's"),
        ({"a.eae.json": "{}"}, "a.eae.json: field 'text'"),
    ],
)
def test_a_fault_names_file_line_and_cause(read, files, message):
    with pytest.raises(EAEError, match=message):
        read({"a.txt": TEXT} | files)


def write(nlp, folder, records):
    write_docs(folder, [spacy_eae.from_record(nlp, one) for one in records], "brat")


def test_what_is_written_is_plain_brat(nlp, tmp_path):
    one = record("Ana and Bo\nfled.", ("Move.Flee", "fled", ("Who", "Ana"), ("Who", "Bo\nfled")))
    write(nlp, tmp_path, [one | {"id": "../x"}, one | {"id": "../X"}, {"text": "Not yet."}])
    assert sorted(path.name for path in tmp_path.glob("*.[at][nx]?")) == [
        *("000003.txt", "_X-2.ann", "_X-2.txt", "_x.ann", "_x.txt")
    ]
    assert (tmp_path / "_x.ann").read_text().splitlines() == [
        "T1\tMove_x2E_Flee 11 15\tfled",
        "T2\tArgument 0 3\tAna",
        "T3\tArgument 8 10;11 15\tBo fled",
        "E1\tMove_x2E_Flee:T1 Who:T2 Who2:T3",
    ]
    assert "Move_x2E_Flee\tWho*:<ANY>\n" in (tmp_path / "annotation.conf").read_text()
    assert "Move_x2E_Flee | Move.Flee\n" in (tmp_path / "visual.conf").read_text()
    with pytest.raises(EAEError, match="may hold corrections"):
        write(nlp, tmp_path, [one])


def test_a_corrected_event_loses_its_score_and_the_rest_is_kept(nlp, read, tmp_path):
    scored = NAMED[1] | {"events": [e | {"score": 0.5} for e in NAMED[1]["events"]], "meta": [1]}
    write(nlp, tmp_path, [scored])
    (doc,) = read({"d1.ann": (tmp_path / "d1.ann").read_text().replace("Target:", "Place:")})
    arrest, attack = doc._.events
    assert (arrest.score, attack.score, attack.spans("Place")[0].text) == (0.5, None, "a bank")
    (doc,) = read({"d1.txt": scored["text"] + " More."})
    assert (spacy_eae.to_record(doc)["meta"], doc._.events[0].score) == ([1], None)
    assert read.report.counts[Change.STALE_COMPANION] == 1


@needs_data
@pytest.mark.parametrize("archive", ["standoff.tar.gz", "full-ann.tar.gz"])
def test_mlee_has_its_published_counts(nlp, archive):
    with report_changes() as report:
        docs = list(read_corpus(DATA / "mlee" / archive, "brat", nlp))
    found = [event for doc in docs for event in doc._.events]
    assert (len(docs), len(found), sum(len(e.arguments) for e in found)) == (262, 6678, 8599)
    rules = (Change.EVENT_ARGUMENT, Change.SHARED_TRIGGER, Change.NUMBERED_ROLE, Change.RECOUNTED)
    assert [report.counts[rule] for rule in rules] == [2832, 761, 50, 0]
