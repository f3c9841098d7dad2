from support import RECORDS, answers, record, write_jsonl

from spacy_eae.corpora.training import make_document_reader, make_passage_reader

LONG = record(
    "Ana a b c d hit then shot Bo e f\n\ng h i j k l m fled n o p",
    ("Attack", "hit", ("Attacker", "Ana")),
    ("Attack", "shot", ("Target", "Bo")),
    ("Move", "fled"),
)


def passages(nlp, tmp_path, records, **settings):
    return list(make_passage_reader(write_jsonl(tmp_path / "a.jsonl", records), **settings)(nlp))


def test_documents_give_triggers_but_no_arguments_to_the_pipeline(nlp, tmp_path):
    (example,) = make_document_reader(write_jsonl(tmp_path / "a.jsonl", [LONG]))(nlp)
    assert [trigger.text for trigger in example.predicted._.triggers] == ["hit", "shot", "fled"]
    assert example.predicted._.events is None
    assert len(example.reference._.events) == 3


def test_passages_hold_nearby_events_with_all_their_arguments(nlp, tmp_path):
    first, second = passages(nlp, tmp_path, [LONG], context=3, spread=5)
    assert first.reference.text.strip() == "Ana a b c d hit then shot Bo e f\n\ng"
    assert [e.arguments[0].span.text for e in first.reference._.events] == ["Ana", "Bo"]
    assert second.reference.text == "k l m fled n o p"
    assert [trigger.text for trigger in second.predicted._.triggers] == ["fled"]


def test_only_multi_event_passages_are_oversampled(nlp, tmp_path):
    found = passages(nlp, tmp_path, [LONG], context=3, spread=5, oversample=3)
    assert [len(example.reference._.events) for example in found] == [2, 2, 2, 1]


def test_records_with_one_text_can_pool_their_events(nlp, tmp_path):
    whole = RECORDS[1]
    parts = [whole | {"events": [event]} for event in whole["events"] * 2]
    assert len(passages(nlp, tmp_path, parts, context=20)) == 4
    (joined,) = passages(nlp, tmp_path, parts, context=20, join_same_text=True)
    (expected,) = passages(nlp, tmp_path, [whole], context=20)
    assert answers([joined.reference]) == answers([expected.reference])
