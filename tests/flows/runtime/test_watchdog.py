"""On the real server, with runs put in the states that a restart leaves."""

import datetime
import threading
import uuid
from contextvars import copy_context

import pytest
from prefect import get_client
from prefect.client.schemas.actions import GlobalConcurrencyLimitUpdate
from prefect.states import Completed, Failed, Pending, Running, Scheduled

from negfocus_flows.runtime import lifeline, watchdog
from tests.running import eventually


class Nightly:
    def __init__(self, client):
        self.client, flow = client, f"flow-{uuid.uuid4().hex}"
        self.id = client.create_deployment(client.create_flow_from_name(flow), "nightly", concurrency_limit=1)
        self.watchdog = watchdog.Watchdog([f"{flow}/nightly", "not/deployed"], f"{flow}/nightly", "/srv/out")

    def run(self, *states, due=None):
        run = self.client.create_flow_run_from_deployment(self.id, state=Scheduled(scheduled_time=due))
        for state in states:
            self.client.set_flow_run_state(run.id, state)
        return run.id

    def state(self, run):
        return self.client.read_flow_run(run).state.name

    def look(self, times):
        for _ in range(times):
            self.watchdog.look()


@pytest.fixture
def nightly(api, monkeypatch):
    monkeypatch.setattr(watchdog, "SILENT_LOOKS", 2)
    with get_client(sync_client=True) as client:
        yield Nightly(client)


def test_a_run_that_died_in_a_restart_gives_up_its_slot_and_is_told_once(nightly, webhook):
    dead = nightly.run(Pending(), Running())
    nightly.look(2)
    assert nightly.state(nightly.run(Pending())) == "AwaitingConcurrencySlot" and not webhook.messages
    nightly.look(2)
    assert (nightly.state(dead), nightly.state(nightly.run(Pending()))) == ("Crashed", "Pending")
    assert [one["title"].rpartition(": ")[2] for one in webhook.messages] == ["the run into /srv/out crashed"]


def test_a_slot_that_no_run_holds_is_freed(nightly):
    limit = nightly.client.read_deployment(nightly.id).global_concurrency_limit
    nightly.client.update_global_concurrency_limit(limit.name, GlobalConcurrencyLimitUpdate(active_slots=1))
    assert nightly.state(nightly.run(Pending())) == "AwaitingConcurrencySlot"
    for _ in range(3):
        nightly.run(Pending())  # as the runner keeps trying
        nightly.look(1)
    assert nightly.state(nightly.run(Pending())) == "Pending"


def test_a_run_that_lives_keeps_its_slot_however_long_it_takes(nightly, monkeypatch):
    def pulse():
        return nightly.client.read_flow_run(run).labels.get(lifeline.PULSE)

    monkeypatch.setattr(lifeline, "PULSE_SECONDS", 0.05)
    run, ended = nightly.run(Pending(), Running()), threading.Event()
    (heart := threading.Thread(target=copy_context().run, args=[lifeline.beat, run, ended], daemon=True)).start()
    for _ in range(4):
        eventually(lambda before=pulse(): pulse() != before)  # noqa: B008
        nightly.look(1)
    ended.set()
    heart.join()
    assert (nightly.state(run), nightly.state(nightly.run(Pending()))) == ("Running", "AwaitingConcurrencySlot")


def test_failed_and_missed_nights_are_told_once_when_someone_can_be_reached(nightly, webhook, monkeypatch):
    now = datetime.datetime.now(datetime.UTC)
    nightly.run(Pending(), Running(), Completed())
    nightly.run(Pending(), Running(), Failed(message="Flow run encountered an exception: NegfocusError: Disk full."))
    for hours in (48, 24, 0.5, -24):
        nightly.run(due=now - datetime.timedelta(hours=hours))
    monkeypatch.setattr(watchdog, "_RETRY_SECONDS", 0)
    webhook.status = 400
    nightly.look(1)
    webhook.status = 200
    nightly.look(2)
    failed, missed = webhook.messages
    assert failed["title"].endswith("failed") and failed["message"] == "Disk full."
    assert f"due at {now - datetime.timedelta(hours=48):%Y-%m-%d %H:%M} UTC" in missed["message"]
    assert "nor have 1 more" in missed["message"]
