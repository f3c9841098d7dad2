"""Each way for ot_pruned_eae to get its word vectors."""

import pickle

import numpy
import pytest
import spacy
import srsly
from ot_support import (
    CNN,
    OT,
    bare_examples,
    parsed_gold,
    questions,
    train_ot,
    transformer_config,
    untrained_ot,
)
from support import answers
from thinc.api import fix_random_seed

from spacy_eae.components.ot import frozen_tok2vec
from spacy_eae.errors import EAEError, EAEWarning
from spacy_eae.loading.pipeline import load_pipeline

UPSTREAMS = ["tok2vec", "transformer"]


def listening(upstream, encoder):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    if upstream == "tok2vec":
        nlp.add_pipe(upstream, config={"model": CNN})
        listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": 32, "upstream": "*"}
    else:
        nlp.add_pipe(upstream, config={"model": transformer_config(encoder, "TransformerModel.v3")})
        listener = {"@architectures": "spacy-transformers.TransformerListener.v1"}
        listener["pooling"] = {"@layers": "reduce_mean.v1"}
    return untrained_ot(nlp, model={"tok2vec": listener})


def vectors(nlp, upstream):
    doc = nlp.get_pipe(upstream)(nlp.make_doc("Rebels shelled"))
    return doc.tensor if upstream == "tok2vec" else doc._.trf_data.tensors[0]


def has_overfitted(nlp):
    return answers(nlp.pipe(questions(nlp))) == answers(parsed_gold(nlp))


@pytest.mark.parametrize("upstream", UPSTREAMS)
def test_a_live_listener_trains_its_upstream_and_can_be_replaced(upstream, encoder, tmp_path):
    nlp = listening(upstream, encoder)
    train_ot(nlp, 0)
    before = vectors(nlp, upstream)
    train_ot(nlp, 100)
    assert has_overfitted(nlp) and not numpy.allclose(vectors(nlp, upstream), before, atol=0.01)
    with pytest.warns(EAEWarning, match="triggers"):
        assert nlp.evaluate(bare_examples(nlp))["arg_c_f"] == 1
    with nlp.select_pipes(disable=upstream), pytest.raises(EAEError, match="only zeros"):
        nlp(questions(nlp)[0])
    nlp.replace_listeners(upstream, OT, ["model.tok2vec"])
    nlp.remove_pipe(upstream)
    nlp.to_disk(tmp_path)
    replaced = spacy.load(tmp_path)
    assert has_overfitted(replaced)
    assert 0 < replaced.update(bare_examples(replaced))[OT] < 1


@pytest.mark.parametrize("upstream", UPSTREAMS)
def test_a_frozen_listener_reads_its_annotating_upstream(upstream, encoder):
    nlp = listening(upstream, encoder)
    data = bare_examples(nlp)
    optimizer = nlp.initialize(lambda: data)
    optimizer.learn_rate = 0.005
    before = vectors(nlp, upstream)
    for _ in range(120):
        nlp.update(data, sgd=optimizer, exclude=[upstream], annotates=[upstream])
    assert has_overfitted(nlp) and numpy.array_equal(vectors(nlp, upstream), before)


@pytest.fixture
def encoded(monkeypatch):
    """The texts that reach the layer inside a frozen one."""
    texts, encode = [], frozen_tok2vec._encode

    def counting(tok2vec, docs):
        texts.extend(doc.text for doc in docs)
        return encode(tok2vec, docs)

    monkeypatch.setattr(frozen_tok2vec, "_encode", counting)
    return texts


def with_frozen(encoder, **settings):
    layer = {"@architectures": "spacy_eae.FrozenTok2Vec.v1", "tok2vec": transformer_config(encoder)}
    return untrained_ot(model={"tok2vec": layer | settings})


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_a_frozen_transformer_encodes_each_text_once(encoder, encoded, precision, tmp_path):
    nlp = with_frozen(encoder, precision=precision)
    train_ot(nlp, 120)
    assert has_overfitted(nlp)
    # And one text more, to find the width.
    assert sorted(encoded[1:]) == sorted(doc.text for doc in questions(nlp))
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert has_overfitted(copy)
        assert not copy.get_pipe(OT).model.get_ref("tok2vec").attrs["cache"].vectors


def test_a_long_docs_spans_are_encoded_a_few_at_a_time(encoder, monkeypatch):
    getter = {"@span_getters": "spacy-transformers.strided_spans.v1", "window": 16, "stride": 12}
    inner = transformer_config(encoder) | {"get_spans": getter}
    nlp = with_frozen(encoder, precision="float32", tok2vec=inner)
    train_ot(nlp, 0)
    nlp = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    tok2vec, sizes = nlp.get_pipe(OT).model.get_ref("tok2vec"), []
    (module,) = (node.transformer for node in tok2vec.walk() if "has_transformer" in node.attrs)
    module.embeddings.register_forward_hook(lambda _, __, out: sizes.append(len(out)))
    doc = nlp.make_doc(" ".join(doc.text for doc in questions(nlp) * 8))
    (at_once,) = tok2vec.layers[0].predict([doc])
    spans = sizes.pop()
    monkeypatch.setattr(frozen_tok2vec, "ENCODED_PIECES_PER_PASS", 1)
    numpy.testing.assert_allclose(tok2vec.predict([doc])[0], at_once, atol=0.005)
    assert sizes == [1] * spans and spans > 2


def test_the_cache_changes_no_result_and_has_a_limit(encoder, encoded):
    cached = train_ot(with_frozen(encoder), 3)
    encoded.clear()
    assert train_ot(with_frozen(encoder, cache_megabytes=0), 3) == cached
    assert len(encoded) == 1 + 3 * 4
    cache = frozen_tok2vec.VectorCache(1, "auto", is_open=True)
    with pytest.warns(EAEWarning, match="cache of 1 MB is full"):
        for key in (b"a", b"b"):
            cache.offer(key, numpy.zeros(600_000, "uint8"))
    assert list(cache.vectors) == [b"a"]


@pytest.mark.parametrize(
    "key, entry",
    [
        ("tokenizer", {"kwargs": {"trust_remote_code": True}}),
        ("tokenizer", {"sub/vocab.txt": b""}),
        ("tokenizer", {"tool.py": b""}),
        ("config", {"auto_map": {}}),
        ("config", {"attn_implementation": "someone/kernel"}),
        ("state", b"PK and what torch.save writes"),
    ],
)
def test_a_saved_transformer_cannot_bring_code_paths_or_pickles(encoder, key, entry, tmp_path):
    nlp = with_frozen(encoder)
    train_ot(nlp, 0)
    nlp.to_disk(tmp_path)
    tamper(tmp_path / OT / "model", key, entry)
    with pytest.raises(EAEError, match="could run code or write files"):
        spacy.load(tmp_path)


def test_our_commands_check_a_separate_transformer_too(encoder, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe(
        "transformer", config={"model": transformer_config(encoder, "TransformerModel.v3")}
    )
    nlp.initialize()
    nlp.to_disk(tmp_path)
    assert load_pipeline(str(tmp_path)).pipe_names == ["transformer"]
    tamper(tmp_path / "transformer/model", "tokenizer", {"tool.py": b""})
    with pytest.raises(EAEError, match="transformer/model: .*could run code"):
        load_pipeline(str(tmp_path))


def tamper(path, key, entry):
    model = srsly.read_msgpack(path, use_list=True)
    states = next(own for own in model["shims"] if own and b"tokenizer.json" in own[0])
    state = srsly.msgpack_loads(states[0])
    state[key] = entry if key == "state" else state[key] | entry
    states[0] = srsly.msgpack_dumps(state)
    srsly.write_msgpack(path, model)
