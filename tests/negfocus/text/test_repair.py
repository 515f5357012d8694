import html
import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from negfocus.spans import Span
from negfocus.text.repair import repair
from negfocus.text.sentences import split_sentences
from negfocus.text.words import split_words

CONTRACTIONS = (
    "The bank's staff didn't pay, and they're sure it won't open. I can't say it's not so. WE DON'T KNOW. "
    "She'd say we've lost, but he'll agree that I'm right and they mustn't wait."
)
APOSTROPHES = [
    *(" ' ", " '", "' ", " ", " ’ ", "\\'", "''", '"', "?", "\ufffd", "\ufffd" * 3, "â", "\x92"),
    *("&#39;", "&#039;", "&apos;", "&rsquo;", "&#x27;", "&#146;", "&amp;#8217;", "&amp;amp;rsquo;", "& #39;"),
    *(" #39;", "#39;", " #8217;", "rsquo;", "amp;#39;"),
    *("’".encode().decode(wrong) for wrong in ("cp1252", "latin-1", "mac-roman")),
    "’".encode().decode("cp1252").encode().decode("cp1252"),
    "ï¿½",
]


def clean(text):
    return repair(text).text.replace("’", "'")


@pytest.mark.parametrize("damage", APOSTROPHES)
def test_a_damaged_apostrophe_is_mended(damage):
    assert clean(CONTRACTIONS.replace("'", damage)) == CONTRACTIONS


def test_a_lost_apostrophe_is_put_back_where_no_other_word_is_spelled():
    meant = CONTRACTIONS.replace("bank's", "banks").replace("She'd", "Shed").replace("he'll", "hell")
    assert clean(CONTRACTIONS.replace("'", "")) == meant


@pytest.mark.parametrize(
    ("damaged", "mended"),
    [
        ("It did n't, wo n ' t and ca nt.", "It didn't, won't and can't."),
        ("The cafÃ© said â€œnoâ€\x9d and â€œneverâ€ â€” twice.", "The café said “no” and “never” — twice."),
        ("Tarn &amp;amp; Fell cost &pound;5.", "Tarn & Fell cost £5."),
        ("He said  quot;no quot; to Tarn  amp; Fell for  #36;5.", 'He said "no" to Tarn & Fell for $5.'),
        ("The workers #39; pay", "The workers' pay"),
        ('It is <a href="/a?b=c">n</a><EM>ot</EM><!-- no --> so<script>if (a < b) no()</script>.', "It is not  so ."),
        ("&lt;p&gt;One&lt;/p&gt;Two<br/>three", "\n\nOne\n\nTwo\nthree"),
        ("A firm -LRB- ABC -RRB- -lsb- sic -rsb- left", "A firm (ABC) [sic] left"),
        ("It can-\nnot be inves-\r\n  tigated now", "It cannot\nbe investigated\nnow"),
        ("NOT RE-\nOPENED", "NOT REOPENED"),
        (
            "a well-\nknown, anti-\nAmerican, state-of-the-\nart view",
            "a well-known,\nanti-American,\nstate-of-the-art\nview",
        ),
        ("Kasza-\nnowski and a com\xad\npany", "Kaszanowski\nand a company"),
        ("a govern- ment", "a government"),
        ("n\u200bot de\xadliv\xader", "not deliver"),
        ("It fell 5%.Crews left the U.S.The end!Why?I see.", "It fell 5%. Crews left the U.S. The end! Why? I see."),
        ('He left."It is so."She said “no.”Then.“Yes', 'He left. "It is so." She said “no.” Then. “Yes'),
        ("It did not go… [+1234 chars]", "It did not go… "),
    ],
)
def test_other_damage_is_mended(damaged, mended):
    assert repair(damaged).text == mended


@pytest.mark.parametrize(
    "dateline",
    [
        "LISBON (Wire) - ",
        "SÃO PAULO/NEW YORK, March 4 (Wire) — ",
        "ST. PAUL, Minn. (AP) _ ",
        "ALDER FALLS, N.Y., Jan. 4, 2020 /PRWire/ -- ",
        "BOSTON--(TRADE WIRE)--",
        "AUSTIN, Texas -- ",
        "McALLEN—",
        "Hong Kong (Wire Business) – ",
        "Washington (WIRE)",
        "(Wire) - ",
        "KUALA LUMPUR, 4 March 2020 (Wire): ",
    ],
)
@pytest.mark.parametrize("above", ["", "Port shuts\nBy the city desk\n"])
def test_a_dateline_is_no_part_of_the_first_sentence(dateline, above):
    sentence = "The port — a small one — will not open."
    repaired = repair(above + dateline + sentence)
    assert repaired.source(split_sentences(repaired.text)[-1]).of(repaired.untouched) == sentence


@pytest.mark.parametrize(
    "text",
    [
        CONTRACTIONS,
        "As is her wont, she was wont to mock the cant of the age. Brian Cant left; it was pure cant.",
        "Don T. Smith won T-shirts for 400 m, and can t-test vitamin D. Is he s/he?",
        "\"Titanic\"'s two \"no\"s, the workers' pay, and ' so ' on.",
        "It ranked #39; the amp; was AT&T's. See ?a=1&copy=2 or R&D; now.",
        "If a <b and c> d, mail <desk@example.org> or <insert name>. A <script> is code.",
        "Pre-\nand post-war, short- and long-term.",
        "The U.S.A. has a Ph.D. at Amazon.Com, www.example.Org/a.The and ASP.Net....So J.K.Rowling says.",
        "NATO — Europe's shield — will not act.",
        "The World Health Organization (WHO) — Geneva's largest employer — will not act.",
        "MAYOR WON'T QUIT - Sources",
        "NO DEAL - Talks end",
        "SMITH: I did not.",
        "COVID-19 did not spread. U.S.-China talks ended.",
        "“Déjà vu”—“naïve”… 5 °C, Тарас, 政府, 👩\u200d🚀, Ångström’s Â and Ã.",
    ],
)
def test_clean_text_is_left_alone(text):
    assert not repair(text).changed


def test_a_span_slices_the_untouched_text_without_the_damage_at_its_edges():
    text = "<p>LISBON (Wire) - The <b>cafÃ©</b> didn &#39; t re-\nopen -LRB- yet -RRB-.Nor wont it</p>"
    repaired = repair(text)
    assert [repaired.source(word.span).of(text) for word in split_words(repaired.text)] == [
        *("The", "cafÃ©", "did", "n &#39; t", "re-\nopen", "-LRB-", "yet", "-RRB-", ".", "Nor", "wo", "nt", "it")
    ]


def test_each_character_of_a_garbled_run_has_its_own_place():
    text = "“A café”—no".encode().decode("latin-1")
    repaired = repair(text)
    places = [repaired.source(Span(at, at + 1)) for at in range(len(repaired.text))]
    assert [place.of(text).encode("latin-1").decode() for place in places] == list("“A café”—no")


PIECES = [
    "\x8b\x86",
    "â€™",
    *"a1 \n.-'\"<>&#;ât\xad’Ã©A",
    "didn",
    "not",
    "wont",
    "&amp;",
    "#39;",
    "<p>",
    "<b>",
    "-LRB-",
    "-RRB-",
    "The",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_places_keep_their_order_and_letters_come_from_themselves(text):
    repaired = repair(text)
    spans = [repaired.source(Span(at, at + 1)) for at in range(len(repaired.text))]
    shown = [span for span, character in zip(spans, repaired.text, strict=True) if not character.isspace()]
    assert all(one.end <= other.start for one, other in pairwise(shown))
    for character, span in zip(repaired.text, spans, strict=True):
        assert 0 <= span.start <= span.end <= len(text)
        if re.match("[a-zA-Z]", character) and "&" not in text:
            assert span.of(text) == character


@given(st.text("abc ’“”é&<>'\"", max_size=30), st.integers(1, 3))
def test_any_depth_of_escaping_is_undone(text, depth):
    escaped = text = f"It is {text}"
    for _ in range(depth):
        escaped = html.escape(escaped)
    assert repair(escaped).text == repair(text).text
