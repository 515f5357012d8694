"""A whole passage as the context head reads it: a piece and a few plain traits for each word."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from negfocus.model.config import ContextConfig
from negfocus.model.inputs import PieceTokenizer
from negfocus.text.passages import OWN, PLACES, Passage
from negfocus.text.quotations import quotation_changes
from negfocus.text.words import Word, split_words

PIECE, TRAITS, OWN_WORD, START, END = COLUMNS = range(5)
# TRAITS is a sum of these, and the sentence's place times `TRAIT_SETS`.
_CAPITAL, _QUOTED, _NEW_PARAGRAPH, _REPEATED, TRAIT_SETS = 1, 2, 4, 8, 16


class ContextWord(NamedTuple):
    place: int  # of its sentence in the passage
    word: Word


def context_words(passage: Passage, own: Sequence[Word], config: ContextConfig) -> list[ContextWord]:
    """The words that the head reads, in order. `own` is the encoder's window on the passage's own sentence."""
    found = chain.from_iterable(zip(repeat(place), _words(passage, place, own, config)) for place in PLACES)
    return list(map(tuple.__new__, repeat(ContextWord), found))


def context_rows(
    passage: Passage, own: Sequence[Word], config: ContextConfig, tokenizer: PieceTokenizer
) -> NDArray[np.int32]:
    """(words, `COLUMNS`) for `context_words`. OWN_WORD counts `own` from 1, and is 0 in other sentences."""
    sentences = [_words(passage, place, own, config) for place in PLACES]
    forms, starts, ends = zip(*chain.from_iterable(sentences), strict=True)
    edges, lowered = [0, *accumulate(map(len, sentences))], list(map(str.lower, forms))
    first, stop = edges[OWN : OWN + 2]
    repeated = set(lowered[first:stop]).intersection(lowered[:first] + lowered[stop:])
    traits = [
        _CAPITAL * form[0].isupper() + _REPEATED * (low in repeated) for form, low in zip(forms, lowered, strict=True)
    ]
    rows = np.zeros((len(COLUMNS), len(forms)), dtype=np.int32)
    rows[PIECE] = [pieces[0] for pieces in map(tokenizer.tokenize, forms)]
    rows[TRAITS], rows[OWN_WORD, first:stop], rows[START], rows[END] = traits, range(1, len(own) + 1), starts, ends
    for place, (first, stop) in enumerate(pairwise(edges)):
        if first < stop:
            quoted = bool(passage.quoted[place])
            rows[TRAITS, first:stop] += TRAIT_SETS * place + _QUOTED * quoted
            rows[TRAITS, first] += _NEW_PARAGRAPH * passage.new_paragraph[place]
            for at, mark in quotation_changes(passage.sentences[place], passage.quoted[place]):
                rows[TRAITS, bisect_left(starts, at, first, stop) : stop] += _QUOTED * (bool(mark) - quoted)
                quoted = bool(mark)
    return rows.T


def _words(passage: Passage, place: int, own: Sequence[Word], config: ContextConfig) -> Sequence[Word]:
    if place == OWN:
        return own
    words, half = split_words(passage.sentences[place]), config.most_words[place] // 2
    return words if len(words) <= 2 * half else words[:half] + words[-half:]
