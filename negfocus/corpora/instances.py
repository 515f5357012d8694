"""An example's negations in word positions, as the shared tasks pose them."""

from collections.abc import Iterable, Sequence

from negfocus.corpora.examples import Example, Frame
from negfocus.model.instance import Instance
from negfocus.model.labels import WordRole
from negfocus.spans import Span
from negfocus.text.words import split_words


def instances_of(example: Example) -> list[tuple[Instance, Frame, list[Span]]]:
    """Each frame with a verbal cue as an instance, with the span of each of its words."""
    negated = [frame for frame in example.frames if (frame.cue or frame.focus_words) and frame.cue_kind == "verbal"]
    if not negated:
        return []
    spans = list(example.tokens) or [word.span for word in split_words(example.text)]
    words = tuple(span.of(example.text) for span in spans)
    previous, following = (
        tuple(text.split() if example.tokens else (word.span.of(text) for word in split_words(text)))
        for text in (example.previous, example.next)
    )
    instances = []
    for frame in negated:
        if verbs := positions([frame.verb], spans):
            cue = positions(frame.cue_words or filter(None, [frame.cue]), spans)
            verb = None if frame.cue_words else min(verbs)
            roles = _roles(frame, spans, {min(verbs), *cue})
            instances.append((Instance(words, tuple(sorted(cue)), verb, roles, previous, following), frame, spans))
    return instances


def positions(marked: Iterable[Span], spans: Sequence[Span]) -> frozenset[int]:
    """The words that any of `marked` touches."""
    return frozenset(i for one in marked for i, span in enumerate(spans) if span.overlaps(one))


def focus_of(instance: Instance, frame: Frame, spans: Sequence[Span]) -> frozenset[int]:
    """The labelled focus as `Model.foci` should give it: its words, the verb alone for the verb, or none."""
    if frame.focus_words:
        words = positions(frame.focus_words, spans)
        is_verb = words == frozenset(instance.cue)
    else:
        words, is_verb = positions(filter(None, [frame.focus]), spans), frame.focus == frame.verb
    return frozenset({instance.verb}) if is_verb and instance.verb is not None else words


def _roles(frame: Frame, spans: Sequence[Span], taken: set[int]) -> tuple[WordRole, ...]:
    """A word that two spans share, as they may a hyphenated one, goes to the first. A cue inside a role cuts it."""
    roles: list[WordRole] = []
    for role in sorted(frame.roles or (), key=lambda role: role.span):
        own = positions([role.span], spans) - taken
        taken |= own
        for i in sorted(own):
            start = roles.pop()[1].start if i - 1 in own else i
            roles.append((role.label, range(start, i + 1)))
    return tuple(roles)
