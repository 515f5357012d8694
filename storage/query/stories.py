"""Folds wire copies. The articles of one story share `documents.story`."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from negfocus_storage.index.embedded import Index, Mask
from negfocus_storage.query.hashes import Numbers, joined, looked_up, outranked
from negfocus_storage.query.indexes import Chosen, Indexes

T = TypeVar("T")


class Stories:
    """Articles go by their number in all of `documents`.

    A run stores negations just before their article. Until then they have the number -1, and count as no copy.
    """

    def __init__(self, negations: Indexes, documents: Indexes) -> None:
        self.negations, self.documents = negations, documents
        numbers = {file.name.rpartition("/")[2]: number for number, file in enumerate(documents.files)}
        # For each file of negations, that of their articles.
        self._partners = [numbers.get(file.name.rpartition("/")[2]) for file in negations.files]

    @cached_property
    def of_articles(self) -> Numbers:
        """Each article's story, as a hash."""
        return self._section("story", np.int64)

    @cached_property
    def _days(self) -> NDArray[np.int32]:
        return self._section("day", np.int32)

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate(self.documents.each(lambda _, index: index.rows).values(), initial=0))

    def _section(self, name: str, kind: type) -> NDArray[Any]:
        starts = self._starts
        whole: NDArray[Any] = np.zeros(starts[-1] + 1, kind)  # the last stands for number -1
        self.documents.each(lambda one, index: np.copyto(whole[starts[one] : starts[one + 1]], index.numbers(name)))
        return whole

    def ranks(self, articles: Numbers) -> Numbers:
        """Articles rank by their day, and then by their place in the dataset."""
        return (self._days.take(articles).astype(np.int64) << 40) + articles

    def as_one(self, documents: Chosen) -> Mask:
        articles = np.zeros(self._starts[-1] + 1, np.bool_)
        for number, mask in documents.items():
            articles[self._starts[number] : self._starts[number + 1]] = mask
        return articles

    def by_file(self, articles: Mask) -> Chosen:
        masks = np.split(articles, self._starts[1:])[:-1]
        return {number: mask for number, mask in enumerate(masks) if mask.any()}

    def articles(self, negations: Chosen) -> Numbers:
        """Each chosen negation's article."""

        def in_file(number: int, index: Index) -> Numbers:
            keys, own = index.numbers("keys"), index.numbers("key").compress(negations[number])
            if len(own) < len(keys):
                return self._with_keys(number, keys.take(own))
            return self._with_keys(number, keys).take(own)

        return joined(self._each_of_negations(in_file, negations).values())

    def negations_of(self, articles: Mask, among: Chosen) -> Chosen:
        def in_file(number: int, index: Index) -> Mask | None:
            own = articles.take(self._with_keys(number, index.numbers("keys"))).take(index.numbers("key"))
            return kept if (kept := own & among[number]).any() else None

        return self._each_of_negations(in_file, among)

    def files_beside(self, documents: Chosen, sample: Iterable[int]) -> list[int]:
        """The files that may hold these articles' negations, judging by a `sample` of files of negations.

        Tables without indexes may have been cut anew by another program, so that their files' names say nothing.
        """
        are_paired = all(
            (partner := self._partners[one]) is not None
            and self.negations[one].is_stored
            and self.documents[partner].is_stored
            for one in sample
        )
        wanted = {None, *documents}
        return [one for one, partner in enumerate(self._partners) if not are_paired or partner in wanted]

    def _each_of_negations(self, ask: Callable[[int, Index], T | None], numbers: Iterable[int]) -> dict[int, T]:
        _ = self._starts  # once, and not in every thread
        return self.negations.each(ask, numbers)

    def _with_keys(self, file: int, keys: NDArray[np.uint64]) -> Numbers:
        """The articles that a file of negations names by these keys."""
        partner = self._partners[file]
        if partner is not None and (found := looked_up(keys, *self._keys_in(partner))).min(initial=0) >= 0:
            return found
        return looked_up(keys, *self._every_key)

    def _keys_in(self, file: int) -> tuple[NDArray[np.uint64], Numbers]:
        index = self.documents[file]
        return index.numbers("keys"), index.numbers("row").astype(np.int64) + self._starts[file]

    @cached_property
    def _every_key(self) -> tuple[NDArray[np.uint64], Numbers]:
        """For a dataset that another program has cut into other files."""
        by_file = self.documents.each(lambda number, _: self._keys_in(number)).values()
        keys, articles = map(np.concatenate, zip(*by_file, strict=True))
        return keys[order := np.argsort(keys)], articles[order]

    def claims(self, negations: Chosen, articles: Numbers) -> Numbers:
        """For each chosen negation, a hash that its copies share: that of its story and its statement."""
        statements = self.negations.each(lambda one, index: index.numbers("statement", negations[one]), negations)
        return self.of_articles.take(articles) ^ joined(statements.values())

    def copies(self, chosen: Mask) -> Mask:
        """The chosen articles that are not the earliest chosen of their story."""
        articles, copies = np.flatnonzero(chosen), np.zeros_like(chosen)
        copies[articles[outranked(self.of_articles.take(articles), lambda some: self.ranks(articles[some]))]] = True
        return copies

    def earliest_statements(self, negations: Chosen) -> Chosen:
        """A negation of a later copy stays if no earlier one has it."""
        articles = self.articles(negations)
        repeats = outranked(self.claims(negations, articles), lambda some: self.ranks(articles[some]))
        return without(negations, np.sort(repeats))


def without(chosen: Chosen, places: Numbers) -> Chosen:
    """`places` counts the chosen rows, and is in order."""
    kept, start = {}, 0
    for number, mask in chosen.items():
        rows, kept[number] = np.flatnonzero(mask), mask.copy()
        first, last = places.searchsorted([start, start + len(rows)])
        kept[number][rows[places[first:last] - start]] = False
        start += len(rows)
    return kept
