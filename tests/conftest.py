from pathlib import Path

import pytest
from hypothesis import settings

import negfocus

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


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
