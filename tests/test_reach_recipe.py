"""The examples that teach the ready-made extractors arguments in other sentences."""

from random import Random
from types import SimpleNamespace

import pytest
import spacy
from ot_support import PARSER, needs_parser

from scripts.recipe import wording
from scripts.recipe.other_sentences import borrow_arguments, drop_repeated_mention, restate_argument
from scripts.recipe.span_events import SpanEvent
from scripts.resolver.corpora import ClusteredEvent

pytestmark = needs_parser


@pytest.fixture(scope="module")
def parse():
    return spacy.load(PARSER)


def named(event):
    return event.trigger.text, [(role, span.text) for role, span in event.arguments]


@pytest.mark.parametrize("seed", range(20))
def test_a_restated_argument_moves_to_a_new_sentence_with_its_label(parse, seed):
    doc = parse("Thieves opened the safe with a drill. Nobody noticed.")
    event = SpanEvent(doc[1:2], [("Agent", doc[:1]), ("Instrument", doc[6:7])])
    moved = restate_argument(event, {}, Random(seed))
    assert named(moved) == named(event) and moved.arguments[1][1].start > 4
    text = moved.doc.text
    assert text.startswith("Thieves opened the safe . ") and text.endswith(". Nobody noticed . ")
    assert "use" not in text


def test_a_subject_or_an_object_stays_where_it_is(parse):
    doc = parse("Thieves opened the safe.")
    event = SpanEvent(doc[1:2], [("Agent", doc[:1]), ("Thing", doc[3:4])])
    assert restate_argument(event, {}, Random(0)) is None


def test_a_repeated_mention_gives_way_to_the_earlier_one(parse):
    doc = parse("Tolan fled on Monday. His arrest came later.")
    event = SpanEvent(doc[6:7], [("Detainee", doc[5:6])])
    dropped = drop_repeated_mention(event, [[doc[5:6], doc[:1]]], Random(0))
    assert dropped.doc.text == "Tolan fled on Monday . the arrest came later . "
    assert named(dropped) == ("arrest", [("Detainee", "Tolan")])


@pytest.mark.parametrize("target, borrowed", [([], ["Rebels", "bridge"]), ([(9, 10)], [])])
def test_an_event_borrows_only_from_one_that_it_does_not_contradict(parse, target, borrowed):
    doc = parse("Rebels bombed a bridge. The attack on a school was condemned.")
    first = ClusteredEvent("Attack", (1, 2), [("Attacker", [(0, 1)]), ("Target", [(3, 4)])])
    second = ClusteredEvent("Attack", (6, 7), [("Target", target)] if target else [])
    assert [span.text for _, span in borrow_arguments(doc, second, [first, second])] == borrowed


class Sense(str):
    def name(self):
        return str(self)

    def lemmas(self):
        return [SimpleNamespace(name=self.name, count=lambda: 9)]


@pytest.mark.parametrize("order", [1, -1])
def test_a_nouns_kinds_do_not_depend_on_the_order_of_wordnets_paths(monkeypatch, order):
    paths = [list(map(Sense, f"a b c {kind} noun".split())) for kind in ("agent", "organism")]
    sense = SimpleNamespace(hypernym_paths=lambda: paths[::order])
    monkeypatch.setitem(vars(wording), "wordnet", SimpleNamespace(synsets=lambda *_: [sense]))
    assert wording._list_hypernyms.__wrapped__("noun") == ["agent"]
