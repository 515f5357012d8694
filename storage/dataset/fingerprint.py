"""MinHash sketches of a text: one to measure what two texts share, and one to find near copies among millions.

They are stored, so they must never change. That is why they are made here: MinHash libraries do not promise the same
values from one release to the next.
"""

import hashlib
import re
import zlib

import numpy as np
from numpy.typing import NDArray

_HASHES, _BANDS = 128, 8
_BAND_WORDS = 5  # runs this long are seldom shared by chance, as pairs of words are
_WORD = re.compile(r"[^\W_]+")
_ODD = np.frombuffer(hashlib.shake_128(b"negfocus").digest(8 * 256), "<u8") | np.uint64(1)
_ONES = int("1" * _HASHES, 16)
_AT_ONCE = 4096


def sketch(text: str) -> tuple[str, list[int]]:
    """The fingerprint, with a hex digit for each hash of the word pairs, and the bands. Only the words count."""
    words = np.array([zlib.crc32(word.encode()) for word in _WORD.findall(text.casefold())], np.uint64)
    digits = _least(_runs(words, 2), _ODD[:_HASHES]) >> np.uint64(60)
    pairs = _least(_runs(words, _BAND_WORDS), _ODD[_HASHES : _HASHES + 2 * _BANDS])
    bands = ((pairs[::2] + pairs[1::2]) >> np.uint64(32)).astype(np.uint32).view(np.int32)
    return (digits[::2] << np.uint64(4) | digits[1::2]).astype(np.uint8).tobytes().hex(), bands.tolist()


def resemblance(first: str, second: str) -> float:
    """The Jaccard index of two texts' word pairs, give or take 0.05."""
    differing = int(first, 16) ^ int(second, 16)
    differing |= differing >> 1
    differing |= differing >> 2
    equal = 1 - (differing & _ONES).bit_count() / _HASHES
    return max(0.0, (16 * equal - 1) / 15)  # one digit in 16 is equal by chance


def _runs(words: NDArray[np.uint64], length: int) -> NDArray[np.uint64]:
    """A hash of each run of words. The ends are padded, so that every word is in as many runs."""
    edge = np.zeros(length - 1, np.uint64)
    padded = np.concatenate([edge, words, edge, edge[: not len(words)]])
    return _mixed(np.lib.stride_tricks.sliding_window_view(padded, length) @ _ODD[-length:])


def _least(runs: NDArray[np.uint64], multipliers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    blocks = (runs[start : start + _AT_ONCE, None] * multipliers for start in range(0, len(runs), _AT_ONCE))
    return _mixed(np.min([block.min(axis=0) for block in blocks], axis=0))


def _mixed(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    spread: NDArray[np.uint64] = (values ^ (values >> np.uint64(32))) * _ODD[200]
    return spread ^ (spread >> np.uint64(29))
