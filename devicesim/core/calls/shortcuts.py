"""The commonest calls, for a front end that repeats them with the same arguments.

A shortcut has settled once what cannot change, such as types and bounds. At anything unusual it calls the handler.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from ...dtypes import DataType
from ...isa.elementwise import Elementwise
from ...isa.memories import UB
from ...isa.pipes import MTE2, MTE3, V
from ..copies import one_burst
from ..core import Core
from ..events import Scalar
from ..operands import REPEAT, Operand, Region
from ..scalars import to_element
from ..state.local_memory import READ, WRITE
from ..state.modes import FULL_MASK
from ..steps import Origin
from ..vector.elementwise import is_simple
from ..vector.precision import UNIFORM
from . import buffers, copies, elementwise
from .masks import Form

Call = Callable[[], Any]


class Moving(NamedTuple):
    """The side of a copy that lies in global memory, at another address each time."""

    region: Region
    dtype: DataType
    pointers: Sequence[int]  # the front end keeps these up
    place: int
    shift: int  # from a pointer to an address

    def completing(self, handler: Callable[..., None]) -> Callable[..., None]:
        region, dtype, pointers, place, shift = self

        def copy(core: Core, dst: Any, src: Any, *rest: Any) -> None:
            tensor = Operand(region, pointers[place] + shift, dtype)
            return handler(core, tensor, src, *rest) if dst is self else handler(core, dst, tensor, *rest)

        return copy


def shortcut(handler: Callable[..., Any], arguments: Sequence[Any], usual: Call) -> Call:
    """What does the same as `usual`, which calls the handler."""
    core: Core = arguments[0]
    if handler not in _SHORTCUTS or core.kernel.trial or core.recorder:
        return usual
    return _SHORTCUTS[handler](usual, *arguments) or usual


def _copy(usual: Call, core: Core, dst: Any, src: Any, count: int) -> Call | None:
    inward = type(src) is Moving
    moving, local = (src, dst) if inward else (dst, src)
    transfer = one_burst(length := count * src.dtype.size)
    if type(moving) is not Moving or not transfer or not _stays_inside(core, local, length):
        return None
    region, dtype, pointers, place, shift = moving
    bursts, first, last, size = transfer.source, region.start, region.stop - length, dtype.size
    cycles = bursts.moved // core.chip.gm_bytes_per_cycle
    ub, gm, modes, stalled, loads = core.ub, core.gm, core.modes, core.flags.stalled, core.progress.loads
    issued, cycle, start, stop = core.clocks.issued, core.clocks.cycle, local.address, local.address + length
    memory, slot, buffer = ub.bytes, local.slot, local.region
    row = bursts.view(memory, start)

    def load() -> None:
        at = pointers[place] + shift
        unusual = stalled or modes.loops or slot.holder is None or ub.bytes is not memory
        if unusual or not first <= at <= last or (at - first) % size:
            usual()
            return
        issued[MTE2] += 1
        cycle[MTE2] += cycles
        gm.announce(MTE2, READ, region, at, bursts)
        data, tags = gm.load(region, at, bursts)
        if tags is None:
            ub.overwrite(MTE2, buffer, start, stop)
            row[...] = data
        else:
            ub.write_bursts(MTE2, local, bursts, data, tags)
        loads.appendleft((start, length, Operand(region, at, dtype), length, issued[MTE2]))

    def store() -> None:
        at = pointers[place] + shift
        unusual = stalled or modes.loops or modes.atomic or slot.holder is None or ub.bytes is not memory
        if unusual or not first <= at <= last or (at - first) % size or not ub.defined(start, length):
            usual()
            return
        issued[MTE3] += 1
        cycle[MTE3] += cycles
        ub.notify(MTE3, READ, buffer, start, stop, None)
        gm.announce(MTE3, WRITE, region, at, bursts)
        gm.store(region, at, bursts, row, None)
        gm.give_way_if_full()

    return load if inward else store


def _elementwise(
    usual: Call, core: Core, row: Elementwise, dst: Any, sources: Sequence[Any], scalar: Scalar | None, form: Form
) -> Call | None:
    operation, dtype = UNIFORM.get(row), dst.dtype
    if not operation or row.bitwise or type(form) is not int or (scalar and type(scalar.mark) is Origin):
        return None
    length, operands = form * dtype.size, (*sources, dst)
    inside = all(_stays_inside(core, each, length) for each in operands)
    if not (inside and (ufunc := operation.ufunc) and is_simple(core, operation, dst, sources, length)):
        return None
    ub, modes, stalled, clocks = core.ub, core.modes, core.flags.stalled, core.clocks
    memory, notify, defined = ub.bytes, ub.notify, ub.defined
    cycles, resets_mask = (
        -(-length // REPEAT) * operation.cycles[dtype.size > 2],
        core.architecture.masks_through_register,
    )
    *reads, written = [(each.region, each.address, each.address + length) for each in operands]
    *inputs, output = [memory[start:stop].view(dtype.numpy) for _, start, stop in (*reads, written)]
    compute = partial(ufunc, *inputs, *([to_element(scalar.value, dtype)] if scalar else []), out=output)

    def run() -> Any:
        if stalled or modes.saturate or dst.slot.holder is None or ub.bytes is not memory:
            return usual()
        for source in sources:
            if source.slot.holder is None or not defined(source.address, length):
                return usual()
        if resets_mask:
            modes.mask, modes.counter_since = FULL_MASK, None
        clocks.start(V, cycles)
        for region, start, stop in reads:
            notify(V, READ, region, start, stop, None)
        ub.overwrite(V, *written)
        return compute()

    return run


def _stays_inside(core: Core, tensor: Any, length: int) -> bool:
    in_ub = isinstance(tensor, Operand) and tensor.region.buffer == UB.number and tensor.slot is not None
    return in_ub and not core.block.cube and core.ub.has_place_for(tensor, length)


_SHORTCUTS: dict[Callable[..., Any], Callable[..., Call | None]] = {
    buffers.alloc_tensor: lambda _, __, queue: queue.allocate,
    buffers.enque: lambda _, __, queue, tensor: partial(queue.enqueue, tensor.slot),
    buffers.deque: lambda _, __, queue: queue.dequeue,
    buffers.free_tensor: lambda _, __, queue, tensor: partial(queue.release, tensor.slot),
    copies.copy_count: _copy,
    elementwise.unary: lambda usual, core, row, dst, src, form: _elementwise(usual, core, row, dst, [src], None, form),
    elementwise.binary: lambda usual, core, row, dst, first, second, form: _elementwise(
        usual, core, row, dst, [first, second], None, form
    ),
    elementwise.with_scalar: lambda usual, core, row, dst, src, scalar, form: _elementwise(
        usual, core, row, dst, [src], scalar, form
    ),
}
