"""The calls of an operator's own tests: those of tikicpulib.h, and the news from gtest."""

import contextlib
from dataclasses import replace

from ...core.steps import KernelType
from ...errors import LaunchError, UnsupportedError
from ...host.result import Result, TestRecord
from ...host.session import Session, merged
from .acl import Acl
from .launches import Configuration, Launches

# By the numbers of KernelMode.
_MODES = (KernelType.MIX_AIC_1_2, KernelType.MIX_AIC_1_0, KernelType.MIX_AIV_1_0, KernelType.MIX_AIC_1_1)
_MOST_COMMANDS = 3
_BY_HAND = "a test sets its sizes and its tiling by hand, so a finding may be the test's fault and not the kernel's"


class GtestCalls:
    def __init__(self, acl: Acl, launches: Launches, session: Session) -> None:
        self._acl = acl
        self._launches = launches
        self._session = session
        self._mode: KernelType | None = None  # these two last from test to test
        self._key = 0
        self._has_run_blocks = False
        self._running = ""
        self._results: list[Result] = []
        self._records: list[TestRecord] = []
        self._failed_commands: dict[str, None] = {}

    def GmAlloc(self, size: int) -> int:
        return self._acl.allocations.add_on_device(size, self._acl.call.frames, is_mapped=True).address

    def SetKernelMode(self, mode: int) -> None:
        self._mode = _MODES[mode % len(_MODES)]

    def set_tiling_key(self, key: int) -> None:
        self._key = key

    def configure_blocks(self, blocks: int) -> None:
        call = self._acl.call
        chosen = Configuration(call.frames, (blocks, 1, 1), 0, tiling_key=self._key, kernel_type=self._mode)
        self._launches.configured[call.thread] = [chosen]

    def run_blocks(self) -> None:
        """A launch that cannot end stops only its own test."""
        self._has_run_blocks = True
        with contextlib.suppress(LaunchError, UnsupportedError) if self._running else contextlib.nullcontext():
            self._acl.streams.wait_for_all()

    def test_started(self, name: int, length: int) -> None:
        self._running = self._acl.process.read(name, length).decode(errors="replace")

    def test_ended(self, failed: int) -> None:
        result = self._take()
        keys = tuple(each.rated_key for each in result.findings)
        self._records.append(TestRecord(self._running, not failed, len(result.launches), keys, result.refusal))
        self._running = ""

    def command_failed(self, command: int, length: int) -> None:
        self._failed_commands[self._acl.process.read(command, length).decode(errors="replace")] = None

    def _take(self) -> Result:
        checks = self._acl.checks
        checks.finish()
        result = self._session.take_result()
        self._results.append(replace(result, findings=tuple(map(checks.completed, result.findings))))
        return self._results[-1]

    def result(self) -> Result:
        """Of the whole program, once it has ended, whether it has tests or not."""
        if self._running:
            self.test_ended(True)
        self._take()
        result, commands = merged(self._results), list(self._failed_commands)
        notes = [f"a test's command failed: {each:.200}" for each in commands[:_MOST_COMMANDS]]
        notes += [f"and so did {len(commands) - _MOST_COMMANDS} more"] * (len(commands) > _MOST_COMMANDS)
        notes += [_BY_HAND] * bool(self._has_run_blocks and result.findings)
        return replace(result, notes=(*result.notes, *notes), tests=tuple(self._records))
