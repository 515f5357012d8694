"""Shard sizes that shrink toward the end of a run, so that the workers finish together and the files stay few."""

from dataclasses import dataclass, replace

SMALLEST = 1 << 18  # bytes of text. In a smaller shard, a task's overhead would show
# A worker's memory grows with its shard. But one process commits them all, so many workers need larger ones.
_LARGEST_FOR_FEW, _LARGEST_FOR_MANY = 1 << 21, 1 << 24
_SHARES_A_WORKER = 2


@dataclass(frozen=True, slots=True)
class Taper:
    """Sizes count up from the shard that runs last, since a compressed file's length is known only once it is read."""

    size: int  # of the next shard
    most: int
    shares: int = 1  # a shard grows by one such share of all that runs after it

    @classmethod
    def among(cls, workers: int) -> "Taper":
        most = min(max(workers * SMALLEST, _LARGEST_FOR_FEW), _LARGEST_FOR_MANY)
        return cls(SMALLEST, most, _SHARES_A_WORKER * workers)

    @classmethod
    def even(cls, size: int) -> "Taper":
        return cls(size, size)

    def after(self, weight: int) -> "Taper":
        return replace(self, size=min(self.size + weight // self.shares, self.most))
