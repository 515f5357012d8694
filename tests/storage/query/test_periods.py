from datetime import UTC, date, datetime

import pytest

from negfocus.errors import NegfocusError
from negfocus_storage.query.periods import days_of, moment_of


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("2026-3-1", "2026-03-01 2026-03-01"),
        ("2024-02", "2024-02-01 2024-02-29"),
        ("30d", "2026-03-01 2026-03-01"),
        ("2W", "2026-03-17 2026-03-17"),
        ("1m", "2026-02-28 2026-02-28"),
        ("1y", "2025-03-31 2025-03-31"),
        ("yesterday", "2026-03-30 2026-03-30"),
        ("this-month", "2026-03-01 2026-03-31"),
        ("last-month", "2026-02-01 2026-02-28"),
    ],
)
def test_a_date_names_these_days(text, days):
    assert list(map(str, days_of("--since", text, date(2026, 3, 31)))) == days.split()


@pytest.mark.parametrize("text", ["", "30", "-3d", "03/04/2026", "2026-02-30", "2026-13", "99999y", "12h"])
def test_anything_else_is_explained(text):
    with pytest.raises(NegfocusError, match=r"--until .*is not a date.*30d"):
        days_of("--until", text)


def test_a_time_back_is_counted_from_now():
    assert moment_of("12h", datetime(2026, 3, 31, 6, tzinfo=UTC)) == datetime(2026, 3, 30, 18, tzinfo=UTC)
