"""Joins PropBank's frames for the English Web Treebank, which come without words, to Universal Dependencies' words."""

import tarfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from negfocus.corpora.brackets import read_brackets

SPLITS = ("train", "dev", "test")
_SENTENCE, _ROLESET, _ROLES = 1, 7, 8  # a skeleton's columns
Rows = list[list[str]]


def join_ewt(treebank: Path, propbank: Path) -> dict[str, list[dict[str, Any]]]:
    """Each split's sentences, from the two repositories' archives. Those whose token counts differ are left out."""
    trees = _members(treebank, "/not-to-release/")
    skeletons = {
        f"{path.parts[0]}/{path.stem}.conllu": text
        for name, text in _members(propbank, "/data/google/ewt/").items()
        if (path := PurePosixPath(name)).suffix == ".gold_skel"
    }
    return {
        split: [
            sentence
            for name in trees[f"file-lists/files.{split}"].split()
            if name in skeletons
            for sentence in _document(name, trees[f"sources/{name}"], skeletons[name])
        ]
        for split in SPLITS
    }


def _members(archive: Path, under: str) -> dict[str, str]:
    with tarfile.open(archive) as tar:
        return {
            member.name.partition(under)[2]: file.read().decode()
            for member in tar
            if under in member.name
            and (member.name.endswith((".conllu", ".gold_skel")) or "/file-lists/files." in member.name)
            and (file := tar.extractfile(member))
        }


def _blocks(text: str, separator: str | None) -> list[Rows]:
    blocks = ([line.split(separator) for line in block.split("\n") if line.strip()] for block in text.split("\n\n"))
    return [rows for block in blocks if (rows := [row for row in block if not row[0].startswith("#")])]


def _document(name: str, tree: str, skeleton: str) -> Iterator[dict[str, Any]]:
    genre, stem = name.removesuffix(".xml.conllu").split("/")
    sentences = dict(enumerate(_blocks(tree, "\t")))
    for rows in _blocks(skeleton, None):
        number = int(rows[0][_SENTENCE])  # a skeleton may skip a sentence
        tokens = sentences.get(number, [])
        words = [token for token in tokens if token[0].isdigit()]  # not ranges (3-4) or empty nodes (8.1)
        if len(words) == len(rows):
            yield {
                "doc": f"{genre}-{stem}",
                "sent": number,
                "genre": genre,
                "words": [word[1] for word in words],
                "xpos": [word[4] for word in words],
                "lemmas": [word[2] for word in words],
                "heads": [int(word[6]) for word in words],
                "deprels": [word[7] for word in words],
                "frames": list(_frames(rows)),
            }


def _frames(rows: Rows) -> Iterator[dict[str, Any]]:
    predicates = [position for position, row in enumerate(rows) if row[_ROLESET] != "-"]
    for column, predicate in enumerate(predicates, _ROLES):
        spans = read_brackets(row[column] for row in rows)
        arguments = [{"label": label, "start": a, "end": b} for label, a, b in spans if label not in ("V", "C-V")]
        yield {"predicate": predicate, "roleset": rows[predicate][_ROLESET], "args": arguments}
