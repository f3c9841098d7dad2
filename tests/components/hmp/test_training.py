import json

import pytest
import torch
from spacy.tokens import Doc
from spacy.training import Example
from support import HMP, RECORDS, answers, examples, gold_docs, inputs, record, train, untrained
from thinc.api import SGD, Adam
from transformers import AutoModel, AutoTokenizer

from spacy_eae.components.hmp import component
from spacy_eae.components.hmp.nn.prototypes import Prototypes
from spacy_eae.components.hmp.nn.sphere import compute_cosines
from spacy_eae.components.hmp.table import collate_windows
from spacy_eae.errors import EAEError, EAEWarning
from spacy_eae.events.triggers import get_stored_triggers


def network(nlp):
    return nlp.get_pipe(HMP).network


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
    network(other).start_training_pass(0.0)
    state = network(nlp).get_trained_weights()
    assert differing(weights(other), weights(nlp)) == set(state)
    assert not any(".words." in name or name.endswith("widen.weight") for name in state)


def test_a_seed_repeats_a_run(encoder):
    assert train(untrained(encoder), 3) == train(untrained(encoder), 3)


def test_the_switches_decide_where_the_prototypes_start(encoder):
    def start(**prototypes):
        """The least cosine within a role, and how much those between roles vary."""
        train(nlp := untrained(encoder, prototypes={"steps": 300} | prototypes), 0)
        cosines = compute_cosines(network(nlp).prototypes.vectors)
        between = cosines.mean((1, 3))[~torch.eye(len(cosines), dtype=torch.bool)]
        return cosines.diagonal(dim1=0, dim2=2).min(), between.std()

    (within, ranked), (_, even) = start(), start(prior_weight=0)
    assert within > 0.9 and start(hypersphere=False)[0] < 0.1
    assert even < 0.02 < 0.1 < ranked


@pytest.mark.parametrize("key", ["compactness_weight", "assignment_weight"])
def test_a_weight_scales_its_part_of_the_loss(encoder, key):
    none, once, twice = (train(untrained(encoder, prototypes={key: w}), 1)[0] for w in (0, 1, 2))
    assert once - none > 0.1 and twice - once == pytest.approx(once - none, abs=1e-4)


@pytest.mark.parametrize("multi, rows", [(True, [1, 1, 2, 2]), (False, [1] * 6)])
def test_nearby_events_share_a_training_window_only_if_asked(encoder, monkeypatch, multi, rows):
    def spy(windows, device):
        seen.extend(len(window.rows) for window in windows)
        return collate_windows(windows, device)

    seen = []
    monkeypatch.setattr("spacy_eae.components.hmp.model.collate_windows", spy)
    train(untrained(encoder, multi_event_training=multi), 1)
    assert sorted(seen) == rows


def test_cross_attention_alone_steps_at_its_own_rate(encoder):
    def steps(rate):
        train(nlp := untrained(encoder, {"cross_attention_rate": rate}), 0)
        before = weights(nlp)
        nlp.update(examples(nlp), sgd=Adam(0.01, L2=0.0))
        return {name: value - before[name] for name, value in weights(nlp).items()}

    usual, doubled = steps(1), steps(2)
    assert usual["cross.0.output.weight"].abs().mean() > 0.001
    for name, step in usual.items():
        torch.testing.assert_close(doubled[name], step * (1 + name.startswith("cross.")))


@pytest.mark.parametrize("weight", [0, 4])
def test_role_contrast_is_the_weight_of_the_contrasts(encoder, weight):
    train(nlp := untrained(encoder, {"role_contrast": weight}), 0)
    doc, cut = inputs(nlp)[0], nlp.get_pipe(HMP).make_window_cutter(False)
    batch = collate_windows(cut(0, doc, get_stored_triggers(doc)), torch.device("cpu"))
    found = network(nlp)(batch)
    network(nlp).settings.role_contrast = 1
    batch.contrasts.weights.mul_(weight)
    torch.testing.assert_close(network(nlp)(batch), found, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("model_type", ["bert", "distilbert"])
def test_another_encoder_can_give_the_prior(encoder, make_encoder, monkeypatch, model_type):
    folder, given = make_encoder(model_type), []
    monkeypatch.setattr(Prototypes, "place", lambda _, meanings, kept: given.append(meanings))
    train(untrained(encoder, prototypes={"label_encoder": str(folder)}), 0)
    ids = AutoTokenizer.from_pretrained(folder)("attacker", return_tensors="pt").input_ids
    output = AutoModel.from_pretrained(folder)(ids)
    pooled = output.pooler_output if model_type == "bert" else output.last_hidden_state[:, 0]
    torch.testing.assert_close(given[0][1], pooled[0])


def test_update_steps_only_with_an_optimizer_and_follows_its_rate(encoder):
    nlp = untrained(encoder, prototypes={"ema_rate": 1})
    train(nlp, 0)
    pipe, before = nlp.get_pipe(HMP), weights(nlp)
    plain = pipe.update(examples(nlp))[HMP]
    assert isinstance(plain, float)
    assert pipe.update(examples(nlp))[HMP] == pytest.approx(plain)
    assert pipe.update(examples(nlp), drop=0.5)[HMP] != pytest.approx(plain)
    pipe.update(examples(nlp), sgd=Adam(0.0))
    assert not differing(before, weights(nlp))
    pipe.update(examples(nlp), sgd=Adam(0.1))
    assert "selector" in differing(before, weights(nlp))


def test_a_batch_in_several_passes_gives_the_same_step(encoder, monkeypatch):
    results = []
    for pieces in (10_000, 1):
        monkeypatch.setattr(component, "PIECES_PER_PASS", pieces)
        nlp = untrained(encoder, prototypes={"per_role": 1, "ema_rate": 1})
        train(nlp, 0)
        nlp.update(examples(nlp), sgd=SGD(0.1))
        results.append(weights(nlp))
    torch.testing.assert_close(*results)


def test_unannotated_and_empty_examples_teach_nothing(encoder):
    nlp = untrained(encoder)
    train(nlp, 0)
    pipe, before = nlp.get_pipe(HMP), weights(nlp)
    for batch in ([], examples(nlp, [{"text": "Rebels shelled it"}, record(""), record("Hi")])):
        assert pipe.update(batch, sgd=Adam(0.1)) == {HMP: 0.0}
    assert not differing(before, weights(nlp))


def test_gold_is_aligned_by_characters_and_masked_where_it_cannot_be(encoder):
    nlp = untrained(encoder)
    one = record("Rebels hit town", ("Attack", "hit", ("Attacker", "Rebels")))
    train(nlp, 0, [one])
    (gold,) = gold_docs(nlp, [one])
    split = Doc(nlp.vocab, ["Reb", "els", "hit", "town"], [False, True, True, False])
    assert nlp.update([Example(split, gold)])[HMP] > 0
    glued = Doc(nlp.vocab, ["Rebels hit", "town"], [True, False])
    with pytest.warns(EAEWarning, match="Attacker 'Rebels' does not align.*tokenizer"):
        assert nlp.update([Example(glued, gold)])[HMP] == 0
    with pytest.warns(EAEWarning, match="different texts"):
        assert nlp.update([Example(nlp.make_doc("Rebels  hit town"), gold)])[HMP] == 0


@pytest.mark.parametrize(
    "event, message",
    [(("Vote", "hit"), "'Vote' is unknown"), (("Attack", "hit", ("Why", "it")), "no role 'Why'")],
)
def test_an_unknown_label_is_reported_and_the_rest_is_learnt(encoder, event, message):
    nlp = untrained(encoder)
    train(nlp, 0)
    with pytest.warns(EAEWarning, match=message):
        assert nlp.update(examples(nlp, [record("We hit it", event), *RECORDS]))[HMP] > 0


def test_gold_out_of_reach_is_counted_at_the_start(encoder, tmp_path):
    (tmp_path / "o.yml").write_text("Arrest: {roles: {Authority: 1, Suspect: 1}}")
    nlp = untrained(encoder)
    far = record("Ana" + " and" * 40 + " hit", ("Attack", "hit", ("Attacker", "Ana")))
    data = examples(nlp, [far, RECORDS[1]])
    with pytest.warns(EAEWarning, match="1 outside their window.*1 beyond their role's slots"):
        nlp.get_pipe(HMP).initialize(lambda: data, ontology=tmp_path / "o.yml")


def test_labels(trained, encoder):
    source = trained.get_pipe(HMP)
    assert source.labels == ("Arrest", "Attack")
    pipe = untrained(encoder).get_pipe(HMP)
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
        ({"threshold": 50}, "threshold is 50, but must be at least 0 and at most 1"),
        ({"context": 48}, "does not fit max_pieces"),
        ({"max_pieces": 300}, "reads 258 at most"),
        ({"prototypes": {"per_role": 0}}, "per_role is 0, but must be above 0"),
        ({"model": {"precision": "half"}}, "precision"),
    ],
)
def test_bad_settings_are_refused(encoder, settings, message):
    with pytest.raises(ValueError, match=message):
        train(untrained(encoder, **settings), 0)
