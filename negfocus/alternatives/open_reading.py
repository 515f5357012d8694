"""The paper's template: the clause affirmed, with the focus left open in brackets. The text does not imply it."""

from negfocus.alternatives.edits import DELETE, KEEP, Edit, apply_edits
from negfocus.alternatives.phrases import (
    FINITE,
    PREPOSITIONS,
    Phrase,
    names_person,
    read_tokens,
    spell,
    uncapitalised,
    unquoted,
)
from negfocus.alternatives.verbs import AUXILIARIES
from negfocus.model.analysis import Analysis
from negfocus.model.context import ContextWord
from negfocus.model.labels import VERB
from negfocus.text.passages import OWN

_GAPS = {
    "ARGM-TMP": "at some time",
    "ARGM-LOC": "somewhere",
    "ARGM-DIR": "somewhere",
    "ARGM-MNR": "in some way",
    "ARGM-PRD": "in some state",
    "ARGM-CAU": "for some reason",
    "ARGM-PRP": "for some purpose",
    "ARGM-EXT": "to some extent",
    "ARGM-ADV": "in some circumstances",
}
_DO_SUPPORT = {"do": KEEP, "does": "VBZ", "did": "VBD"}
_STRANDED = frozenset({"ever", "yet", "either", "even", "anymore"})
_TOTAL = frozenset({"nobody", "nothing", "none", "nowhere", "no-one", "no one"})


def open_reading(analysis: Analysis) -> str | None:
    if analysis.focus.label == VERB:
        return None
    tokens, cue, focus = read_tokens(analysis), analysis.cue.words, analysis.focus.words
    denied = unquoted(tokens[focus.start : focus.stop])
    if not denied:
        return None
    edits = _affirmed(analysis, tokens)
    for i, token in enumerate(tokens):
        if token.form.removeprefix("any") in ("", "thing", "one", "body", "where") and edits[i].action == KEEP:
            edits[i] = Edit(DELETE, token.form.replace("any", "some"))
    edits[focus.start : focus.stop] = [Edit()] * len(focus)
    finite = next((i for i, token in enumerate(tokens) if i >= focus.stop and edits[i].action != DELETE), 0)
    if 0 < finite <= analysis.verb and analysis.focus.label[3:].isdigit():
        if (form := tokens[finite].form) == "were":  # "someone" takes a singular verb
            edits[finite] = Edit(DELETE, "was")
        elif edits[finite].action == KEEP and (tokens[finite].tag in ("VBP", "VB") or form in ("are", "have")):
            edits[finite] = Edit("VBZ")
    total = " ".join(token.form for token in denied) in _TOTAL  # which leaves nothing open
    edits[focus.start] = Edit(DELETE, f"[{spell([denied])[:-1].lower()}]" if total else _gap(analysis, denied))
    clause = apply_edits(analysis.passage, [ContextWord(OWN, word) for word in analysis.words], edits)
    if not clause or total:
        return clause
    but = (
        ", but "
        if cue.start in focus
        else ", but no longer "
        if len(cue) == 2 and analysis.cue.kind == "verbal"
        else ", but not "
    )
    excluded = "".join(" " * token.spaced + token.text for token in uncapitalised(denied)).strip()
    text = f"{clause.removesuffix('.')}{but}{excluded.removesuffix('.')}."
    return text.upper() if analysis.sentence.isupper() else text


def _affirmed(analysis: Analysis, tokens: Phrase) -> list[Edit]:
    verb, cue = analysis.verb, analysis.cue.words
    roles = {i: label for label, span in analysis.roles for i in span}
    linking = {i for i, label in roles.items() if label == "ARGM-DIS" or label.startswith("R-")}
    kept = ({verb, *roles, *analysis.scope} - linking) - set(cue)
    kept -= {
        i for i in kept if tokens[i].form == '"' or (tokens[i].form in _STRANDED and i not in analysis.focus.words)
    }
    actions = dict.fromkeys(kept, KEEP)
    group = [i for i in sorted(kept) if i == verb or (i < verb and i not in roles and tokens[i].form in AUXILIARIES)]
    if len(group) > 1 and tokens[group[0]].form in _DO_SUPPORT:
        actions[verb] = _DO_SUPPORT[tokens[group[0]].form]
        del actions[group[0]]
    elif analysis.cue.kind == "lexical" and group and tokens[group[0]].tag in ("VB", "VBG"):
        actions[group[0]] = {"VBZ": "VBZ", "VBP": "VB"}.get(tokens[cue.start].tag, "VBD")  # the tense of "refused to"
        actions = {i: one for i, one in actions.items() if i in roles or i >= group[0]}
    return [Edit(actions.get(i, DELETE)) for i in range(len(tokens))]


def _gap(analysis: Analysis, denied: Phrase) -> str:
    if analysis.focus.label in _GAPS:
        return f"[{_GAPS[analysis.focus.label]}]"
    governed = len(denied) > 1 and denied[0].tag in PREPOSITIONS and denied[0].form not in ("that", "if", "whether")
    if governed and denied[1].tag == "VB":
        return "to [do something]"
    agent = analysis.focus.label == "ARG0" or not any(token.tag.startswith("NNP") for token in denied)
    filler = "someone" if agent and names_person(denied) and not any(t.tag in FINITE for t in denied) else "something"
    return f"{denied[0].form} " * governed + f"[{filler}]"
