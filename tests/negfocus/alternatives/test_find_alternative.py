import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from negfocus.alternatives import find_alternative, verb_lemma
from negfocus.model.analysis import Analysis, FocusChoice
from negfocus.model.config import FORMAT_1
from negfocus.model.labels import tags_to_roles
from negfocus.negation import Cue
from negfocus.text.passages import passage_of
from negfocus.text.words import split_words
from tests.negfocus.alternatives.bracketed import alternative, analysis

KINDS = {"contrast", "restricted", "scalar", "temporal", "antonym", "open"}
VOCABULARY = """the a she it there they drivers price did does is was has been be 's 'd will can could should not never
    nor pay paid have know think allow accept want stop to of in as so than all many more enough safe very good first
    only time but instead and or who which that unless until without since yet again any
    , . ; ? " ' ( ) [ ] -- é 5""".split()
SENTENCES = [
    "[A0 The rocket] did not [V hit] [A1* the school] but a depot.",
    "[A1 It][V 's] not [A2* a tax]; it's a fee.",
    "[A0 Guards] did not [V allow] [A1* them to swim/VB].",
    "[A0 Visitors] cannot [V enter] [A1* the site] [MNR without a permit].",
    "[A1 Buses] [V are] not [A2* as safe/JJ as trains].",
    "[A0 The club] has not [V won] [A1 the cup] [TMP* since 1993].",
    "We saw/VBD [A1 the plan], [R-A1 which] [A0 he] did not [V read] [MNR* carefully].",
    "It [V is] not [A2* the first/JJ time that it has flooded/VBN].",
    "[A1 The cause] is not [TMP* yet] [V known].",
    "[A0 They] don't [V have] [A1* to pay/VB].",
]


@st.composite
def arbitrary(draw):
    text = " ".join(draw(st.lists(st.sampled_from(VOCABULARY), min_size=1, max_size=12)))
    words = tuple(split_words(text))
    place = st.integers(0, len(words) - 1)
    tags = tuple(draw(st.sampled_from(FORMAT_1.parts_of_speech)) for _ in words)
    steps = [draw(st.sampled_from([0, *range(1, 2 * len(FORMAT_1.roles), 2)])) for _ in words]
    cue, verb = draw(place), draw(place)
    focus = FocusChoice("V", range(verb, verb + 1), 1.0)
    roles = tuple(tags_to_roles(steps, FORMAT_1.roles))
    return Analysis(
        passage_of(text), words, tags, Cue("verbal", range(cue, cue + 1)), verb, roles, frozenset(), "assert", (focus,)
    )


@st.composite
def mispredicted(draw):
    """A sound analysis with some words, tags and labels wrong, which gets further into the rules than noise does."""
    sound = analysis(draw(st.sampled_from(SENTENCES)))
    forms, tags, roles = [word.form for word in sound.words], list(sound.tags), list(sound.roles)
    for i in draw(st.lists(st.integers(0, len(forms) - 1), max_size=3)):
        forms[i] = draw(st.sampled_from([word for word in VOCABULARY if len(split_words(word)) == 1]))
        tags[i] = draw(st.sampled_from(FORMAT_1.parts_of_speech))
    i = draw(st.integers(0, len(roles) - 1))
    roles[i] = draw(st.sampled_from(FORMAT_1.roles)), roles[i][1][: draw(st.integers(1, 6))]
    text, foci = " ".join(forms), (FocusChoice(*draw(st.sampled_from(roles)), 0.5),)
    return replace(
        sound, passage=passage_of(text), words=tuple(split_words(text)), tags=tuple(tags), roles=tuple(roles), foci=foci
    )


@settings(max_examples=600)
@given(arbitrary() | mispredicted())
def test_any_analysis_gives_a_whole_sentence_or_a_reason(one):
    found = find_alternative(one, [replace(one, verb=max(one.verb - 2, 0))][: one.verb % 2])
    assert found.reason
    assert all(proposal.text.endswith(".") for proposal in found.proposals)
    assert verb_lemma(one) == verb_lemma(one).lower()
    if found.text is None:
        assert found.kind is None
    else:
        assert found.kind in KINDS
        assert found.text.endswith(".") and '"' not in found.text and "  " not in found.text


@pytest.mark.parametrize("mood", ["question", "conditional", "imperative", "nonfinite"])
def test_only_a_statement_has_an_alternative(mood):
    found = find_alternative(analysis("[A1 The bridge] [V is] not [A2* safe/JJ].", mood))
    assert (found.text, found.kind) == (None, None)
    assert found.reason.endswith("asserts nothing")


def test_the_reason_names_the_words_that_decided():
    assert (
        find_alternative(analysis("[A1 The bridge] [V is] not [A2* safe/JJ].")).reason == "“not safe” implies “unsafe”"
    )


def test_each_of_two_verbs_under_one_cue_has_its_own_alternative():
    first = analysis("[A0 He] no longer [V sells] [A1* coal] or buys/VBZ gas.")
    second = analysis("[A0 He] no longer sells/VBZ coal or [V buys/VBZ] [A1* gas].")
    assert find_alternative(first, [second]).text == "He used to sell coal."
    assert find_alternative(second, [first]).text == "He used to buy gas."


@pytest.mark.parametrize(
    ("sentence", "lemma"),
    [
        ("It[V 's] not far.", "be"),
        ("They[V ’re] not far.", "be"),
        ("They[V 've] not.", "have"),
        ("She [V wo]n't.", "will"),
        ("She [V ca]n't.", "can"),
        ("Spain [V did] not.", "do"),
        ("MAYOR NEVER [V RESIGNED/VBD]", "resign"),
        ("She never [V found/VBD] it.", "find"),
        ("She did not [V found/VB] it.", "found"),
        ("She never [V travelled/VBD].", "travel"),
        ("She was not [V re-elected/VBN].", "re-elect"),
        ("She was not [V identiﬁed/VBN].", "identify"),
        ("She never [V retweeted/VBD] it.", "retweet"),
    ],
)
def test_lemma(sentence, lemma):
    assert verb_lemma(analysis(sentence)) == lemma


def test_a_known_verb_loads_no_heavy_library():
    script = (
        "import sys; from negfocus.alternatives.verbs import inflect; "
        "print(inflect('pay', 'VBD'), *{'lemminflect', 'spacy', 'nltk', 'torch'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "paid\n"


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("[A0 We] have not [TMP* yet] [V agreed] [A1 on a price].", "We have yet to agree on a price."),
        ("[A1 The bird] has not been [V seen] [TMP* till date].", "The bird has yet to be seen."),
        ("[A0 You] can no longer [MNR legally] [V* park] [LOC here/RB].", "You used to be able to legally park here."),
        (
            "[A1 It] [V is] not [A2* the first/JJ time the dam has failed/VBN, with the worst/JJS in May].",
            "The dam has failed before.",
        ),
        ("[A1 It] [V is] not [A2* a big/JJ Mac].", None),
        ("[A1 The boats] are not [V designed] [PRP* to cross/VB oceans].", None),
        ("[A0 We] won't [V cut] [A1 wages] [PRP* for the sake of profit].", None),
        (
            "[A1 The cracks] [V are] not [A2* due/JJ to frost], but more to age.",
            "The cracks are due to something other than frost.",
        ),
        ("[A0 I] don't [V* like] [A1 any of the plans].", None),
    ],
)
def test_a_rule_stops_where_it_would_say_more_than_the_sentence(sentence, expected):
    assert alternative(sentence)[1] == expected
