"""The fields that `event_resolver` sets, on their way through Docs, files and scores."""

import copy
import datetime
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from spacy.tokens import DocBin
from support import RECORDS, RESOLVED, lines, write_jsonl

import spacy_eae
from spacy_eae import Argument
from spacy_eae.errors import EAEError, EAEWarning


@pytest.fixture
def doc(nlp):
    return spacy_eae.from_record(nlp, RESOLVED)


def changed(**fields):
    record = copy.deepcopy(RESOLVED)
    record["events"][0].update(fields)
    return record


def test_they_are_spans_and_plain_values(doc):
    hurt, convicted = doc._.events
    assert (hurt.time.text, hurt.date, hurt.group) == ("Monday", "2012-03-05", 1)
    assert (convicted.factuality, convicted.time, convicted.date) == ("negated", None, None)
    (people,), (she,) = hurt.arguments, convicted.arguments
    assert (people.phrase.text, people.referent) == ("at least 14 people", None)
    assert (she.phrase, she.referent.text) == (she.span, "Marta Ilves")


def test_they_survive_setting_a_docbin_and_merging(doc, nlp):
    doc._.events = doc._.events
    (doc,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    assert spacy_eae.to_record(doc) == RESOLVED
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    assert doc._.events[1].arguments[0].referent == doc[0:1]


def test_a_new_span_does_not_keep_the_old_phrase(doc):
    event = doc._.events[0]
    doc._.events = [replace(event, arguments=[replace(event.arguments[0], span=doc[0:1])])]
    assert doc._.events[0].arguments == (Argument(doc[0:1], "Victim"),)


@pytest.mark.parametrize(
    "field, value",
    [("factuality", "maybe"), ("date", "2012-02-30"), ("date", "3/4/2012"), ("group", -1)],
)
def test_a_bad_value_is_refused_by_its_name(doc, nlp, field, value):
    with pytest.raises(EAEError, match=f"events.0.*{field} is"):
        spacy_eae.from_record(nlp, changed(**{field: value}))
    with pytest.raises(EAEError, match=f"{field} is"):
        doc._.events = [replace(doc._.events[0], **{field: value})]


def test_a_phrase_holds_its_argument(nlp):
    arguments = [{"role": "Victim", "text": "people", "phrase": {"text": "Tartu"}}]
    with pytest.raises(EAEError, match="arguments.0.phrase': it must hold"):
        spacy_eae.from_record(nlp, changed(arguments=arguments))


@pytest.mark.parametrize(
    "given, date",
    [
        ("6 March 2012", "2012-03-06"),
        ("2012-03-06T23:30:00-08:00", "2012-03-06"),
        (datetime.datetime(2012, 3, 6, 12), "2012-03-06"),
        ("March 2012", "2012-03"),
        (2012, "2012"),
        (43528, "2019-03-04"),
        (float("nan"), None),
        ("", None),
    ],
)
def test_a_records_date_in_the_usual_spellings(nlp, given, date):
    record = spacy_eae.to_record(spacy_eae.from_record(nlp, {"text": "a", "Date": given}))
    assert record.get("date") == date
    assert spacy_eae.to_record(spacy_eae.from_record(nlp, record)) == record


@pytest.mark.parametrize("given", ["03/04/2019", "yesterday", "4 March", {"year": 1}, "Q3 2019"])
def test_a_date_in_doubt_is_named_and_kept_in_meta(nlp, given):
    with pytest.warns(EAEWarning, match="field 'date': .*(ambiguous|not a date)"):
        doc = spacy_eae.from_record(nlp, {"text": "a", "date": given})
    assert spacy_eae.to_record(doc) == {"text": "a", "meta": {"date": given}}


def test_an_extractor_keeps_an_events_own_fields(trained):
    record = copy.deepcopy(RECORDS[0])
    record["events"][0] |= {"factuality": "negated", "group": 4}
    event = trained(spacy_eae.from_record(trained, record))._.events[0]
    assert (event.factuality, event.group) == ("negated", 4) and event.arguments[0].score


def test_brat_shows_them_as_attributes_and_takes_corrections(run):
    write_jsonl(Path("in.jsonl"), [RESOLVED])
    run("convert in.jsonl brat --to brat")
    run("convert brat same.jsonl")
    assert [one | {"candidates": 0} for one in lines("same.jsonl")] == [
        RESOLVED | {"candidates": 0}
    ]
    assert not re.search("Marta|Monday|14 people", Path("brat/r1.eae.json").read_text())
    assert "Date\tArg:<EVENT>, Value:2012-03-05" in Path("brat/annotation.conf").read_text()
    ann = Path("brat/r1.ann").read_text()
    assert "\tFactuality E2 negated\n" in ann
    ann = ann.replace("E2 negated", "E2 possible").replace("Victim:", "Target:")
    Path("brat/r1.ann").write_text(re.sub(r"A\d\tGroup E2 2\n", "", ann))
    run("convert brat out.jsonl")
    first, second = lines()[0]["events"]
    assert first == RESOLVED["events"][0] | {"arguments": first["arguments"]}
    assert first["arguments"] == [RESOLVED["events"][0]["arguments"][0] | {"role": "Target"}]
    assert second["factuality"] == "possible" and "group" not in second


@pytest.mark.parametrize(
    "attributes, factuality",
    [
        ("M1\tNegation E1", "negated"),
        ("A1\tSpeculation E1\nA2\tNegation E1", "possible"),
        ("A1\tNegation T1\nA2\tFactuality E1 CT+", None),
    ],
)
def test_the_flags_of_other_brat_corpora(run, attributes, factuality):
    Path("a.txt").write_text("Not hit.")
    Path("a.ann").write_text(f"T1\tAttack 4 7\thit\nE1\tAttack:T1\n{attributes}\n")
    run("convert a.ann out.jsonl")
    assert lines()[0]["events"][0].get("factuality") == factuality


def test_score_counts_each_field_that_the_gold_has(run):
    write_jsonl(Path("gold.jsonl"), [RESOLVED])
    time = {"text": "on Monday"}
    write_jsonl(
        Path("ours.jsonl"), [changed(factuality="possible", date="2012-03", group=2, time=time)]
    )
    rows = json.loads(run("score gold.jsonl ours.jsonl --json --parser blank:en"))["event_fields"]
    assert {
        name: (row["gold"], row["predicted"], row["correct"]) for name, row in rows.items()
    } == {
        "not actual": (1, 2, 1),
        "negated": (1, 1, 1),
        "possible": (0, 1, 0),
        "time": (1, 1, 1),
        "date": (1, 1, 0),
        "group": (0, 1, 0),
        "phrase": (1, 1, 1),
        "referent": (1, 1, 1),
    }
    assert "not actual" in run("score gold.jsonl ours.jsonl --parser blank:en")
