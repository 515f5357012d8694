import os
from dataclasses import asdict, fields

import pytest
import typer

from negfocus.errors import NegfocusError
from negfocus_flows.annotate.flow import annotate_corpus
from negfocus_flows.annotate.request import Request
from negfocus_flows.cli import app
from negfocus_flows.cli.run_options import flow_parameters
from negfocus_flows.deployments import nightly_parameters
from negfocus_flows.options import Options, ReadingFlags
from negfocus_storage.readers.records import ReadOptions

RELEASED = "model registry srl srl_model refresh prune verify strict limit dry_run scheduler workers device shard_mb"


def parameters(**flags):
    return flow_parameters(asdict(Options()) | asdict(ReadingFlags()) | {"per_input": None} | flags)


def test_both_commands_and_the_flow_have_every_option():
    commands = typer.main.get_command(app).commands
    annotate, serve = ({one.name for one in commands[name].params} for name in ("annotate", "serve"))
    flow = annotate_corpus.parameters.properties
    assert {field.name for field in fields(ReadingFlags)} == ReadOptions.model_fields.keys() <= annotate
    assert {"inputs", "out", "cues", "per_input", *RELEASED.split()} <= flow.keys() - {"reading"} <= annotate
    assert annotate - serve == {"limit", "dry_run"} and flow["cues"]["enum"] == ["all", "verbal"]


def test_the_default_flags_are_the_default_reading():
    assert parameters()["reading"] == ReadOptions()


def test_flags_reach_the_run():
    own = ["odd.csv:text-field=story", "https://host:80/a.csv:--meta-fields=a, b", "odd.csv:keep_text=true"]
    request = Request.of("news", "out", **parameters(cues="verbal", meta_fields="", per_input=own))
    assert "cues=verbal" in request.versions.stages.split()
    assert request.reading.of("/news/odd.csv") == ReadOptions(text_field="story", keep_text=True, meta_fields=())
    assert request.reading.of("https://host:80/a.csv") == ReadOptions(meta_fields=("a", "b"))


@pytest.mark.parametrize(("own", "message"), [("cp1252", "FILE:OPTION=VALUE"), ("a:keep-text=maybe", "keep_text: ")])
def test_a_mistake_in_for_is_named(own, message):
    with pytest.raises(NegfocusError, match=message):
        parameters(per_input=[own])


def test_a_deployment_gets_a_secret_url_through_the_environment(monkeypatch):
    monkeypatch.setenv("NEGFOCUS_INPUT_2", "")
    url = "https://host/a.jsonl?token=s3cret"
    stored = nightly_parameters(["/news", url], "/out", parameters(per_input=[f"{url}:encoding=cp1252"]))
    assert (stored["inputs"], os.environ["NEGFOCUS_INPUT_2"]) == (["/news", "env:NEGFOCUS_INPUT_2"], url)
    assert "s3cret" not in repr(stored)
