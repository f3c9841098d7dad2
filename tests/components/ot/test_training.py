import math

import numpy
import pytest
import spacy
import torch
from ot_support import (
    OT,
    OT_RECORDS,
    PARSER,
    bare_examples,
    needs_parser,
    parsed_gold,
    questions,
    train_ot,
    untrained_ot,
)
from spacy.tokens import Doc
from spacy.training import Example
from support import answers, gold_docs, inputs, record
from thinc.api import Adam

from spacy_eae.components.ot.nn.network import PairOutput
from spacy_eae.components.ot.targets import PairTarget, compute_pair_loss, sample_targets
from spacy_eae.components.ot.windows import TreeCutter
from spacy_eae.errors import EAEError, EAEWarning
from spacy_eae.events.stored import Mention


@needs_parser
def test_a_bare_add_pipe_learns_from_entities_and_noun_chunks():
    spacy.util.fix_random_seed(0)
    nlp = spacy.load(PARSER)
    data = [Example(nlp(doc.text), doc) for doc in gold_docs(nlp, OT_RECORDS)]
    pipe, optimizer = nlp.add_pipe(OT), Adam(0.003)
    pipe.initialize(lambda: data, nlp=nlp)
    for _ in range(60):
        pipe.update(data, sgd=optimizer)
    assert answers(nlp.pipe(inputs(nlp, OT_RECORDS))) == answers(eg.reference for eg in data)


def test_each_ablation_trains_and_changes_the_loss():
    switches = [{}, {"model": {"regulariser_weight": 0.0}}, {"model": {"gcn_layers": 0}}]
    keys = ("prune", "transport", "syntax", "semantics", "path_anchors")
    switches += [{"pruning": {key: False}} for key in keys]
    losses = [train_ot(untrained_ot(**switch), 8) for switch in switches]
    assert all(own[-1] < own[0] for own in losses)
    assert len({own[-1] for own in losses}) == 8


def test_it_trains_in_bfloat16_with_dropout_that_is_off_in_prediction():
    nlp = untrained_ot(model={"precision": "bfloat16"}, threshold=0.0)
    losses = train_ot(nlp, 8, drop=0.2)
    assert losses[-1] < losses[0]
    first, second = (nlp(questions(nlp)[0])._.events[0].arguments[0].score for _ in range(2))
    assert first == second


def test_passes_add_up_to_the_gradient_of_one(monkeypatch):
    gradients = []
    for words in (10_000, 1):
        monkeypatch.setattr("spacy_eae.components.ot.model.WORDS_PER_PASS", words)
        nlp = untrained_ot()
        train_ot(nlp, 0)
        pipe = nlp.get_pipe(OT)
        pipe.update(bare_examples(nlp))
        table = next(node for node in pipe.model.walk() if node.name == "hashembed")
        gradients.append([torch.tensor(table.get_grad("E"))])
        gradients[-1] += [weight.grad for weight in pipe.network.parameters()]
    assert gradients[0][0].any()
    torch.testing.assert_close(*gradients, atol=1e-5, rtol=1e-3)


def test_a_corpus_parse_serves_a_predicted_doc_with_other_tokens():
    nlp = untrained_ot()
    data = bare_examples(nlp)
    for example in data:
        with example.predicted.retokenize() as retokenizer:
            retokenizer.merge(example.predicted[-2:])
    train_ot(nlp, 100, data)
    assert nlp.get_pipe(OT).score(data)["arg_c_f"] == 1


def test_training_without_any_parse_names_the_ways_to_get_one():
    nlp = untrained_ot()
    data = [Example(nlp.make_doc(doc.text), doc) for doc in gold_docs(nlp)]
    with pytest.raises(EAEError, match="parsed corpus.*annotate.*annotating_components"):
        train_ot(nlp, 1, data)


def test_empty_unannotated_and_one_word_examples_are_survived():
    nlp = untrained_ot()
    train_ot(nlp, 0)
    pipe = nlp.get_pipe(OT)
    empty, plain = (Example(doc, doc) for doc in (Doc(nlp.vocab), nlp.make_doc("Not annotated")))
    for batch in ([], [empty], [empty, plain]):
        assert pipe.update(batch, sgd=Adam()) == {OT: 0.0}
    (word,) = gold_docs(nlp, [record("Hit", ("Attack", "Hit", ("Tool", "Hit")))])
    word._.dep_tree, word.spans["candidates"] = [0], [word[:]]
    assert 0 < pipe.update([empty, Example(word, word)], sgd=Adam())[OT] < math.inf
    assert all(weight.isfinite().all() for weight in pipe.network.parameters())


def test_gold_beyond_the_window_is_counted():
    with pytest.warns(EAEWarning, match="2 training arguments lie outside"):
        train_ot(untrained_ot(context=4), 0)


def taught(doc, candidates, arguments, negatives=None):
    heads = numpy.zeros(len(doc), int)
    window = TreeCutter(doc, heads, heads, 100, None)(doc[0:1])
    return dict(sample_targets(doc, window, candidates, arguments, {"A": 1, "B": 2}, negatives))


def test_unsuggested_gold_is_learnt_and_unlearnable_gold_is_no_negative(nlp):
    arguments = [Mention(3, 5, "A"), Mention(3, 5, "B"), Mention(6, 7, "A"), Mention(9, 11, "C")]
    found = taught(nlp("aa bb cc dd ee"), [(2, 3), (3, 4), (4, 5)], arguments)
    assert found == {(1, 2): ([1, 2], 1.0), (4, 5): ([0], 1.0)}


def test_negatives_are_drawn_by_the_chances_that_the_loss_corrects_for(nlp):
    numpy.random.seed(0)
    doc, candidates = nlp("a " * 41), [(i, i + 1) for i in range(1, 41)]
    draws = [taught(doc, candidates, [], negatives=4) for _ in range(400)]
    assert sum(map(len, draws)) / 400 == pytest.approx(4, rel=0.1)
    weighted = sum(1 / lesson.sampling_prob for draw in draws for lesson in draw.values())
    assert weighted / 400 == pytest.approx(40, rel=0.1)
    # One positive to nine negatives, of which a third were drawn: the true odds are the optimum.
    logits = torch.tensor([[9.0, 1.0]] * 4).log()
    sample = [PairTarget([1], 1 / 3), *[PairTarget([0], 1 / 3)] * 3]
    _, (gradient, _) = compute_pair_loss(sample, PairOutput(logits, torch.zeros(4), None))
    torch.testing.assert_close(gradient.sum(0), torch.zeros(2))


def test_the_gold_events_are_never_suggested():
    nlp = untrained_ot(suggester={"@misc": "spacy_eae.argument_suggester.v1"})
    train_ot(nlp, 0)
    with pytest.warns(EAEWarning, match="no earlier arguments"):
        found = nlp.get_pipe(OT).score(bare_examples(nlp))
    assert found["candidate_recall"] == 0 and parsed_gold(nlp)[0]._.events
