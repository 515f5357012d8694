"""Reaching the Prefect server, from the flow's process or a worker."""

import ipaddress
import json
import os
import ssl
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from negfocus_storage.urls import public_name, scrub

_CONNECTION = ("url", "key", "auth_string", "ssl_cert_file", "tls_insecure_skip_verify")
_TRUST = "Set PREFECT_API_SSL_CERT_FILE to the certificate of the CA that signed it."
_LOGIN = "Set PREFECT_API_AUTH_STRING to its user:password, or PREFECT_API_KEY for Prefect Cloud."


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def bypass_proxy(url: str) -> None:
    """For this process and its children, and for that one port, so that inputs still go through the proxy."""
    place = urlsplit(url).netloc.rpartition("@")[2]
    exempt = os.environ.get("no_proxy", os.environ.get("NO_PROXY", ""))
    # httpx takes an IPv6 address only bare, and urllib, which websockets asks, only in brackets or with its port.
    places = [urlsplit(url).hostname or "", f"all://{place}"] if place.startswith("[") else [place]
    if exempt != "*" and places[0] not in exempt.split(","):
        os.environ |= dict.fromkeys(("no_proxy", "NO_PROXY"), ",".join(filter(None, [exempt, *places])))


def connection() -> dict[str, Any]:
    """The settings with which this process reaches the server. A task uses its flow's, on whichever worker."""
    from prefect.settings import get_current_settings

    return {f"api.{name}": getattr(get_current_settings().api, name) for name in _CONNECTION}


def server_obstacle(settings: dict[str, Any], if_silent: str) -> str | None:
    """Why the server cannot be used, if it cannot. `if_silent` is the advice for one that does not answer."""
    from prefect import get_client
    from prefect.settings import temporary_settings

    if is_loopback(url := settings["api.url"]):
        bypass_proxy(url)
    server, authority = f"The Prefect server at {public_name(url)}", settings["api.ssl_cert_file"]
    if authority:
        try:
            ssl.create_default_context(cafile=authority)
        except OSError as error:
            return f"{authority} (PREFECT_API_SSL_CERT_FILE) is no readable file of certificates: {error.strerror}."
    try:
        with temporary_settings(settings), get_client(sync_client=True) as client:  # type: ignore[arg-type]
            client.read_flows(limit=1)  # /health would answer without a login
    except Exception as error:
        return f"{server} {_diagnosis(error, if_silent)}"
    return None


def _diagnosis(error: BaseException, if_silent: str) -> str:
    import httpx

    for cause in _causes(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            return f"has a certificate that is not trusted ({cause.verify_message}). {_TRUST}"
        if isinstance(cause, httpx.HTTPStatusError) and cause.response.status_code in (401, 403):
            return f"wants a login, or refuses the one given (HTTP {cause.response.status_code}). {_LOGIN}"
        if isinstance(cause, json.JSONDecodeError) or (
            isinstance(cause, httpx.HTTPStatusError) and cause.response.status_code in (404, 405)
        ):
            return "answers with something else, perhaps a login page. PREFECT_API_URL usually ends in /api."
    return f"does not answer ({scrub(str(error)).partition(chr(10))[0]}). {if_silent}"


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
