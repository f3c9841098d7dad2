"""Fitting brat's offsets to their quotes.

Tools count a BOM, a line end or an emoji in different ways, and copying a file can change its line
ends or its accents. So a document is read in the first way in which every quote fits.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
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
        fragments = self.fragments(span)
        return (
            all(start <= end <= len(self.text) for start, end in fragments)
            # A wrong end is refused without copying the text up to it.
            and sum(end - start for start, end in fragments) <= 4 * len(span.quote) + 100
            and _comparable(self.quote(span)) == _comparable(span.quote)
        )

    def _index(self, offset: int) -> int:
        return offset - bisect_left(self.phantoms, offset)


class Fit(NamedTuple):
    """how: The way of counting, or "" for plain characters."""

    text: str
    ranges: dict[str, tuple[int, int]]
    how: str


def fit(content: str, spans: Mapping[str, TextBound]) -> Fit:
    best: tuple[Counting, list[str]] | None = None
    for counting in _countings(content):
        misfits = [id for id, span in spans.items() if not counting.fits(span)]
        if not misfits:
            ranges = {id: _range(counting, id, span) for id, span in spans.items()}
            return Fit(counting.text, ranges, counting.how)
        if best is None or len(misfits) < len(best[1]):
            best = counting, misfits
    assert best is not None
    counting, misfits = best
    span = spans[misfits[0]]
    offsets = ";".join(f"{start}-{end}" for start, end in span.fragments)
    found = f"are {counting.quote(span)!r:.60}, not {span.quote!r:.60}"
    if any(not start <= end <= len(counting.text) for start, end in counting.fragments(span)):
        found = f"are reversed or outside the text of {len(counting.text)} characters"
    raise EAEError(
        f"{span.place}: {misfits[0]}: characters {offsets:.60} {found}. {len(misfits)} of "
        f"{len(spans)} spans do not fit. Was the text edited after it was annotated?"
    )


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
    """Editors strip a line's last spaces, and a quote cannot hold a line break."""
    return re.sub(r"\s", " ", normalize("NFC", quote.replace("\r\n", "\n"))).rstrip()


def _range(counting: Counting, id: str, span: TextBound) -> tuple[int, int]:
    fragments = sorted(counting.fragments(span))
    start, end = fragments[0]
    gaps = False
    for next_start, next_end in fragments[1:]:
        gaps = gaps or bool(counting.text[end:next_start].strip())
        end = max(end, next_end)
    with located(f"{span.place}: {id}"):
        if start == end or counting.text[start:end] == " ":
            raise EAEError(f"characters {start}-{end} hold no word")
        note(Rule.DISCONTINUOUS, f"{counting.text[start:end]!r:.60}", count=gaps)
    return start, end
