"""Dates as ISO text, no more exact than they were written: 2012-03-06, 2012-03 or 2012."""

import datetime
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal

from ..errors import EAEError
from .spelling import to_plain_spelling

Order = Literal["DMY", "MDY"]
LONGEST_DATE = 80
_ISO = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)
_TIME_OF_DAY = r"(?:,?[T ]+\d\d?:\d\d.*)?"
_YEAR_FIRST = re.compile(
    rf"(\d{{4}})(?:[-/. ]+(\d\d?)(?:[-/. ]+(\d\d?))?|(\d\d)(\d\d)){_TIME_OF_DAY}"
)
_YEAR_LAST = re.compile(rf"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{{4}}|\d\d){_TIME_OF_DAY}")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")


class AmbiguousDate(EAEError):
    """This date could give its day first, or its month."""


def is_iso_date(value: Any) -> bool:
    """Tell whether a value is a day, a month or a year of the calendar, in our spelling."""
    if isinstance(value, str) and (match := _ISO.fullmatch(value)):
        with suppress(ValueError):
            year, month, day = (int(part or 1) for part in match.groups())
            return bool(datetime.date(year, month, day))
    return False


def find_order(text: str) -> Order | None:
    """Tell the order of day and month, if a date such as 25/03/2019 shows it."""
    if match := _YEAR_LAST.fullmatch(text.strip()):
        first, second = int(match[1]), int(match[2])
        if min(first, second) <= 12 < max(first, second) <= 31:
            return "DMY" if first > 12 else "MDY"
    return None


def read_date(value: Any, order: Order | None = None) -> str:
    """Read a date in any usual spelling, and drop its time of day. The clock has no say.

    order: That of day and month, for a date that does not show it.
    """
    if isinstance(value, datetime.date):
        value = datetime.date.isoformat(value)
    text = to_plain_spelling(str(value)).strip()
    found = _spell_in_iso(" ".join(text.split()), order) if len(text) <= LONGEST_DATE else None
    if found is None or not is_iso_date(found):
        raise EAEError(f"{value!r:.60} is not a date with a year. Write it as 2019-03-25.")
    return found


@lru_cache(maxsize=4096)
def _spell_in_iso(text: str, order: Order | None) -> str | None:
    if is_iso_date(text):
        return text
    if match := _YEAR_FIRST.fullmatch(text):
        return "-".join(part.zfill(2) for part in match.groups() if part)
    if match := _MONTH_AND_YEAR.fullmatch(text):
        return f"{match[2]}-{match[1]:0>2}"
    if match := _YEAR_LAST.fullmatch(text):
        order = find_order(text) or order
        if order is None and int(match[1]) != int(match[2]) and int(match[1]) <= 12:
            raise AmbiguousDate(
                f"the date {text!r} is ambiguous: its day could come first, or its month. Write "
                "dates as 2019-03-25."
            )
    elif not re.search(r"\d{4}|\d[-/ ]+[^\W\d]+[-/ ]+\d\d", text) or text.isdecimal():
        return None
    return parse_calendar_date(text, order)


@lru_cache(maxsize=4096)
def parse_calendar_date(text: str, order: Order | None = None, year: int = 0) -> str | None:
    """Read English words or numbers with dateparser. year: For a date that gives none."""
    # Only now, since importing it takes a third of a second.
    from dateparser.date import DateDataParser

    settings: Any = {
        "PARSERS": ["absolute-time"],
        "REQUIRE_PARTS": ["month"] if year else ["month", "year"],
        "RELATIVE_BASE": datetime.datetime(year or 2000, 1, 1),
        "DATE_ORDER": order or "DMY",
    }
    found = DateDataParser(["en"], settings=settings).get_date_data(text)
    if found["date_obj"] is None:
        return None
    return found["date_obj"].date().isoformat()[: 7 if found["period"] == "month" else 10]
