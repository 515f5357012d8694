import time
import uuid
from types import SimpleNamespace

import pytest

from negfocus.errors import NegfocusError
from negfocus_storage import lock
from negfocus_storage.folder import Folder
from negfocus_storage.lock import exclusive


@pytest.fixture
def bucket(s3, monkeypatch):
    monkeypatch.setattr(lock, "LEASE_SECONDS", 4.0)
    return Folder(f"{s3}/{uuid.uuid4().hex}", ".")


@pytest.mark.parametrize("remote", [False, True])
def test_a_second_writer_is_refused_until_the_first_ends(tmp_path, bucket, remote):
    folder = bucket if remote else Folder(str(tmp_path), ".")
    with exclusive(folder, "lock"), pytest.raises(NegfocusError, match="Another run"), exclusive(folder, "lock"):
        pass
    with exclusive(folder, "lock") as check:
        check()


def test_a_silent_holder_loses_its_lease_and_knows_it(bucket):
    silent = lock._Lease(bucket, "lock")
    silent._stop.set()
    with exclusive(bucket, "lock"), pytest.raises(NegfocusError, match="could not be renewed"):
        silent.check()


def test_a_holder_that_was_suspended_stops_writing(bucket, monkeypatch):
    lease = lock._Lease(bucket, "lock")
    lease._stop.set()
    lease._heart.join()
    woke_at = time.time() + 3600
    with monkeypatch.context() as patch, pytest.raises(NegfocusError, match="could not be renewed"):
        patch.setattr(lock, "time", SimpleNamespace(monotonic=time.monotonic, time=lambda: woke_at))
        lease.check()


def test_a_holder_whose_clocks_stood_still_sees_that_another_took_over(bucket):
    with exclusive(bucket, "lock") as check, pytest.raises(NegfocusError, match="could not be renewed"):
        bucket.write("lock/1", b"a rival")
        check()
