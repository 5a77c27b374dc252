"""Flags and barriers between the pipes of one core.

A wait stalls only its own pipe. The scalar unit goes on issuing, so what it sends to that pipe is held back until the
flag is set. If the scalar unit itself must wait, nothing can set a flag any more, and the core hangs.

A set that finds its flag up takes effect when a wait has lowered it (inferred: the manual forbids that and says that
a barrier then hangs, while kernels that set twice and wait twice pass on devices).
"""

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn

from ...findings import Kind, Severity, Site, Where, plural
from ...isa.pipes import EVENT_IDS, PIPE_NAMES, S, V
from .clocks import Clock

if TYPE_CHECKING:
    from ..core import Core

_NOT_HELD = 1 << 63

_Held = tuple[Where, int, Callable[..., None], tuple[Any, ...]]


class Flag:
    """One bit from pipe `source` to pipe `target`."""

    __slots__ = ("behind", "event_id", "label", "mark", "passed", "pool", "site", "source", "target")

    def __init__(self, source: int, target: int, label: str) -> None:
        self.source = source
        self.target = target
        self.label = label
        self.mark: Clock | None = None  # not None while the flag is up
        self.site: Where = ("", 0)  # of the last set
        self.passed = 0  # waits that have had their set
        self.behind: deque[Clock] | None = None  # the marks of sets that found it up
        self.event_id = 0
        self.pool: list[int] = []  # the heap of free ids that a queue returns it to

    def __str__(self) -> str:
        return f"{PIPE_NAMES[self.source]}_{PIPE_NAMES[self.target]} {self.label}"


class Flags:
    def __init__(self, core: "Core") -> None:
        self._core = core
        self._clocks = core.clocks
        self.named: dict[tuple[int, int, int], Flag] = {}
        self.stalled: dict[int, tuple[Flag, Where]] = {}
        self.issued_at = _NOT_HELD  # while a held instruction runs: how many scalar accesses came before it
        self._held: list[deque[_Held]] = [deque() for _ in PIPE_NAMES]
        self._set_twice: dict[Flag, tuple[Site, Site]] = {}

    def flag(self, source: int, target: int, event_id: int) -> Flag:
        """The flag that set_flag and wait_flag mean."""
        self._core.in_range("the event id", event_id, EVENT_IDS - 1)
        key = (source, target, event_id)
        if key not in self.named:
            self.named[key] = Flag(source, target, f"flag {event_id}")
        return self.named[key]

    @property
    def catching_up(self) -> bool:
        """Whether the running instruction was held back."""
        return self.issued_at != _NOT_HELD

    def hold(self, pipe: int, action: Callable[..., None], arguments: tuple[Any, ...]) -> None:
        self._held[pipe].append((self._core.site, self._clocks.issued[S], action, arguments))

    def set(self, flag: Flag) -> None:
        stalled = self.stalled
        if stalled and flag.source in stalled:
            self.hold(flag.source, self.set, (flag,))
            return
        if flag.mark is None:
            flag.mark = self._clocks.mark(flag.source)
        else:
            flag.behind = flag.behind or deque()
            flag.behind.append(self._clocks.mark(flag.source))
            self._set_twice.setdefault(flag, (self._core.here("set again"), Site(*flag.site, "first set")))
        flag.site = self._core.site
        if stalled and flag.target in stalled and stalled[flag.target][0] is flag:
            self.resume(flag.target, lambda: self.wait(flag))

    def wait(self, flag: Flag) -> None:
        target, mark = flag.target, flag.mark
        if target in self.stalled:
            self.hold(target, self.wait, (flag,))
        elif mark is not None:
            self._clocks.learn(target, mark)
            flag.mark = None
            flag.passed += 1
            if flag.behind:
                flag.mark = flag.behind.popleft()
                if not flag.behind:
                    self._report_set_twice(flag, Severity.WARNING, _LOWERED_IN_TIME)
        else:
            self.stalled[target] = (flag, self._core.site)
            while target == S and S in self.stalled:
                self._await_other_cores()

    def set_and_wait(self, flag: Flag) -> None:
        if self.stalled or flag.mark is not None:
            self.set(flag)
            self.wait(flag)
        else:
            self._clocks.learn(flag.target, self._clocks.mark(flag.source))
            flag.passed += 1

    def barrier(self, pipe: int) -> None:
        if pipe in self.stalled:
            self.hold(pipe, self.barrier, (pipe,))
        else:
            self._clocks.learn(pipe, self._clocks.mark(pipe))

    def drain(self) -> None:
        """Wait until every pipe is idle."""
        while self.stalled:
            self._await_other_cores()
        for flag, sites in self._set_twice.items():
            message = f"{flag} is set twice with no wait between, so the barrier on all pipes never returns"
            self._core.halt(Kind.DEADLOCK, message, self._core.here("waits"), *sites, fix=_PAIR_THEM)
        self._clocks.drain()

    def await_vector_register(self) -> None:
        """The scalar unit waits for the vector unit before it reads one of its registers (inferred)."""
        if V in self.stalled:
            self.drain()
        self._clocks.learn(S, self._clocks.mark(V))

    def finish(self) -> None:
        for flag in list(self._set_twice):
            self._report_set_twice(flag, Severity.ERROR, _NEVER_LOWERED)
        self.drain()

    def stall(self, pipe: int) -> None:
        """For a wait that is none of the core's own flags."""
        self.stalled[pipe] = Flag(pipe, pipe, "of another core"), self._core.site

    def resume(self, pipe: int, end_wait: Callable[[], None]) -> None:
        core = self._core
        del self.stalled[pipe]
        end_wait()
        site, issued_at, held = core.site, self.issued_at, self._held[pipe]
        while held and pipe not in self.stalled:
            core.site, self.issued_at, action, arguments = held.popleft()
            action(*arguments)
        core.site, self.issued_at = site, issued_at

    def _report_set_twice(self, flag: Flag, severity: Severity, why: str) -> None:
        sites = self._set_twice.pop(flag)
        message = f"{flag} is set twice with no wait between, which is undefined: a flag is one bit"
        self._core.report(Kind.INVALID_INSTRUCTION, message, *sites, fix=_PAIR_THEM, details=(why,), severity=severity)

    def _await_other_cores(self) -> None:
        """The scalar unit can issue nothing more, so only they can let a pipe go on."""
        if not self._core.cross_core.await_a_pipe():
            self._hang()

    def _hang(self) -> NoReturn:
        waits = self.stalled.items()
        details = [
            f"pipe {PIPE_NAMES[pipe]} waits for {flag} ({Site(*site)}): "
            f"{plural(flag.passed, 'set')}, {plural(flag.passed + 1, 'wait')}"
            for pipe, (flag, site) in waits
        ]
        details += [
            f"{flag} is up, and no pipe waits for it ({Site(*flag.site)})"
            for flag in self.named.values()
            if flag.mark is not None
        ]
        self._core.halt(
            Kind.DEADLOCK,
            "a pipe waits for a flag that is never set",
            *(Site(*site, f"{PIPE_NAMES[pipe]} waits") for pipe, (_, site) in waits),
            details=tuple(details),
            fix=_PAIR_THEM,
        )


_PAIR_THEM = "give each wait_flag one set_flag with the same event and id"
_LOWERED_IN_TIME = "a warning, since a later wait lowers the flag for the second set"
_NEVER_LOWERED = "an error, since no wait lowers the flag for the second set, so its pipe can hang"
