import os
import shutil

import pytest


@pytest.fixture(scope="session", autouse=True)
def build_cache(tmp_path_factory):
    """Our headers are compiled once for all tests, and never into the user's own cache."""
    if not shutil.which("g++"):
        pytest.skip("needs g++")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEVICESIM_CACHE", os.environ.get("DEVICESIM_CACHE") or str(tmp_path_factory.mktemp("cache")))
        yield
