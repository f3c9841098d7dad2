"""Parsed Docs and small pipelines for the tests of ot_pruned_eae."""

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from support import RECORDS, gold_docs, record
from thinc.api import Adam, fix_random_seed

from spacy_eae.events.inputs import make_input_doc

OT = "ot_pruned_eae"
PARSER = "en_core_web_sm"
GIVEN = {"@misc": "spacy_eae.given_spans_suggester.v1"}
CNN = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "pretrained_vectors": None,
    "width": 32,
    "depth": 1,
    "embed_size": 500,
    "window_size": 1,
    "maxout_pieces": 2,
    "subword_features": True,
}
TWO_ROLES = record(
    "A bomber blew himself up at the market.",
    ("Attack", "blew", ("Attacker", "A bomber"), ("Tool", "A bomber"), ("Target", "the market")),
)
# Not RECORDS[2]: two events on one trigger look alike to this model.
OT_RECORDS = [*RECORDS[:2], RECORDS[3], TWO_ROLES]

needs_parser = pytest.mark.skipif(not spacy.util.is_package(PARSER), reason=f"no {PARSER}")


def transformer_config(encoder, architecture="Tok2VecTransformer.v3"):
    config = {"@architectures": f"spacy-transformers.{architecture}", "name": str(encoder)}
    config["get_spans"] = {"@span_getters": "spacy-transformers.doc_spans.v1"}
    config["tokenizer_config"] = {"use_fast": True}
    pooling = {"pooling": {"@layers": "reduce_mean.v1"}}
    return config | (pooling if architecture.startswith("Tok2Vec") else {})


def with_tree(doc):
    doc._.dep_tree = [i // 2 for i in range(len(doc))]
    return doc


def parsed_gold(nlp, records=OT_RECORDS):
    """Gold with some tree, and as candidates its arguments and its last two tokens."""
    docs = gold_docs(nlp, records)
    for doc in map(with_tree, docs):
        spans = [argument.span for event in doc._.events for argument in event.arguments]
        doc.spans["candidates"] = [*spans, doc[-1:], doc[-2:-1]]
    return docs


def questions(nlp, records=OT_RECORDS):
    return [make_input_doc(doc, nlp) for doc in parsed_gold(nlp, records)]


def bare_examples(nlp, records=OT_RECORDS):
    return [Example(nlp.make_doc(doc.text), doc) for doc in parsed_gold(nlp, records)]


def untrained_ot(nlp=None, model=None, pruning=None, **settings):
    fix_random_seed(0)
    nlp = nlp or spacy.blank("en")
    small = {"tok2vec": CNN, "width": 32, "distance_width": 8, "precision": "float32"}
    model = small | {"pruning": {"sinkhorn_iterations": 10, **(pruning or {})}} | (model or {})
    nlp.add_pipe(OT, config={"suggester": GIVEN, "model": model} | settings)
    return nlp


def train_ot(nlp, steps, data=None, **options):
    data = bare_examples(nlp) if data is None else data
    optimizer = nlp.initialize(lambda: data, sgd=Adam(0.005, use_averages=False))
    return [nlp.update(data, sgd=optimizer, **options)[OT] for _ in range(steps)]


def ask(nlp, words, trigger, candidates, label="Attack"):
    doc = with_tree(Doc(nlp.vocab, words))
    doc._.triggers = [doc.char_span(*_chars(doc, trigger), label=label)]
    doc.spans["candidates"] = [doc[start:end] for start, end in candidates]
    return doc


def _chars(doc, tokens):
    span = doc[slice(*tokens)]
    return span.start_char, span.end_char
