"""Running a built program to its end, answering its calls."""

import contextlib
import os
import signal
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...core.progress import DEFAULT_WORK_LIMIT
from ...errors import DevicesimError, InterruptError, LaunchError, MachineError, UnsupportedError
from ...exits import ending
from ...findings import Kind
from ...host.result import Result
from ...host.session import Session
from .acl import Acl
from .copies import Copies
from .executable import Executable
from .graphs import Graphs
from .gtest_calls import GtestCalls
from .host_checks import UnwrittenCopy
from .launches import Launches
from .process import GoneError, LastWords, Overheard, started
from .project import Project

_SECONDS_BETWEEN_CALLS = 30  # of processor time, at the default work limit
_STOPPED = 1  # the exit code of a program whose launch cannot end


class Ran(NamedTuple):
    result: Result
    exit_code: int
    unwritten_copies: Sequence[UnwrittenCopy]


def run(
    project: Project,
    executable: Executable,
    session: Session,
    words: Sequence[str],
    folder: Path | None,
    output: Overheard | None = None,
) -> Ran:
    """`words` begin with the name that the program is to know itself by."""
    device = session.device()
    patience = _SECONDS_BETWEEN_CALLS * session.settings.work_limit / DEFAULT_WORK_LIMIT
    # Programs call their scripts with `python3`, and this one has NumPy.
    variables = {"PATH": os.pathsep.join([os.environ.get("PATH", os.defpath), str(Path(sys.executable).parent)])}
    sys.stdout.flush()
    with started(executable.path, words, folder, variables, patience, output) as process:
        acl = Acl(process, executable, device)
        copies, launches = Copies(acl), Launches(acl, project, executable)
        tests = GtestCalls(acl, launches, session)
        acl.families += [copies, launches, tests, Graphs(acl)]
        if project.apis:
            from .aclnn import Aclnn  # slow, since it brings all that operators need

            acl.families.append(Aclnn(acl, project.apis, launches, copies))
        notes, code = list[str](), 0
        try:
            _answer_all(acl)
            code, last = process.wait()
            # What the program left queued when it failed may hold the cause.
            acl.streams.drop_copies()
            with contextlib.suppress(LaunchError):
                acl.streams.wait_for_all()
            notes = _account_for(acl, code, last, patience)
        except LaunchError:
            code = _STOPPED
        except (DevicesimError, KeyboardInterrupt) as error:
            session.refuse(error if isinstance(error, DevicesimError) else InterruptError())
            device.cancel()
    result = tests.result()
    code = 0 if result.refusal else 128 - code if code < 0 else code
    return Ran(replace(result, notes=(*result.notes, *notes)), code, acl.checks.unwritten_copies)


def _answer_all(acl: Acl) -> None:
    with contextlib.suppress(GoneError):
        while True:
            acl.answer(acl.process.next_call())


def _account_for(acl: Acl, code: int, last: LastWords, patience: float) -> list[str]:
    """A finding, a refusal or a note, if the program has not ended of its own accord."""
    checks = acl.checks
    if last.forked:
        raise UnsupportedError("a call of ACL from a child process is not supported")
    if code >= 0 or -code == signal.SIGPIPE:
        return []
    if -code == signal.SIGINT:
        raise InterruptError
    if -code != last.signal and -code not in (signal.SIGSEGV, signal.SIGABRT):
        raise MachineError(f"the program's process {ending(code)}")
    site = checks.site(last.frames, "on the host")
    if last.signal == signal.SIGVTALRM:
        message = f"the host computes for {patience:g} s without a call of ACL"
        checks.report(Kind.RUNAWAY, message, [site], "if the loop does end, raise --work-limit")
    elif last.signal == signal.SIGSEGV and (found := acl.allocations.at(last.address)):
        name, fix = checks.name_of(found), "" if found.is_mapped else "copy it with aclrtMemcpy"
        fault = "which is device memory" if fix else "which has been freed" if found.freed else "past its end"
        other = checks.site(found.freed or found.made, "freed" if found.freed else "allocated")
        checks.report(Kind.OUT_OF_BOUNDS, f"the host crashes on an access to {name}, {fault}", [site, other], fix)
    else:
        return [f"the program {ending(code)}" + (f" at {site}" if site else "")]
    return []
