import pytest

from negfocus_storage.readers import limits
from tests.storage.readers.samples import ARTICLE, TABLES, TEXT, as_page, as_rss, read

OTHERS = {"Outlet": "Gazette", "section": "Local", "words": 20}


def meta(tmp_path, fields, ending="jsonl", **options):
    [document] = read(tmp_path / f"a.{ending}", TABLES[ending]([{**ARTICLE, **fields}]), **options)
    return document.meta


@pytest.mark.parametrize("ending", TABLES)
def test_the_other_fields_are_kept_and_can_be_chosen_or_dropped(tmp_path, ending):
    assert meta(tmp_path, OTHERS, ending) == {"Outlet": "Gazette", "section": "Local", "words": "20"}
    assert meta(tmp_path, OTHERS, ending, meta_fields=["outlet"]) == {"Outlet": "Gazette"}
    assert meta(tmp_path, OTHERS, ending, drop_fields=["outlet", "words"]) == {"section": "Local"}
    assert meta(tmp_path, OTHERS, ending, meta_fields=[]) == {}


@pytest.mark.parametrize("ending", ["jsonl", "parquet"])
def test_nested_fields_and_lists_are_spelled_out(tmp_path, ending):
    fields = {"source": {"name": "Gazette", "paid": True}, "authors": ["Desk", "Wire"], "tags": [{"name": "tax"}]}
    assert meta(tmp_path, fields | {"vector": [0.123456] * 900, "editor": None}, ending) == {
        "source.name": "Gazette",
        "source.paid": "true",
        "authors": "Desk; Wire",
        "tags": "tax",
    }
    assert meta(tmp_path, fields, ending, drop_fields=["source", "tags"]) == {"authors": "Desk; Wire"}


@pytest.mark.parametrize("copy", [TEXT, TEXT.upper(), f"<p>{TEXT}</p>", f"{TEXT[:45]}…", f"Read on: {TEXT[4:]}"])
@pytest.mark.parametrize("chosen", [None, ["raw", "by"]])
def test_no_copy_of_the_text_is_kept(tmp_path, copy, chosen):
    assert meta(tmp_path, {"raw": copy, "by": "The council"}, meta_fields=chosen) == {"by": "The council"}


def test_no_copy_of_a_short_text_is_kept(tmp_path):
    assert meta(tmp_path, {"text": "It is not.", "raw": "<b>It is not.</b>", "body": "No."}) == {}


def test_no_credential_is_kept(tmp_path):
    fields = {"image": "See https://ann:p@ss@example.org/a.jpg?X-Amz-Signature=abc#t=1 too", "api_key": "abc"}
    assert meta(tmp_path, fields) == {"image": "See https://example.org/a.jpg too"}


def test_the_size_is_bounded(tmp_path):
    kept = meta(tmp_path, {"long": "x" * (limits.META_VALUE + 1)} | {f"f{n:03}": "x" * 96 for n in range(100)})
    assert list(kept) == [f"f{n:03}" for n in range(limits.META_SIZE // 100)]


def test_pages_and_feeds_name_their_outlet_section_and_author(tmp_path):
    expected = {"outlet": "Gazette", "section": "Local", "author": "City Desk"}
    feed = as_rss([ARTICLE]).replace(b"</item>", b"<category>Local</category><author>City Desk</author></item>")
    assert read(tmp_path / "a.rss", feed)[0].meta == expected
    head = '<meta property="og:site_name" content="Gazette"><meta name="author" content="City Desk">'
    head += '<meta property="article:section" content="Local">'
    assert read(tmp_path / "a.html", as_page(ARTICLE, head))[0].meta == expected
