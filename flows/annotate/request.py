"""What a run is asked to do, with its parameters checked and its model chosen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from negfocus_flows.options import Options
from negfocus_storage.dataset.article import Versions
from negfocus_storage.dataset.intake import Intake
from negfocus_storage.dataset.options import InputOptions
from negfocus_storage.dataset.shards import LargeFile, Shard, plan_shards
from negfocus_storage.dataset.store import Store
from negfocus_storage.dataset.taper import Taper
from negfocus_storage.inputs import list_inputs
from negfocus_storage.readers.records import ReadOptions
from negfocus_storage.registry import ModelRef, Registry


@dataclass(frozen=True, slots=True)
class Request:
    inputs: list[str]
    out: str
    options: Options
    reading: InputOptions
    model: ModelRef

    @classmethod
    def of(
        cls,
        inputs: Sequence[str] | str,
        out: str,
        reading: ReadOptions | None = None,
        per_input: Mapping[str, Mapping[str, Any]] | None = None,
        **parameters: Any,
    ) -> Self:
        options = Options(**parameters)
        model = Registry(options.registry).choose(options.model).with_roles(options.srl, options.srl_model)
        return cls(
            [inputs] if isinstance(inputs, str) else list(inputs), out, options, InputOptions(reading, per_input), model
        )

    @property
    def versions(self) -> Versions:
        return Versions.current(self.model.version, self.options.cues)

    def intake(self, store: Store) -> Intake:
        return Intake(store, list_inputs(self.inputs, self.out), self.reading, self.versions, self.options.refresh)

    def shards(self, intake: Intake, threads: int) -> list[Shard | LargeFile]:
        size = self.options.shard_mb
        taper = Taper.even(max(1, round(size * 1e6))) if size else Taper.among(threads)
        return plan_shards(intake.to_read, taper, self.options.limit)
