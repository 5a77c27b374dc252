"""A tree swept on machines that share no disk, of which two are lost in mid-run."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.kit import ROOT, cli
from tests.native.hosts import HOSTS, ISOLATED
from tests.native.test_trees import HEADERS, operator
from tests.native.twice import write

# It holds each host in the middle of a case, and has a module beside it that must travel too.
GOLDEN = """
import os, pathlib, time
from value import WRITTEN

__golden__ = {"kernel": {"NAME": "golden"}}

def golden(x):
    pathlib.Path("SEEN", "held-" + os.environ.get("HOST", "")).touch()
    while pathlib.Path("SEEN", "hold").exists():
        time.sleep(0.1)
    x.flat[0] = WRITTEN
    return x
"""
MARKING = """
import os, pathlib
plain_kernel = OPERATOR.kernels[0]

def marking(*arguments):
    pathlib.Path("SEEN", "core-" + os.environ["HOST"]).touch()
    plain_kernel(*arguments)

OPERATOR = replace(OPERATOR, kernels={0: marking})
"""
COMPILER = """#!/bin/sh
for word; do
    case "$word" in */ops/*_tiling.cpp | */ops/*/op_kernel/*.cpp) echo "$HOST ${word##*/}" >> SEEN/compiled ;; esac
done
exec g++ "$@"
"""


def outcomes(report):
    return [
        (each["name"], each["status"], each["compared"], [found["sites"] for found in each["findings"]])
        for each in report["cases"]
    ]


@pytest.mark.slow
def test_each_case_has_one_result_though_a_host_is_killed_and_another_cut_off(tmp_path):
    if (
        not shutil.which("ip")
        or subprocess.run([*ISOLATED, "ip", "link", "add", "type", "veth"], check=False).returncode
    ):
        pytest.skip("needs ip and network namespaces")
    scale = (ROOT / "examples/scale.py").read_text() + MARKING
    write({name: text.replace("SEEN", str(tmp_path)) for name, text in {"scale.py": scale, "cxx": COMPILER}.items()})
    Path("cxx").chmod(0o755)
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:  # the paths of Ray's sockets must be short
        files = HEADERS | operator("math/good") | operator("math/other") | operator("math/stray", header="far.h")
        for name in ("good", "other", "stray"):
            golden = GOLDEN.replace("NAME", name).replace("SEEN", str(tmp_path))
            files |= {
                f"math/{name}/tests/assets/golden.py": golden,
                f"math/{name}/tests/assets/value.py": "WRITTEN = 1",
            }
        write(files, f"{folder}/ops")
        calm = cli("sweep", f"{folder}/ops", "--budget", 1000, "--engine", "local", "--json").json
        env = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        env |= {"PYTHONPATH": f"{ROOT}:{env.get('PYTHONPATH', ROOT)}", "DEVICESIM_CXX": str(tmp_path / "cxx")}
        subprocess.run(
            [*ISOLATED, sys.executable, "-m", "tests.native.hosts", folder], check=True, env=env, timeout=900
        )
    outcome = json.loads(Path("outcome.json").read_text())
    assert {each.name for each in tmp_path.glob("core-*")} == {f"core-{name}" for name in HOSTS}
    assert {each.name for each in tmp_path.glob("held-?*")} == {f"held-{name}" for name in HOSTS}
    builders, sources = zip(*map(str.split, outcome["compiled"]), strict=True)
    assert (set(builders), len(sources), len(set(sources))) == ({"killed", "cut"}, 6, 6)
    assert [each["status"] for each in calm["summary"]["operators"]] == ["clean", "clean", "findings"]
    assert calm["summary"]["compared"] > 6
    assert outcomes(outcome["report"]) == outcomes(calm)
