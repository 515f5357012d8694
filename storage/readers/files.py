"""From one file to its records: decompression, the choice of a format, and the promise that nothing is lost."""

import bz2
import gzip
import io
import lzma
import re
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from negfocus_storage.readers import limits
from negfocus_storage.readers.charsets import undecodable
from negfocus_storage.readers.error_pages import check_not_web_page
from negfocus_storage.readers.open_file import OpenFile, Outcomes
from negfocus_storage.readers.records import ReadOptions, Unreadable, encodable
from negfocus_storage.readers.streams import SourceFile, Unpacked
from negfocus_storage.urls import is_http

# The module in formats/ for each file ending.
_FORMATS = {
    **dict.fromkeys(("jsonl", "ndjson", "jl", "json"), "json"),
    **dict.fromkeys(("csv", "tsv", "tab"), "csv"),
    **dict.fromkeys(("parquet", "pq"), "parquet"),
    **dict.fromkeys(("txt", "text"), "text"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    **dict.fromkeys(("warc", "wet"), "warc"),
    **dict.fromkeys(("rss", "atom", "rdf", "xml"), "feed"),
    "docx": "docx",
    "zip": "zip",
    "tar": "tar",
}
_COMPRESSIONS = {"gz": "gzip", "gzip": "gzip", "bz2": "bz2", "xz": "xz", "zst": "zstd", "zstd": "zstd"}
_SHORT_FORMS = {"tgz": ["tar", "gz"], "tbz2": ["tar", "bz2"], "txz": ["tar", "xz"], "tzst": ["tar", "zst"]}
# What Spark, Hadoop, Windows, Word and Nexis leave beside the files that they write.
_MARKER = re.compile(
    r"_(?:SUCCESS|DONE|READY|(?:common_)?metadata|(?:started|committed)_\w+)|.*(?:\.crc|_\$folder\$|_doclist\.docx)"
    r"|Thumbs\.db|desktop\.ini|~\$.*",
    re.IGNORECASE,
)
_GZIP_MAGIC = b"\x1f\x8b"
_LONGEST_WINDOW = 31  # as a power of two: what `zstd --long=31` writes


def read_records(source: str, options: ReadOptions) -> Outcomes:
    """Streams the records of one file, given as a local path or an fsspec URL and never read as a pattern.

    Bad content becomes a `Reject`, and every file but a marker gives at least one `Record` or `Reject`. A failure of
    the file system raises `OSError`.
    """
    name = urlsplit(source).path if is_http(source) else source
    if is_marker(name):
        return
    with SourceFile(source, compressed=_endings(name)[1] is not None) as origin:
        file = OpenFile(encodable(source), io.BufferedReader(origin), options, origin)
        for outcome in read_file(file, name):
            if origin.failure:
                break
            yield outcome
        if origin.failure:
            raise origin.failure


def is_marker(name: str) -> bool:
    """Whether a file, such as `_SUCCESS`, only says something about its neighbours."""
    return _MARKER.fullmatch(name.rpartition("/")[2]) is not None


def read_file(file: OpenFile, name: str) -> Outcomes:
    last = None
    try:
        with ExitStack() as stack:
            ending, compression = _endings(name)
            read = _reader(ending)
            file = _decompressed(file, compression, stack)
            if not (start := file.stream.peek(1)):
                raise Unreadable("empty", "The file is empty.")
            if _FORMATS[ending] not in ("html", "feed"):
                check_not_web_page(start)
            for outcome in read(file):
                last = outcome.place
                yield outcome
                file.origin.count_unpacked(limits.ITEM_WEIGHT)
        if last is None:
            raise Unreadable("empty", "The file holds no articles.")
    except (ImportError, MemoryError):
        raise
    except Exception as error:  # parsers document few of the errors that bad bytes draw from them
        part = last and f"after {last.removeprefix(f'{file.place()}, ')}"
        yield file.reject(part, _problem(error, file))


def _endings(name: str) -> tuple[str, str | None]:
    """The ending that gives the format, and the compression."""
    endings = ["", *name.rpartition("/")[2].lower().split(".")[1:]]
    endings = _SHORT_FORMS.get(endings[-1], endings)
    return (endings[-2], _COMPRESSIONS[endings[-1]]) if endings[-1] in _COMPRESSIONS else (endings[-1], None)


def _reader(ending: str) -> Callable[[OpenFile], Outcomes]:
    if ending not in _FORMATS:
        raise Unreadable(
            "format",
            "Unknown file type. If it holds articles, give it the ending of its format: "
            ".jsonl, .json, .csv, .tsv, .parquet, .txt, .docx, .html, .warc, .wet, .rss, .atom, .zip or .tar.",
        )
    read: Callable[[OpenFile], Outcomes] = import_module(f"{__package__}.formats.{_FORMATS[ending]}").read
    return read


def _decompressed(file: OpenFile, compression: str | None, stack: ExitStack) -> OpenFile:
    def through(unpack: Callable[[io.BufferedReader], Any]) -> OpenFile:
        return replace(file, stream=io.BufferedReader(Unpacked(stack.enter_context(unpack(file.stream)), file.origin)))

    # HTTP adds a layer of gzip, or takes one off, without a change of name.
    for _ in range(2):
        if file.stream.peek(2).startswith(_GZIP_MAGIC):
            file = through(gzip.open)
    if compression in (None, "gzip") or not (start := file.stream.peek(1)):
        return file
    check_not_web_page(start)
    return through(bz2.open if compression == "bz2" else lzma.open if compression == "xz" else _open_zstd)


def _open_zstd(stream: io.BufferedReader) -> Any:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    return zstd.open(stream, options={zstd.DecompressionParameter.window_log_max: _LONGEST_WINDOW})


def _problem(error: Exception, file: OpenFile) -> Unreadable:
    if isinstance(error, Unreadable):
        return error
    if isinstance(error, UnicodeError):
        return undecodable(file.options)
    detail = str(error).strip().rstrip(".")[:200] or type(error).__name__
    return Unreadable("malformed", f"The file is damaged, or is not what its ending says: {detail}.")
