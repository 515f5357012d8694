"""From one file to its records: decompression, the choice of a format, and the promise that nothing is lost."""

import io
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from urllib.parse import urlsplit

from negfocus_storage.readers import limits
from negfocus_storage.readers.open_file import OpenFile, Outcomes, undecodable
from negfocus_storage.readers.records import ReadOptions, Unreadable, encodable
from negfocus_storage.readers.streams import SourceFile, Unpacked, is_http

# The module in formats/ for each file ending.
_FORMATS = {
    **dict.fromkeys(("jsonl", "ndjson", "jl", "json"), "json"),
    **dict.fromkeys(("csv", "tsv", "tab"), "csv"),
    **dict.fromkeys(("parquet", "pq"), "parquet"),
    **dict.fromkeys(("txt", "text"), "text"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    **dict.fromkeys(("warc", "wet"), "warc"),
    **dict.fromkeys(("rss", "atom", "rdf", "xml"), "feed"),
    "zip": "zip",
    "tar": "tar",
}
_COMPRESSIONS = {"gz": "gzip", "gzip": "gzip", "bz2": "bz2", "xz": "xz", "zst": "zstd", "zstd": "zstd"}
_SHORT_FORMS = {"tgz": ["tar", "gz"], "tbz2": ["tar", "bz2"], "txz": ["tar", "xz"], "tzst": ["tar", "zst"]}


def read_records(source: str, options: ReadOptions) -> Outcomes:
    """Streams the records of one file, given as a local path or an fsspec URL and never read as a pattern.

    Bad content becomes a `Reject`, and every file gives at least one `Record` or `Reject`. A failure of the file
    system raises `OSError`.
    """
    with SourceFile(source) as origin:
        file = OpenFile(encodable(source), io.BufferedReader(origin), options, origin)
        for outcome in read_file(file, urlsplit(source).path if is_http(source) else source):
            if origin.failure:
                break
            yield outcome
        if origin.failure:
            raise origin.failure


def read_file(file: OpenFile, name: str) -> Outcomes:
    last = None
    try:
        with ExitStack() as stack:
            read, compression = _format_of(name)
            if compression and file.stream.peek(1):
                file = _decompressed(file, compression, stack)
            if not file.stream.peek(1):
                raise Unreadable("empty", "The file is empty.")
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


def _format_of(name: str) -> tuple[Callable[[OpenFile], Outcomes], str | None]:
    endings = name.rpartition("/")[2].lower().split(".")[1:]
    if endings and endings[-1] in _SHORT_FORMS:
        endings = list(_SHORT_FORMS[endings[-1]])
    compression = _COMPRESSIONS[endings.pop()] if endings and endings[-1] in _COMPRESSIONS else None
    if not endings or endings[-1] not in _FORMATS:
        raise Unreadable(
            "format",
            "Unknown file type. If it holds articles, give it the ending of its format: "
            ".jsonl, .json, .csv, .tsv, .parquet, .txt, .html, .warc, .wet, .rss, .atom, .zip or .tar.",
        )
    return import_module(f"{__package__}.formats.{_FORMATS[endings[-1]]}").read, compression


def _decompressed(file: OpenFile, compression: str, stack: ExitStack) -> OpenFile:
    from fsspec.compression import compr

    stream = stack.enter_context(compr[compression](file.stream, mode="rb"))
    return replace(file, stream=io.BufferedReader(Unpacked(stream, file.origin)))


def _problem(error: Exception, file: OpenFile) -> Unreadable:
    if isinstance(error, Unreadable):
        return error
    if isinstance(error, UnicodeError):
        return undecodable(file.encoding)
    detail = str(error).strip().rstrip(".")[:200] or type(error).__name__
    return Unreadable("malformed", f"The file is damaged, or is not what its ending says: {detail}.")
