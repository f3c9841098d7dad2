import pytest
import spacy
from ot_support import parsed_gold, untrained_ot
from spacy.tokens import Doc, DocBin
from support import RECORDS, answers, gold_docs, record, write_jsonl

from spacy_eae.errors import EAEError
from spacy_eae.events.triggers import get_gold_triggers
from spacy_eae.training.readers import (
    _join_same_text,
    make_document_reader,
    make_passage_reader,
    make_stretch_reader,
)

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


def test_annotate_runs_its_components_but_keeps_the_gold_triggers(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    ruler = nlp.add_pipe("span_ruler", config={"spans_key": "triggers"})
    ruler.add_patterns([{"label": "Attack", "pattern": "Monday"}])
    path = write_jsonl(tmp_path / "a.jsonl", RECORDS[:1])
    (example,) = make_document_reader(path, ["sentencizer", "span_ruler"])(nlp)
    assert len(list(example.predicted.sents)) == 2
    assert [trigger.text for trigger in example.predicted._.triggers] == ["shelled"]
    assert nlp.pipe_names == ["sentencizer", "span_ruler"]
    with pytest.raises(EAEError, match=r"names \['parser'\]"):
        list(make_document_reader(path, ["parser"])(nlp))


def test_the_corpus_parse_reaches_only_a_pipeline_without_a_parser(tmp_path):
    nlp = untrained_ot()
    (gold,) = parsed_gold(nlp, RECORDS[3:])
    gold._.dep_tree = None
    words, deps = [token.text for token in gold], ["dep", "ROOT", "dep", "dep", "dep"]
    parse = Doc(nlp.vocab, words, heads=[1, 1, 3, 1, 1], deps=deps)
    gold.from_array(["HEAD", "DEP"], parse.to_array(["HEAD", "DEP"]))
    DocBin(docs=[gold]).to_disk(tmp_path / "a.spacy")
    read = make_document_reader(tmp_path / "a.spacy")
    (example,) = read(nlp)
    assert example.predicted._.dep_tree == (1, 1, 3, 1, 1) and example.predicted._.events is None
    assert [span.text for span in example.predicted.spans["candidates"]] == ["arrest", "."]
    nlp.add_pipe("parser", first=True)
    assert next(read(nlp)).predicted._.dep_tree is None


def test_stretches_hold_all_annotated_text_and_cut_no_trigger(nlp, tmp_path):
    text = "Calm day. Rebels shelled it. They blew. Up it went. The end."
    marked = record(text, ("Attack", "shelled", ("Target", "it")), ("Attack", "blew. Up"))
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": "Unannotated."}, marked])
    more = write_jsonl(tmp_path / "b.jsonl", [record("No events.")])
    stretches = list(make_stretch_reader(path, length=4, more=[more])(nlp))
    assert [(eg.text.strip(), [e.trigger.text for e in eg.y._.events]) for eg in stretches] == [
        ("Calm day.", []),
        ("Rebels shelled it.", ["shelled"]),
        ("They blew. Up it went.", ["blew. Up"]),
        ("The end.", []),
        ("No events.", []),
    ]
    assert not any(example.predicted.spans for example in stretches)


def test_a_passage_does_not_teach_that_its_neighbours_are_no_triggers(nlp, tmp_path):
    text = "Long ago police arrested Ana after gunmen raided a bank."
    one = record(text, ("Arrest", "arrested"), ("Attack", "raided"))
    reader = make_passage_reader(write_jsonl(tmp_path / "a.jsonl", [one]), context=4, spread=0)
    last = list(reader(nlp))[-1].reference
    assert [event.type for event in last._.events] == ["Attack"]
    assert [last.text[t.start : t.end] for t in get_gold_triggers(last)] == ["raided", "arrested"]


def test_joining_equal_texts_leaves_unannotated_ones_so(nlp):
    docs = gold_docs(nlp, [{"text": "Raw."}] * 2 + [{"text": RECORDS[0]["text"]}, RECORDS[0]])
    raw, joined = _join_same_text(docs)
    assert (raw._.events, len(joined._.events)) == (None, 1)
