"""Finding the words whose letter case says nothing, as in a headline or a text in capitals."""

from collections.abc import Iterator, Sequence

# Shorter words in capitals are mostly abbreviations, and a headline leaves them in lower case.
LONG_WORD = 4
FEWEST_WORDS = 3


def find_uncased_sentences(words: Sequence[str]) -> Iterator[list[int]]:
    """Yield the places of the words of each sentence that is in one case, or in title case."""
    for places in _split_sentences(words):
        text = "".join(words[i] for i in places)
        long = [words[i] for i in places if len(words[i]) >= LONG_WORD]
        in_one_case = len(places) >= FEWEST_WORDS and (text.isupper() or text.islower())
        if in_one_case or (len(long) >= FEWEST_WORDS and all(w[0].isupper() for w in long)):
            yield places


def is_emphasised(word: str) -> bool:
    """Tell whether a word is in capitals, and too long to be most likely an abbreviation."""
    return len(word) >= LONG_WORD and word.isupper()


def list_cases(word: str) -> list[str]:
    """List the ways in which running text could spell a word."""
    return [word.lower(), word.capitalize(), word.upper()]


def _split_sentences(words: Sequence[str]) -> Iterator[list[int]]:
    """Yield the places of the words that have a case, for each sentence or line."""
    places: list[int] = []
    for i, word in enumerate(words):
        if word.lower() != word.upper():
            places.append(i)
        elif places and (word in (".", "!", "?") or "\n" in word):
            yield places
            places = []
    yield places
