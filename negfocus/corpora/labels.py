"""The project's own label format: JSON Lines, one sentence a line. See docs/retraining.md."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import combinations
from typing import Literal

from pydantic import BaseModel, Field

from negfocus.corpora.examples import Example, Frame, Verdict, Wording
from negfocus.corpora.lines import at_line, read_records
from negfocus.corpora.standoff import Anchor, Key, Pair, Source
from negfocus.errors import NegfocusError
from negfocus.model.labels import can_be_focus
from negfocus.negation import CUE_KINDS, CueKind, Mood, Role
from negfocus.spans import Span
from negfocus.text.cues import find_cues, may_open_argument
from negfocus.text.passages import NEXT, OWN, PREVIOUS, Mention, Passage, passage_of
from negfocus.text.words import split_words

_ROLE = re.compile(r"([RC]-)?ARG([0-5]|M-(TMP|LOC|MNR|ADV|CAU|PRP|EXT|DIR|GOL|COM|PRD|DIS|MOD|NEG))")
_MOST_LOST = 0.05  # of a file's sentences, since another copy of the articles may differ here and there


class _Role(BaseModel):
    label: str
    span: Pair


class _Alternative(BaseModel):
    text: str | list[Pair | str]
    kind: Literal["contrast", "temporal", "scalar", "restricted", "antonym", "open"]


class _Negation(BaseModel):
    cue: Pair
    cue_kind: CueKind | None = None
    verb: Pair
    roles: list[_Role]
    scope: list[Pair] | None = None
    focus: int | None
    mood: Mood
    speaker: str | Pair | None = None  # for these three, null says that there is none, and absence says nothing
    instead: str | Pair | None = None
    alternative: _Alternative | None = None
    focus_odds: list[float] = []  # a teacher's, for the verb and then each role
    alternative_odds: float | None = Field(default=None, ge=0, le=1)


class _Verdict(BaseModel):
    verb: Pair
    text: str | list[Pair | str]
    natural: bool
    supported: bool
    informative: bool


class LabelledSentence(BaseModel):
    negations: list[_Negation] | None = None  # only a line with verdicts may leave them unsaid
    verdicts: list[_Verdict] = []
    cues: Literal["verbal", "all"] = "verbal"  # those that were looked at
    text: str | None = None
    previous: str | None = None
    next: str | None = None
    doc: str | None = None
    key: Key | None = None
    start: int = 0
    end: int = 0
    edits: list[tuple[int, int, str]] = []


def read_articles(files: Sequence[str]) -> dict[str, str]:
    """The texts of JSON Lines files, by their `id`."""
    texts = {}
    for file in files:
        for number, line in read_records(file):
            with at_line(file, number):
                article = json.loads(line)
                if not isinstance(article, dict) or not isinstance(article.get("text"), str) or "id" not in article:
                    raise ValueError("an article needs an id and a text")
                texts[str(article["id"])] = article["text"]
    return texts


def read_labels(path: str, articles: Sequence[str] = ()) -> Iterator[Example]:
    """`articles` are the files that lines without a `text` point into."""
    texts, lines, lost = read_articles(articles), 0, 0
    for number, line in read_records(path):
        with at_line(path, number):
            example = example_of(LabelledSentence.model_validate_json(line), texts)
        lines, lost = lines + 1, lost + (example is None)
        if example:
            yield example
    if lost > _MOST_LOST * lines:
        raise NegfocusError(f"{lost:,} of the {lines:,} sentences of {path} are not in {', '.join(articles)}.")


_source = lru_cache(maxsize=256)(Source)


def example_of(sentence: LabelledSentence, articles: Mapping[str, str]) -> Example | None:
    anchor = None
    if sentence.text is not None:
        passage = passage_of(sentence.text, sentence.previous or "", sentence.next or "")
    elif sentence.doc is None or not articles or not (sentence.key or sentence.doc in articles):
        raise ValueError("there is no text, and no doc that names one of the recipe's articles")
    elif not sentence.key:
        passage = _edited(sentence, Anchor(_source(articles[sentence.doc]), Span(sentence.start, sentence.end)).passage)
    elif anchor := _source(articles.get(sentence.doc, "")).find(sentence.key):
        passage = anchor.passage
    else:
        return None
    verdicts = tuple(_verdict(one, passage.sentence, anchor) for one in sentence.verdicts)
    if sentence.negations is None:
        if not verdicts:
            raise ValueError("there are no negations: give a list, which may be empty")
        return replace(Example.of(passage, (), (), "news"), verdicts=verdicts)
    words = split_words(passage.sentence)
    cues = {Span(words[c.words[0]].start, words[c.words[-1]].end): c for c in find_cues(words, CUE_KINDS)}
    frames = []
    for negation in sentence.negations:
        frame = _frame(negation, passage.sentence, anchor)
        found = next((cue for span, cue in cues.items() if frame.cue and span.overlaps(frame.cue)), None)
        if not found:
            cue = frame.cue.of(passage.sentence) if frame.cue else ""
            raise ValueError(f"the cue {cue!r} is none that negfocus looks for here: see the guidelines")
        frame = replace(frame, cue_kind=negation.cue_kind or found.kind)
        frames.append(_in_context(frame, negation, passage, anchor))
    # A file that looked at verbal cues alone says nothing of the others, nor of the "not" of "not all".
    settled = [
        span
        for span, cue in cues.items()
        if sentence.cues == "all"
        or (cue.kind == "verbal" and not may_open_argument(cue, words))
        or any(frame.cue and span.overlaps(frame.cue) for frame in frames)
    ]
    example = Example.of(passage, tuple(frames), tuple(settled), "edited" if sentence.edits else "news")
    return replace(example, verdicts=verdicts)


def _verdict(verdict: _Verdict, text: str, anchor: Anchor | None) -> Verdict:
    verb, right = _span("verb", verdict.verb, text, anchor), verdict.natural and verdict.supported
    return Verdict(verb, _written(verdict.text, anchor), right, verdict.informative)


def _span(name: str, pair: Pair, text: str, anchor: Anchor | None) -> Span:
    found = anchor.span(pair).shifted(-anchor.sentence.start) if anchor else Span(*pair)
    if not 0 <= found.start < found.end <= len(text) or not found.of(text).strip():
        raise ValueError(f"the {name} {list(pair)} covers no word of the text's {len(text)} characters")
    return found


def _written(text: str | list[Pair | str], anchor: Anchor | None) -> str:
    if isinstance(text, str):
        return text
    if not anchor:
        raise ValueError("give the alternative's text as a string")
    return anchor.written(text)


def _edited(sentence: LabelledSentence, passage: Passage) -> Passage:
    text = passage.sentence
    for start, end, replacement in sorted(sentence.edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    return passage_of(text, sentence.previous or passage.sentences[PREVIOUS], sentence.next or passage.sentences[NEXT])


def _frame(negation: _Negation, text: str, anchor: Anchor | None) -> Frame:
    span = partial(_span, text=text, anchor=anchor)
    cue, verb = span("cue", negation.cue), span("verb", negation.verb)
    roles = tuple(Role(role.label, span(role.label, role.span)) for role in negation.roles)
    for role in roles:
        if not _ROLE.fullmatch(role.label):
            raise ValueError(f"{role.label!r} is not a PropBank label such as ARG1, ARGM-TMP or R-ARG0")
    for one, other in combinations((Role("the verb", verb), *roles), 2):
        if one.span.overlaps(other.span):
            raise ValueError(f"{one.label} and {other.label} overlap")
    if negation.focus is not None and not 0 <= negation.focus < len(roles):
        raise ValueError(f"the focus is {negation.focus}, but the {len(roles)} roles are counted from 0")
    if negation.focus is not None and not can_be_focus(label := roles[negation.focus].label):
        raise ValueError(f"{label} cannot be a focus: take another role, or null for the verb")
    return Frame(
        verb,
        cue,
        tuple(role for role in roles if role.label != "ARGM-NEG"),
        None if negation.scope is None else tuple(span("scope", pair) for pair in negation.scope),
        verb if negation.focus is None else roles[negation.focus].span,
        negation.mood,
        focus_odds=tuple(zip((verb, *(role.span for role in roles)), negation.focus_odds, strict=False)),
    )


def _in_context(frame: Frame, negation: _Negation, passage: Passage, anchor: Anchor | None) -> Frame:
    mentions: dict[str, Mention | None] = {}
    for name in {"speaker", "instead"} & negation.model_fields_set:
        given = getattr(negation, name)
        if given is None or isinstance(given, str):
            mentions[name] = _look_up(name, given, passage) if given else None
        elif not anchor:
            raise ValueError(f"give the {name} as the text's own words")
        elif found := anchor.mention(given):
            mentions[name] = found
    one = negation.alternative
    wording = Wording(_written(one.text, anchor), one.kind) if one else None
    odds = float(bool(wording)) if negation.alternative_odds is None else negation.alternative_odds
    labelled = "alternative" in negation.model_fields_set
    return replace(frame, mentions=mentions, alternative=wording, alternative_odds=odds if labelled else None)


def _look_up(name: str, words: str, passage: Passage) -> Mention:
    for place in (OWN, PREVIOUS, NEXT) if name == "speaker" else (OWN, NEXT, PREVIOUS):
        if match := re.search(rf"(?<!\w){re.escape(words.strip())}(?!\w)", passage.sentences[place]):
            return Mention(place, Span(*match.span()))
    raise ValueError(f"the {name} {words!r} stands in none of text, previous and next")
