"""The common questions, as conditions on the dataset's views."""

import datetime
import re
from dataclasses import dataclass, replace
from typing import Any

from negfocus.display.glossary import KINDS, ROLES
from negfocus.errors import NegfocusError


@dataclass(frozen=True, slots=True)
class Condition:
    """`sql` reads its value with getvariable(name), so the value is bound and never part of a statement."""

    name: str
    value: Any
    sql: str
    description: str
    tables: tuple[str, ...] = ("negations",)


@dataclass(frozen=True, slots=True)
class Filters:
    """A row must pass every filter that is set, and any one of a filter's values."""

    verbs: tuple[str, ...] = ()
    subject: str | None = None
    focus_roles: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    since: datetime.date | None = None
    until: datetime.date | None = None
    min_confidence: float | None = None
    unique: bool = False

    def __post_init__(self) -> None:
        if self.since and self.until and self.since > self.until:
            raise NegfocusError(f"--since {self.since} is after --until {self.until}, so nothing can match. Swap them.")
        if self.subject is not None and not self.subject.strip():
            raise NegfocusError("--subject is empty. Give a word or a phrase.")

    def conditions(self) -> list[Condition]:
        """Every filter but `unique`, which compares rows with one another."""
        dated = ("negations", "documents")
        found = []
        if self.verbs:
            found.append(_one_of("verb_lemma", [verb.strip().lower() for verb in self.verbs], "verb"))
        if self.subject:
            words = r"[\s\pZ]+".join(map(re.escape, self.subject.split()))
            pattern = rf"(?i)(^|[^\pL\pN]){words}($|[^\pL\pN])"
            rough = "%".join(["", *self.subject.split(), ""])  # rules out most rows, and faster than the pattern
            sql = (
                "if(subject ILIKE getvariable('subject')[1], regexp_matches(subject, getvariable('subject')[2]), false)"
            )
            found.append(Condition("subject", [rough, pattern], sql, f"subject has “{self.subject}”"))
        if self.focus_roles:
            found.append(_one_of("focus_role", [_role(role) for role in self.focus_roles], "focus role"))
        if self.kinds:
            kinds = _one_of("affirmative_kind", [_kind(kind) for kind in self.kinds], "kind of alternative")
            found.append(
                replace(kinds, sql=f"({kinds.sql} OR affirmative_kind IS NULL)") if "none" in kinds.value else kinds
            )
        if self.since:
            sql = "published >= getvariable('since')"
            found.append(Condition("since", self.since, sql, f"published from {self.since}", dated))
        if self.until:
            sql = "published <= getvariable('until')"
            found.append(Condition("until", self.until, sql, f"published up to {self.until}", dated))
        if self.min_confidence is not None:
            sql = "focus_confidence >= getvariable('confidence')"
            found.append(Condition("confidence", self.min_confidence, sql, f"confidence ≥ {self.min_confidence:g}"))
        return found

    def descriptions(self) -> list[str]:
        return [condition.description for condition in self.conditions()] + ["no syndicated copies"] * bool(self.unique)


def _one_of(column: str, values: list[str], label: str) -> Condition:
    # DuckDB skips row groups for an IN list, but not for a list-valued variable.
    items = ", ".join(f"getvariable('{column}')[{number + 1}]" for number in range(len(values)))
    return Condition(column, values, f"{column} IN ({items})", f"{label}: {' or '.join(values)}")


def _role(given: str) -> str:
    """The label that is meant by ARGM-TMP, tmp or when."""
    names = {name.upper(): label for label, plain in ROLES.items() for name in (label, label.split("-")[-1], plain)}
    name = given.upper().removeprefix("C-")
    if name not in names:
        known = ", ".join(f"{label} ({plain})" for label, plain in ROLES.items())
        raise NegfocusError(f"--focus-role {given} is not a role. Give a label or its plain name: {known}.")
    return names[name] if name == given.upper() else f"C-{names[name]}"


def _kind(given: str) -> str:
    if given.lower() not in KINDS:
        raise NegfocusError(f"--kind {given} is not a kind of alternative. Give one of: {', '.join(KINDS)}.")
    return given.lower()
