"""What makes two records one article."""

import gzip
import os
import shutil
from dataclasses import replace

import pytest

from negfocus.versions import STAGES
from negfocus_storage.dataset import article, intake, survey
from tests.nights import held, ids, night, save, stored, stories, story, text_of
from tests.running import rows


def anonymous(numbers):
    return [{"text": text_of(number)} for number in numbers]


def test_articles_accumulate_when_a_file_is_overwritten(news, out):
    for day in range(3):
        save(news / "today.jsonl", stories(range(3 * day, 3 * day + 4)))
        night(news, out)
    assert held(out) == ids(range(10))
    runs = sorted(rows(out, "runs"), key=lambda row: row["started"])
    assert [(run["added"], run["known"], run["replaced"], run["removed"]) for run in runs] == [(4, 0, 0, 0)] + [
        (3, 1, 0, 0)
    ] * 2
    assert {row["doc_id"] for row in rows(out, "negations") if row["run_id"] == runs[0]["run_id"]} == set(ids(range(4)))


@pytest.mark.parametrize("prune", [False, True])
@pytest.mark.parametrize("download", [lambda whole: "", lambda whole: whole[:1000], lambda whole: "<html>502</html>"])
def test_a_bad_download_loses_nothing(news, out, download, prune):
    path = save(news / "wire.jsonl", stories(range(8)))
    night(news, out)
    before, whole = stored(out), path.read_text()
    path.write_text(download(whole))
    night(news, out, prune=prune)
    assert stored(out) == before
    assert {row["source"] for row in rows(out, "rejects")} == {str(path)}
    path.write_text(whole)
    assert night(news, out).counts["inferred"] == 0
    assert rows(out, "rejects") == []


@pytest.mark.parametrize("kept", [0.45, 0.9])
def test_a_text_that_is_cut_short_does_not_pass_for_an_edit(news, out, kept):
    (path := news / "a.txt").write_text(text := text_of(1, sentences=20))
    night(news, out)
    before = stored(out)
    path.write_text(text[: int(kept * len(text))].rstrip(". "))
    night(news, out, prune=True)
    assert stored(out) == before
    assert [row["kind"] for row in rows(out, "rejects")] == ["truncated"]


def compress(path):
    path.with_suffix(".jsonl.gz").write_bytes(gzip.compress(path.read_bytes()))
    path.unlink()


@pytest.mark.parametrize("records", [stories, anonymous])
@pytest.mark.parametrize(
    "mishap",
    [
        lambda path: path.parent.rename(path.parent.with_name("moved")),
        lambda path: path.rename(path.with_name("a.1.jsonl")),
        lambda path: shutil.copy(path, path.with_name("copy.jsonl")),
        lambda path: path.with_name("link.jsonl").symlink_to(path),
        lambda path: path.write_text("".join(path.read_text().splitlines(keepends=True)[::-1])),
        compress,
    ],
)
def test_the_same_records_elsewhere_are_the_same_articles(news, out, records, mishap):
    path = save(news / "wire" / "a.jsonl", records(range(5)))
    night(news, out)
    before = stored(out)
    mishap(path)
    tally = night(news, out, prune=True)
    assert (tally.counts["inferred"], tally.counts["known"]) == (0, 5)
    assert stored(out) == before


@pytest.mark.parametrize("records", [stories, anonymous])
def test_ids_do_not_depend_on_a_records_file_or_place(news, out, tmp_path, records):
    night(save(news / "a.jsonl", records(range(5))), out)
    night(save(news / "b.jsonl", records([9, 4, 3, 1])), tmp_path / "other")
    here, there = (
        {(row["doc_id"], row["negation_id"]) for row in rows(one, "negations")} for one in (out, tmp_path / "other")
    )
    assert len(here & there) == 3


def test_only_what_is_appended_is_annotated(news, out):
    night(save(news / "a.jsonl", stories(range(20))), out, shard_bytes=2000)
    before = stored(out)["negations"]
    assert night(save(news / "a.jsonl", stories(range(23))), out, shard_bytes=2000).counts["inferred"] == 3
    assert [row for row in stored(out)["negations"] if row in before] == before


@pytest.mark.parametrize("name", [{"id": "7"}, {"url": "https://example.org/7"}, {}])
def test_an_edit_replaces_its_article_and_the_old_version_stays_away(news, out, name):
    first, second = ([*anonymous([2]), name | {"text": text_of(1, version)}] for version in (0, 1))
    night(save(news / "a.jsonl", first), out)
    assert night(save(news / "a.jsonl", second), out).counts["replaced"] == 1
    edited = stored(out)
    assert (len(edited["documents"]), len(edited["negations"])) == (2, 3)
    shutil.rmtree(out / "_state")
    save(news / "backup.jsonl", first)
    save(news / "a.jsonl", first)
    night(news, out, prune=True)
    assert stored(out) == edited


def test_an_edit_is_known_by_its_place_after_the_lines_above_it_have_gone(news, out):
    night(save(news / "a.jsonl", anonymous(range(4))), out)
    night(save(news / "a.jsonl", anonymous([2, 3])), out)
    tally = night(save(news / "a.jsonl", [{"text": text_of(2, 1)}, *anonymous([3])]), out)
    assert (tally.counts["replaced"], len(held(out))) == (1, 4)


def test_a_like_article_does_not_replace_one_that_has_only_moved(news, out):
    night(save(news / "a.jsonl", anonymous([1])), out)
    night(save(news / "a.jsonl", [{"text": text_of(1, 1)}, *anonymous([1])]), out)
    assert len(held(out)) == 2


@pytest.mark.parametrize("wave", [1, 1000])
def test_of_two_versions_in_one_run_the_later_stands(news, out, monkeypatch, wave):
    monkeypatch.setattr(intake, "WAVE_ARTICLES", wave)
    save(news / "1.jsonl", [story(1), story(1, 1), story(2, date="2026-03-02")])
    save(news / "2.jsonl", [story(1, 2), story(1), story(2, 1, date="2026-03-01")])
    night(news, out, shard_bytes=300)
    assert sorted(row["sentence"] for row in rows(out, "negations")) == sorted(
        [
            *(f"{part.strip()}." for part in text_of(1, 2).split(".") if " not " in part),
            text_of(2).partition(".")[0] + ".",
        ]
    )


def test_a_new_headline_is_an_edit(news, out):
    night(save(news / "a.jsonl", [story(1, title="Peir shut")]), out)
    night(save(news / "b.jsonl", [story(1, title="Pier shut")]), out)
    assert [row["title"] for row in rows(out, "negations")] == ["Pier shut"]


@pytest.mark.parametrize("name", [{"id": "1"}, {"url": "https://example.org/live"}, {}])
def test_another_article_under_the_same_name_replaces_nothing(news, out, name):
    for days in ([0], range(1, 11), [11]):
        night(save(news / "today.jsonl", [name | {"text": text_of(day)} for day in days]), out)
    assert len(held(out)) == 12
    if name:  # an edit of the first is found although many have had its name since
        assert night(save(news / "today.jsonl", [name | {"text": text_of(0, 1)}]), out).counts["replaced"] == 1


def test_outlets_keep_their_own_copies_under_one_story(news, out):
    text = text_of(1, sentences=25)
    copies = [
        {"id": "ap-1", "url": "https://one.example/a", "text": text},
        {"id": "ap-1", "url": "https://two.example/b", "text": f"LEEDS (AP) - {text} All rights reserved."},
        {"text": text, "outlet": "Gazette"},
        {"text": text, "outlet": "Herald"},
    ]
    night(save(news / "a.jsonl", [*copies[:3], story(2)]), out)
    night(save(news / "b.jsonl", [copies[3], {"id": "cut", "text": text_of(1, sentences=21)}]), out)
    found = [row["story"] for row in rows(out, "documents")]
    assert sorted(map(found.count, set(found))) == [1, 5]
    assert sorted(row["meta"] for row in rows(out, "negations") if row["meta"]) == [
        [("outlet", "Gazette")],
        [("outlet", "Herald")],
    ]


def test_a_url_that_an_input_gives_to_all_its_articles_names_none(news, out):
    night(save(news / "a.jsonl", [story(1, v, id=f"v{v}", url="https://example.org/") for v in range(3)]), out)
    assert held(out) == ["v0", "v1", "v2"]


def test_fields_that_change_with_every_download_make_no_new_article(news, out):
    night(save(news / "a.jsonl", stories(range(3), views=10)), out)
    assert night(save(news / "b.jsonl", stories(range(3), views=11)), out).counts["inferred"] == 0


def test_refresh_redoes_what_any_stage_outdated_and_keeps_the_rest(news, out, monkeypatch):
    save(news / "gone.jsonl", stories([1]))
    save(news / "kept.jsonl", stories([2, 3]))
    night(news, out)
    (news / "gone.jsonl").unlink()
    (news / "kept.jsonl").rename(news / "moved.jsonl")
    night(news, out)
    before = stored(out)
    assert night(news, out, refresh=True).counts["inputs_skipped"] == 1
    monkeypatch.setitem(STAGES, "alternatives", 99)
    assert night(news, out).counts["inferred"] == 0
    tally = night(news, out, refresh=True)
    assert (tally.counts["refreshed"], tally.counts["added"], list(tally.warnings.values())) == (2, 0, [1])
    assert sorted(row["doc_id"] for row in rows(out, "negations") if "alternatives=99" in row["stages"]) == ids([2, 3])
    assert {table: [row | {"stages": ""} for row in own] for table, own in stored(out).items()} == {
        table: [row | {"stages": ""} for row in own] for table, own in before.items()
    }


def test_a_file_that_is_touched_is_read_but_not_annotated(news, out):
    night(path := save(news / "a.jsonl", stories(range(3))), out)
    os.utime(path, (0, 0))
    counts = night(news, out).counts
    assert (counts["inputs_skipped"], counts["inferred"], counts["known"]) == (0, 0, 3)


def test_refresh_takes_the_text_that_newer_readers_give(news, out, monkeypatch):
    night(save(news / "a.jsonl", [story(1)]), out)
    read = survey.to_document
    monkeypatch.setattr(survey, "to_document", lambda *given: replace(read(*given), text=text_of(1, 1)))
    monkeypatch.setattr(article, "READER_VERSION", 99)
    assert night(news, out).counts["inferred"] == 0
    assert night(news, out, refresh=True).counts["replaced"] == 1
    assert (len(rows(out, "negations")), night(news, out, refresh=True).counts["inputs_skipped"]) == (2, 1)
