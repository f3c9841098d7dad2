"""OneIE, TextEE, DyGIE++ and EEQA."""

import pytest
from corpus_samples import DYGIE, EEQA, ONEIE, TEXTEE
from support import DATA, needs_data, write_jsonl

import spacy_eae
from spacy_eae.corpora.conversion_report import Change, report_changes
from spacy_eae.corpora.formats import choose_format
from spacy_eae.corpora.reading import read_corpus
from spacy_eae.errors import EAEError

EVENTS = [("Attack", "hit", [("Attacker", "Ana's men"), ("Target", "Rome")])]


@pytest.fixture
def read(nlp, tmp_path):
    def read(*records):
        path = write_jsonl(tmp_path / "in.json", records)
        with report_changes() as read.report:
            return [
                spacy_eae.to_record(doc)
                for doc in read_corpus(path, choose_format(path, None), nlp)
            ]

    return read


def events(one):
    return [
        (e["type"], e["trigger"]["text"], [(a["role"], a["text"]) for a in e["arguments"]])
        for e in one["events"]
    ]


def without(one, key):
    return {name: value for name, value in one.items() if name != key}


@pytest.mark.parametrize("given", [ONEIE, TEXTEE])
def test_oneie_keeps_its_spacing_its_document_and_its_entities(read, given):
    (one,) = read(given)
    assert (one["id"], one["meta"], one["text"]) == ("d-1", {"doc_id": "d"}, "Ana's men hit Rome.")
    assert (events(one), one["candidates"]) == (EVENTS, [[0, 9], [14, 18]])


def test_a_text_that_differs_from_its_tokens_gives_way(read):
    (one,) = read(ONEIE | {"sentence": "Ana`s men hit Rome."})
    assert (one["text"], read.report.counts[Change.RESPACED]) == ("Ana 's men hit Rome .", 1)


def test_dygie_counts_over_the_document_with_inclusive_ends(read):
    (one,) = read(DYGIE)
    assert events(one) == [("Attack", "hit", [("Attacker", "The men"), ("Target", "Rome")])]
    assert (one["sentences"], one["candidates"]) == ([[0, 14], [15, 30]], [[0, 7]])
    assert read.report.counts == {Change.RELATION: 1, Change.ENTITY_TYPE: 1}


def test_eeqa_counts_from_s_start_and_groups_sentences_by_document(read):
    later = {"sentence": ["It", "fell"], "s_start": 5, "event": [[[6, "Fall"], [5, 5, "Thing"]]]}
    found = read(EEQA, without(EEQA, "id"), later, without(EEQA, "id"))
    assert events(found[0]) == [("Attack", "opened fire", [("Attacker", "The men")])]
    assert events(found[2]) == [("Fall", "fell", [("Thing", "It")])]
    assert [one["meta"]["doc_id"] for one in found] == ["17", *["in.json:2"] * 2, "in.json:4"]


def test_blank_tokens_are_left_out_and_move_nothing(read):
    spans = [[2, 3, "Fall"], [0, 1, "Thing"], [1, 1, "Gap"], [0, 4, "All"]]
    blank = [[1, 2, "Gap"], [0, 0, "Thing"]]
    (one,) = read({"sentence": ["It", " ", "", "fell", "\n"], "event": [spans, blank]})
    assert events(one) == [("Fall", "fell", [("Thing", "It"), ("All", "It fell")])]
    counts = {Change.BLANK_TOKEN: 3, Change.BLANK_SPAN: 2, Change.BLANK_EVENT_ARGUMENT: 1}
    assert read.report.counts == counts


def test_chinese_tokens_get_no_spaces(read):
    (one,) = read({"sentences": [["叛军", "炮击", "了", "。"], ["UN", "谴责"]], "events": [[], []]})
    assert (one["text"], len(one["tokens"])) == ("叛军炮击了。UN谴责", 6)


def test_a_record_without_its_events_field_is_unannotated(read):
    for given, key in ((ONEIE, "event_mentions"), (DYGIE, "events"), (EEQA, "event")):
        assert "events" not in read(without(given, key))[0]
    assert read(ONEIE | {"event_mentions": []})[0]["events"] == []


def event_with(**changes):
    return TEXTEE | {"event_mentions": [TEXTEE["event_mentions"][0] | changes]}


@pytest.mark.parametrize(
    "bad, message",
    [
        (
            event_with(trigger={"start": 2, "end": 3, "text": "hit"}),
            "mentions.0'.* 'men', not 'hit'",
        ),
        (event_with(arguments=[{"role": "R", "start": 4, "end": 6, "text": "Rome"}]), "'Rome .'"),
        (event_with(trigger={"start": "3", "end": 4}), "field 'event_mentions.0.trigger.start'"),
        (ONEIE | {"entity_mentions": [{"id": "E1", "start": 0, "end": 9}]}, "mentions.0'.*outside"),
        (DYGIE | {"events": [[]]}, "'events': it has 1 lists for 2 sentences"),
        (DYGIE | {"events": [[], [[[9, "Attack"]]]]}, "field 'events.1.0'.*outside"),
        (EEQA | {"event": [[]]}, "field 'event.0'"),
        (EEQA | {"s_start": 1}, "field 'event.0'.*outside"),
    ],
)
def test_a_bad_record_names_file_line_and_field(read, bad, message):
    with pytest.raises(EAEError, match=rf"in\.json, line 1.*{message}"):
        read(bad)


@needs_data
@pytest.mark.parametrize(
    "path, expected",
    [
        ("phee/eeqa/train.json", (2898, 3006, 15320)),
        ("phee/eeqa/dev.json", (961, 1003, 5220)),
        ("phee/eeqa/test.json", (968, 1010, 5220)),
        ("rams/textee/split1.dev.json", (910, 910, 2132)),
    ],
)
def test_real_corpora_have_their_counts(nlp, path, expected):
    docs = list(read_corpus(DATA / path, choose_format(DATA / path, None), nlp))
    found = [event for doc in docs for event in doc._.events]
    assert (len(docs), len(found), sum(len(event.arguments) for event in found)) == expected
