"""From predicted roles to a `Clause`. Predictions are imperfect, so whatever does not fit together is refused."""

from collections.abc import Sequence

from negfocus.alternatives.clause import Clause, NoAlternative, Part
from negfocus.alternatives.phrases import (
    FINITE,
    PREPOSITIONS,
    Phrase,
    Token,
    forms,
    has_tag,
    read_tokens,
    trimmed,
    unquoted,
)
from negfocus.alternatives.subject import check_not_denied, check_subject, find_subject
from negfocus.alternatives.verb_group import read_verb_group
from negfocus.model.analysis import Analysis
from negfocus.model.labels import WordRole

_LINKS = frozenset("and but or nor so because although though while whereas since as when if unless".split())
_UNFINISHED = frozenset("the a an of than every and or but my our your their whose $".split())


def read_clause(analysis: Analysis, others: Sequence[Analysis]) -> Clause:
    tokens = read_tokens(analysis)
    group = read_verb_group(analysis, tokens, others)
    roles = [
        (label, span)
        for label, span in analysis.roles
        if label != "ARGM-MOD" and span.start not in group.passed_over and trimmed(tokens[span.start : span.stop])
    ]
    if any(analysis.verb in span or analysis.cue.words.start in span for _, span in roles):
        raise NoAlternative("a role runs over the verb or the cue")

    def part(role: WordRole) -> Part:
        label, span = role
        return Part(label, _balanced(tokens, span), span == analysis.focus.words, span.start >= analysis.cue.words.stop)

    early = [role for role in roles if role[1].stop <= analysis.verb and not role[0].startswith("R-")]
    late = [role for role in roles if role[1].start > analysis.verb]
    arguments = [role for role in early if not role[0].startswith("ARGM")]
    label, place = find_subject(arguments, tokens, group.span.start)
    if place.start > group.span.start and tokens[analysis.cue.words.start].form == "not":
        raise NoAlternative("a question asserts nothing")
    relative = check_subject(place, tokens, group.span.start, roles)
    if any(name.startswith("R-") and name != f"R-{label}" for name, _ in roles) and not relative:
        raise NoAlternative("the clause only narrows down a noun")

    modifiers = [role for role in early if role not in arguments]
    near = [role for role in modifiers if role[1].start > place.start]
    near += [("ARGM-ADV", range(i, i + 1)) for i in group.adverbs if i < analysis.verb]
    following = [(part(role), role[1]) for role in late]
    rest, end = _read_rest(following, tokens, analysis.cue.words, analysis.verb + 1, relative)
    clause = Clause(
        front=tuple(part(role) for role in modifiers if role not in near),
        subject=_closed(part((label, place)), tokens[place.stop :]),
        auxiliaries=group.auxiliaries,
        middle=tuple(part(role) for role in sorted(near, key=lambda role: role[1].start)),
        verb=group.verb,
        lemma=group.lemma,
        form=group.form,
        rest=tuple(rest),
        cue=forms(tokens[analysis.cue.words.start : analysis.cue.words.stop]),
        sequel=unquoted(tokens[end:]),
    )
    _check(clause, tokens[: place.start])
    if not relative:
        check_not_denied(analysis, others)
    return clause


def _balanced(tokens: Phrase, span: range) -> Phrase:
    """A role's words, with the bracket at either edge that belongs to them."""
    start, stop = span.start, span.stop
    marks = [token.form for token in tokens[start:stop] if token.tag == "PUNCT"]
    for opener, closer in ("()", "[]"):
        excess = marks.count(opener) - marks.count(closer)
        stop += excess > 0 and forms(tokens[stop : stop + 1]) == closer
        start -= excess < 0 and start > 0 and tokens[start - 1].form == opener
    return unquoted(tokens[start:stop])


def _closed(subject: Part, after: Phrase) -> Part:
    """*The mayor, Ana Ruiz* needs its second comma back."""
    if after and after[0].form in (",", "--") and sum(token.form == after[0].form for token in subject.tokens) % 2:
        return subject.saying(subject.tokens, after[:1])
    return subject


def _read_rest(
    late: list[tuple[Part, range]], tokens: Phrase, cue: range, end: int, embedded: bool
) -> tuple[list[Part], int]:
    """What follows the verb from `end` on, with the words that no role holds, and where the clause ends."""
    rest: list[Part] = []

    def loose(stop: int) -> Phrase:
        return unquoted(tokens[i] for i in range(end, stop) if i not in cue and tokens[i].form not in "()[]")

    for part, span in late:
        gap = loose(span.start)
        if part.first == "but" or "but" in forms(gap).split():
            break
        if has_tag(gap, frozenset({"PUNCT"})) and not part.is_argument:
            if len(gap) > 1 or part.first not in ("unless", "until", "without", "if"):
                break
            gap = ()
        if len(gap) > 2 or has_tag(gap, FINITE | {"CC", "PUNCT"}):
            raise NoAlternative("the roles leave a gap in the clause")
        rest += [Part("", gap, denied=span.start > cue.stop)] if gap else []
        rest.append(part)
        end = span.stop
    stop = end
    while stop < len(tokens) and (stop in cue or not _ends_clause(tokens[stop], embedded)):
        stop += 1
    if tail := loose(stop):
        if has_tag(tail, FINITE) or len(tail) > 12:
            raise NoAlternative("the roles stop short of the clause's end")
        if rest and tail[0].tag not in ("RB", "RP") and len(tail) > 1:
            rest[-1] = rest[-1].saying(rest[-1].tokens, tail)
        else:
            rest.append(Part("", tail))
    return rest, stop


def _ends_clause(token: Token, embedded: bool) -> bool:
    if token.tag == "PUNCT":
        return token.form not in ('"', "-")
    return token.form in _LINKS or (embedded and token.tag in FINITE)


def _check(clause: Clause, before: Phrase) -> None:
    sequel = clause.sequel
    if sequel and sequel[0].form == "?":
        raise NoAlternative("a question asserts nothing")
    if len(sequel) > 1 and sequel[0].form == "and" and sequel[1].tag == "VB":
        raise NoAlternative("only the two verbs together are denied")
    if before and before[-1].form in ("where", "when", "whenever", "whose", "once") and not clause.is_past:
        raise NoAlternative("the clause only picks out a time, a place or an owner")
    last = clause.rest[-1].tokens if clause.rest else ()
    if has_tag(last[-1:], PREPOSITIONS) and not any(token.tag[0] in "VW" for token in last):
        raise NoAlternative("a preposition has no object")
    for part in clause.parts:
        marks = "".join([token.form for token in part.tokens if token.tag == "PUNCT"])
        unfinished = part.tokens[-1].form in _UNFINISHED and part.label != "ARGM-DIS"
        unbalanced = marks.count("(") != marks.count(")") or marks.count("[") != marks.count("]")
        if unfinished or unbalanced or any(mark in marks for mark in ("?", "!", ";", "..")):
            raise NoAlternative("a role is cut short")
