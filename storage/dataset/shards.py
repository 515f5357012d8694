"""Cutting the reading into shards: many small files together, or one part of a large one."""

from collections.abc import Sequence
from dataclasses import dataclass

from negfocus_storage.dataset.taper import Taper
from negfocus_storage.inputs import InputFile


@dataclass(frozen=True, slots=True)
class Shard:
    """Whole files, or with `spool` one part of a file."""

    files: tuple[InputFile, ...]
    weight: float
    spool: str | None = None
    is_last: bool = True  # of its file's parts
    limit: int | None = None  # read no more records than this

    @classmethod
    def of(cls, files: Sequence[InputFile], limit: int | None = None) -> "Shard":
        return cls(tuple(files), sum(file.weight for file in files), limit=limit)

    def halves(self) -> list["Shard"]:
        half = len(self.files) // 2
        return [Shard.of(self.files[:half]), Shard.of(self.files[half:])] if half and self.limit is None else []


@dataclass(frozen=True, slots=True)
class LargeFile:
    """A file to cut into parts first."""

    file: InputFile
    taper: Taper

    @property
    def weight(self) -> int:
        return self.file.weight

    @property
    def files(self) -> tuple[InputFile, ...]:
        return (self.file,)


def plan_shards(files: Sequence[InputFile], taper: Taper, limit: int | None = None) -> list[Shard | LargeFile]:
    """In the files' own order, since the version of an article that is read last is the one that stands."""
    if limit and files:
        return [Shard.of(files, limit)]
    work: list[Shard | LargeFile] = []
    group: list[InputFile] = []
    weight = 0
    for file in reversed(files):
        is_large = file.weight > taper.size or not (file.size or file.stamp)  # or of unknown size
        if group and (is_large or weight + file.weight > taper.size):
            work.append(Shard.of(group[::-1]))
            taper, group, weight = taper.after(weight), [], 0
        if is_large:
            work.append(LargeFile(file, taper))
            taper = taper.after(file.weight)
        else:
            group.append(file)
            weight += file.weight
    if group:
        work.append(Shard.of(group[::-1]))
    return work[::-1]
