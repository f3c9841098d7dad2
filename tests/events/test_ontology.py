import pytest
import yaml
from support import RECORDS, ROOT, gold_docs, record

from spacy_eae.errors import EAEError, EAEWarning
from spacy_eae.events.ontology import EventType, learn_ontology, parse_ontology, read_ontology


def test_roles_slots_and_span_length_come_from_the_data(nlp):
    assert learn_ontology(gold_docs(nlp), {}) == {
        "Arrest": EventType({"Authority": 1, "Suspect": 2}, None, 2),
        "Attack": EventType({"Attacker": 1, "Target": 1, "Tool": 1}, None, 2),
    }


def test_one_rare_list_does_not_add_slots(nlp):
    usual = record("They held Ana", ("Arrest", "held", ("Suspect", "Ana")))
    docs = gold_docs(nlp, [usual] * 100 + [RECORDS[1]])
    assert learn_ontology(docs, {})["Arrest"].roles["Suspect"] == 1


def test_the_file_overrules_the_data_key_by_key(nlp):
    given = parse_ontology(
        {
            "Arrest": {"template": "{Suspect} was held in {Place}"},
            "Attack": {"roles": {"Attacker": 3, "Target": 1}, "max_span": 7},
            "Vote": None,
        }
    )
    with pytest.warns(EAEWarning, match=r"'Attack' the roles \['Tool'\]"):
        ontology = learn_ontology(gold_docs(nlp), given)
    assert ontology["Arrest"].roles == {"Suspect": 2, "Place": 1, "Authority": 1}
    assert ontology["Attack"] == EventType({"Attacker": 3, "Target": 1}, None, 7)
    assert ontology["Vote"].roles == {}


@pytest.mark.parametrize("given", [{"attack": None}, {"Attack": {"template": "{target} was hit"}}])
def test_names_in_another_letter_case_are_reported(nlp, given):
    with pytest.warns(EAEWarning, match="differ only in case"):
        learn_ontology(gold_docs(nlp), parse_ontology(given))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    path = tmp_path / "ontology.yml"
    path.write_bytes("\r\nAttaque:\r\n  roles: {Blessé: 2}\r\n\r\n".encode(encoding))
    assert read_ontology(path)["Attaque"].roles == {"Blessé": 2}


@pytest.mark.parametrize(
    "content, message",
    [
        ("A:\n  roles: {X: 0}", "'A': field 'roles.X'"),
        ("A:\n  role: {X: 1}", "'A': field 'role'"),
        ("A:\n  template: '{X} hit {Y}'\n  roles: {X: 1}", "names {Y}"),
        ("A:\n  template: '{X hit'", "brace"),
        ("A:\nB:\nA:", "line 3: 'A' is given twice"),
        ("A:\n  template: {X} hit", "(?s)cannot read.*line 2.*needs quotes"),
        ("A:\n  roles: [X, X]", "'A': field 'roles': 'X' is given twice"),
        ("A:\n  triggers: [vote, no]", "'A': field 'triggers': False is not a word"),
        ("A:\n  triggers: ['']", "'A': field 'triggers.0'"),
        ("2024:", "2024 is not an event type's name"),
        ("- A", "maps each event type"),
        ("A:\n\ttriggers: [recall]\n", "line 2: it has a tab"),
        ("A:\n  roles:\n    -Company\n    -Product\n", "line 3: put a space after the dash"),
        ("A:\n  roles:\n    - X\n    -Y\n", "line 4: put a space after the dash"),
        ("A:\n  roles:\n    X\n    Y\n", "line 4: it would run on"),
        ("A:\n  roles:\n    • X\n", "line 3: .*plain dash"),
        ("A:\n  roles:[X, Y]\n", "line 2: put a space after the colon"),
        ("A:\n  roles: X; Y\n", "line 2: .*not semicolons"),
        ("A:\nroles: [X]\n", "line 2: indent 'roles'"),
        ("A\n  roles: [X]\n", "line 1: .*needs a colon"),
        ("A:\n  roles: [X\n  triggers: [a]\n", "line 2: its bracket is not closed"),
        ("A:\n  description: a: b\n", "line 2: text that holds a colon"),
        ("A: A firm recalls\n", "line 1: .*'description:', below it"),
        ("A:\n  roles: [X]\n  B:\n", "field 'B'.*another type not at all"),
        ("A:\n  roles:\n    - X, Y\n", "line 3: after a dash, give one item"),
        ("A:\n  roles: [X:2, Y:1]\n", "line 2: write a role's count"),
        ("A:\n  triggers: [a, b\n    c]\n", "line 3: it would run on"),
        ("A:\n  triggers: (a, b)\n", "line 2: .*square brackets"),
        ("A:\n  description: >\n    It is.\n    triggers: [a]\n", "part of 'description'"),
        ("A:\n  roles:\n    X: 1\n    max_span: 5\n", "part of 'roles'"),
        ("A: !!python/name:len", "cannot read"),
    ],
)
def test_a_bad_file_names_the_place_and_the_cause(tmp_path, content, message):
    path = tmp_path / "ontology.yml"
    path.write_text(content, encoding="utf-8")
    with pytest.raises(EAEError, match=message) as error:
        read_ontology(path)
    assert str(path) in str(error.value)


@pytest.mark.parametrize("name, types", [("sample", 5), ("wikievents", 56), ("rams", 139)])
def test_our_ontologies_have_a_template_for_each_type(name, types):
    given = read_ontology(ROOT / "assets" / "ontologies" / f"{name}.yml")
    assert len({entry.template for entry in given.values()} - {None}) == types


def test_roles_and_triggers_may_be_lists_with_or_without_brackets(tmp_path):
    (path := tmp_path / "a.yml").write_text(
        "A: {roles: [X, Y], triggers: [lay off, cut]}\nB:\n  roles: X, Y\n  triggers: lay off, cut"
    )
    for entry in read_ontology(path).values():
        assert (entry.roles, entry.triggers) == ({"X": 1, "Y": 1}, ["lay off", "cut"])


def test_a_file_as_it_is_copied_from_a_web_page(tmp_path):
    content = "```yaml\nA:\n\xa0 Roles:\xa0[“X”, “Y”]\n  TRIGGERS: [cut,\n    lay off]\n```"
    (path := tmp_path / "a.yml").write_text(content, encoding="utf-8")
    entry = read_ontology(path)["A"]
    assert (entry.roles, entry.triggers) == ({"X": 1, "Y": 1}, ["cut", "lay off"])


@pytest.mark.parametrize("flow", [None, False, True])
def test_what_a_program_wrote_is_no_slip(tmp_path, flow):
    entry = {"triggers": [f"lay {n} men off" for n in range(30)], "description": "It is: so. " * 30}
    (path := tmp_path / "a.yml").write_text(yaml.safe_dump({"A:B": entry}, default_flow_style=flow))
    assert read_ontology(path) == parse_ontology({"A:B": entry})


def test_a_known_type_keeps_what_its_entry_leaves_out():
    known = {"A": EventType({"X": 3}, "{X} fell", 4)}
    for entry in (None, {"triggers": ["fall"]}, {"template": "{X} fell"}):
        assert learn_ontology([], parse_ontology({"A": entry}), known) == known
    redefined = learn_ontology([], parse_ontology({"A": {"roles": ["Y"]}}), known)
    assert redefined == {"A": EventType({"Y": 1}, None, 10)}


def test_accents_may_be_encoded_either_way():
    apart, whole = ({"A": {"description": w, "triggers": [w]}} for w in ("cafe\u0301", "caf\xe9"))
    assert parse_ontology(apart) == parse_ontology(whole)
