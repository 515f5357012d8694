"""Proposals from the pointer to what holds instead: the clause that it stands in, or the negated clause with it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from negfocus.alternatives.clause import Clause, Part
from negfocus.alternatives.edits import SPELLED_OUT, as_sentence
from negfocus.alternatives.phrases import (
    FINITE,
    PREPOSITIONS,
    Token,
    has_tag,
    names_person,
    plain_form,
    verb_forms,
    verb_lemma,
)
from negfocus.alternatives.polarity import affirmed, is_hedge, needs_negation
from negfocus.alternatives.tagger import likeliest_end
from negfocus.alternatives.verbs import AUXILIARIES, tags_of
from negfocus.model.analysis import Analysis
from negfocus.negation import Proposal
from negfocus.spans import Span
from negfocus.text.cues import may_negate
from negfocus.text.passages import NEXT, OWN, Mention
from negfocus.text.words import covered, split_words, visible

LEAST_INSTEAD = 0.15  # below this, the pointer mostly finds words that merely go on with the story
SAYING = r"(?:said|says|added|adds|told|wrote|writes|explained|explains|argued|argues|stated|noted|according to)\b"
_OPENS = re.compile(
    rf"[;:—–]|--| - |, (?=(?:but|and|so)\b)|\bbut\b|{SAYING}(?: that\b|,)?[ ]*[\"“]?"
    r"|,(?= (?:it|they|he|she|we|I|you)\b)"
)
_CLOSES = re.compile(
    rf"[;—–]|: |--| - |,? (?=but\b)|, (?=(?:so|which|who|because|although|though|while)\b)|,[\"”’']"
    rf"|,(?= (?:\S+ ){{0,4}}{SAYING})|,(?= and (?:it|they|he|she|we|I|you|there|that|this|the|if|so)\b)"
)
_LIST = re.compile(r".*\w, (?:[\w-]+ ?){1,3}, and$")
_MAY_CLOSE = re.compile(r",|:| \(| (?=(?:and|who|which|because|when|where|while|as|after|if)\b)")
_PRONOUN = re.compile(r"\W*(it|they|he|she)\b(['’]\w+)?(?= (\w+))", re.I)
_LINKS = re.compile(
    r"(?:\W|\d\)|(?:but|and|so|instead|rather|in fact|actually|however|yet|indeed|on the contrary|of course|well|no"
    r"|(?:just|only|simply) that)\b(?! of| than))*",
    re.I,
)
_JOINT = re.compile(r"[\"”]?\s*(?:[;:,—–]|--?)")
_ENDED = re.compile(rf"\W*$|[,\"”’' ]+(?:\w+ ){{0,3}}{SAYING}[^,\"“]*$")
_OPENING = re.compile(r"\W*(?:[Bb]ut )?(\w.{0,80})", re.S)
_MARKED = re.compile(r"(?:instead|rather|on the contrary|in fact)\b(?! of| than)", re.I)
_MERELY = frozenset("just only simply merely instead actually".split())
_FRAGMENT = re.compile(r"(?:because|whether|though|although|while|which|that is to)\b", re.I)
_GOVERNED = re.compile(r"(?:in|on|at|to|for|by|with|from|about|as|of|because|that)\b")
_UNFINISHED = ("a", "an", "the", "and", "to", "of", "is", "was", "who", "that")
_NO_NAME = frozenset({"PRP", "EX", "PUNCT"})
_SUBJECTS = ("i", "he", "she", "we", "they")
_REASON = "the text says what holds instead"


def from_instead(analysis: Analysis, clause: Clause | None) -> Iterator[Proposal]:
    found = {}
    if analysis.instead and analysis.instead.probability >= LEAST_INSTEAD:
        mention = analysis.instead.mention
        found["clause"] = _clause_around(mention, analysis, clause)
        found["clause-cut"] = _clause_around(mention, analysis, clause, cut=True)
        found["swap"] = _swapped(clause, mention, analysis) if clause else None
    if sequel := _correction(analysis, clause):
        found[f"clause-{sequel[0]}"] = _clause_around(sequel[1], analysis, clause)
    if clause and (other := _after_but(analysis, clause)):
        found["swap-but"] = _clause_around(other, analysis, clause) or _swapped(clause, other, analysis)
    for source, text in found.items():
        if text and "?" not in text and not may_negate(text, ("verbal", "argument")):
            for wording, sources in ((text, (source,)), (clause and _named(text, clause), (source, "clause-named"))):
                if wording and (sentence := as_sentence(wording)):
                    yield Proposal(sentence, "contrast", sources, _REASON)


def _named(text: str, clause: Clause) -> str | None:
    """With the negated clause's subject in the place of a pronoun that agrees with it, so that it can stand alone."""
    match, subject = _PRONOUN.match(text), clause.subject
    if not match or not subject.is_noun_phrase or len(subject.tokens) > 12 or has_tag(subject.tokens, _NO_NAME):
        return None
    pronoun, short, following = (part.lower().replace("’", "'") for part in match.groups(""))
    if (pronoun == "they") != clause.is_plural or (pronoun in ("he", "she") and not names_person(subject.tokens)):
        return None
    if short == "'d" or (short == "'s" and following != "been" and "VBN" in tags_of(following)):  # is, or has?
        return None
    verb = "has" if (short, following) == ("'s", "been") else SPELLED_OUT.get(short, "")
    return f"{_written(subject)} {verb}{text[match.end() :]}"


def _written(part: Part) -> str:
    return "".join(" " * token.spaced + token.text for token in part.tokens)


def _after_but(analysis: Analysis, clause: Clause) -> Mention | None:
    """*not the school but a depot*, *did not resign but took leave*. With a subject of its own, *but* only concedes."""
    words, tags, end = analysis.words, analysis.tags, max([analysis.verb, *analysis.scope])
    but = next((i for i in range(analysis.verb, min(end + 3, len(words) - 2)) if words[i].form == "but"), None)
    if but is None or any(needs_negation(part.tokens) for part in clause.rest):
        return None
    first = next((i for i in range(but + 1, len(words)) if words[i].form not in (",", "rather", "instead")), but)
    closing = _CLOSES.search(analysis.sentence, words[first].end)
    span = Span(words[first].start, closing.start() if closing else len(analysis.sentence.rstrip('.”"')))
    main = takewhile(lambda i: tags[i][0] != "W" and words[i].form != "that", covered(words, span))
    finite = [tags[i] in FINITE for i in main if tags[i] != "RB"]
    return Mention(OWN, span) if finite and (finite[0] or not any(finite)) else None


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


def _clause_around(mention: Mention, analysis: Analysis, clause: Clause | None, *, cut: bool = False) -> str | None:
    sentence, span = analysis.passage.sentences[mention.place], mention.span
    start = max((mark.end() for mark in _OPENS.finditer(sentence) if mark.end() <= span.start), default=0)
    stops = (mark.start() for mark in _CLOSES.finditer(sentence, span.end))
    end = next((stop for stop in stops if not _LIST.match(sentence, start, stop + 5)), len(sentence))
    if mention.place != OWN and _is_anothers(sentence[:start] + " " + sentence[end:], analysis):
        return visible(sentence)
    if cut:
        ends = [end, *(mark.start() for mark in _MAY_CLOSE.finditer(sentence, span.end, end))]
        end = likeliest_end(analysis, mention.place, ends)
    start = links.end() if (links := _LINKS.match(sentence, start, end)) else start
    text = re.sub(r",? instead\b(?! of),?", "", " ".join(visible(sentence[start:end]).split()))
    if text.rpartition(" ")[2].strip(".,") in _UNFINISHED or _FRAGMENT.match(text):
        return None
    if mention.place != OWN:
        return text
    inside = [i for i, word in enumerate(analysis.words) if start <= word.start < end]
    tags = [*takewhile(lambda tag: tag[0] != "W", (analysis.tags[i] for i in inside if analysis.tags[i] != "RB"))]
    if analysis.cue.words.start in inside or not FINITE.intersection(tags):
        return None
    if tags[0] not in FINITE and tags[0] != "VBN":
        return text.removeprefix("that ")
    return f"{_written(clause.subject)} {text}" if clause else None


def _is_anothers(rest: str, analysis: Analysis) -> bool:
    """Whether the rest of a sentence gives it to someone other than the negation's speaker."""
    if not re.search(SAYING, rest):
        return False
    known = analysis.speaker and analysis.speaker.is_reported and analysis.speaker.mention.of(analysis.passage).split()
    same = "|".join(["[Hh]e", "[Ss]he", *map(re.escape, (known or [])[-1:])])
    return not re.search(rf"\b(?:{same}) {SAYING}|{SAYING} (?:{same})\b", rest)


def _swapped(clause: Clause, mention: Mention, analysis: Analysis) -> str | None:
    words = " ".join(visible(mention.of(analysis.passage)).split())
    if not clause.rest or _is_clause(words):
        return None
    focus = clause.focus if clause.focus in clause.rest else clause.rest[0]
    tokens = tuple(token for part in clause.rest for token in part.tokens)
    start, governs = next(i for i, token in enumerate(tokens) if token is focus.tokens[0]), _GOVERNED.match(words)
    if governs:  # "not carbon from the soil but from the air"
        start = next((i for i, token in enumerate(tokens) if token.form == governs.group()), start)
    elif tokens[start].tag in PREPOSITIONS:
        start += 1
    kept = affirmed(
        replace(clause, middle=tuple(filter(is_hedge, clause.middle)), rest=(Part("", tokens[:start]),) * bool(start))
    )
    return kept.say((Token(words, words.lower(), "X"),)) if kept else None


def _is_clause(words: str) -> bool:
    first, *others = words.lower().split()
    return first in _SUBJECTS or "VBD" in tags_of(first) or any(word in AUXILIARIES for word in (first, *others[:3]))
