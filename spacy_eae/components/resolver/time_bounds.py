"""Where a time expression begins and ends, and whether it is one.

The tagger often marks only the core, as "Friday" in "a week on Friday". A date from that alone
would be wrong, so the words beside it that change its meaning are added.
"""

import re
from collections.abc import Iterable

from spacy.lang.en.stop_words import STOP_WORDS

from ...events.calendar_words import MONTH_PATTERN, WEEKDAY_PATTERN, WEEKDAYS
from .expressions import COUNT, CUE, DAY, KNOWN_ZONE, NEAR, YEAR
from .reading import Place, Text

WORDS_BESIDE = 8

_FEASTS = """black bloody good easter palm ash super cyber holy maundy shrove whit trinity advent
remembrance mothering giving selection bowl holiday"""
_BOUND = (
    "since|until|till|before|after|by|between|from|through|throughout|within|as of|as (?:early|soon"
    "|late) as|ahead of|prior to|up to|no later than|starting|beginning|(?:eve|anniversary|week) of"
)
_ABOUT = "about|around|circa|nearly|almost|roughly|approximately|some|over|(?:more|less) than"
_UNIT = "(?:day|week|fortnight|month|year|decade|century|centurie)s?"
_AGO = rf"(?:{COUNT}|few|several|many) {_UNIT} ago"
_OTHER = "(?:that|the (?:same|next|following|previous|prior|preceding))"
_NAMED = f"(?:{MONTH_PATTERN}|{WEEKDAY_PATTERN})"
_RANGE = "(?:[-–—/]|to|and|or|through|until)"
_HALF_DAY = r"[ap]\.?m\.?"
_DAY_BY_NAME = f"{WEEKDAY_PATTERN}|{NEAR}|morning|afternoon|evening|night"
# The end of a clause, or a word that is no noun. So the number before it counts nothing.
_NO_NOUN = r"(?:$|[^\w\s-]|(?:in|on|at|for|when|after|and|but|the|a|he|she|they|it|was|with)\b)"

# Each pair is the words to add, and the start of the times that they change.
_BEFORE = [
    (re.compile(rf"(?<!\S)(?:{words})$"), re.compile(start))
    for words, start in [
        # "since Monday"
        (f"(?:{_BOUND})(?: on| in| at least)?|(?:pre|post) -", ""),
        # "the year to March"
        (f"(?:{_UNIT}|quarter) (?:to|ended|ending)(?: on| in)?", ""),
        # "shortly after 2 a.m."
        ("shortly|just", r"(?:after|before) \d"),
        # "the day before yesterday"
        ("(?:the )?day", "before yesterday|after tomorrow"),
        # "last week, on Monday"
        (f"{CUE} (?:week|month|year)(?: ,)? (?:on|in)", f"{_NAMED}|{DAY} {MONTH_PATTERN}"),
        # "since early March"
        (f"(?:{_BOUND}|{CUE}) (?:the )?(?:early|late|mid(?: -)?|(?:end|start|middle) of)", ""),
        # "every Monday"
        (
            f"every|each|{_OTHER}|{CUE}|first|second|third|fourth|final|a",
            rf"{WEEKDAY_PATTERN}(?! ?'s)",
        ),
        # "that March"
        (f"every|each|{_OTHER}|{CUE}", rf"{MONTH_PATTERN}(?! ?'s| \d)|weekend"),
        # "the next week"
        ("the", "(?:last|next) "),
        # "Easter Monday"
        ("|".join(_FEASTS.split()), f"{WEEKDAY_PATTERN}|weekend"),
        # "ten years ago today"
        (f"(?:{_AGO})(?:(?: ,)? (?:on|in))?", f"{_NAMED}|{NEAR}|{CUE}|{DAY} {MONTH_PATTERN}"),
        # "a week on Friday"
        (f"(?<!for )(?<!to ){COUNT} (?:week|fortnight)s?(?: on)?", f"{WEEKDAY_PATTERN}|{NEAR}"),
        # "about two years ago"
        (f"{_ABOUT}|at least", rf"{YEAR}$|{MONTH_PATTERN}|.* ago\b"),
        # "twenty-five years ago"
        (rf"(?:{COUNT}|hundred|thousand|half|quarters?)(?: -| and| of| {_RANGE})?", r".* ago\b"),
        # "fiscal 2010"
        (f"fiscal(?: year)?|financial year|fy|winter(?: of)?|{YEAR} {_RANGE}", YEAR),
        # "2 a.m. last night"
        (rf"\d[\d:.]* ?{_HALF_DAY}(?: on)?", r".*night"),
        # "8:10 am"
        (r"\d[\d:.]*", rf"{_HALF_DAY} "),
        # "3 or 4 March"
        (f"{DAY} {_RANGE}", rf"{DAY} (?:of )?{MONTH_PATTERN}"),
        # "Monday, 3 March"
        (f"{WEEKDAY_PATTERN}(?: {_RANGE}| ,| the)?", f"{_NAMED}|{DAY} {MONTH_PATTERN}"),
    ]
]
# Each pair is the words to add, and the end of the times that they change.
_AFTER = [
    (re.compile(rf"(?:{words})(?!\S)"), re.compile(rf"(?:{end})$"))
    for words, end in [
        # "March 5 of that year"
        (f"(?:, )?(?:of |in )?(?:{_AGO}|(?:{_OTHER}|{CUE}) (?:week|month|year))", rf"{_NAMED}|\d"),
        # "March 5, two years later"
        (f"(?:, )?{COUNT} {_UNIT} (?:later|earlier)", rf"{_NAMED}|\d"),
        # "two weeks ago on Friday"
        (f"(?:on |in )?(?:(?:{CUE} )?{_NAMED}|{NEAR}|this (?:week|weekend|month))", "ago"),
        # "Monday the 19th"
        (rf"(?:, )?(?:the )?\d\d?(?:st|nd|rd|th)(?= ?(?:{_NO_NOUN}|of))(?: of)?", WEEKDAY_PATTERN),
        # "Monday, March 5"
        (f"(?:, )?(?:{MONTH_PATTERN} {DAY}|{DAY} {MONTH_PATTERN})", WEEKDAY_PATTERN),
        # "Friday week"
        (f"week|fortnight|(?:last|next)(?= ?{_NO_NOUN})", f"{WEEKDAY_PATTERN}|tomorrow"),
        # "the last week of March"
        (
            f"(?:in|of) (?:{MONTH_PATTERN}|{YEAR})",
            f"{CUE} (?:{WEEKDAY_PATTERN}|week|weekend|month)",
        ),
        # "May '98"
        (
            rf"(?:\. )?(?:, |of |in )?(?:{YEAR}|['‘’] ?\d\d)",
            rf"{MONTH_PATTERN}(?: ?\.)?(?: {DAY})?",
        ),
        # "5 Jan 19"
        (rf"(?:- )?\d\d(?= ?{_NO_NOUN})", rf"{DAY}[ -]*{MONTH_PATTERN}"),
        # "March 3 to 5"
        (rf"{_RANGE} (?:{_NAMED}|{YEAR}|{DAY}(?= ?{_NO_NOUN}))", rf"{_NAMED}|\d"),
        # "Monday (March 5)"
        (rf"\( [^()]*(?:{_NAMED}|\d/\d)[^()]* \)|, \d\d?/[\d/]+", _DAY_BY_NAME),
        # "last month or early this month"
        (
            rf"(?:or|and) (?:early |late )?(?:{CUE} (?:week|month|year)|{NEAR})",
            "week|month|year|day",
        ),
        # "2019-03-05"
        (r"- \d\d - \d\d", YEAR),
        # "1066 BC", and "9 a.m."
        (rf"bce?|b\.c\.|{_HALF_DAY}", r"\d"),
        # "1930 GMT"
        (f"hours|hrs|{KNOWN_ZONE}", r"\d\d:?\d\d"),
    ]
]
DETERMINERS = {"the", "a", "an", "its", "his", "her", "their", "'s"}


def widen_time(text: Text, time: Place) -> Place:
    """Add the words on either side that change what a time says."""
    words = text.words[time.sentence]
    if _is_in_feast(text, time):
        time = time._replace(first=time.first - 1)
    for _ in range(WORDS_BESIDE):
        own = " ".join(text.get_words(time))
        before = " ".join(words[max(time.first - WORDS_BESIDE, 0) : time.first])
        after = " ".join(words[time.last + 1 : time.last + 1 + WORDS_BESIDE])
        ends = (rule.match(after) for rule, end in _AFTER if end.search(own))
        starts = (rule.search(before) for rule, start in _BEFORE if start.match(own))
        if added := _count_words(ends):
            time = time._replace(last=time.last + added)
        elif added := _count_words(starts) or _is_the_weekday(words, time):
            time = time._replace(first=time.first - added)
        else:
            break
    return time


def is_name(text: Text, time: Place) -> bool:
    """Tell whether a time is a part of a name, as in "June Carter" and "the Sunday Times"."""
    words, word = ["", *text.words[time.sentence], ""], " ".join(text.get_words(time))
    before, after = words[time.first], words[time.last + 2]
    capitals = [*text.sentences[time.sentence].capitals, False]
    has_capital = capitals[time.first]
    capital_follows = capitals[time.last + 1] and not re.fullmatch(KNOWN_ZONE, after)
    if re.fullmatch(f"{DAY} {MONTH_PATTERN}|{MONTH_PATTERN} {DAY}", word):
        # "On 14 July Bridge", but for the start of a sentence: "On 14 July Russia struck".
        return capital_follows and time.first > 1
    if word == "today":
        return has_capital and before.isalnum()
    if word in WEEKDAYS:
        return capital_follows and before not in ("on", "early", "late")
    if not re.fullmatch(MONTH_PATTERN, word) or before in ("in", "during", "for"):
        return False
    # "The June election", but not "the March on Rome".
    is_modifier = after.isalpha() and after not in STOP_WORDS and not capital_follows
    return not (before in DETERMINERS and is_modifier)


def _count_words(matches: Iterable[re.Match[str] | None]) -> int:
    return max((len(match[0].split()) for match in matches if match), default=0)


def _is_the_weekday(words: list[str], time: Place) -> bool:
    """Tell "the Monday before" and "on the Monday" from "the Monday attack"."""
    after = "".join(words[time.last + 1 :][:1])
    is_noun = after.isalpha() and after not in STOP_WORDS | {"following", "prior", "preceding"}
    return words[time.first] in WEEKDAYS and words[: time.first][-1:] == ["the"] and not is_noun


def _is_in_feast(text: Text, time: Place) -> bool:
    """Tell "on Low Sunday" from "told Reuters Sunday", by the word before the capitals."""
    words, capitals = text.words[time.sentence], text.sentences[time.sentence].capitals
    start = time.first
    while start and capitals[start - 1] and words[start - 1] not in STOP_WORDS:
        start -= 1
    if words[time.first] not in WEEKDAYS or start == time.first:
        return False
    if start == 0:
        return time.first > 1 or words[0] not in ("early", "earlier", "late", "later")
    is_named = text.list_tags(time.sentence, "name")[time.first - 1] != "none"
    return words[start - 1] in ("on", "last", "next", "this") or not is_named
