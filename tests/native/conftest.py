import shutil

import pytest


@pytest.fixture(scope="session", autouse=True)
def build_cache(_shared_build_cache):
    """For the tests that compile."""
    if not shutil.which("g++"):
        pytest.skip("needs g++")
