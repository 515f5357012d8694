from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from negfocus_storage.query.filters import Filters
from negfocus_storage.query.views import open_views
from negfocus_storage.report.summary import Rate, summarise
from negfocus_storage.report.timeline import timeline
from tests.handmade import BANK, BRIDGE, NEWS, WIRE, write_dataset, write_table


def summary_of(dataset, filters=None, fields=()):
    with open_views(dataset, filters) as connection:
        return summarise(connection, fields)


def test_the_figures_are_those_of_the_dataset(tmp_path):
    summary = summary_of(write_dataset(tmp_path, NEWS))

    assert (summary.total, summary.total.per_thousand, summary.copies) == (Rate(5, 1000, 5), 5.0, 1)
    assert summary.days[date(2026, 3, 31)] == Rate(1, 200, 2)
    assert summary.sources.rates == {"news/a.jsonl": Rate(3, 800, 3), "news/b.jsonl": Rate(2, 200, 2)}
    assert summary.sites.rates == {"example.org": Rate(2, 300, 3), "example.com": Rate(1, 100, 1)}
    assert summary.focus_roles == {"ARG1": 2, "ARGM-TMP": 2, "V": 1}
    assert summary.verbs == {"pay": 2, "reopen": 2, "sell": 1}
    assert summary.kinds == {"restricted": 2, "none": 1, "open": 1, "temporal": 1}


def test_a_filtered_rate_is_over_all_the_words_read(tmp_path):
    summary = summary_of(write_dataset(tmp_path, NEWS), Filters(verbs=("reopen",), unique=True))
    assert (summary.total, summary.copies, len(summary.sample)) == (Rate(4, 900, 1), 0, 1)


def test_the_figures_are_broken_down_by_speaker_and_by_field(tmp_path):
    summary = summary_of(write_dataset(tmp_path, WIRE), Filters(moods=("assert",)), ["outlet", "Section"])

    assert summary.speakers == {"the ministry": 6}
    outlets = {"GAZETTE": Rate(3, 300, 3), "post.example": Rate(1, 100, 2), "Wire": Rate(1, 100, 1)}
    assert summary.fields["outlet"].rates == outlets
    sections = {"Health": Rate(1, 100, 1), "Politics": Rate(1, 100, 1), "Courts": Rate(1, 100, 0)}
    assert summary.fields["Section"].rates == sections


def test_the_sample_is_even_and_repeatable(tmp_path, monkeypatch):
    """Half of the rows lie in one file, and half in so many small ones that only some of them are read."""
    monkeypatch.setattr("negfocus_storage.report.summary.SAMPLE_ROWS", 1000)
    dataset = write_dataset(tmp_path, [])
    rows = {"big": [BRIDGE.to_row()] * 15_000} | {f"small-{number}": [BANK.to_row()] * 50 for number in range(300)}
    for name, found in rows.items():
        write_table(dataset, "negations", [row | {"negation_id": f"{name}-{i}"} for i, row in enumerate(found)], name)
    sample = summary_of(dataset).sample

    assert len(sample) == 1000
    assert sum(row["verb_lemma"] == "pay" for row in sample) == pytest.approx(500, abs=70)
    assert summary_of(dataset).sample == sample


def daily(first, count):
    return {first + timedelta(days): Rate(10, 1000, 3) for days in range(count)}


@pytest.mark.parametrize(
    ("days", "unit", "first"),
    [(30, "day", "1 Jan 2026"), (90, "week", "29 Dec 2025"), (700, "month", "Jan 2026"), (2000, "quarter", "Q1 2026")],
)
def test_the_period_suits_the_span(days, unit, first):
    line = timeline(daily(date(2026, 1, 1), days))
    assert (line.unit, next(iter(line.periods)), line.strays) == (unit, first, 0)


def test_a_stray_date_does_not_flatten_the_chart():
    line = timeline(daily(date(2026, 1, 1), 30) | {date(1970, 1, 1): Rate(1, 100, 1)})
    assert (line.unit, len(line.periods), line.strays) == ("day", 30, 1)


def test_a_period_without_articles_is_a_gap():
    line = timeline(daily(date(2026, 1, 1), 1) | daily(date(2026, 1, 3), 1))
    assert [rate.articles for rate in line.periods.values()] == [10, 0, 10]


@given(st.dictionaries(st.dates(), st.integers(1, 1000).map(Rate), max_size=20))
def test_every_article_is_charted_or_counted_as_a_stray(days):
    line = timeline(days)
    assert sum(line.periods.values(), Rate(line.strays)) == sum(days.values(), Rate())
    assert line.strays <= 0.01 * sum(rate.articles for rate in days.values())
