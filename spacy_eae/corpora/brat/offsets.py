"""Fitting brat's offsets to their quotes.

Tools count a BOM, a line end or an emoji in different ways, and copying a file can change its line
ends or its accents. So a document is read in the first way in which every quote fits.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Set
from itertools import product
from typing import NamedTuple
from unicodedata import normalize

from ...errors import EAEError, locate_errors
from ..conversion_report import Change, count_change
from .annotations import TextBound

BOM = "\ufeff"
# Characters that some count twice.
_DOUBLED = {"[\U00010000-\U0010ffff]": "in UTF-16 units", "(?<!\r)\n": "LF as two characters"}


class Counting(NamedTuple):
    """A counting is one way in which a tool may have counted a text's characters.

    extra_offsets: The offsets, in order, that were counted and are no character of `text`.
    how: The way in words, for the report.
    """

    text: str
    extra_offsets: list[int]
    how: str

    def fragments(self, span: TextBound) -> list[tuple[int, int]]:
        """Give a span's ranges in characters of the text."""
        return [(self._index(start), self._index(end)) for start, end in span.fragments]

    def quote(self, span: TextBound) -> str:
        """Give the text at a span's ranges."""
        return " ".join(self.text[start:end] for start, end in self.fragments(span))

    def fits(self, span: TextBound) -> bool:
        """Tell whether a span lies in the text, and agrees with its quote."""
        fragments, quote = self.fragments(span), _comparable(span.quote)
        if not all(start <= end <= len(self.text) for start, end in fragments):
            return False
        return not quote or (
            # A wrong end is refused without copying the text up to it.
            sum(end - start for start, end in fragments) <= 4 * len(span.quote) + 100
            and _comparable(self.quote(span)) == quote
        )

    def _index(self, offset: int) -> int:
        return offset - bisect_left(self.extra_offsets, offset)


class Fit(NamedTuple):
    """A fit is a text with each span's range. how: The way of counting, or "" for the plain one."""

    text: str
    ranges: dict[str, tuple[int, int]]
    how: str


def fit_spans(content: str, spans: Mapping[str, TextBound], used: Set[str]) -> Fit:
    """Find the characters of each span.

    used: The ids that events name. One of those that does not fit is an error; others are left out.
    """
    best: tuple[tuple[int, int], Counting, list[str]] | None = None
    for counting in _countings(content):
        misfits = [id for id, span in spans.items() if not counting.fits(span)]
        cost = (sum(id in used for id in misfits), len(misfits))
        if best is None or cost < best[0]:
            best = cost, counting, misfits
        if not misfits:
            break
    assert best is not None
    _, counting, misfits = best
    if fatal := [id for id in misfits if id in used]:
        span = spans[fatal[0]]
        raise EAEError(
            f"{span.place}: {fatal[0]}: {_misfit(counting, span)}. {len(misfits)} of "
            f"{len(spans)} spans do not fit. Was the text edited after it was annotated?"
        )
    ranges, left_out = {}, set(misfits)
    for id, span in spans.items():
        with locate_errors(f"{span.place}: {id}"):
            if id in left_out:
                count_change(Change.MISFIT_ENTITY, _misfit(counting, span))
            elif (found := _range(counting, span)) is not None:
                ranges[id] = found
            elif id in used:
                raise EAEError("characters {}-{} hold no word".format(*span.fragments[0]))
            else:
                count_change(Change.MISFIT_ENTITY, "it holds no word")
    return Fit(counting.text, ranges, counting.how)


def _misfit(counting: Counting, span: TextBound) -> str:
    offsets = ";".join(f"{start}-{end}" for start, end in span.fragments)
    fragments, text = counting.fragments(span), counting.text
    if any(not start <= end <= len(text) for start, end in fragments):
        return (
            f"characters {offsets:.60} are reversed or outside the text of {len(text)} characters"
        )
    found = " ".join(text[start : min(end, start + 60)] for start, end in fragments)
    return f"characters {offsets:.60} are {found!r:.60}, not {span.quote!r:.60}"


def _countings(content: str) -> Iterator[Counting]:
    body = content.removeprefix(BOM)
    texts = {body: ""}
    texts.setdefault(body.replace("\r\n", "\n"), "CRLF as one character")
    for text, how in list(texts.items()):
        texts.setdefault(normalize("NFC", text), f"{how}, an accent joined to its letter")
        texts.setdefault(normalize("NFD", text), f"{how}, an accent apart from its letter")
    for (text, how), bom in product(texts.items(), range(1 + (body != content))):
        choices = [["", pattern] if re.search(pattern, text) else [""] for pattern in _DOUBLED]
        for patterns in product(*choices):
            chosen = list(filter(None, patterns))
            doubled = re.finditer("|".join(chosen), text) if chosen else ()
            extra_offsets = [0] * bom + [m.start() + bom + i for i, m in enumerate(doubled, 1)]
            ways = [how, "with the BOM" * bom, *map(_DOUBLED.get, chosen)]
            yield Counting(text, extra_offsets, ", ".join(filter(None, ways)).lstrip(", "))


def _comparable(quote: str) -> str:
    """Level a quote's whitespace, which editors strip and tools write in many ways."""
    return " ".join(normalize("NFC", quote).split())


def _range(counting: Counting, span: TextBound) -> tuple[int, int] | None:
    fragments = sorted(counting.fragments(span))
    start, end = fragments[0]
    gaps = False
    for next_start, next_end in fragments[1:]:
        gaps = gaps or bool(counting.text[end:next_start].strip())
        end = max(end, next_end)
    if end - start < 2 and counting.text[start:end] in ("", " "):
        return None
    count_change(Change.UNQUOTED, count=not span.quote)
    if gaps:
        count_change(Change.DISCONTINUOUS, f"{counting.text[start:end]!r:.60}")
    return start, end
