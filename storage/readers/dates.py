"""Dates as people spell them. One that has two readings is not guessed."""

import datetime
import re
from contextlib import suppress

AMBIGUOUS = "Dates such as 03/04/2020 have two readings and were left null. Settle it with --date-order dmy or mdy."
UNREADABLE = "Dates that are incomplete or in an unknown spelling were left null. --date-field names another field."

_LONGEST = 100
_NO_DATE = frozenset({"", "-", "n/a", "na", "nan", "nat", "none", "null"})
_YEAR_FIRST = re.compile(r"(?<![\d:])(\d{4}) ?([-/. ]) ?(\d\d?) ?\2 ?(\d\d?)(?![\d:])")
_YEAR_LAST = re.compile(r"(?<![\d:])(\d\d?) ?([-/. ]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?![\d:])")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:\.0|[T ]?\d{4}(?:\d\d)?(?:Z|[+-][\d:]+)?|T.*)?")
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}){0,3}(?:\.\d+)?")  # seconds, then milli-, micro- or nanoseconds
_MONTH = re.compile(
    r"(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|(?:nov|dec)(?:ember)?)(?![a-z])",
    re.IGNORECASE,
)


def read_date(spelling: str | None, order: str | None) -> tuple[datetime.date | None, str | None]:
    """The day as written, in its own time zone; or none, with a warning if something was written."""
    spelling = " ".join((spelling or "").split())
    if spelling.lower() in _NO_DATE:
        return None, None
    try:
        readings = _readings(spelling, order) if len(spelling) <= _LONGEST else []
    except (ValueError, OverflowError, ArithmeticError):
        readings = []
    if len(readings) == 1:
        return readings[0], None
    return None, AMBIGUOUS if readings else UNREADABLE


def _readings(spelling: str, order: str | None) -> list[datetime.date]:
    if _MONTH.search(spelling):
        return _with_month_name(spelling)
    if match := _YEAR_FIRST.search(spelling):
        return [datetime.date(int(match[1]), int(match[3]), int(match[4]))]
    if match := _YEAR_LAST.search(spelling):
        readings = _year_last(int(match[1]), int(match[3]), match[4], order)
        if order is None and match[2] == "-" and len(match[4]) == len(match[1]) == 2 and match[1] != match[4]:
            with suppress(ValueError):  # 20-03-04 may also have its year first
                readings.append(datetime.datetime.strptime(match[0], "%y-%m-%d").date())
        return readings
    if match := _COMPACT.fullmatch(spelling):
        return [datetime.date(*map(int, match.groups()))]
    if match := _UNIX_TIME.fullmatch(spelling):
        return [datetime.datetime.fromtimestamp(int(match[1]), datetime.UTC).date()]
    return []


def _year_last(first: int, second: int, digits: str, order: str | None) -> list[datetime.date]:
    year = datetime.datetime.strptime(digits, "%Y" if len(digits) == 4 else "%y").year
    day_first = first > 12 or first == second or (order == "dmy" and second <= 12)
    if day_first:
        return [datetime.date(year, second, first)]
    if second > 12 or order == "mdy":
        return [datetime.date(year, first, second)]
    return [datetime.date(year, second, first), datetime.date(year, first, second)]


def _with_month_name(spelling: str) -> list[datetime.date]:
    from dateutil import parser

    # dateutil fills a missing part from its default, which shows when two defaults give two days.
    first, second = (
        parser.parse(spelling, default=default, ignoretz=True, fuzzy=True).date()
        for default in (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 3))
    )
    return [first] if first == second else []
