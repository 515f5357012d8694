"""The scope detector and the focus network, and what each reads of a negation."""

from collections.abc import Collection, Mapping

from negfocus.model.config import FORMAT_1
from negfocus.model.inputs import Floats
from negfocus.model.instance import Instance
from negfocus.model.labels import VERB
from negfocus.paper.batches import Row
from negfocus.paper.settings import Design
from negfocus.paper.tagger import Tagger
from negfocus.paper.vectors import Sentence

_CUE = "ARGM-NEG"
_LABELS = {label: number for number, label in enumerate(("none", "other", VERB, _CUE, *FORMAT_1.roles))}


def scope_detector(design: Design, width: int) -> Tagger:
    return Tagger(width, {"cue": (2, design.sizes.cue_embedding)}, design.sizes.scope)


def focus_network(design: Design, width: int) -> Tagger:
    sizes = design.sizes
    marks = {"verb": (2, sizes.verb_embedding), "role": (len(_LABELS), sizes.role_embedding)}
    marks |= {"scope": (2, sizes.scope_embedding)} if design.reads_scope else {}
    return Tagger(width, marks, sizes.focus, sizes.context if design.reads_context else None)


def scope_row(instance: Instance, vectors: Mapping[Sentence, Floats]) -> Row:
    return Row(vectors[instance.words], {"cue": _flags(instance, instance.cue)})


def focus_row(instance: Instance, scope: Collection[int], design: Design, vectors: Mapping[Sentence, Floats]) -> Row:
    verb = () if instance.verb is None else (instance.verb,)
    spans = (*instance.roles, (_CUE, instance.cue), (VERB, verb))
    labels = {word: _LABELS.get(label, _LABELS["other"]) for label, words in spans for word in words}
    roles = [labels.get(word, _LABELS["none"]) for word in range(len(instance.words))]
    marks = {"verb": _flags(instance, verb), "role": roles, "scope": _flags(instance, scope)}
    return Row(vectors[instance.words], marks, tuple(vectors[side] for side in sides(instance, design)))


def sides(instance: Instance, design: Design) -> tuple[Sentence, ...]:
    return (instance.previous, instance.next) if design.reads_context else ()


def as_tagged(focus: frozenset[int], instance: Instance) -> frozenset[int]:
    """As in PB-FOC, the network tags the cue when the verb is the focus."""
    return frozenset(instance.cue) if instance.cue and focus == {instance.verb} else focus


def as_focus(tagged: frozenset[int], instance: Instance) -> frozenset[int]:
    is_cue = instance.cue and tagged == set(instance.cue)
    return frozenset({instance.verb}) if is_cue and instance.verb is not None else tagged


def _flags(instance: Instance, words: Collection[int]) -> list[int]:
    return [int(word in words) for word in range(len(instance.words))]
