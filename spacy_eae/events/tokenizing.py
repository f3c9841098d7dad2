"""Tokenizing that invisible marks do not mislead, in time that grows no faster than the text."""

import re
from itertools import pairwise

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..errors import EAEError
from .spelling import INVISIBLE

# In characters with no whitespace between them. A shorter run is quick whatever it holds.
LONG_RUN = 200
LONGEST_RUN = 5000
MOST_AFFIXES = 20
PIECE = 50

_LONG_RUN = re.compile(rf"(?<!\S)\S{{{LONG_RUN + 1},}}")
# A piece ends only before a character that is no letter or digit, so no word is cut.
_PIECE = re.compile(rf".{{{PIECE}}}[^\W_]*")


def make_doc(nlp: Language, text: str) -> Doc:
    """Tokenize as `nlp.make_doc` does, but in pieces where that would be slow.

    spaCy's tokenizer scans all of a run without whitespace for each mark that it splits off an
    end, and its pattern for URLs backtracks. Both are quadratic in the run's length.
    """
    if len(text) > nlp.max_length:
        raise EAEError(f"the text has more than {nlp.max_length:,} characters; split it")
    if INVISIBLE.search(text) and isinstance(nlp.tokenizer, Tokenizer):
        return _restore_invisible_marks(make_doc(nlp, INVISIBLE.sub("", text)), text)
    tokenizer = nlp.tokenizer
    runs = _LONG_RUN.finditer(text) if isinstance(tokenizer, Tokenizer) else ()
    cuts = [
        piece.end()
        for run in runs
        if _is_slow(tokenizer, run[0])
        for piece in _PIECE.finditer(text, *run.span())
        if piece.end() < run.end()
    ]
    if not cuts:
        return tokenizer(text)
    parts = [tokenizer(text[start:end]) for start, end in pairwise([0, *cuts, len(text)])]
    return Doc.from_docs(parts, ensure_whitespace=False, attrs=["NORM"])


def _restore_invisible_marks(visible: Doc, text: str) -> Doc:
    """Give a text the tokens that it has without its invisible marks, which could join two words.

    Marks inside a token stay in it, and those between tokens become tokens of their own.
    """
    hidden = {mark.start() for mark in INVISIBLE.finditer(text)}
    places = [place for place in range(len(text)) if place not in hidden]
    words: list[str] = []
    spaces: list[bool] = []
    done = 0
    for start, end in [
        *((places[token.idx], places[token.idx + len(token) - 1] + 1) for token in visible),
        (len(text), len(text)),
    ]:
        for word in filter(None, [*re.split("( )", text[done:start]), text[start:end]]):
            if word == " " and words and not spaces[-1] and not words[-1].isspace():
                spaces[-1] = True
            else:
                words.append(word)
                spaces.append(False)
        done = end
    return Doc(visible.vocab, words, spaces)


def _is_slow(tokenizer: Tokenizer, run: str) -> bool:
    if len(run) > LONGEST_RUN:
        return True
    for _ in range(MOST_AFFIXES):
        run = run[(prefix := tokenizer.find_prefix(run)) :]
        run = run[: len(run) - (suffix := tokenizer.find_suffix(run))]
        if not (prefix or suffix):
            return False
    return True
