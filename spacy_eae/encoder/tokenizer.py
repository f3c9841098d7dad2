"""Cutting words into the encoder's pieces."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from tokenizers import Tokenizer

from ..events.spelling import is_blank_line, to_plain_spelling
from ..migrations import Values
from .letter_case import find_uncased_sentences, is_emphasised, list_cases
from .unspaced_scripts import is_unspaced

SPACE_PIECE = "\u2581"
MAX_WORD_PIECES = 24
# Beside the weights that ship in the package.
TOKENIZER_FILE = "tokenizer.json"


@dataclass(frozen=True)
class PieceTokenizer:
    """The tokenizer cuts words into pieces, and knows the ids of three special pieces.

    spaces_everywhere: Also before words of unspaced scripts, as some models of format 1 expect.
    """

    backend: Tokenizer
    start_id: int
    end_id: int
    unknown_id: int
    spaces_everywhere: bool = False

    def describe(self) -> Values:
        """Give the tokenizer as JSON text and numbers."""
        options = {name: value for name, value in vars(self).items() if name != "backend"}
        return {"tokenizer": self.backend.to_str(), "tokenizer_options": options}

    def read_text(self, tokens: Sequence[str]) -> list[list[int]]:
        """Give the pieces of each token of running text, as if it were typed in the usual way.

        A blank line after a word, such as a headline's last, is read as a full stop.
        """
        words = self._restore_case(list(map(to_plain_spelling, tokens)))
        for before, i in pairwise([i for i, word in enumerate(words) if word]):
            if is_blank_line(words[i]) and words[before][-1].isalnum():
                words[i] = "."
        return self(words)

    def _restore_case(self, words: list[str]) -> list[str]:
        """Give words whose case says nothing their most frequent one.

        That is the case with the fewest pieces, and then the lowest ids: a vocabulary lists
        frequent pieces first.
        """
        sentences = list(find_uncased_sentences(words))
        uncased = {i for places in sentences for i in places}
        doubtful = [i for i, word in enumerate(words) if i in uncased or is_emphasised(word)]
        spellings = [spelling for i in doubtful for spelling in list_cases(words[i])]
        pieces = dict(zip(spellings, self(spellings), strict=True))
        for i in doubtful:
            usual = min(list_cases(words[i]), key=lambda word: (len(pieces[word]), pieces[word]))
            if i in uncased or len(pieces[usual]) == 1:
                words[i] = usual
        for first, *_ in sentences:
            words[first] = words[first][0].upper() + words[first][1:]
        return words

    def __call__(self, words: Sequence[str]) -> list[list[int]]:
        """Give the pieces of each word: none for whitespace, at least one for anything else.

        Every word is read as if a space came before it, so that a corpus of bare tokens and
        text as people type it give the same pieces.
        """
        # "</s>" in a text is text. The flag is not serialised, so it is set at each use.
        self.backend.encode_special_tokens = True
        distinct = [word for word in dict.fromkeys(words) if word.strip()]
        encoding = self.backend.encode(
            [f" {word}" for word in distinct], is_pretokenized=True, add_special_tokens=False
        )
        pieces: dict[str, list[int]] = {word: [] for word in distinct}
        # SentencePiece would put one between any two Chinese words, and double their length.
        space = None if self.spaces_everywhere else self.backend.token_to_id(SPACE_PIECE)
        for piece, index in zip(encoding.ids, encoding.word_ids, strict=True):
            if index is not None and not (piece == space and is_unspaced(distinct[index][0])):
                pieces[distinct[index]].append(piece)
        return [(pieces[word] or [self.unknown_id]) if word in pieces else [] for word in words]
