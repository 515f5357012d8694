"""What an AllenNLP archive says of itself, read without AllenNLP and without unpickling anything."""

import json
import posixpath
import tarfile
import zlib
from pathlib import Path
from typing import Any

from negfocus.errors import NegfocusError

_MODELS = ("srl_bert", "srl")
_BERT_FILES = ["config.json", "vocab.txt", "tokenizer_config.json"]


def read_config(archive: Path, name: str) -> dict[str, Any]:
    """The configuration, if it is a role labeller's. `name` is what the user calls the archive."""
    try:
        with tarfile.open(archive, "r:gz") as members:
            member = next((one for one in members if posixpath.normpath(one.name) == "config.json"), None)
            if not (file := member and members.extractfile(member)):
                raise ValueError("it holds no config.json")
            config = dict(json.load(file))
            kind = config["model"]["type"]
    except (OSError, EOFError, tarfile.TarError, zlib.error, ValueError, LookupError, TypeError) as error:
        cause = "its config.json names no model" if isinstance(error, LookupError | TypeError) else error
        raise NegfocusError(f"{name} is not an AllenNLP archive: {cause}. Name a model.tar.gz.") from None
    if kind not in _MODELS:
        raise NegfocusError(f"{name} holds a {kind} model. Name a role labeller's archive: {' or '.join(_MODELS)}.")
    return config


def bert_overrides(config: dict[str, Any], name: str) -> dict[str, Any]:
    """Changes to the configuration that keep AllenNLP away from the Hugging Face hub.

    Its old transformers cannot follow the hub's redirects, and would fetch weights that the archive then replaces.
    """
    overrides: dict[str, Any] = {}
    for reader in ("dataset_reader", "validation_dataset_reader"):
        if bert := config.get(reader, {}).get("bert_model_name"):
            overrides[f"{reader}.bert_model_name"] = str(_bert_folder(bert, name))
    if isinstance(bert := config["model"].get("bert_model"), str):
        overrides["model.bert_model"] = json.loads((_bert_folder(bert, name) / "config.json").read_bytes())
    return overrides


def _bert_folder(bert: str, name: str) -> Path:
    if (Path(bert) / "config.json").is_file():
        return Path(bert)
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    disable_progress_bars()
    try:
        return Path(snapshot_download(bert, allow_patterns=_BERT_FILES))
    except Exception as error:  # the hub's own errors, and its HTTP client's
        raise NegfocusError(
            f"{name} needs the config.json and vocab.txt of {bert}, which is no folder here, and cannot be fetched "
            f"from the Hugging Face hub ({type(error).__name__}). Put them in a folder of that name."
        ) from None
