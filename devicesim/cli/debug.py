"""`--debug`: the command starts gdb on itself, and the process under gdb does the work."""

import functools
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from ..errors import DevicesimError, InputError, MachineError
from .output import FAULT, NO_VERDICT, refuse_words, say

if TYPE_CHECKING:
    from ..host.debugging import FindingStop

_SCRIPT = Path(__file__).parents[1] / "native/gdb_script.py"
_STATUS_FILE = "DEVICESIM_DEBUG_STATUS"  # names where the process under gdb leaves the exit status
_SETTINGS = (
    "auto-load python-scripts off",
    "print inferior-events off",
    "print thread-events off",
    "breakpoint pending on",
    "confirm off",
)
_LEAVE_WITH_IT = 'python gdb.events.before_prompt.connect(lambda: gdb.selected_inferior().pid or gdb.execute("quit"))'


def is_debugged(words: Sequence[str]) -> bool:
    """Whether this process is the one under gdb, which follows no fork."""
    if not any(word.partition("=")[0] in ("--debug", "--break") for word in words):
        return False
    return not re.search(r"TracerPid:\s*0\b", Path("/proc/self/status").read_text())


def debugging(command: Callable[..., int]) -> Callable[..., int]:
    """Adds --debug and --break to a command that has `reporting` and an engine."""

    @click.option("--debug", is_flag=True, help="Run C++ kernels under gdb, and stop at the first error finding.")
    @click.option("--break", "breaks", multiple=True, metavar="FILE:LINE", help="--debug, and stop there too. Repeats.")
    @functools.wraps(command)
    def debugged(debug: bool, breaks: tuple[str, ...], **options: Any) -> int:
        if not debug and not breaks:
            return command(**options)
        context = click.get_current_context()
        try:
            _require_debuggable(context)
            if not is_debugged(context.obj):
                return _under_gdb(context.obj, breaks)
            return _with_debugger(functools.partial(command, **options | {"engine": "local"}), options["ignore"])
        except DevicesimError as error:
            return refuse_words(error, context.obj)

    return debugged


def _require_debuggable(context: click.Context) -> None:
    given = context.params
    chosen = context.get_parameter_source("engine") is not ParameterSource.DEFAULT
    if given["address"] or (chosen and given["engine"] != "local"):
        raise InputError("--debug runs every core in one process, so it needs --engine local")
    if given["as_json"]:
        raise InputError("--debug leaves standard output to gdb; use --report FILE.json instead of --json")
    if given.get("is_module") or given.get("script", "").endswith(".py"):
        raise InputError("--debug is for C++; in a Python kernel, call breakpoint()")


def _under_gdb(words: Sequence[str], breaks: Sequence[str]) -> int:
    try:
        name, *extra = shlex.split(os.environ.get("DEVICESIM_GDB", "")) or ["gdb"]
    except ValueError as error:
        raise InputError(f"DEVICESIM_GDB is no command line: {error}") from None
    if not (gdb := shutil.which(name)):
        raise MachineError(f"--debug needs {name}; install it, as with `apt install gdb`, or name one in DEVICESIM_GDB")
    command = [gdb, "-q", *(word for each in _SETTINGS for word in ("-iex", f"set {each}")), "-x", str(_SCRIPT)]
    for line in (_LEAVE_WITH_IT, *(f"break {each}" for each in breaks), "run"):
        command += ["-ex", line]
    command += [*extra, "--args", sys.executable, "-m", "devicesim", *words]
    with tempfile.NamedTemporaryFile("r") as status:
        settings = os.environ | {_STATUS_FILE: status.name, "DEBUGINFOD_URLS": ""}
        handler = signal.signal(signal.SIGINT, lambda *_: None)  # it is meant for gdb
        try:
            subprocess.run(command, env=settings, check=False)
        finally:
            signal.signal(signal.SIGINT, handler)
        if not (told := status.read()):
            say("note", "gdb ended before there was a verdict")
    return int(told or NO_VERDICT)


def _with_debugger(command: Callable[[], int], ignore: Sequence[str]) -> int:
    from ..host.debugging import Debugger, attached
    from ..host.silencing import kinds_named
    from ..native.operator.host_output import LOG_LEVEL

    if _STATUS_FILE not in os.environ:
        say("note", f"to print tensors and registers, tell gdb: source {_SCRIPT}")
    os.environ.setdefault(LOG_LEVEL, "0")
    with attached(debugger := Debugger(_announce, kinds_named(ignore))):
        status = command()
    if not debugger.has_stopped and status <= FAULT:
        say("note", "no error finding has a line in a C++ kernel to stop at; --break FILE:LINE stops anywhere")
    _leave_status(status)
    return status


def _announce(stop: "FindingStop") -> None:
    from ..report.terminal import Terminal, show_finding

    sys.stdout.flush()
    show_finding(Terminal(sys.stderr), stop.finding)
    call = "the call that made this finding"
    if not stop.is_cause:
        call = "its only call" if stop.visit.repeats == 1 else f"the last of its {stop.visit.repeats} calls"
    say("note", f"stopping in {stop.block} at {stop.site}, before {call}")
    sys.stderr.flush()
    _leave_status(FAULT)  # in case the user quits there


def _leave_status(status: int) -> None:
    if name := os.environ.get(_STATUS_FILE):
        Path(name).write_text(str(status))
