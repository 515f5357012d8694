"""The project's own label format: JSON Lines, one sentence a line. See docs/retraining.md."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Literal

from pydantic import BaseModel

from negfocus.model.labels import can_be_focus
from negfocus.spans import Role, Span
from negfocus.text.cues import find_cues
from negfocus.text.sentences import split_sentences
from negfocus.text.words import split_words
from negfocus.training.corpora.lines import at_line, read_records
from negfocus.training.examples import Example, Frame

_Pair = tuple[int, int]
_ROLE = re.compile(r"([RC]-)?ARG([0-5]|M-(TMP|LOC|MNR|ADV|CAU|PRP|EXT|DIR|GOL|COM|PRD|DIS|MOD|NEG))")


class _Role(BaseModel):
    label: str
    span: _Pair


class _Negation(BaseModel):
    cue: _Pair
    verb: _Pair
    roles: list[_Role]
    scope: list[_Pair]
    focus: int | None
    mood: Literal["assert", "question", "conditional", "imperative", "nonfinite"]


class _Sentence(BaseModel):
    negations: list[_Negation]
    text: str | None = None
    previous: str | None = None
    next: str | None = None
    doc: str | None = None
    start: int = 0
    end: int = 0
    edits: list[tuple[int, int, str]] = []


def read_labels(path: str, articles: Sequence[str] = ()) -> Iterator[Example]:
    """`articles` are the JSON Lines files that lines without a `text` point into."""
    texts = {doc["id"]: doc["text"] for file in articles for doc in (json.loads(r) for _, r in read_records(file))}
    for number, line in read_records(path):
        with at_line(path, number):
            sentence = _Sentence.model_validate_json(line)
            text = sentence.text if sentence.text is not None else _look_up(sentence, texts)
            words = split_words(text)
            cues = tuple(Span(words[cue[0]].start, words[cue[-1]].end) for cue in find_cues(words))
            frames = tuple(_frame(negation, text, cues) for negation in sentence.negations)
        previous, following = _neighbours(sentence, texts)
        convention = "edited" if sentence.edits else "news"
        yield Example(text, frames, cues, convention=convention, previous=previous, next=following)


def _look_up(sentence: _Sentence, articles: Mapping[str, str]) -> str:
    if sentence.doc is None or sentence.doc not in articles:
        raise ValueError("there is no text, and no doc that names one of the recipe's articles")
    text = articles[sentence.doc][sentence.start : sentence.end]
    for start, end, replacement in sorted(sentence.edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text


def _neighbours(sentence: _Sentence, articles: Mapping[str, str]) -> tuple[str, str]:
    """The sentences on either side: as the line gives them, or else from the article that it points into."""
    if sentence.text is not None or sentence.doc is None:
        return sentence.previous or "", sentence.next or ""
    article = articles[sentence.doc]
    spans = _sentences(article)
    before = [span.of(article) for span in spans if span.end <= sentence.start]
    after = [span.of(article) for span in spans if span.start >= sentence.end]
    return sentence.previous or "".join(before[-1:]), sentence.next or "".join(after[:1])


@lru_cache(maxsize=1024)
def _sentences(article: str) -> tuple[Span, ...]:
    return tuple(split_sentences(article))


def _frame(negation: _Negation, text: str, cues: Sequence[Span]) -> Frame:
    def span(name: str, pair: _Pair) -> Span:
        if not 0 <= pair[0] < pair[1] <= len(text) or not split_words(text[pair[0] : pair[1]]):
            raise ValueError(f"the {name} {list(pair)} covers no word of the text's {len(text)} characters")
        return Span(*pair)

    cue, verb = span("cue", negation.cue), span("verb", negation.verb)
    if not any(cue.overlaps(known) for known in cues):
        raise ValueError(f"the cue {cue.of(text)!r} is none of not, n't, never, no longer, nor and neither")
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
    focus = verb if negation.focus is None else roles[negation.focus].span
    scope = tuple(span("scope", pair) for pair in negation.scope)
    return Frame(verb, cue, tuple(role for role in roles if role.label != "ARGM-NEG"), scope, focus, negation.mood)
