import copy
import pickle

import pytest
import spacy
from spacy.pipeline.functions import merge_entities
from spacy.tokens import Doc, DocBin, Span
from support import python

import spacy_eae
from spacy_eae import Argument, Event
from spacy_eae.errors import EAEError
from spacy_eae.events.extensions import register_extensions
from spacy_eae.events.storage import EVENTS_KEY

EXPECTED = [
    ("Attack", "shelled", 0.75, [("Attacker", "Red Army rebels", 0.5), ("Target", "York", None)]),
    ("Die", "died", None, []),
]


def summary(doc):
    return [
        (e.type, e.trigger.text, e.score, [(a.role, a.span.text, a.score) for a in e.arguments])
        for e in doc._.events
    ]


@pytest.fixture
def doc(nlp):
    doc = nlp("Red Army rebels shelled New York. Six died")
    doc._.triggers = [Span(doc, 3, 4, label="Attack"), Span(doc, 8, 9, label="Die")]
    arguments = [Argument(doc[0:3], "Attacker", 0.5), Argument(doc[5:6], "Target")]
    doc._.events = [Event(doc._.triggers[1]), Event(doc._.triggers[0], arguments, 0.75)]
    return doc


def test_events_come_back_as_a_tuple_in_trigger_order(doc):
    assert isinstance(doc._.events, tuple)
    assert summary(doc) == EXPECTED
    assert doc._.events[0].spans("Attacker") == (doc[0:3],)
    assert doc._.events[0].spans("Place") == ()


def test_unannotated_differs_from_no_events(nlp):
    doc = nlp("Quiet.")
    assert (doc._.events, doc._.triggers) == (None, ())
    doc._.events = []
    assert doc._.events == ()
    doc._.events = None
    assert doc._.events is None


def through_docbin(doc):
    data = DocBin(docs=[doc]).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab))


@pytest.mark.parametrize(
    "trip",
    [
        lambda doc: Doc(spacy.blank("en").vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        through_docbin,
        Doc.copy,
        copy.deepcopy,
    ],
)
def test_events_and_triggers_survive(doc, trip):
    other = trip(doc)
    assert summary(other) == EXPECTED
    assert [(t.text, t.label_) for t in other._.triggers] == [
        ("shelled", "Attack"),
        ("died", "Die"),
    ]


def test_merging_entities_keeps_spans_and_grows_those_inside_a_token(doc):
    doc.ents = [Span(doc, 0, 2, "ORG"), Span(doc, 4, 6, "GPE")]
    merge_entities(doc)
    for merged in (doc, doc.copy(), through_docbin(doc)):
        assert [(t.text, t.start) for t in merged._.triggers] == [("shelled", 2), ("died", 6)]
        assert [a.span.text for a in merged._.events[0].arguments] == [
            "Red Army rebels",
            "New York",
        ]


def test_a_trigger_inside_a_merged_token_grows_to_it(doc):
    doc.ents = [Span(doc, 7, 9, "X")]
    merge_entities(doc)
    for merged in (doc, doc.copy(), through_docbin(doc), pickle.loads(pickle.dumps(doc))):
        assert merged._.triggers[1].text == merged._.events[1].trigger.text == "Six died"
        assert merged.spans["triggers"][-1].text == "Six died"


def test_triggers_in_a_plain_span_group_are_read_after_merging(doc):
    doc = through_docbin(doc)
    doc.ents = [Span(doc, 0, 3, "ORG")]
    assert [trigger.text for trigger in merge_entities(doc)._.triggers] == ["shelled", "died"]


def test_joined_and_cut_docs_have_no_events_rather_than_shifted_ones(nlp, doc):
    assert Doc.from_docs([nlp("First."), doc])._.events is None
    assert doc[3:].as_doc(copy_user_data=True)._.events is None


def test_span_ruler_feeds_triggers():
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("span_ruler", config={"spans_key": "triggers"})
    ruler.add_patterns([{"label": "Attack", "pattern": "shelled"}])
    assert [(t.text, t.label_) for t in nlp("They shelled it")._.triggers] == [
        ("shelled", "Attack")
    ]


def test_bad_values_are_refused_and_change_nothing(nlp, doc):
    trigger, foreign = doc._.triggers[0], nlp("Another text")[0:1]
    for events, message in [
        ([Event(doc[3:4])], "no event type"),
        ([Event(trigger, [Argument(doc[0], "Attacker")])], "Expected a Span"),
        ([Event(trigger, [Argument(doc[1:1], "Attacker")])], "one token or more"),
        ([Event(trigger, [Argument(doc[0:1], "")])], "needs a role"),
        ([Event(trigger, [Argument(foreign, "Attacker")])], "another text"),
        ([{"type": "Attack"}], "Event objects"),
    ]:
        with pytest.raises(EAEError, match=message):
            doc._.events = events
    assert summary(doc) == EXPECTED


def test_another_plugins_extension_is_not_overwritten(nlp):
    Doc.set_extension("events", default="theirs", force=True)
    try:
        with pytest.raises(EAEError, match="Another plugin"):
            spacy.blank("en").add_pipe("hmp_argument_extractor")
        with pytest.raises(EAEError, match="Another plugin"):
            spacy_eae.from_record(nlp, {"text": ""})
        assert nlp("x")._.events == "theirs"
    finally:
        Doc.remove_extension("events")
        register_extensions()


def test_a_blank_pipeline_registers_and_loads_nothing_heavy(tmp_path):
    script = """
import sys, spacy
from spacy.tokens import Doc
nlp = spacy.blank("en")
print(Doc.has_extension("events"), {"ot", "torch_geometric"} & set(sys.modules))
nlp.add_pipe("hmp_argument_extractor")
print(Doc.has_extension("events"))
"""
    assert python("-c", script, cwd=tmp_path).splitlines() == ["False set()", "True"]


def test_events_are_stored_by_name_and_keep_their_origin(doc):
    doc._.events = [Event(doc._.triggers[0], [Argument(doc[5:6], "Target", 0.0)], predicted=True)]
    doc._.events = through_docbin(doc)._.events
    trigger = {"start": 16, "end": 23, "label": "Attack", "predicted": True}
    argument = {"start": 28, "end": 32, "label": "Target", "score": 0.0}
    events = [{"trigger": trigger, "arguments": [argument]}]
    assert doc.spans[EVENTS_KEY].attrs == {"version": 3, "events": events}
