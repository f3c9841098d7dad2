import gc
import gzip
import json
import tracemalloc
import zlib
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, Span
from support import RECORDS, ROOT, write_jsonl

import spacy_eae
from spacy_eae.corpora import docbin, files
from spacy_eae.corpora.reading import read_corpus
from spacy_eae.corpora.sources import read_items
from spacy_eae.errors import EAEError
from spacy_eae.events.limits import MAX_NESTING, MAX_RECORD_BYTES, MAX_SHARING, MAX_TRIGGERS
from spacy_eae.events.ontology import read_ontology
from spacy_eae.scoring import arguments

EVENT = RECORDS[0]["events"][0]


@pytest.mark.parametrize("name, format", [("a.jsonl.gz", "jsonl"), ("a.txt.gz", "brat")])
def test_a_small_file_that_unpacks_past_the_limit(nlp, tmp_path, name, format):
    (tmp_path / name).write_bytes(gzip.compress(b" " * 1_000_000) * (MAX_RECORD_BYTES // 10**6 + 1))
    with pytest.raises(EAEError, match=f"{name}.*more than 64,000,000 bytes"):
        list(read_corpus(tmp_path / name, format, nlp))


def test_extract_goes_on_after_a_record_that_is_too_large(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_RECORD_BYTES", 20)
    (tmp_path / "a.jsonl").write_text("".join(f'{{"text": "{"x" * n}"}}\n' for n in (1, 70, 2)))
    first, large, last = read_items(tmp_path / "a.jsonl")
    assert "limit of a record" in large.error
    assert (last.place[-6:], last.record) == ("line 3", {"text": "xx"})


def test_nesting(nlp, tmp_path):
    meta = json.loads("[" * MAX_NESTING + "]" * MAX_NESTING)
    assert (
        spacy_eae.to_record(spacy_eae.from_record(nlp, {"text": "", "meta": meta}))["meta"] == meta
    )
    with pytest.raises(EAEError, match="field 'meta'.*100 levels"):
        spacy_eae.from_record(nlp, {"text": "", "meta": [meta]})
    (tmp_path / "o.yml").write_text("[" * 1000)
    with pytest.raises(EAEError, match="o.yml.*nested too deeply"):
        read_ontology(tmp_path / "o.yml")


def test_triggers(nlp, trained):
    doc = spacy_eae.from_record(nlp, RECORDS[0] | {"events": [EVENT] * MAX_SHARING})
    assert len(doc._.events) == MAX_SHARING
    for count, message in ((MAX_SHARING, "share the trigger at 7-14"), (MAX_TRIGGERS, "50,000")):
        with pytest.raises(EAEError, match=message):
            spacy_eae.from_record(nlp, RECORDS[0] | {"events": [EVENT] * (count + 1)})
    doc = trained.make_doc("Rebels shelled")
    doc._.triggers = [Span(doc, 1, 2, label="Attack")] * (MAX_SHARING + 1)
    with pytest.raises(EAEError, match="share the trigger"):
        trained(doc)


def test_a_spacy_file_has_a_limit_for_reading_and_for_writing(run, monkeypatch):
    run("convert gold.jsonl gold.spacy")
    size = len(zlib.decompress(Path("gold.spacy").read_bytes()))
    monkeypatch.setattr(docbin, "MAX_DOCBIN_BYTES", size)
    assert len(list(spacy_eae.read("gold.spacy"))) == 4
    monkeypatch.setattr(docbin, "MAX_DOCBIN_BYTES", size - 1)
    with pytest.raises(EAEError, match="gold.spacy: it unpacks to more than"):
        next(spacy_eae.read("gold.spacy"))
    assert "Write .jsonl" in run("convert gold.jsonl again.spacy")
    assert not Path("again.spacy").exists()


@pytest.mark.parametrize("unit", ["!", "'s", "😀", ":)"])
def test_the_tokenizers_work_on_a_run_of_marks_is_linear(unit):
    def scanned(repeats):
        nlp, lengths = spacy.blank("en"), []
        search = nlp.tokenizer.suffix_search
        nlp.tokenizer.suffix_search = lambda run: lengths.append(len(run)) or search(run)
        doc = spacy_eae.from_record(nlp, {"text": (text := f"We can't go {unit * repeats} now")})
        assert doc.text == text and [token.norm_ for token in doc[1:3]] == ["can", "not"]
        return sum(lengths)

    assert scanned(1200) <= 2.5 * scanned(600)


def test_a_long_url_or_word_is_tokenized_as_spacy_does(nlp):
    text = f"See (https://example.org/{'a/b?' * 500}x), or {'x' * 9000}."
    found = spacy_eae.from_record(nlp, {"text": text})
    assert [token.text for token in found] == [token.text for token in nlp(text)]


@pytest.mark.parametrize("order", [1, -1], ids=["in order", "reversed"])
def test_score_holds_a_batch_of_documents_and_not_the_files(run, monkeypatch, order):
    def counting(*given):
        alive.append(
            sum(isinstance(one, Doc) for one in gc.get_objects()) if len(alive) == 150 else 0
        )
        return count_links(*given)

    records = [RECORDS[0] | {"id": i} for i in range(200)]
    write_jsonl(Path("a.jsonl"), records)
    write_jsonl(Path("b.jsonl"), records[::order])
    alive, count_links = [], arguments._count_links
    monkeypatch.setattr(arguments, "_count_links", counting)
    gc.collect()
    before = sum(isinstance(one, Doc) for one in gc.get_objects())
    scores = json.loads(run("score a.jsonl b.jsonl --json --parser blank:en"))
    assert scores["arg_c_correct"] == 600 and 0 < max(alive) - before < 150


def test_a_small_spacy_file_asks_for_little_memory(nlp):
    tracemalloc.start()
    try:
        docs = list(spacy_eae.read(ROOT / "tests/fixtures/format_1/corpus.spacy", nlp))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(docs) == 6 and peak < 50_000_000
