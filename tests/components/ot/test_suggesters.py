import pytest
import spacy
from ot_support import OT, PARSER, needs_parser, parsed_gold, train_ot, untrained_ot
from spacy.tokens import Span
from support import HMP, RECORDS, answers
from thinc.types import Ragged

from spacy_eae.components.ot.suggesters import make_given_spans_suggester, make_mention_suggester
from spacy_eae.errors import EAEError, EAEWarning
from spacy_eae.events.inputs import make_input_doc


def suggested(suggester, doc):
    return [doc[start:end].text for start, end in suggester([doc]).dataXd.tolist()]


def test_given_spans_follow_their_characters_through_retokenizing(nlp):
    doc = nlp("The old man saw New York")
    doc.spans["mine"] = [doc[3:4], doc[5:6], doc[2:2]]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:3])
        retokenizer.merge(doc[4:6])
    assert suggested(make_given_spans_suggester("mine"), doc) == ["saw", "New York"]


@needs_parser
def test_mentions_are_entities_and_noun_chunks():
    doc = spacy.load(PARSER)("Rebels shelled a Paris hotel.")
    assert suggested(make_mention_suggester(), doc) == ["Paris", "Rebels", "a Paris hotel"]


def test_mentions_do_with_entities_alone_and_name_what_is_missing(nlp):
    doc = nlp("Rebels shelled Paris.")
    with pytest.warns(EAEWarning, match="`ner`.*`tagger`"):
        assert suggested(make_mention_suggester(), doc) == []
    doc.ents = [Span(doc, 2, 3, "GPE")]
    assert suggested(make_mention_suggester(), doc) == ["Paris"]


def test_an_earlier_extractors_arguments_are_labelled_again(saved, saved_ot):
    nlp = spacy.load(saved)
    suggester = {"@misc": "spacy_eae.argument_suggester.v1"}
    nlp.add_pipe(
        OT, source=spacy.load(saved_ot, config={"components": {OT: {"suggester": suggester}}})
    )
    gold = parsed_gold(nlp, RECORDS[:1])
    assert answers([nlp(make_input_doc(gold[0], nlp))]) == answers(gold)
    nlp.get_pipe(HMP).threshold = 1.0
    nlp.get_pipe(HMP).context = 1
    assert not nlp(make_input_doc(gold[0], nlp))._.events[0].spans("Tool")


def test_spancats_suggesters_work_and_bad_spans_are_refused():
    nlp = untrained_ot(suggester={"@misc": "spacy.ngram_suggester.v1", "sizes": [1, 2]})
    train_ot(nlp, 1)
    pipe, gold = nlp.get_pipe(OT), parsed_gold(nlp)
    assert pipe.score([spacy.training.Example(make_input_doc(doc, nlp), doc) for doc in gold])[
        "candidate_recall"
    ] == pytest.approx(1)
    pipe.suggester = lambda docs, ops: Ragged(ops.asarray2i([[2, 99]]), ops.asarray1i([1]))
    with pytest.raises(EAEError, match=r"gave the tokens \[2, 99\]"):
        nlp(make_input_doc(gold[0], nlp))
