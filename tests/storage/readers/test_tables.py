"""JSON, CSV and Parquet, and the finding of their fields."""

import datetime
import json

import pyarrow as pa
import pytest

from tests.storage.readers.samples import ARTICLE, TABLES, TEXT, as_csv, as_jsonl, as_parquet, read, summary

ONE, TWO = "It did not rain.", "It never snows."
FIRST, SECOND = (json.dumps({"text": text}) for text in (ONE, TWO))


@pytest.mark.parametrize("ending", TABLES)
def test_usual_names_are_found_whatever_their_case_or_padding(tmp_path, ending):
    article = {" ID ": 17, "Headline": "Hi", "LINK": "u", "Date Publish": "4 March 2020", "\xa0Body ": TEXT}
    [document] = read(tmp_path / f"a.{ending}", TABLES[ending]([article]))
    assert (document.doc_id, document.title, document.url, document.text) == ("17", "Hi", "u", TEXT)
    assert document.published == datetime.date(2020, 3, 4)


@pytest.mark.parametrize("ending", TABLES)
def test_other_names_are_listed_and_can_be_chosen(tmp_path, ending):
    path = tmp_path / f"a.{ending}"
    [reject] = read(path, TABLES[ending]([{"headline": "Hi", "story": TEXT, "key": "k"}]))
    assert reject.reason == "There is no text field. Found: headline, story, key. Name one with --text-field."
    [document] = read(path, text_field="Story", id_field="key", date_field="when")
    assert (document.text, document.doc_id) == (TEXT, "k")
    assert document.warning == "--date-field names 'when', which is not there. Found: headline, story, key."


@pytest.mark.parametrize("ending", ["jsonl", "parquet"])
def test_a_nested_field_is_named_with_a_dot(tmp_path, ending):
    data = TABLES[ending]([{"id": 3.0, "fields": {"bodyText": TEXT, "words": 20}}])
    [document] = read(tmp_path / f"a.{ending}", data, text_field="fields.bodyText")
    assert (document.doc_id, document.text) == ("3", TEXT)


@pytest.mark.parametrize("ending", TABLES)
def test_null_text_is_rejected_and_shared_ids_are_kept(tmp_path, ending):
    articles = [{"id": 0, "text": text} for text in (ONE, None, " ", TWO)]
    outcomes = read(tmp_path / f"a.{ending}", TABLES[ending](articles))
    assert summary(outcomes) == [ONE, "empty", "empty", TWO]
    assert outcomes[0].doc_id == outcomes[3].doc_id == "0"


@pytest.mark.parametrize(
    "content",
    [
        f"{FIRST}\r\n\r\n{SECOND}",
        f"{FIRST}\r{SECOND}\r",
        f"\ufeff{FIRST}\n\ufeff{SECOND}\n",
        f"[{FIRST},{SECOND}]",
        f"\n [{FIRST},\n{SECOND}]\n",
        f"[\n{FIRST},\n{SECOND},\n]",
        f"[{FIRST}]\n[{SECOND}]\n",
        f'{{"status": "ok", "articles": [{FIRST}, {SECOND}]}}',
        f'{{"articles": [\n{FIRST},\n{SECOND}\n]}}',
        f'{{\n "text": "{ONE}"\n}}\n{{\n "text": "{TWO}", "score": NaN\n}}',
    ],
)
@pytest.mark.parametrize("ending", ["json", "jsonl"])
def test_json_is_read_in_any_layout(tmp_path, content, ending):
    assert summary(read(tmp_path / f"a.{ending}", content)) == [ONE, TWO]


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        (b'{"text": "cut', "malformed"),
        (b'{"id": 1,', "malformed"),
        (b"{", "malformed"),
        (b"[broken", "malformed"),
        (b"[1, 2]", "malformed"),
        (b"null", "malformed"),
        (b'{"text": "half \\ud83d"}', "malformed"),
        (b'{"text": "caf\xe9"}', "encoding"),
        (b'{"text": 5}', "field"),
        (b'{"\\ud83d": 5}', "field"),
        pytest.param(b"[" * 100_000, "limit", id="deep array"),
        pytest.param(b'{"text": "x", "a": ' + b"[" * 300 + b"]" * 300 + b"}", "limit", id="deep field"),
        pytest.param(b'{"text": "x", "id": ' + b"1" * 5000 + b"}", "malformed", id="long number"),
    ],
)
def test_a_bad_line_costs_only_itself(tmp_path, line, kind):
    outcomes = read(tmp_path / "a.jsonl", b"\n".join([line, FIRST.encode(), line, SECOND.encode()]))
    assert summary(outcomes) == [kind, ONE, kind, TWO]
    assert outcomes[2].place == "line 3"


@pytest.mark.parametrize("write", [as_jsonl, TABLES["json"], lambda articles: json.dumps(articles)])
def test_json_records_may_span_many_blocks(tmp_path, write):
    texts = ["It is not so, " * 20_000 + "😀", ONE]
    assert summary(read(tmp_path / "a.json", write([{"text": text} for text in texts]))) == texts


def test_a_broken_array_keeps_the_items_before_the_break(tmp_path):
    outcomes = read(tmp_path / "a.json", f"[{FIRST}, 7, {SECOND}, {FIRST[:12]}")
    assert summary(outcomes) == [ONE, "malformed", TWO, "truncated"]
    assert outcomes[-1].place == "after item 3"


def test_a_fault_near_the_end_is_not_taken_for_a_cut(tmp_path):
    assert summary(read(tmp_path / "a.json", f'{{\n"text": "{ONE}",\n}}')) == ["malformed"]


def test_half_a_character_in_a_title_does_not_lose_the_article(tmp_path):
    [document] = read(tmp_path / "a.jsonl", json.dumps({"title": "Joy \ud83d", "text": ONE}))
    assert (document.title, document.text) == ("Joy \\ud83d", ONE)


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("above", ["", "\r\n\r\n", "Article\r\n", "sep=;\n", 'News, 2020\n"Saved by; Ann"\n,,\n'])
def test_the_header_is_found_under_a_title(tmp_path, delimiter, above):
    data = above.encode() + as_csv([ARTICLE], delimiter) + f"\r\n{delimiter * 4}\r\n".encode()
    [document] = read(tmp_path / "a.csv", data)
    assert (document.doc_id, document.text) == ("a1", TEXT)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"text\n{ONE}\n{TWO}", [ONE, TWO]),
        ('text\nNo, it is not.\n"Nor, ""here""."\n', ["No, it is not.", 'Nor, "here".']),
        ("id,text\n", ["empty"]),
        ('key,story\n1,"Not the\nform, content, or\nstyle."\n', ["field"]),
        ("key\tstory\n1\tNot the form, content, or style.\n", ["field"]),
        pytest.param("text" + "," * 200_000 + "\nNo.", ["limit"], id="long header"),
        (f"id,text\n1,{ONE}\nid,text\n2,{TWO},,\n", [ONE, TWO]),
        ('id, text\n1, "No, it is not."\n', ["No, it is not."]),
        (f"id,text\n1,No, it is not.\n2\n3,{TWO}\n", ["malformed", "empty", TWO]),
        (f'id,text\n1,"Never closed\n2,"{TWO}"\n', ["malformed", TWO]),
        (f'id,text\n1,{ONE}\n2,"Cut in\nthe midd', [ONE, "malformed"]),
        ('id\ttext\n1\t"Not now," she said.\n2\t"Never\n', ['"Not now," she said.', '"Never']),
    ],
)
def test_odd_rows(tmp_path, content, expected):
    assert summary(read(tmp_path / "a.csv", content)) == expected


def test_rows_are_numbered_as_in_a_spreadsheet(tmp_path):
    outcomes = read(tmp_path / "a.csv", f'My news\n\nid,text\n1,"{TEXT}"\n\n2,{TWO}\n')
    assert [outcome.place for outcome in outcomes] == ["row 4", "row 6"]


@pytest.mark.parametrize(
    "date",
    [
        pa.array([datetime.date(2020, 3, 4)]),
        pa.array([1583316000_000000001], pa.timestamp("ns", "UTC")),
        pa.array([1583316000_000]),
        pa.array(["2020-03-04 10:00:00"]).dictionary_encode(),
    ],
)
def test_parquet_dates_of_any_type(tmp_path, date):
    [document] = read(tmp_path / "a.parquet", as_parquet(pa.table({"text": [TEXT.encode()], "date": date})))
    assert (document.text, document.published) == (TEXT, datetime.date(2020, 3, 4))


def test_a_parquet_string_that_is_not_utf8_costs_one_row(tmp_path):
    table = pa.table({"text": pa.array([b"caf\xe9", ONE.encode()]).view(pa.string())})
    assert summary(read(tmp_path / "a.parquet", as_parquet(table))) == ["encoding", ONE]


@pytest.mark.parametrize(
    "content",
    [
        f"ref,medium,copy\n1,video,{ONE}\n2,text,{TWO}\n3,audio,{ONE}\n",
        f"ref;copy\n1;{ONE}\n2;Not the form, content, or style\n3;{TWO}\n",
        f",medium,copy\n0,text,Not so\n1,video,{ONE}\n",
        f"medium,kind,copy\nvideo,file,{ONE}\ntext,link,{ONE}\n",
        f"copy\n{ONE}\ntext\n{TWO}\n",
    ],
)
def test_a_cell_that_reads_text_does_not_make_its_row_the_header(tmp_path, content):
    [reject] = read(tmp_path / "a.csv", content)
    assert "copy. Name one with --text-field" in reject.reason
    assert len(read(tmp_path / "a.csv", text_field="copy")) == content.count("\n") - 1


def test_a_header_with_a_text_column_outranks_the_rows_below(tmp_path):
    assert summary(read(tmp_path / "a.csv", f"a,b,text\nx,y,{ONE}\nlink,title,Body\n")) == [ONE, "Body"]


@pytest.mark.parametrize(
    "content",
    ["1,Rain,It did not rain\n", f"{ONE}\n{TWO}\n", f'"3","Rain","{ONE}"\n', f"1,text,{ONE}\n2,video,{TWO}\n"],
)
def test_a_file_with_no_header_is_told_so(tmp_path, content):
    [reject] = read(tmp_path / "a.csv", content)
    assert "has no header" in reject.reason


def test_a_header_cell_may_hold_line_breaks(tmp_path):
    [document] = read(tmp_path / "a.csv", f'My news\nid,"Desk\r\n(first\nedition)",text\n1,Local,{ONE}\n')
    assert (document.place, document.text, document.meta) == ("row 3", ONE, {"Desk (first edition)": "Local"})


def test_a_last_row_that_lacks_cells_and_its_line_end_is_cut(tmp_path):
    assert summary(read(tmp_path / "a.csv", f"text,id\n{ONE},1\nIt never sn")) == [ONE, "truncated"]
    assert summary(read(tmp_path / "a.csv", f"text,id\n{ONE}\n{TWO}")) == [ONE, TWO]


def test_quotation_marks_may_be_escaped_as_spark_does(tmp_path):
    texts = ['He is not 6"', '"No," she said.\nNot "now", not ever.', 'Not 5", or so', 'Not in "C:\\"', ONE]
    rows = ['"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"' for text in texts]
    content = "id,text\n" + "".join(f"{number},{row}\n" for number, row in enumerate(rows))
    assert summary(read(tmp_path / "a.csv", content)) == texts


@pytest.mark.parametrize("above", ["", "My export\t\t\t\t\r\n"])
def test_excels_unicode_text_is_a_table(tmp_path, above):
    data = (above + as_csv([ARTICLE] * 2, "\t").decode()).encode("utf-16")
    assert summary(read(tmp_path / "a.txt", data)) == [TEXT] * 2
    assert summary(read(tmp_path / "a.txt", f"ref\tcopy\r\n1\t{ONE}\r\n".encode("utf-16"))) == ["field"]


@pytest.mark.parametrize("text", [f"\n\t{ONE}\n\t{TWO}", f"1.\t{ONE}\n2.\t{TWO}\n", f"By\tthe desk\n\n{ONE}\n{TWO}"])
def test_an_article_with_tabs_is_not_a_table(tmp_path, text):
    assert summary(read(tmp_path / "a.txt", text)) == [text]
