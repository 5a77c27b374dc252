"""TPipe, pools, queues and the other ways in which a kernel gets memory."""

from dataclasses import replace
from typing import NoReturn

from ...findings import Kind, Severity
from ...isa.enums import HardEvent, TPosition
from ...isa.memories import ROUTES, UB, Route, pipe_at
from ...isa.pipes import MTE2, MTE3, PIPES_OF_EVENT, V
from ..core import Core
from ..operands import BLOCK, Region, Tensor, align_up
from ..state.allocator import Allocator
from ..state.queues import Queue, Slot
from .system import init_soc_state


def make_pipe(core: Core) -> Allocator:
    """While another is live, each lays its buffers out from the start. Otherwise the last one's are gone."""
    if core.live_pipes:
        core.allocator = Allocator(core)
    else:
        if core.live_pipes is not None:
            destroy_pipe(core, core.allocator)
        core.live_pipes = []
    core.live_pipes.append(core.allocator)
    init_soc_state(core)
    if core.block.cube:
        core.cube.take_matmul_flags()
    return core.allocator


def copy_pipe(core: Core, pipe: Allocator) -> Allocator:
    return pipe.copy()


def drop_pipe(core: Core, pipe: Allocator) -> None:
    if core.live_pipes and pipe in core.live_pipes:
        core.live_pipes.remove(pipe)
        if core.block.cube and not core.live_pipes:
            core.cube.return_matmul_flags()


def init_pipe(core: Core, pipe: Allocator) -> None:
    pipe.reset()
    if core.block.cube:
        core.cube.return_matmul_flags()
    core.events.clear()
    if core.block.cube:
        core.cube.take_matmul_flags()


def reset_pipe(core: Core, pipe: Allocator) -> None:
    init_pipe(core, pipe)
    init_soc_state(core)
    if core.architecture.queue_mutexes:
        core.events.order(V, MTE3)
        core.flags.barrier(MTE2)
        core.flags.barrier(MTE3)


def destroy_pipe(core: Core, pipe: Allocator) -> None:
    """CATLASS goes on to use its TBufs, as plain memory."""
    pipe.reset(keep_plain=True)
    if core.block.cube:
        core.cube.return_matmul_flags()
    core.events.clear()
    core.flags.drain()


def make_pool(core: Core, owner: Allocator, position: TPosition, length: int, buffers: int) -> Allocator:
    return Allocator(core, _using(core, owner).allocate("the TBufPool", length, position), buffers)


def share_pool(core: Core, pool: Allocator, length: int, buffers: int) -> Allocator:
    """Another pool in the same bytes."""
    shared = pool.pool or core.halt_invalid("only a TBufPool can share its memory")
    if length > (room := shared.stop - shared.start):
        core.report(Kind.BUFFER_OVERFLOW, f"a TBufPool of {length} bytes shares the memory of one that has {room}")
    return Allocator(core, replace(shared, stop=max(shared.stop, shared.start + align_up(length, BLOCK))), buffers)


def reset_pool(core: Core, pool: Allocator) -> None:
    pool.reset()


def _using(core: Core, owner: Allocator) -> Allocator:
    if owner.pool is None:
        core.allocator = owner
    return owner


def _route(core: Core, source: TPosition, target: TPosition, what: str) -> Route:
    if (source, target) not in ROUTES:
        for position in (source, target):
            if position is not TPosition.GM:
                core.memory_at(position)
        core.unsupported(f"{what} from {source.name} to {target.name}")
    return ROUTES[source, target]


def make_queue(core: Core, source: TPosition, target: TPosition, depth: int) -> Queue:
    return Queue(core, _route(core, source, target, "a queue"), depth)


def _route_of_call(core: Core, source: TPosition, target: TPosition, call: str) -> Route:
    route = _route(core, source, target, call)
    if core.architecture.queue_mutexes:
        return Route(route.position, pipe_at(source, target), pipe_at(target, source))
    return route


def init_queue(core: Core, owner: Allocator, queue: Queue, buffers: int, length: int) -> None:
    _using(core, owner).make_queue(queue, buffers, length)


def init_buffer(core: Core, owner: Allocator, position: TPosition, length: int) -> Slot:
    return _using(core, owner).make_buffer(position, length)


def use_empty_buffer(core: Core) -> NoReturn:
    core.halt(Kind.QUEUE_MISUSE, "get on a TBuf that has no memory", fix="call init_buffer first")


def get_past_buffer(core: Core, tensor: Tensor) -> None:
    region = tensor.region
    core.warn_at_end(
        Kind.OUT_OF_BOUNDS,
        f"a tensor is given {region.describe(tensor.address, tensor.stop)}, which has {region.stop - region.start}",
        "only an access to those bytes can do harm",
        "get counts elements, and init_buffer bytes",
    )


def fixed_slot(core: Core, region: Region, position: TPosition) -> Slot:
    """The same one each time, so that a loop makes no more."""
    if (region, position) not in core.fixed_slots:
        core.fixed_slots[region, position] = Slot(region, position)
    return core.fixed_slots[region, position]


def slot_of_bytes(core: Core, position: TPosition, address: int, length: int) -> Slot:
    """With a length of 0 it reaches to the end of the memory."""
    memory = core.memory_at(position)
    size, start = core.memories[memory.number].whole.stop, max(address, 0)
    stop = address + align_up(length, memory.alignment) if length else size
    if memory is UB and size < stop <= size + core.architecture.system_ub:
        message = f"a tensor takes {stop - size} bytes of the UB that is reserved for spilled registers and the toolkit"
        core.report(Kind.BUFFER_OVERFLOW, message, fix=f"keep to the first {size} bytes", severity=Severity.WARNING)
        core.ub.grow(stop)
    else:
        stop = min(stop, size)
    region = Region(f"the local tensor from {core.here()}", start, max(start, stop), memory.number)
    return fixed_slot(core, region, position)


def spare_memory(core: Core, position: TPosition) -> Slot:
    """All of a memory that no buffer has."""
    memory = core.memory_at(position)
    start, size = core.allocator.top(memory), core.memories[memory.number].whole.stop
    if memory is UB:
        size -= core.architecture.stack_margin
    return fixed_slot(core, Region(f"the rest of {memory.name}", start, max(start, size), memory.number), position)


def alloc_tensor(core: Core, queue: Queue) -> Slot:
    return queue.allocate()


def enque(core: Core, queue: Queue, tensor: Tensor) -> None:
    queue.enqueue(tensor.slot)


def enque_between(core: Core, queue: Queue, tensor: Tensor, source: TPosition, target: TPosition) -> None:
    queue.enqueue(tensor.slot, _route_of_call(core, source, target, "enque"))


def deque(core: Core, queue: Queue) -> Slot:
    return queue.dequeue()


def deque_between(core: Core, queue: Queue, source: TPosition, target: TPosition) -> Slot:
    return queue.dequeue(route=_route_of_call(core, source, target, "deque"))


def deque_in_place(core: Core, queue: Queue, tensor: Tensor) -> None:
    queue.bring_to_front(tensor.slot)
    queue.dequeue()


def free_tensor(core: Core, queue: Queue, tensor: Tensor) -> None:
    queue.release(tensor.slot)


def free_all_event(core: Core, queue: Queue) -> None:
    if not core.architecture.queue_mutexes:
        queue.await_freed()


def tensors_in_queue(core: Core, queue: Queue) -> int:
    return len(queue.waiting)


def has_idle_buffer(core: Core, queue: Queue) -> int:
    return any(slot.owned is None for slot in queue.slots)


def position_of(core: Core, tensor: Tensor) -> int:
    return tensor.slot.position if tensor.slot else TPosition.GM


def user_tag(core: Core, tensor: Tensor) -> int:
    return tensor.slot.user_tag if tensor.slot else 0


def set_user_tag(core: Core, tensor: Tensor, tag: int) -> None:
    if tensor.slot:
        tensor.slot.user_tag = tag


def fetch_event_id(core: Core, event: HardEvent, reserve: bool) -> int:
    ids = core.events[PIPES_OF_EVENT[event]]
    return ids.reserve() if reserve else ids.fetch()


def release_event_id(core: Core, event: HardEvent, event_id: int) -> None:
    core.events[PIPES_OF_EVENT[event]].release(event_id)
