"""JSON as pandas and the publishers' APIs write it."""

import datetime
import json

import pandas as pd
import pytest

from negfocus_storage.readers import limits
from negfocus_storage.readers.documents import CUT
from negfocus_storage.readers.fields import ONLY_OPENING
from tests.storage.readers.samples import ARTICLE, TABLES, TEXT, as_page, as_paragraphs, numbered, read, summary

DAY = datetime.date(2020, 3, 4)
TITLE, URL = ARTICLE["title"], ARTICLE["url"]
HTML = as_paragraphs(TEXT)
ORIENTS = ["columns", "index", "split", "records", "table"]


def read_json(tmp_path, value, **options):
    return read(tmp_path / "a.json", json.dumps(value), **options)


@pytest.mark.parametrize("orient", ORIENTS)
@pytest.mark.parametrize("indent", [0, 2])
@pytest.mark.parametrize("index", [None, ["x", "y", "z"]])
def test_every_layout_of_pandas_is_read(tmp_path, orient, indent, index):
    frame = pd.DataFrame(numbered(3), index=index).assign(date=pd.Timestamp(DAY), tags=[["a"], [], None])
    frame.iloc[1, frame.columns.get_loc("text")] = None
    outcomes = read(tmp_path / "a.json", frame.to_json(orient=orient, indent=indent, date_format="iso"))
    assert summary(outcomes) == ["Bus 0 did not stop.", "empty", "Bus 2 did not stop."]
    assert (outcomes[2].doc_id, outcomes[2].title, outcomes[2].published) == ("a2", TITLE, DAY)


@pytest.mark.parametrize("orient", ORIENTS)
def test_a_tables_own_names_are_listed_and_can_be_chosen(tmp_path, orient):
    data = pd.DataFrame({"title": [TITLE], "story": [TEXT]}).to_json(orient=orient)
    [reject] = read(tmp_path / "a.json", data)
    assert "title, story. Name one" in reject.reason
    assert summary(read(tmp_path / "a.json", text_field="story")) == [TEXT]


@pytest.mark.parametrize("indent", [0, 2])
def test_values_without_names_are_told_so(tmp_path, indent):
    [reject] = read(tmp_path / "a.json", pd.DataFrame([ARTICLE]).to_json(orient="values", indent=indent))
    assert "no header" in reject.reason


@pytest.mark.parametrize("indent", [0, 1])
def test_a_table_may_be_larger_than_a_record(tmp_path, indent):
    text = "it is not so " * (limits.RECORD_SIZE // 25)
    assert summary(read(tmp_path / "a.json", pd.DataFrame({"text": [text] * 2}).to_json(indent=indent))) == [text] * 2


@pytest.mark.parametrize(
    "answer",
    [
        {"Gazette": [ARTICLE], "Post": [], "Courier": [ARTICLE]},
        {"saved": "today", "newspapers": {name: {"link": URL, "articles": [ARTICLE]} for name in ("Gazette", "Post")}},
        {"Media": [ARTICLE], "Date": [ARTICLE]},
        [{"article": ARTICLE}, {"id": "a1", "content": {"text": TEXT}}],
        [{"status": "ok", "articles": [ARTICLE]}] * 2,
        {"content": [ARTICLE] * 2, "page": {"size": 2}},
        {"data": {"search": {"edges": [{"node": ARTICLE}] * 2}}},
        {name: [value] * 2 for name, value in ARTICLE.items()},
    ],
)
def test_articles_are_found_under_any_keys(tmp_path, answer):
    assert [(each.doc_id, each.text) for each in read_json(tmp_path, answer)] == [("a1", TEXT)] * 2


def test_the_key_of_a_group_is_kept(tmp_path):
    assert [each.meta for each in read_json(tmp_path, {"Gazette": [ARTICLE], "Post": [ARTICLE]})] == [
        {"key": "Gazette"},
        {"key": "Post"},
    ]


@pytest.mark.parametrize("attached", [{"comments": [{"text": "Not so."}]}, {"photo": {"text": "Not so."}}])
def test_what_hangs_off_an_article_is_not_taken_for_it(tmp_path, attached):
    assert summary(read_json(tmp_path, ARTICLE | attached)) == [TEXT]
    assert summary(read_json(tmp_path, {"title": TITLE, "story": TEXT, "abstract": "No."} | attached)) == ["field"]


GUARDIAN = {"id": "a1", "webTitle": TITLE, "webUrl": URL, "webPublicationDate": "2020-03-04T08:00:00Z"}
TIMES = {"_id": "a1", "headline": {"main": TITLE}, "web_url": URL, "pub_date": "2020-03-04T09:30:00+0000"}
JSON_FEED = {"id": "a1", "title": TITLE, "url": URL, "date_published": "2020-03-04T07:00:00Z", "summary": "No."}
WORDPRESS = {"id": "a1", "title": {"rendered": "Budget&#32;stalls"}, "link": URL, "date": "2020-03-04T10:15:00"}


@pytest.mark.parametrize(
    ("answer", "warning"),
    [
        ({"response": {"results": [GUARDIAN | {"fields": {"bodyText": TEXT, "body": "<p>No.</p>"}}]}}, None),
        ({"response": {"results": [GUARDIAN | {"fields": {"body": HTML}}]}}, None),
        ({"response": {"status": "ok", "content": GUARDIAN | {"fields": {"body": HTML}}}}, None),
        ({"response": {"docs": [TIMES | {"lead_paragraph": TEXT, "abstract": "No."}], "meta": {"n": 1}}}, ONLY_OPENING),
        ({"response": {"docs": [TIMES | {"snippet": "", "abstract": TEXT}]}}, ONLY_OPENING),
        ({"title": "Gazette", "items": [JSON_FEED | {"content_text": TEXT}]}, None),
        ({"title": "Gazette", "items": [JSON_FEED | {"content_html": HTML}]}, None),
        ([WORDPRESS | {"content": {"rendered": HTML, "protected": False}, "excerpt": {"rendered": "No."}}], None),
    ],
)
def test_the_publishers_answers_are_read(tmp_path, answer, warning):
    [found] = read_json(tmp_path, answer)
    assert (found.doc_id, found.title, found.url, found.published, found.text) == ("a1", TITLE, URL, DAY, TEXT)
    assert found.warning == warning


@pytest.mark.parametrize("answer", [{"status": "ok", "articles": []}, {"response": {"docs": [], "meta": {"n": 0}}}])
def test_an_answer_with_no_articles_is_empty(tmp_path, answer):
    assert summary(read_json(tmp_path, answer)) == ["empty"]


@pytest.mark.parametrize("ending", ["jsonl", "parquet"])
@pytest.mark.parametrize("paragraph", [str, "<p>{}</p>".format, lambda text: {"type": "paragraph", "text": text}])
def test_a_list_of_paragraphs_is_one_text(tmp_path, ending, paragraph):
    article = {"body": [*map(paragraph, TEXT.split("\n\n")), None], "tags": ["a", "b", "c"]}
    [document] = read(tmp_path / f"a.{ending}", TABLES[ending]([article]))
    assert (document.text, document.extracted) == (TEXT, True)


@pytest.mark.parametrize("ending", TABLES)
def test_html_in_a_field_is_extracted_unless_its_name_promises_text(tmp_path, ending):
    def text(**fields):
        return summary(read(tmp_path / f"a.{ending}", TABLES[ending]([fields])))

    assert text(content=f"{HTML}<script>no()</script>") == text(text=as_page(ARTICLE).decode()) == [TEXT]
    assert text(text=HTML) == [HTML]
    assert text(body="It is not <5 or >9.") == ["It is not <5 or >9."]


def test_a_text_that_its_source_cut_is_flagged(tmp_path):
    whole, cut = read_json(tmp_path, {"articles": [{"content": TEXT}, {"content": f"{TEXT[:70]}… [+1234 chars]"}]})
    assert (whole.warning, whole.meta) == (None, {})
    assert (cut.warning, cut.meta) == (CUT, {"truncated": "true"})
