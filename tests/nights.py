"""The dataset's own steps run in this process, with a model that only looks for the word "not"."""

import json
import random
import re
import uuid
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count

import pyarrow.parquet as pq
import pytest

from negfocus_storage.dataset.article import Versions
from negfocus_storage.dataset.batch import Annotated
from negfocus_storage.dataset.intake import Intake
from negfocus_storage.dataset.layout import STAGED, prepare
from negfocus_storage.dataset.options import InputOptions, read_options
from negfocus_storage.dataset.rehearsal import run_in_turn
from negfocus_storage.dataset.runs import Run
from negfocus_storage.dataset.shards import plan_shards
from negfocus_storage.dataset.store import open_store
from negfocus_storage.dataset.taper import Taper
from negfocus_storage.folder import Folder
from negfocus_storage.inputs import list_inputs
from tests.handmade import BRIDGE
from tests.running import rows

NOUNS = """
    bank barge bridge budget choir clinic council county court depot farm ferry fund garden harbour hotel jury library
    market mayor mill museum orchard pier plant police quarry railway school station theatre union village
""".split()
VERBS = "blame buy charge close face fund join meet name pay praise sell sue thank visit warn".split()


def text_of(story, version=0, sentences=6):
    """Each story has its own words. Each version adds a sentence. The first sentence and that one are negated."""

    def sentence(seed, cue):
        pick = random.Random(f"{story} {seed}").choice
        words = f"{pick(NOUNS)} {pick(NOUNS)} will{cue} {pick(VERBS)} the {pick(NOUNS)} of {pick(NOUNS)} {pick(NOUNS)}"
        return f"The {words}."

    parts = [sentence(number, "" if number else " not") for number in range(sentences)]
    return " ".join(parts + [sentence(f"v{version}", " not")] * bool(version))


def story(number, version=0, **fields):
    return {"id": f"s{number}", "text": text_of(number, version)} | fields


def stories(numbers, **fields):
    return [story(number, **fields) for number in numbers]


def jsonl(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def save(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(jsonl(records), encoding="utf-8")
    return path


def find_nots(text):
    return [
        replace(BRIDGE, sentence=match[0], sentence_start=match.start())
        for match in re.finditer(r"[^.\s][^.]*\.?", text)
        if " not " in match[0]
    ]


def night(inputs, out, model="toy", refresh=False, prune=False, verify=False, limit=None, per_input=None, **reading):
    """Returns the run's tally. Its count `inferred` is of the texts that the model was given."""
    inputs = list(map(str, inputs if isinstance(inputs, list) else [inputs]))
    taper = Taper.even(reading.pop("shard_bytes", 1 << 20))
    dataset, options, versions = (
        prepare(str(out)),
        InputOptions(read_options(reading), per_input),
        Versions.current(model),
    )
    run = Run(uuid.uuid4().hex, dataset.url, "{}", versions)

    def annotate(batch):
        texts = batch.texts(dataset)
        run.tally.counts["inferred"] += len(texts)
        return Annotated(batch, dataset, list(map(find_nots, texts)), [text.count(".") for text in texts])

    with open_store(dataset, run, verify) as store:
        intake = Intake(store, list_inputs(inputs, str(out)), options, versions, refresh)
        run_in_turn(intake, plan_shards(intake.to_read, taper, limit), options, annotate)
        intake.finish(prune)
    return run.tally


def held(out):
    return sorted(row["doc_id"] for row in rows(out, "documents"))


def ids(numbers):
    return sorted(f"s{number}" for number in numbers)


def stored(out, *tables):
    return {table: sorted(rows(out, table), key=repr) for table in tables or ("documents", "negations")}


def files_with(out, text):
    """The files of a dataset that hold a text, packed or not."""

    def content(path):
        return repr(pq.read_table(path).to_pylist()) if path.suffix == ".parquet" else repr(path.read_bytes())

    return [str(path.relative_to(out)) for path in out.rglob("*") if path.is_file() and text in content(path)]


class Killed(BaseException):
    pass


@contextmanager
def killed_at(step):
    """From this change on no file is touched, as if the process had died. Gives a list that says if it did."""
    died, changes = [], count()

    def dying(method):
        def change(folder, *names):
            # Dying before one staged file or the next is all the same.
            if died or (not names[-1].startswith(STAGED) and next(changes) == step):
                died.append(True)
                raise Killed
            return method(folder, *names)

        return change

    with pytest.MonkeyPatch.context() as patch, suppress(Killed):
        patch.setattr(Folder, "move", dying(Folder.move))  # which every write on a disk ends with
        patch.setattr(Folder, "remove", dying(Folder.remove))
        yield died
