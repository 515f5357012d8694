import os

import pytest


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture
def news(tmp_path):
    (folder := tmp_path / "news").mkdir()
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"
