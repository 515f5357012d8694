"""A set of millions of keys, in eight bytes each."""

from collections.abc import Iterable

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


class KeySet:
    """It holds hashes. Among ten million, it takes a stranger for a member once in a million million times."""

    def __init__(self, columns: Iterable[pa.ChunkedArray]) -> None:
        self._duckdb = duckdb.connect(config={"threads": 1})
        self._hashes = np.concatenate([np.empty(0, np.uint64), *map(self._hash, columns)])
        self._hashes.sort()

    def __bool__(self) -> bool:
        return bool(len(self._hashes))

    def has(self, keys: pa.ChunkedArray) -> NDArray[np.bool_]:
        hashes = self._hash(keys)
        return np.searchsorted(self._hashes, hashes, "right") > np.searchsorted(self._hashes, hashes)

    def _hash(self, keys: pa.ChunkedArray) -> NDArray[np.uint64]:
        hashes = self._duckdb.from_arrow(pa.table({"key": keys})).select("hash(key) AS hash").fetchnumpy()["hash"]
        return np.asarray(hashes, np.uint64)
