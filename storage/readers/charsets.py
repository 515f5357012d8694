"""Decoding of the formats that can declare an encoding."""

import codecs

from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding, read_bom

from negfocus_storage.readers.open_file import BOM, has_surrogate, undecodable
from negfocus_storage.readers.records import ReadOptions


def decode_markup(markup: bytes, content_type: str | None, options: ReadOptions) -> str:
    """By the encoding that is declared; by the user's where there is none, or where it proves wrong."""
    declared = read_bom(markup)[0] or http_content_type_encoding(content_type) or html_body_declared_encoding(markup)
    encodings = [name for name in (declared, options.encoding) if name] or ["utf-8"]
    for encoding in encodings:
        try:
            # Incremental, because crawlers cut pages in the middle of a character.
            text = codecs.getincrementaldecoder(encoding)().decode(markup)
        except (UnicodeError, LookupError):
            continue
        if "\0" not in text[:4] and not has_surrogate(text):
            return text.removeprefix(BOM)
    raise undecodable(encodings[-1])
