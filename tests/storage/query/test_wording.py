import unicodedata

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

from negfocus_storage.query.wording import has_phrases, search_terms


@pytest.fixture(scope="module")
def finds():
    with duckdb.connect() as connection:

        def finds(terms, text):
            sql, patterns = has_phrases("text", "patterns", [terms])
            connection.execute("SET VARIABLE patterns = ?", [patterns])
            return connection.execute(f"SELECT {sql} FROM (SELECT ? AS text)", [text]).fetchone()[0]

        yield finds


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
        ("bank mayor", "The bank did not.", False),
    ],
)
def test_words_are_found_however_they_are_spelled(finds, typed, text, found):
    assert finds(search_terms(typed), text) is found


@given(st.text(st.characters(exclude_categories=["Cc"], max_codepoint=0x52F), min_size=1, max_size=8).filter(str.strip))
def test_any_text_finds_itself(finds, text):
    assert finds([text], f"Not {unicodedata.normalize('NFC', text)} here.")
