"""Whatever happens to the inputs, and wherever a run dies, the dataset holds what a few dictionaries say it should."""

import os
import shutil
import tempfile
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from negfocus_storage.dataset import intake, parts
from negfocus_storage.dataset.article import Versions, digest
from negfocus_storage.dataset.forgetting import forget
from negfocus_storage.dataset.health import check_dataset
from tests.nights import jsonl, killed_at, night, text_of
from tests.running import rows

NAMES = st.sampled_from([f"{name}.jsonl" for name in "abcd"])
PICK = st.integers(0, 100)
DEATHS = st.lists(st.integers(0, 18), max_size=2)


def record(story, version):
    """Stories take turns to have an id that others reuse, a URL, and neither."""
    name = [{"id": str(story % 2)}, {"url": f"https://example.org/{story}"}, {}][story % 3]
    return name | {"text": text_of(story, version, sentences=10)}


class Model:
    def __init__(self):
        self.held = {}  # story: (version, first source, model)
        self.known = {}  # story: every version that it has had
        self.forgotten = set()
        self.holds = {}  # input: its stories
        self.never_whole = set()

    def read(self, files, cut, model, refresh):
        for name, records in sorted(files.items()):
            for story, version in records:
                if story in self.forgotten:
                    continue
                if version not in self.known.setdefault(story, set()):
                    self.held[story] = version, name, model
                    self.known[story].add(version)
                elif refresh and self.held[story][0] == version:
                    self.held[story] = (*self.held[story][:2], model)
            if name not in cut:
                self.never_whole.discard(name)
            elif name not in self.holds:
                self.never_whole.add(name)
            self.holds[name] = {story for story, _ in records} | (self.holds.get(name, set()) if name in cut else set())

    def prune(self, files, cut):
        if not self.never_whole & files.keys():
            self.holds = {name: self.holds[name] for name in files}
            self.never_whole.clear()
            for story, (_, source, _) in list(self.held.items()):
                if source not in cut and not any(story in own for own in self.holds.values()):
                    del self.held[story], self.known[story]


class Nights(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.news, self.out = self.folder / "news", self.folder / "out"
        self.news.mkdir()
        self.files, self.cut, self.model = {}, set(), Model()
        self.stories, self.versions, self.clock = count(), count(1), count(1)
        self.version, self.ids = "first", {}

    def teardown(self):
        shutil.rmtree(self.folder)

    def save(self, name, records, cut=False):
        self.files[name] = records
        (self.cut.add if cut else self.cut.discard)(name)
        (self.news / name).write_text(jsonl(record(*one) for one in records) + '{"text": "The mill will n' * cut)
        os.utime(self.news / name, (next(self.clock),) * 2)

    def some_file(self, pick):
        return sorted(self.files)[pick % len(self.files)]

    @initialize()
    def first_night(self):
        self.overwrite("b.jsonl", 4)
        self.night(False, False, [])

    @rule(name=NAMES, size=st.integers(1, 4))
    def overwrite(self, name, size):
        self.save(name, [(next(self.stories), 0) for _ in range(size)])

    @rule(pick=PICK)
    def append(self, pick):
        self.save(name := self.some_file(pick), [*self.files[name], (next(self.stories), 0)])

    @rule(pick=PICK, keep=PICK, torn=st.booleans())
    def shorten(self, pick, keep, torn):
        records = self.files[name := self.some_file(pick)]
        self.save(name, records[: 1 + keep % len(records)] if torn else records[keep % len(records) :], torn)

    @rule(pick=PICK, to=NAMES, copy=st.booleans())
    def move(self, pick, to, copy):
        if (name := self.some_file(pick)) != to:
            self.save(to, self.files[name], name in self.cut)
            if not copy:
                self.delete(sorted(self.files).index(name))

    @precondition(lambda self: len(self.files) > 1)
    @rule(pick=PICK)
    def delete(self, pick):
        (self.news / (name := self.some_file(pick))).unlink()
        self.cut.discard(name)
        del self.files[name]

    @rule(pick=PICK, line=PICK, deaths=DEATHS)
    def edit(self, pick, line, deaths):
        records = list(self.files[name := self.some_file(pick)])
        story, _ = records[line := line % len(records)]
        if by_place := story % 3 == 2:  # such an edit is known only if a run sees it before the record moves
            if story in self.model.forgotten:
                return
            self.night(False, False, [])
        records[line] = story, next(self.versions)
        self.save(name, records)
        if by_place:
            self.night(False, False, deaths)

    @rule()
    def upgrade(self):
        self.version += "+"

    @rule(what=st.sampled_from(["", "ledger.json"]))
    def lose_state(self, what):
        self.night(False, False, [])
        (self.out / "_state" / what).unlink() if what else shutil.rmtree(self.out / "_state")
        self.model.holds, self.model.never_whole = {}, set()
        self.night(False, False, [])

    @precondition(lambda self: self.model.held)
    @rule(pick=PICK, deaths=DEATHS)
    def forget(self, pick, deaths):
        self.night(False, False, [])
        story = sorted(self.model.held)[pick % len(self.model.held)]
        text_hash = digest(record(story, self.model.held[story][0])["text"])
        [doc_id] = (row["doc_id"] for row in rows(self.out, "documents") if row["text_hash"] == text_hash)
        for step in deaths:
            with killed_at(step):
                forget(str(self.out), [doc_id])
        forget(str(self.out), [doc_id])
        for one in [one for one in self.model.held if one == story or record(one, 0).get("id") == doc_id]:
            del self.model.held[one]
            self.model.forgotten.add(one)
        self.check()

    @rule(prune=st.booleans(), refresh=st.booleans(), deaths=DEATHS)
    def night(self, prune, refresh, deaths):
        options = {"model": self.version, "prune": prune, "refresh": refresh, "shard_bytes": 3000}
        for step in deaths:
            with killed_at(step):
                night(self.news, self.out, **options)
        night(self.news, self.out, **options)
        self.model.read(self.files, self.cut, self.version, refresh)
        if prune:
            self.model.prune(self.files, self.cut)
        self.check()

    def check(self):
        documents, negations = rows(self.out, "documents"), rows(self.out, "negations")
        assert sorted((row["text_hash"], row["model_version"], row["negations"]) for row in documents) == sorted(
            (digest(record(story, version)["text"]), model, 1 + bool(version))
            for story, (version, _, model) in self.model.held.items()
        )
        assert sorted((row["document_key"], row["model_version"]) for row in negations) == sorted(
            (row["document_key"], row["model_version"]) for row in documents for _ in range(row["negations"])
        )
        assert len({row["negation_id"] for row in negations}) == len(negations)
        for row in documents:
            assert self.ids.setdefault(row["text_hash"], row["document_key"]) == row["document_key"]
        runs = rows(self.out, "runs")
        assert sum(run["added"] - run["removed"] for run in runs) == len(documents)
        assert check_dataset(str(self.out), Versions.current(self.version)).is_whole


@pytest.mark.parametrize("wave", [2, 1000])
def test_the_dataset_follows_the_model(monkeypatch, wave):
    monkeypatch.setattr(intake, "WAVE_ARTICLES", wave)
    monkeypatch.setattr(parts, "FULL_ROWS", {"documents": 4, "_state/seen": 6})
    examples = int(os.environ.get("NEGFOCUS_TEST_EXAMPLES", "4"))
    chosen = settings(
        max_examples=examples, stateful_step_count=20, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
    )
    run_state_machine_as_test(Nights, settings=chosen)
