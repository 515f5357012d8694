import os

import pytest
from distributed import Client

from negfocus.errors import NegfocusError
from negfocus_flows.runtime import local

DYING = """
import os, pathlib, sys
if "spawn_main" in str(sys.orig_argv) and (death := next(pathlib.Path(__file__).parent.glob("death-*"), None)):
    death.unlink()
    os._exit(9)
"""


def test_a_worker_that_dies_while_it_starts_is_started_again_but_not_for_ever(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(DYING)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(local, "_start_method", "spawn")
    for name in (*local._ENVIRON, "PYTHONHASHSEED"):  # which Dask sets in this process too
        monkeypatch.setenv(name, os.environ.get(name, "0"))
    for number in range(4):
        (tmp_path / f"death-{number}").touch()
    with pytest.raises(NegfocusError, match="The workers did not start"), local.local_cluster(1, []):
        pass
    with local.local_cluster(1, []) as address, Client(address, set_as_default=False) as client:
        assert client.submit(abs, -1).result() == 1 and not list(tmp_path.glob("death-*"))
