"""A large model's analyses of unlabelled articles, as labels for a small one to learn from."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from negfocus.alternatives.edits import apply_edits, likeliest_edits
from negfocus.annotator import Annotator
from negfocus.corpora.standoff import Anchor, Pair, Source
from negfocus.model.analysis import Analysis, Pointed
from negfocus.model.confidence import Calibration, Evidence
from negfocus.model.context import context_words
from negfocus.rows import scope_runs
from negfocus.spans import Span
from negfocus.text.cues import find_cues, may_negate
from negfocus.text.words import split_words

_AT_ONCE = 8192  # sentences
_LONGEST = 80  # words
_FEWEST_ODDS, _LEAST_SURE = 0.1, 0.1  # of there being an alternative, and of its edits, for it to be written down


def label_articles(teacher: Annotator, articles: Mapping[str, str]) -> Iterator[dict[str, Any]]:
    """A line of the label format, without text, for each sentence with a possible cue."""
    sentences = _sentences(teacher, articles)
    while chunk := list(islice(sentences, _AT_ONCE)):
        found = teacher.analyse([anchor.passage for _, anchor in chunk])
        for (line, anchor), analyses in zip(chunk, found, strict=True):
            yield line | {"negations": [_label(analysis, anchor) for analysis in analyses]}


def _sentences(teacher: Annotator, articles: Mapping[str, str]) -> Iterator[tuple[dict[str, Any], Anchor]]:
    kinds = teacher.parser.config.cue_kinds
    for doc, text in articles.items():
        source = Source(text)
        for span, sentence in zip(source.article.spans, source.article.sentences, strict=True):
            if (
                may_negate(sentence, kinds)
                and len(words := split_words(sentence)) <= _LONGEST
                and find_cues(words, kinds)
            ):
                line = {"doc": doc, "key": source.key(span), "cues": "all" if len(kinds) > 1 else "verbal"}
                yield line, Anchor(source, span)


def _label(analysis: Analysis, anchor: Anchor) -> dict[str, Any]:
    def pair(words: range) -> Pair:
        span = Span(analysis.words[words[0]].start, analysis.words[words[-1]].end)
        return anchor.pair(span.shifted(anchor.sentence.start))

    def pointed(found: Pointed) -> Pair | None:
        sentence = anchor.spans[found.mention.place]
        return anchor.pair(found.mention.span.shifted(sentence.start)) if sentence and found.is_reported else None

    stretches = [range(analysis.verb, analysis.verb + 1), *(words for _, words in analysis.roles)]
    scores = analysis.evidence.scores if analysis.evidence else (0.0,)
    choices = Calibration(temperature=2).confidences(
        Evidence(scores, (1.0,) * len(scores), 1.0)
    )  # a teacher is too sure
    odds = dict(zip((choice.words for choice in analysis.foci), choices, strict=False))
    focus = stretches.index(analysis.focus.words)
    label = {
        "cue": pair(analysis.cue.words),
        "cue_kind": analysis.cue.kind,
        "verb": pair(stretches[0]),
        "roles": [{"label": name, "span": pair(words)} for name, words in analysis.roles],
        "scope": [pair(words) for words in scope_runs(analysis)],
        "mood": analysis.mood,
        "focus": focus - 1 if focus else None,
        "focus_odds": [round(odds.get(words, 0), 2) for words in stretches],
    }
    if analysis.speaker and analysis.instead:
        label |= {"speaker": pointed(analysis.speaker), "instead": pointed(analysis.instead)}
    return label | _alternative(analysis, anchor)


def _alternative(analysis: Analysis, anchor: Anchor) -> dict[str, Any]:
    """An alternative that the teacher cannot word is as good as none to the student."""
    if not (rewrite := analysis.rewrite):
        return {}
    odds, (edits, sureness) = round(1 - float(rewrite.kinds[0]), 2), likeliest_edits(rewrite)
    if odds >= _FEWEST_ODDS and sureness >= _LEAST_SURE:
        words = context_words(analysis.passage, analysis.words, rewrite.config)
        if text := apply_edits(analysis.passage, words, edits):
            kind = rewrite.config.kinds[1 + rewrite.kinds[1:].argmax()]
            return {"alternative": {"text": anchor.pieces(text), "kind": kind}, "alternative_odds": odds}
    return {"alternative": None}
