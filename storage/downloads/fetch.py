"""Downloads the public corpora from their pinned commits into the layout that recipes expect."""

import gzip
import hashlib
import json
import tarfile
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import pooch

from negfocus.errors import NegfocusError
from negfocus_storage.downloads.ewt import join_ewt
from negfocus_storage.downloads.slate import LABELS, count_found, read_slate
from negfocus_storage.folder import Folder, explained

ORIGIN = "https://github.com"
TREEBANK = "UniversalDependencies/UD_English-EWT/archive/15d613d8447b3478787d4c278730a1e48a945efb.tar.gz"
PROPBANK = "propbank/propbank-release/archive/4abade0b53ce4a181e1d98b3518101c1a44d395a.tar.gz"
SLATE = "parrt/msds501/archive/aeb5da3944d0ec42c8a65e3566f0bf0deb7543d7.tar.gz"
SLATE_FILE = "oanc/slate.jsonl.gz"
_CD_SCO = "mosharafhossain/scope-of-negation/raw/663371b086bff17ba497ce6a19a04241574bdc3d/data/cd-sco/corpus"
CD_SCO = {
    "cd-sco/train_dev.txt.gz": f"{_CD_SCO}/training_dev/training_dev.txt",
    "cd-sco/test.txt.gz": f"{_CD_SCO}/test-gold/single_gold.txt",
}
# Of what is written and not of what is downloaded, since GitHub does not promise stable bytes for an archive.
_DIGESTS = {
    "propbank/ewt-train.jsonl.gz": "92a47d4b1249888765ce25df30196083e07fa26dc632491e71cf44664344740d",
    "propbank/ewt-dev.jsonl.gz": "9d58eb62d91e5fcdfbafa5b6a32d770e1049d2ede28b268fcae6da095d7c0744",
    "propbank/ewt-test.jsonl.gz": "941aad3d14046592dbfcc1f8bae8a4f1f00127feca34a9bf662e05b53094369c",
    "cd-sco/train_dev.txt.gz": "786caee1c886c20dc7393836d98971694b5585d0d154aa551638c23daac96db8",
    "cd-sco/test.txt.gz": "4b24c15a14dff82434545d4c695a4402ffb250c7bf32858d518fc2526f7d4b97",
}
_LEAST_FOUND = 0.98  # of the labelled sentences; training bears the loss of a few more

Check = Callable[[str], str | None]  # what is wrong with a file's text, if anything


def digest(text: str) -> str:
    """Blind to white space, such as line endings."""
    return hashlib.sha256("".join(text.split()).encode()).hexdigest()


def has_digest(expected: str, text: str) -> str | None:
    return None if digest(text) == expected else "is not the pinned data"


def has_sentences(labels: Iterable[Path], text: str) -> str | None:
    """Each label holds its sentence's digest, so this checks the very text that is trained on."""
    found, count = count_found(text, labels)
    return None if found >= _LEAST_FOUND * count else f"holds only {found:,} of the {count:,} labelled sentences"


CHECKS: dict[str, Check] = {
    **{name: partial(has_digest, expected) for name, expected in _DIGESTS.items()},
    SLATE_FILE: partial(has_sentences, LABELS),
}


def fetch(folder: str, origin: str = ORIGIN, checks: Mapping[str, Check] = CHECKS) -> list[str]:
    """Get the files that are missing or damaged, and return their names."""
    with explained(f"write to {folder}"):
        data = Folder(folder, scratch=".")
        wanted = [name for name, check in checks.items() if not _is_sound(data, name, check)]
        for name, text in _download(wanted, origin.rstrip("/")):
            if problem := checks[name](text):
                raise NegfocusError(f"What {origin} gave for {name} {problem}, so it was not kept.")
            data.write(name, gzip.compress(text.encode(), compresslevel=6, mtime=0))
    return wanted


def _is_sound(data: Folder, name: str, check: Check) -> bool:
    try:
        return not check(gzip.decompress(data.read(name)).decode())
    except Exception:  # missing, or damaged in any of gzip's ways
        return False


def _download(names: list[str], origin: str) -> Iterator[tuple[str, str]]:
    pooch.get_logger().setLevel("WARNING")
    with tempfile.TemporaryDirectory(prefix="negfocus-") as downloads:

        def get(path: str) -> Path:
            try:
                return Path(pooch.retrieve(f"{origin}/{path}", None, path=downloads))
            except (OSError, ValueError) as error:
                raise NegfocusError(f"Cannot download {origin}/{path}: {error}") from None

        yield from ((name, get(CD_SCO[name]).read_text("utf-8", "replace")) for name in names if name in CD_SCO)
        try:
            if any(name.startswith("propbank/") for name in names):
                for split, sentences in join_ewt(get(TREEBANK), get(PROPBANK)).items():
                    if (name := f"propbank/ewt-{split}.jsonl.gz") in names:
                        yield name, _json_lines(sentences)
            if SLATE_FILE in names:
                yield SLATE_FILE, _json_lines(read_slate(get(SLATE)))
        except (tarfile.TarError, EOFError, LookupError, ValueError) as error:
            raise NegfocusError(f"The archives from {origin} are not the pinned ones ({error!r}).") from None


def _json_lines(records: Iterable[Mapping[str, Any]]) -> str:
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
