"""Any events survive each format that we write, and no damage to a file gives a foreign error."""

import copy
import gzip
import json
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import pytest
import srsly
from corpus_samples import DYGIE, EEQA, ONEIE, RAMS, TEXTEE, WIKIEVENTS, window
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin
from support import NAMED, gold_docs
from writing_support import write_docs

import spacy_eae
from spacy_eae.corpora.conversion_report import report_changes
from spacy_eae.corpora.formats import choose_format
from spacy_eae.corpora.reading import read_corpus
from spacy_eae.corpora.sharing import SharedMeta
from spacy_eae.corpora.writing import ENDINGS, write_label_studio
from spacy_eae.errors import EAEError
from spacy_eae.events.event import FACTUALITIES
from spacy_eae.events.ontology import EventType, format_ontology, read_ontology

AWKWARD = ["ab", "c", " ", "\n", "\r\n", "\r", "\t", "\u2028", "\ufeff", "😀", "e\u0301", "é", "镇"]
texts = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), max_size=12).map("".join)
labels = st.sampled_from(["Theme", "Theme2", "Arg", "A", "7", "a b:c", "_x41_", "镇"]) | st.text(
    min_size=1, max_size=4
)
scores = st.just({}) | st.fixed_dictionaries({"score": st.floats(0, 1)})
values = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 12) | st.integers() | st.floats() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(labels, inner, max_size=2),
    max_leaves=4,
)
SAMPLES = [NAMED[1], RAMS, WIKIEVENTS, window(0, "we hit a", (1, 2)), ONEIE, TEXTEE, DYGIE, EEQA]


@st.composite
def records(draw):
    text = draw(texts) + "x"
    ranges = [(a, b) for b in range(len(text) + 1) for a in range(b) if text[a:b] != " "]
    ranges = [(a, b) for a, b in ranges if text[a:b].strip() in ("", text[a:b])]

    def quote():
        start, end = draw(st.sampled_from(ranges))
        return {"start": start, "end": end, "text": text[start:end]}

    def several(make):
        return [make() | draw(scores) for _ in range(draw(st.integers(0, 3)))]

    def some(**fields):
        return {name: value for name, value in fields.items() if draw(st.booleans())}

    def argument():
        return {"role": draw(labels), **quote(), **some(referent=quote())}

    def event():
        factuality, group = draw(st.sampled_from(FACTUALITIES)), draw(st.integers(0, 3))
        fields = some(factuality=factuality, time=quote(), date="2012-03", group=group)
        return {"type": draw(labels), "trigger": quote(), **fields, "arguments": several(argument)}

    events = sorted(several(event), key=lambda e: (e["trigger"]["start"], e["trigger"]["end"]))
    extras = draw(st.fixed_dictionaries({}, optional={"id": texts | st.integers(), "meta": labels}))
    return {"text": text, **extras} | draw(st.sampled_from([{"events": events}] * 4 + [{}]))


def read_back(nlp, path):
    with report_changes():
        docs = read_corpus(path, choose_format(path, None), nlp, empty_is_unannotated=False)
        return [spacy_eae.to_record(doc) for doc in docs]


def written(nlp, folder, originals, format):
    if format == "label-studio":
        path = Path(folder, "tasks.json")
        with report_changes():
            meta = SharedMeta("meta" for one in originals if "meta" in one)
            write_label_studio(
                gold_docs(nlp, originals), path, path.with_suffix(".xml"), {"A": set()}, meta
            )
        ElementTree.parse(path.with_suffix(".xml"))
        return path
    path = Path(folder, f"out{ENDINGS[format]}")
    with report_changes():
        write_docs(path, gold_docs(nlp, originals), format)
    return path


@pytest.mark.parametrize("format", [*ENDINGS, "label-studio"])
@settings(max_examples=100)
@given(original=records())
def test_any_record_survives_a_round_trip(nlp, format, original):
    with TemporaryDirectory() as folder:
        assert read_back(nlp, written(nlp, folder, [original], format)) == [original]


def unscored(value):
    """Drop what only a companion holds."""
    if isinstance(value, dict):
        return {
            k: unscored(own) for k, own in value.items() if k not in ("score", "time", "referent")
        }
    return list(map(unscored, value)) if isinstance(value, list) else value


@given(original=records())
def test_label_studios_own_results_hold_the_events(nlp, original):
    def in_order(events):
        return [e | {"arguments": sorted(e["arguments"], key=str)} for e in events or ()]

    with TemporaryDirectory() as folder:
        (task,) = json.loads((path := written(nlp, folder, [original], "label-studio")).read_text())
        path.write_text(json.dumps([task | {"data": {"text": task["data"]["text"]}}]))
        (found,) = read_back(nlp, path)
    assert in_order(found.get("events")) == in_order(unscored(original.get("events")))


@settings(max_examples=100)
@given(original=records())
def test_brats_own_files_hold_all_but_the_scores(nlp, original):
    with TemporaryDirectory() as folder:
        path = written(nlp, folder, [original], "brat")
        next(path.glob("*.eae.json")).unlink()
        (found,) = read_back(nlp, path)
    assert (found["text"], found.get("events")) == (
        original["text"],
        unscored(original.get("events")),
    )


@given(st.dictionaries(labels, st.dictionaries(labels, st.integers(1, 32)), max_size=3))
def test_any_ontology_reads_back(roles):
    with TemporaryDirectory() as folder:
        text = format_ontology({name: EventType(own, None, 3) for name, own in roles.items()})
        Path(folder, "o.yml").write_bytes(text.encode())
        assert {k: v.roles for k, v in read_ontology(Path(folder, "o.yml")).items()} == roles


def with_bytes_changed(data, content):
    start = data.draw(st.integers(0, len(content)))
    end = start + data.draw(st.sampled_from([0, 1, 2, 9, len(content)]))
    new = st.sampled_from([b"", b"9", b"-", b"\n", b" ", b"\t", b":", b";", b"\xff", b"E1", b"["])
    return content[:start] + data.draw(new) + content[end:]


def with_value_changed(data, original):
    changed = parent = copy.deepcopy(original)
    while True:
        key = data.draw(
            st.sampled_from(list(parent if type(parent) is dict else range(len(parent))))
        )
        if not (parent[key] and type(parent[key]) in (dict, list) and data.draw(st.integers(0, 3))):
            break
        parent = parent[key]
    if data.draw(st.integers(0, 4)):
        parent[key] = data.draw(values)
    else:
        del parent[key]
    return changed


def assert_result_or_our_error(nlp, path):
    try:
        found = read_back(nlp, path)
    except EAEError as error:
        assert str(path) in str(error)
    else:
        for one in found:
            assert all(event["trigger"]["text"] for event in one.get("events", ()))


@settings(max_examples=500)
@given(data=st.data())
def test_a_mutated_record_gives_a_result_or_our_error(nlp, data):
    sample, name = data.draw(st.sampled_from(SAMPLES)), "in.jsonl"
    content = json.dumps(with_value_changed(data, sample)).encode()
    if data.draw(st.integers(0, 3)) == 0:
        name, pack = data.draw(st.sampled_from([(name, bytes), ("in.gz", gzip.compress)]))
        content = with_bytes_changed(data, pack(json.dumps(sample).encode()))
    with TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(content)
        assert_result_or_our_error(nlp, Path(folder, name))


@settings(max_examples=300)
@given(data=st.data())
def test_a_mutated_brat_file_gives_a_result_or_our_error(nlp, data):
    with TemporaryDirectory() as folder:
        path = written(nlp, folder, [NAMED[1]], "brat")
        file = path / f"d1.{data.draw(st.sampled_from(['ann', 'ann', 'txt', 'eae.json']))}"
        file.write_bytes(with_bytes_changed(data, file.read_bytes()))
        assert_result_or_our_error(nlp, path)


@settings(max_examples=150)
@given(data=st.data())
def test_a_mutated_docbin_gives_a_result_or_our_error(nlp, data):
    docs = gold_docs(nlp, NAMED[:2])
    layer = data.draw(st.sampled_from(["bytes", "fields", "events", "record"]))
    if layer in ("events", "record"):
        group = docs[0].spans[f"spacy_eae.{layer}"]
        group.attrs = with_value_changed(data, group.attrs)
    try:
        content = DocBin(docs=docs).to_bytes()
        if layer == "fields":
            fields = srsly.msgpack_loads(zlib.decompress(content))
            content = zlib.compress(srsly.msgpack_dumps(with_value_changed(data, fields)))
    except OverflowError:
        return  # No DocBin can hold such a number.
    with TemporaryDirectory() as folder:
        path = Path(folder, "in.spacy")
        path.write_bytes(with_bytes_changed(data, content) if layer == "bytes" else content)
        assert_result_or_our_error(nlp, path)


@settings(max_examples=150)
@given(data=st.data())
def test_a_mutated_ontology_gives_a_result_or_our_error(data):
    content = b'Attack:\n  template: "{A} hit"\n  roles: {A: 2, B: 2001}\n  max_span: 2001-01-31\n'
    with TemporaryDirectory() as folder:
        Path(folder, "o.yml").write_bytes(with_bytes_changed(data, content))
        try:
            assert all(isinstance(name, str) for name in read_ontology(Path(folder, "o.yml")))
        except EAEError as error:
            assert "o.yml" in str(error)
