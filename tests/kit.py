"""What the tests share: launching a kernel, reading its findings, and calling the command."""

import contextlib
import io
import json
import linecache
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from devicesim import Device, LaunchError, UnsupportedError, asc
from devicesim.cli.main import main

ROOT = Path(__file__).parent.parent
A2 = "Ascend910B1"
A950 = "Ascend950PR_950z"
SYNCING = {"kernel_type": asc.KernelType.MIX_AIV_1_0}
BATCH = {**SYNCING, "schedule_mode": "batch"}


def launch(kernel, blocks, *args, soc=A2, engine="local", streams=1, seed=0, strategy="adversarial", **options):
    """Run one kernel, and return the result, also if the launch could not end."""
    device = Device(soc, engine=engine, streams=streams, seed=seed, strategy=strategy)
    with contextlib.suppress(LaunchError, UnsupportedError), device:
        kernel[blocks](*args, **options)
    return device.result()


def finish(device):
    """Synchronize, and return the result, also if a launch could not end."""
    with contextlib.suppress(LaunchError, UnsupportedError):
        device.synchronize()
    return device.result()


def kinds(result):
    """The kinds found, sorted. A run with no verdict has no kinds to speak of."""
    assert result.refusal is None
    return sorted({finding.kind.value for finding in result.findings})


def source_lines(finding):
    return [linecache.getline(site.file, site.line).strip() for site in finding.sites]


@asc.jit
def gm(pointer):
    tensor = asc.GlobalTensor()
    tensor.set_global_buffer(pointer)
    return tensor


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def cli(*words):
    """The command, in this process."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main([str(word) for word in words])
        except SystemExit as stop:
            return Ran(stop.code, out.getvalue(), err.getvalue())
    raise AssertionError("the command did not exit")


def command(*words):
    return [sys.executable, "-m", "devicesim", *map(str, words)]


def cli_process(*words, **options):
    """The command, in a process of its own, as `exec` and a fresh cluster need."""
    done = subprocess.run(command(*words), capture_output=True, text=True, timeout=240, check=False, **options)
    return Ran(done.returncode, done.stdout, done.stderr)
