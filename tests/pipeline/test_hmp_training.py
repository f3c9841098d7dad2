import json
import math

import pytest
import torch
from spacy.tokens import Doc
from spacy.training import Example
from support import PIPE, RECORDS, answers, examples, gold_docs, inputs, record, train, untrained
from thinc.api import SGD, Adam

from spacy_eae.errors import EAEError, EAEWarning
from spacy_eae.layers.hmp import network_of
from spacy_eae.pipeline import hmp


def network(nlp):
    return network_of(nlp.get_pipe(PIPE).model)


def weights(nlp):
    return {name: value.clone() for name, value in network(nlp).state_dict().items()}


def differing(before, after):
    return {name for name in before if not torch.equal(before[name], after[name])}


def test_it_overfits_several_fillers_other_sentences_and_shared_triggers(trained):
    assert answers(trained.pipe(inputs(trained))) == answers(gold_docs(trained))


@pytest.mark.parametrize("model_type, multi", [("bert", True), ("distilbert", False)])
def test_other_encoders_overfit_with_one_or_many_events_a_pass(make_encoder, model_type, multi):
    nlp = untrained(
        make_encoder(model_type), multi_event_training=multi, multi_event_inference=multi
    )
    train(nlp, 80)
    assert answers(nlp.pipe(inputs(nlp))) == answers(gold_docs(nlp))


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
@pytest.mark.parametrize("copy", [True, False])
def test_adapters_learn_and_the_trained_state_is_all_that_changes(encoder, precision, copy):
    model = {"adapter_rank": 4, "precision": precision, "copy_cross_attention": copy}
    nlp, other = untrained(encoder, model), untrained(encoder, model)
    losses = train(nlp, 12, rate=0.01)
    assert losses[-1] < 0.8 * losses[0]
    train(other, 0)
    state = network(nlp).trained_state()
    assert differing(weights(other), weights(nlp)) == set(state)
    assert not any("word_embeddings" in name or "base_layer" in name for name in state)


@pytest.mark.parametrize(
    "settings",
    [
        {"prototypes": {"prior_weight": 0}},
        {"prototypes": {"per_role": 1}},
        {"prototypes": {"hypersphere": False}},
        {"prototypes": {"compactness_weight": 0}},
        {"prototypes": {"assignment_weight": 0}},
        {"prototypes": {"ema_rate": 1}},
        {"multi_event_training": False},
        {"model": {"cross_attention_rate": 2}},
        {"model": {"role_contrast": 0}},
    ],
    ids=str,
)
def test_each_switch_changes_training(encoder, settings):
    usual = train(untrained(encoder), 4)
    assert usual == train(untrained(encoder), 4)
    switched = train(untrained(encoder, **settings), 4)
    assert all(map(math.isfinite, switched)) and switched != usual


def test_another_encoder_can_give_the_prior(encoder, make_encoder):
    usual = train(untrained(encoder), 1)
    for model_type in ("bert", "distilbert"):
        prototypes = {"label_encoder": str(make_encoder(model_type))}
        assert train(untrained(encoder, prototypes=prototypes), 1) != usual


def test_update_steps_only_with_an_optimizer_and_follows_its_rate(encoder):
    nlp = untrained(encoder, prototypes={"ema_rate": 1})
    train(nlp, 0)
    pipe, before = nlp.get_pipe(PIPE), weights(nlp)
    plain = pipe.update(examples(nlp))[PIPE]
    assert isinstance(plain, float)
    assert pipe.update(examples(nlp))[PIPE] == pytest.approx(plain)
    assert pipe.update(examples(nlp), drop=0.5)[PIPE] != pytest.approx(plain)
    pipe.update(examples(nlp), sgd=Adam(0.0))
    assert not differing(before, weights(nlp))
    pipe.update(examples(nlp), sgd=Adam(0.1))
    assert "selector" in differing(before, weights(nlp))


def test_a_batch_in_several_passes_gives_the_same_step(encoder, monkeypatch):
    results = []
    for pieces in (10_000, 1):
        monkeypatch.setattr(hmp, "PIECES_PER_PASS", pieces)
        nlp = untrained(encoder, prototypes={"per_role": 1, "ema_rate": 1})
        train(nlp, 0)
        nlp.update(examples(nlp), sgd=SGD(0.1))
        results.append(weights(nlp))
    torch.testing.assert_close(*results)


def test_unannotated_and_empty_examples_teach_nothing(encoder):
    nlp = untrained(encoder)
    train(nlp, 0)
    pipe, before = nlp.get_pipe(PIPE), weights(nlp)
    for batch in ([], examples(nlp, [{"text": "Rebels shelled it"}, record(""), record("Hi")])):
        assert pipe.update(batch, sgd=Adam(0.1)) == {PIPE: 0.0}
    assert not differing(before, weights(nlp))


def test_gold_is_aligned_by_characters_and_masked_where_it_cannot_be(encoder):
    nlp = untrained(encoder)
    one = record("Rebels hit town", ("Attack", "hit", ("Attacker", "Rebels")))
    train(nlp, 0, [one])
    (gold,) = gold_docs(nlp, [one])
    split = Doc(nlp.vocab, ["Reb", "els", "hit", "town"], [False, True, True, False])
    assert nlp.update([Example(split, gold)])[PIPE] > 0
    glued = Doc(nlp.vocab, ["Rebels hit", "town"], [True, False])
    with pytest.warns(EAEWarning, match="Attacker 'Rebels' does not align.*tokenizer"):
        assert nlp.update([Example(glued, gold)])[PIPE] == 0
    with pytest.warns(EAEWarning, match="different texts"):
        assert nlp.update([Example(nlp.make_doc("Rebels  hit town"), gold)])[PIPE] == 0


@pytest.mark.parametrize(
    "event, message",
    [(("Vote", "hit"), "'Vote' is unknown"), (("Attack", "hit", ("Why", "it")), "no role 'Why'")],
)
def test_an_unknown_label_is_reported_and_the_rest_is_learnt(encoder, event, message):
    nlp = untrained(encoder)
    train(nlp, 0)
    with pytest.warns(EAEWarning, match=message):
        assert nlp.update(examples(nlp, [record("We hit it", event), *RECORDS]))[PIPE] > 0


def test_gold_out_of_reach_is_counted_at_the_start(encoder, tmp_path):
    (tmp_path / "o.yml").write_text("Arrest: {roles: {Authority: 1, Suspect: 1}}")
    nlp = untrained(encoder)
    far = record("Ana" + " and" * 40 + " hit", ("Attack", "hit", ("Attacker", "Ana")))
    data = examples(nlp, [far, RECORDS[1]])
    with pytest.warns(EAEWarning, match="1 outside their window.*1 beyond their role's slots"):
        nlp.get_pipe(PIPE).initialize(lambda: data, ontology=tmp_path / "o.yml")


def test_labels(trained, encoder):
    source = trained.get_pipe(PIPE)
    assert source.labels == ("Arrest", "Attack")
    pipe = untrained(encoder).get_pipe(PIPE)
    assert (pipe.add_label("Vote"), pipe.add_label("Vote")) == (1, 0)
    assert "Vote" in pipe.vocab.strings
    pipe.initialize(lambda: [], labels=json.loads(json.dumps(source.label_data)))
    assert pipe.labels == ("Arrest", "Attack", "Vote")
    assert pipe.label_data["Arrest"] == source.label_data["Arrest"]


def test_initialize_leaves_the_examples_alone(encoder):
    nlp = untrained(encoder)
    data = examples(nlp)
    before = [(eg.x.to_bytes(), eg.y.to_bytes()) for eg in data]
    nlp.initialize(lambda: data)
    assert [(eg.x.to_bytes(), eg.y.to_bytes()) for eg in data] == before


def test_initializing_without_events_says_what_is_needed(encoder):
    with pytest.raises(EAEError, match="no roles to learn"):
        untrained(encoder).initialize()


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"threshold": 50}, "from 0 to 1"),
        ({"context": 48}, "does not fit max_pieces"),
        ({"max_pieces": 300}, "reads 258 at most"),
        ({"prototypes": {"per_role": 0}}, "above zero"),
        ({"model": {"precision": "half"}}, "precision"),
    ],
)
def test_bad_settings_are_refused(encoder, settings, message):
    with pytest.raises(ValueError, match=message):
        train(untrained(encoder, **settings), 0)
