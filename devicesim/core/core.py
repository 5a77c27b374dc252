"""The state of one core while it runs a block, and the boundary through which every instruction reaches it."""

import functools
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, NoReturn

from ..errors import UnsupportedError
from ..findings import Finding, Kind, Severity, Site, Where
from ..isa.architectures import ARCHITECTURES
from ..isa.enums import TPosition
from ..isa.memories import MEMORIES, UB, Memory, memory_at
from .cube.unit import Cube
from .events import BlockObserver, Mark
from .operands import Region
from .progress import Progress
from .state.allocation import Storage
from .state.allocator import Allocator
from .state.clocks import Clock, PipeClocks
from .state.cross_core import CrossCore
from .state.doubts import Doubt, Doubts
from .state.event_ids import EventPool
from .state.flags import Flags
from .state.global_memory import GlobalView
from .state.junk import DOUBTFUL, Origins
from .state.local_memory import LocalMemory
from .state.modes import Modes
from .state.mutexes import Mutexes
from .state.on_trial import GlobalOnTrial, LocalOnTrial
from .state.queues import Queue, Slot
from .state.scalar_cache import ScalarCache
from .state.siblings import Siblings
from .state.thread_cache import ThreadCache
from .state.uncached import Uncached
from .steps import BlockId, Kernel, Pause, Step, StepRequest, Stop

if TYPE_CHECKING:
    from ..explanations.recorder import Recorder

Suspend = Callable[[Stop], StepRequest]

# Each greenlet has its own context, so each block sees its own core.
running: ContextVar["Core"] = ContextVar("running")


class Halt(BaseException):
    """Unwinds a block that cannot go on. A kernel's own `except Exception` does not catch it."""

    def __init__(self, failure: Finding | UnsupportedError) -> None:
        self.failure = failure


class _Memories(dict[int, LocalMemory]):
    """By number. Each is made when it is first used."""

    def __init__(self, core: "Core") -> None:
        self._core = core

    def __missing__(self, number: int) -> LocalMemory:
        return self.setdefault(number, self._core.make_memory(MEMORIES[number]))


class Core:
    # Python is slow to find the attributes of an object that has over thirty. These are those of every instruction.
    __slots__ = ("__dict__", "_cube", "architecture", "calls", "chip", "clocks", "flags", "gm", "kernel", "memories",
                 "modes", "progress", "shortcuts", "site", "ub")  # fmt: skip
    recorder: "Recorder | None" = None  # only while the block is being explained

    def __init__(self, kernel: Kernel, block: BlockId, storage: Storage, suspend: Suspend) -> None:
        self.kernel = kernel
        self.block = block
        self._cube = block.cube
        self.chip = kernel.chip
        self.suspend = suspend  # ends the step, and returns when the next one begins
        self.site: Where = ("", 0)  # front ends set it before each call
        self.calls = 0  # and count their calls here
        self.every_scalar = bool(kernel.trial and kernel.trial.every_scalar)  # compiled code brings each one here
        self.shortcuts: dict[Hashable, Any] = {}  # see calls/recurring.py
        self.step = Step(block)
        self._turn: Step | None = None  # the last step that had a round to itself
        self._reported: set[Hashable] = set()
        self.at_end: list[Callable[[], None]] = []  # checks that need to know all that the block has done
        self._lines_reported: set[Site] = set()
        self.architecture = ARCHITECTURES[self.chip.architecture]
        self.clocks = PipeClocks(block.cube)
        self.observers = [observer(self) for observer in kernel.observers]
        self.flags = Flags(self)
        self.events = EventPool(self)
        self.mutexes = Mutexes(self)
        self.junk = Origins(self)
        self.doubts = Doubts(self)
        self.memories = _Memories(self)
        self.ub = self.memories[UB.number]
        self.allocator = Allocator(self)  # that of the TPipe which has allocated last
        self.live_pipes: list[Allocator] | None = None  # None until the kernel makes a TPipe
        self.queues: dict[Queue, None] = {}  # those that have buffers
        self.fixed_slots: dict[tuple[Region, TPosition], Slot] = {}  # buffers that no allocator has made
        self.gm = self.make_view(storage)
        self.cache = ScalarCache(self)
        self.uncached = Uncached(self)
        self.modes = Modes()
        self.cross_core = CrossCore(self)
        self.siblings = Siblings(self)
        self.progress = Progress(self)

    def make_memory(self, memory: Memory) -> LocalMemory:
        return (LocalOnTrial if self.kernel.trial else LocalMemory)(self, memory)

    def make_view(self, storage: Storage) -> GlobalView:
        return (GlobalOnTrial if self.kernel.trial else GlobalView)(self, storage)

    @functools.cached_property
    def cube(self) -> Cube:
        return Cube(self)

    def issue(self, pipe: int, instruction: Callable[..., None], *operands: Any) -> None:
        """Run `instruction(core, *operands)` on a vector core's `pipe`: now, or once that pipe has its flag."""
        if self._cube:
            # One source serves both kinds of core, and vector work compiles to nothing on a cube core.
            if not self.kernel.kernel_type.cores.vector:
                self.invalid(f"a kernel of type {self.kernel.kernel_type.name} has no vector core for this instruction")
        elif pipe in self.flags.stalled:
            self.flags.hold(pipe, instruction, (self, *operands))
        else:
            instruction(self, *operands)

    @functools.cached_property
    def thread_cache(self) -> ThreadCache:
        return ThreadCache(self)

    def memory_at(self, position: TPosition) -> Memory:
        return memory_at(position) or self.unsupported(f"memory at TPosition.{position.name}")

    def has(self, region: Region) -> bool:
        """Whether this kind of core has the memory of a local region."""
        return MEMORIES[region.buffer].on_cube_core == self._cube

    def learnable(self) -> list[Clock]:
        """Every clock that a pipe has now, or may still learn from a flag."""
        in_queues = (slot.flag for queue in self.queues for slot in queue.slots if slot.flag)
        flags = [*self.flags.named.values(), *in_queues, *self.mutexes.unlocks.values()]
        behind = (mark for flag in flags for mark in flag.behind or ())
        return [*self.clocks.known, *(flag.mark for flag in flags if flag.mark is not None), *behind]

    def notifier(self, first: Callable[..., None], *events: str) -> Callable[..., None]:
        """One call that tells of `events` to `first`, and to all the observers that do not ignore them."""
        listeners = [first, *([self.doubts.access] if self.kernel.trial else [])] + [
            getattr(each, event)
            for each in self.observers
            for event in events
            if getattr(type(each), event) is not getattr(BlockObserver, event)
        ]

        def notify(*details: Any) -> None:
            for listener in listeners:
                listener(*details)

        return listeners[0] if len(listeners) == 1 else notify

    def use(self, mark: Mark, value: float, purpose: str) -> None:
        if self.kernel.trial and mark == DOUBTFUL:
            self.doubts.used_as(purpose)
            return
        for observer in self.observers:
            observer.scalar_used(mark, value, purpose)

    def here(self, role: str = "") -> Site:
        return Site(*self.site, role)

    def report(
        self,
        kind: Kind,
        message: str,
        *sites: Site,
        fix: str = "",
        details: tuple[str, ...] = (),
        severity: Severity = Severity.ERROR,
        subject: str = "",
    ) -> None:
        """Record a finding at `sites`, by default the current line, and carry on."""
        sites = sites or (self.here(),)
        if (kind, sites, subject, severity) not in self._reported:
            self._reported.add((kind, sites, subject, severity))
            self._lines_reported.update(sites)
            self.step.findings.append(Finding(kind, message, sites, severity, details, fix, subject=subject))

    def doubt(
        self, kind: Kind, message: str, *sites: Site, fix: str = "", details: tuple[str, ...] = (), subject: str = ""
    ) -> Doubt:
        """Record a broken rule that does harm only through some bytes. Name them each time, whether it is new or not.

        As in `core.doubt(kind, "the scratch overlaps the source").holds(dst.region, (start, stop))`, once the result
        is stored. Compute values as a device most likely would. A fault that can hang or trap is for `report`.
        """
        sites = sites or (self.here(),)
        key = kind, frozenset(sites), subject
        if key not in self._reported:
            self._reported.add(key)
            self._lines_reported.update(sites)
            self.step.findings.append(
                Finding(kind, message, sites, details=details, fix=fix, subject=subject, doubtful=True)
            )
        return Doubt(self, key)

    def invalid(self, message: str, fix: str = "") -> None:
        self.report(Kind.INVALID_INSTRUCTION, message, fix=fix)

    def warn(self, kind: Kind, message: str, why: str, *sites: Site, fix: str = "") -> None:
        """For a rule of Huawei's debug tools, where a device does something that is well defined."""
        self.report(kind, message, *sites, fix=fix, details=(f"a warning, since {why}",), severity=Severity.WARNING)

    def warn_invalid(self, message: str, why: str, fix: str = "") -> None:
        self.warn(Kind.INVALID_INSTRUCTION, message, why, fix=fix)

    def warn_at_end(self, kind: Kind, message: str, why: str, fix: str) -> None:
        """Warn of this line, unless by the block's end another finding has told what came of it."""
        site = self.here()

        def warn() -> None:
            if site not in self._lines_reported:
                self.warn(kind, message, why, site, fix=fix)

        if (kind, site) not in self._reported:
            self._reported.add((kind, site))
            self.at_end.append(warn)

    def in_range(self, what: str, value: int, highest: int) -> bool:
        """Whether a field of an instruction can hold `value`. If not, that is reported."""
        if not 0 <= value <= highest:
            self.invalid(f"{what} is {value}; the instruction takes 0 to {highest}")
        return 0 <= value <= highest

    def halt(self, kind: Kind, message: str, *sites: Site, fix: str = "", details: tuple[str, ...] = ()) -> NoReturn:
        raise Halt(Finding(kind, message, sites or (self.here(),), details=details, fix=fix))

    def halt_invalid(self, message: str) -> NoReturn:
        self.halt(Kind.INVALID_INSTRUCTION, message)

    def unsupported(self, what: str) -> NoReturn:
        raise Halt(UnsupportedError(f"{what} is not supported", self.here()))

    def give_way(self, waiting_in: str = "") -> None:
        """End the step, and go on in the next round."""
        self.suspend(Stop(Pause.FULL, self.site, waiting_in))

    def take_turn(self) -> None:
        """Go on in a step beside which no other block runs, so that an atomic update can return the true old value."""
        if self._turn is not self.step:
            self.suspend(Stop(Pause.TURN, self.site))
            self._turn = self.step

    def finish(self) -> None:
        """What the device does when the kernel returns."""
        for queue in self.queues:  # as the TPipe's destructor does
            queue.await_freed()
        self.flags.finish()
        for queue in self.queues:
            queue.report_unfreed()
        for check in self.at_end:
            check()
        self.cache.clean_all()
        self.siblings.finish()
        for observer in self.observers:
            observer.block_ended()
        self.doubts.expire(block_ended=True)

    def dissolve(self) -> None:
        """Its parts refer back to it, and waiting for the collector would pile up one UB for each block."""
        vars(self).clear()
        for name in Core.__slots__[1:]:
            delattr(self, name)

    def take_step(self, stop: Stop) -> Step:
        """All that the block has done since the last call."""
        step, self.step = self.step, Step(self.block)
        step.stop = stop
        step.instructions = sum(self.clocks.issued)
        step.cycle = max(self.clocks.cycle)
        step.busy = self.clocks.take_busy()
        self.gm.close(step)
        self.progress.close(step)
        return step
