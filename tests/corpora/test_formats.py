import gzip
import json

import pytest
from corpus_samples import RAMS, WIKIEVENTS, window
from support import DATA, RECORDS, ROOT, needs_data, write_jsonl
from writing_support import write_docs

import spacy_eae
from spacy_eae.corpora.reading import read_corpus
from spacy_eae.corpora.writing import choose_corpus_format
from spacy_eae.errors import EAEError
from spacy_eae.scoring.arguments import score_docs

MISQUOTED = window(0, "we hit") | {
    "events": [{"event_type": "Attack", "trigger": [1, 2, "shot"], "args": []}]
}


@pytest.fixture
def read(nlp, tmp_path):
    return lambda format, *records: list(
        read_corpus(write_jsonl(tmp_path / "in.jsonl", records), format, nlp)
    )


def events(doc):
    return [(e.trigger.text, [(a.role, a.span.text) for a in e.arguments]) for e in doc._.events]


def test_wikievents_has_each_sentences_own_text_and_the_gold_tokens(read):
    (doc,) = read("wikievents", WIKIEVENTS)
    assert [sentence.text for sentence in doc.sents] == ["Town hit", "Ana’s men  fired."]
    assert doc.text == "Town hit Ana’s men  fired."
    assert [token.text for token in doc if not token.is_space] == WIKIEVENTS["tokens"]
    assert events(doc) == [("fired", [("Target", "Town"), ("Attacker", "Ana’s men")])]


def test_rams_has_inclusive_ends_and_prefixed_roles(read):
    (doc,) = read("rams", RAMS)
    assert events(doc) == [("passed away", [("victim", "The old man")])]
    assert (doc._.events[0].type, len(list(doc.sents))) == ("life.die.n/a", 2)


def test_rams_spans_become_candidates_without_their_roles_order_or_repeats(read):
    spans = [[5, 5, [["evt089arg02place", 1.0]]], *[[0, 2, [["evt089arg01victim", 1.0]]]] * 2]
    (doc,) = read("rams", RAMS | {"ent_spans": spans})
    found = [(span.text, span.label_) for span in doc.spans["candidates"]]
    assert found == [("The old man", ""), ("He", "")]


def test_tabeae_windows_merge_in_any_order_and_part_at_a_gap(read):
    windows = [
        window(0, "we hit a . they shot b .", (1, 2)),
        window(1, "they shot b . you stabbed c .", (1, 2)),
        window(2, "you stabbed c . all burnt d .", (1, 2), (5, 6)),
        window(3, "they shot b .", (1, 2)),  # lists an event again
    ]
    apart = window(4, ". nobody bombed e", (2, 3))
    for order in ([0, 1, 2, 3], [2, 0, 3, 1]):
        whole, rest = read("tabeae", *(windows[i] for i in order), apart)
        assert whole.text == "we hit a . they shot b . you stabbed c . all burnt d ."
        assert events(whole) == [
            (verb, [("Target", target)])
            for verb, target in zip(["hit", "shot", "stabbed", "burnt"], "abcd", strict=True)
        ]
        assert events(rest) == [("bombed", [("Target", "e")])]
        assert spacy_eae.to_record(rest)["id"] == "story-1#2"


@pytest.mark.parametrize(
    "format, bad, message",
    [
        ("rams", WIKIEVENTS, "read as 'rams'.*'doc_key'"),
        ("rams", RAMS | {"ent_spans": [[0, 9, []]]}, "'ent_spans'.*outside"),
        ("jsonl", RAMS, "'text': Field required"),
        ("rams", RAMS | {"gold_evt_links": [[[6, 7], [0, 9], "victim"]]}, "'victim'.*outside"),
        ("rams", RAMS | {"gold_evt_links": [[[1, 1], [0, 2], "victim"]]}, "not in 'evt_triggers'"),
        ("wikievents", WIKIEVENTS | {"entity_mentions": []}, "lacks the argument 'T1'"),
        ("wikievents", WIKIEVENTS | {"tokens": ["Town"]}, "'tokens' differs"),
        ("tabeae", window(0, "we hit", (1, -1)), "'Target'.*outside"),
        ("tabeae", MISQUOTED, "is 'hit', not 'shot'"),
    ],
)
def test_a_bad_record_names_file_line_and_cause(read, format, bad, message):
    with pytest.raises(EAEError, match=rf"in\.jsonl, line 1.*{message}"):
        read(format, bad)


@pytest.mark.parametrize(
    "name, change",
    [
        ("a.jsonl", lambda data: b"\xef\xbb\xbf" + data),
        ("a.jsonl", lambda data: data.replace(b"\n", b"\r\n")),
        ("a.jsonl", lambda data: b"\n" + data.replace(b"\n", b"\n \n")),
        ("à b.JSONL", bytes.strip),
        ("a.jsonl.gz", gzip.compress),
    ],
)
def test_a_file_as_people_save_it(tmp_path, name, change):
    (tmp_path / name).write_bytes(change(write_jsonl(tmp_path / "clean", RECORDS).read_bytes()))
    assert [spacy_eae.to_record(doc) for doc in spacy_eae.read(tmp_path / name)] == RECORDS


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.jsonl", b'{"text": "a"}\n\n{"text": "b', "a.jsonl, line 3: not JSON"),
        ("a.jsonl", b'{"text": "caf\xe9"}', "line 1: byte 14 is not UTF-8"),
        ("a.jsonl", b"[" * 100_000, "nested too deeply"),
        ("a.jsonl.gz", b"{}", "a.jsonl.gz: cannot read"),
        ("a.spacy", b"{}", "a.spacy: cannot read it: it is damaged"),
    ],
    ids=["truncated", "latin-1", "nested", "gzip", "docbin"],
)
def test_an_unreadable_file(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(EAEError, match=message):
        list(spacy_eae.read(tmp_path / name))


@pytest.mark.parametrize("name", ["out.jsonl", "out.SPACY"])
def test_what_is_written_reads_back(read, tmp_path, name):
    records = [*RECORDS, {"text": "a\u2028b", "meta": json.loads('"\\ud83d"')}]
    write_docs(tmp_path / name, read("jsonl", *records), choose_corpus_format(tmp_path / name))
    assert [spacy_eae.to_record(doc) for doc in spacy_eae.read(tmp_path / name)] == records


def test_the_sample_corpus_is_aligned_and_has_no_repeats():
    docs = [doc for path in ROOT.glob("assets/sample/*.jsonl") for doc in spacy_eae.read(path)]
    assert len({doc.text for doc in docs}) == len(docs) == 260


@needs_data
@pytest.mark.parametrize(
    "path, format, expected",
    [
        ("wikievents/dev.jsonl", "wikievents", (345, 428, 428)),
        ("wikievents/test.jsonl", "wikievents", (365, 566, 565)),
        ("rams/test.jsonlines", "rams", (871, 2023, 1897)),
        ("wikievents/windowed/train.jsonl", "tabeae", (3241, 4542, 4533)),
    ],
)
def test_gold_totals_are_the_published_ones(nlp, path, format, expected):
    docs = list(read_corpus(DATA / path, format, nlp))
    scores = score_docs(zip(docs, docs, strict=True))
    found = sum(len(doc._.events) for doc in docs), scores["arg_c_gold"], scores["arg_i_gold"]
    assert found == expected
    assert scores["arg_c_f"] == scores["arg_i_f"] == 1.0


@needs_data
def test_merged_windows_equal_the_original_articles(nlp):
    def words(span):
        return "".join(span.text.split())

    def in_context(doc):
        return [
            (e.type, words(e.trigger), sorted((a.role, words(a.span)) for a in e.arguments))
            for e in doc._.events
        ]

    articles = read_corpus(DATA / "wikievents/dev.jsonl", "wikievents", nlp)
    articles = {spacy_eae.to_record(doc)["id"]: doc for doc in articles}
    for stretch in read_corpus(DATA / "wikievents/windowed/dev.jsonl", "tabeae", nlp):
        article = articles[spacy_eae.to_record(stretch)["id"].split("#")[0]]
        start = words(article).index(words(stretch))
        end = start + len(words(stretch))
        inside = [start <= len(words(article[: t.start])) < end for t in article._.triggers]
        expected = [event for event, kept in zip(in_context(article), inside, strict=True) if kept]
        assert sorted(in_context(stretch)) == sorted(expected)
