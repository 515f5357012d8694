"""Folds wire copies. The articles of one story share `documents.story`."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from negfocus_storage.index.embedded import Index, Mask
from negfocus_storage.query.hashes import Numbers, are_lowest, joined, looked_up
from negfocus_storage.query.indexes import Chosen, Indexes


class Stories:
    """Articles go by their number in all of `documents`.

    A run stores negations just before their article. Until then they have the number -1, and count as no copy.
    """

    def __init__(self, negations: Indexes, documents: Indexes) -> None:
        self.negations, self.documents = negations, documents
        numbers = {file.name.rpartition("/")[2]: number for number, file in enumerate(documents.files)}
        # For each file of negations, that of their articles.
        self.partners = [numbers.get(file.name.rpartition("/")[2]) for file in negations.files]

    @cached_property
    def of_articles(self) -> Numbers:
        """Each article's story, as a hash."""
        return self._section("story", np.int64)

    @cached_property
    def _days(self) -> NDArray[np.int32]:
        return self._section("day", np.int32)

    @cached_property
    def _starts(self) -> list[int]:
        return list(np.cumsum([0, *self.documents.each(lambda _, index: index.rows).values()]))

    def _section(self, name: str, kind: type) -> NDArray[Any]:
        starts = self._starts
        whole: NDArray[Any] = np.zeros(starts[-1] + 1, kind)  # the last stands for number -1
        self.documents.each(lambda one, index: np.copyto(whole[starts[one] : starts[one + 1]], index.numbers(name)))
        return whole

    def ranks(self, articles: Numbers) -> Numbers:
        """Articles rank by their day, and then by their place in the dataset."""
        return (self._days[articles].astype(np.int64) << 40) + articles

    def numbers(self, documents: Chosen) -> Numbers:
        return joined(np.flatnonzero(mask) + self._starts[number] for number, mask in documents.items())

    def by_file(self, articles: Mask) -> Chosen:
        masks = np.split(articles, self._starts[1:])[:-1]
        return {number: mask for number, mask in enumerate(masks) if mask.any()}

    def articles(self, negations: Chosen) -> Numbers:
        """Each chosen negation's article."""

        def in_file(number: int, index: Index) -> Numbers:
            keys, own = index.numbers("keys"), index.numbers("key")[negations[number]]
            if are_few := len(own) < len(keys):
                keys = keys[own]
            partner = self.partners[number]
            found = np.full(len(keys), -1) if partner is None else looked_up(keys, *self._keys_in(partner))
            if found.min(initial=0) < 0:
                found = looked_up(keys, *self._every_key)
            return found if are_few else found.take(own)

        _ = self._starts
        return joined(self.negations.each(in_file, negations).values())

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
        statements = self.negations.each(lambda number, index: index.numbers("statement")[negations[number]], negations)
        return self.of_articles[articles] ^ joined(statements.values())

    def earliest_articles(self, documents: Chosen) -> Chosen:
        articles = self.numbers(documents)
        return narrowed(documents, are_lowest(self.ranks(articles), self.of_articles[articles]))

    def earliest_statements(self, negations: Chosen) -> Chosen:
        """A negation of a later copy stays if no earlier one has it."""
        articles = self.articles(negations)
        return narrowed(negations, are_lowest(self.ranks(articles), self.claims(negations, articles)))

    def without_copies(self, negations: Chosen, documents: Chosen, earliest: Chosen) -> Chosen:
        """The negations but for those of chosen documents that are not among the earliest."""
        is_copy = np.zeros(len(self.of_articles), np.bool_)
        for number, mask in documents.items():
            is_copy[self._starts[number] : self._starts[number + 1]] = mask & ~earliest.get(number, np.False_)
        return narrowed(negations, ~is_copy[self.articles(negations)])


def narrowed(chosen: Chosen, stays: Mask) -> Chosen:
    """`stays` has a value for each chosen row."""
    kept, start = {}, 0
    for number, mask in chosen.items():
        if (own := stays[start : (start := start + int(np.count_nonzero(mask)))]).any():
            kept[number] = mask.copy()
            kept[number][mask] = own
    return kept
