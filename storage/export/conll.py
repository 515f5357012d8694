"""The columns of the *SEM 2012 shared task, which CD-SCO has too."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from negfocus.corpora.cdsco import Marked, Marks, Sentence, to_blocks
from negfocus.spans import Span
from negfocus.text.words import covered, split_words
from negfocus_storage.export import Row
from negfocus_storage.export.drafts import sentences


def write_conll(rows: Iterable[Row], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for block in to_blocks(map(_sentence, sentences(rows))):
            file.writelines(["\t".join(columns) + "\n" for columns in block] + ["\n"])


def _sentence(rows: Sequence[Row]) -> Sentence:
    text, place = rows[0]["sentence"], [rows[0]["document_key"], str(rows[0]["sentence_start"])]
    words = split_words(text)
    written = [word.span.of(text) for word in words]

    def marks(*spans: tuple[int, int]) -> Marks:
        return {i: written[i] for span in spans for i in covered(words, Span(*span))}

    negations = []
    for row in rows:
        cue = marks((row["cue_start"], row["cue_end"]))
        scope, event = (
            marks(*((s["start"], s["end"]) for s in row["scope"])),
            marks((row["verb_start"], row["verb_end"])),
        )
        negations.append(Marked(cue, *({i: part[i] for i in part if i not in cue} for part in (scope, event))))
    # The scorer knows punctuation by a tag without letters, and the dataset keeps no tags, so a mark is its own.
    tags = ["_" if re.search(r"\w", word) else word for word in written]
    return Sentence(0, [[*place, str(i), word, "_", tags[i], "_"] for i, word in enumerate(written)], negations)
