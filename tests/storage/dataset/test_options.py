"""Reading options that were meant for another input, or are mistyped."""

import pytest

from negfocus.errors import NegfocusError
from negfocus_storage.dataset.options import InputOptions
from tests.nights import held, ids, night, save, stored, stories, story, text_of
from tests.running import rows

TABLES = ("documents", "negations", "rejects")


@pytest.fixture
def first_night(news, out):
    french = {
        "text": "Le conseil municipal a voté hier soir le budget de la ville pour les trois prochaines années. " * 5
    }
    records = [story(n, text=f"{text_of(n)} It won’t.", summary=text_of(f"summary {n}")) for n in range(3)]
    save(news / "a.jsonl", [*records, french])
    (news / "b.csv").write_text(f"text\n{text_of(7)} The café’s shut.\n", encoding="utf-8")
    night(news, out)
    return stored(out, *TABLES)


@pytest.mark.parametrize("more", [{}, {"prune": True, "refresh": True}])
@pytest.mark.parametrize(
    "option",
    [
        {"text_field": "txet"},
        {"text_field": "summary"},
        {"encoding": "cp1252"},
        {"encoding": "utf-16"},
        {"id_field": "di"},
    ],
)
def test_a_wrong_option_changes_nothing_stored(first_night, news, out, option, more):
    for options in (option, option, {}):
        assert night(news, out, **options, **more).counts["inferred"] == 0
        assert stored(out, *TABLES) == first_night


@pytest.mark.parametrize("seen_unchanged", [False, True])
@pytest.mark.parametrize(
    ("option", "name"),
    [
        ({"text_field": "summary"}, "id"),
        ({"text_field": "summary"}, "number"),
        ({"encoding": "cp1252"}, "id"),
        ({"id_field": "desk"}, "id"),
    ],
)
def test_a_wrong_option_takes_nothing_from_a_file_that_has_grown(news, out, option, name, seen_unchanged):
    records = [{name: n, "text": f"{text_of(n)} It won’t.", "summary": text_of(-n), "desk": f"d{n}"} for n in (1, 2, 3)]
    night(save(news / "a.jsonl", records[:2]), out)
    before = stored(out)
    if seen_unchanged:
        night(news, out, **option)
    save(news / "a.jsonl", records)
    for _ in range(2):
        [reason] = night(news, out, **option, prune=True).failures.values()
        assert "--for FILE:OPTION=VALUE" in reason and stored(out) == before
    tally = night(news, out)
    assert (tally.counts["added"], tally.counts["replaced"], tally.failures, rows(out, "rejects")) == (1, 0, {}, [])


@pytest.mark.parametrize("numbers", [(0, 1, 2), (2, 3)])
def test_a_feed_may_rename_its_text_field(news, out, numbers):
    night(save(news / "a.jsonl", stories(range(2))), out)
    night(save(news / "a.jsonl", [{"id": f"s{n}", "story": text_of(n)} for n in numbers]), out, text_field="story")
    assert held(out) == ids({0, 1, *numbers})


def test_a_refused_option_is_taken_once_it_names_the_input(news, out):
    night(save(news / "a.jsonl", [{"text": text_of(1)}]), out)
    assert night(save(news / "a.jsonl", [{"story": text_of(2)}]), out, text_field="story").failures
    assert night(news, out, per_input={"a.jsonl": {"text_field": "story"}}).counts["added"] == 1


def test_a_wrong_id_field_doubles_nothing_in_a_file_that_has_grown(news, out):
    night(save(news / "a.jsonl", stories(range(3))), out)
    assert night(save(news / "a.jsonl", stories(range(4))), out, id_field="di").counts["inferred"] == 1


@pytest.mark.parametrize("for_one", [False, True])
def test_the_advice_for_an_odd_file_adds_it_and_harms_no_other(first_night, news, out, for_one):
    (news / "odd.csv").write_bytes(f"id,text\nodd,{text_of(8)} The café’s shut.\n".encode("cp1252"))
    assert "--for odd.csv:encoding=NAME" in night(news, out).examples["encoding"]
    tally = night(
        news, out, **({"per_input": {"odd.csv": {"encoding": "cp1252"}}} if for_one else {"encoding": "cp1252"})
    )
    assert (tally.counts["added"], tally.counts["replaced"], bool(tally.warnings)) == (1, 0, not for_one)
    after = stored(out, *TABLES)
    assert {
        table: [row for row in own if "odd.csv" not in row["source"]] for table, own in after.items()
    } == first_night
    assert len(after["rejects"]) == 1
    night(news, out, prune=True)
    assert stored(out, *TABLES) == after


def test_an_option_that_names_an_input_changes_its_articles_and_can_be_taken_back(first_night, news, out):
    assert "--for FILE:OPTION=VALUE" in str(night(news, out, text_field="summary").warnings)
    for field, negated in [("summary", text_of("summary 0")), ("text", text_of(0))]:
        assert night(news, out, per_input={"a.jsonl": {"text_field": field}}).counts["replaced"] == 3
        [sentence] = (row["sentence"] for row in rows(out, "negations") if row["doc_id"] == "s0")
        assert negated.startswith(sentence)


def test_an_option_that_only_adds_a_field_needs_no_name(news, out):
    night(save(news / "a.jsonl", [story(1, date="03/04/2026")]), out)
    for options in ({"date_order": "dmy"}, {}, {"date_order": "mdy"}):
        night(news, out, **options)
        assert [str(row["published"]) for row in rows(out, "negations")] == ["2026-04-03"]


@pytest.mark.parametrize("name", [{"id": "1"}, {}])
def test_options_for_meta_reach_the_articles_that_are_held(news, out, name):
    night(save(news / "a.jsonl", [name | {"text": text_of(1), "outlet": "Gazette", "author": "A. Clerk"}]), out)
    [before] = rows(out, "negations")
    night(news, out, drop_fields=["author"])
    assert rows(out, "negations") == [before | {"meta": [("outlet", "Gazette")]}]


def test_keep_text_reaches_the_pages_that_are_held_and_outlasts_a_refresh(news, out):
    (news / "a.html").write_text(f"<html><body><article><p>{text_of(1)}</p></article></body></html>")
    night(news, out)
    night(news, out, keep_text=True)
    night(news, out, model="other", refresh=True)
    assert [(row["text"], row["model_version"]) for row in rows(out, "documents")] == [(text_of(1), "other")]


def test_a_limited_run_is_completed_later_and_prunes_nothing(news, out):
    night(save(news / "a.jsonl", stories(range(4))), out)
    night(save(news / "a.jsonl", stories(range(4, 8)) + stories(range(4))), out, limit=2, prune=True)
    assert held(out) == ids(range(6))
    assert night(news, out).counts["inferred"] == 2


@pytest.mark.parametrize(
    ("pattern", "named"),
    [
        ("odd.csv", True),
        ("dd.csv", False),
        ("*.csv", True),
        ("2026", True),
        ("/srv/news", True),
        ("b [1]/odd.csv", True),
    ],
)
def test_what_a_pattern_names(pattern, named):
    options = InputOptions(None, {pattern: {"encoding": "cp1252"}})
    assert options.of("/srv/news/2026/b [1]/odd.csv").encoding == ("cp1252" if named else None)


@pytest.mark.parametrize(
    ("own", "message"), [({"encodng": "x"}, "no reading option"), ({"encoding": "x"}, "not a text")]
)
def test_a_mistake_in_an_inputs_own_options_is_named(own, message):
    with pytest.raises(NegfocusError, match=message):
        InputOptions(None, {"a.csv": own})
