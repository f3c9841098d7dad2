"""ot_pruned_eae on the spans that a trained HMP proposes, and on its word vectors."""

import numpy
import pytest
import spacy
import torch
from ot_support import OT, bare_examples, parsed_gold, questions, train_ot, untrained_ot
from spacy.tokens import DocBin
from support import HMP, RECORDS, answers

from spacy_eae.components.ot.decoding import decode_roles
from spacy_eae.errors import EAEError, EAEWarning
from spacy_eae.events.stored import Mention, get_candidate_stats
from spacy_eae.events.triggers import store_triggers
from spacy_eae.scoring.arguments import score_docs

PROPOSED = {"@misc": "spacy_eae.proposal_suggester.v1"}
SHARED = RECORDS[:2]


def load_hmp(saved, proposals):
    return spacy.load(saved, config={f"components.{HMP}.proposals": proposals})


def on_vectors_of(source, **settings):
    inner = {"@architectures": "spacy_eae.HmpTok2Vec.v1", "source": str(source), **settings}
    frozen = {"@architectures": "spacy_eae.FrozenTok2Vec.v1", "tok2vec": inner}
    return untrained_ot(model={"tok2vec": frozen})


def test_proposals_hold_the_arguments_change_no_event_and_are_stored(saved):
    nlp = load_hmp(saved, 3)
    gold = parsed_gold(nlp, SHARED)
    docs = list(nlp.pipe(questions(nlp, SHARED)))
    assert answers(docs) == answers(gold)
    docs = list(DocBin().from_bytes(DocBin(docs=docs).to_bytes()).get_docs(nlp.vocab))
    assert score_docs(zip(gold, docs, strict=True))["candidate_recall"] == 1
    row = get_candidate_stats(docs[0]).candidates[0]
    chances = dict(zip(map(tuple, row["spans"]), row["scores"], strict=True))
    right = {(a.span.start_char, a.span.end_char) for a in gold[0]._.events[0].arguments}
    assert {span for span, chance in chances.items() if chance > 0.5} == right < set(chances)
    assert get_candidate_stats(load_hmp(saved, 0)(questions(nlp, SHARED)[0])) is None


@pytest.mark.filterwarnings("error::spacy_eae.errors.EAEWarning")
def test_it_learns_roles_from_gold_spans_and_gives_them_to_likely_proposals(saved):
    ot = untrained_ot(suggester=PROPOSED)
    train_ot(ot, 100)
    nlp = load_hmp(saved, 3)
    nlp.get_pipe(HMP).threshold = 1.0
    nlp.add_pipe(OT, source=spacy.util.load_model_from_config(ot.config).from_bytes(ot.to_bytes()))
    assert answers(nlp.pipe(questions(nlp, SHARED))) == answers(parsed_gold(nlp, SHARED))
    nlp.get_pipe(HMP).proposals = 0
    with pytest.warns(EAEWarning, match="`proposals` above 0"):
        assert not nlp(questions(nlp, SHARED)[0])._.events[0].arguments


def test_a_candidates_chance_multiplies_its_scores():
    logits = numpy.log([[1e-9, 0.9, 0.1], [1e-9, 0.8, 0.2]])
    (link,) = decode_roles(logits, {1: 1, 2: 1}, 0.3, 0.3, chances=[0.1, 0.5])
    assert link == (1, 1, pytest.approx(0.4))


def test_hmps_vectors_are_its_middle_states_and_follow_the_trigger(saved):
    nlp, hmp = on_vectors_of(saved, precision="float32"), spacy.load(saved).get_pipe(HMP)
    train_ot(nlp, 1)
    layer, doc = nlp.get_pipe(OT).model.get_ref("tok2vec"), questions(nlp)[0]
    trigger = doc._.triggers[0]
    mention = Mention(trigger.start_char, trigger.end_char, trigger.label_)
    store_triggers(doc, [mention])
    (vectors,) = layer.predict([doc])
    (window,) = hmp.make_window_cutter(False)(0, doc, [mention])
    network, lengths = hmp.network.float().eval(), [len(window.ids)]
    with torch.no_grad():
        states = network.embed(torch.tensor(window.ids), lengths)
        states = network.transformer(states, lengths, slice(2))  # Of three layers.
    expected = [states[slice(*word)].mean(0).numpy() for word in window.pieces]
    numpy.testing.assert_allclose(vectors, expected, atol=0.01)
    store_triggers(doc, [Mention(0, len(doc[0]), "Attack")])
    assert not numpy.allclose(layer.predict([doc])[0], vectors, atol=0.05), "nor is it cached"


def test_it_trains_on_hmps_vectors_and_is_saved_without_their_source(saved, tmp_path):
    nlp = on_vectors_of(saved)
    train_ot(nlp, 120)
    with pytest.warns(EAEWarning, match="triggers"):
        assert nlp.evaluate(bare_examples(nlp))["arg_c_f"] == 1
    nlp.to_disk(tmp_path)
    gone = {f"components.{OT}.model.tok2vec.tok2vec.source": "nowhere"}
    loaded = spacy.load(tmp_path, config=gone)
    assert answers(loaded.pipe(questions(loaded))) == answers(parsed_gold(loaded))
    with pytest.raises(EAEError, match="source: Cannot load the pipeline 'nowhere'"):
        train_ot(on_vectors_of("nowhere"), 0)
