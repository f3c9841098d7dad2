"""The reader of a date that stands alone, as in a cell."""

import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_eae.errors import EAEError
from spacy_eae.events.dates import AmbiguousDate, find_order, has_time_of_day, read_date

TODAY = datetime.date.today()


@pytest.mark.parametrize(
    "cell",
    [
        "2019-03-04Z",
        "2019-03-04 5pm",
        "2019-03-04+01:00",
        "2019-03-04T23:30:00.123-08:00",
        "20190304T233000Z",
        "20190304233000",
        "Mon Mar 04 23:30:00 +0000 2019",
        "Mon, 4 Mar 2019 23:30:00 GMT",
        "Mon Mar 04 2019 23:30:00 GMT+0000 (Coordinated Universal Time)",
        "5:00 PM · Mar 4, 2019",
        "March 4th, 2019 at 5:00 p.m. EST",
        "10:30, 4 March 2019",
        "Mon, 03/04/2019 - 10:30",
        "43528.75",
    ],
)
def test_a_time_of_day_is_dropped(cell):
    assert read_date(cell) == "2019-03-04" and has_time_of_day(cell)


@pytest.mark.parametrize(
    "cell",
    [
        "the 4th of March, 2019",
        "04MAR2019",
        "2019 Mar 4",
        "2019_03_04",
        "Mon 4/3/19",
        43528,
        43528.0,
    ],
)
def test_other_spellings(cell):
    assert read_date(cell) == "2019-03-04" and not has_time_of_day(cell)


@pytest.mark.parametrize("cell", ["Mar-2019", "March '19", "3/2019", "2019/3", "March 2019 10:30"])
def test_a_month_gets_no_day(cell):
    assert read_date(cell) == "2019-03"


@pytest.mark.parametrize(
    "cell",
    [
        *("Q3 2019", "2019Q3", "2019-W11", "Spring 2019", "2019.5", "Mar-19", "14-15 March 2019"),
        *("2019-03-04 to 2019-03-06", "Friday, March 14, 2019", "30/02/2019", "17969", "99999"),
    ],
)
def test_what_is_no_one_date_is_refused(cell):
    with pytest.raises(EAEError, match="is not a date"):
        read_date(cell)


@given(st.dates(TODAY - datetime.timedelta(36_000), TODAY))
def test_a_year_of_two_digits_is_never_in_the_future(day):
    assert read_date(day.strftime("%d/%m/%y"), "DMY") == read_date(f"{day:%d-%b-%y}") == str(day)


def test_but_for_that_of_an_event():
    year = TODAY.year + 2
    assert read_date(f"25/03/{year % 100:02}", years_ahead=20) == f"{year}-03-25"


@settings(max_examples=300)
@given(
    st.dates(datetime.date(1990, 1, 1), datetime.date(2025, 1, 1)),
    st.sampled_from([("DMY", "%d/%m/"), ("MDY", "%m/%d/")]),
    st.sampled_from(["%Y", "%y"]),
    st.sampled_from(["/", ".", "-", " "]),
    st.sampled_from(
        ["{}", "%a {}", "%A, {} - 09:30", "{} 5pm", "09:30 {}", "{} (%a)", "{}T09:30Z"]
    ),
)
def test_every_form_obeys_the_order_or_is_refused(day, style, year, separator, frame):
    order, form = style
    cell = day.strftime(frame.format((form + year).replace("/", separator)))
    assert read_date(cell, order) == str(day) and find_order(cell) in (order, None)
    if find_order(cell) is None and day.day != day.month:
        with pytest.raises(AmbiguousDate):
            read_date(cell)
    else:
        assert read_date(cell) == str(day)
