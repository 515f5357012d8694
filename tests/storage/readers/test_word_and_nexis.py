import datetime
import html

import pytest

from tests.storage.readers.samples import TEXT, as_zip, read, summary

COVER = "Date and Time: Monday, May 3, 2021\n\nJob Number: 12\n\nDocuments (2)\n\n1. Budget stalls\n\n"
NEXIS_UNI = (
    "Budget stalls\n\nThe Gazette\n\nMarch 4, 2020 Wednesday 6:00 AM GMT, Final Edition\n\n"
    "Copyright 2020 The Gazette All Rights Reserved\n\nSection:\xa0NEWS\n\nLength:\xa020 words\n\n"
    "Byline:\xa0City Desk\n\nHighlight:\xa0Not a word of this is the text.\n\n"
    f"Body\n\n{TEXT}\n\nGraphic\n\nNot a caption either.\n\nLoad-Date:\xa0March 9, 2020\n\nEnd of Document\n\n"
)
NUMBERED = (
    "{:>40} of 2 DOCUMENTS\n\n\n      The Gazette\n\n      March 4, 2020 Wednesday\n      Final Edition\n\n"
    "Budget\nstalls\n\nBYLINE: City Desk\n\nSECTION: NEWS\n\nLENGTH: 20 words\n\n\n"
    f"{TEXT}\n\nLOAD-DATE: March 9, 2020\n\nLANGUAGE: ENGLISH\n\n      Copyright 2020 The Gazette\n\n"
)
EXPORTS = [NEXIS_UNI * 2, COVER + NEXIS_UNI * 2, "Download Request: 1-2\n\n" + NUMBERED.format(1) + NUMBERED.format(2)]


def word_file(body):
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    return as_zip([("word/document.xml", f"<w:document {namespace}><w:body>{body}</w:body></w:document>")])


def as_docx(text):
    runs = (
        "<w:r><w:br/></w:r>".join(f"<w:r><w:t>{html.escape(line)}</w:t></w:r>" for line in paragraph.split("\n"))
        for paragraph in text.split("\n\n")
    )
    return word_file("".join(f"<w:p>{each}</w:p>" for each in runs))


SAVED = {
    "txt": str,
    "crlf.txt": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "cr.txt": lambda text: text.replace("\n", "\r").replace("End of ", "End\xa0of\xa0"),
    "docx": as_docx,
}


@pytest.mark.parametrize("export", EXPORTS, ids=["plain", "cover page", "numbered"])
@pytest.mark.parametrize("ending", SAVED)
def test_a_nexis_export_gives_each_article_without_its_labels(tmp_path, export, ending):
    documents = read(tmp_path / f"a.{ending}", SAVED[ending](export))
    assert [(each.place, each.text, each.title, each.published, each.extracted) for each in documents] == [
        (f"article {number}", TEXT, "Budget stalls", datetime.date(2020, 3, 4), True) for number in (1, 2)
    ]
    assert documents[1].meta == {"outlet": "The Gazette", "author": "City Desk", "section": "NEWS"}


@pytest.mark.parametrize("export", EXPORTS, ids=["plain", "cover page", "numbered"])
def test_a_cut_export_keeps_its_whole_articles(tmp_path, export):
    assert summary(read(tmp_path / "a.txt", export[: export.rindex("until May")])) == [TEXT, "truncated"]


def test_an_article_with_no_body_costs_only_itself(tmp_path):
    assert summary(read(tmp_path / "a.txt", NEXIS_UNI.replace(TEXT, "") + NEXIS_UNI)) == ["empty", TEXT]


def test_an_article_with_the_heading_body_is_not_an_export(tmp_path):
    text = f"Mind\n\n{TEXT}\n\nBody\n\n{TEXT}\n\nCopyright 2020"
    assert summary(read(tmp_path / "a.txt", text)) == [text]


def test_a_word_file_reads_as_it_shows(tmp_path):
    body = """<w:p><w:pPr><w:pStyle w:val="Title"/></w:pPr><w:r><w:t>Budget stalls</w:t></w:r></w:p><w:p/>
        <w:p><w:pPr><w:tabs><w:tab w:pos="7"/></w:tabs></w:pPr><w:r><w:t>It did n</w:t></w:r>
        <w:ins><w:r><w:t>ot </w:t></w:r></w:ins><w:del><w:r><w:delText>ever </w:delText></w:r></w:del>
        <w:r><w:instrText>HYPERLINK</w:instrText></w:r>
        <w:hyperlink><w:r><w:t>re</w:t><w:noBreakHyphen/><w:t>open.</w:t></w:r></w:hyperlink></w:p>
        <w:tbl><w:tr><w:tc><w:p><w:r><w:t>Nor &amp; never.</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"""
    [document] = read(tmp_path / "a.docx", word_file(body))
    assert (document.title, document.text) == ("Budget stalls", "It did not re-open.\n\nNor & never.")


@pytest.mark.parametrize("data", [as_zip([("a.txt", TEXT)]), as_docx(TEXT)[:-30], word_file("<w:p>")], ids=range(3))
def test_a_false_word_file_is_rejected(tmp_path, data):
    assert summary(read(tmp_path / "a.docx", data)) == ["malformed"]
