import os
from pathlib import Path

import pytest
from hypothesis import settings

import negfocus
from tests.allennlp_fixtures import allennlp_python, tiny_archives, tiny_elmo  # noqa: F401
from tests.webhook import webhook  # noqa: F401

if "PYTEST_XDIST_WORKER" in os.environ:  # Threads that spin while they wait would take the other process's core.
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_WAIT_POLICY": "PASSIVE"}

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_home(tmp_path_factory):
    """Keeps the user's promoted models, checkpoints and Prefect server out of the tests."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEGFOCUS_REGISTRY", str(home / "models"))
        patch.setenv("PREFECT_HOME", str(home / "prefect"))
        patch.delenv("PREFECT_API_URL", raising=False)
        patch.delenv("NEGFOCUS_MODEL", raising=False)
        patch.delenv("NEGFOCUS_NOTIFY", raising=False)
        yield


@pytest.fixture(scope="session")
def model():
    return negfocus.load()


@pytest.fixture(scope="session")
def corpora():
    """The public corpora, which are not part of the repository."""
    folder = Path(__file__).parents[2] / "shared" / "corpora"
    if not folder.is_dir():
        pytest.skip("../shared/corpora is absent")
    return folder


@pytest.fixture
def tools(monkeypatch):
    """Makes spaCy, datasets and Label Studio's SDK importable for one test, and returns their folder."""
    folder = Path(__file__).parents[1] / ".venv-tools"
    if not folder.is_dir():
        pytest.skip("run `make tools`")
    monkeypatch.syspath_prepend(folder)
    return folder


@pytest.fixture(scope="session")
def s3():
    """A bucket on an S3 server on loopback. The environment points at it, for this process and its children."""
    import boto3
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.get_host_and_port()[1]}")
        patch.setenv("AWS_ACCESS_KEY_ID", "test")
        patch.setenv("AWS_SECRET_ACCESS_KEY", "test")
        patch.setenv("AWS_DEFAULT_REGION", "us-east-1")
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        boto3.client("s3").create_bucket(Bucket="news")
        yield "s3://news"
    server.stop()


@pytest.fixture(scope="session")
def api(_own_home):
    """The environment that points a command at a real Prefect server, which this process's flows use too."""
    from negfocus_flows.runtime.server import prefect_api

    with pytest.MonkeyPatch.context() as patch, prefect_api(("127.0.0.1", 0)) as url:
        patch.delenv("PREFECT_API_URL")  # so that a command starts its own server unless it is given this one
        yield {"PREFECT_API_URL": url}
        os.environ["PREFECT_API_URL"] = url
