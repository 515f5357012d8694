"""An `Analysis` from a bracketed sentence, so that the rules are tested without a model.

    [A0 The firm] did not [V sell] [A1* coal].

`*` marks the focus. Function words are tagged from a list, a word in capitals is NNP, a word in -s is NNS, one in -ly
is RB and any other is NN; write `safe/JJ` for anything else.
The cue is the one next to the verb.
"""

import re

from negfocus.alternatives import find_alternative
from negfocus.alternatives.proposing import propose
from negfocus.alternatives.wrongs import could_accuse
from negfocus.model.analysis import Analysis, FocusChoice
from negfocus.text.cues import find_cues
from negfocus.text.passages import passage_of
from negfocus.text.words import split_words

_CLOSED = {
    "DT": "the a an this these those all some any every neither",
    "PRP": "i you he she it we they him them me us",
    "PRP$": "my your his her its our their",
    "IN": "in on at of for with without until unless if since from by about as than because before that whether like",
    "TO": "to",
    "CC": "and or but nor",
    "MD": "will would can could may might must should 'll 'd",
    "VBZ": "is has does 's",
    "VBP": "are am have do 're 'm 've",
    "VBD": "was were had did said",
    "VBN": "been",
    "VB": "be",
    "RB": "not never no longer yet always again ever still very instead rather also even just anymore either often so",
    "JJ": "many much enough",
    "JJR": "more",
    "WP": "who what",
    "WDT": "which",
    "WRB": "why how where when",
    "EX": "there",
    "$": "$",
}
_TAGS = {word: tag for tag, words in _CLOSED.items() for word in words.split()}
_MARKUP = re.compile(r"\[(?P<label>[A-Z0-9-]+)(?P<focus>\*?) |(?P<close>\])|/(?P<tag>[A-Z$]+)")


def analysis(bracketed, mood="assert"):
    text, spans, tagged, end = "", [], {}, 0
    for mark in _MARKUP.finditer(bracketed):
        text, end = text + bracketed[end : mark.start()], mark.end()
        if mark["label"]:
            opened = mark["label"], bool(mark["focus"]), len(text)
        elif mark["close"]:
            spans.append((*opened, len(text)))
        else:
            tagged[len(text)] = mark["tag"]
    text += bracketed[end:]
    words = split_words(text)
    roles = []
    for label, focus, start, stop in spans:
        inside = [i for i, word in enumerate(words) if start <= word.start < stop]
        roles.append((_label(label), range(inside[0], inside[-1] + 1), focus))
    verb = next(span for label, span, _ in roles if label == "V")
    cues = find_cues(words)
    cue = next((cue for cue in cues if cue.words.start == verb.stop), None)
    cue = cue or next((cue for cue in reversed(cues) if cue.words.start < verb.start), cues[0])
    tags = [tagged.get(word.end) or _guess(word, i, verb) for i, word in enumerate(words)]
    focus = next((FocusChoice(label, span, 0.9) for label, span, focus in roles if focus), FocusChoice("V", verb, 0.9))
    kept = tuple((label, span) for label, span, _ in roles if label != "V")
    inside = [i for _, span, _ in roles for i in span]
    scope = frozenset(range(min(inside), max(inside) + 1)) - set(cue.words)
    return Analysis(passage_of(text), tuple(words), tuple(tags), cue, verb.start, kept, scope, mood, (focus,))


def alternative(bracketed, others=()):
    """The kind and the text of the first proposal that the guard lets through."""
    one = analysis(bracketed)
    allowed = (proposal for proposal in propose(one, others)[0] if not could_accuse(proposal, one))
    return next(((proposal.kind, proposal.text) for proposal in allowed), (None, None))


def refusal(bracketed):
    """The reason for a null alternative."""
    found = find_alternative(analysis(bracketed))
    assert (found.kind, found.text) == (None, None)
    return found.reason


def _label(short):
    prefix, hyphen, name = short.rpartition("-")
    return short if short == "V" else prefix + hyphen + (f"ARG{name[1]}" if name[1].isdigit() else f"ARGM-{name}")


def _guess(word, position, verb):
    form = word.form
    if word.is_punctuation:
        return "PUNCT"
    if form.lower() in _TAGS:
        return _TAGS[form.lower()]
    if position in verb:
        return "VB"
    if form[0].isdigit():
        return "CD"
    if form[0].isupper() and position:
        return "NNP"
    return "NNS" if form.endswith("s") else "RB" if form.endswith("ly") else "NN"
