"""WARC and WET, streamed.

warcio parses the headers. Its iterator is not used, because it ends without a word where a file is cut.
"""

import io
from itertools import count
from typing import Any

from warcio.bufferedreaders import BufferedReader, ChunkedDataReader
from warcio.statusandheaders import StatusAndHeadersParser

from negfocus_storage.readers import limits
from negfocus_storage.readers.open_file import OpenFile, Outcomes
from negfocus_storage.readers.records import Record, Unreadable
from negfocus_storage.readers.streams import cut_short, read_whole

_PASSED_OVER = frozenset({"warcinfo", "request", "metadata", "revisit"})
_ARTICLE_TYPES = ("text/html", "application/xhtml+xml", "text/plain")
_START = b"WARC/"
_HEADERS = StatusAndHeadersParser([], verify=False)


def read(file: OpenFile) -> Outcomes:
    stream = file.stream
    line = _next_filled(stream)
    if line and not line.startswith(_START):
        raise Unreadable("malformed", "This is not a WARC file.")
    for number in count(1):
        if not line:
            return
        part = f"record {number}"
        if not line.startswith(_START):
            yield file.reject(
                part, Unreadable("malformed", "No record starts here; the one before has a wrong length.")
            )
            while line and not line.startswith(_START):
                line = stream.readline(limits.MEGABYTE)
            continue
        headers = _HEADERS.parse(_HeaderLines(stream), line)
        kind = headers.get_header("WARC-Type")
        if not (length := headers.get_header("Content-Length", "")).isdecimal():
            yield file.reject(part, Unreadable("malformed", "The record has no valid Content-Length."))
            while (line := stream.readline(limits.MEGABYTE)) and not line.startswith(_START):
                pass
            continue
        block = _read_block(stream, int(length))
        if kind not in _PASSED_OVER:
            try:
                yield _record(file, part, headers, block)
            except Unreadable as problem:
                yield file.reject(part, problem)
        line = _next_filled(stream)


class _HeaderLines:
    """Lines up to a bounded size in all, where the end of the stream means a cut."""

    def __init__(self, stream: io.BufferedReader | io.BytesIO) -> None:
        self._stream = stream
        self._left = limits.MEGABYTE

    def readline(self) -> bytes:
        line = self._stream.readline(self._left)
        self._left -= len(line)
        if not line.endswith(b"\n"):
            raise cut_short() if self._left else limits.too_large("header", limits.MEGABYTE)
        return line


def _next_filled(stream: io.BufferedReader) -> bytes:
    while (line := stream.readline(limits.MEGABYTE)).isspace():
        pass
    if line and not line.endswith(b"\n") and _START.startswith(line[: len(_START)]):
        raise cut_short()
    return line


def _read_block(stream: io.BufferedReader, length: int) -> bytes | None:
    """The record's content, or None after skipping one that is over the limit."""
    left, piece = length, b""
    while left:
        if not (piece := stream.read(min(left, limits.RECORD_SIZE))):
            raise cut_short()
        left -= len(piece)
    if length > limits.RECORD_SIZE:
        return None
    return piece


def _record(file: OpenFile, part: str, headers: Any, block: bytes | None) -> Record:
    url = headers.get_header("WARC-Target-URI", "").strip("<>")
    if block is None:
        raise limits.too_large()
    content_type = headers.get_header("Content-Type", "")
    if headers.get_header("WARC-Type") == "response" and block.startswith(b"HTTP/"):
        content_type, block = _http_body(file, block, url)
    if content_type and not content_type.lower().startswith(_ARTICLE_TYPES):
        raise Unreadable("format", f"{url} is {content_type.partition(';')[0]}, not a page.")
    return Record(
        file.source,
        file.place(part),
        page=block,
        id=headers.get_header("WARC-Record-ID", "").strip("<>") or None,
        url=url or None,
        content_type=content_type,
        warning="The crawler cut some pages short, so their articles may lack an end."
        if headers.get_header("WARC-Truncated")
        else None,
    )


def _http_body(file: OpenFile, block: bytes, url: str) -> tuple[str, bytes]:
    body: Any = io.BytesIO(block)
    lines = _HeaderLines(body)
    while (headers := _HEADERS.parse(lines, lines.readline())).get_statuscode().startswith("1"):
        pass  # "100 Continue" and "103 Early Hints" come before the answer
    if not headers.get_statuscode().startswith("2"):
        raise Unreadable("status", f"{url} answered {headers.statusline[:100]}, not with an article.")
    # In two steps, since warcio would decompress a whole chunk at once, however far it expands.
    if headers.get_header("Transfer-Encoding", "").lower() == "chunked":
        body = ChunkedDataReader(body)
    packing = headers.get_header("Content-Encoding", "").lower().removeprefix("x-")
    if packing in ("br", "zstd", "compress"):
        raise Unreadable("format", f"{url} was sent with the content encoding {packing}, which is not read.")
    if packing in ("gzip", "deflate"):
        body = BufferedReader(body, decomp_type=packing)
    page = read_whole(body, "page")
    file.origin.count_unpacked(max(0, len(page) - len(block)))
    return headers.get_header("Content-Type", ""), page
