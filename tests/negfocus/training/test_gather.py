import gzip

import pytest

from negfocus.corpora import PACKAGED
from negfocus.errors import NegfocusError
from negfocus.retraining import choose_recipe, read_recipe
from negfocus.training.gather import gather
from negfocus.training.promotion import objection
from negfocus.training.schedule import plan_epochs


def test_going_on_needs_only_the_package_and_holds_out_some_of_the_users_labels(model, tmp_path):
    labels = tmp_path / "mine.jsonl"
    labels.write_bytes(b"".join(gzip.decompress((PACKAGED / "written-1.jsonl.gz").read_bytes()).splitlines(True)[:100]))
    recipe = choose_recipe(None, None, True, None, None)
    data = gather(recipe, str(tmp_path), [("labels", str(labels))])
    assert recipe.encoder is None and {"ewt", "slate", "slate-promotion"} <= set(data.absent)
    assert "negfocus data fetch" in data.shortfall and data.calibration == []
    assert 70 <= len(data.own) <= 90
    assert len(data.own) + len(data.held_out) == 100 + len(data.corpora["written-held-out"])
    assert not {one.text for one in data.own} & {one.text for one in data.held_out}
    system = model.annotator.system
    assert all(
        len(epoch) > 2 * len(data.own) + 100
        for epoch in plan_epochs(recipe, data.corpora, data.own, system.config, system.tokenizer)
    )


def test_a_missing_public_corpus_says_how_to_get_it(tmp_path):
    with pytest.raises(NegfocusError, match="negfocus data fetch"):
        gather(read_recipe("shipped"), str(tmp_path), [])


def test_a_recipe_trains_on_nothing_that_it_holds_out(corpora):
    recipe = read_recipe("shipped")
    data = gather(recipe, str(corpora), [])
    trained = {one.text for stage in recipe.stages for name in stage.shares for one in data.corpora[name]}
    assert data.absent == [] and data.shortfall is None
    assert trained & {one.text for one in (*data.held_out, *data.calibration)} == set()
    assert not {one.text for one in data.held_out} & {one.text for one in data.calibration}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("stages = [", "not TOML"),
        ("stages = [{epochs = 1, shares = {a = 1}}]", "no corpus is called a"),
        (
            "held_out = ['a']\nstages = [{epochs = 1, shares = {a = 1}}]\ncorpora.a.files = []",
            "both trained on and held",
        ),
        ("layer = 3\nstages = [{epochs = 1, shares = {}}]", "layer Extra inputs"),
    ],
)
def test_a_bad_recipe_is_explained(tmp_path, content, message):
    (tmp_path / "recipe.toml").write_text(content)
    with pytest.raises(NegfocusError, match=message):
        read_recipe(str(tmp_path / "recipe.toml"))


def test_only_a_candidate_that_is_no_worse_passes():
    current = {"roles_f1": 84, "scope_token_f1": 94, "focus_end_to_end": 75}
    assert objection(current, current) is None
    assert objection(current | {"roles_f1": 83.5, "focus_end_to_end": 77}, current) is None
    assert "focus" in objection(current | {"roles_f1": 90, "focus_end_to_end": 74.9}, current)
    assert "mean" in objection(current | {"roles_f1": 70, "focus_end_to_end": 76}, current)
