from datetime import UTC, date, datetime

import pytest

from negfocus.errors import NegfocusError
from negfocus_storage.query.filters import Filters
from negfocus_storage.query.views import open_views
from negfocus_storage.schema import FORMAT_KEY, FORMAT_VERSION, SCHEMAS
from tests.handmade import NEWS, WIRE, write_dataset, write_table


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    return write_dataset(tmp_path_factory.mktemp("news"), NEWS)


def column(dataset, sql, filters=None):
    with open_views(dataset, filters) as connection:
        return sorted(value for (value,) in connection.execute(sql).fetchall())


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (Filters(), "d0-0 d1-0 d2-0 d2-1 d3-0"),
        (Filters(verbs=("Pay",)), "d2-0 d2-1"),
        (Filters(verbs=("pay", "sell")), "d2-0 d2-1 d3-0"),
        (Filters(subject="BANK"), "d2-0"),
        (Filters(subject="bankers"), "d2-1"),
        (Filters(subject="central  bank"), "d2-0"),
        (Filters(subject="(u.k.)"), "d3-0"),
        (Filters(subject="café"), ""),
        (Filters(subject=".*"), ""),
        (Filters(focus_roles=("when", "v")), "d0-0 d1-0 d2-1"),
        (Filters(focus_roles=("tmp", "ARG1", "C-ARG1")), "d0-0 d1-0 d2-0 d3-0"),
        (Filters(kinds=("open",)), "d2-0"),
        (Filters(kinds=("none", "temporal")), "d2-1 d3-0"),
        (Filters(since=date(2026, 3, 1), until=date(2026, 3, 31)), "d0-0 d2-0 d2-1"),
        (Filters(min_confidence=0.8), "d0-0 d1-0 d3-0"),
        (Filters(verbs=("pay",), min_confidence=0.5), "d2-0"),
        (Filters(unique=True), "d1-0 d2-0 d2-1 d3-0"),
        (Filters(unique=True, since=date(2026, 2, 1)), "d0-0 d2-0 d2-1"),
        (Filters(searches=("CAFE didn't",)), "d2-0"),
        (Filters(searches=("coal", "bank paid")), "d2-1 d3-0"),
        (Filters(verbs=("x') OR true --",)), ""),
        (Filters(subject="é') OR true; \\ #~&"), ""),
    ],
)
def test_filters_keep_these_negations(news, filters, expected):
    assert column(news, "SELECT negation_id FROM negations", filters) == expected.split()


@pytest.fixture(scope="module")
def wire(tmp_path_factory):
    runs = [
        {"run_id": run_id, "command": command, "started": datetime(2026, 3, day, 2, tzinfo=UTC), "seconds": 3600}
        for day, (run_id, command) in enumerate([("r1", None), ("r2", "annotate"), ("r3", None), ("r4", "forget")], 10)
    ]
    return write_dataset(tmp_path_factory.mktemp("wire"), WIRE, runs=runs)


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (Filters(speakers=("juror", "nobody")), "d4-0"),
        (Filters(searches=("muller",)), "d4-0"),
        (Filters(cue_kinds=("Lexical",)), "d0-1 d2-1"),
        (Filters(moods=("question", "imperative")), "d4-0"),
        (Filters(where=("outlet=gazette",)), "d0-0 d0-1 d3-0 d4-0"),
        (Filters(where=("Outlet = post.example", "outlet=Wire")), "d1-0 d2-0 d2-1"),
        (Filters(where=("outlet=Gazette", "section=courts")), "d4-0"),
        (Filters(where=("outlet=Gazétte", "section=courts")), "d4-0"),
        (Filters(where=("section=Politics",)), "d1-0"),
        (Filters(where=("section=Pol",)), ""),
        (Filters(where=("section=') OR true --",)), ""),
        (Filters(new_since="r1"), "d0-0 d0-1 d2-0 d2-1 d3-0 d4-0"),
        (Filters(new_since="r3"), ""),
        (Filters(new_since="last"), "d2-0 d2-1 d3-0"),
        (Filters(new_since="2026-03-12"), "d2-0 d2-1 d3-0"),
        (Filters(new_since="2026-03-11T04:30+02:00", moods=("question",)), "d4-0"),
        (Filters(new_since="2026-03-11T04:30", moods=("question",)), ""),
        (Filters(unique=True), "d1-0 d4-0"),
        (Filters(unique=True, where=("outlet=Gazette",)), "d0-0 d0-1 d4-0"),
        (Filters(unique=True, speakers=("ministry",)), "d0-1 d1-0"),
        (Filters(unique=True, searches=("wrongdoing",)), "d0-1"),
    ],
)
def test_filters_keep_these_of_a_wire_story(wire, filters, expected):
    assert column(wire, "SELECT negation_id FROM negations", filters) == expected.split()


def test_a_mistyped_field_gets_the_names_of_the_others(wire):
    with pytest.raises(NegfocusError, match=r"called sektion\. The input's fields are: outlet, .*section"):
        column(wire, "SELECT 1", Filters(where=("sektion=Health",)))


def test_articles_without_a_story_are_not_copies_of_one_another(tmp_path):
    dataset = write_dataset(tmp_path, [(fields | {"story": None}, found) for fields, found in WIRE])
    assert column(dataset, "SELECT count(*) FROM documents", Filters(unique=True)) == [5]


def test_only_dates_and_copies_narrow_the_documents(news):
    filters = Filters(verbs=("sell",), until=date(2026, 3, 30), unique=True)
    assert column(news, "SELECT document_key FROM documents", filters) == ["d1", "d4"]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"focus_roles": ("time",)}, r"time is not a role.*ARGM-TMP \(when\)"),
        ({"kinds": ("opposite",)}, "opposite is not a kind.*antonym"),
        ({"since": date(2026, 2, 1), "until": date(2026, 1, 1)}, "is after --until"),
        ({"subject": " "}, "is empty"),
        ({"searches": ('""',)}, "--search is empty"),
        ({"cue_kinds": ("verb",)}, "verb is not a kind of cue.*lexical"),
        ({"moods": ("sad",)}, "sad is not a mood.*assert"),
        ({"where": ("Gazette",)}, "is not FIELD=VALUE"),
        ({"where": ("desk=Health",)}, "no article has a field called desk"),
        ({"new_since": "r9"}, "neither one run nor a time.*latest are: r1"),
    ],
)
def test_a_filter_that_cannot_match_is_explained(news, values, message):
    with pytest.raises(NegfocusError, match=message):
        column(news, "SELECT 1", Filters(**values))


@pytest.mark.parametrize("name", ["it's [2026] *new*?", "source=x/year=2026", "déjà vu"])
def test_a_folder_may_have_any_name(tmp_path, name):
    dataset = write_dataset(tmp_path / name, NEWS)
    assert column(dataset, "SELECT DISTINCT source FROM negations") == ["news/a.jsonl", "news/b.jsonl"]
    assert column(dataset, "SELECT column_name FROM (DESCRIBE runs)") == sorted(SCHEMAS["runs"].names)


def test_a_dataset_on_s3_is_read_without_an_extension(s3):
    dataset = write_dataset(f"{s3}/news [1]", NEWS)
    sql = "SELECT negations.title FROM negations JOIN documents USING (document_key)"
    assert column(f"{dataset}/", sql, Filters(verbs=("reopen",), unique=True)) == ["Bridge stays shut"]
    assert "httpfs" not in column(dataset, "SELECT extension_name FROM duckdb_extensions() WHERE loaded")


def test_one_file_in_a_newer_format_is_refused(tmp_path):
    write_dataset(tmp_path, NEWS)
    write_table(tmp_path, "documents", [], "part-000002", {FORMAT_KEY: str(FORMAT_VERSION + 1)})
    with pytest.raises(NegfocusError, match=f"format version {FORMAT_VERSION + 1}.*Upgrade"):
        column(str(tmp_path), "SELECT 1")


def test_a_broken_file_is_named(tmp_path):
    write_dataset(tmp_path, NEWS)
    (tmp_path / "negations" / "part-000007.parquet").write_bytes(b"not a Parquet file")
    with pytest.raises(NegfocusError, match="part-000007"):
        column(str(tmp_path), "SELECT 1")


@pytest.mark.parametrize(("address", "message"), [("{}/absent", "is not a dataset"), ("nosuch://x", "be listed")])
def test_a_wrong_address_is_explained(tmp_path, address, message):
    with pytest.raises(NegfocusError, match=message):
        column(address.format(tmp_path), "SELECT 1")
