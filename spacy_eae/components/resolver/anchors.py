"""Whether a relative time is counted from the day of writing, or from another in the text."""

import re
from datetime import date, timedelta

from ...events.calendar_words import MONTH_PATTERN
from .dates import ONE_WEEK, SLIP, resolve_date
from .expressions import DAY, YEAR, find_years, parse_expression
from .reading import Place, Text

# How far back an opening quotation mark is looked for.
SENTENCES_IN_QUOTE = 5

_CALENDAR_DAY = re.compile(
    rf"\b(?:{DAY} (?:of )?{MONTH_PATTERN}|{MONTH_PATTERN}\.? {DAY}\b)(?: (?:, )?{YEAR})?"
)
_MONTH_AND_YEAR = re.compile(rf"\b{MONTH_PATTERN}[\d ,.]* {YEAR}")
_OTHER_YEAR = re.compile(r"\b(?:last year(?! ?')|years? ago)\b")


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
    own = text.words[time.sentence]
    last_sentence = text.words[time.sentence - 1] if time.sentence else []
    earlier, later = " ".join([*last_sentence, *own[: time.first]]), " ".join(own[time.last + 1 :])
    if not parsed.month:
        # "On 3 May 2019 he fled. On Sunday police arrested him."
        return all(_is_near(day, written, ONE_WEEK) for day in _CALENDAR_DAY.findall(earlier))
    if parsed.day and own[: time.first][-1:] == ["the"] and later[:1].isalpha():
        # "The July 7 bombings" keep that name for years.
        return _is_near(words, written, SLIP)
    # "He left in 1999. In June he was arrested", and "held in June and convicted in August 2015".
    years = find_years(" ".join([earlier, *_MONTH_AND_YEAR.findall(later)])) - {written[:4]}
    return not years and not _OTHER_YEAR.search(f"{earlier} {later}")


def _is_near(words: str, written: str, reach: timedelta) -> bool:
    days = filter(None, (resolve_date(words, written, side) for side in ("past", "future")))
    return len(written) == 10 and any(
        abs(date.fromisoformat(day) - date.fromisoformat(written)) <= reach for day in days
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
