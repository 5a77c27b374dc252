"""The handlers of one block's SIMT records."""

from ....core.calls.buffers import fixed_slot
from ....core.core import Core
from ....core.operands import BLOCK, Region, align_up
from ....core.vector import thread_rules
from ....errors import MachineError
from ....findings import Kind
from ....isa.enums import TPosition
from ....isa.pipes import V
from .. import addresses
from .call import Call, Caller
from .mail import library_of


class SimtCalls:
    def __init__(self, core: Core, caller: Caller, block: int) -> None:
        self._core = core
        self._caller = caller
        self._block = block
        self._variables: dict[tuple[int, int], Region] = {}
        self._static = 0  # their bytes
        self._open: set[int] = set()

    def simt_call(self, serve: int, x: int, y: int, z: int) -> int:
        thread_rules.check_call(self._core, x * y * z)
        library = library_of(self._caller.loaded.threads)
        if not (handle := library.devicesim_open_call(self._block, serve, x * y * z)):
            raise MachineError("there is no address space left for the stacks of a kernel's threads")
        self._open.add(handle)
        self._core.issue(V, self._run, handle, x * y * z)
        return 0

    def _run(self, core: Core, handle: int, count: int) -> None:
        site = core.site
        Call(core, self._caller, handle, count).run()
        self._close(handle)
        core.site = site
        thread_rules.check_ub(core, self._static)

    def _close(self, handle: int) -> None:
        self._open.remove(handle)
        library_of(self._caller.loaded.threads).devicesim_close_call(handle)

    def close(self) -> None:
        """The calls that a halt has cut short, or that never ran."""
        for handle in list(self._open):
            self._close(handle)

    def past_launch_bound(self, threads: int, bound: int) -> None:
        message = f"a SIMT function is called with {threads} threads, and its launch bound is {bound}"
        self._core.invalid(message, "raise its __launch_bounds__, or start fewer threads")

    def static_ub(self, number: int, size: int, name: str) -> int:
        """A device puts them before the buffers. Here each comes only when it is used, so they lie at UB's end."""
        core = self._core
        if (number, size) not in self._variables:
            self._static += align_up(size, BLOCK)
            if (start := core.ub.whole.stop - self._static) < core.allocator.top():
                core.halt(Kind.BUFFER_OVERFLOW, f"UB has no room for the {size} bytes of {name}")
            self._variables[number, size] = Region(name, start, start + size)
        return self._exposed(self._variables[number, size])

    def dynamic_ub(self, name: str) -> int:
        return self._exposed(Region(name, 0, thread_rules.room_in_ub(self._core, self._static)))

    def _exposed(self, region: Region) -> int:
        self._caller.pointers.expose(fixed_slot(self._core, region, TPosition.VECCALC))
        return addresses.WINDOW + region.start
