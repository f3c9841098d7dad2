import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import DATA, RESOLVED, lines, needs_data, record, write_jsonl

SMILING = record("🙂🙂 Police held Ana.", ("Arrest", "held", ("Suspect", "Ana")), id=7)


def span(id, start, end, label, text=None, control="label"):
    value = {"start": start, "end": end, "labels": [label]} | ({"text": text} if text else {})
    return {"id": id, "type": "labels", "from_name": control, "to_name": "text", "value": value}


def arrow(source, target, *labels, direction="right"):
    ends = {"from_id": source, "to_id": target, "direction": direction}
    return {"type": "relation", **ends, "labels": labels}


HELD, ANA = span("t", 7, 11, "Arrest", control="trigger"), span("a", 12, 15, "Argument")


def task(*annotations, **data):
    done = [{"result": one} if isinstance(one, list) else one for one in annotations]
    return {
        "id": 3,
        "data": data or {"text": "Police held Ana."},
        "annotations": done,
        "predictions": [5],
    }


def summary(one):
    if "events" not in one:
        return None
    return [
        (e["type"], e["trigger"]["text"], *((a["role"], a["text"]) for a in e["arguments"]))
        for e in one["events"]
    ]


@pytest.fixture
def read(run):
    def read(*tasks):
        Path("export.json").write_text(json.dumps(tasks, indent=2))
        read.printed = run("convert export.json out.jsonl --force")
        return list(map(summary, lines()))

    return read


@pytest.fixture
def write(run):
    def write(*records, flags=""):
        write_jsonl(Path("in.jsonl"), records)
        assert "the labelling config" in run(
            f"convert in.jsonl tasks.json --to label-studio {flags}"
        )
        return json.loads(Path("tasks.json").read_text())

    return write


def test_offsets_count_characters_as_the_editor_does(write):
    trigger, argument, relation = write(SMILING)[0]["predictions"][0]["result"]
    assert trigger["value"] == {"start": 10, "end": 14, "text": "held", "labels": ["Arrest"]}
    assert relation == arrow(trigger["id"], argument["id"]) | {"labels": ["Suspect"]}


@pytest.mark.parametrize("start, quote", [(12, "held"), (10, "held"), (10, None)])
def test_a_quote_tells_how_offsets_were_counted(read, start, quote):
    held = span("t", start, start + 4, "Arrest", quote)
    assert read(task([held], text=SMILING["text"])) == [[("Arrest", "held")]]


def test_the_config_offers_an_ontologys_labels_and_keeps_them_text(write):
    Path("types.yml").write_text("Vote:\n  template: '{Voter} voted'\n")
    write(record("a b", ('<b>"$text', "a", ("R&D", "b"))), flags="--ontology types.yml")
    config = ElementTree.parse("tasks.xml")
    offered = [[tag.get("value") for tag in config.iter(name)] for name in ("Label", "Relation")]
    assert offered == [['<b>"_x24_text', "Vote", "Argument"], ["R&D", "Voter"]]


def test_corrections_count_and_the_rest_comes_back(write, read):
    (written,) = write(RESOLVED | {"meta": {"desk": "=1"}}, flags="--meta desk")
    result = [
        one
        for one in written["predictions"][0]["result"]
        if one["from_name" if "id" in one else "type"] != "group"
    ]
    for one in result:
        if one.get("labels") == ["Victim"]:
            one["labels"] = ["Target"]
        elif one.get("from_name") == "date":
            one["value"]["text"] = ["4 March 2012"]
    read(task(result, **written["data"]))
    first, second = ({k: v for k, v in e.items() if k != "group"} for e in RESOLVED["events"])
    first |= {"date": "2012-03-04", "arguments": [first["arguments"][0] | {"role": "Target"}]}
    assert lines() == [RESOLVED | {"events": [first, second], "meta": {"desk": "=1"}}]


@pytest.mark.parametrize("ends", ["ta", "at"])
@pytest.mark.parametrize("direction", ["right", "left", "bi"])
def test_a_relation_may_be_drawn_either_way(read, ends, direction):
    result = [HELD, ANA, arrow(*ends, "Suspect", "Victim", direction=direction)]
    assert read(task(result)) == [[("Arrest", "held", ("Suspect", "Ana"), ("Victim", "Ana"))]]


def test_another_projects_triggers_are_the_labels_that_most_arrows_leave(read):
    held, ana, police = span(1, 7, 11, "Arrest"), span(2, 12, 15, "Person"), span(3, 0, 6, "Person")
    tasks = [
        task(
            [held, ana, police, arrow(1, 2, "Who"), arrow(3, 1, "By", direction="left")],
            body="Police held Ana.",
            desk=1,
        ),
        task([held, ana, police, arrow(2, 1, "Who"), arrow(2, 3, "Knows")]),
        task([held]),
    ]
    assert read(*tasks) == [
        [("Arrest", "held", ("Who", "Ana"), ("By", "Police"))],
        [("Arrest", "held", ("Who", "Ana"))],
        [("Arrest", "held")],
    ]
    assert (lines()[0]["id"], lines()[0]["meta"]) == (3, {"desk": 1})
    assert "1 relations" in read.printed and "1 entities that fill no role" in read.printed


def test_only_finished_work_is_gold(read):
    skipped = {"result": [HELD], "was_cancelled": True}
    unseen = task() | {"predictions": [{"result": [HELD]}], "drafts": [{"result": [HELD]}]}
    assert read(task(skipped), unseen, task([]), task([], skipped)) == [None, None, [], []]
    assert "1 tasks that everyone skipped" in read.printed


def test_of_several_annotations_the_ground_truth_counts_or_else_the_latest(read):
    late, early = {"result": [HELD], "updated_at": "2024-02"}, {"updated_at": "2024-01"}
    assert read(task(late, early), task(early | {"ground_truth": True}, late)) == [
        [("Arrest", "held")],
        [],
    ]
    assert "2 tasks with several annotations" in read.printed


@pytest.mark.parametrize(
    "result, message",
    [
        ([HELD, ANA, arrow("t", "a")], "between 'held' and 'Ana' has no label"),
        ([HELD, arrow("t", "x", "Who")], "names the region 'x'"),
        ([span("t", 0, 4, "Arrest", "held")], "0-4 is 'Poli' in the text, not 'held'"),
        ([span("t", 7, 99, "Arrest")], "the span 7-99"),
    ],
)
def test_a_faulty_task_is_named_and_costs_no_other(run, capsys, result, message):
    Path("export.json").write_text(json.dumps([task([HELD]), task(result)]))
    run("convert export.json out.jsonl --format label-studio")
    said = capsys.readouterr().err
    assert "export.json, task 2 (id 3): " in said and message in said and len(lines()) == 1


def test_what_is_refused(run):
    Path("min.json").write_text('[{"text": "a", "label": []}]')
    assert "not JSON-MIN" in run("convert min.json out.jsonl --format label-studio")
    assert "must end in .json" in run("convert gold.jsonl tasks --to label-studio")
    assert "--ontology has no effect" in run("convert gold.jsonl a.spacy --ontology a.yml")
    Path("tasks.xml").write_text("<View/>")
    assert "tasks.xml exists" in run("convert gold.jsonl tasks.json --to label-studio")
    assert not Path("tasks.json").exists()


def test_json_min_is_named_as_such(run):
    flat = {"id": 1, "text": "Police held Ana.", "label": [HELD["value"]], "annotator": 1}
    Path("min.json").write_text(json.dumps([flat]))
    assert "min.json: this is JSON-MIN" in run("convert min.json out.jsonl")


def test_the_text_is_the_string_that_the_spans_quote(read):
    data = {"title": "An arrest in Korvale", "body": "Police held Ana."}
    quoted = span("t", 7, 11, "Arrest", "held")
    assert read(task([], **data), task([quoted], **data)) == [[], [("Arrest", "held")]]
    assert [(one["text"], one["meta"]) for one in lines()] == 2 * [
        (data["body"], {"title": data["title"]})
    ]


def test_a_skipped_annotation_may_have_no_result(read):
    assert read(task({"result": None, "was_cancelled": True}, [HELD])) == [[("Arrest", "held")]]


def test_a_built_in_name_alone_brings_its_roles(write):
    Path("types.yml").write_text("Justice.ArrestJailDetain.Unspecified:\n")
    write({"text": "a"}, flags="--ontology types.yml")
    roles = {tag.get("value") for tag in ElementTree.parse("tasks.xml").iter("Relation")}
    assert roles >= {"Jailer", "Detainee", "Place"}


@needs_data
def test_all_of_wikievents_test_comes_back(run):
    run(f"convert {DATA}/wikievents/test.jsonl in.jsonl")
    run("convert in.jsonl tasks.json --to label-studio")
    run("convert tasks.json out.jsonl")
    assert lines() == lines("in.jsonl") and sum(len(one["events"]) for one in lines()) == 365
