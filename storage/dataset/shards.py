"""Cutting the work into shards: many small files together, or one part of a large one."""

from collections.abc import Sequence
from dataclasses import dataclass

from negfocus_storage.dataset.history import Pending
from negfocus_storage.dataset.taper import Taper
from negfocus_storage.inputs import InputFile

MOST_LIMIT = 20_000  # a limited run is one shard, which must fit in a worker


@dataclass(frozen=True, slots=True)
class Shard:
    """Whole files, or with `spool` one part of a file."""

    files: tuple[InputFile, ...]
    weight: float
    spool: str | None = None
    part: int = 0
    parts: int = 1
    taper: Taper | None = None  # what the file was cut by
    limit: int | None = None  # read no more records than this

    @classmethod
    def of(cls, files: Sequence[InputFile], limit: int | None = None) -> "Shard":
        return cls(tuple(files), sum(file.weight for file in files), limit=limit)

    def halves(self) -> list["Shard"]:
        half = len(self.files) // 2
        return [Shard.of(self.files[:half]), Shard.of(self.files[half:])] if half and self.limit is None else []


@dataclass(frozen=True, slots=True)
class LargeFile:
    """A file to cut into parts first, of which `done` need not be made again."""

    file: InputFile
    taper: Taper
    done: frozenset[int]

    @property
    def weight(self) -> int:
        return self.file.weight

    @property
    def files(self) -> tuple[InputFile, ...]:
        return (self.file,)


def plan_shards(pending: Sequence[Pending], taper: Taper) -> list[Shard | LargeFile]:
    """In the order in which to run them."""
    work: list[Shard | LargeFile] = []
    group: list[InputFile] = []
    weight = 0
    for item in reversed(pending):
        file = item.file
        if item.done and item.taper:
            work.append(LargeFile(file, item.taper, item.done))
        elif file.weight > taper.size or not (file.size or file.stamp):  # or of unknown size
            work.append(LargeFile(file, taper, frozenset()))
            taper = taper.after(file.weight)
        else:
            if weight + file.weight > taper.size:
                work.append(Shard.of(group[::-1]))
                taper, group, weight = taper.after(weight), [], 0
            group.append(file)
            weight += file.weight
    if group:
        work.append(Shard.of(group[::-1]))
    return work[::-1]
