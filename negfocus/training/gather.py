"""Reads and checks everything that a recipe trains on, before any training starts."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import fsspec

from negfocus.corpora import PACKAGED
from negfocus.corpora.examples import Example
from negfocus.corpora.formats import Format, read_corpus
from negfocus.errors import NegfocusError
from negfocus.training.recipe import BaseRecipe, Corpus

_HELD_OUT_IN = 5  # one in this many of the user's sentences
_FEWEST_TO_SPLIT = 50


@dataclass(slots=True)
class Data:
    corpora: dict[str, list[Example]] = field(default_factory=dict)
    own: list[Example] = field(default_factory=list)  # the user's labels to train on
    held_out: list[Example] = field(default_factory=list)
    calibration: list[Example] = field(default_factory=list)
    hashes: dict[str, str] = field(default_factory=dict)  # by file
    absent: list[str] = field(default_factory=list)  # optional corpora that were not found
    files: dict[str, str] = field(default_factory=dict)  # the places of the recipe's `files`
    shortfall: str | None = None  # why `held_out` cannot decide a promotion


def gather(recipe: BaseRecipe, folder: str, own: Sequence[tuple[Format, str]]) -> Data:
    data = Data()
    for format, path in own:
        examples = list(read_corpus(format, path))
        if not examples:
            raise NegfocusError(f"{path} holds no labelled sentence in the {format} format.")
        data.own += examples
        data.hashes[path] = _sha256(path)
    _add_files(data, recipe, folder)
    for name, corpus in recipe.corpora.items():
        if name not in recipe.replaced_by([format for format, _ in own]):
            _add_corpus(data, name, corpus, folder)

    def examples_of(names: Sequence[str], synthetic: bool = False) -> list[Example]:
        chosen = (name for name in names if recipe.corpora[name].synthetic == synthetic)
        return [example for name in chosen for example in data.corpora.get(name, ())]

    data.held_out, calibration = examples_of(recipe.held_out), examples_of(recipe.calibration)
    if _negations(calibration) >= recipe.fewest_real:
        copies = [name for name in recipe.calibration for _ in range(math.ceil(recipe.corpora[name].weight))]
        data.calibration = examples_of(copies)
    # A few corrections are all trained on. Of more, a part chosen by its text is kept for the comparison.
    if len(data.own) >= _FEWEST_TO_SPLIT and recipe.holds_out_own:
        data.held_out += [example for example in data.own if example.convention == "news" and _is_held_out(example)]
    if (count := _negations(data.held_out)) < recipe.fewest_real:
        data.held_out += examples_of(recipe.held_out, synthetic=True)
        data.shortfall = (
            f"only {count} negations of real text are held out, and a fair comparison needs {recipe.fewest_real}. "
            "Run `negfocus data fetch`, or name its folder with --data"
        )
    unseen = {example.text for example in (*data.held_out, *calibration)}
    for name in data.corpora.keys() & recipe.trained:  # two articles may share a sentence
        data.corpora[name] = [example for example in data.corpora[name] if example.text not in unseen]
    had_own, data.own = bool(data.own), [example for example in data.own if example.text not in unseen]
    if had_own and not data.own:
        raise NegfocusError("Every sentence of your labels is in the held-out data, so none is left to train on.")
    if not _negations(data.held_out):
        raise NegfocusError("The recipe holds out no labelled negations, so a candidate could not be judged.")
    if not data.own and not any(data.corpora.get(name) for name in recipe.trained):
        raise NegfocusError("There is nothing to train on. Give --labels, or a recipe with corpora.")
    return data


def read_verdicts(recipe: BaseRecipe, folder: str) -> dict[str, tuple[Corpus, list[Example]]]:
    data = Data()
    for name in recipe.verdicts:
        _add_corpus(data, name, recipe.corpora[name], folder)
    return {name: (recipe.corpora[name], examples) for name, examples in data.corpora.items()}


def _add_corpus(data: Data, name: str, corpus: Corpus, folder: str) -> None:
    paths = {file: _place(file, folder) for file in (*corpus.files, *corpus.articles)}
    if missing := next((path for path in paths.values() if not _exists(path)), None):
        if not corpus.optional:
            raise NegfocusError(f"{missing} does not exist. Run `negfocus data fetch`, or name its folder with --data.")
        data.absent.append(name)
        return
    articles = [paths[file] for file in corpus.articles]
    data.corpora[name] = [one for file in corpus.files for one in read_corpus(corpus.format, paths[file], articles)]
    data.hashes |= {file: _sha256(path) for file, path in paths.items()}


def _add_files(data: Data, recipe: BaseRecipe, folder: str) -> None:
    for key, file in recipe.files.items():
        data.files[key] = path = _place(file, folder)
        if not _exists(path):
            raise NegfocusError(f"{path} does not exist. Name the file with --{key.replace('_', '-')}.")
        data.hashes[file] = _sha256(path)


def _negations(examples: Sequence[Example]) -> int:
    return sum(bool(frame.cue and frame.focus) for example in examples for frame in example.frames)


def _place(file: str, folder: str) -> str:
    if file.startswith("package:"):
        return str(PACKAGED / file.removeprefix("package:"))
    return file if "://" in file or Path(file).is_absolute() else f"{folder.rstrip('/')}/{file}"


def _exists(path: str) -> bool:
    filesystem, inside = fsspec.url_to_fs(path)
    return bool(filesystem.exists(inside))


def _sha256(path: str) -> str:
    filesystem, inside = fsspec.url_to_fs(path)
    with filesystem.open(inside) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_held_out(example: Example) -> bool:
    return hashlib.sha256(example.text.encode()).digest()[0] % _HELD_OUT_IN == 0
