import os
import signal
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

pytest.register_assert_rewrite("tests.kit", "tests.instructions.harness")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.register_profile("fresh", settings.get_profile("seeded"), derandomize=False)  # --hypothesis-profile fresh
settings.load_profile("seeded")
# Hypothesis also draws literals from the modules imported so far, so examples would vary with the order of tests.
providers._get_local_constants = lambda: providers._local_constants
# A shell starts a background job with Ctrl-C ignored, and the commands that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _no_warm_cluster():
    """The tests neither use nor disturb a cluster that the developer keeps warm."""
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEVICESIM_RUNTIME_DIR", folder)
        yield


@pytest.fixture(scope="session", autouse=True)
def _shared_build_cache(tmp_path_factory):
    """Our headers are compiled once for all tests and all of xdist's workers, and never into the user's own cache."""
    folder = tmp_path_factory.getbasetemp()
    folder = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEVICESIM_CACHE", os.environ.get("DEVICESIM_CACHE") or str(folder / "cache"))
        yield


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def upstream_data():
    """Cases from Huawei's repositories, which are not ours to distribute."""
    folder = Path(os.getenv("DEVICESIM_UPSTREAM_DATA") or Path(__file__).parents[2] / "shared" / "data")
    if not folder.is_dir():
        pytest.skip("upstream's cases are absent; DEVICESIM_UPSTREAM_DATA names their folder")
    return folder
