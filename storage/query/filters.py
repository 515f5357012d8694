"""The common questions, as conditions on the dataset's views."""

import datetime
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from negfocus.display.glossary import KINDS, ROLES
from negfocus.errors import NegfocusError
from negfocus.negation import CUE_KINDS, MOODS
from negfocus_storage.index.words import Phrase, phrase_of, phrases_of


@dataclass(frozen=True, slots=True)
class Condition:
    """`sql` reads its value with getvariable(name), so the value is bound and never part of a statement."""

    name: str
    value: Any
    sql: str
    description: str
    is_on_articles: bool = False  # and so narrows `documents` too


@dataclass(frozen=True, slots=True)
class Filters:
    """A row must pass every filter that is set, and any one of a filter's values."""

    searches: Sequence[str] = ()
    speakers: Sequence[str] = ()
    subject: str | None = None
    verbs: Sequence[str] = ()
    cue_kinds: Sequence[str] = ()
    moods: Sequence[str] = ()
    focus_roles: Sequence[str] = ()
    kinds: Sequence[str] = ()
    min_confidence: float | None = None
    where: Sequence[str] = ()  # FIELD=VALUE
    since: datetime.date | None = None
    until: datetime.date | None = None
    new_since: str | None = None  # a run or a time
    unique: bool = False

    def __post_init__(self) -> None:
        if self.since and self.until and self.since > self.until:
            raise NegfocusError(f"--since {self.since} is after --until {self.until}, so nothing can match. Swap them.")
        _ = self.words, self.descriptions()  # which raise for a wrong value

    @property
    def words(self) -> dict[str, list[list[Phrase]]]:
        """By column, the choices. A row must have every phrase of one."""
        found: dict[str, list[list[Phrase]]] = {}
        for column, flag, given in self._typed_words():
            found[column] = [phrases_of(text) if column == "sentence" else [phrase_of(text)] for text in given]
            if not all(phrases and all(phrases) for phrases in found[column]):
                raise NegfocusError(f"{flag} is empty. Give a word or a phrase.")
        return found

    @property
    def fields(self) -> dict[str, list[str]]:
        """The values that `where` allows, by the field's name in lower case."""
        found: dict[str, list[str]] = {}
        for given in self.where:
            name, _, value = map(str.strip, given.partition("="))
            if not (name and value):
                raise NegfocusError(f"--where {given} is not FIELD=VALUE, such as outlet=Gazette.")
            found.setdefault(name.lower(), []).append(value)
        return found

    def conditions(self) -> list[Condition]:
        """The filters that need no index: all but `words`, `fields` and `unique`."""
        return [*self._on_negations(), *self._on_articles()]

    def descriptions(self) -> list[str]:
        return [
            *(f"{name} has {' or '.join(f'“{text}”' for text in given)}" for name, _, given in self._typed_words()),
            *(f"{name}: {' or '.join(values)}" for name, values in self.fields.items()),
            *(condition.description for condition in self.conditions()),
            *["wire copies folded"] * self.unique,
        ]

    def _typed_words(self) -> list[tuple[str, str, Sequence[str]]]:
        subjects = [] if self.subject is None else [self.subject]
        every = [("sentence", "--search", self.searches), ("speaker", "--speaker", self.speakers)]
        return [one for one in (*every, ("subject", "--subject", subjects)) if one[2]]

    def _on_negations(self) -> Iterator[Condition]:
        if self.verbs:
            yield _one_of("verb_lemma", [verb.strip().lower() for verb in self.verbs], "verb")
        if self.cue_kinds:
            yield _one_of("cue_kind", _among("--cue-kind", self.cue_kinds, "kind of cue", CUE_KINDS), "kind of cue")
        if self.moods:
            yield _one_of("mood", _among("--mood", self.moods, "mood", MOODS), "mood")
        if self.focus_roles:
            yield _one_of("focus_role", [_role(role) for role in self.focus_roles], "focus role")
        if self.kinds:
            label = "kind of alternative"
            kinds = _one_of("affirmative_kind", _among("--kind", self.kinds, label, KINDS), label)
            yield replace(kinds, sql=f"({kinds.sql} OR affirmative_kind IS NULL)") if "none" in kinds.value else kinds
        if self.min_confidence is not None:
            sql = "focus_confidence >= getvariable('confidence')"
            yield Condition("confidence", self.min_confidence, sql, f"confidence ≥ {self.min_confidence:g}")

    def _on_articles(self) -> Iterator[Condition]:
        if self.since:
            sql = "published >= getvariable('since')"
            yield Condition("since", self.since, sql, f"published from {self.since}", True)
        if self.until:
            sql = "published <= getvariable('until')"
            yield Condition("until", self.until, sql, f"published up to {self.until}", True)
        if self.new_since is not None:
            sql = "run_id IN (FROM internal.new_runs)"
            description = "found by the last run" if self.new_since == "last" else f"new since {self.new_since}"
            yield Condition("new_since", self.new_since, sql, description, True)


def _one_of(column: str, values: list[str], label: str) -> Condition:
    # DuckDB skips row groups for an IN list, but not for a list-valued variable.
    items = ", ".join(f"getvariable('{column}')[{number + 1}]" for number in range(len(values)))
    return Condition(column, values, f"{column} IN ({items})", f"{label}: {' or '.join(values)}")


def _among(flag: str, values: Sequence[str], label: str, known: Collection[str]) -> list[str]:
    for value in values:
        if value.lower() not in known:
            raise NegfocusError(f"{flag} {value} is not a {label}. Give one of: {', '.join(known)}.")
    return [value.lower() for value in values]


def _role(given: str) -> str:
    """The label that is meant by ARGM-TMP, tmp or when."""
    names = {name.upper(): label for label, plain in ROLES.items() for name in (label, label.split("-")[-1], plain)}
    name = given.upper().removeprefix("C-")
    if name not in names:
        known = ", ".join(f"{label} ({plain})" for label, plain in ROLES.items())
        raise NegfocusError(f"--focus-role {given} is not a role. Give a label or its plain name: {known}.")
    return names[name] if name == given.upper() else f"C-{names[name]}"
