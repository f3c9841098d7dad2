"""The date that a time expression gives, no more exact than its words are."""

import datetime
import re
from typing import Literal

from dateutil.relativedelta import relativedelta, weekday

from ...events.dates import find_order, is_iso_date, parse_calendar_date, read_date

Direction = Literal["past", "future"] | None
DAY, MONTH, YEAR = 10, 7, 4

WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_WEEKDAY = re.compile(rf"\b(?:(last|next|this|past|coming) )?({'|'.join(WEEKDAYS)})\b")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?\b(?!:| ?[ap]\.?m)"
_CALENDAR = re.compile(
    rf"\b(?:(last|next|this|past|coming) )?({_DAY} (?:of )?{_MONTH}|{_MONTH}(?: (?:the )?{_DAY})?)"
)
_YEAR = re.compile(r"(?<![\d:])\b(1\d\d\d|20\d\d)\b(?! ?(?:gmt|utc|hours|hrs|local|[a-z][sd]?t\b))")
_NUMERIC = re.compile(r"\b(?:\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4})\b")
_NEAR_DAY = re.compile(
    r"\b(?:today|tonight|this (?:morning|afternoon|evening)|(yesterday|last night)|(tomorrow))\b"
)
_NEAR_PERIOD = re.compile(r"\b(last|this|next) (week|month|year)(?:end)?\b")
_AGO = re.compile(r"(?:just |only |exactly )?((?:\d{1,3}|[a-z]+) (day|week|month|year)s? ago)")
# These tell of a stretch, a bound or a habit, name a feast, or count from another day.
_NO_ONE_DATE = re.compile(
    r"\b(?:since|until|till|before|after|by|between|from|through|within|to|and|or|every|each|that"
    r"|black|bloody|good|easter|palm|ash|super"
    r"|same|following|previous|prior|fiscal|financial|eve|bce?|anniversary|the (?:last|next|past)"
    r"|(?:days?|weeks?|months?|years?) (?:later|earlier))\b|\d ?[-–—/] ?\d"
)
_STEPS = {"last": -1, "this": 0, "next": 1}
_DIRECTIONS: dict[str, Direction] = {
    **dict.fromkeys(["last", "past"], "past"),
    **dict.fromkeys(["next", "coming"], "future"),
}


def resolve_date(words: str, written: str | None, direction: Direction) -> str | None:
    """Give the date of a time expression, or None if it has none beyond doubt.

    words: In lower case, with any "since" or "until" before them.
    written: The date of the text, from which alone a relative time is counted.
    direction: On which side of that date the event lies, if that is known.
    """
    words = " ".join(re.sub(r"[,()]|(?<=[a-z]{3})\.|(?<=[a-z]) ?- ?", " ", words).split())
    try:
        return _resolve(words, written, direction)
    except (ValueError, OverflowError):
        # No such day, or one outside the calendar's range.
        return None


def _resolve(words: str, written: str | None, direction: Direction) -> str | None:
    if _NO_ONE_DATE.search(_NUMERIC.sub("", words)):
        return None
    if len(_CALENDAR.findall(words)) > 1 or len(find_years(words)) > 1:
        return None
    if numeric := _NUMERIC.search(words):
        return read_date(numeric[0], find_order(numeric[0]))
    calendar, year = _CALENDAR.search(words), _YEAR.search(words)
    if year:
        return parse_calendar_date(f"{calendar[2]} {year[1]}") if calendar else year[1]
    if written is None:
        return None
    today = datetime.date.fromisoformat(f"{written}-01-01"[:DAY])
    period, day = _NEAR_PERIOD.search(words), _WEEKDAY.search(words)
    if calendar:
        if period and period[2] == "year":
            return parse_calendar_date(calendar[2], year=today.year + _STEPS[period[1]])
        found = _choose_year(calendar[2], calendar[1], written, direction)
        if found and day and len(found) == DAY:
            fits = WEEKDAYS[datetime.date.fromisoformat(found).weekday()] == day[2]
            return found if fits else None
        return found
    if period and period[2] != "week":
        step = relativedelta(months=_STEPS[period[1]] * (12 if period[2] == "year" else 1))
        return _cut(today + step, YEAR if period[2] == "year" else MONTH, written)
    if ago := _AGO.fullmatch(words):
        return _count_back(ago[1], ago[2], today, written)
    if len(written) < DAY:
        return None
    if near := _NEAR_DAY.search(words):
        return str(today + relativedelta(days=bool(near[2]) - bool(near[1])))
    if period:
        monday = today + relativedelta(weeks=_STEPS[period[1]], days=-today.weekday())
        if day:
            return str(monday + relativedelta(weekday=WEEKDAYS.index(day[2])))
        last = monday + relativedelta(days=6)
        return _find_shared(monday, min(last, today) if direction == "past" else last)
    return _choose_week(day[2], day[1], today, direction) if day else None


def _choose_year(words: str, cue: str | None, written: str, direction: Direction) -> str | None:
    """Give the nearest such day or month on the event's side of the text's date."""
    if len(written) < MONTH:
        return None
    years = range(int(written[:YEAR]) - 1, int(written[:YEAR]) + 2)
    dates = [parse_calendar_date(words, year=year) or "" for year in years]
    # dateparser moves February 29 to a year that has it.
    before, same, after = (
        date if is_iso_date(date) and int(date[:YEAR]) == year else None
        for date, year in zip(dates, years, strict=True)
    )
    if same is None or cue == "this":
        return same
    now, then = written[: len(same)], same[: len(written)]
    direction = _DIRECTIONS.get(cue or "", direction)
    if then == now and cue is None:
        return same
    if direction is None:
        return None
    if then != now and (then < now) == (direction == "past"):
        return same
    # A few days on the wrong side are more likely a slip than a year away.
    return (
        None
        if cue is None and then[:MONTH] == now[:MONTH]
        else before
        if direction == "past"
        else after
    )


def _choose_week(
    name: str, cue: str | None, today: datetime.date, direction: Direction
) -> str | None:
    """Give the nearest such weekday on the event's side. News calls today by its weekday too."""
    direction = _DIRECTIONS.get(cue or "", direction)
    if direction is None:
        return None
    sign = -1 if direction == "past" else 1
    start = today + relativedelta(days=sign if cue in _DIRECTIONS else 0)
    found = start + relativedelta(weekday=weekday(WEEKDAYS.index(name), sign))
    # "Next Friday" on a Monday, and "will meet on Monday" on a Monday, have two readings.
    this_week = found.isocalendar()[:2] == today.isocalendar()[:2]
    if direction == "future" and (found == today or (cue == "next" and this_week)):
        return None
    return str(found)


def _count_back(words: str, unit: str, today: datetime.date, written: str) -> str | None:
    from dateparser.date import DateDataParser

    base = datetime.datetime.combine(today, datetime.time())
    parser = DateDataParser(["en"], settings={"RELATIVE_BASE": base, "PARSERS": ["relative-time"]})
    if (found := parser.get_date_data(words)["date_obj"]) is None:
        return None
    if unit != "week":
        return _cut(found.date(), {"day": DAY, "month": MONTH, "year": YEAR}[unit], written)
    slack = relativedelta(days=3)
    return _find_shared(found.date() - slack, found.date() + slack) if len(written) == DAY else None


def _cut(date: datetime.date, length: int, written: str) -> str | None:
    return str(date)[:length] if length <= len(written) else None


def _find_shared(first: datetime.date, last: datetime.date) -> str | None:
    """Give the month that holds both days, or else the year."""
    return next((str(first)[:n] for n in (MONTH, YEAR) if str(first)[:n] == str(last)[:n]), None)


def find_years(words: str) -> set[str]:
    """Give the years that some words in lower case name."""
    return set(_YEAR.findall(words))


def names_a_month(words: str) -> bool:
    """Tell whether some words in lower case name a month, with no "last" or "next" before it."""
    return bool((calendar := _CALENDAR.search(words)) and not calendar[1])
