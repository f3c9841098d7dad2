"""Users' own event types, with the weights in the package."""

import pytest
import spacy
from support import HMP, lines, write_jsonl
from trigger_support import DETECTOR, found

import spacy_eae
from spacy_eae.errors import EAEError

ONTOLOGY = {
    "Sponsorship": {
        "description": "A company pays to back a team or a festival.",
        "triggers": ["sponsor", "back", "fund"],
        "template": "{Sponsor} sponsored {Team} for {Price}",
    },
    "Eviction": {"roles": ["Landlord", "Tenant"]},
}
TEXT = "The council evicted 40 families. Norda Bank sponsored the club for $2 million."
EVENTS = [
    ("Eviction", "evicted", {"Landlord": "council", "Tenant": "40 families"}),
    ("Sponsorship", "sponsored", {"Sponsor": "Norda Bank", "Team": "club", "Price": "$2 million"}),
]


@pytest.fixture(scope="module")
def own(shipped_encoder):
    return spacy_eae.load(ontology=ONTOLOGY)


def rows(doc):
    return [
        (e.type, e.trigger.text, {a.role: a.span.text for a in e.arguments}) for e in doc._.events
    ]


def test_it_finds_them_in_place_of_the_built_in_types(own):
    assert rows(own(f"{TEXT} Police arrested two men.")) == EVENTS


def test_it_finds_other_words_than_the_examples_and_rejects_other_senses(own):
    assert found(own("Norda Bank will finance the festival.")) == [("finance", "Sponsorship")]
    assert found(own("He hurt his back and went back home.")) == []


@pytest.mark.parametrize(
    "text",
    [
        TEXT.upper(),
        TEXT.lower(),
        TEXT.title(),
        TEXT.replace("evicted", "evic\u00adted").replace(". ", ".\u200b \u200e"),
        "\ufeff" + TEXT.replace("sponsored", "SPONSORED"),
    ],
)
def test_case_and_invisible_marks_do_not_change_the_result(own, text):
    doc = own(text)
    assert doc.text == text
    assert repr(rows(doc)).replace("\\xad", "").lower() == repr(EVENTS).lower()


def test_a_saved_pipeline_keeps_its_ontology(own, tmp_path):
    own.to_disk(tmp_path)
    copy = spacy.load(tmp_path)
    assert rows(copy(TEXT)) == EVENTS
    assert set(copy.get_pipe(DETECTOR).labels) == set(copy.get_pipe(HMP).labels) == set(ONTOLOGY)


def test_hundreds_of_other_types_change_nothing(own):
    others = {f"Type{i}": {"triggers": [f"zx{i}q"], "roles": [f"Role{i}"]} for i in range(600)}
    assert rows(spacy_eae.load(ontology=others | ONTOLOGY)(TEXT)) == EVENTS


def test_the_commands_take_a_file_and_resume_only_with_it(own, run, tmp_path):
    (tmp_path / "a.yml").write_text("Eviction:\n  roles: Landlord, Tenant\n")
    write_jsonl(tmp_path / "in.jsonl", [{"text": TEXT}])
    run("extract in.jsonl out.jsonl --ontology a.yml")
    assert [event["type"] for event in lines()[0]["events"]] == ["Eviction"]
    assert "--ontology was one with the checksum" in run("extract in.jsonl out.jsonl --resume")
    scores = run("evaluate spacy_eae out.jsonl --ontology a.yml --parser blank:en --json")
    assert '"e2e_arg_c_f": 1.0' in scores


@pytest.mark.parametrize(
    "ontology, message",
    [
        ({}, "no event types"),
        ({"A": {"roles": [""]}}, "'A': its name, or that of a role, is empty"),
        ("absent.yml", "absent.yml: cannot read"),
        ({"A": {"trigger": ["x"]}}, "event type 'A': field 'trigger'"),
    ],
)
def test_a_faulty_one_is_refused_before_the_encoder_is_read(ontology, message):
    with pytest.raises(EAEError, match=message):
        spacy_eae.load(ontology=ontology, encoder="absent")
