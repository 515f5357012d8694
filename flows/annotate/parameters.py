"""Gives the flow a parameter for each option, and keeps their secrets out of Prefect's records."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from typing import Annotated, Any

from prefect import Flow, get_client
from prefect.context import FlowRunContext
from pydantic import Field

from negfocus_flows.options import Options
from negfocus_storage.dataset.runs import public_parameters


class _DiscreetFlow(Flow[..., str]):
    def serialize_parameters(self, parameters: dict[str, Any]) -> dict[str, Any]:
        """This is what the server is sent. The function still gets the parameters as they were given."""
        return super().serialize_parameters(public_parameters(parameters))


def discreet_flow(name: str) -> Callable[[Callable[..., str]], Flow[..., str]]:
    return lambda function: _DiscreetFlow(_with_options(function), name=name, persist_result=False)


def withdraw_secrets() -> None:
    """A run that was started from Prefect's UI or command line is on record with its parameters as they were typed."""
    run = FlowRunContext.get()
    if run and run.flow_run and (public := public_parameters(run.flow_run.parameters, None)) != run.flow_run.parameters:
        with get_client(sync_client=True) as client:
            client.update_flow_run(run.flow_run.id, parameters=public)


def _with_options(function: Callable[..., str]) -> Callable[..., str]:
    """In place of its `**options`, so that Prefect checks each and its UI shows it."""
    own = [one for one in inspect.signature(function).parameters.values() if one.kind != one.VAR_KEYWORD]
    for option in fields(Options):
        limits = Field(
            description=option.metadata["help"], ge=option.metadata.get("min"), le=option.metadata.get("max")
        )
        annotation = Annotated[option.type, limits]  # type: ignore[name-defined]
        own.append(
            inspect.Parameter(
                option.name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=option.default
            )
        )
    function.__signature__ = inspect.Signature(own, return_annotation=str)  # type: ignore[attr-defined]
    function.__annotations__ = {one.name: one.annotation for one in own} | {"return": str}
    return function
