"""A whole passage as the context head reads it: a piece and a few plain traits for each word."""

from collections.abc import Sequence
from typing import NamedTuple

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
    return [ContextWord(place, word) for place in PLACES for word in _words(passage, place, own, config)]


def context_rows(
    passage: Passage, own: Sequence[Word], config: ContextConfig, tokenizer: PieceTokenizer
) -> list[tuple[int, ...]]:
    """`COLUMNS` for each of `context_words`. OWN_WORD counts `own` from 1, and is 0 in other sentences."""
    sentences = [_words(passage, place, own, config) for place in PLACES]
    lowered = [[word.form.lower() for word in words] for words in sentences]
    in_own, in_others = set(lowered[OWN]), {form for place in PLACES if place != OWN for form in lowered[place]}
    rows: list[tuple[int, ...]] = []
    for place, words in enumerate(sentences):
        elsewhere, mark = in_others if place == OWN else in_own, passage.quoted[place]
        changes = list(quotation_changes(passage.sentences[place], mark))[::-1]
        for i, (form, start, end) in enumerate(words):
            while changes and changes[-1][0] <= start:
                mark = changes.pop()[1]
            traits = (
                TRAIT_SETS * place
                + _CAPITAL * form[0].isupper()
                + _QUOTED * bool(mark)
                + _NEW_PARAGRAPH * (not i and passage.new_paragraph[place])
                + _REPEATED * (lowered[place][i] in elsewhere)
            )
            rows.append((tokenizer.tokenize(form)[0], traits, i + 1 if place == OWN else 0, start, end))
    return rows


def _words(passage: Passage, place: int, own: Sequence[Word], config: ContextConfig) -> Sequence[Word]:
    if place == OWN:
        return own
    words, half = split_words(passage.sentences[place]), config.most_words[place] // 2
    return words if len(words) <= 2 * half else words[:half] + words[-half:]
