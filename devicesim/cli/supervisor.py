"""A command runs in a child process, so that however that ends, the cause is named and the status is not a verdict.

The kernel may kill it for want of memory, and Ray ends it with status 1 if its cluster fails at the wrong moment.
"""

import contextlib
import mmap
import os
import signal
import sys
from collections.abc import Callable

from ..errors import MachineError
from ..exits import end_with_parent, ending, merge_interrupts


def supervised(command: Callable[[], int], refuse: Callable[[MachineError], int]) -> int:
    """The exit status, in both processes."""
    told, parent = mmap.mmap(-1, 2), os.getpid()  # shared: whether the child has a status, and that status
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    if not (child := os.fork()):
        end_with_parent(parent)
        merge_interrupts()
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        told[:] = bytes([True, status := command()])
        return status

    def pass_on(number: int, _: object) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.kill(child, number)

    signal.signal(signal.SIGINT, pass_on)
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if told[0]:
        return told[1]
    cause = "perhaps for want of memory" if code == -signal.SIGKILL else "in compiled code, or as Ray's cluster failed"
    sys.stderr.flush()
    return refuse(MachineError(f"the command's process {ending(code)} before it had a verdict, {cause}"))
