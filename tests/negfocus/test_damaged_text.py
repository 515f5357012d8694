"""Damaged text gives the negations of the clean text, quoted from the damaged one."""

import pytest

from negfocus.text.repair import repair

CLEAN = (
    "Talks at the café ended. The mayor said that the council didn’t investigate the firm’s (old) claims until June. "
    "It won’t reopen the case."
)
DAMAGE = {
    "spaced": lambda text: text.replace("’", " ’ "),
    "treebank": lambda text: text.replace("n’t", " n’t").replace("(", "-LRB- ").replace(")", " -RRB-"),
    "lost": lambda text: text.replace("n’t", "nt"),
    "mojibake": lambda text: text.encode().decode("cp1252"),
    "entities": lambda text: text.replace("’", "&amp;#8217;").replace("é", "&eacute;"),
    "tags": lambda text: f"<p>{text}</p>".replace(". ", ".</p><p>").replace("council", '<a href="/c">council</a>'),
    "hyphens": lambda text: text.replace("investigate", "inves-\ntigate").replace("reopen", "re-\nopen"),
    "run on": lambda text: text.replace(". ", "."),
    "dateline": lambda text: f"LISBON, March 4 (Wire) - {text}",
}


def plain(text):
    return text and " ".join(repair(text).text.replace("’", "'").split())


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_changes_the_quotations_and_nothing_else(model, kind):
    text = DAMAGE[kind](CLEAN)
    clean, damaged = model.annotate([CLEAN, text])
    assert [one.verb_lemma for one in damaged] == ["investigate", "reopen"]
    for meant, found in zip(clean, damaged, strict=True):
        assert text[found.sentence_start :].startswith(found.sentence)
        assert found.sentence[found.cue_start : found.cue_end] == found.cue
        assert found.sentence[found.verb_start : found.verb_end] == found.verb
        assert " ".join(span.of(found.sentence) for span in found.scope) == found.scope_text
        assert [span.of(found.sentence) for span in found.focus] == [found.focus_text]
        assert all(role.span.of(found.sentence) == role.text for role in found.roles)
        for name in ("sentence", "verb", "focus_text", "subject", "speaker", "instead", "before", "after"):
            assert (getattr(found, name) or "") in text
            assert plain(getattr(found, name)) == plain(getattr(meant, name))
        assert (found.affirmative or "").replace("'", "’") == (meant.affirmative or "").replace("'", "’")


def test_a_dateline_is_in_no_role(model):
    sentence = "The port will not accept ships until April."
    [meant], [found] = model.annotate([sentence, f"LISBON (Wire) - {sentence}"])
    assert (found.sentence_start, found.roles, found.affirmative) == (16, meant.roles, meant.affirmative)


@pytest.mark.parametrize(
    "foreign", ["Zoiets is bij ons not done en dat weet je ook.", "“No hay nada que hacer,” she said."]
)
def test_a_sentence_in_another_language_gives_no_negation(model, foreign):
    [negations] = model.annotate([f"The square was full. {foreign} The army did not arrive."])
    assert [one.verb for one in negations] == ["arrive"]
