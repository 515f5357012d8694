"""Lifts the clause around some words out of its sentence, so that it can stand alone."""

import re

from negfocus.alternatives.clause import Clause, Part
from negfocus.alternatives.edits import SPELLED_OUT
from negfocus.alternatives.phrases import FINITE, has_tag, names_person
from negfocus.alternatives.verbs import tags_of
from negfocus.model.analysis import Analysis
from negfocus.spans import Span
from negfocus.text.passages import OWN, Mention
from negfocus.text.words import covered, visible

SAYING = r"(?:said|says|added|adds|told|wrote|writes|explained|explains|argued|argues|stated|noted|according to)\b"
_OPENS = re.compile(
    rf"[;:—–]|--| - |, (?=(?:but|and|so)\b)|\bbut\b|{SAYING}(?: that\b|,)?[ ]*[\"“]?"
    r"|,(?= (?:it|they|he|she|we|I|you)\b)"
)
CLOSES = re.compile(
    rf"[;—–]|: |--| - |,? (?=but\b)|, (?=(?:so|which|who|because|although|though|while)\b)|,[\"”’']"
    rf"|,(?= (?:\S+ ){{0,4}}{SAYING})|,(?= and (?:it|they|he|she|we|I|you|there|that|this|the|if|so)\b)"
)
_LIST = re.compile(r".*\w, [\w-]+(?: [\w-]+){0,2}, and$")
_PRONOUN = re.compile(r"\W*(it|they|he|she)\b(['’]\w+)?(?= (\w+))", re.I)
_LINKS = re.compile(
    r"(?:\W|\d\)|(?:but|and|so|instead|rather|in fact|actually|however|yet|indeed|on the contrary|of course|well|no"
    r"|(?:just|only|simply|merely) that)\b(?! of| than))*",
    re.I,
)
_FRAGMENT = re.compile(r"(?:because|whether|though|although|while|which|that is to|\w+sel(?:f|ves))\b", re.I)
_NO_NAME = frozenset({"PRP", "EX", "PUNCT"})


def clause_around(mention: Mention, analysis: Analysis, clause: Clause | None) -> str | None:
    sentence, span = analysis.passage.sentences[mention.place], mention.span
    start = max((mark.end() for mark in _OPENS.finditer(sentence) if mark.end() <= span.start), default=0)
    marks = CLOSES.finditer(sentence, span.start + 1)
    stops = (mark.start() for mark in marks if mark.end() > span.end or "," not in mark[0])
    end = next((stop for stop in stops if not _LIST.match(sentence, start, stop + 5)), len(sentence))
    if mention.place != OWN and _is_anothers(sentence[:start] + " " + sentence[end:], analysis):
        return visible(sentence)
    start = links.end() if (links := _LINKS.match(sentence, start, end)) else start
    text = re.sub(r",? instead\b(?! of),?", "", " ".join(visible(sentence[start:end]).split()))
    if _FRAGMENT.match(text):
        return None
    if mention.place != OWN:
        return text
    tags = main_tags(analysis, Span(start, end))
    if start <= analysis.words[analysis.cue.words.start].start < end or FINITE.isdisjoint(tags):
        return None
    if tags[0] not in FINITE:
        return text if (tags[0][0] != "V" or tags[0] == "VBG") and not text.startswith("that ") else None
    shared = clause and start > analysis.words[analysis.verb].start
    return f"{_written(clause.subject)} {text}" if clause and shared else None


def _is_anothers(rest: str, analysis: Analysis) -> bool:
    """Whether the rest of a sentence gives it to someone other than the negation's speaker."""
    if not re.search(SAYING, rest):
        return False
    known = analysis.speaker and analysis.speaker.is_reported and analysis.speaker.mention.of(analysis.passage).split()
    same = "|".join(["[Hh]e", "[Ss]he", *map(re.escape, (known or [])[-1:])])
    return not re.search(rf"\b(?:{same}) {SAYING}|{SAYING} (?:{same})\b", rest)


def main_tags(analysis: Analysis, span: Span) -> list[str]:
    """The tags of some words, without adverbs, up to where a clause further down begins: *the time | we lose*."""
    tags: list[str] = []
    for i in covered(analysis.words, span):
        tag, form = analysis.tags[i], analysis.words[i].form.lower()
        follows_noun = bool(tags) and tags[-1][0] == "N" and (tag in ("PRP", "DT") or form == "that")
        if tags and (tag[0] == "W" or follows_noun or tags[0] in ("TO", "WRB", "WP") or (tag, form) == ("IN", "that")):
            break
        tags += [tag] * (tag not in ("RB", "PUNCT"))
    return tags


def named(text: str, clause: Clause) -> str | None:
    """With the negated clause's subject in the place of a pronoun that agrees with it, so that it can stand alone."""
    match, subject = _PRONOUN.match(text), clause.subject
    if not match or not subject.is_noun_phrase or len(subject.tokens) > 12 or has_tag(subject.tokens, _NO_NAME):
        return None
    pronoun, short, following = (part.lower().replace("’", "'") for part in match.groups(""))
    fitting = ("they",) if clause.is_plural else ("he", "she") if names_person(subject.tokens) else ("it",)
    if pronoun not in fitting:
        return None
    if short == "'d" or (short == "'s" and following != "been" and "VBN" in tags_of(following)):  # is, or has?
        return None
    verb = "has" if (short, following) == ("'s", "been") else SPELLED_OUT.get(short, "")
    return f"{_written(subject)} {verb}{text[match.end() :]}"


def _written(part: Part) -> str:
    return "".join(" " * token.spaced + token.text for token in part.tokens)
