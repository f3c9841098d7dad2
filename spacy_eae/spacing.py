"""Whitespace: at the edges of a span, and in scripts that put none between words."""

import re
from collections.abc import Sequence
from itertools import pairwise

# Thai and Lao, Tibetan, Myanmar, Khmer, then Chinese and Japanese with their punctuation.
_UNSPACED = re.compile(
    "[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"
    "\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U0003ffff]"
)
_FULL_WIDTH = re.compile("[\uff10-\uff19\uff21-\uff3a\uff41-\uff5a]")


def trim(text: str, start: int, end: int) -> tuple[int, int]:
    """Move a range's edges in past any whitespace. A range of nothing else stays as it is."""
    inside = text[start:end]
    if inside.isspace():
        return start, end
    return end - len(inside.lstrip()), start + len(inside.rstrip())


def is_unspaced(character: str) -> bool:
    return _UNSPACED.match(character) is not None


def gap(left: str, right: str) -> str:
    # Full-width Latin letters and digits lie among those scripts, but are spaced like any others.
    edges = (edge for edge in (left[-1:], right[:1]) if not _FULL_WIDTH.match(edge))
    return "" if any(map(is_unspaced, edges)) else " "


def joined(words: Sequence[str]) -> str:
    return "".join([*words[:1], *(gap(left, right) + right for left, right in pairwise(words))])
