"""An example's character spans as the word positions that the network is trained on."""

from dataclasses import dataclass, replace

import numpy as np

from negfocus.corpora.examples import Example, Frame
from negfocus.model.config import Config
from negfocus.model.context import START, context_rows, context_words
from negfocus.model.inputs import Ints, PieceTokenizer
from negfocus.model.labels import WordRole, focus_candidates, roles_to_tags
from negfocus.spans import Span
from negfocus.text.cues import find_cues
from negfocus.text.words import Word, covered, split_words
from negfocus.training.context_targets import UNLABELLED, ContextTarget, to_context_target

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
    focus: list[float]  # each candidate's probability; all 0 where nothing is labelled
    context: ContextTarget | None = None


@dataclass(frozen=True, slots=True)
class Target:
    words: list[Word]
    size: int  # in pieces
    convention: int
    frames: list[FrameTarget]
    verbs_of_cues: dict[int, list[int]]
    tags: list[int]
    heads: list[int]
    relations: list[int]
    context: Ints | None  # (words, 3), as the context head reads the passage


def to_target(example: Example, config: Config, tokenizer: PieceTokenizer) -> Target:
    words = split_words(example.text)
    known = [frame for frame in example.frames if frame.cue_kind in config.cue_kinds and covered(words, frame.verb)]
    frames, context = [_frame(frame, words, config) for frame in known], None
    if config.context and words and any(frame.mentions or frame.alternative_odds is not None for frame in known):
        context = np.array(context_rows(example.passage, words, config.context, tokenizer), dtype=np.int64)[:, :START]
        around = context_words(example.passage, words, config.context)
        frames = [
            replace(target, context=to_context_target(frame, around, config.context))
            for frame, target in zip(known, frames, strict=True)
        ]
    verbs_of_cues = {
        start: [frame.verb for frame in frames if start in frame.cue]
        for start in (cue.words.start for cue in find_cues(words, config.cue_kinds))
        if any(words[start].span.overlaps(settled) for settled in example.settled_cues)
    }
    tags, heads, relations = ([UNLABELLED] * len(words) for _ in range(3))
    position = {word.start: i for i, word in enumerate(words)}
    for syntax in example.syntax:
        if (i := position.get(syntax.word.start)) is None:
            continue
        tag = syntax.tag if any(map(str.isalnum, words[i].form)) or syntax.tag in ("$", "POS", "CC") else "PUNCT"
        tags[i] = _number(tag, config.parts_of_speech)
        if syntax.head and syntax.relation and syntax.head.start in position:
            heads[i], relations[i] = position[syntax.head.start], _number(syntax.relation.split(":")[0], RELATIONS)
    convention = config.conventions.index(example.convention)
    return Target(words, tokenizer.size(words), convention, frames, verbs_of_cues, tags, heads, relations, context)


def _number(label: str, labels: tuple[str, ...]) -> int:
    return labels.index(label) if label in labels else 0


def _range(words: list[Word], span: Span | None) -> range:
    inside = covered(words, span) if span else []
    return range(inside[0], inside[-1] + 1) if inside else range(0)


def _trimmed(words: list[Word], span: Span | None) -> range:
    """Corpora differ on the commas and quotes at a role's edge, so none is learned."""
    inside = [i for i in _range(words, span) if not words[i].is_punctuation]
    return range(inside[0], inside[-1] + 1) if inside else range(0)


def _frame(frame: Frame, words: list[Word], config: Config) -> FrameTarget:
    verb = _range(words, frame.verb).start
    roles = [(role.label, _trimmed(words, role.span)) for role in frame.roles or () if role.label in config.roles]
    roles = _disjoint(roles, verb)
    candidates = focus_candidates(verb, roles)
    odds = {
        range(verb, verb + 1) if span == frame.verb else _trimmed(words, span): probability
        for span, probability in frame.focus_odds or [(frame.focus, 1.0)]
    }
    in_scope = {i for span in frame.scope or () for i in _range(words, span)}
    return FrameTarget(
        verb=verb,
        cue=[i for span in frame.cue_words or (frame.cue,) for i in _range(words, span)],
        role_tags=None if frame.roles is None else roles_to_tags(roles, len(words), config.roles),
        scope_tags=None if frame.scope is None else [int(i in in_scope) for i in range(len(words))],
        mood=config.moods.index(frame.mood) if frame.mood else UNLABELLED,
        candidates=candidates,
        focus=[odds.get(span, 0.0) for _, span in candidates],
    )


def _disjoint(roles: list[WordRole], verb: int) -> list[WordRole]:
    """Two spans that share a word, as the halves of a hyphenated one do, cannot both be tagged."""
    taken, kept = {verb}, []
    for label, words in roles:
        if words and taken.isdisjoint(words):
            taken.update(words)
            kept.append((label, words))
    return kept
