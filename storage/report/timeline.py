"""Gathers daily rates into as many periods as one chart can show."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date

from negfocus_storage.report.summary import Rate

_MOST_PERIODS = 40
_FEWEST_ARTICLES = 3  # in the average period; with fewer, the chart shows single articles and not a trend
_STRAY_SHARE = 0.005


@dataclass(frozen=True, slots=True)
class _Unit:
    name: str
    number: Callable[[date], int]  # consecutive periods have consecutive numbers
    label: Callable[[int], str]


def _day(ordinal: int) -> str:
    day = date.fromordinal(ordinal)
    return f"{day.day} {day:%b %Y}"


_UNITS = (
    _Unit("day", date.toordinal, _day),
    _Unit("week", lambda day: (day.toordinal() - 1) // 7, lambda number: _day(number * 7 + 1)),
    _Unit("month", lambda day: day.year * 12 + day.month - 1, lambda n: f"{date(n // 12, n % 12 + 1, 1):%b %Y}"),
    _Unit("quarter", lambda day: day.year * 4 + (day.month - 1) // 3, lambda n: f"Q{n % 4 + 1} {n // 4}"),
    _Unit("year", lambda day: day.year, str),
    _Unit("decade", lambda day: day.year // 10, lambda number: f"{number * 10}s"),
)


@dataclass(frozen=True, slots=True)
class Timeline:
    unit: str
    periods: dict[str, Rate]  # in order, with no gaps
    strays: int  # articles that are dated far from the others, and left out


def timeline(days: Mapping[date, Rate]) -> Timeline:
    """A few wrong dates, such as 1970, do not squeeze all the other articles into one column."""
    articles = sum(rate.articles for rate in days.values())
    if not articles:
        return Timeline("day", {}, 0)
    first, last = (_inner_edge(days, articles * _STRAY_SHARE, latest) for latest in (False, True))
    most = min(_MOST_PERIODS, max(articles // _FEWEST_ARTICLES, 3))
    unit = next((unit for unit in _UNITS if unit.number(last) - unit.number(first) < most), _UNITS[-1])
    room = max(_MOST_PERIODS - (unit.number(last) - unit.number(first)), 0) // 2 + 1
    rates: dict[int, Rate] = {}
    for day, rate in days.items():
        if unit.number(first) - room <= (number := unit.number(day)) <= unit.number(last) + room:
            rates[number] = rates.get(number, Rate()) + rate
    periods = {unit.label(number): rates.get(number, Rate()) for number in range(min(rates), max(rates) + 1)}
    return Timeline(unit.name, periods, articles - sum(rate.articles for rate in rates.values()))


def _inner_edge(days: Mapping[date, Rate], skipped: float, latest: bool) -> date:
    for day in sorted(days, reverse=latest):
        skipped -= days[day].articles
        if skipped < 0:
            break
    return day
