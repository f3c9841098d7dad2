"""Dates as ISO text, no more exact than they were written: 2012-03-06, 2012-03 or 2012.

This is the one reader of a date that stands alone, as in a cell. A weekday and a time of day are
taken off first, and all that is left must be a date.
"""

import datetime
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal, NamedTuple
from unicodedata import normalize

from ..errors import EAEError
from .calendar_words import MONTH_PATTERN, WEEKDAY_PATTERN, number_month, number_weekday
from .spelling import to_plain_spelling

Order = Literal["DMY", "MDY"]
LONGEST_DATE = 80
# How far ahead the two-digit year of an event may lie. That of a document lies in the past.
YEARS_AHEAD = 20
EXCEL_EPOCH = datetime.date(1899, 12, 30)
# 1 January 1970. A smaller number could as well be a count of days by R, SAS or Stata.
FIRST_SERIAL = 25569

_ISO = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)
_ZONE = rf" ?(?:(?!{MONTH_PATTERN})[a-z][a-z_/]*+|[+-]\d\d?(?::?\d\d)?|[(\[][^)\]]*[)\]])"
_HALF_DAY = r" ?[ap]\.?m\b\.?"
_CLOCK = rf"(?<![\d:+])\d\d?(?::\d\d(?::\d\d(?:[.,]\d+)?)?|(?:\.\d\d)?(?={_HALF_DAY}))"
_TIME_OF_DAY = re.compile(
    rf"(?:\bat |(?<=\d)[t_])?(?:{_CLOCK}(?:{_HALF_DAY})?|noon|midnight)(?:{_ZONE}){{0,4}}"
    # Without a colon, it is told from a date only by coming after a whole one.
    rf"|(?<=\d{{4}}) \d\d?[.h]\d\d(?:\.\d\d)?$|(?<=^\d{{8}})[t ]?\d{{6}}(?:{_ZONE})?$"
    r"|(?<=^\d{4}-\d\d-\d\d)t\d\d(?:\d\d){0,2}z?$|(?<=\d) ?(?:z|utc|gmt|\+\d\d:?\d\d)$"
)
_WEEKDAY = re.compile(rf"\(?\b({WEEKDAY_PATTERN})\.?\)?")
_SERIAL = re.compile(r"(\d{5})(?:[.,](\d+))?")
# One digit after a dot is the fraction of a year.
_YEAR_FIRST = re.compile(r"(\d{4})(?:(?!\.\d$)[-/. ]+(\d\d?)(?:[-/. ]+(\d\d?))?|(\d\d)(\d\d))")
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+'?(\d{4}|\d\d)")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_GAP, _DAY = r"[-/., ]*", r"(?:the )?(?P<day>\d\d?)(?:st|nd|rd|th)?(?!\d)"
_MONTH, _YEAR = rf"(?P<month>{MONTH_PATTERN})(?: of)?", r"'?(?P<year>\d{4}|\d\d)"
_WITH_MONTH_NAME = [
    re.compile(_GAP.join(parts))
    for parts in [
        (_DAY, "(?:of )?", _MONTH, _YEAR),
        (_MONTH, _DAY, _YEAR),
        # "Mar-19" is a month to Excel, and a day to others.
        (_MONTH, r"'?(?P<year>\d{4}|(?<=')\d\d)"),
        (r"(?P<year>\d{4})", _MONTH, f"(?:{_DAY})?"),
    ]
]


class AmbiguousDate(EAEError):
    """This date could give its day first, or its month."""


class _Parts(NamedTuple):
    date: str
    weekday: int | None
    has_time: bool


def is_iso_date(value: Any) -> bool:
    """Tell whether a value is a day, a month or a year of the calendar, in our spelling."""
    if isinstance(value, str) and (match := _ISO.fullmatch(value)):
        with suppress(ValueError):
            year, month, day = (int(part or 1) for part in match.groups())
            return bool(datetime.date(year, month, day))
    return False


def read_date(value: Any, order: Order | None = None, years_ahead: int = 0) -> str:
    """Read a date in any usual spelling, and drop its time of day.

    order: That of day and month, for a date that does not show it.
    years_ahead: How far in the future a year of two digits, or a serial number, may lie.
    """
    readings = _list_readings(_to_text(value), _find_latest_day(years_ahead))
    if len(dates := set(readings.values())) == 1:
        return dates.pop()
    if not dates:
        raise EAEError(f"{value!r:.60} is not a date with a year. Write it as 2019-03-25.")
    if order is None:
        raise AmbiguousDate(
            f"the date {value!r} is ambiguous: its day could come first, or its month. Write "
            "dates as 2019-03-25."
        )
    return readings[order]


def find_order(value: Any) -> Order | None:
    """Tell the order of day and month, if a date such as 25/03/2019 or Tue 4/2/2019 shows it."""
    readings = _list_readings(_to_text(value), _find_latest_day(0))
    return next(iter(readings)) if len(readings) == 1 else None


def has_time_of_day(value: Any) -> bool:
    """Tell whether a date, as it was written, has more than `read_date` gives."""
    return _take_apart(_to_text(value)).has_time


def _to_text(value: Any) -> str:
    if isinstance(value, datetime.date):
        value = datetime.date.isoformat(value)
    plain = normalize("NFKC", to_plain_spelling(str(value))).lower().replace("’", "'")
    text = " ".join(re.sub(r"[‐–—−\\]|(?<=\d)_(?!\d\d:)", "-", plain).split()).removeprefix("on ")
    return text if len(text) <= LONGEST_DATE else ""


def _find_latest_day(years_ahead: int) -> datetime.date:
    # It is tomorrow already in some zones.
    return datetime.date.today() + datetime.timedelta(days=1 + 365 * years_ahead)


def _take_apart(text: str) -> _Parts:
    # pandas writes whole numbers so, in a column that has a gap.
    text = re.sub(r"^(\d+)\.0$", r"\1", text)
    if serial := _SERIAL.fullmatch(text):
        return _Parts(serial[1], None, bool(int(serial[2] or 0)))
    weekday = _WEEKDAY.search(text)
    dated = _WEEKDAY.sub(" ", text, count=1).strip(" ,")
    rest = _TIME_OF_DAY.sub(" ", dated, count=1)
    number = number_weekday(weekday[1]) if weekday else None
    return _Parts(" ".join(rest.replace(",", " ").split()).strip(" -|@·•."), number, rest != dated)


@lru_cache(maxsize=4096)
def _list_readings(text: str, latest: datetime.date) -> dict[Order | None, str]:
    """Give the dates that a text could be, by the order that each needs, or by None."""
    date, weekday, _ = _take_apart(text)
    readings: dict[Order | None, str]
    if match := _YEAR_LAST.fullmatch(date):
        first, second, year = (part.zfill(2) for part in match.groups())
        readings = {"DMY": f"{year}-{second}-{first}", "MDY": f"{year}-{first}-{second}"}
    else:
        readings = {None: _spell_year_first(date, latest)}
    whole = ((order, _add_century(date, latest)) for order, date in readings.items())
    return {order: date for order, date in whole if is_iso_date(date) and _falls_on(date, weekday)}


def _spell_year_first(text: str, latest: datetime.date) -> str:
    """Spell a date whose order is in no doubt, or give "" if the text is none."""
    if match := _YEAR_FIRST.fullmatch(text):
        return "-".join(part.zfill(2) for part in match.groups() if part)
    if match := _MONTH_AND_YEAR.fullmatch(text):
        return f"{match[2]}-{match[1]:0>2}"
    if _SERIAL.fullmatch(text) and FIRST_SERIAL <= int(text[:5]) <= (latest - EXCEL_EPOCH).days:
        return str(EXCEL_EPOCH + datetime.timedelta(days=int(text[:5])))
    for pattern in _WITH_MONTH_NAME:
        if match := pattern.fullmatch(text):
            month, day = number_month(match["month"]), match.groupdict().get("day")
            return f"{match['year']}-{month:02}" + (f"-{day:0>2}" if day else "")
    return text if _ISO.fullmatch(text) else ""


def _add_century(date: str, latest: datetime.date) -> str:
    if date[2:3] != "-":
        return date
    century = latest.year // 100
    return f"{century if date <= str(latest)[2:] else century - 1}{date}"


def _falls_on(date: str, weekday: int | None) -> bool:
    if weekday is None:
        return True
    return len(date) == 10 and datetime.date.fromisoformat(date).weekday() == weekday
