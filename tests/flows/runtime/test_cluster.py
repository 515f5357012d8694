"""Real Dask clusters whose workers are threads of this process, so that they start at once."""

import logging
import os
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster, Scheduler, SpecCluster, Worker, get_task_stream, get_worker

from negfocus.errors import NegfocusError
from negfocus_flows.runtime import stalls
from negfocus_storage.dataset import survey
from negfocus_storage.registry import ModelRef
from negfocus_tasks import gpus, workers
from tests.running import articles, rows

LOOPBACK = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
GPU = {"resources": {"GPU": 1}}
SOON = 0.02  # minutes


@contextmanager
def cluster_of(**own):
    specs = {name: {"cls": Worker, "options": LOOPBACK | {"nthreads": 1, **more}} for name, more in own.items()}
    scheduler = {"cls": Scheduler, "options": LOOPBACK | {"port": 0, "dashboard": False}}
    with SpecCluster(specs, scheduler, silence_logs=logging.CRITICAL) as cluster:
        yield cluster


@pytest.fixture
def annotate_on(api, tmp_path):
    from negfocus_flows.annotate.flow import annotate_corpus

    (news := tmp_path / "a.jsonl").write_text(articles("a", 3))
    return lambda cluster, **options: annotate_corpus(
        str(news), str(tmp_path / "out"), scheduler=cluster.scheduler_address, **options
    )


@pytest.fixture
def before_reading(monkeypatch):
    """Sets what a worker does at the start of the step that reads."""

    def install(action, read=survey.read_records):
        monkeypatch.setattr(survey, "read_records", lambda *arguments: (action(), read(*arguments))[1])

    # These workers share their process with the tests, whose servers would pass for a step's child processes.
    monkeypatch.setattr(psutil.Process, "children", lambda process, recursive: [])
    return install


@pytest.fixture
def driver(monkeypatch, tmp_path):
    """A machine on which NVIDIA's tools are installed."""
    (tool := tmp_path / "bin" / "nvidia-smi").parent.mkdir()
    tool.touch(0o755)
    monkeypatch.setenv("PATH", f"{tool.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)


@pytest.fixture
def bad_card(driver, monkeypatch):
    """torch counts a card, and then really fails to put the model on it."""
    torch = pytest.importorskip("torch")
    if torch.cuda.is_available():
        pytest.skip("this machine's GPU works")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)


def inferring_workers(cluster, action):
    with Client(cluster, set_as_default=False) as client, get_task_stream(client) as stream:
        summary = action()
    names = {worker.address: name for name, worker in cluster.workers.items()}
    return summary, {names[task["worker"]] for task in stream.data if task["key"].startswith("infer")}


def test_an_adaptive_cluster_that_stands_at_zero_is_woken(annotate_on, tmp_path, capsys):
    options = {"n_workers": 0, "processes": False, "threads_per_worker": 1, "silence_logs": logging.CRITICAL}
    with LocalCluster(**LOOPBACK, **options, memory_limit=0) as cluster:
        cluster.adapt(minimum=0, maximum=2, interval="100ms")
        annotate_on(cluster)
    assert len(rows(tmp_path / "out", "documents")) == 3
    assert "has no workers. Waiting 10 minutes" in capsys.readouterr().err


def test_a_cluster_that_never_gets_a_worker_fails_the_run(annotate_on):
    with cluster_of() as cluster, pytest.raises(NegfocusError, match=r"no progress .* has no workers\.$"):
        annotate_on(cluster, stall_minutes=SOON)


def test_a_worker_that_is_paused_for_memory_fails_the_run_by_name(annotate_on, tmp_path):
    with cluster_of(small={"memory_limit": "1MB"}) as cluster, pytest.raises(NegfocusError) as failure:
        time.sleep(0.3)  # for its memory monitor's first look
        annotate_on(cluster, stall_minutes=SOON)
    assert failure.match(r"The worker small \(tcp://.*\) is paused for lack of memory.* limit is 1 MB.*--memory-limit")
    assert [run["status"] for run in rows(tmp_path / "out", "runs")] == ["Failed"]


def test_a_step_that_waits_for_ever_fails_the_run_by_name(annotate_on, before_reading):
    mount = threading.Event()
    before_reading(lambda: mount.wait(60))
    with cluster_of(one={"memory_limit": 0}) as cluster:
        with pytest.raises(NegfocusError, match=r"The worker one .* is stuck at the step 'read'"):
            annotate_on(cluster, stall_minutes=SOON)
        mount.set()


def test_a_step_that_is_only_slow_is_waited_for_but_not_for_ever(annotate_on, before_reading, monkeypatch, tmp_path):
    def trickle(seconds):
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and not over.wait(0.02):
            sum(range(20_000))

    over = threading.Event()
    with cluster_of(one={"memory_limit": 0}) as cluster:
        before_reading(lambda: trickle(2.5 * 60 * SOON))
        assert "Documents  3" in annotate_on(cluster, stall_minutes=SOON)

        (tmp_path / "a.jsonl").write_text(articles("b", 1))
        monkeypatch.setattr(stalls, "ENDLESS_SECONDS", 0)
        before_reading(lambda: trickle(60))
        with pytest.raises(NegfocusError, match=r"No step has ended .* one .* is still at the step"):
            annotate_on(cluster, stall_minutes=SOON)
        over.set()


def test_a_scheduler_that_goes_away_is_named(annotate_on, before_reading, monkeypatch):
    monkeypatch.setattr("negfocus_flows.runtime.cluster.CONNECT_SECONDS", 4)  # which the client spends trying again
    with cluster_of(one={"memory_limit": 0}) as cluster:
        before_reading(lambda: cluster.loop.add_callback(cluster.scheduler.close))
        with pytest.raises(NegfocusError, match=f"scheduler at {cluster.scheduler_address} no longer answers"):
            annotate_on(cluster)


def test_a_worker_that_joins_later_is_checked_too(annotate_on, before_reading, monkeypatch):
    def join():
        monkeypatch.setattr(workers, "MARKER", "on-a-disk-that-it-lacks")
        cluster.worker_spec["late"] = cluster.worker_spec["first"]
        cluster.scale(2)
        refused.wait(120)

    refused = threading.Event()
    with cluster_of(first={"memory_limit": 0}) as cluster:
        before_reading(join)
        with pytest.raises(NegfocusError, match=r"The worker late .* cannot take part. It cannot see"):
            annotate_on(cluster)
        refused.set()


def test_a_gpu_that_cannot_run_the_model_leaves_the_work_to_the_cpus(annotate_on, bad_card, tmp_path):
    with cluster_of(card={"memory_limit": 0, **GPU}) as cluster:
        with pytest.raises(NegfocusError, match=r"card .* the model does not run on its GPU \(AssertionError: Torch"):
            annotate_on(cluster, device="cuda")
        summary = annotate_on(cluster)
    assert summary.count("the model does not run on its GPU") == 1
    assert (len(rows(tmp_path / "out", "documents")), rows(tmp_path / "out", "rejects")) == (3, [])


def test_of_two_gpus_the_one_that_works_gets_the_inference(annotate_on, monkeypatch):
    def load(model, device):
        if get_worker().name == "full" and device == "cuda":
            raise MemoryError("CUDA out of memory")
        return on_cpu

    on_cpu, load.cache_clear = ModelRef.at(None).load(), lambda: None
    monkeypatch.setattr(workers, "count_gpus", lambda: (1, ""))
    monkeypatch.setattr(workers, "_load", load)
    with cluster_of(full={"memory_limit": 0, **GPU}, free={"memory_limit": 0, **GPU}) as cluster:
        summary, used = inferring_workers(cluster, lambda: annotate_on(cluster))
    assert used == {"free"} and "The worker full" in summary and "CUDA out of memory" in summary


def test_a_machine_with_a_gpu_but_without_the_extra_says_so(driver, monkeypatch):
    monkeypatch.setattr(gpus, "has_extra", lambda extra: False)
    found, warning = gpus.local_gpus("auto")
    assert found == [] and "pip install 'negfocus[gpu]'" in warning
    assert gpus.local_gpus("cpu") == ([], None)
    monkeypatch.setenv("PATH", str(Path(os.devnull).parent))
    assert gpus.local_gpus("auto") == ([], None)
