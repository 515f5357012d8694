"""Reads and checks everything that a recipe trains on, before any training starts."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import fsspec

from negfocus.errors import NegfocusError
from negfocus.training.corpora.cdsco import read_cdsco
from negfocus.training.corpora.labels import read_labels
from negfocus.training.corpora.pbfoc import read_pbfoc
from negfocus.training.corpora.propbank import read_propbank
from negfocus.training.examples import Example
from negfocus.training.recipe import Corpus, Format, PaperRecipe, Recipe

PACKAGED = Path(__file__).parent / "data"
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
    vectors: dict[str, str] = field(default_factory=dict)  # the GloVe and ELMo files, by the recipe's key


def read_corpus(format: Format, path: str, articles: Sequence[str] = ()) -> Iterator[Example]:
    readers = {"propbank": read_propbank, "cd-sco": read_cdsco, "pb-foc": read_pbfoc}
    return read_labels(path, articles) if format == "labels" else readers[format](path)


def gather(recipe: Recipe | PaperRecipe, folder: str, own: Sequence[tuple[Format, str]]) -> Data:
    data = Data()
    for format, path in own:
        examples = list(read_corpus(format, path))
        if not examples:
            raise NegfocusError(f"{path} holds no labelled sentence in the {format} format.")
        data.own += examples
        data.hashes[path] = _sha256(path)
    replaced: list[str] = []
    if isinstance(recipe, PaperRecipe):
        _add_vectors(data, recipe, folder)
        for format, _ in own:
            replaced += recipe.scope_corpora if format == "cd-sco" else recipe.focus_corpora
    for name, corpus in recipe.corpora.items():
        if name not in replaced:
            _add_corpus(data, name, corpus, folder)

    data.held_out = [example for name in recipe.held_out for example in data.corpora.get(name, ())]
    data.calibration = [example for name in recipe.calibration for example in data.corpora.get(name, ())]
    data.calibration = data.calibration or list(data.held_out)
    # A few corrections are all trained on. Of more, a part chosen by its text is kept for the comparison.
    if len(data.own) >= _FEWEST_TO_SPLIT and isinstance(recipe, Recipe):
        data.held_out += [example for example in data.own if example.convention == "news" and _is_held_out(example)]
    unseen = {example.text for example in data.held_out}
    for name in data.corpora.keys() & recipe.trained:  # two articles may share a sentence
        data.corpora[name] = [example for example in data.corpora[name] if example.text not in unseen]
    had_own, data.own = bool(data.own), [example for example in data.own if example.text not in unseen]
    if had_own and not data.own:
        raise NegfocusError("Every sentence of your labels is in the held-out data, so none is left to train on.")
    if not any(frame.cue and frame.focus for example in data.held_out for frame in example.frames):
        raise NegfocusError("The recipe holds out no labelled negations, so a candidate could not be judged.")
    if not data.own and not any(data.corpora.get(name) for name in recipe.trained):
        raise NegfocusError("There is nothing to train on. Give --labels, or a recipe with corpora.")
    return data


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


def _add_vectors(data: Data, recipe: PaperRecipe, folder: str) -> None:
    for key in ("glove", "elmo_options", "elmo_weights"):
        if file := getattr(recipe, key):
            data.vectors[key] = path = _place(file, folder)
            if not _exists(path):
                raise NegfocusError(f"{path} does not exist. Name the file with --{key.replace('_', '-')}.")
            data.hashes[file] = _sha256(path)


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
