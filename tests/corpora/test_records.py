import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span
from support import RECORDS, record

from spacy_eae import Argument, Event, from_record, to_record
from spacy_eae.errors import EAEError, EAEWarning

TEXT = "Rebels shelled the town."


def with_argument(**argument):
    one = record(TEXT, ("Attack", "shelled"))
    one["events"][0]["arguments"].append({"role": "Attacker", **argument})
    return one


@pytest.mark.parametrize("one", [*RECORDS, {"text": ""}, {"id": 7, "text": "x", "events": []}])
def test_a_record_comes_back_as_it_was(nlp, one):
    assert to_record(from_record(nlp, one)) == one


def test_every_optional_key_survives_a_docbin(nlp):
    one = record(
        "A-b hit.  It\nfell 😀",
        ("Attack", "hit", ("Attacker", "A-b")),
        id="a1",
        tokens=[[0, 3], [4, 7], [7, 8], [9, 10], [10, 12], [12, 13], [13, 17], [18, 19]],
        sentences=[[0, 10], [10, 19]],
        candidates=[[0, 3]],
        meta={"big": 2**80, "list": [None, 1.5]},
    )
    one["events"][0]["score"] = 0.97
    one["events"][0]["arguments"][0]["score"] = 0.25
    (doc,) = DocBin(docs=[from_record(nlp, one)]).get_docs(nlp.vocab)
    assert to_record(doc) == one
    assert doc[0].text == "A-b"


def test_a_docs_own_tokens_are_written(nlp):
    doc = Doc(nlp.vocab, words=["New York", "fell"])
    assert [token.text for token in from_record(nlp, to_record(doc))] == ["New York", "fell"]


@given(st.data())
def test_any_events_on_any_tokens_round_trip(nlp, data):
    words = data.draw(st.lists(st.text("aé😀.'", min_size=1, max_size=3), min_size=1, max_size=8))
    text, tokens = "", []
    for word in words:
        text += data.draw(st.sampled_from(["", " ", "  ", "\r\n", "\xa0"]))
        tokens.append([len(text), len(text) + len(word)])
        text += word

    def span():
        first, last = sorted(data.draw(st.tuples(*[st.sampled_from(tokens)] * 2)))
        return {"start": first[0], "end": last[1], "text": text[first[0] : last[1]]}

    events = [{"type": "T", "trigger": span(), "arguments": [{"role": "R", **span()}]}]
    doc = from_record(nlp, {"text": text, "tokens": tokens, "events": events})
    again = to_record(from_record(nlp, json.loads(json.dumps(to_record(doc)))))
    assert (again["text"], again["events"]) == (text, events)
    assert [token.text for token in doc if not token.is_space] == words


def test_misaligned_gold_is_reported_and_keeps_its_offsets(nlp):
    one = with_argument(start=0, end=5, text="Rebel")
    with pytest.warns(EAEWarning, match=r"events.0.arguments.0.*'Rebel'.*does not align.*'tokens'"):
        doc = from_record(nlp, one)
    assert doc._.events[0].arguments[0].span.text == "Rebels"
    assert to_record(doc) == one


@pytest.mark.parametrize(
    "one, message",
    [
        ({"id": "a"}, "'text': Field required"),
        ([TEXT], "expected keys with values"),
        ({"text": "\ud83d"}, "'text'"),
        ({"text": TEXT, "Events": []}, "write it as 'events'"),
        (with_argument(start=0, end=99), "events.0.arguments.0.*outside the text"),
        (with_argument(start=-1, end=3), "outside the text"),
        (with_argument(start=6, end=7), "cover no token"),
        (with_argument(start=0, end="6"), "events.0.arguments.0.end"),
        (with_argument(start=0, end=5, text="Rebels"), "are 'Rebel', not 'Rebels'"),
        (with_argument(start=0, end=6, rol="x"), "arguments.0.rol"),
        ({"text": TEXT, "tokens": [[0, 6]]}, "no token covers"),
        ({"text": TEXT, "tokens": [[0, 6], [3, 24]]}, "tokens.1.*out of order"),
        ({"text": "x" * 1_000_001}, "more than 1,000,000 characters"),
    ],
)
def test_a_bad_record_names_its_field_and_cause(nlp, one, message):
    with pytest.raises(EAEError, match=message):
        from_record(nlp, one)


@pytest.mark.parametrize(
    "keys, meta",
    [
        ({"url": "u"}, {"url": "u"}),
        ({"url": "u", "meta": {"a": 1}}, {"a": 1, "url": "u"}),
        ({"url": "u", "meta": {"url": "v"}}, {"url": "v", "url_": "u"}),
        ({"url": "u", "meta": [1]}, {"meta": [1], "url": "u"}),
        ({"size": float("nan"), "meta": {"a": [float("-inf")]}}, {"a": [None], "size": None}),
    ],
)
def test_unknown_keys_go_to_meta_which_holds_only_json(nlp, keys, meta):
    assert to_record(from_record(nlp, {"text": TEXT, **keys})) == {"text": TEXT, "meta": meta}


@pytest.mark.parametrize("start, end", [(14, 23), (15, 24), (14, 24), (14, 25)])
@pytest.mark.parametrize("quoted", [str, str.strip])
def test_whitespace_at_a_spans_edge_is_trimmed(nlp, start, end, quoted):
    text = "Rebels shelled the town \nat noon."
    one = with_argument(start=start, end=end, text=quoted(text[start:end])) | {"text": text}
    (argument,) = to_record(from_record(nlp, one))["events"][0]["arguments"]
    assert (argument["start"], argument["end"], argument["text"]) == (15, 23, "the town")


def test_so_are_whitespace_tokens_in_python(nlp):
    doc = nlp("Rebels\nshelled it")
    doc._.events = [
        Event(Span(doc, 1, 3, "Attack"), [Argument(doc[0:2], "Attacker")], float("nan"))
    ]
    assert (
        to_record(doc)["events"]
        == record(doc.text, ("Attack", "shelled", ("Attacker", "Rebels")))["events"]
    )


def quoted(text, trigger, argument):
    event = {"type": "A", "trigger": {"text": trigger}}
    return {"text": text, "events": [event | {"arguments": [{"role": "R", "text": argument}]}]}


def test_a_span_may_be_given_by_its_text_alone(nlp):
    (event,) = from_record(
        nlp, quoted("Toward noon, the war (a.k.a.) began.", "war", "a.k.a.")
    )._.events
    assert (event.trigger.start_char, event.arguments[0].span.text) == (17, "a.k.a.")


@pytest.mark.parametrize(
    "argument, cause", [("the", "more than once, first at 0 and 14"), ("War", "not in the text")]
)
def test_a_text_that_gives_no_one_place_is_refused(nlp, argument, cause):
    with pytest.raises(EAEError, match=f"events.0.arguments.0.*{cause}"):
        from_record(nlp, quoted("the war ended the peace", "ended", argument))
