import pytest
from support import DATA, needs_data, write_jsonl

from spacy_eae.corpora.formats import choose_format
from spacy_eae.corpora.reading import read_corpus
from spacy_eae.errors import EAEError

CONTENT = [
    {"sentence": "The fleet left.", "tokens": ["The", "fleet", "left", "."]},
    {"sentence": '"It set sail."', "tokens": ["``", "It", "set", "sail", ".", "''"]},
]


def article(**mention):
    first = {"id": "m0", "trigger_word": "left", "sent_id": 0, "offset": [2, 3]}
    second = {"id": "m1", "trigger_word": "set sail", "sent_id": 1, "offset": [2, 4]} | mention
    events = [{"id": "e0", "type": "Departing", "type_id": 1, "mention": [first, second]}]
    return {"id": "a", "title": "T", "content": CONTENT, "events": events, "negative_triggers": []}


def test_each_mention_is_an_event_and_the_test_split_is_unannotated(nlp, tmp_path):
    write_jsonl(path := tmp_path / "a.jsonl", [article(), {"content": CONTENT, "candidates": []}])
    labelled, bare = read_corpus(path, choose_format(path, None), nlp)
    assert labelled.text.startswith("The fleet left. ") and len(list(labelled.sents)) == 2
    triggers = [(event.type, event.trigger.text) for event in labelled._.events]
    assert triggers == [("Departing", "left"), ("Departing", "set sail")]
    assert bare._.events is None


@pytest.mark.parametrize(
    "mention, cause",
    [
        ({"sent_id": 2}, "'sent_id' is 2"),
        ({"offset": [5, 7]}, "outside"),
        ({"offset": [1, 3]}, "not"),
    ],
)
def test_a_bad_mention_is_named(nlp, tmp_path, mention, cause):
    write_jsonl(path := tmp_path / "a.jsonl", [article(**mention)])
    with pytest.raises(EAEError, match=f"line 1.*events.0.mention.1.*{cause}"):
        list(read_corpus(path, "maven", nlp))


@needs_data
def test_the_real_corpus(nlp):
    docs = list(read_corpus(DATA / "maven/complete.jsonl.gz", "maven", nlp))
    assert (len(docs), sum(len(doc._.events) for doc in docs)) == (14567, 34988)
