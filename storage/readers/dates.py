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
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|(?:nov|dec)(?:ember)?)"
)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_NAMED = {
    "month": rf"(?<![a-z])(?P<month>{MONTH})(?![a-z])",
    "day": r"(?<![\d:])(?P<day>\d\d?)(?:st|nd|rd|th)?(?!\d|:\d)",
    "year": r"(?<!\d)(?P<year>\d{4})(?!\d)",
    "short": r"'?(?P<year>\d\d)(?![\d:]|\.\d| ?[ap]\.?m)",
    "time": r"(?:at )?\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?(?: [a-z]{3,4}| [+-]\d{4})?",
    "gap": r"[ ,./-]{0,3}",
}
_WITH_MONTH_NAME = [
    re.compile(pattern.format_map(_NAMED), re.IGNORECASE)
    for pattern in (
        "{day}(?: of)?{gap}{month}{gap}{year}",
        "{month}{gap}(?:the )?{day}{gap}(?:{time}{gap})?{year}",
        "{year}{gap}{month}{gap}{day}",
        "{day}{gap}{month}{gap}{short}",
        "{month}{gap}{day}{gap}{short}",
    )
]
# A date has a label, a weekday or a time beside it. Any other word in lower case makes it part of a sentence.
_WORD_BESIDE = re.compile(r"\b([a-z]+) (?=\0)|\0 ([a-z]+)\b")
_DATE_WORD = re.compile(
    r"on|at|the|by|in|of|published|updated|posted|modified|dated?|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|[ap]m"
    r"|gmt|utc|[a-z]{1,2}[sd]t|[ecmp]t"
)
_YEARS = range(1600, 2200)  # outside lie the values that stand for "unknown", such as 0001-01-01 and 9999-12-31


def read_date(spelling: str | None, order: str | None) -> tuple[datetime.date | None, str | None]:
    """The day as written, in its own time zone; or none, with a warning if something was written."""
    spelling = " ".join((spelling or "").split())
    if spelling.lower() in _NO_DATE:
        return None, None
    try:
        readings = _readings(spelling, order) if len(spelling) <= _LONGEST else []
    except (ValueError, OverflowError, ArithmeticError):
        readings = []
    if len(readings) == 1 and readings[0].year in _YEARS:
        return readings[0], None
    return None, AMBIGUOUS if len(readings) > 1 else UNREADABLE


def _readings(spelling: str, order: str | None) -> list[datetime.date]:
    for pattern in _WITH_MONTH_NAME:
        if match := _find(pattern, spelling):
            days = {_with_month_name(each) for each in pattern.finditer(spelling)}
            return [_with_month_name(match)] if len(days) == 1 else []
    if match := _find(_YEAR_FIRST, spelling):
        return [datetime.date(int(match[1]), int(match[3]), int(match[4]))]
    if match := _find(_YEAR_LAST, spelling):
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
    year = _year(digits)
    day_first = first > 12 or first == second or (order == "dmy" and second <= 12)
    if day_first:
        return [datetime.date(year, second, first)]
    if second > 12 or order == "mdy":
        return [datetime.date(year, first, second)]
    return [datetime.date(year, second, first), datetime.date(year, first, second)]


def _find(pattern: re.Pattern[str], spelling: str) -> re.Match[str] | None:
    if not (match := pattern.search(spelling)):
        return None
    beside = _WORD_BESIDE.findall(f"{spelling[: match.start()]}\0{spelling[match.end() :]}")
    return match if all(_DATE_WORD.fullmatch(before or after) for before, after in beside) else None


def _with_month_name(match: re.Match[str]) -> datetime.date:
    return datetime.date(_year(match["year"]), _MONTHS.index(match["month"][:3].lower()) + 1, int(match["day"]))


def _year(digits: str) -> int:
    """Two digits are a year from 1969 on, as in POSIX; but news is not from the future, and 65 is not guessed."""
    if len(digits) == 4:
        return int(digits)
    year = datetime.datetime.strptime(digits, "%y").year
    if year > datetime.date.today().year + 1:
        raise ValueError(digits)
    return year
