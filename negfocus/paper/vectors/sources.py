"""Which vectors each network reads: GloVe and ELMo where the user has them, and otherwise the stand-in."""

import tempfile
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import fsspec

from negfocus.model.inputs import Floats
from negfocus.paper.recipe import PaperRecipe
from negfocus.paper.vectors import Source
from negfocus.paper.vectors.encoder import Encoder, pack_encoder
from negfocus.paper.vectors.glove import Glove, pack_glove

_GLOVE, _ELMO_OPTIONS, _ELMO_WEIGHTS = "paper-glove.safetensors", "paper-elmo.json", "paper-elmo.hdf5"


class Sources(NamedTuple):
    scope: Source
    focus: Source


def pack_sources(recipe: PaperRecipe, paths: Mapping[str, str]) -> dict[str, bytes]:
    files = {_GLOVE: pack_glove(paths["glove"])} if recipe.glove else {}
    if recipe.elmo_weights:
        for name, key in ((_ELMO_OPTIONS, "elmo_options"), (_ELMO_WEIGHTS, "elmo_weights")):
            filesystem, inside = fsspec.url_to_fs(paths[key])
            files[name] = filesystem.cat_file(inside)
    return files | (pack_encoder(recipe.encoder, recipe.layers) if recipe.stood_in_for else {})


def open_sources(files: Mapping[str, bytes], device: str) -> Sources:
    stand_in = cache(lambda: Encoder(files, device))
    return Sources(
        Glove(files[_GLOVE]) if _GLOVE in files else stand_in(),
        _PackedElmo(files) if _ELMO_WEIGHTS in files else stand_in(),
    )


class _PackedElmo:
    """AllenNLP reads from paths, and a remote model's folder is gone once it is loaded."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        from negfocus.paper.allennlp.elmo import Elmo

        self._folder = tempfile.TemporaryDirectory(prefix="negfocus-elmo-")
        options, weights = (Path(self._folder.name, name) for name in (_ELMO_OPTIONS, _ELMO_WEIGHTS))
        for path in (options, weights):
            path.write_bytes(files[path.name])
        self._elmo = Elmo(str(options), str(weights))
        self.width = self._elmo.width

    def embed(self, sentences: Sequence[Sequence[str]]) -> list[Floats]:
        return self._elmo.embed(sentences)
