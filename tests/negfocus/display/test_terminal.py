import io
import json
import unicodedata
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from negfocus.display.controls import json_text, printable
from negfocus.display.html import negations_html
from negfocus.display.terminal import show
from negfocus.negation import Proposal
from tests.handmade import BRIDGE, negation


def shown(*negations):
    out = io.StringIO()
    show(negations, Console(file=out, width=100, color_system=None))
    return [" ".join(line.split()) for line in out.getvalue().splitlines()]


def test_the_marking_needs_no_colour():
    assert shown(BRIDGE)[:8] == [
        "[The bridge will] <not> [reopen {until May}], it said.",
        "",
        "Focus until May (ARGM-TMP, when; 95%)",
        "Runners-up reopen (V, the action itself; 7%)",
        "Alternative The bridge will reopen, but not until May. (restricted: written by hand)",
        "Verb reopen (reopen; mood: assert)",
        "Roles The bridge (ARG1, what or whom)",
        "until May (ARGM-TMP, when)",
    ]


def test_escape_codes_and_rich_markup_stay_text():
    lines = shown(negation("⟦ARG0 [/red] :cat: \x1b[2J⟧ did ⟦NEG not⟧ ⟦V go⟧.", "ARG0"))
    assert lines[0] == r"[{[/red] :cat: \x1b[2J} did] <not> [go]."
    assert lines[2].startswith(r"Focus [/red] :cat: \x1b[2J")


@given(st.text(st.characters(categories=["Cc", "Cf", "Zl", "Ll", "Po"])))
def test_no_control_character_reaches_the_screen(text):
    assert all(unicodedata.category(letter) != "Cc" for letter in printable(text) + json_text(text))
    assert json.loads(json_text(text)) == text


def test_an_alternative_comes_with_its_speaker_and_rivals_and_a_template_with_a_warning():
    one = replace(
        BRIDGE,
        speaker="Lee",
        instead="in June",
        affirmative_confidence=0.96,
        open_reading="The bridge will reopen [at some time].",
        proposals=(Proposal("It reopens.", "open", ("tagger",), "", right=0.31, informative=0.8),),
    )
    assert shown(one)[4:9] == [
        "Alternative The bridge will reopen, but not until May. (restricted: written by hand; 96%)",
        "According to Lee",
        "Instead in June",
        "Template The bridge will reopen [at some time]. (not implied by the text)",
        "Proposals It reopens. (open; right 31%, informative 80%)",
    ]
    page = negations_html([(None, one)])
    assert "Lee implies: <i>The bridge will reopen, but not until May.</i>" in page
    assert "[at some time].</td><td>not implied by the text" in page and "right 31%" in page
