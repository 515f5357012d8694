"""What holds for any text, any mix of records and any damage."""

import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.storage.readers.samples import TABLES, WRITERS, as_wet, numbered, read, summary

AWKWARD = [*"\r\n\t ,;|\"'\\\0\x0c\x85\xa0\xad\u0301\u2028\ufeff’😀", "\r\n", "text", "id"]
texts = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), max_size=20).map("".join)
prose = st.tuples(texts, texts).map(lambda around: " is not ".join(around))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@pytest.mark.parametrize("ending", TABLES)
@given(st.lists(prose, min_size=1, max_size=4))
def test_text_comes_back_to_the_code_point(folder, ending, written):
    data = TABLES[ending]([{"id": number, "text": text} for number, text in enumerate(written)])
    assert summary(read(folder / f"a.{ending}", data)) == written


@given(prose, st.sampled_from(["utf-8", "utf-8-sig"]))
def test_plain_text_comes_back_to_the_code_point(folder, text, encoding):
    assert summary(read(folder / "a.txt", f"This {text}".encode(encoding))) == [f"This {text}"]


@given(st.lists(prose | st.binary(max_size=20).map(lambda junk: b"junk" + junk.translate(None, b"\r\n")), min_size=1))
def test_every_line_is_a_document_or_a_reject(folder, lines):
    data = b"\n".join(line if isinstance(line, bytes) else json.dumps({"text": line}).encode() for line in lines)
    outcomes = read(folder / "a.jsonl", data)
    assert [each.place for each in outcomes] == [f"line {number + 1}" for number in range(len(lines))]
    assert [getattr(each, "text", None) for each in outcomes] == [
        line if isinstance(line, str) else None for line in lines
    ]


@pytest.mark.parametrize("ending", ["jsonl", "json", "csv", "wet"])
@given(st.integers(3, 20))
def test_a_cut_gzip_keeps_the_records_before_the_cut(folder, ending, whole):
    write, articles = {**TABLES, "wet": as_wet}[ending], numbered(whole + 1)
    data = write(articles)
    stored = gzip.compress(data, compresslevel=0)  # so that the cut can be placed
    cut = stored[: stored.index(f"Bus {whole} did".encode())]
    assert summary(read(folder / f"a.{ending}.gz", cut)) == [*(each["text"] for each in articles[:whole]), "truncated"]


@given(st.data())
def test_a_cut_warc_gives_whole_records_and_reports_the_cut(folder, data):
    articles = numbered(3)
    size = len(as_wet(articles[:1]))
    kept = data.draw(st.integers(1, 3 * size))
    whole, part = divmod(kept + len(b"\r\n\r\n"), size)
    expected = [each["text"] for each in articles[:whole]] + ["truncated"] * (part > len(b"\r\n\r\n"))
    assert summary(read(folder / "a.wet", as_wet(articles)[:kept])) == expected


@pytest.mark.parametrize("ending", WRITERS)
@given(st.floats(0, 1), st.integers(0, 40), st.binary(max_size=8))
def test_any_damage_ends_in_documents_or_rejects(folder, ending, where, dropped, junk):
    data = WRITERS[ending](numbered(2))
    at = int(where * len(data))
    assert read(folder / f"a.{ending}", data[:at] + junk + data[at + dropped :])
