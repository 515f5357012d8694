import uuid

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
