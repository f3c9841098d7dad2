"""A Doc as the sentences that the resolver reads, each short enough for the encoder."""

from typing import NamedTuple

from spacy.tokens import Doc

from ...encoder.letter_case import find_uncased_sentences
from ...encoder.tokenizer import MAX_WORD_PIECES, PieceTokenizer
from ...events.spans import number_sentences
from ...events.spelling import is_blank_line

MAX_PIECES = 200


class Sentence(NamedTuple):
    """A sentence has the indices of its tokens but for whitespace, and the pieces of each.

    capitals: Whether each begins with a capital, but for a sentence whose case says nothing.
    """

    tokens: list[int]
    pieces: list[list[int]]
    capitals: list[bool]


def split_sentences(doc: Doc, tokenizer: PieceTokenizer) -> list[Sentence]:
    """Split a Doc at its own sentences or by spaCy's rules, and at blank lines."""
    words = [token.text for token in doc]
    numbered = zip(number_sentences(doc).tolist(), tokenizer.read_text(words), strict=True)
    uncased = {i for places in find_uncased_sentences(words) for i in places}
    sentences: list[Sentence] = []
    current, size = None, 0
    for i, (number, pieces) in enumerate(numbered):
        if is_blank_line(words[i]):
            current = None
        elif pieces := pieces[:MAX_WORD_PIECES]:
            if number != current or size + len(pieces) > MAX_PIECES:
                sentences.append(Sentence([], [], []))
                current, size = number, 0
            sentences[-1].tokens.append(i)
            sentences[-1].pieces.append(pieces)
            sentences[-1].capitals.append(words[i][0].isupper() and i not in uncased)
            size += len(pieces)
    return sentences
