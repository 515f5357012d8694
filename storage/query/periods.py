"""Days and moments as people type them."""

import calendar
import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from negfocus.errors import NegfocusError

_AGO = re.compile(r"(\d{1,5})([hdwmy])")
_HOURS = {"h": 1, "d": 24, "w": 7 * 24}
_MONTHS = {"m": 1, "y": 12}


def days_of(flag: str, text: str, today: date | None = None) -> tuple[date, date]:
    """The first and last day of what `text` names: a day, a month, or the day that lies some time back."""
    today = today or date.today()
    words = {"today": "0d", "yesterday": "1d", "this-month": f"{today:%Y-%m}"}
    words["last-month"] = f"{_months_back(today, 1):%Y-%m}"
    name = words.get(text.strip().lower(), text.strip().lower())
    with suppress(ValueError, OverflowError):
        if (ago := _AGO.fullmatch(name)) and ago[2] != "h":
            day = _back(datetime.combine(today, datetime.min.time()), int(ago[1]), ago[2]).date()
            return day, day
        if name.count("-") == 1:
            first = datetime.strptime(name, "%Y-%m").date()
            return first, first.replace(day=calendar.monthrange(first.year, first.month)[1])
        day = datetime.strptime(name, "%Y-%m-%d").date()
        return day, day
    raise NegfocusError(
        f"{flag} {text} is not a date. Give a day (2026-03-01), a month (2026-03), a time back (30d, 2w, 6m, 1y), "
        f"or one of: {', '.join(words)}."
    )


def moment_of(text: str, now: datetime | None = None) -> datetime | None:
    """A time in ISO 8601, in UTC unless it names a zone, or a time back such as 12h. None for anything else."""
    with suppress(ValueError, OverflowError):
        if ago := _AGO.fullmatch(text.strip().lower()):
            return _back(now or datetime.now(UTC), int(ago[1]), ago[2])
        moment = datetime.fromisoformat(text.strip())
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def _back(moment: datetime, count: int, unit: str) -> datetime:
    if unit in _HOURS:
        return moment - timedelta(hours=count * _HOURS[unit])
    return datetime.combine(_months_back(moment, count * _MONTHS[unit]), moment.timetz())


def _months_back(day: date, count: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 - count, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))
