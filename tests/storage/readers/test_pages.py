"""Saved pages, WARC files and feeds."""

import datetime
import gzip
import sys
from itertools import chain

import pytest

from negfocus_storage.readers import Document
from negfocus_storage.readers.dates import AMBIGUOUS
from negfocus_storage.readers.pages import STRAY_BYTES
from tests.storage.readers.samples import (
    ARTICLE,
    TEXT,
    as_page,
    as_paragraphs,
    as_rss,
    as_warc,
    as_wet,
    numbered,
    read,
    response,
    summary,
    warc_record,
)

PAGE = as_page(ARTICLE)


def test_markup_inside_a_sentence_leaves_it_whole(tmp_path):
    body = '<p>It <em>won&rsquo;t</em> open\n   until <a href="/m">May</a>.<script>no()</script></p>'
    body += "<p>Not <b>ever</b>.</p>"
    expected = ["It won’t open until May.\n\nNot ever."]
    assert summary(read(tmp_path / "a.html", f"<article>{body}</article>")) == expected
    assert (
        summary(read(tmp_path / "a.rss", as_rss([ARTICLE]).replace(as_paragraphs(TEXT).encode(), body.encode())))
        == expected
    )


def test_prose_in_a_div_among_paragraphs_is_kept(tmp_path):
    loose = "In translation, the minister said that she would not resign."
    before = "\n\n".join(
        f"Speaker {number} told the council that the roads had been left to crumble." for number in range(20)
    )
    page = f'<article>{as_paragraphs(before)}<div class="translation">{loose}&#1;<p>Nor apologise.</p></div></article>'
    assert summary(read(tmp_path / "a.html", page)) == [f"{before}\n\n{loose}\n\nNor apologise."]


def test_a_page_of_menus_has_no_article(tmp_path):
    assert summary(read(tmp_path / "a.html", '<body><nav><a href="/">Do not miss this</a></nav></body>')) == ["empty"]


def test_a_blogs_name_is_not_the_title(tmp_path):
    heading = '<h2 class="post-title"><a rel="bookmark" href="https://example.org/b">Budget stalls</a></h2>'
    page = f"<title>Harbour Town Notes » Budget stalls</title><h1>Harbour Town Notes</h1>{heading}{as_paragraphs(TEXT)}"
    [document] = read(tmp_path / "a.html", page)
    assert (document.title, document.url) == ("Budget stalls", "https://example.org/b")


def test_a_pages_ambiguous_date_is_not_guessed(tmp_path):
    [document] = read(tmp_path / "a.html", as_page({**ARTICLE, "date": "03/04/2020"}))
    assert (document.published, document.warning) == (None, AMBIGUOUS)
    assert read(tmp_path / "a.html", date_order="mdy")[0].published == datetime.date(2020, 3, 4)


def test_a_copyright_year_is_not_a_date(tmp_path):
    assert read(tmp_path / "a.html", as_page({**ARTICLE, "date": ""}))[0].published is None


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.html", as_page(ARTICLE, '<meta charset="iso-8859-1">').decode().encode("cp1252")),
        ("a.html", PAGE.decode().encode("utf-16")),
        ("a.warc", response(PAGE.decode().encode("cp1252"), "Content-Type: text/html; charset=windows-1252")),
        ("a.xml", b'<?xml version="1.0" encoding="windows-1252"?>' + as_rss([ARTICLE]).decode().encode("cp1252")),
    ],
    ids=["meta", "mark", "header", "xml"],
)
@pytest.mark.filterwarnings("ignore:The default_encoding")
@pytest.mark.parametrize("encoding", [None, "koi8-r"])
def test_a_declared_encoding_is_used(tmp_path, name, data, encoding):
    assert summary(read(tmp_path / name, data, encoding=encoding)) == [TEXT]


def test_a_stray_byte_costs_one_character(tmp_path):
    page = as_page(ARTICLE, "<meta charset=utf-8>")
    [document] = read(tmp_path / "a.html", page.replace(b"Do not copy", b"\xa9"))
    assert (document.text, document.warning) == (TEXT, None)
    [document] = read(tmp_path / "a.html", page.replace(b"Monday", b"Monday\xa9"))
    assert (document.text, document.warning) == (TEXT.replace("Monday", "Monday\ufffd"), STRAY_BYTES)


PARTS = [
    [f"Ward {ward} did not get its new {thing} this year, the council admitted on Monday." for thing in things]
    for ward, things in enumerate([("school", "park"), ("clinic", "library", "bridge"), ("market", "pool")])
]
ASIDE = "<p>This paragraph is long enough for prose, but it is not any part of the article.</p>"


@pytest.mark.parametrize(
    "container",
    [
        '<div class="article-body">{}</div>',
        '<div class="row"><div class="col"><div class="entry-content part-{number}">{}</div></div></div>',
        '<section itemprop="articleBody">{}</section>',
        '<div id="story-body-{number}">{}</div>',
        "<article>{}</article>",
    ],
)
@pytest.mark.parametrize("around", ["main", "article", "div"])
def test_a_body_in_several_containers_is_whole(tmp_path, container, around):
    parts = [container.format(as_paragraphs("\n\n".join(part)), number=n) for n, part in enumerate(PARTS)]
    body = '<div class="ad-slot">Advertisement</div>'.join(parts)
    teaser = container.format(f'<h3><a href="/b">Other news</a></h3>{ASIDE}', number=9)
    page = f'<body><{around}><h1>Wards</h1>{body}</{around}><div class="comments">{teaser}</div></body>'
    assert summary(read(tmp_path / "a.html", page)) == ["\n\n".join(chain(*PARTS))]


@pytest.mark.parametrize(
    "beside",
    [
        '<article><h1>Next story</h1><div class="article-body">{}</div></article>',
        '<article><h2><a href="/b">Next story</a></h2><div class="article-body">{}</div></article>',
        '<article class="comment"><div class="article-body">{}</div></article>',
    ],
)
def test_another_article_on_the_page_is_not_joined(tmp_path, beside):
    page = f'<main><article><h1>Budget</h1><div class="article-body">{as_paragraphs(TEXT)}</div></article>'
    assert summary(read(tmp_path / "a.html", f"{page}{beside.format(ASIDE * 2)}</main>")) == [TEXT]


def test_containers_may_lie_at_other_depths_and_open_alike(tmp_path):
    parts = [[f"The council said on Monday that gate {n} would not {verb}." for verb in ("open", "shut")] for n in "12"]
    parts.append(["He did not go."])
    first, second, last = (f'<div class="article-body">{"".join(map(as_paragraphs, part))}</div>' for part in parts)
    page = f"<main><h1>Gates</h1><article>{first}</article><div><div>{second}</div></div>{last}</main>"
    assert summary(read(tmp_path / "a.html", page)) == ["\n\n".join(chain(*parts))]


def test_an_interim_answer_is_passed_over(tmp_path):
    answers = b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 200 OK\r\n\r\n"
    assert summary(read(tmp_path / "a.warc", warc_record("response", answers + PAGE))) == [TEXT]


def feed(*items):
    namespaces = (
        'xmlns:m="http://search.yahoo.com/mrss/" xmlns:dc="http://purl.org/dc/elements/1.1/" '
        'xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd" '
        'xmlns:content="http://purl.org/rss/1.0/modules/content/"'
    )
    return f'<rss version="2.0" {namespaces}><channel><item>{"</item><item>".join(items)}</item></channel></rss>'


@pytest.mark.parametrize("tag", ["m:description", "dc:description", "itunes:summary"])
@pytest.mark.parametrize("own", ["description", "content:encoded"])
def test_a_caption_never_takes_the_articles_place(tmp_path, tag, own):
    caption, body = f'<{tag} type="plain">A caption that is the longer.</{tag}>', f"<{own}>It is not so.</{own}>"
    alone = "empty" if tag == "m:description" else "A caption that is the longer."
    assert summary(read(tmp_path / "a.rss", feed(caption + body, body + caption, caption))) == [
        "It is not so.",
        "It is not so.",
        alone,
    ]


def test_an_article_may_speak_of_entities(tmp_path):
    [document] = read(tmp_path / "a.rss", feed('<description><![CDATA[<p>Do not.</p><!ENTITY a "b">]]></description>'))
    assert document.text == "Do not."


def test_a_feed_that_is_escaped_twice_is_read_clean(tmp_path):
    item = "<title>A &amp;amp;amp; B</title><description><![CDATA[R&D; it won&amp;#8217;t &amp;c;]]></description>"
    [document] = read(tmp_path / "a.rss", feed(item))
    assert (document.title, document.text) == ("A & B", "R&D; it won’t &c;")


def test_every_warc_response_is_accounted_for(tmp_path):
    packed = gzip.compress(PAGE)
    records = [
        warc_record("warcinfo", b"software: none"),
        response(
            b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed), "Transfer-Encoding: chunked\r\nContent-Encoding: gzip"
        ),
        response(PAGE, status="404 Not Found"),
        response(b"%PDF", "Content-Type: application/pdf"),
        response(b"\x0b\x02", "Content-Encoding: br"),
        warc_record("metadata", b"fetchTimeMs: 3"),
        warc_record("resource", PAGE, content_type="text/html"),
    ]
    data = b"".join(map(gzip.compress, records))
    assert summary(read(tmp_path / "a.warc.gz", data)) == [TEXT, "status", "format", "format", TEXT]


@pytest.mark.parametrize("length", [b"Content-Length: 5\r\nWas: ", b"Content-Length: x"])
def test_reading_resumes_after_a_record_of_wrong_length(tmp_path, length):
    data = response(PAGE).replace(b"Content-Length: ", length) + as_warc([ARTICLE])
    assert summary(read(tmp_path / "a.warc", data))[-2:] == ["malformed", TEXT]


def test_wet_text_is_kept_as_it_is(tmp_path):
    [document] = read(tmp_path / "a.warc.wet", as_wet([{"text": "Not  <b>this</b>\r\none."}]))
    assert (document.text, document.url, document.extracted) == ("Not  <b>this</b>\r\none.", ARTICLE["url"], True)


def test_a_feed_item_falls_back_on_its_summary(tmp_path):
    items = "<item><description>It is not &lt;b&gt;so&lt;/b&gt;.</description></item>"
    items += "<item><title>Fish & chips</title></item>"
    assert summary(read(tmp_path / "a.rss", f'<rss version="2.0"><channel>{items}</channel></rss>')) == [
        "It is not so.",
        "empty",
    ]


def test_a_cut_feed_gives_no_half_item(tmp_path):
    data = as_rss(numbered(2))
    assert summary(read(tmp_path / "a.rss", data[: data.rindex(b"not stop")])) == ["Bus 0 did not stop.", "truncated"]


def test_nothing_that_a_page_or_a_feed_names_is_opened(tmp_path):
    secret = tmp_path / "secret.rss"
    secret.write_bytes(as_rss([{**ARTICLE, "text": "The secret."}]))
    reached = []

    def watch(event, arguments):
        if watching and (
            event.startswith(("socket.", "urllib.")) or (event == "open" and "secret" in str(arguments[0]))
        ):
            reached.append(event)

    assert summary(read(tmp_path / "a.html", PAGE)) == [TEXT]  # so that the libraries are loaded
    watching = True
    sys.addaudithook(watch)
    try:
        entity = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'.encode() + as_rss(
            [{**ARTICLE, "title": "&x;"}]
        )
        assert summary(read(tmp_path / "a.rss", entity)) == ["limit"]
        assert summary(read(tmp_path / "a.rss", str(secret))) == ["format"]
        assert summary(read(tmp_path / "a.html", secret.as_uri())) == [secret.as_uri()]
        refresh = f'<meta http-equiv="refresh" content="0; url={secret.as_uri()}">'
        assert summary(read(tmp_path / "a.html", as_page(ARTICLE, refresh))) == [TEXT]
    finally:
        watching = False
    assert reached == []


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("globalvoices.rss", 15),
        ("jwarc-cc.warc.gz", 1),
        ("warcio-iana-chunked.warc", 1),
        ("news-please-sample.json", 1),
    ],
)
def test_real_files_are_read_whole(corpora, name, count):
    assert [type(outcome) for outcome in read(corpora / "formats" / name)] == [Document] * count


@pytest.mark.parametrize("name", ["whirlwind.warc.gz", "whirlwind.warc.wet.gz"])
def test_a_real_page_in_aragonese_is_skipped(corpora, name):
    assert summary(read(corpora / "formats" / name)) == ["language"]


@pytest.mark.parametrize("number", [3, 4, 5])
def test_a_real_page_agrees_with_its_feed_item(corpora, number):
    item = read(corpora / "formats" / "globalvoices.rss")[number - 1]
    [page] = read(corpora / "formats" / f"globalvoices-{number}.html")
    assert (page.title, page.published) == (item.title, item.published)
    ours, theirs = set(page.text.split()), set(item.text.split())
    assert len(ours & theirs) > 0.95 * len(ours | theirs)
