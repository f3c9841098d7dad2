"""Tokenizing that invisible marks do not mislead, in time that grows no faster than the text."""

import re
from collections.abc import Callable
from itertools import pairwise

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import registry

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


class PlainTextTokenizer(Tokenizer):
    """This is spaCy's tokenizer, which here reads a text as `make_doc` does."""

    def __call__(self, text: str) -> Doc:
        return _tokenize(self, text)


@registry.tokenizers("spacy_eae.Tokenizer.v1")
def make_tokenizer() -> Callable[[Language], Tokenizer]:
    """Give what builds the ready-made pipelines' tokenizer, with its language's usual rules."""
    return _build_tokenizer


def _build_tokenizer(nlp: Language) -> Tokenizer:
    usual = registry.tokenizers.get("spacy.Tokenizer.v1")()(nlp)
    rules = (usual.rules, usual.prefix_search, usual.suffix_search, usual.infix_finditer)
    return PlainTextTokenizer(nlp.vocab, *rules, usual.token_match, usual.url_match)


def make_doc(nlp: Language, text: str) -> Doc:
    """Tokenize as `nlp.make_doc` does, but past invisible marks, and in pieces where it is slow.

    spaCy's tokenizer scans all of a run without whitespace for each mark that it splits off an
    end, and its pattern for URLs backtracks. Both are quadratic in the run's length.
    """
    if len(text) > nlp.max_length:
        raise EAEError(f"the text has more than {nlp.max_length:,} characters; split it")
    tokenizer = nlp.tokenizer
    return _tokenize(tokenizer, text) if type(tokenizer) is Tokenizer else tokenizer(text)


def _tokenize(tokenizer: Tokenizer, text: str) -> Doc:
    if INVISIBLE.search(text):
        return _restore_invisible_marks(_tokenize(tokenizer, INVISIBLE.sub("", text)), text)
    runs = _LONG_RUN.finditer(text)
    cuts = [
        piece.end()
        for run in runs
        if _is_slow(tokenizer, run[0])
        for piece in _PIECE.finditer(text, *run.span())
        if piece.end() < run.end()
    ]
    if not cuts:
        return Tokenizer.__call__(tokenizer, text)
    parts = [
        Tokenizer.__call__(tokenizer, text[start:end])
        for start, end in pairwise([0, *cuts, len(text)])
    ]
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
