"""The roles of negated verbs, from an AllenNLP archive."""

from collections.abc import Sequence
from pathlib import Path

from negfocus.model.config import FORMAT_1
from negfocus.model.inputs import by_length
from negfocus.model.labels import WordRole
from negfocus.paper.allennlp.archive import bert_overrides, read_config
from negfocus.paper.allennlp.process import Process
from negfocus.text.cues import find_cues
from negfocus.text.words import Word

_BATCH_WORDS = 1000
_RENAMED = {"ARGM-PNC": "ARGM-PRP", "ARGA": "ARG0"}  # older PropBank's purpose and causer


class Srl:
    """A `RoleLabeller`. Loading an archive unpickles its weights, so it must be a trusted one."""

    def __init__(self, archive: Path, name: str, threads: int = 1) -> None:
        overrides = bert_overrides(read_config(archive, name), name)
        self._process = Process(name, "srl", threads, archive=str(archive.absolute()), overrides=overrides)

    def __call__(self, frames: Sequence[tuple[Sequence[str], int]]) -> list[list[WordRole]]:
        roles: list[list[WordRole]] = [[] for _ in frames]
        for batch in by_length([len(words) for words, _ in frames], _BATCH_WORDS):
            answers = self._process.call("tag", frames=[(list(frames[i][0]), frames[i][1]) for i in batch])
            for i, tags in zip(batch, answers, strict=True):
                roles[i] = to_roles(tags, *frames[i])
        return roles


def to_roles(tags: Sequence[str], forms: Sequence[str], verb: int) -> list[WordRole]:
    """BIO tags as the roles that they name. None holds the verb, is only a cue, or has punctuation at an end."""
    spans: list[tuple[str, list[int]]] = []
    for i, tag in enumerate(tags):
        if tag == "O" or i == verb:
            continue
        if not (spans and tag == f"I-{spans[-1][0]}" and spans[-1][1][-1] == i - 1):
            spans.append((tag[2:], []))
        spans[-1][1].append(i)
    words = [Word(form, 0, 0) for form in forms]
    cues = {i for cue in find_cues(words) for i in cue.words}
    roles = []
    for name, places in spans:
        label, kept = _RENAMED.get(name, name), [i for i in places if not words[i].is_punctuation]
        # "Neither" may be a whole argument, but "never" or the end of "no longer" is no modifier of its own.
        if label in FORMAT_1.roles and kept and not (label.startswith("ARGM") and cues.issuperset(kept)):
            roles.append((label, range(kept[0], kept[-1] + 1)))
    return roles
