import unicodedata

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from negfocus_storage.index.embedded import Index, with_index
from negfocus_storage.index.words import phrase_of, phrases_of, terms_of
from negfocus_storage.parquet import to_parquet
from negfocus_storage.schema import SCHEMAS


def finds(phrases, text):
    """The answer is the same with an index and without one."""
    rows = pa.Table.from_pylist([{"sentence": text}], SCHEMAS["negations"])

    def answer(file):
        index = Index("negations", len(file), lambda start, end: file[start:end], rows.select)
        return index.find("sentence", [phrases], np.ones(1, bool)).item()

    [found] = {answer(plain := to_parquet(rows)), answer(with_index(plain, "negations"))}
    return found


@pytest.mark.parametrize(
    ("typed", "text", "found"),
    [
        ("erdogan", "It isn’t ERDOĞAN’s.", True),
        ("Erdoğan", "Erdogan did not.", True),
        ("cafe", "No cafe\u0301 opened.", True),
        ("lodz walesa", "Wałęsa was not in Łódź.", True),
        ("o'brien", "O’Brien didn’t.", True),
        ("covid-19", "Not covid‑19.", True),
        ("ministry", "The min\xadistry won't.", True),
        ("Зеленський", "Not ЗЕЛЕНСЬКИЙ.", True),
        ("bank, central", "The central bank did not.", True),
        ('"bank central"', "The central bank did not.", False),
        ("“central bank”", "The central\xa0bank did not.", True),
        ("bank", "Bankers did not embank.", False),
        ("caf", "No café opened.", False),
        ("vaccin*", "Not the vaccines.", True),
        ("$5.00", "Not $5.00.", True),
        ("5.00", "Not 5,00.", False),
        ("100%", "Not 1000.", False),
        ('"central bank"', "It is central. Bank staff won't.", False),
        ('"vaccin* trial"', "No vaccine trial began.", True),
        ("strasse", "Not the Straße.", True),
        ("Did the bank pay?", "The bank did not pay it.", True),
        ("bank mayor", "The bank did not.", False),
    ],
)
def test_words_are_found_however_they_are_spelled(typed, text, found):
    assert finds(phrases_of(typed), text) is found


@given(st.text(st.characters(exclude_categories=["Cc"], max_codepoint=0x52F), min_size=1, max_size=8).filter(terms_of))
def test_any_text_finds_itself(text):
    assert finds([phrase_of(text)], f"Not {unicodedata.normalize('NFC', text)} here.")
