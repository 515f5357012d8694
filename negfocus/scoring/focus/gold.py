"""Labelled foci in PB-FOC's terms, whichever format they came in."""

import re
from collections import Counter
from dataclasses import dataclass

from negfocus.corpora import pbfoc
from negfocus.corpora.examples import Example, Frame
from negfocus.corpora.formats import Format, read_corpus
from negfocus.corpora.instances import focus_of, instances_of, positions
from negfocus.corpora.lines import read_records
from negfocus.errors import NegfocusError
from negfocus.model.instance import Instance
from negfocus.model.labels import VERB
from negfocus.spans import Span

NO_ROLE = "none"


@dataclass(frozen=True, slots=True)
class Case:
    """One negated verb with a labelled focus. Here a focus is the words that PB-FOC marks: the cue for the verb."""

    instance: Instance
    verb: int
    focus: frozenset[int]
    block: int  # its sentence among `Gold.blocks`
    example: Example
    frame: Frame
    spans: list[Span]

    def role_of(self, focus: frozenset[int]) -> str:
        """The role that holds most of these words. The pieces of an argument and its relative pronoun are one."""
        parts = [(VERB, (self.verb, *self.instance.cue)), *self.instance.roles]
        shares = Counter(plain_role(label) for label, words in parts for word in words if word in focus)
        return shares.most_common(1)[0][0] if shares else NO_ROLE

    @property
    def roles(self) -> set[str]:
        return {VERB, *(plain_role(label) for label, _ in self.instance.roles)}


@dataclass(frozen=True, slots=True)
class Gold:
    examples: list[Example]
    cases: list[Case]
    blocks: list[pbfoc.Rows]  # every sentence in PB-FOC's columns, context included


def plain_role(label: str) -> str:
    return re.sub("^[CR]-", "", label)


def to_marks(instance: Instance, focus: frozenset[int]) -> frozenset[int]:
    return frozenset(instance.cue) if focus == {instance.verb} and instance.cue else focus


def recognise(path: str) -> Format:
    first = next((line.lstrip() for _, line in read_records(path)), "{")
    if not first.startswith("{") and not re.match(r"\[\s*(\{|$)", first):  # the second is Label Studio's
        return "pb-foc"
    return "propbank" if re.search(r'(?<!\\)"xpos"\s*:', first) and '"negations"' not in first else "labels"


def read_gold(path: str, format: Format) -> Gold:
    gold = Gold([], [], [])
    if format == "pb-foc":
        for sentence in pbfoc.read_sentences(path):
            if sentence.example:
                _add(gold, sentence.example, own_rows=True)
            gold.blocks.append(sentence.rows)
    else:
        for example in read_corpus(format, path):
            _add(gold, example, own_rows=False)
    if not gold.examples:
        raise NegfocusError(f"{path} holds no labelled sentence in the {format} format. Name its format with --format.")
    return gold


def _add(gold: Gold, example: Example, own_rows: bool) -> None:
    gold.examples.append(example)
    for instance, frame, spans in instances_of(example):
        focus = positions(frame.focus_words, spans) or to_marks(instance, focus_of(instance, frame, spans))
        if focus and instance.verb is not None:
            block = len(gold.blocks) + (not own_rows)
            gold.cases.append(Case(instance, instance.verb, focus, block, example, frame, spans))
            gold.blocks.extend(() if own_rows else pbfoc.to_rows(instance))
