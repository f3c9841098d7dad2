import pytest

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
    ],
)
def test_a_bound_a_stretch_or_a_doubt_is_no_date(words):
    assert resolve_date(words, WRITTEN, "past") is None


def test_a_record_with_only_a_month_dates_no_day():
    assert resolve_date("yesterday", "2012-03", "past") is None
    assert resolve_date("last month", "2012-03", "past") == "2012-02"
    assert resolve_date("last month", "2012", "past") is None
    assert resolve_date("yesterday", "0001-01-01", "past") is None
