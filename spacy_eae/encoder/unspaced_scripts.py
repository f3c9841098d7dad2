"""The scripts that put no space between words, such as Chinese and Thai."""

import re
from collections.abc import Sequence
from itertools import pairwise

# Thai and Lao, Tibetan, Myanmar, Khmer, then Chinese and Japanese with their punctuation.
_UNSPACED = re.compile(
    "[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"
    "\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U0003ffff]"
)
_FULL_WIDTH = re.compile("[\uff10-\uff19\uff21-\uff3a\uff41-\uff5a]")


def is_unspaced(character: str) -> bool:
    """Tell whether a character is of such a script."""
    return _UNSPACED.match(character) is not None


def choose_separator(left: str, right: str) -> str:
    """Give what stands between two words: a space, or nothing."""
    # Full-width Latin letters and digits lie among those scripts, but are spaced like any others.
    edges = (edge for edge in (left[-1:], right[:1]) if not _FULL_WIDTH.match(edge))
    return "" if any(map(is_unspaced, edges)) else " "


def join_words(words: Sequence[str]) -> str:
    """Join words as their scripts would."""
    return "".join(
        [*words[:1], *(choose_separator(left, right) + right for left, right in pairwise(words))]
    )
