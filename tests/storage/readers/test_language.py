import pytest
from hypothesis import given
from hypothesis import strategies as st

from negfocus_storage.readers.language import other_language

SPANISH = "El ayuntamiento no aprobó el presupuesto el lunes, y los vecinos volverán la semana que viene. "


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (SPANISH, "Spanish"),
        (SPANISH * 20 + "Read the rest here.", "Spanish"),
        ("Le ministre n'a pas répondu aux questions.", "French"),
        ("Die Regierung hat das Gesetz nicht verabschiedet.", "German"),
        ("政府は法案を承認しなかった。", "Japanese"),
    ],
)
def test_other_languages_are_named(text, language):
    assert other_language(text) == language


@pytest.mark.parametrize(
    "text",
    [
        "No.",
        "He didn’t go.",
        "POLICE WILL NOT COMMENT",
        "Shevchenko (Тарас Григорович Шевченко) never returned.",
        "Giuseppe Benedetto Castiglione quits",
        "Plaid Cymru wins Ynys Môn",
        "3 - 1",
        "The mayor said that the vote would not be held, and that she had nothing to add. " * 3 + SPANISH * 6,
    ],
)
def test_english_is_kept_however_short_or_full_of_names(text):
    assert other_language(text) is None


@given(st.text(st.characters(codec="utf-8", categories=["Cc", "Cn", "Co", "Cf"]), max_size=5))
def test_control_characters_change_nothing(junk):
    assert other_language(SPANISH * 5 + junk) == "Spanish"
