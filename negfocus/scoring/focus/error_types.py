"""The eight types of error in the paper's section 5. Its authors tagged them by hand; these rules stand in for them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from negfocus.alternatives.verbs import AUXILIARIES, tags_of
from negfocus.scoring.focus.gold import Case
from negfocus.text.tokens import lay_out
from negfocus.text.words import split_words

_SUBORDINATORS = frozenset("that whether if which who whom whose what where when why how".split())
_PRONOUNS = frozenset(
    "i me you he him she her it we us they them this that these those one so there mine yours his hers ours theirs "
    "myself yourself himself herself itself ourselves themselves who whom which".split()
)
_POLARITY_ITEMS = frozenset("any anyone anybody anything anywhere anymore anytime ever yet either whatsoever".split())
_PARTICLES = frozenset("up down out off away back over around along through aside forward ahead".split())
_PREPOSITIONS = frozenset(
    "about across after against among as at between by for from in into like of on onto over through to toward "
    "towards under upon with within without".split()
)
_FUNCTION_WORDS = frozenset(
    "a an the and or but nor not no my your its our their some all both each more most other such than then also very "
    "until before since because while".split()
).union(_SUBORDINATORS, _PRONOUNS, _POLARITY_ITEMS, _PARTICLES, _PREPOSITIONS, AUXILIARIES)


@dataclass(frozen=True, slots=True)
class _Error:
    case: Case
    predicted: frozenset[int]
    scope: frozenset[int]
    words: list[str]  # in lower case, with "wo n't" as "will not"

    @property
    def clause(self) -> range:
        """From the first to the last word of the verb, its cue and its roles."""
        own = [self.case.verb, *self.case.instance.cue, *(i for _, words in self.case.instance.roles for i in words)]
        return range(min(own), max(own) + 1)

    @property
    def complements(self) -> list[str]:
        """The first word of each numbered argument after the verb."""
        after = ((label, words) for label, words in self.case.instance.roles if words.start > self.case.verb)
        return [self.words[words.start] for label, words in after if label.removeprefix("C-")[3:].isdigit()]

    @property
    def auxiliaries(self) -> set[str]:
        """Those from the word before the cue up to the verb, other than inside a role."""
        instance, verb = self.case.instance, self.case.verb
        taken = {i for label, words in instance.roles if label != "ARGM-MOD" for i in words}
        group = range(max(min((verb, *instance.cue)) - 1, 0), verb)
        return {AUXILIARIES[self.words[i]] for i in group if i not in taken and self.words[i] in AUXILIARIES}

    def at(self, positions: Iterable[int]) -> list[str]:
        return [self.words[i] for i in sorted(positions) if 0 <= i < len(self.words)]


def _complex_verb(error: _Error) -> bool:
    return bool(error.auxiliaries - {"do"}) or "ARGM-MOD" in error.case.roles


def _complex_sentence(error: _Error) -> bool:
    relative = any(label.startswith("R-") for label, _ in error.case.instance.roles)
    subordinate = not _SUBORDINATORS.isdisjoint([*error.at([error.clause.start - 1]), *error.complements])
    passive = "be" in error.auxiliaries and "VBN" in tags_of(error.words[error.case.verb])
    return relative or subordinate or passive or "?" in error.words[error.case.verb :]


def _role_adjacency(error: _Error) -> bool:
    either = error.case.focus | error.predicted
    return bool(error.case.focus & error.predicted) and any(
        one.stop == other.start and not either.isdisjoint(one) and not either.isdisjoint(other)
        for (_, one), (_, other) in pairwise(error.case.instance.roles)
    )


def _distractor(error: _Error) -> bool:
    instance, focus = error.case.instance, error.case.focus
    meant = {error.case.verb} if focus == frozenset(instance.cue) else focus
    said = {error.case.verb} if error.predicted == frozenset(instance.cue) else error.predicted
    context = {word for word in _forms(instance.previous + instance.next) if _has_letter(word)} - _FUNCTION_WORDS
    by_scope = not error.scope.isdisjoint(said) and error.scope.isdisjoint(meant)
    return by_scope or (not context.isdisjoint(error.at(said)) and context.isdisjoint(error.at(meant)))


def _lack_of_specificity(error: _Error) -> bool:
    words = set(filter(_has_letter, error.at(error.case.focus))) - _PREPOSITIONS
    return bool(words) and words <= _PRONOUNS


def _polarity_item(error: _Error) -> bool:
    words = error.at(error.predicted - error.case.focus)
    return not _POLARITY_ITEMS.isdisjoint(words) or ("at", "all") in pairwise(words)


def _quotation(error: _Error) -> bool:
    return '"' in error.at(range(error.clause.start - 1, error.clause.stop + 2))  # a comma may come before the mark


def _particle_or_complement(error: _Error) -> bool:
    particle = not _PARTICLES.isdisjoint(error.at([error.case.verb + 1]))
    return particle or not _PREPOSITIONS.isdisjoint(error.complements)


_RULES: dict[str, dict[str, Callable[[_Error], bool]]] = {
    "syntactic": {
        "complex_verb": _complex_verb,
        "complex_sentence": _complex_sentence,
        "role_adjacency": _role_adjacency,
    },
    "semantic": {
        "distractor": _distractor,
        "lack_of_specificity": _lack_of_specificity,
        "negative_polarity_item": _polarity_item,
    },
    "other": {"quotation": _quotation, "particle_pp_infinitive": _particle_or_complement},
}
CATEGORIES = {category: tuple(rules) for category, rules in _RULES.items()}


def error_types(case: Case, predicted: frozenset[int], scope: frozenset[int]) -> list[str]:
    """Every type that applies to a wrong or missing prediction. `scope` is a scope detector's output."""
    error = _Error(case, predicted, scope, _forms(case.instance.words))
    return [name for rules in _RULES.values() for name, applies in rules.items() if applies(error)]


def _forms(tokens: Sequence[str]) -> list[str]:
    text, places = lay_out(tokens)
    forms = {word.start: word.form.lower() for word in split_words(text)}
    return [forms.get(place.start, "") for place in places]


def _has_letter(word: str) -> bool:
    return any(map(str.isalnum, word))
