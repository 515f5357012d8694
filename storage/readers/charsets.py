"""From bytes to text. A byte-order mark, then what a page or feed declares, outranks the user's `--encoding`."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial

import webencodings
from w3lib.encoding import html_to_unicode

from negfocus_storage.readers.records import ReadOptions, Unreadable

_BLOCK = 1 << 16
_SURROGATE = re.compile("[\ud800-\udfff]")


def decode_markup(markup: bytes, content_type: str | None, options: ReadOptions) -> str:
    """As a browser would, so a stray byte becomes U+FFFD."""
    return _checked(html_to_unicode(content_type, markup, default_encoding=options.encoding)[1], options)


def decode_stream(stream: io.BufferedReader, options: ReadOptions) -> Iterator[str]:
    """Pieces of text. Bytes that do not decode become surrogates, so they spoil one record only."""
    encoding = webencodings.Encoding(options.encoding, codecs.lookup(options.encoding or "utf-8"))
    pieces, _ = webencodings.iter_decode(iter(partial(stream.read1, _BLOCK), b""), encoding, "surrogateescape")
    yield _checked(next(pieces, ""), options)
    yield from pieces


def check_decoded(text: str, options: ReadOptions) -> None:
    if has_surrogate(text):
        raise undecodable(options)


def has_surrogate(text: str) -> bool:
    return not text.isascii() and _SURROGATE.search(text) is not None


def undecodable(options: ReadOptions) -> Unreadable:
    return Unreadable(
        "encoding",
        f"The text is not valid {options.encoding or 'utf-8'}. "
        "Name its encoding with --encoding, such as cp1252 or utf-16.",
    )


def _checked(text: str, options: ReadOptions) -> str:
    if "\0" in text[:4]:  # zero bytes decode, but no text starts with them
        raise undecodable(options)
    return text
