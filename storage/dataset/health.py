"""Whether a dataset is whole and up to date, found without changing it or waiting for its lock."""

from collections import Counter
from dataclasses import dataclass

from negfocus.errors import NegfocusError
from negfocus_storage.dataset.article import Versions
from negfocus_storage.dataset.layout import existing, list_files, stored_format, table_of
from negfocus_storage.dataset.ledger import Ledger
from negfocus_storage.folder import explained
from negfocus_storage.schema import FORMAT_VERSION

_TRIES = 3


@dataclass(frozen=True, slots=True)
class Health:
    format: int | None  # None if `_state/` is missing
    articles: int
    outdated: dict[Versions, int]  # how many articles each other model or set of stages made; format 1 has no stages
    damaged: int  # articles that have lost rows, until an input gives them again
    differing: list[str]  # files that are missing, unknown or changed, until the next run mends the record
    unreadable: list[str]  # a message for each file of `documents` that stops a run

    @property
    def is_whole(self) -> bool:
        return not (self.damaged or self.differing or self.unreadable)


def check_dataset(out: str, current: Versions, verify: bool = False) -> Health:
    """`current` comes from `Versions.current`. With `verify`, every file's checksum is compared too."""
    dataset = existing(out)
    with explained(f"read {out}"):
        version, differing = stored_format(dataset), None
        for _ in range(_TRIES):  # A run may be writing. What it changes differs at one look only.
            found = set() if version == 1 else set(Ledger(dataset).differences(verify, mid_change=True))
            if not (differing := found if differing is None else differing & found):
                break
        made_by: Counter[tuple[str | None, str | None]] = Counter()
        ledger, unreadable = Ledger(dataset), []
        columns = ["model_version", "stages"] if version in (None, FORMAT_VERSION) else ["model_version"]
        for name in (name for name in list_files(dataset) if table_of(name) == "documents"):
            try:
                rows = ledger.read(name, columns)
            except NegfocusError as error:
                unreadable.append(str(error))
                continue
            for group in rows.group_by(rows.column_names).aggregate([([], "count_all")]).to_pylist():
                made_by[group.get("model_version"), group.get("stages")] += group["count_all"]
    others = {Versions(model, stages or ""): count for (model, stages), count in made_by.items() if model}
    damaged = made_by.total() - sum(others.values())
    others.pop(current, None)
    return Health(version, made_by.total(), others, damaged, sorted(differing or ()), unreadable)
