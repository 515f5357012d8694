"""An example's character spans as the word positions that the network is trained on."""

from dataclasses import dataclass

from negfocus.model.inputs import focus_candidates
from negfocus.model.labels import MOODS, PARTS_OF_SPEECH, ROLES, WordRole, roles_to_tags
from negfocus.spans import Span
from negfocus.text.cues import find_cues
from negfocus.text.words import Word, covered, split_words
from negfocus.training.examples import Example, Frame

UNLABELLED = -100  # what torch's cross entropy ignores
RELATIONS = tuple(
    "dep acl advcl advmod amod appos aux case cc ccomp compound conj cop csubj det discourse expl fixed flat iobj "
    "mark nmod nsubj nummod obj obl parataxis punct root vocative xcomp".split()
)


@dataclass(frozen=True, slots=True)
class FrameTarget:
    verb: int
    cue: list[int]
    role_tags: list[int] | None
    scope_tags: list[int] | None
    mood: int
    candidates: list[WordRole]
    focus: int


@dataclass(frozen=True, slots=True)
class Target:
    words: list[Word]
    convention: str
    frames: list[FrameTarget]
    verbs_of_cues: dict[int, list[int]]
    tags: list[int]
    heads: list[int]
    relations: list[int]


def to_target(example: Example) -> Target:
    words = split_words(example.text)
    frames = [_frame(frame, words) for frame in example.frames if covered(words, frame.verb)]
    verbs_of_cues = {
        cue.start: [frame.verb for frame in frames if cue.start in frame.cue]
        for cue in find_cues(words)
        if any(words[cue.start].span.overlaps(settled) for settled in example.settled_cues)
    }
    tags, heads, relations = ([UNLABELLED] * len(words) for _ in range(3))
    position = {word.start: i for i, word in enumerate(words)}
    for syntax in example.syntax:
        if (i := position.get(syntax.word.start)) is None:
            continue
        tag = syntax.tag if any(map(str.isalnum, words[i].form)) or syntax.tag in ("$", "POS", "CC") else "PUNCT"
        tags[i] = _number(tag, PARTS_OF_SPEECH)
        if syntax.head and syntax.relation and syntax.head.start in position:
            heads[i], relations[i] = position[syntax.head.start], _number(syntax.relation.split(":")[0], RELATIONS)
    return Target(words, example.convention, frames, verbs_of_cues, tags, heads, relations)


def _number(label: str, labels: tuple[str, ...]) -> int:
    return labels.index(label) if label in labels else 0


def _range(words: list[Word], span: Span | None) -> range:
    inside = covered(words, span) if span else []
    return range(inside[0], inside[-1] + 1) if inside else range(0)


def _trimmed(words: list[Word], span: Span | None) -> range:
    """Corpora differ on the commas and quotes at a role's edge, so none is learned."""
    inside = [i for i in _range(words, span) if not words[i].is_punctuation]
    return range(inside[0], inside[-1] + 1) if inside else range(0)


def _frame(frame: Frame, words: list[Word]) -> FrameTarget:
    verb = _range(words, frame.verb).start
    roles = [(role.label, _trimmed(words, role.span)) for role in frame.roles or () if role.label in ROLES]
    roles = _disjoint(roles, verb)
    candidates = focus_candidates(verb, roles)
    chosen = range(verb, verb + 1) if frame.focus == frame.verb else _trimmed(words, frame.focus)
    in_scope = {i for span in frame.scope or () for i in _range(words, span)}
    return FrameTarget(
        verb=verb,
        cue=[i for span in frame.cue_words or (frame.cue,) for i in _range(words, span)],
        role_tags=None if frame.roles is None else roles_to_tags(roles, len(words)),
        scope_tags=None if frame.scope is None else [int(i in in_scope) for i in range(len(words))],
        mood=MOODS.index(frame.mood) if frame.mood else UNLABELLED,
        candidates=candidates,
        focus=next((i for i, (_, span) in enumerate(candidates) if span == chosen), UNLABELLED),
    )


def _disjoint(roles: list[WordRole], verb: int) -> list[WordRole]:
    """Two spans that share a word, as the halves of a hyphenated one do, cannot both be tagged."""
    taken, kept = {verb}, []
    for label, words in roles:
        if words and taken.isdisjoint(words):
            taken.update(words)
            kept.append((label, words))
    return kept
