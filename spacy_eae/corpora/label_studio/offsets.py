"""Label Studio's offsets. Release 1.23 counts characters, and some count UTF-16 units."""

import re
from bisect import bisect_left

from ...errors import EAEError


class Offsets:
    """These read the offsets of one text."""

    def __init__(self, text: str) -> None:
        self.text = text
        wide = re.finditer("[\U00010000-\U0010ffff]", text)
        self._wide_units = [match.start() + before for before, match in enumerate(wide)]

    def read(self, start: int, end: int, quote: str | None) -> tuple[int, int]:
        """Give a span's characters, by the first way of counting that fits its quote."""
        converted = (at - bisect_left(self._wide_units, at) for at in (start, end))
        for first, last in ((start, end), converted):
            fits = quote is None or _plain(quote) == _plain(self.text[first:last])
            if fits and 0 <= first < last <= len(self.text):
                return first, last
        if quote is None:
            raise EAEError(f"the span {start}-{end} is empty or outside the text")
        raise EAEError(
            f"the span {start}-{end} is {self.text[start:end]!r:.60} in the text, not "
            f"{quote!r:.60}. Label it again."
        )


def _plain(words: str) -> str:
    """Drop whitespace, since Label Studio quotes a line break as a backslash and an n."""
    return "".join(words.replace("\\n", "").split())
