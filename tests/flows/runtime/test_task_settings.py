import pickle

import pytest
from prefect.context import hydrated_context, serialize_context
from prefect.settings import get_current_settings, temporary_settings

from negfocus_flows.runtime.task_settings import task_settings


def as_a_task_sees_them(settings, on_the_worker=lambda: None):
    with temporary_settings(settings), task_settings():
        sent = pickle.dumps(serialize_context())
    on_the_worker()
    with hydrated_context(pickle.loads(sent)):
        return get_current_settings()


def test_a_task_has_the_flows_login_and_otherwise_its_workers_settings(monkeypatch):
    given = {"api.url": "http://127.0.0.1:1/api", "api.auth_string": "desk:hunter2"}
    seen = as_a_task_sees_them(given, lambda: monkeypatch.setenv("PREFECT_TASKS_DEFAULT_RETRIES", "7"))
    assert (seen.api.url, seen.api.auth_string.get_secret_value()) == tuple(given.values())
    assert seen.tasks.default_retries == 7


@pytest.mark.parametrize("url", ["https://127.0.0.1:1/api", "http://prefect.test/api"])
def test_the_authorities_stand_wherever_a_certificate_may_be_met(url):
    assert as_a_task_sees_them({"api.url": url}).api.ssl_cert_file == get_current_settings().api.ssl_cert_file
