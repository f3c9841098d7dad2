import pickle

import pytest
import spacy
from ot_support import OT, OT_RECORDS, ask, bare_examples, parsed_gold, questions, untrained_ot
from spacy.tokens import Doc, DocBin
from support import answers

from spacy_eae.errors import EAEError, EAEWarning
from spacy_eae.events.stored import get_candidate_stats, get_stored_events


@pytest.fixture
def loaded(saved_ot):
    def load(**settings):
        return spacy.load(saved_ot, config={"components": {OT: settings}})

    return load


def scores(docs):
    return [a.score for doc in docs for event in doc._.events for a in event.arguments]


def considered(doc):
    (candidates,) = get_candidate_stats(doc).candidates
    return [doc.text[start:end] for start, end in candidates["spans"]]


@pytest.mark.parametrize("decoding", ["standard", "constrained"])
def test_it_overfits_with_none_and_with_two_roles_on_a_span(loaded, decoding):
    nlp = loaded(decoding=decoding)
    docs = list(nlp.pipe(questions(nlp)))
    assert answers(docs) == answers(parsed_gold(nlp))
    assert docs[-1]._.events[0].spans("Attacker") == docs[-1]._.events[0].spans("Tool")


def test_saving_reloading_and_pickling_change_nothing(trained_ot, loaded):
    expected = list(map(get_stored_events, trained_ot.pipe(questions(trained_ot))))
    from_bytes = untrained_ot().from_bytes(trained_ot.to_bytes())
    for nlp in (loaded(), from_bytes, pickle.loads(pickle.dumps(trained_ot))):
        assert list(map(get_stored_events, nlp.pipe(questions(nlp)))) == expected


def test_batches_processes_and_a_second_run_agree(trained_ot):
    alone = [trained_ot(doc) for doc in questions(trained_ot)]
    for options in ({}, {"n_process": 2, "batch_size": 2}):
        docs = list(trained_ot.pipe(trained_ot.pipe(questions(trained_ot), **options)))
        assert answers(docs) == answers(alone)
        assert scores(docs) == pytest.approx(scores(alone), abs=1e-5)


def test_only_constrained_decoding_heeds_the_event_type(loaded):
    found = {}
    for decoding in ("standard", "constrained"):
        nlp = loaded(decoding=decoding, threshold=0.0)
        doc = questions(nlp)[0]
        doc._.triggers = [doc.char_span(7, 14, label="Arrest")]
        found[decoding] = {argument.role for argument in nlp(doc)._.events[0].arguments}
    assert found["standard"] >= {"Attacker", "Target", "Tool"}
    assert found["constrained"] == {"Authority", "Suspect"}


def test_explanations_come_on_request_and_stay_with_their_arguments(trained_ot, loaded):
    assert trained_ot(questions(trained_ot)[0])._.events[0].arguments[0].explanation is None
    nlp = loaded(explain=True)
    doc = nlp(questions(nlp)[0])
    doc._.events = doc._.events
    (doc,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    why = {argument.role: argument.explanation for argument in doc._.events[0].arguments}
    assert [word.text for word in why["Tool"].path] == ["shelled", "the", "on", "mortars"]
    assert any(one.kept for one in why.values())
    for one in why.values():
        words = {word.i for word in one.path + one.kept}
        assert len(words) == len(one.path) + len(one.kept)
        assert sum(doc._.dep_tree[i] not in words - {i} for i in words) == 1


@pytest.mark.parametrize(
    "words, trigger, candidates",
    [
        (["shelled"], (0, 1), [(0, 1)]),
        (["Rebels", "shelled"], (1, 2), [(0, 1)]),
        (["Rebels", "shelled", "the", "town"], (1, 2), [(1, 2), (0, 4)]),
        (["Rebels", "\n", "shelled"], (2, 3), [(1, 2)]),
        (["Rebels", "shelled"], (1, 2), []),
    ],
)
def test_degenerate_trees_give_finite_results(loaded, words, trigger, candidates):
    nlp = loaded(threshold=0.0, decoding="standard", extra_role_threshold=1.0)
    found = scores([nlp(ask(nlp, words, trigger, candidates))])
    assert len(found) == len(candidates) and all(0 < score <= 1 for score in found)


def test_windows_follow_the_trigger_by_tokens_or_sentences(loaded):
    words = ["A", ".", "B", ".", "C", "hit", "D", ".", "E", ".", "F", "."]
    candidates = [(i, i + 1) for i, word in enumerate(words) if word.isupper()]
    for settings, expected in [
        ({}, "ABCDEF"),
        ({"context": 3}, "BCDE"),
        ({"sentences": 1}, "CD"),
        ({"sentences": 3}, "BCDE"),
        ({"sentences": 5, "context": 1}, "CD"),
    ]:
        nlp = loaded(**settings)
        assert considered(nlp(ask(nlp, words, (5, 6), candidates))) == list(expected)


def test_an_unparsed_doc_names_the_parser(trained_ot):
    doc = questions(trained_ot)[0]
    doc._.dep_tree = None
    with pytest.raises(EAEError, match="needs a dependency parse.*Put a parser before it"):
        trained_ot(doc)


def test_odd_docs_cost_only_themselves(trained_ot):
    nlp = trained_ot
    no_candidates, unknown = questions(nlp)[0], ask(nlp, ["a", "b"], (0, 1), [(1, 2)], "attack")
    del no_candidates.spans["candidates"]
    blank = ask(nlp, ["a", "\n"], (1, 2), [(0, 1)])
    docs = [nlp.make_doc("No triggers"), Doc(nlp.vocab), no_candidates, unknown, blank]
    with pytest.warns(EAEWarning) as caught:
        docs = list(nlp.pipe([*docs, *questions(nlp)]))
    messages = " ".join(str(warning.message) for warning in caught)
    for cause in ("['triggers']", "['candidates']", "such as Attack", "is blank"):
        assert cause in messages
    assert [doc._.events for doc in docs[:2]] == [None, ()]
    assert [doc._.events[0].arguments for doc in docs[2:5]] == [()] * 3
    assert answers(docs[5:]) == answers(parsed_gold(nlp))


def test_spacys_evaluation_takes_triggers_trees_and_candidates_from_the_gold(trained_ot):
    examples = bare_examples(trained_ot)
    groups = examples[0].reference.spans
    groups["candidates"] = list(groups["candidates"])[1:]
    with pytest.warns(EAEWarning, match="triggers"):
        found = trained_ot.evaluate(examples)
    assert (found["arg_c_p"], found["rams_correct"], found["rams_gold"]) == (1.0, 10, 11)
    assert found["candidate_recall"] == 9 / 10 and 0 < found["kept_share"] < 1
    assert len(examples) == len(OT_RECORDS) and examples[0].predicted._.events is None


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"decoding": "best"}, "Choose from standard, constrained"),
        ({"threshold": 2.0}, "threshold is 2.0, but must be at least 0 and at most 1"),
        ({"sentences": 2}, "1, 3, 5"),
        ({"negatives": 0}, "negatives is 0, but must be above 0"),
        ({"margin": -1}, "margin is -1"),
        ({"model": {"width": 16}}, "do not fit the config"),
    ],
)
def test_bad_settings_are_named(loaded, settings, message):
    with pytest.raises(EAEError, match=message):
        loaded(**settings)


def test_an_untrained_component_says_so_and_can_be_saved(tmp_path):
    untrained_ot().to_disk(tmp_path)
    with pytest.raises(EAEError, match="is untrained"):
        spacy.load(tmp_path)("Rebels shelled the town.")
