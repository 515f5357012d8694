from contextlib import ExitStack

import pytest
from distributed import Client

from tests.running import eventually, free_port, started


@pytest.fixture(scope="session")
def scheduler(tmp_path_factory, s3):
    """The address of a `dask scheduler` with two `dask worker`s, of which one claims a GPU."""
    folder, address = tmp_path_factory.mktemp("dask"), f"tcp://127.0.0.1:{free_port()}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    options = {"log": folder / "log", "cwd": folder, "env": {"CUDA_VISIBLE_DEVICES": ""}}
    with ExitStack() as stack:
        stack.enter_context(started("dask", "scheduler", "--port", address.rpartition(":")[2], *local, **options))
        for own in (["--name", "cpu"], ["--name", "gpu", "--resources", "GPU=1"]):
            stack.enter_context(started("dask", "worker", address, "--nthreads", 1, *own, *local, **options))
        with Client(address, timeout=120, set_as_default=False) as client:
            eventually(lambda: len(client.nthreads()) == 2)
        yield address


@pytest.fixture
def annotate(api, scheduler):
    """The flow, run in this process on the real server and cluster."""
    from negfocus_flows.annotate.flow import annotate_corpus

    def annotate(inputs, out, **options):
        inputs = list(map(str, inputs)) if isinstance(inputs, list) else str(inputs)
        return annotate_corpus(inputs, str(out), scheduler=scheduler, **options)

    return annotate
