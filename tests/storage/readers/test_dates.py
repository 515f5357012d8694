import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from negfocus_storage.readers.dates import AMBIGUOUS, UNREADABLE, read_date

SPELLINGS = [
    "%Y-%m-%d",
    "%Y/%m/%d %H:%M",
    "%Y-%m-%dT23:30:00.123-05:00",
    "%Y%m%d",
    "%Y%m%dT101500Z",
    "%Y%m%d101500",
    "%a, %d %b %Y 00:30:00 +0900",
    "%a %b %d 10:15:00 +0000 %Y",
    "%A, %B %d, %Y",
    "%d\xa0%B %Y",
    "%d-%b-%Y",
    "%b. %d, %Y at 9:15 PM EST",
]
days = st.dates(datetime.date(1900, 1, 1), datetime.date(2099, 12, 31))


@given(days)
def test_usual_spellings_give_the_day_as_written(day):
    assert {read_date(day.strftime(spelling), None) for spelling in SPELLINGS} == {(day, None)}


@given(
    days,
    st.sampled_from("/.-"),
    st.sampled_from(["dmy", "mdy"]),
    st.sampled_from(["", " 10:15", ", 9:15 PM", " (Markets)"]),
)
def test_a_numeric_date_is_right_or_null_and_the_option_settles_it(day, mark, order, time):
    spelling = day.strftime(mark.join(("%d", "%m", "%Y") if order == "dmy" else ("%m", "%d", "%Y"))) + time
    ambiguous = day.day <= 12 and day.day != day.month
    assert read_date(spelling, None) == ((None, AMBIGUOUS) if ambiguous else (day, None))
    assert read_date(spelling, order) == (day, None)


@pytest.mark.parametrize(
    "spelling",
    [
        "March 4th, 2020",
        "1583316000",
        "1583316000000",
        "04-Mar-20",
        "2020-3-4",
        "Published on the 4th of March 2020 at 9am",
        "2020-Mar-04",
        "Mar 4, '20",
        "04MAR2020:10:15:00",
        "Wed, 04 Mar 20 10:00:00 GMT",
        "March 4, 2020 Wednesday, Late Edition",
        "Mar. 4 2020 9.15 pm",
    ],
)
def test_other_spellings(spelling):
    assert read_date(spelling, None) == (datetime.date(2020, 3, 4), None)


@pytest.mark.parametrize(
    "spelling", ["2020", "March 2020", "4 March", "2020-02-30", "yesterday", "43894", "13/13/2020"]
)
def test_a_missing_part_is_not_made_up(spelling):
    assert read_date(spelling, "dmy") == (None, UNREADABLE)


@pytest.mark.parametrize(
    "spelling",
    [
        "May contain 5 errors, 2021",
        "They march 12 miles in 2019",
        "Top 10 May 2021 releases",
        "version 1.13.2021",
        "4 Mar 65",
        "25/12/65",
        "4 March 10:15",
        "4 March 2020 to 9 March 2020",
        "0001-01-01T00:00:00Z",
        "9999-12-31",
    ],
)
def test_what_only_looks_like_a_date_is_null(spelling):
    assert read_date(spelling, None) == (None, UNREADABLE)


def test_a_short_year_that_may_come_first_is_not_guessed():
    assert read_date("20-03-04", None) == (None, AMBIGUOUS)
    assert read_date("20-03-04", "dmy") == (datetime.date(2004, 3, 20), None)


@pytest.mark.parametrize("spelling", [None, " ", "NaT", "null"])
def test_no_date_is_no_trouble(spelling):
    assert read_date(spelling, None) == (None, None)
