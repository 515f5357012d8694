"""Writers that save articles in each format, and the way back."""

import bz2
import csv
import gzip
import html
import io
import json
import lzma
import tarfile
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq

from negfocus_storage.readers import Document, ReadOptions, Record, read_records, to_document

TEXT = "The council did not approve the budget on Monday.\n\nIt won’t vote again until May, the mayor’s café said."
ARTICLE = {"id": "a1", "title": "Budget stalls", "url": "https://example.org/a", "date": "2020-03-04", "text": TEXT}
COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}


def read(path, data=None, **options):
    """The documents and rejects of a file, after checking what holds for every file."""
    if data is not None:
        path.write_bytes(data.encode() if isinstance(data, str) else data)
    chosen = ReadOptions(**options)
    records = list(read_records(str(path), chosen))
    outcomes = [to_document(record, chosen) if isinstance(record, Record) else record for record in records]
    assert outcomes
    assert len({outcome.place for outcome in outcomes}) == len(outcomes)
    for outcome in (*records, *outcomes):
        for name in outcome.__slots__:
            if isinstance(value := getattr(outcome, name), str):
                value.encode()
    return outcomes


def summary(outcomes):
    """A document's text, a reject's kind."""
    return [outcome.text if isinstance(outcome, Document) else outcome.kind for outcome in outcomes]


def numbered(count):
    return [{**ARTICLE, "id": f"a{number}", "text": f"Bus {number} did not stop."} for number in range(count)]


def as_jsonl(articles):
    return "".join(json.dumps(article, ensure_ascii=False) + "\n" for article in articles).encode()


def as_json(articles):
    return json.dumps(articles, indent=2).encode()


def as_csv(articles, delimiter=","):
    out = io.StringIO(newline="")
    writer = csv.DictWriter(out, list(articles[0]), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(articles)
    return out.getvalue().encode()


def as_parquet(articles, **settings):
    out = io.BytesIO()
    pq.write_table(articles if isinstance(articles, pa.Table) else pa.Table.from_pylist(articles), out, **settings)
    return out.getvalue()


def as_paragraphs(text):
    return "".join(f"<p>{html.escape(paragraph)}</p>\n" for paragraph in text.split("\n\n"))


def as_page(article, head=""):
    return f"""<!DOCTYPE html><html><head>{head}<title>{article["title"]} | Gazette</title>
        <link rel="canonical" href="{article["url"]}">
        <meta property="article:published_time" content="{article["date"]}"></head><body>
        <nav><a href="/">Do not miss our newsletter</a></nav>
        <div class="consent"><p>We and our partners do not sell your data. Accept cookies to go on.</p></div>
        <article><h1>{article["title"]}</h1>{as_paragraphs(article["text"])}</article>
        <section id="comments"><p>I do not believe a word of this.</p></section>
        <footer>Do not copy. 2021</footer></body></html>""".encode()


def warc_record(kind, block, url=ARTICLE["url"], id="a1", content_type="application/http; msgtype=response"):
    headers = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <{id}>\r\nWARC-Target-URI: {url}\r\n"
    return (
        f"{headers}Content-Type: {content_type}\r\nContent-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"
    )


def response(body, headers="Content-Type: text/html", status="200 OK", **record):
    return warc_record("response", f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body, **record)


def as_warc(articles):
    request = warc_record("request", b"GET /a HTTP/1.1\r\n\r\n")
    return b"".join(request + response(as_page(article), id=article["id"]) for article in articles)


def as_wet(articles):
    return b"".join(warc_record("conversion", each["text"].encode(), content_type="text/plain") for each in articles)


def as_rss(articles):
    items = "".join(
        f"""<item><guid isPermaLink="false">{each["id"]}</guid><title>{each["title"]}</title><link>{each["url"]}</link>
        <pubDate>Wed, 04 Mar 2020 23:30:00 -0500</pubDate><description>A summary.</description>
        <content:encoded><![CDATA[{as_paragraphs(each["text"])}]]></content:encoded></item>"""
        for each in articles
    )
    namespace = 'xmlns:content="http://purl.org/rss/1.0/modules/content/"'
    return f'<rss version="2.0" {namespace}><channel><title>Gazette</title>{items}</channel></rss>'.encode()


def as_atom(articles):
    entries = "".join(
        f"""<entry><id>{each["id"]}</id><title>{each["title"]}</title><link href="{each["url"]}"/>
        <updated>{each["date"]}T10:00:00Z</updated><content type="text">{html.escape(each["text"])}</content></entry>"""
        for each in articles
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'.encode()


def as_zip(members, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, data in members:
            archive.writestr(name, data)
    return out.getvalue()


def as_tar(members):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, data in members:
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return out.getvalue()


TABLES = {
    "jsonl": as_jsonl,
    "json": as_json,
    "csv": as_csv,
    "tsv": lambda articles: as_csv(articles, "\t"),
    "parquet": as_parquet,
}
WRITERS = {
    **TABLES,
    "html": lambda articles: as_page(articles[0]),
    "warc": as_warc,
    "rss": as_rss,
    "atom": as_atom,
    "zip": lambda articles: as_zip([("news/a.parquet", as_parquet(articles))]),
    "tar": lambda articles: as_tar([("./news/a.csv.gz", gzip.compress(as_csv(articles)))]),
}
