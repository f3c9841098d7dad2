import pickle

import numpy
import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_eae.errors import EAEError
from spacy_eae.events.extensions import register_extensions


@pytest.fixture
def doc(nlp):
    register_extensions()
    return nlp("Ana ran . Bo hid . Go")


def test_sentences_are_joined_at_consecutive_roots(nlp, doc):
    assert doc._.dep_tree is None
    heads, deps = [1, 1, 1, 4, 4, 4, 6], ["dep", "ROOT", "dep", "dep", "ROOT", "dep", "ROOT"]
    parsed = Doc(nlp.vocab, [token.text for token in doc], heads=heads, deps=deps)
    assert parsed._.dep_tree == (1, 1, 1, 4, 1, 4, 4)
    parsed._.dep_tree = [0] * 7
    assert parsed._.dep_tree == (0,) * 7
    parsed._.dep_tree = None
    assert parsed._.dep_tree == (1, 1, 1, 4, 1, 4, 4)
    assert nlp("")._.dep_tree == ()


def test_a_tree_that_was_set_is_joined_and_survives_saving(nlp, doc):
    doc._.dep_tree = numpy.array([1, -1, 1, 4, 4, 4, -1])
    (from_bin,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    for copy in (doc, doc.copy(), from_bin, pickle.loads(pickle.dumps(doc))):
        assert copy._.dep_tree == (1, 1, 1, 4, 1, 4, 4)
    assert Doc.from_docs([nlp("So"), doc])._.dep_tree is None


@pytest.mark.parametrize(
    "heads, message",
    [
        ([1, 1], "2 heads for a Doc of 7 tokens"),
        ([1, 1, 1, 4, 5, 3, 3], "cycle through token 3, 'Bo'"),
        ([1, 0, 2, 2, 2, 2, 2], "cycle through token 0"),
        ([1, 2, 3, 4, 5, 6, 0], "cycle"),
        ([1, 1, 1, 7, 4, 4, 4], "token 3, 'Bo', has the head 7"),
        ([1, 1, 1, -2, 4, 4, 4], "has the head -2"),
        ([1.5] * 7, "has the head 1.5"),
        (3, "a head index for each token"),
    ],
)
def test_what_is_no_tree_is_refused(doc, heads, message):
    doc._.dep_tree = [0] * 7
    with pytest.raises(EAEError, match=message):
        doc._.dep_tree = heads
    assert doc._.dep_tree == (0,) * 7


def test_a_tree_is_not_shifted_by_retokenizing_to_the_same_length(doc):
    doc._.dep_tree = [0] * 7
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
        retokenizer.split(doc[6], ["G", "o"], heads=[(doc[6], 0), (doc[6], 0)])
    assert len(doc) == 7
    with pytest.raises(EAEError, match="retokenized"):
        _ = doc._.dep_tree


def test_another_plugins_dep_tree_stops_only_the_component_that_needs_ours(doc):
    Doc.set_extension("dep_tree", default="theirs", force=True)
    try:
        spacy.blank("en").add_pipe("hmp_argument_extractor")
        with pytest.raises(EAEError, match="Another plugin has registered doc._.dep_tree"):
            spacy.blank("en").add_pipe("ot_pruned_eae")
        assert doc._.dep_tree == "theirs"
    finally:
        Doc.remove_extension("dep_tree")
        register_extensions()
