"""Whether a relative time is counted from the day of writing, or from another in the text."""

import re
from datetime import date

from ...events.calendar_words import MONTH_PATTERN
from .dates import ONE_WEEK, resolve_date
from .expressions import DAY, YEAR, find_years, parse_expression
from .reading import Place, Text

# How far back an opening quotation mark is looked for.
SENTENCES_IN_QUOTE = 5

_CALENDAR_DAY = re.compile(
    rf"\b(?:{DAY} (?:of )?{MONTH_PATTERN}|{MONTH_PATTERN}\.? {DAY}\b)(?: (?:, )?{YEAR})?"
)


def is_counted_from_writing(text: Text, time: Place, words: str, written: str) -> bool:
    """Tell whether nothing near a time suggests that it is counted from another day.

    words: The time's, as they are spelt.
    """
    if (parsed := parse_expression(words)) is None or parsed.year:
        return True
    if parsed.near is not None and parsed.day is None:
        # A speaker's "today" is the day of speaking, which in news is another one half the time.
        return not _is_quoted(text, time)
    if parsed.cue or parsed.period or parsed.ago or parsed.numeric or parsed.short_year is not None:
        return True
    last_sentence = text.words[time.sentence - 1] if time.sentence else []
    earlier = " ".join([*last_sentence, *text.words[time.sentence][: time.first]])
    if parsed.month:
        # "He left in 1999. In June he was arrested."
        return not find_years(earlier) - {written[:4]}
    # "On 3 May 2019 he fled. On Sunday police arrested him."
    return len(written) < 10 or all(
        _is_near(day, written) for day in _CALENDAR_DAY.findall(earlier)
    )


def _is_near(words: str, written: str) -> bool:
    days = filter(None, (resolve_date(words, written, side) for side in ("past", "future")))
    return any(
        abs(date.fromisoformat(day) - date.fromisoformat(written)) <= ONE_WEEK for day in days
    )


def _is_quoted(text: Text, time: Place) -> bool:
    """Tell whether the last quotation mark before a time, in its paragraph, opens a quote."""
    first = text.sentences[max(time.sentence - SENTENCES_IN_QUOTE, 0)].tokens[0]
    end = text.sentences[time.sentence].tokens[time.first]
    before = re.split(r"\n\s*\n", text.doc[first : end + 1].text)[-1]
    at = max(map(before.rfind, '"“”'))
    if at < 0 or before[at] != '"':
        return at >= 0 and before[at] == "“"
    return not before[at + 1].isspace() and before[at - 1 : at] in ("", *" \n([—")
