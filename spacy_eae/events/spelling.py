"""What has no meaning in spelling: invisible marks, ligatures, and how accents are encoded."""

import re
from unicodedata import normalize

# The soft hyphen, marks of zero width, marks of direction, and the byte order mark.
INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")


def to_plain_spelling(word: str) -> str:
    """Spell a word as it would be typed."""
    if word.isascii():
        return word
    unjoined = _LIGATURE.sub(lambda match: normalize("NFKC", match[0]), word)
    return normalize("NFC", INVISIBLE.sub("", unjoined))


def is_blank_line(word: str) -> bool:
    """Tell whether a token is the whitespace between two paragraphs."""
    word = to_plain_spelling(word)
    return word.isspace() and ("\u2029" in word or len(f"{word}.".splitlines()) > 2)
