"""A verb's class: the WordNet lexicographer file of its commonest sense.

To rebuild the list from WordNet 3.0: `python -m negfocus.scoring.focus.verb_classes /usr/share/wordnet`.
"""

import sys
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from negfocus.alternatives.verbs import MODALS, lemma_of
from negfocus.text.words import split_words

LIST = Path(__file__).parent / "data" / "verb-classes.txt"
_FIRST_FILE = 29
_FILES = (
    "body change cognition communication competition consumption contact creation emotion motion perception "
    "possession social stative weather"
).split()
_BEFORE_BARE = MODALS | {"do", "does", "did", "to"}


def verb_class(words: Sequence[str], verb: int) -> str:
    # The words before it tell "did not found" from "was not found".
    *before, form = [word.form.lower() for word in split_words(" ".join(words[max(verb - 2, 0) : verb + 1]))] or [""]
    lemma = lemma_of(form, bare=not _BEFORE_BARE.isdisjoint(before))
    return _classes().get(lemma) or _classes().get(lemma.rpartition("-")[2], "unknown")


@cache
def _classes() -> dict[str, str]:
    rows = (line.split() for line in LIST.read_text("utf-8").splitlines() if not line.startswith("#"))
    return {verb: name for name, *verbs in rows for verb in verbs}


def build_list(wordnet: Path) -> str:
    """WordNet's notice, then a line for each class with its verbs of one word."""
    data, index = ((wordnet / name).read_text("utf-8").splitlines() for name in ("data.verb", "index.verb"))
    notice = [f"# {line.strip().partition(' ')[2]}".rstrip() for line in data if line.startswith(" ")]
    files = dict(line.split()[:2] for line in data if not line.startswith(" "))
    classes = defaultdict(list)
    for verb, _, senses, *rest in (line.split() for line in index if not line.startswith(" ")):
        if "_" not in verb:
            classes[_FILES[int(files[rest[-int(senses)]]) - _FIRST_FILE]].append(verb)
    return "\n".join([*notice, *(" ".join([name, *classes[name]]) for name in _FILES)]) + "\n"


if __name__ == "__main__":
    LIST.write_text(build_list(Path(sys.argv[1])), "utf-8")
