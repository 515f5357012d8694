"""Proposals from the pointer to what holds instead: the clause that it stands in, or the negated clause with it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from negfocus.alternatives.clause import Clause, Part
from negfocus.alternatives.edits import as_sentence
from negfocus.alternatives.lifting import CLOSES, SAYING, clause_around, main_tags, named
from negfocus.alternatives.phrases import FINITE, PREPOSITIONS, Token, plain_form, verb_forms, verb_lemma
from negfocus.alternatives.polarity import affirmed, is_hedge, needs_negation
from negfocus.alternatives.verbs import AUXILIARIES
from negfocus.model.analysis import Analysis
from negfocus.negation import Proposal
from negfocus.spans import Span
from negfocus.text.cues import may_negate
from negfocus.text.passages import NEXT, OWN, Mention
from negfocus.text.words import split_words, visible

LEAST_INSTEAD = 0.15  # below this, the pointer mostly finds words that merely go on with the story
_JOINT = re.compile(r"[\"”]?\s*(?:[;:,—–]|--?)")
_ENDED = re.compile(rf"\W*$|[,\"”’' ]+(?:\w+ ){{0,3}}{SAYING}[^,\"“]*$")
_OPENING = re.compile(r"\W*(?:[Bb]ut )?(\w.{0,80})", re.S)
_MARKED = re.compile(r"(?:instead|rather|on the contrary|in fact)\b(?! of| than)", re.I)
_MERELY = frozenset("just only simply merely instead actually".split())
_GOVERNED = re.compile(r"(?:in|on|at|to|for|by|with|from|about|as|of|because|that)\b")
_REASON = "the text says what holds instead"


def from_instead(analysis: Analysis, clause: Clause | None) -> Iterator[Proposal]:
    found = {}
    if analysis.instead and analysis.instead.probability >= LEAST_INSTEAD:
        found["clause"] = clause_around(analysis.instead.mention, analysis, clause)
    if sequel := _correction(analysis, clause):
        found[f"clause-{sequel[0]}"] = clause_around(sequel[1], analysis, clause)
    if clause:
        found["swap"] = _after_but(analysis, clause)
    for source, text in found.items():
        if text and not may_negate(text, ("verbal", "argument")):
            for wording, sources in ((text, (source,)), (clause and named(text, clause), (source, "clause-named"))):
                if wording and (sentence := as_sentence(wording)):
                    yield Proposal(sentence, "contrast", sources, _REASON)


def _after_but(analysis: Analysis, clause: Clause) -> str | None:
    """*not the school but a depot*, *did not resign but took leave*. With a subject of its own, *but* only concedes."""
    words, end = analysis.words, max([analysis.verb, *analysis.scope])
    but = next((i for i in range(analysis.verb, min(end + 3, len(words) - 2)) if words[i].form == "but"), None)
    if but is None or needs_negation(clause.following):
        return None
    first = next((i for i in range(but + 1, len(words)) if words[i].form not in (",", "rather", "instead")), but)
    closing = CLOSES.search(analysis.sentence, words[first].end)
    span = Span(words[first].start, closing.start() if closing else len(analysis.sentence.rstrip('.”"')))
    opening, mention = main_tags(analysis, span), Mention(OWN, span)
    if opening and opening[0] in FINITE:
        return clause_around(mention, analysis, clause)
    if not opening or FINITE.intersection(opening):
        return None
    # A later verb may belong to a clause inside the phrase, or make the phrase a subject. Only the pointer can tell.
    has_verb = any(tag in FINITE for tag in analysis.tags[first:])
    is_pointed = analysis.instead and analysis.instead.is_reported and analysis.instead.mention.span.overlaps(span)
    return _swapped(clause, mention, analysis) if is_pointed or not has_verb else None


def _correction(analysis: Analysis, clause: Clause | None) -> tuple[str, Mention] | None:
    """The opening of the very next clause, if its form marks it as a correction, and the name of that form."""
    end = analysis.words[max([analysis.verb, *analysis.scope, *analysis.cue.words])].end
    joint, ended = _JOINT.match(analysis.sentence, end), _ENDED.match(analysis.sentence, end)
    if not ended and not joint:
        return None
    place, start = (OWN, joint.end()) if joint and not ended else (NEXT, 0)
    if not (match := _OPENING.match(analysis.passage.sentences[place], start)):
        return None
    forms = [plain_form(word) for word in split_words(match[1])]
    subjects = [[token.form for token in clause.subject.tokens]] if clause else [["i"], ["we"], ["you"]]
    subjects += [] if clause and clause.subject.tokens[0].tag == "PRP" else [["it"], ["they"], ["he"], ["she"]]
    after = next((forms[len(one) :] for one in subjects if forms[: len(one)] == one), [])
    helped = verb_lemma(analysis) != "be" and not AUXILIARIES.keys().isdisjoint(after[:1])
    signs = {
        "marked": _MARKED.match(match[1]),
        "echo": not verb_forms(analysis).isdisjoint(after[: 1 + helped]),
        "only": not _MERELY.isdisjoint(after[:2]),
        "joined": after and joint and not ended and "," not in joint[0],
    }
    first = Span(match.start(1), match.start(1) + 1)
    return next(((name, Mention(place, first)) for name, holds in signs.items() if holds), None)


def _swapped(clause: Clause, mention: Mention, analysis: Analysis) -> str | None:
    words = " ".join(visible(mention.of(analysis.passage)).split())
    if not clause.rest:
        return None
    focus = clause.focus if clause.focus in clause.rest else clause.rest[0]
    tokens = clause.following
    start, governs = next(i for i, token in enumerate(tokens) if token is focus.tokens[0]), _GOVERNED.match(words)
    if governs:  # "not carbon from the soil but from the air"
        start = next((i for i, token in enumerate(tokens) if token.form == governs.group()), start)
    elif tokens[start].tag in PREPOSITIONS:
        start += 1
    kept = affirmed(
        replace(clause, middle=tuple(filter(is_hedge, clause.middle)), rest=(Part("", tokens[:start]),) * bool(start))
    )
    return kept.say((Token(words, words.lower(), "X"),)) if kept else None
