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

from ...adjustments import Rule, note
from ...errors import EAEError, located
from .annotations import TextBound

BOM = "\ufeff"
# Characters that some count twice.
_DOUBLED = {"[\U00010000-\U0010ffff]": "in UTF-16 units", "(?<!\r)\n": "LF as two characters"}


class Counting(NamedTuple):
    """phantoms: The offsets, in order, that were counted and are no character of `text`."""

    text: str
    phantoms: list[int]
    how: str

    def fragments(self, span: TextBound) -> list[tuple[int, int]]:
        return [(self._index(start), self._index(end)) for start, end in span.fragments]

    def quote(self, span: TextBound) -> str:
        return " ".join(self.text[start:end] for start, end in self.fragments(span))

    def fits(self, span: TextBound) -> bool:
        fragments, quote = self.fragments(span), _comparable(span.quote)
        if not all(start <= end <= len(self.text) for start, end in fragments):
            return False
        return not quote or (
            # A wrong end is refused without copying the text up to it.
            sum(end - start for start, end in fragments) <= 4 * len(span.quote) + 100
            and _comparable(self.quote(span)) == quote
        )

    def _index(self, offset: int) -> int:
        return offset - bisect_left(self.phantoms, offset)


class Fit(NamedTuple):
    """how: The way of counting, or "" for plain characters."""

    text: str
    ranges: dict[str, tuple[int, int]]
    how: str


def fit(content: str, spans: Mapping[str, TextBound], used: Set[str]) -> Fit:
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
        with located(f"{span.place}: {id}"):
            if id in left_out:
                note(Rule.MISFIT_ENTITY, _misfit(counting, span))
            elif (own := _range(counting, span)) is not None:
                ranges[id] = own
            elif id in used:
                raise EAEError("characters {}-{} hold no word".format(*span.fragments[0]))
            else:
                note(Rule.MISFIT_ENTITY, "it holds no word")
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
            phantoms = [0] * bom + [m.start() + bom + i for i, m in enumerate(doubled, 1)]
            ways = [how, "with the BOM" * bom, *map(_DOUBLED.get, chosen)]
            yield Counting(text, phantoms, ", ".join(filter(None, ways)).lstrip(", "))


def _comparable(quote: str) -> str:
    """Editors strip a line's last spaces, and tools write a quote's line breaks in many ways."""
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
    note(Rule.UNQUOTED, count=not span.quote)
    if gaps:
        note(Rule.DISCONTINUOUS, f"{counting.text[start:end]!r:.60}")
    return start, end
