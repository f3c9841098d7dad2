"""Head match and coreference match. The counts are worked out by the official scorer's rules."""

import json
from pathlib import Path

import pytest
from corpus_samples import WIKIEVENTS
from spacy.tokens import Doc
from support import DATA, gold_docs, lines, needs_data, quote, record, save, write_jsonl

import spacy_eae
from spacy_eae.corpora.reading import read_corpus
from spacy_eae.scoring.arguments import score_docs

TEXT = "Ana Tamm fled Oslo but officers held her , the suspect , in a cell near Bergen"
ANA = [[quote(TEXT, w)[k] for k in ("start", "end")] for w in ("Ana Tamm", "her", "the suspect")]
GOLD = record(TEXT, ("Arrest", "held", ("Suspect", "her"), ("Place", "a cell")), clusters=[ANA])


def count(scores, metric):
    """Identified, classified, predicted and gold."""
    keys = ("i_correct", "c_correct", "c_predicted", "c_gold")
    return tuple(scores[f"{metric}_{key}"] for key in keys)


@pytest.mark.parametrize(
    "arguments, counts",
    [
        ([("Suspect", "her"), ("Place", "cell")], (2, 2, 2, 2)),
        ([("Suspect", "Ana Tamm"), ("Place", "Oslo")], (1, 1, 2, 2)),
        ([("Suspect", "suspect")], (1, 1, 1, 2)),
        ([("Jailer", "Ana Tamm")], (1, 0, 1, 2)),
        ([("Suspect", "Tamm")], (0, 0, 1, 2)),
        ([("Suspect", "her"), ("Jailer", "her")], (2, 1, 2, 2)),
        ([("Suspect", "her"), ("Suspect", "Ana Tamm"), ("Suspect", "suspect")], (3, 3, 3, 2)),
    ],
)
def test_a_mention_of_the_golds_cluster_counts(nlp, arguments, counts):
    scores = score_docs([gold_docs(nlp, [GOLD, record(TEXT, ("Arrest", "held", *arguments))])])
    assert count(scores, "coref") == counts and scores["coref_c_r"] <= 1


def test_without_clusters_there_is_no_coreference_score(nlp):
    (doc,) = gold_docs(nlp, [{key: GOLD[key] for key in ("text", "events")}])
    assert score_docs([(doc, doc)])["coref_c_f"] is None


def test_a_head_is_a_place_reached_from_the_first_word_and_not_a_spelling(nlp):
    words = ["men", "shot", "two", "men", "dead"]
    gold = Doc(nlp.vocab, words, heads=[1, 1, 3, 1, 1], deps=["s", "ROOT", "n", "o", "c"])
    gold._.events = [
        spacy_eae.Event(gold.char_span(4, 8, "Die"), [spacy_eae.Argument(gold[2:4], "Victim")])
    ]
    for span, right in ((slice(0, 1), 0), (slice(3, 4), 1), (slice(2, 5), 1), (slice(2, 3), 0)):
        predicted, (event,) = gold.copy(), gold._.events
        trigger = predicted.char_span(4, 8, event.type)
        predicted._.events = [
            spacy_eae.Event(trigger, [spacy_eae.Argument(predicted[span], "Victim")])
        ]
        assert count(score_docs([(gold, predicted)]), "head") == (right, right, 1, 1)


@pytest.mark.parametrize("target", ["a.spacy", "brat --to brat", "a.json --to label-studio"])
def test_clusters_survive_every_format(run, target):
    write_jsonl(Path("in.jsonl"), [GOLD])
    run(f"convert in.jsonl {target}")
    run(f"convert {target.split()[0]} out.jsonl")
    assert lines()[0]["clusters"] == [ANA]


@pytest.mark.parametrize("value", [[], 3, ["sport"], [[1, 2]], [[[0, 999]]], [[[3, 4]]], None])
def test_a_key_of_that_name_with_another_meaning_goes_to_meta(nlp, value):
    doc = spacy_eae.from_record(nlp, {"text": TEXT, "clusters": value})
    assert spacy_eae.to_record(doc) == {"text": TEXT, "meta": {"clusters": value}}


def test_convert_reads_the_coref_folder_beside_wikievents(run, tmp_path):
    coref = {"doc_key": "w", "clusters": [["T2", "T1", "T9"], ["T8"]], "informative_mentions": []}
    save(tmp_path, {"dev.jsonl": json.dumps(WIKIEVENTS), "coref/dev.jsonlines": json.dumps(coref)})
    assert "2 members of clusters that are no entity" in run("convert dev.jsonl out.jsonl")
    assert lines()[0]["clusters"] == [[[0, 4], [9, 18]]]
    assert "Coref-C" in run("score out.jsonl out.jsonl --parser blank:en")
    save(tmp_path, {"coref/dev.jsonlines": '{"doc_key": "w"}'})
    assert "dev.jsonlines, line 1" in run("convert dev.jsonl other.jsonl")


@needs_data
def test_wikievents_has_all_its_clusters(nlp):
    docs = list(read_corpus(DATA / "wikievents/test.jsonl", "wikievents", nlp))
    assert sum(len(spacy_eae.to_record(doc).get("clusters", ())) for doc in docs) == 451
    assert score_docs(zip(docs, docs, strict=True))["coref_c_f"] == 1
