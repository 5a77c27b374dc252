"""An installed copy works from any folder, without the repository."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.kit import A950, ROOT


def run(*words):
    subprocess.run([str(word) for word in words], check=True, timeout=600)


def wheel():
    shutil.copytree(ROOT, "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__"))
    run(sys.executable, "-m", "build", "--outdir", "dist", "source")
    return next(Path("dist").glob("*.whl"))


def git_url():
    if not (ROOT / ".git").exists():
        pytest.skip("this copy is not a git repository")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.slow
@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_runs_the_repro(source):
    venv.create("env", with_pip=True)
    run("env/bin/pip", "install", "--quiet", "--no-deps", source())
    # The dependencies are borrowed. A path added this way does not bring its editable devicesim along.
    (next(Path("env/lib").glob("python*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    shutil.rmtree("source", ignore_errors=True)
    run("env/bin/devicesim", "repro", "syncall-deadlock", "--soc", A950)
    assert len(list(Path().glob("deadlock-*.replay"))) == 1
