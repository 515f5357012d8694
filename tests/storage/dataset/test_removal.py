"""Rows go only by --prune and forget."""

import gzip
import shutil

import pytest

from negfocus.errors import NegfocusError
from negfocus_storage.dataset.forgetting import forget
from tests.nights import files_with, held, ids, jsonl, night, save, stored, stories, story, text_of
from tests.running import rows
from tests.web import web_server


def test_prune_removes_what_no_input_holds_and_says_how_much(news, out):
    save(news / "2025/a.jsonl", stories([1, 2]))
    save(news / "b.jsonl", stories([3, 4]))
    save(news / "left-out.jsonl", stories([2, 5]))
    night(news, out)
    shutil.rmtree(news / "2025")
    tally = night(save(news / "b.jsonl", stories([4])), out, prune=True)
    assert held(out) == sorted(row["doc_id"] for row in rows(out, "negations")) == ids([2, 4, 5])
    assert tally.removed == {str(news / "2025/a.jsonl"): 1, str(news / "b.jsonl"): 1}
    assert max(rows(out, "runs"), key=lambda row: row["started"])["removed"] == 2


def test_a_pruned_input_that_is_restored_is_read_again(news, out, tmp_path):
    path = save(news / "a.jsonl", stories([1]))
    save(news / "b.jsonl", stories([2]))
    night(news, out)
    path.rename(tmp_path / "aside")
    night(news, out, prune=True)
    (tmp_path / "aside").rename(path)
    night(news, out)
    assert held(out) == ids([1, 2])


def only_empty_folders(mount):
    shutil.rmtree(mount / "2026")
    (mount / "lost+found").mkdir()
    (mount / ".keep").touch()


def broken_link(mount):
    shutil.rmtree(mount / "2026")
    (mount / "2026").symlink_to("/nowhere")
    (mount / "notes.md").touch()


@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize("unmount", [lambda mount: (mount / "2026/a.jsonl").unlink(), only_empty_folders, broken_link])
def test_prune_does_not_count_a_folder_that_has_come_up_empty(news, out, tmp_path, unmount, listed):
    save((mount := tmp_path / "mount") / "2026/a.jsonl", stories([1]))
    save(news / "b.jsonl", stories([2]))
    night([news, mount], out)
    unmount(mount)
    tally = night([news, mount] if listed else news, out, prune=True)
    assert held(out) == ids([1, 2]) and "pruned" in str(tally.warnings)


@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize(("status", "left"), [(503, [1, 2]), (403, [1, 2]), (404, [2]), (410, [2])])
def test_prune_counts_only_a_definite_answer_from_a_server(news, out, status, left, listed):
    save(news / "b.jsonl", stories([2]))
    with web_server() as web:
        web.pages["/a.jsonl"] = jsonl(stories([1]))
        night([news, url := f"http://{web.host}/a.jsonl"], out)
        web.pages["/a.jsonl"] = status
        tally = night([news, url] if listed else news, out, prune=True)
    assert held(out) == ids(left)
    assert [row["kind"] for row in rows(out, "rejects") if str(status) in row["reason"]] == ["failed"] * listed
    assert list(tally.failures) == [url] * listed


def test_a_server_that_is_asked_without_its_token_is_not_believed(news, out):
    save(news / "b.jsonl", stories([2]))
    with web_server() as web:
        web.pages["/a.jsonl"] = jsonl(stories([1]))
        night([news, f"http://{web.host}/a.jsonl?token=abc"], out)
        web.pages.clear()
        night(news, out, prune=True)
    assert held(out) == ids([1, 2])


def test_nothing_is_pruned_while_it_may_have_moved_to_a_file_that_is_cut_short(news, out):
    night(path := save(news / "a.jsonl", stories(range(30))), out)
    packed = gzip.compress(path.read_bytes())
    path.unlink()
    (news / "a.jsonl.gz").write_bytes(packed[: len(packed) // 2])
    for _ in range(2):
        assert "Nothing was pruned" in str(night(news, out, prune=True).warnings)
    assert held(out) == ids(range(30))


@pytest.mark.parametrize("selector", ["doc_ids", "urls", "sources"])
def test_a_forgotten_article_leaves_every_file_and_stays_away(news, out, selector):
    def secret(version=0, **fields):
        return story(1, version, url="https://example.org/jane-roe", title="Jane Roe fined", author="Roe") | fields

    save(news / "a" / "first.jsonl", [secret()])
    save(news / "b.jsonl", stories([2, 3]))
    night(news, out)
    night(save(news / "a" / "second.jsonl", [secret(1)]), out)
    (out / "_state/staged/left-by-a-crash.spool").write_text(text_of(1))
    names = {"doc_ids": "s1", "urls": "https://example.org/jane-roe", "sources": str(news / "a")}
    result = forget(str(out), **{selector: [names[selector]]})
    assert (result.articles, result.negations, result.unmatched) == (1, 2, [])

    after = stored(out)
    shutil.rmtree(out / "_state")
    save(news / "c.jsonl", [secret(2), secret(1, id="other", url=None), secret(3, id=None)])
    for options in ({}, {"id_field": "title", "refresh": True, "per_input": {"a": {"text_field": "title"}}}):
        assert night(news / "a" if options else news, out, **options).counts["inferred"] == 0
    assert stored(out) == after and held(out) == ids([2, 3])
    assert [files_with(out, text) for text in (text_of(1)[:40], "Roe", "jane")] == [[]] * 3

    night(save(news / "d.jsonl", [story(9, id="s1")]), out)
    assert held(out) == ids([1, 2, 3])


def test_the_edit_of_a_forgotten_article_without_a_name_stays_away(news, out):
    night(save(news / "a.jsonl", [{"text": text_of(2)}, {"text": text_of(1)}]), out)
    night(save(news / "a.jsonl", [{"text": text_of(1)}]), out)
    forget(str(out), [row["doc_id"] for row in rows(out, "documents") if row["place"] == "line 2"])
    assert night(save(news / "a.jsonl", [{"text": text_of(1, 1)}]), out).counts["forgotten"] == 1


def test_forget_by_source_takes_what_a_moved_file_holds_and_names_the_copies_that_stay(news, out):
    night(path := save(news / "a.jsonl", stories([1, 2])), out)
    save(news / "wire.jsonl", [story(1, id="copy")])
    path.rename(news / "moved.jsonl")
    night(news, out)
    result = forget(str(out), sources=[str(news / "moved.jsonl")], doc_ids=["s7"])
    assert (held(out), result.copies, result.unmatched) == (["copy"], ["copy"], ["s7"])
    [run] = (row for row in rows(out, "runs") if row["command"] == "forget")
    assert (run["status"], run["removed"], run["added"]) == ("Completed", 2, 0)


def test_a_dry_run_touches_no_file(news, out):
    night(save(news / "a.jsonl", stories([1, 2])), out)
    shutil.rmtree(out / "_state")
    before = {path: path.stat().st_mtime_ns for path in out.rglob("*")}
    assert forget(str(out), ["s1"], dry_run=True).articles == 1
    assert {path: path.stat().st_mtime_ns for path in out.rglob("*")} == before


def test_forget_makes_no_dataset_and_needs_a_name(out):
    with pytest.raises(NegfocusError, match="is not a dataset"):
        forget(str(out), ["s1"])
    with pytest.raises(NegfocusError, match="Say what to forget"):
        forget(str(out), sources=[""])
    assert not out.exists()
