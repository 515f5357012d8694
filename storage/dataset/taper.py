"""Shard sizes that shrink toward the end of a run, so that the workers finish together and the files stay few."""

from dataclasses import dataclass, replace

SMALLEST, LARGEST = 1 << 19, 1 << 24  # bytes of text. In a smaller shard, a task's overhead would show
_SHARES_A_WORKER = 2


@dataclass(frozen=True, slots=True)
class Taper:
    """Sizes count up from the shard that runs last, since a compressed file's length is known only once it is read."""

    size: int  # of the next shard
    most: int
    shares: int = 1  # a shard grows by one such share of all that runs after it

    @classmethod
    def among(cls, workers: int) -> "Taper":
        return cls(SMALLEST, LARGEST, _SHARES_A_WORKER * workers)

    @classmethod
    def even(cls, size: int) -> "Taper":
        return cls(size, size)

    def after(self, weight: int) -> "Taper":
        return replace(self, size=min(self.size + weight // self.shares, self.most))
