"""The Python interface: what `load` and `annotate` take, and a model in other processes."""

import json
import os
import pickle
import shutil
import subprocess
import sys
import uuid
from dataclasses import replace

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import negfocus
from negfocus.model.confidence import Calibration
from negfocus.model.files import SHIPPED, Manifest
from negfocus_storage.registry import Registry

PLANT, RAIN, TWO = "The plant won't reopen until March.", "It rained.", "Lee did not call. Kim did not write."
VERBS = [["reopen"], [], [], ["call", "write"]]
TEXTS = [PLANT, None, RAIN, TWO]


def verbs(annotations):
    return [[negation.verb for negation in negations] for negations in annotations]


@pytest.mark.parametrize(
    "given",
    [
        TEXTS,
        iter(TEXTS),
        [PLANT, float("nan"), pd.NA, TWO],
        np.array(TEXTS),
        pd.Series(TEXTS),
        pd.Series(TEXTS, dtype="string[pyarrow]"),
        pd.Series(TEXTS, dtype="category"),
        pd.DataFrame({"id": range(4), "text": TEXTS}),
        pa.array(TEXTS),
        pa.table({"text": TEXTS}),
        {"text": TEXTS},
        [text and text.replace("n't", " n't").replace(".", " .").split() for text in TEXTS],
        pa.table({"text": [text and text.split() for text in TEXTS]}).to_pandas(),
    ],
    ids=lambda given: type(given).__name__,
)
def test_texts_come_in_any_container_and_a_null_has_no_negations(model, given):
    assert verbs(model.annotate(given)) == VERBS


@pytest.mark.parametrize(
    ("given", "column", "message"),
    [
        (pd.DataFrame({"headline": [], "story": []}), None, "no column 'text'. Found: headline, story"),
        (pd.DataFrame([[PLANT, RAIN]], columns=["a", "a"]), "a", "several columns called 'a'"),
        ({"text": PLANT}, None, "batched=True"),
        ([PLANT], "story", "is for a table"),
        ([PLANT, 7], None, "Text 1 is a int"),
        ([b"It did not."], None, "Text 0 is a bytes"),
        ([[["It", "did", "not"]]], None, "Text 0 is a list"),
    ],
)
def test_what_is_no_text_is_named(model, given, column, message):
    with pytest.raises(TypeError, match=message):
        model.annotate(given, column=column)


@pytest.mark.parametrize(
    "index",
    [pd.Index(list("wxyz"), name="id"), pd.Index([5, 5, 3, 0]), pd.MultiIndex.from_product([["a", "b"], [1, 2]])],
)
def test_rows_keep_the_index_of_their_texts(model, index):
    annotations = model.annotate(pd.DataFrame({"story": TEXTS}, index), column="story")
    rows = annotations.to_pandas()
    assert rows.index.identical(index[[0, 3, 3]]) and list(rows.text_index) == [0, 3, 3]
    assert pickle.loads(pickle.dumps(annotations)).to_pandas().equals(rows)


def test_spans_of_tokens_are_given_back_as_their_places(model):
    tokens = ["Rain", "fell", ".", "The", "New York", "plant", "wo", "n't", "reopen", "until", "March", "."]
    [[negation]] = model.annotate([tokens])
    places = negation.token_indices(tokens)
    assert (places["cue"], places["verb"]) == ([7], [8])
    assert " ".join(tokens[i] for i in places["focus"]) == negation.focus_text
    assert " ".join(tokens[i] for i in places["scope"]) == negation.scope_text


@pytest.fixture(scope="module")
def registered(tmp_path_factory):
    """A registry, and a version in it that differs from the shipped one."""
    folder = shutil.copytree(SHIPPED, tmp_path_factory.mktemp("api") / "model")
    replace(Manifest.read(folder), calibration=Calibration(ceiling=0.1)).write(folder)
    registry = Registry(str(folder.parent / "registry"))
    registry.register(version := registry.store(folder).version, {})
    return registry, version, folder


def test_load_takes_what_the_commands_take(registered, model, s3, monkeypatch):
    registry, version, folder = registered
    remote = Registry(f"{s3}/models-{uuid.uuid4().hex}")
    assert negfocus.load(remote.store(folder).location).version == version
    assert negfocus.load(version, registry=registry.url).version == version
    monkeypatch.setenv("NEGFOCUS_REGISTRY", registry.url)
    registry.promote(version)
    assert [negfocus.load(name).version for name in (None, "shipped")] == [version, model.version]
    monkeypatch.setenv("NEGFOCUS_MODEL", model.version)
    assert [negfocus.load(name).version for name in (None, folder)] == [model.version, version]
    for name, message in {"abc": "neither a folder nor a version", f"{s3}/absent": "absent is not a model"}.items():
        with pytest.raises(negfocus.NegfocusError, match=message):
            negfocus.load(name)


def test_a_pickle_is_small_is_loaded_once_and_means_one_version(registered, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(registered[2], tmp_path / "model").parent)
    model = negfocus.load("./model")
    pickled = pickle.dumps(model)
    monkeypatch.chdir(SHIPPED)
    manifest = (path := tmp_path / "model" / "model.json").read_bytes()
    shutil.copy(SHIPPED / "model.json", path)
    with pytest.raises(negfocus.NegfocusError, match=f"uses model {model.version}"):
        pickle.loads(pickled)
    path.write_bytes(manifest)
    assert len(pickled) < 1000 and pickle.loads(pickled) is pickle.loads(pickled)
    assert pickle.loads(pickled).annotate([PLANT]) == model.annotate([PLANT])


def test_dask_maps_a_model_over_partitions_in_other_processes(model):
    articles = pd.DataFrame({"text": TEXTS}, pd.Index([10, 11, 12, 13], name="id"))
    rows = dd.from_pandas(articles, npartitions=4).map_partitions(lambda part: model.annotate(part).to_pandas())
    found = rows.compute(scheduler="processes", num_workers=1)
    assert found.drop(columns="text_index").equals(model.annotate(articles).to_pandas().drop(columns="text_index"))
    assert list(found.index) == [10, 13, 13] and rows.dtypes.equals(found.dtypes)


def test_datasets_maps_a_model_in_other_processes(model, tools, tmp_path):
    texts = [RAIN, None, PLANT, TWO]  # the first batch shows no column's type
    program = f"""
import json, datasets, negfocus
model = negfocus.load()
articles = datasets.Dataset.from_dict({{"text": {texts!r}}})
mapped = articles.map(
    lambda batch: {{"negations": list(model.annotate(batch).to_arrow())}}, batched=True, batch_size=1, num_proc=2
)
print(json.dumps([mapped.to_dict(), list(map(len, model.annotate(articles)))]))
"""
    env = {"PYTHONPATH": os.pathsep.join(sys.path), "HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    result = subprocess.run([sys.executable, "-c", program], env=os.environ | env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    rows = [[negation.to_row() for negation in negations] for negations in model.annotate(texts)]
    assert json.loads(result.stdout) == [{"text": texts, "negations": rows}, [0, 0, 1, 2]]
