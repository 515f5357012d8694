"""The label format as people edit it: a span may be given by its words, and a focus by its role's label."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from negfocus.corpora.examples import Example
from negfocus.corpora.labels import LabelledSentence, example_of
from negfocus.corpora.lines import at_line, read_records
from negfocus.corpora.standoff import Pair
from negfocus.model.labels import VERB
from negfocus.text.words import APOSTROPHES, split_words

# An editor may curl a quotation mark that is typed, or straighten one that is pasted.
_ALIKE = {mark: f"[{marks}]" for marks in (APOSTROPHES, '"“”') for mark in marks}


class _Words(BaseModel):
    """Written as the words, as `[start, end]`, or as an object with either or both."""

    text: str | None = None
    span: Pair | None = None

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, given: Any) -> Any:
        return {"text": given} if isinstance(given, str) else given if isinstance(given, dict) else {"span": given}


class _Role(_Words):
    label: str


class _Negation(BaseModel):
    model_config = ConfigDict(extra="allow")

    cue: _Words
    verb: _Words
    verb_text: str | None = None
    roles: list[_Role]
    scope: list[_Words]
    focus: int | str | None


class _Line(BaseModel):
    model_config = ConfigDict(extra="allow")

    text: str | None = None
    negations: list[_Negation] | None = None


def read_corrections(path: str) -> Iterator[Example]:
    """A label file whose lines carry their text."""
    for number, text in read_records(path):
        with at_line(path, number):
            example = _to_example(_Line.model_validate_json(text))
        yield example


def to_example(line: Mapping[str, Any]) -> Example:
    """Raises `ValueError` for a line that cannot be trained on."""
    return _to_example(_Line.model_validate(line))


def quote(text: str, span: Pair) -> dict[str, Any]:
    """A span by its words, and by its offsets too where the words alone would not find it."""
    words = text[span[0] : span[1]]
    return {"text": words} if occurrences(words, text) == [span] else {"text": words, "span": list(span)}


def occurrences(words: str, text: str) -> list[Pair]:
    """Where `text` has these whole words. *n't* is a word."""
    edges = {edge for word in split_words(text) for edge in (word.start, word.end)}
    found = (match.span(1) for match in re.finditer(f"(?=({_pattern(words)}))", text))
    return [span for span in found if span[0] < span[1] and edges.issuperset(span)]


def _pattern(words: str) -> str:
    return r"\s+".join("".join(_ALIKE.get(letter) or re.escape(letter) for letter in word) for word in words.split())


def _to_example(line: _Line) -> Example:
    negations = [] if line.text is None else [_with_offsets(negation, line.text) for negation in line.negations or ()]
    fields = {**(line.model_extra or {}), "text": line.text, "negations": line.negations and negations}
    [example] = filter(None, [example_of(LabelledSentence.model_validate(fields), {})])
    return example


def _with_offsets(negation: _Negation, text: str) -> dict[str, Any]:
    verb = _Words(text=negation.verb.text or negation.verb_text, span=negation.verb.span)
    return {
        **(negation.model_extra or {}),
        "cue": _offsets("the cue", negation.cue, text),
        "verb": _offsets("the verb", verb, text),
        "roles": [{"label": role.label, "span": _offsets(role.label, role, text)} for role in negation.roles],
        "scope": [_offsets("the scope", piece, text) for piece in negation.scope],
        "focus": _focus(negation),
    }


def _offsets(name: str, given: _Words, text: str) -> Pair:
    if given.span:
        covered = text[given.span[0] : given.span[1]].strip()
        if given.text is not None and not re.fullmatch(_pattern(given.text), covered):
            raise ValueError(
                f"{name} has the text {given.text!r}, but its span {list(given.span)} covers {covered!r}. "
                "Delete the one that is wrong"
            )
        return given.span
    if given.text is None:
        raise ValueError(f"{name} has neither a text nor a span")
    if not (found := occurrences(given.text, text)):
        raise ValueError(f"{name} is {given.text!r}, and the sentence does not have those words")
    if len(found) > 1:
        spans = " or ".join(str(list(span)) for span in found)
        raise ValueError(f"{name} is {given.text!r}, which the sentence has {len(found)} times. Give its span: {spans}")
    return found[0]


def _focus(negation: _Negation) -> int | None:
    if not isinstance(focus := negation.focus, str):
        return focus
    if focus == VERB:
        return None
    labels = [role.label for role in negation.roles]
    if focus not in labels:
        raise ValueError(f"the focus is {focus!r}, which is none of {', '.join([VERB, *labels])}")
    if labels.count(focus) > 1:
        raise ValueError(f"several roles are {focus}, so give the focus as its place among the roles, from 0")
    return labels.index(focus)
