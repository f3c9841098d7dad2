"""The date that a time expression gives, no more exact than its words are.

An expression names a stretch of days, such as "last year", and picks among them by its month, day
and weekday. Its date is what all the days that are left have in common.
"""

from datetime import date, timedelta
from typing import Literal

from dateutil.relativedelta import relativedelta

from ...events.dates import YEARS_AHEAD, read_date
from .expressions import Expression, parse_expression

Direction = Literal["past", "future"] | None
Days = list[date]
ONE_DAY, ONE_WEEK = timedelta(days=1), timedelta(weeks=1)
SATURDAY, SUNDAY = 5, 6
# A date this near, on the wrong side of the text's, is more likely a slip than a year away.
SLIP = timedelta(days=31)

_STEPS = {"last": -1, "this": 0, "next": 1}
_DIRECTIONS: dict[str | None, Direction] = {"last": "past", "next": "future", "coming": "future"}


def resolve_date(words: str, written: str | None, direction: Direction) -> str | None:
    """Give the date of a time expression, or None if it has none beyond doubt.

    words: With any "since" or "until" before them.
    written: The date of the text, from which alone a relative time is counted.
    direction: On which side of that date the event lies, if that is known.
    """
    if (time := parse_expression(words)) is None:
        return None
    try:
        # A text that is dated by its month must give one answer from either end of that.
        todays = [None] if written is None else _find_ends(written)
        found = {_find_shared(_list_days(time, today, direction)) for today in todays}
    except (ValueError, OverflowError):
        # No such day, or one outside the calendar's range.
        return None
    return found.pop() if len(found) == 1 else None


def has_come(day: str, written: str) -> bool:
    """Tell whether a date can have begun by the text's own day, which may follow the record's."""
    return _find_ends(day)[0] - _find_ends(written)[-1] <= ONE_DAY


def _list_days(time: Expression, today: date | None, direction: Direction) -> Days:
    """List the days on which the event could lie. It is empty if the words do not tell."""
    relative = time.near is not None or time.period or time.ago
    if time.weekday is not None and time.month and time.day is None:
        return []
    if time.numeric or time.year or time.short_year is not None:
        if time.cue and time.weekday is None:
            return []
        days = _narrow(_list_stated_days(time, today, direction), time)
        if relative:
            counted = set(_count_from(today, time, direction) if today else ())
            # "The last week of 2019" is not last week.
            return days if len(days) == 1 and days[0] in counted else []
        return days
    if today is None:
        return []
    if relative:
        return _narrow(_count_from(today, time, direction), time)
    direction = _DIRECTIONS.get(time.cue, direction)
    if time.month:
        return _narrow(_list_period(_choose_year(time, today, direction), "year"), time)
    if time.day is not None:
        month = [today + _sign(direction) * n * ONE_DAY for n in range(-1, 27)]
        return _narrow(month, time) if direction and time.weekday is not None else []
    return [] if time.weekday is None else _choose_weekday(time, today, direction)


def _list_stated_days(time: Expression, today: date | None, direction: Direction) -> Days:
    """List the days of a year or a date that is given in figures."""
    if sum(part is not None for part in (time.numeric, time.year, time.short_year)) > 1:
        return []
    if numeric := time.numeric:
        if not (numeric[:4].isdecimal() or numeric[-4:].isdecimal()):
            numeric = f"{numeric[:-2]}{_add_century(int(numeric[-2:]), today, direction)}"
        return [date.fromisoformat(read_date(numeric))]
    if time.weekday is not None and not time.month:
        return []
    year = time.year or _add_century(time.short_year or 0, today, direction)
    return _list_period(date(year, 1, 1), "year")


def _add_century(digits: int, today: date | None, direction: Direction) -> int:
    if today is None:
        raise ValueError("the century is unknown")
    latest = (today + ONE_DAY).year + (0 if direction == "past" else YEARS_AHEAD)
    year = latest - (latest - digits) % 100
    if direction == "future" and year < today.year:
        raise ValueError("that year is over")
    return year


def _narrow(days: Days, time: Expression) -> Days:
    """Keep the days that have the expression's month, day and weekday."""
    if time.day is not None and not time.month and len(days) > 31:
        return []
    return [
        day
        for day in days
        if time.month in (None, day.month)
        and time.day in (None, day.day)
        and time.weekday in (None, day.weekday())
    ]


def _count_from(today: date, time: Expression, direction: Direction) -> Days:
    """List the days that "yesterday", "last week" or "ago" names."""
    # "The last Friday of this month" and "the last week of March" are not counted from today.
    if time.cue or (time.period and time.near is not None):
        return []
    if time.period and time.period[1].startswith("week") and time.month and time.day is None:
        return []
    if time.near is not None:
        # A date or a weekday beside "today" tells the text's day, which may not be the record's.
        slack = int(not time.ago and (time.day is not None or time.weekday is not None))
        days = [today + (time.near + n) * ONE_DAY for n in range(-slack, slack + 1)]
    elif time.period:
        days = _list_near_period(*time.period, today, None if time.ago else direction)
    else:
        return _count_back(today, time)
    if time.ago is None:
        return days
    if time.period and time.period[0] != "this":
        return []
    step = _make_step(*time.ago)
    # No day is a month before 31 March.
    return [day - step for day in days if day - step + step == day]


def _count_back(today: date, time: Expression) -> Days:
    count, unit = time.ago or (0, "day")
    day = today - _make_step(count, unit)
    if unit != "week":
        return _list_period(day, unit)
    near = [day + n * ONE_DAY for n in range(-3, 4)]
    # A weekday must be both the nearest, and of that week.
    return near if time.weekday is None else [d for d in _list_period(day, unit) if d in near]


def _list_near_period(cue: str, unit: str, today: date, direction: Direction) -> Days:
    if unit == "weekend":
        return _choose_weekend(cue, today, direction)
    days = _list_period(today + _make_step(_STEPS[cue], unit), unit)
    if unit == "week" and today.weekday() == SUNDAY:
        # To some, a week has just begun.
        days += [day + ONE_WEEK for day in days]
    if cue == "this" and unit == "week" and direction:
        return [day for day in days if (day - today).days * _sign(direction) >= -1]
    return days


def _choose_weekend(cue: str, today: date, direction: Direction) -> Days:
    saturday = today + (SATURDAY - today.weekday()) * ONE_DAY
    is_weekend, direction = saturday <= today, _DIRECTIONS.get(cue, direction)
    if cue == "next":
        weeks = [1] if is_weekend else [0, 1]
    elif cue == "last":
        weeks = [-1]
    elif is_weekend:
        weeks = [0, 1] if direction == "future" else [0]
    elif direction == "past":
        # In the text's own zone, a Friday may be over.
        weeks = [-1, 0] if saturday == today + ONE_DAY else [-1]
    else:
        weeks = [0] if direction else [-1, 0]
    return [saturday + week * ONE_WEEK + n * ONE_DAY for week in weeks for n in (0, 1)]


def _choose_year(time: Expression, today: date, direction: Direction) -> date:
    """Give the start of the year with the nearest such day or month on the event's side."""

    def measure(year: int) -> timedelta:
        first = date(year, time.month or 1, 1)
        if time.day is not None:
            return first + (time.day - 1) * ONE_DAY - today
        return min((day - today for day in _list_period(first, "month")), key=abs)

    year = min(range(today.year - 1, today.year + 2), key=lambda year: abs(measure(year)))
    ahead, is_cued = measure(year), time.cue in _DIRECTIONS and time.weekday is None
    if time.cue == "this" and time.weekday is None and year != today.year:
        # "This January", in December, is the near one only if the tense says so.
        if not direction:
            raise ValueError("it could be of either year")
        year = year if ahead.days * _sign(direction) > 0 else today.year
    elif is_cued:
        year += _sign(direction) * (ahead.days * _sign(direction) <= 0)
    elif time.cue == "this" or abs(ahead) <= (ONE_DAY if time.day else timedelta(0)):
        pass
    elif not direction or (ahead.days * _sign(direction) < 0 and abs(ahead) <= SLIP):
        raise ValueError("it could be of either year")
    elif ahead.days * _sign(direction) < 0:
        year += _sign(direction)
    return date(year, 1, 1)


def _choose_weekday(time: Expression, today: date, direction: Direction) -> Days:
    """Give the nearest such weekday on the event's side. News calls today by its weekday too."""
    if direction is None:
        return []
    is_cued = time.cue in _DIRECTIONS
    (found,) = _narrow([today + _sign(direction) * (n + is_cued) * ONE_DAY for n in range(7)], time)
    if direction == "past":
        # Six days back is also tomorrow, which may be the text's own day. And yesterday is seldom
        # called "last".
        return [] if (today - found).days == (1 if is_cued else 6) else [found]
    # "Next Friday" on a Monday, and "will meet on Monday" on a Monday, have two readings.
    is_this_week = found in _list_period(today, "week")
    return [] if found == today or (time.cue == "next" and is_this_week) else [found]


def _list_period(day: date, unit: str) -> Days:
    """List the days of the day, the week, the month or the year that holds a day."""
    back = {"day": 0, "week": day.weekday(), "month": day.day - 1}
    first = day.replace(month=1, day=1) if unit == "year" else day - back[unit] * ONE_DAY
    return [first + n * ONE_DAY for n in range((first + _make_step(1, unit) - first).days)]


def _make_step(count: int, unit: str) -> relativedelta:
    return relativedelta(**{f"{unit}s": count})  # type: ignore[arg-type]


def _sign(direction: Direction) -> int:
    return -1 if direction == "past" else 1


def _find_ends(iso: str) -> Days:
    """Give the first and the last day of a year, a month or a day."""
    first = date.fromisoformat(f"{iso}-01-01"[:10])
    if len(iso) == 10:
        return [first]
    return [first, first + relativedelta(month=first.month if len(iso) == 7 else 12, day=31)]


def _find_shared(days: Days) -> str | None:
    """Give the day, the month or the year that holds all the days."""
    first, last = (str(end(days, default="")) for end in (min, max))
    return next((first[:n] for n in (10, 7, 4) if first and first[:n] == last[:n]), None)
