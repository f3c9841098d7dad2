import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_eae.components.hmp.prompts import Prompt, Slot
from spacy_eae.components.hmp.windows import MAX_EVENTS, WindowCutter, batch_windows
from spacy_eae.errors import EAEWarning
from spacy_eae.events.stored import Mention, make_mention

PROMPTS = {"T": Prompt("T", [0, 5, 2], [Slot("x", 1, 2)], 10)}


class Letters:
    """A piece for each letter."""

    start_id, end_id = ord("^"), ord("$")

    def read_text(self, words):
        return [[ord(letter) for letter in word.strip()] for word in words]


def cut(doc, spans, context=3, max_pieces=40, multi_event=True):
    triggers = [make_mention(doc[start:end], "T") for start, end in spans]
    return WindowCutter(Letters(), PROMPTS, context, max_pieces, multi_event)(0, doc, triggers)


def shown(window):
    return "".join(chr(piece) if piece > 0 else "()[]{}"[-1 - piece] for piece in window.ids)


def test_context_is_counted_in_pieces_and_ends_at_whole_words(nlp):
    (window,) = cut(nlp("aa bb c\n\nXX d ee ff"), [(4, 5)], context=4)
    assert shown(window) == "^bbc(XX)dee$"
    assert window.pieces == [(1, 3), (3, 4), (5, 7), (8, 9), (9, 11)]
    assert window.chars[2] == (9, 11)


def test_nearby_triggers_share_a_window_unless_switched_off(nlp):
    doc, spans = nlp("a X b Y c d e f g Z"), [(9, 10), (1, 2), (3, 4)]
    assert [shown(w) for w in cut(doc, spans)] == ["^a(X)b[Y]cde$", "^efg(Z)$"]
    alone = [shown(w) for w in cut(doc, spans, multi_event=False)]
    assert alone == ["^a(X)bYc$", "^aXb(Y)cde$", "^efg(Z)$"]


def test_twins_share_marks_and_overlapping_triggers_get_their_own(nlp):
    (window,) = cut(nlp("X Y"), [(0, 2), (0, 2), (1, 2)])
    assert shown(window) == "^(X[Y)]$"
    assert [(r.opening, r.closing, r.same_trigger_rank) for r in window.rows] == [
        (1, 5, 0),
        (1, 5, 1),
        (3, 6, 0),
    ]


@given(st.data())
def test_every_trigger_is_in_one_window_within_the_limits(nlp, data):
    words = data.draw(st.lists(st.text("ab", min_size=1, max_size=6), min_size=1, max_size=60))
    starts = data.draw(st.lists(st.integers(0, len(words) - 1), min_size=1, max_size=70))
    max_pieces = data.draw(st.integers(16, 200))
    doc = Doc(nlp.vocab, words)
    windows = cut(doc, [(i, i + 1) for i in starts], context=5, max_pieces=max_pieces)
    batched = [window for batch in batch_windows(windows, 100) for window in batch]
    assert sorted(row.event for w in batched for row in w.rows) == list(range(len(starts)))
    for window in windows:
        assert len(window.ids) <= max_pieces and len(window.rows) <= MAX_EVENTS
        for row in window.rows:
            marked = window.ids[row.opening + 1 : row.closing]
            assert "".join(map(chr, marked)) == words[starts[row.event]]


def test_an_odd_trigger_costs_only_itself(nlp):
    doc = nlp("aaaaaaaaaa bbbbbbbbbb X")
    cutter = WindowCutter(Letters(), PROMPTS, 2, 16, True)
    for odd, message in [
        (Mention(0, 21, "T"), "longer than a window"),
        (Mention(10, 11, "T"), "blank"),
        (Mention(0, 10, "t"), r"'t' is unknown.*such as T\)"),
    ]:
        with pytest.warns(EAEWarning, match=message):
            (window,) = cutter(0, doc, [odd, Mention(22, 23, "T")])
        assert [row.event for row in window.rows] == [1]
