"""The event holds, and a modifier says where it stops holding."""

import re
from dataclasses import replace

from negfocus.alternatives.clause import Clause, NoAlternative, Part, Reading
from negfocus.alternatives.kinds.temporal import RECURRING_TIME, YET
from negfocus.alternatives.phrases import FINITE, PREPOSITIONS, Phrase, has_tag, spell, trimmed, uncapitalised, words
from negfocus.alternatives.polarity import ADDITIVE, affirmed, is_hedge, needs_negation

_PLAIN_MODALS = (None, "will", "would", "can", "could")
# Times that are a standard to fall short of. "Did not comment on Monday" does not imply a comment on another day.
_LIMITING_TIME = re.compile(
    r"(?:(?:on|in) time\b.*|for (?:very )?long|overnight|at first|initially|originally|right away|straight away"
    r"|instantly|in real time|early|every \w+|all (?:the time|day|year|night)|forever|permanently|\w+ enough\b.*)$"
)
_PUNCTUAL = ("on time", "in time", "on schedule")  # never just the scene, so they decide whatever the focus
_MANNER = re.compile(
    r"(?:like|with|by|as|through|via|on|for|at) |in \w+$|.*\b(?:way|manner|person|detail|public|full)\b"
)
# Adverbs that deny a step or a degree without implying the event.
_NOT_A_MANNER = frozenset(
    """very immediately necessarily automatically inevitably specifically particularly especially quite much
    long far well otherwise possibly seriously lightly significantly knowingly previously further back there
    here easily readily officially actively physically remotely substantially materially adversely more""".split()
)
# Verbs that say next to nothing once their modifier is gone.
_LEANING = frozenset(
    """be have do go come get make take put look seem appear feel sound bode fare sit see think know want mean
    need like keep let find consider regard view treat happen exist live belong lie stand""".split()
)
_MARKS = frozenset({"PUNCT"})
_OF_A_NOUN = ("for", "that", "of")
_MEANT = ("design", "intend", "mean", "build", "make", "equip", "train", "suppose")
_TRANSFERS = frozenset("sell send offer lend pay show supply provide ship deliver export release disclose use".split())


def exception(clause: Clause) -> Reading | None:
    """*unless*, *without*, *except* and *until* name the exception outright, whichever role is the focus."""
    for part in (part for part in (*clause.rest, *clause.front) if part.text not in YET):
        for i, token in enumerate(part.tokens[:-1]):
            if token.form in ("unless", "without", "except", "until", "till") and (i == 0 or _is_flat(part, i)):
                head = [part.saying(part.tokens[:i])] if i else []
                return _excepting(clause.swap(part, *head), part.saying(uncapitalised(part.tokens[i:])))
    afterthought = trimmed(clause.sequel)  # set off by a comma, it is often in no role
    if afterthought[1:] and afterthought[0].form in ("unless", "except") and not has_tag(afterthought, _MARKS):
        return _excepting(clause, Part("", afterthought))
    return None


def restricted(clause: Clause) -> Reading | None:
    focus = next((part for part in clause.rest if part.text in _PUNCTUAL), clause.focus)
    if focus is None or focus is clause.subject or clause.modal not in _PLAIN_MODALS or clause.cue == "never":
        return None
    if focus in clause.front or needs_negation(focus.tokens) or not _restricts(focus, clause):
        return None
    if focus in clause.rest and any(part.is_argument for part in clause.rest[clause.rest.index(focus) + 1 :]):
        return None
    kept = _remainder(clause.swap(focus))
    if kept and not all(map(is_hedge, kept.middle)):  # the negation may be aimed at that adverb instead
        return None
    performed = clause.is_passive and clause.lemma in ("make", "do") and focus.label == "ARGM-MNR"
    leaning = clause.lemma in _LEANING and focus.text not in _PUNCTUAL and not performed
    if kept and clause.lemma == "go" and focus.text == "far enough" and not kept.rest:
        kept = replace(kept, rest=(Part("", words("some way")),))
    elif kept is None or (leaning and not any(part.is_argument for part in kept.rest)):
        return None
    return Reading(kept.say(words(", but not"), focus.tokens), "the focus only limits the event, so the event stands")


def _is_flat(part: Part, stop: int) -> bool:
    """Whether a role's first words hold no verb to which the exception could belong."""
    return not any(token.tag.startswith("V") or token.tag in ("MD", "PUNCT") for token in part.tokens[:stop])


def _remainder(clause: Clause) -> Clause | None:
    if clause.lemma == "be" and not clause.rest:
        return None
    return None if clause.rest and clause.rest[-1].tokens[-1].tag in PREPOSITIONS else affirmed(clause)


def _excepting(clause: Clause, part: Part) -> Reading | None:
    word, after = part.first, part.tokens[1:]
    kept = _remainder(clause)
    if clause.lemma in ("think", "believe"):  # the exception belongs to what is thought
        return None
    if kept is None:
        if clause.lemma == "be" and not clause.rest and word == "without" and not needs_negation(after):
            return Reading(clause.with_verb("come").say(words("with"), after), "“not without” is a double negative")
        return None
    if word in ("until", "till"):
        if clause.subject.text == "it" and clause.lemma == "be" and kept.rest[0].first == "that":
            event = tuple(token for rest in kept.rest for token in rest.tokens)[1:]
            return Reading(spell([event, words(", but not"), part.tokens]), _when(word)) if event[1:] else None
        return Reading(kept.say(words(", but not"), part.tokens), _when(word))
    if clause.modal in ("must", "need", "shall"):
        return None
    if word == "without" and clause.modal and clause.is_perfect:
        raise NoAlternative("“would not have … without” denies only what was imagined")
    reason = f"“not … {word}” names the condition on which the event does happen"
    if word == "except":
        return _only(kept, after)
    if word == "unless":
        return Reading(kept.say(words("if"), after), reason)
    if (
        any(token.form.endswith("ing") or token.tag == "VBG" for token in after[:4])
        or needs_negation(after)
        or clause.modal is None
    ):
        return Reading(kept.say(words(", but not"), part.tokens), reason)
    return Reading(kept.say(words("with"), after), reason)


def _only(kept: Clause, after: Phrase) -> Reading | None:
    """A setting only. In "anyone except the mayor" or "except for the mayor", the exception is to a noun."""
    sets_scene = after[0].form in ("when", "where", "if") or (after[0].tag == "IN" and after[0].form not in _OF_A_NOUN)
    if not sets_scene or any(token.form.startswith("some") for part in kept.rest for token in part.tokens):
        return None
    return Reading(kept.say(words("only"), after), "“not … except” names the only case in which the event happens")


def _when(word: str) -> str:
    return f"“not … {word}” says when the event does happen"


def _restricts(focus: Part, clause: Clause) -> bool:
    first = focus.tokens[0]
    if focus.tokens[-1].form in _NOT_A_MANNER and focus.text not in ("well", "very well", "as well", "easily"):
        return False
    if first.form in ADDITIVE or first.tag == "PRP" or "at all" in focus.text:
        return False
    if focus in clause.middle and clause.modal in ("can", "could"):  # "cannot independently verify"
        return False
    if focus.text in _PUNCTUAL:
        return True
    if focus.label == "ARGM-TMP":
        habit = not clause.is_past and RECURRING_TIME.match(focus.text)
        deadline = first.form == "before" and len(focus.tokens) > 1 and clause.modal is not None
        return bool(habit or deadline or _LIMITING_TIME.match(focus.text))
    if focus.label == "ARGM-EXT":
        return "enough" in focus.text or focus.text.startswith("as much")
    if focus.label == "ARGM-MNR" or (focus.label == "ARGM-ADV" and focus in clause.rest and focus.text.endswith("ly")):
        return _MANNER.match(focus.text) is not None or first.tag == "RB" or focus.tokens[-1].tag == "RB"
    if focus.label in ("ARGM-PRP", "ARGM-COM"):
        if clause.modal in ("can", "could"):  # "could not be reached for comment" was not reached at all
            return False
        if first.form == "to" and (clause.lemma == "be" or (clause.is_passive and clause.lemma in _MEANT)):
            return False  # the infinitive completes the predicate
        if clause.modal and focus.label == "ARGM-PRP":  # a pledge not to do it for that end promises nothing else
            return False
        return first.form in ("to", "for", "with", "alone") or focus.text.startswith("in order")
    # A place or a recipient restricts an event that has its object, but without one it is what the verb is about.
    whole = any(part.is_noun_phrase and part.is_argument and part is not focus for part in clause.rest)
    whole = (whole or clause.is_passive) and clause.lemma not in _LEANING and not has_tag(focus.tokens, FINITE)
    if focus.label == "ARGM-LOC":
        return whole and first.tag in PREPOSITIONS and not any(needs_negation(part.tokens) for part in clause.rest)
    return whole and focus.label in ("ARG2", "ARGM-GOL") and first.form in ("to", "for") and clause.lemma in _TRANSFERS
