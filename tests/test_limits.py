import gzip
import json

import pytest
from spacy.tokens import Span
from support import RECORDS

import spacy_eae
from spacy_eae.corpora import files, read_corpus
from spacy_eae.errors import EAEError
from spacy_eae.extraction.sources import read_items
from spacy_eae.limits import MAX_NESTING, MAX_RECORD_BYTES, MAX_SHARING, MAX_TRIGGERS
from spacy_eae.ontology import read_ontology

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
