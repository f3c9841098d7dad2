"""The grammar of time expressions. One with a word that it does not know is not parsed at all."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...events.calendar_words import MONTH_PATTERN, WEEKDAY_PATTERN, number_month, number_weekday

LONGEST_EXPRESSION = 200

_ONES = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: n for n, word in enumerate(_ONES.split())} | {"a": 1}
_NUMBERS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_UNITS = {unit: (unit, 1) for unit in ("day", "week", "month", "year")}
_UNITS |= {"fortnight": ("week", 2), "decade": ("year", 10), "century": ("year", 100)}
_NEAR_DAYS = {"yesterday": -1, "last night": -1, "tomorrow": 1}
_NEAR_DAYS |= {"day before yesterday": -2, "day after tomorrow": 2}
_CUES = {"past": "last", "this past": "last", "this coming": "coming"}

COUNT = r"(?:\d{{1,3}}|(?:{})(?: (?:{}))?|{})".format(
    "|".join(_TENS.split()), "|".join(_ONES.split()[1:10]), "|".join(_NUMBERS)
)
YEAR = r"(?:1\d|20)\d\d"
CUE = "(?:this past|this coming|last|next|this|past|coming)"
DAY = r"\d\d?(?:st|nd|rd|th)?"
NEAR = "(?:today|tonight|this (?:morning|afternoon|evening)|{})".format("|".join(_NEAR_DAYS))
_ZONE_NAMES = """utc gmt ut z bst cet cest eet eest msk ist pkt sgt hkt jst kst aest aedt
acst acdt awst nzst nzdt sast wat wib brt et est edt ct cst cdt mt mst mdt pt pst pdt ast
adt hst akst akdt"""
KNOWN_ZONE = r"(?:{}|local time)(?: ?[+-]\d\d?(?::?\d\d)?)?".format("|".join(_ZONE_NAMES.split()))

_PART_OF_DAY = "(?:morning|afternoon|evening|night|lunchtime)"
_PART_OF_YEAR = (
    "spring|summer|autumn|fall|q[1-4]|(?:first|second) half|(?:first|second|third|fourth) quarter"
)
_NAMES_A_DAY = rf"{MONTH_PATTERN}|{WEEKDAY_PATTERN}|(?:{NEAR}|{CUE}|on|in|at|the|that)\b"
_ZONE = rf"(?:(?:(?!{_NAMES_A_DAY})[a-z]+ ){{1,3}}time|{KNOWN_ZONE}|local|eastern)\b"
_ABOUT = "(?:(?:about|around|approximately|roughly|exactly|(?:just|shortly) (?:after|before)) )"
_HOUR, _MILITARY = r"(?:[01]?\d|2[0-3])", r"(?:[01]\d|2[0-3])[0-5]\d"
_HALF_DAY = r" ?(?:[ap]m|o'clock)\b"
_CLOCKS = [
    rf"{_HOUR}(?:[:.][0-5]\d){{0,2}}{_HALF_DAY}",
    rf"{_HOUR}(?:[:.][0-5]\d){{1,2}}(?: ?(?:hours|hrs|h))?",
    "(?:12 )?(?:noon|midday)|dawn|dusk|sunrise|sunset",
    # Four digits are a year, unless what stands beside them fits only a clock.
    rf"{_MILITARY}(?: ?(?:hours|hrs|h)\b|(?= ?{_ZONE}))|0\d[0-5]\d",
    rf"{_MILITARY}(?= (?:on )?(?:(?:{CUE} )?{WEEKDAY_PATTERN}|{NEAR})(?: {_PART_OF_DAY})?$)",
]
_CUED, _MONTH = f"(?:(?P<cue>{CUE}) )?", f"(?P<month>{MONTH_PATTERN})"
_NO_UNIT = f"(?!{_HALF_DAY}| (?:{'|'.join(_UNITS)}))"
# The digits of "March 5, 2010 UTC" could be a year or a clock.
_NO_DOUBT = rf"(?![ \d]* (?:19|20)\d\d {_ZONE})"
# The first that matches is taken. The groups are named after the fields of an Expression.
_PARTS = [
    re.compile(rf"(?:{pattern})(?: |$)")
    for pattern in [
        r"(?P<numeric>\d{4}-\d\d-\d\d|\d\d?([/.-])\d\d?\2(?:\d{4}|\d\d))",
        rf"(?:at )?{_ABOUT}?(?:{'|'.join(_CLOCKS)})(?: ?{_ZONE})?|at {_ABOUT}?{_MILITARY}",
        # Not "about midnight", whose minutes are of two days.
        rf"(?:at )?(?:12 )?midnight(?: {_ZONE})?",
        f"(?:just |only |exactly )?(?P<ago>{COUNT} (?:{'|'.join(_UNITS)}))s? ago",
        f"{_CUED}(?P<day>{DAY})[ -]?(?:of )?{_MONTH}{_NO_DOUBT}"
        rf"(?:[ -](?P<short_year>\d\d){_NO_UNIT}|-(?P<year>{YEAR}))?",
        f"{_CUED}{_MONTH}(?:[ -]?(?:the )?(?P<day>{DAY}){_NO_UNIT})?{_NO_DOUBT}",
        r"(?P<day>\d\d?(?:st|nd|rd|th))",
        rf"(?:year )?(?P<year>{YEAR})|'(?P<short_year>\d\d)",
        f"(?P<near>{NEAR})",
        f"{_CUED}(?P<weekday>{WEEKDAY_PATTERN})",
        "(?P<period>(?:last|this|next) (?:week|month|year))",
        f"(?:over |at )?(?:the (?!last|next))?(?P<period>(?:{CUE} )?weekend)",
        f"(?P<part_of_year>{_PART_OF_YEAR})",
        f"(?:first|second|third) week (?:of|in)(?= {MONTH_PATTERN})",
        # "The next week" and "the Monday" are counted from another day.
        rf"the(?! (?:{CUE}|{WEEKDAY_PATTERN})\b)",
        # These narrow a time, or join its parts, and so leave its date as it is.
        f"on|in|of|during|early hours|early|earlier|late|later|mid|some ?time|{KNOWN_ZONE}",
        f"(?:at )?(?:the )?(?:{_PART_OF_DAY}|(?:beginning|start|middle|end) of)",
    ]
]
# It is an age or a count, as in "Brian May, 25" and "in March, 20 people".
_NUMBER_AFTER_MONTH = re.compile(rf"\b{MONTH_PATTERN}, \d\d?\b(?![:.]\d| ?[ap]\.?m)", re.IGNORECASE)


class Expression(NamedTuple):
    """An expression is what the words of a time say, before any is counted from a day.

    numeric: A date in figures, such as "25/03/2019".
    cue: The "last", "this", "next" or "coming" before a month or a weekday.
    near: The days from today, as -1 for "yesterday".
    period: A cue, or "", and one of "week", "weekend", "month" and "year".
    ago: A count, and one of "day", "week", "month" and "year".
    """

    numeric: str | None = None
    year: int | None = None
    short_year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    cue: str | None = None
    near: int | None = None
    period: tuple[str, str] | None = None
    ago: tuple[int, str] | None = None


def parse_expression(words: str) -> Expression | None:
    """Parse a time expression, or give None unless each of its words is accounted for."""
    if len(words) > LONGEST_EXPRESSION or _NUMBER_AFTER_MONTH.search(words):
        return None
    found: dict[str, str] = {}
    for part in _scan(text := _normalize(words)):
        if part is None:
            return None
        for name, value in part.items():
            # Two days are a stretch, or a doubt.
            if found.setdefault(name, value) != value:
                return None
    # The small hours of a night belong to the next day.
    if "night" in text and re.search(r"\d ?am\b|\b0\d[:.]?\d\d", text):
        return None
    return _interpret(found)


def find_years(words: str) -> set[str]:
    """Give the years that some words in lower case name."""
    return set(
        re.findall(rf"(?<![\d:])(?<!\bat )\b{YEAR}\b(?! ?(?:hours|hrs|{KNOWN_ZONE})\b)", words)
    )


def _normalize(words: str) -> str:
    text = words.lower().replace("’", "'").replace("‘", "'")
    text = re.sub(r"(?<![a-z])([ap])\.m\b", r"\1m", text)
    text = re.sub(r"'s\b|[,(){}\[\]]|(?<=[a-z])\.|(?<=[a-z]) ?- ?(?=[a-z])|(?<=mid) ?-", " ", text)
    return " ".join(text.split())


def _scan(text: str) -> Iterator[dict[str, str] | None]:
    """Yield the fields of each part in turn, or None where no part fits."""
    at = 0
    while at < len(text):
        if (match := next(filter(None, (part.match(text, at) for part in _PARTS)), None)) is None:
            yield None
            return
        yield {name: value for name, value in match.groupdict().items() if value}
        at = match.end()


def _interpret(found: dict[str, str]) -> Expression | None:
    names = found.keys()
    if "part_of_year" in names and names & {"month", "day", "weekday", "near"}:
        return None
    numbers = {
        name: int(found[name].rstrip("stndrh")) for name in names & {"year", "short_year", "day"}
    }
    period = ago = None
    if "period" in names:
        cue, _, unit = found["period"].rpartition(" ")
        period = _CUES.get(cue, cue), unit
    if "ago" in names:
        *count, unit = found["ago"].split()
        unit, times = _UNITS[unit]
        ago = times * sum(int(w) if w.isdecimal() else _NUMBERS[w] for w in count), unit
    return Expression(
        found.get("numeric"),
        numbers.get("year"),
        numbers.get("short_year"),
        number_month(found["month"]) if "month" in names else None,
        numbers.get("day"),
        number_weekday(found["weekday"]) if "weekday" in names else None,
        _CUES.get(found["cue"], found["cue"]) if "cue" in names else None,
        _NEAR_DAYS.get(found["near"], 0) if "near" in names else None,
        period,
        ago,
    )
