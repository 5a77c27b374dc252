"""A block's side of synchronisation with other blocks."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, NamedTuple

import numpy as np

from ...dtypes import Array, int32
from ...findings import Kind, Severity, Where
from ...isa.pipes import MTE3, S
from ..operands import BLOCK, Bursts, Operand
from ..steps import AccessKind, KernelType, Pause, Scope, Signal, StepRequest, Stop, Watch
from .clocks import ACQUIRED

if TYPE_CHECKING:
    from ..core import Core

FLAG_IDS: Final = 16
# The flags that the hard SyncAll is built from.
CUBES_MEET: Final = 11
VECTORS_ARRIVE: Final = 12
CUBE_RELEASES: Final = 13
VECTORS_MEET: Final = 14
# Ids beyond the hardware's keep these counters apart from the others.
PEER_FLAGS: Final = 32
ORDERED_SECTION: Final = 64
MATMUL_PAIR: Final = 65

_WORDS = BLOCK // int32.size


class _Waiting(NamedTuple):
    flag: int
    call: str
    site: Where


class CrossCore:
    def __init__(self, core: "Core") -> None:
        self._core = core
        self._waiting: dict[int, _Waiting] = {}  # by the pipe that waits while the rest of the core goes on
        self._sections = 0

    def sync_all(self, vector_only: bool) -> None:
        core = self._core
        self._need_hardware_sync("sync_all")
        core.flags.drain()
        if vector_only:
            if core.block.cube and core.kernel.kernel_type.cores.vector:
                return
            self._signal(S, Scope.ALL, VECTORS_MEET)
            self._wait(S, VECTORS_MEET, "sync_all")
        elif core.block.cube:
            self._wait(S, VECTORS_ARRIVE, "sync_all, for its vector cores")
            self._signal(S, Scope.ALL, CUBES_MEET)
            self._wait(S, CUBES_MEET, "sync_all")
            self._signal(S, Scope.AI_CORE, CUBE_RELEASES)
        else:
            self._signal(S, Scope.AI_CORE, VECTORS_ARRIVE)
            self._wait(S, CUBE_RELEASES, "sync_all(is_aiv_only=False), for a cube core")

    def set_flag(self, flag: int, mode: int, pipe: int | None) -> None:
        """`pipe` is None for PIPE_ALL."""
        core = self._core
        self._need_hardware_sync("cross_core_set_flag")
        flag = self._counter(flag, mode)
        if pipe is None or (pipe == S and mode != Scope.PEER):
            core.invalid(f"cross_core_set_flag cannot be sent on {'PIPE_S' if pipe == S else 'PIPE_ALL'}")
            core.flags.drain()
        if pipe in core.flags.stalled:
            core.flags.hold(pipe, self._signal, (pipe, Scope(mode), flag))
        else:
            self._signal(pipe or S, Scope(mode), flag)

    def wait_flag(self, flag: int, mode: int, pipe: int | None) -> None:
        self._need_hardware_sync("cross_core_wait_flag")
        if not self._core.architecture.has_peer_flags:
            mode, pipe = Scope.ALL, S
        self._wait(pipe or S, self._counter(flag, mode), f"cross_core_wait_flag({flag})")

    def meet(self, pipe: int, scope: Scope, flag: int, call: str) -> None:
        self._signal(pipe, scope, flag)
        self._wait(S, flag, call)

    def soft_sync_all(self, workspace: Operand, used_cores: int) -> None:
        """Add 1 to the block's own slot, and wait until the slots sum to that many for every block."""
        core = self._core
        if core.block.cube:
            return
        blocks = used_cores or self.vector_blocks()
        core.flags.drain()
        if not core.gm.inside(AccessKind.WRITE, workspace, max(blocks, core.block.number + 1) * BLOCK):
            core.halt(Kind.OUT_OF_BOUNDS, f"sync_all needs {BLOCK} bytes of workspace for each of {blocks} blocks")
        own = _slot(workspace, core.block.number)
        turn = int(self._peek(own, 1)[0]) + 1
        self._post(own, turn)
        # Were the last block to run on, the others would see its next turn and take its next phase as done.
        core.give_way("sync_all")
        self._wait_until(workspace, blocks, lambda slots: int(slots.sum()) >= blocks * turn, "sync_all")

    def mailbox(self, workspace: Operand, block: int, event: int, vector_only: bool, send: bool) -> None:
        """ib_set waits for 0 and writes 1; ib_wait waits for 1 and writes 0."""
        core = self._core
        if core.block.cube:
            return
        core.flags.drain()
        slot = _slot(workspace, core.kernel.block_dim * (1 if vector_only else 2) * event + block)
        call = f"{'ib_set' if send else 'ib_wait'}(block_idx={block}, event_id={event})"
        if not core.gm.inside(AccessKind.WRITE, slot, BLOCK):
            core.halt(Kind.OUT_OF_BOUNDS, f"the workspace has no slot for {call}")
        self._wait_until(slot, 1, lambda slots: bool(slots[0] == (0 if send else 1)), call)
        self._post(slot, int(send))

    def wait_previous_block(self) -> None:
        core = self._core
        if core.block.cube:
            return
        core.flags.drain()
        self._sections += 1
        if core.block.number or self._sections > 1:
            self._wait(S, ORDERED_SECTION, "wait_pre_block")

    def notify_next_block(self) -> None:
        if not self._core.block.cube:
            self._core.flags.drain()
            self._signal(S, Scope.NEXT_BLOCK, ORDERED_SECTION)

    def vector_blocks(self) -> int:
        return self._core.kernel.block_dim * self._core.kernel.kernel_type.cores.vector

    def _need_hardware_sync(self, call: str) -> None:
        kernel_type = self._core.kernel.kernel_type
        if kernel_type in (KernelType.AIV_ONLY, KernelType.AIC_ONLY):
            promoted = "MIX_AIV_1_0" if kernel_type == KernelType.AIV_ONLY else "MIX_AIC_1_0"
            self._core.report(
                Kind.INVALID_INSTRUCTION,
                f"{call} needs hardware that a kernel of type {kernel_type.name} is not given; it is emulated anyway",
                severity=Severity.WARNING,
                fix=f"pass kernel_type=KernelType.{promoted}",
            )

    def _counter(self, flag: int, mode: int) -> int:
        core = self._core
        cores = core.kernel.kernel_type.cores
        if mode == Scope.PEER and core.architecture.has_peer_flags and cores == (1, 2):
            return PEER_FLAGS + flag % (2 * FLAG_IDS if core.block.cube else FLAG_IDS)
        if mode not in (Scope.ALL, Scope.VECTOR_PAIR, Scope.AI_CORE):
            core.halt(Kind.INVALID_INSTRUCTION, f"this chip and kernel type have no cross-core mode {mode}")
        if mode != Scope.ALL and 0 in cores:
            core.invalid(f"cross-core mode {mode} needs a MIX_AIC_1_1 or MIX_AIC_1_2 kernel")
        return flag % FLAG_IDS

    def _signal(self, pipe: int, scope: Scope, flag: int) -> None:
        core = self._core
        core.step.signals.append(Signal(scope, flag, core.clocks.published(pipe), core.site))

    def await_a_pipe(self) -> bool:
        """Wait until one of the pipes that wait by themselves has its flag. False if there is none."""
        if not self._waiting:
            return False
        oldest, *others = self._waiting.values()
        stop = Stop(Pause.FLAG, oldest.site, oldest.call, oldest.flag, other_flags=[each.flag for each in others])
        self._let_go(self._core.suspend(stop))
        return True

    def _wait(self, pipe: int, flag: int, call: str) -> None:
        """The whole block waits, which is far quicker, until that would be a deadlock. Then only `pipe` does."""
        core = self._core
        if self._waiting and pipe in core.flags.stalled:
            core.flags.hold(pipe, self._wait, (pipe, flag, call))
            return
        while True:
            others = [each.flag for each in self._waiting.values()]
            one_pipe = pipe != S and pipe not in core.flags.stalled
            woken = core.suspend(Stop(Pause.FLAG, core.site, call, flag, other_flags=others, one_pipe=one_pipe))
            if woken.alone:
                self._waiting[pipe] = _Waiting(flag, call, core.site)
                core.flags.stall(pipe)
                return
            if woken.flag not in others:
                self._acquire(pipe, woken)
                return
            self._let_go(woken)

    def _let_go(self, woken: StepRequest) -> None:
        pipe = next(pipe for pipe, each in self._waiting.items() if each.flag == woken.flag)
        del self._waiting[pipe]
        self._core.flags.resume(pipe, lambda: self._acquire(pipe, woken))

    def _acquire(self, pipe: int, woken: StepRequest) -> None:
        core = self._core
        core.clocks.acquire(pipe, woken.cycle)
        # If the flag needed this block's own set, what came before that set is done too.
        if woken.heard:
            core.clocks.learn(pipe, (*woken.heard[:ACQUIRED], 0, 0, 0))
        if woken.deliveries:
            core.siblings.receive(pipe, woken.deliveries)

    def _peek(self, slots: Operand, count: int) -> Array:
        core = self._core
        data, tags = core.gm.load(slots.region, slots.address, Bursts(count, int32.size, BLOCK))
        if tags is not None:
            core.use(core.junk.origin(tags), 0, "a synchronisation counter")
        return data.copy().view(np.int32).ravel()

    def _post(self, slot: Operand, value: int) -> None:
        core = self._core
        core.clocks.start(MTE3, 1)
        data = np.full((1, _WORDS), int32.wrap(value), np.int32).view(np.uint8)
        core.gm.write(MTE3, slot, Bursts(1, BLOCK), data, None)
        core.flags.drain()

    def _wait_until(self, slots: Operand, count: int, satisfied: Callable[[Array], bool], call: str) -> None:
        core = self._core
        watch = Watch(slots.region.buffer, slots.address, slots.address + count * BLOCK)
        cycle = 0
        while not satisfied(self._peek(slots, count)):
            cycle = core.suspend(Stop(Pause.MEMORY, core.site, call, watch=watch)).cycle
        core.step.polls.append(watch)
        core.clocks.acquire(S, cycle)


def _slot(workspace: Operand, index: int) -> Operand:
    return Operand(workspace.region, workspace.address + index * BLOCK, int32)
