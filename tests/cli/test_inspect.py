import json

import pytest
from support import NAMED, RECORDS, record, write_jsonl

from spacy_eae.events.ontology import read_ontology

FAR = record(
    "Cy , Di and Ed saw that the very old red barn was hit.",
    ("Attack", "hit", ("Attacker", "Cy"), ("Target", "very old red barn"), ("Seen", "saw")),
    ("Arrest", "saw", ("Authority", "Di"), ("Authority", "Ed"), ("Suspect", "the")),
    ("attack ", "hit", ("target", "barn")),
)
FAR["events"][1]["arguments"][2] |= {"end": 26, "text": "th"}


@pytest.fixture
def inspect(run, tmp_path):
    write_jsonl(tmp_path / "dev.jsonl", [FAR, NAMED[3], {"text": RECORDS[0]["text"].upper()}])
    return lambda flags="": json.loads(run(f"inspect gold.jsonl --dev dev.jsonl --json {flags}"))


def test_counts_lengths_and_distances(inspect):
    own = inspect()["corpus"]
    assert (own["types"], own["roles"]["Suspect"]) == ({"Attack": 4, "Arrest": 2}, 2)
    assert own["argument_length"] == {"median": 1, "90%": 2, "99%": 2, "most": 2}
    assert (own["token_distance"]["most"], own["sentence_distance"]) == (8, {"0": 11, "1": 1})
    assert (own["rare_types"], own["ceiling"]["recall"]) == (["Arrest", "Attack"], 1)


def test_odd_labels_and_overlap(inspect, run):
    found = inspect()
    assert found["alike_labels"] == [["Attack", "attack "], ["Target", "target"]]
    assert found["overlap"] == {
        "same_text": 2,
        "same_source": 1,
        "unseen_types": ["attack "],
        "unseen_roles": ["Seen", "target"],
    }
    shown = " ".join(run("inspect gold.jsonl --dev dev.jsonl").split())
    assert "unannotated 0 1" in shown and "Recall ceiling 100.0% 28.6%" in shown
    assert "['Attack', 'attack ']" in shown and "2 dev documents have a text" in shown


@pytest.mark.parametrize(
    "block, window, length",
    [
        ('factory = "hmp_argument_extractor"\ncontext = 96', 0, 1),
        ('factory = "hmp_argument_extractor"\ncontext = 12', 1, 1),
        ('factory = "ot_pruned_eae"\ncontext = 12', 1, 0),
        ('factory = "ot_pruned_eae"\ncontext = 13', 0, 0),
    ],
)
def test_the_ceiling_under_a_config(inspect, encoder, tmp_path, block, window, length):
    model = f'[components.mine.model]\nencoder = "{encoder}"'
    (tmp_path / "a.cfg").write_text(f"[components]\n[components.mine]\n{block}\n{model}\n")
    lost = {"label": 2, "tokens": 1, "window": window, "length": length, "slots": 1}
    assert inspect("--config a.cfg")["dev"]["ceiling"] == {
        "recall": pytest.approx(1 - sum(lost.values()) / 7),
        "lost": lost,
    }


def test_it_writes_an_ontology_once(run, tmp_path):
    run("inspect gold.jsonl --write-ontology o.yml")
    assert read_ontology("o.yml")["Arrest"].roles == {"Authority": 1, "Suspect": 2}
    assert "may hold your edits" in run("inspect gold.jsonl --write-ontology o.yml")


@pytest.mark.parametrize(
    "content, message",
    [
        ("context = 3", "a.cfg: cannot read the config"),
        ("[nlp]", "no component has the factory"),
        ('[components]\n[components.a]\nfactory = "ot_pruned_eae"\ncontext = "x"', "'context'"),
    ],
)
def test_a_bad_config(run, tmp_path, content, message):
    (tmp_path / "a.cfg").write_text(content)
    assert message in run("inspect gold.jsonl --config a.cfg")
