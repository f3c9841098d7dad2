import calendar
from datetime import date as Day
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DATA, needs_data

from scripts.resolver.score_dates import count_verdicts
from spacy_eae.components.resolver.dates import resolve_date

# A Tuesday.
WRITTEN = "2012-03-06"


@pytest.mark.parametrize(
    "words, direction, date",
    [
        ("saturday", "past", "2012-03-03"),
        ("saturday", "future", "2012-03-10"),
        ("saturday", None, None),
        ("tuesday night", "past", WRITTEN),
        ("tuesday", "future", None),
        ("last tuesday", None, "2012-02-28"),
        ("next monday", None, "2012-03-12"),
        ("next friday", "future", None),
        ("thursday last week", "past", "2012-03-01"),
        ("9 a.m. on monday", "past", "2012-03-05"),
        ("earlier today", None, WRITTEN),
        ("last night", None, "2012-03-05"),
        ("tomorrow", None, "2012-03-07"),
        ("three days ago", "past", "2012-03-03"),
        ("two weeks ago", "past", "2012-02"),
        ("two years ago", "past", "2010"),
        ("this week", "past", "2012-03"),
        ("last week", "past", "2012"),
        ("last month", None, "2012-02"),
        ("late next year", None, "2013"),
        ("december", "past", "2011-12"),
        ("december", "future", "2012-12"),
        ("mid-march", None, "2012-03"),
        ("last march", None, "2011-03"),
        ("june last year", None, "2011-06"),
        ("feb. 29", "past", "2012-02-29"),
        ("the 4th of january", "future", "2013-01-04"),
        ("march 8", "past", None),
        ("friday, march 2", "past", "2012-03-02"),
        ("monday, march 2", "past", None),
        ("february 30", "past", None),
        ("2000 gmt on monday", "past", "2012-03-05"),
        ("1430 CET on Monday", "past", "2012-03-05"),
        ("9 p.m. Arizona time (0400 UTC) on Monday", "past", "2012-03-05"),
        ("wednesday", "past", None),
        ("last monday", "past", None),
        ("monday the 20th", "past", "2012-02-20"),
        ("the 19th of last month", "past", "2012-02-19"),
        ("today, 7 march", "past", "2012-03-07"),
        ("today, 9 march", "past", None),
        ("march 7", "past", "2012-03-07"),
        ("april 2", "past", None),
        ("this weekend", "past", "2012-03"),
        ("this december", "past", "2011-12"),
        ("this december", "future", "2012-12"),
        ("this december", None, None),
        ("twenty-five years ago", "past", "1987"),
        ("a decade ago this month", "past", "2002-03"),
        ("may '13", "past", "1913-05"),
        ("may '13", "future", "2013-05"),
        ("25/03/11", "past", "2011-03-25"),
    ],
)
def test_a_relative_time_needs_the_records_date(words, direction, date):
    assert resolve_date(words, WRITTEN, direction) == date
    assert resolve_date(words, None, direction) is None


@pytest.mark.parametrize(
    "words, date",
    [
        ("sept. 11, 2001", "2001-09-11"),
        ("5 may 1999", "1999-05-05"),
        ("march of 2003", "2003-03"),
        ("the summer of 1995", "1995"),
        ("25/03/2019", "2019-03-25"),
        ("2019-03-04", "2019-03-04"),
        ("Friday, March 5, 2010 at 9 a.m. EST", "2010-03-05"),
    ],
)
def test_a_whole_date_needs_none(words, date):
    assert resolve_date(words, None, None) == resolve_date(words, WRITTEN, "past") == date


@pytest.mark.parametrize(
    "words",
    [
        "since 2010",
        "until friday",
        "before monday",
        "2001 to 2003",
        "march 3-5",
        "march 31 – april 1, 2023",
        "black monday",
        "the 1990s",
        "that day",
        "the next day",
        "two days later",
        "every monday",
        "mondays",
        "the last year",
        "about two years ago",
        "a few days ago",
        "recently",
        "03/04/2019",
        "fiscal 2011",
        "9 p.m.",
        "at 1930",
        "around 2010",
        "the winter of 2010",
        "the last week of february",
        "the last month of 2011",
        "the first monday in march",
        "monday, march 5, 2010",
        "march 5, 2010 utc",
        "11 p.m. est monday (0400 utc tuesday)",
        "2 a.m. last night",
        "a week on friday",
        "two hundred years ago",
        "may, 25",
    ],
)
def test_a_bound_a_stretch_or_a_doubt_is_no_date(words):
    assert resolve_date(words, WRITTEN, "past") is None


def test_a_record_with_only_a_month_dates_no_day():
    assert resolve_date("yesterday", "2012-03", "past") is None
    assert resolve_date("last month", "2012-03", "past") == "2012-02"
    assert resolve_date("last month", "2012", "past") is None
    assert resolve_date("yesterday", "0001-01-01", "past") is None


DAYS = st.dates(Day(1950, 1, 1), Day(2040, 1, 1))
CLOCKS = ["9 a.m.", "10:30", "1930 GMT", "2015 hours", "6.45pm local time", "noon", "20:15 (CET)"]
WORDS = ["a", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]


@st.composite
def dated_expressions(draw):
    """Some words, the day of writing, and the past day that the words name."""
    today, count = draw(DAYS), draw(st.integers(1, 10))
    number = draw(st.sampled_from([count, WORDS[count - 1]]))
    kind = draw(st.sampled_from(["whole", "no year", "weekday", "days", "weeks", "years"]))
    if kind == "years":
        today = today.replace(day=min(today.day, 28))
        day = today.replace(year=today.year - count)
        forms = [f"{number} years ago today", f"{day.day} %B {number} years ago"]
    elif kind == "weeks":
        day = today - timedelta(weeks=count, days=1)
        forms = [f"{number} weeks ago yesterday"]
    elif kind == "days":
        day, forms = today - timedelta(count), [f"{number} days ago", f"%A, {number} days ago"]
    elif kind == "weekday":
        day, forms = today - timedelta(count % 6), ["%A", "%A morning", "late on %A"]
    elif kind == "no year":
        day = today - timedelta(draw(st.integers(0, 330)))
        forms = [f"%B {day.day}", f"{day.day} %b", f"%A, %B {day.day}", f"the {day.day}th of %B"]
    else:
        day = today - timedelta(draw(st.integers(0, 30_000)))
        forms = [f"%B {day.day}, %Y", f"%A {day.day} %B %Y", "%d-%b-%y", "%b. %d, '%y", "%Y-%m-%d"]
    words = day.strftime(draw(st.sampled_from(forms)))
    clock = draw(st.sampled_from(CLOCKS))
    frames = [words, f"{words} at {clock}", f"{clock} on {words}", f"around {clock}, {words}"]
    return draw(st.sampled_from(frames)), str(today), day


@settings(max_examples=500)
@given(dated_expressions())
def test_a_composed_expression_gives_its_day(case):
    words, written, day = case
    assert resolve_date(words, written, "past") == str(day)


@settings(max_examples=300)
@given(
    dated_expressions(), st.sampled_from(["since", "Carter", "eve", "or", "1st-round"]), st.data()
)
def test_one_word_that_is_not_accounted_for_gives_none(case, stray, data):
    words = case[0].split()
    words.insert(data.draw(st.integers(0, len(words))), stray)
    # A clock's zone may have any name.
    if f"{stray} local time" not in " ".join(words) and f"{stray} time" not in " ".join(words):
        assert resolve_date(" ".join(words), case[1], "past") is None


@given(DAYS, st.integers(1, 6), st.sampled_from(["%B %d", "%d %B %Y"]))
def test_a_weekday_that_contradicts_its_day_gives_none(day, shift, form):
    words = f"{calendar.day_name[(day.weekday() + shift) % 7]}, {day.strftime(form)}"
    assert resolve_date(words, str(day + timedelta(3)), "past") is None


@given(DAYS | st.sampled_from([Day(2024, 1, 1), Day(2024, 3, 1)]))
def test_a_record_that_is_a_day_behind_gives_no_other_date(day):
    written = str(day - timedelta(1))
    assert resolve_date(day.strftime("%B %d"), written, "past") == str(day)
    for form in ("%A", "%B"):
        assert str(day).startswith(resolve_date(day.strftime(form), written, "past") or "")


@needs_data
def test_at_most_two_of_200_real_expressions_get_a_wrong_date():
    verdicts = count_verdicts(Path(DATA, "labelled_news/articles.jsonl.gz"), 200, seed=0)
    assert verdicts["wrong"] + verdicts["unlabelled"] <= 2 and verdicts["right"] >= 120
