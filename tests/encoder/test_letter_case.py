"""Text as it comes is read as the pieces of the same text, typed in the usual way."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy import blank
from tokenizers import Tokenizer

from spacy_eae.encoder.tokenizer import PieceTokenizer
from spacy_eae.events.spelling import INVISIBLE
from spacy_eae.events.tokenizing import make_doc
from spacy_eae.loading.ready_made import FOLDER

TOKENIZER = PieceTokenizer(Tokenizer.from_file(str(FOLDER / "tokenizer.json")), 0, 2, 3)
NLP = blank("en")
USUAL = "The FBI confiscated five rifles in Boston."


def read(text):
    pieces = TOKENIZER.read_text([token.text for token in make_doc(NLP, text)])
    return TOKENIZER.backend.decode([piece for word in pieces for piece in word]).strip()


@pytest.mark.parametrize(
    "text",
    [
        USUAL.upper(),
        USUAL.lower(),
        USUAL.title(),
        USUAL.replace("rifles", "RIFLES"),
        USUAL.replace("fi", "\ufb01").replace("fl", "\ufb02"),
        "\ufeff" + USUAL.replace("conf", "con\u00adf") + "\u200b",
        USUAL.removesuffix(".") + "\r\n \r\n",
    ],
)
def test_it_is_read_as_the_usual_text(text):
    assert read(text) == "The FBI confiscated five rifles in Boston ."


def test_case_that_may_mean_something_stays():
    assert read("The WHO and Bush told us of VEGF") == "The WHO and Bush told us of VEGF"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text('ab."( \n\u200b\u00ad', max_size=12))
def test_invisible_marks_stay_in_the_text_and_move_no_token(text):
    doc, plain = make_doc(NLP, text), NLP(INVISIBLE.sub("", text))
    words = [INVISIBLE.sub("", token.text) for token in doc]
    assert doc.text == text
    assert [word for word in words if word.strip()] == [t.text for t in plain if not t.is_space]
