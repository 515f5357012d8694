import pytest
from hypothesis import given
from hypothesis import strategies as st

from negfocus.text.language import other_language, without_foreign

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


@pytest.mark.parametrize(
    "sentence",
    [
        "No vamos a aceptar este acuerdo con el gobierno.",
        "No hay nada que hacer.",
        "Eu não vou ficar no Brasil para sempre.",
        "Aus der Not haben wir eine Tugend gemacht, und das ist gut.",
        "Zoiets is bij ons not done en dat weet je ook.",
        "C'est un dossier dont il ne faut pas parler.",
        "Questo none il momento di parlare, no.",
        "NO A LA GUERRA, QUE ES UNA LOCURA",
    ],
)
def test_a_foreign_sentence_or_quotation_is_left_out(sentence):
    assert without_foreign(sentence) == " "
    assert without_foreign(f"“{sentence}” she said (in a whisper).") == "“ ” she said (in a whisper)."


@pytest.mark.parametrize(
    "sentence",
    [
        "No.",
        "No survivors remain.",
        "No envoy met de la Rosa or von der Leyen.",
        "LOS ANGELES, LAS VEGAS NOT READY",
        "Los Angeles, Las Vegas Get No Rain",
        "Ministers do not favour a de facto, à la carte union.",
        'He called it "not done".',
        "Giuseppe Benedetto Castiglione scored no goals.",
    ],
)
def test_an_english_sentence_is_kept_whatever_its_names(sentence):
    assert without_foreign(sentence) == sentence
