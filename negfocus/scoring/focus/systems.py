"""A system's foci, from a model or from a file in PB-FOC's format."""

from collections.abc import Sequence
from dataclasses import dataclass

from negfocus.annotator import Annotator
from negfocus.corpora.instances import positions
from negfocus.corpora.lines import at_line, read_blocks, write_blocks
from negfocus.corpora.pbfoc import FIXED, FOCUS, OUTSIDE, marked_in, with_focus, without_ids
from negfocus.model.labels import VERB
from negfocus.negation import Negation
from negfocus.scoring.aligned import check_aligned
from negfocus.scoring.focus.gold import Case, Gold, to_marks
from negfocus.scoring.negations import Scorer, analyse_examples
from negfocus.spans import Span


@dataclass(frozen=True, slots=True)
class System:
    name: str
    foci: list[frozenset[int]]  # for each case; empty where it predicts nothing
    strays: int = 0  # context sentences in which it marks a focus


def given_roles(model: Annotator, gold: Gold) -> System:
    instances = [case.instance for case in gold.cases]
    return System(model.parser.version, list(map(to_marks, instances, model.system.foci(instances))))


def end_to_end(model: Annotator, gold: Gold) -> tuple[System, Scorer]:
    """The model finds the verbs and the roles itself. A verb that it misses has no prediction."""
    scorer, found = Scorer(), {}
    for example, analyses in analyse_examples(model, gold.examples):
        found[example.text] = model.parser.describe(analyses)
        scorer.add(example, found[example.text])
    return System(model.parser.version, [_focus(case, found[case.example.text]) for case in gold.cases]), scorer


def _focus(case: Case, found: Sequence[Negation]) -> frozenset[int]:
    def lettered(words: frozenset[int]) -> set[int]:
        return {i for i in words if any(map(str.isalnum, case.instance.words[i]))}

    for negation in found:
        cue, verb = Span(negation.cue_start, negation.cue_end), Span(negation.verb_start, negation.verb_end)
        if case.frame.verb.overlaps(verb) and case.frame.cue and case.frame.cue.overlaps(cue):
            words = (
                frozenset(case.instance.cue) if negation.focus_role == VERB else positions(negation.focus, case.spans)
            )
            # The labelled role's own edges, where the two differ only in punctuation.
            roles = (frozenset(role) for _, role in case.instance.roles)
            return next((role for role in roles if lettered(role) == lettered(words)), words)
    return frozenset()


def read_system(path: str, gold: Gold) -> System:
    """Only the last column counts, as for the official scorer, so a file may have no other."""
    blocks = list(read_blocks(path))
    words = [(line, [row[0] if len(row) >= FIXED else "" for row in without_ids(rows)]) for line, rows in blocks]
    check_aligned(path, words, [[row[0] for row in without_ids(rows)] for rows in gold.blocks])
    foci = []
    for case in gold.cases:
        first, rows = blocks[case.block]
        for line, row in enumerate(rows, first):
            if row[-1] not in (FOCUS, OUTSIDE):
                with at_line(path, line):
                    raise ValueError(f"the last column must be {FOCUS} or {OUTSIDE}, not {row[-1]!r}")
        foci.append(marked_in(rows))
    return System(path, foci, sum(bool(marked_in(rows)) for _, rows in blocks) - sum(map(bool, foci)))


def write_system(path: str, system: System, gold: Gold) -> None:
    foci = {case.block: focus for case, focus in zip(gold.cases, system.foci, strict=True)}
    write_blocks(path, (with_focus(rows, foci[i]) if i in foci else rows for i, rows in enumerate(gold.blocks)))
