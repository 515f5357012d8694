"""What readers refuse. docs/inputs.md lists these."""

from negfocus_storage.readers.records import Unreadable

MEGABYTE = 1_000_000

RECORD_SIZE = 16 * MEGABYTE
TABLE_SIZE = 100 * MEGABYTE  # a JSON object that holds many articles, and has to be read whole
FEED_SIZE = 64 * MEGABYTE
PAGE_TAGS = 50_000
TAG_ATTRIBUTES = 200
NESTING = 200
FIELD_NAME = 100
META_VALUE = 300
META_SIZE = 2000
MEMBER_NAME = 1000
ARCHIVE_NESTING = 4
# News packs 3 to 10 times. A small file is free to pack better, since unpacking it costs little.
EXPANSION = 200
FREE_EXPANSION = 100 * MEGABYTE
# Time goes by lines and records as well as by bytes, so each counts as this many bytes of expansion.
ITEM_WEIGHT = 100


def too_large(what: str = "record", size: int = RECORD_SIZE) -> Unreadable:
    return Unreadable("limit", f"The {what} is over the limit of {size // MEGABYTE} MB. Split it into smaller ones.")


def too_deep() -> Unreadable:
    return Unreadable("limit", f"The record is nested deeper than the limit of {NESTING} levels.")


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_EXPANSION, EXPANSION * packed):
        raise Unreadable(
            "limit", f"It expands past the limit of {EXPANSION} times its size. If you trust it, unpack it first."
        )
