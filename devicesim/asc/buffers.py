"""TPipe, queues and the other ways in which a kernel gets UB."""

import functools
import math
import sys
from collections.abc import Hashable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any

from ..core.operands import BLOCK, Region, align_up
from ..core.state.allocator import Queue, Slot
from ..core.state.clocks import MTE2, MTE3, V
from ..core.state.flags import EVENT_IDS
from ..dtypes import DataType, int8, int32, uint32
from ..findings import Kind
from ._enter import enter
from .enums import HardEvent, Hardware, TPosition
from .tensors import LocalTensor, ShapeInfo, TensorShape, lent_tensor, require_ub
from .values import Int, Value, number, plain

_GM, _IN, _OUT, _CALC = TPosition.GM, TPosition.VECIN, TPosition.VECOUT, TPosition.VECCALC
# For a queue's two positions: where its buffers lie, the pipe that fills them and the pipe that empties them.
_ROUTES = {
    **dict.fromkeys([(_GM, _IN), (_IN, _IN)], (_IN, MTE2, V)),
    **dict.fromkeys([(_OUT, _GM), (_OUT, _OUT)], (_OUT, V, MTE3)),
    **dict.fromkeys([(_IN, _OUT), (_OUT, _IN)], (_IN, MTE2, MTE3)),
    (_CALC, _CALC): (_CALC, V, V),
}


@dataclass
class _BlockState:
    pipe: "TPipe | None" = None
    automatic: dict[Hashable, Region] = field(default_factory=dict)
    unrolled: list[int] = field(default_factory=list)  # the indices of the static loops that are running


_block_state: ContextVar[_BlockState] = ContextVar("block_state")


def _state() -> _BlockState:
    if (state := _block_state.get(None)) is None:
        _block_state.set(state := _BlockState())
    return state


def _note_line() -> None:
    """For a queue to call if a finding may need the kernel's line, which is a third of a call's cost."""
    enter(4)


class TQueBind:
    def __init__(self, src: TPosition = _IN, dst: TPosition = _IN, depth: Int = 0, mask: Int = 0) -> None:
        core = enter(2 if type(self) is TQueBind else 3)
        if (src, dst) not in _ROUTES:
            require_ub(dst if src in (_GM, _IN, _OUT, _CALC) else src)
            core.unsupported(f"a queue from {src.name} to {dst.name}")
        self.position, producer, consumer = _ROUTES[src, dst]
        self.queue = Queue(core, producer, consumer, int(depth))

    def alloc_tensor(
        self, dtype: DataType | LocalTensor | None = None, *, tensor: LocalTensor | None = None
    ) -> LocalTensor:
        enter()
        return lent_tensor(self.queue.allocate(), dtype or tensor, self.position)

    def enque(
        self, tensor: LocalTensor, src_user_pos: TPosition | None = None, dst_user_pos: TPosition | None = None
    ) -> None:
        core = enter()
        if src_user_pos is not None or dst_user_pos is not None:
            core.unsupported("enque with positions of its own")
        self.queue.enqueue(tensor.slot)

    def deque(
        self,
        dtype: DataType | LocalTensor | None = None,
        src_user_pos: TPosition | None = None,
        dst_user_pos: TPosition | None = None,
        tensor: LocalTensor | None = None,
    ) -> LocalTensor:
        if src_user_pos is not None or dst_user_pos is not None:
            enter().unsupported("deque with positions of its own")
        return lent_tensor(self.queue.dequeue(_note_line), dtype or tensor, self.position)

    def free_tensor(self, tensor: LocalTensor) -> None:
        self.queue.release(tensor.slot, _note_line)

    def free_all_event(self) -> None:
        enter()
        self.queue.await_freed()

    def get_tensor_count_in_que(self) -> Value:
        return number(len(self.queue.waiting), int32)

    def has_tensor_in_que(self) -> Value:
        return number(bool(self.queue.waiting), int8)

    def has_idle_buffer(self) -> Value:
        return number(any(slot.owned is None for slot in self.queue.slots), int8)

    def vacant_in_que(self) -> Value:
        return number(len(self.queue.waiting) < self.queue.depth, int8)


class TQue(TQueBind):
    def __init__(self, pos: TPosition = _IN, depth: Int = 1) -> None:
        super().__init__(pos, pos, depth)


class TBuf(TQueBind):
    """Scratch memory. It implies no flag between pipes, even when it is used as a queue of one buffer."""

    def __init__(self, pos: TPosition = _CALC) -> None:
        super().__init__(_CALC, _CALC, 1)
        require_ub(pos)
        self.position = pos
        self.region: Region | None = None

    def get(self, dtype: DataType, len: Int | None = None, shape: TensorShape | None = None) -> LocalTensor:
        tensor = self._part(dtype, 0, len)
        if shape is not None:
            tensor.set_shape_info(ShapeInfo(TensorShape(shape)))
        return tensor

    def get_with_offset(self, size: Int, buf_offset: Int, dtype: DataType) -> LocalTensor:
        """`size` elements from byte `buf_offset`."""
        return self._part(dtype, buf_offset, size)

    def _part(self, dtype: DataType, offset: Int, size: Int | None) -> LocalTensor:
        core = enter(3)
        if self.region is None:
            core.halt(Kind.QUEUE_MISUSE, "get on a TBuf that has no memory", fix="call init_buffer first")
        tensor = LocalTensor.over(self.region, dtype, self.position)
        tensor.address += plain(offset, "an address")
        if size is not None:
            tensor.set_size(size)
        return tensor


class TPipe:
    def __init__(self) -> None:
        self._core = enter()
        self._event_ids: dict[HardEvent, set[int]] = {}
        self._live = True
        if earlier := _state().pipe:
            if earlier._live:
                self._core.invalid("a kernel can have one TPipe at a time", "pass the first one on, or destroy it")
            self._tear_down()
        _state().pipe = self

    def init_buffer(
        self, que: TQueBind | TBuf | None = None, num: Int = 0, len: Int | None = None, *, buf: TBuf | None = None
    ) -> None:
        """`init_buffer(queue, buffers, bytes)` or `init_buffer(buf, bytes)`."""
        allocator, target = enter().allocator, que or buf
        if isinstance(target, TBuf):
            target.region = allocator.allocate("the TBuf", plain(num if len is None else len, "a length"))
            target.queue.fill([Slot(target.region, V, V)])
        elif isinstance(target, TQueBind):
            allocator.make_queue(
                target.queue, target.position.name, plain(num, "a length"), plain(len or 0, "a length")
            )
        else:
            raise TypeError(f"init_buffer takes a TQue or a TBuf, and is given {type(target).__name__}")

    def init(self) -> None:
        self._live = True
        self.reset()

    def reset(self) -> None:
        """Give all buffers back. Only freed queue buffers are waited for."""
        enter().allocator.reset()
        self._event_ids.clear()

    def destroy(self) -> None:
        enter()
        self._live = False
        self._tear_down()

    def fetch_event_id(self, event: HardEvent = HardEvent.V_S) -> Value:
        """A free id. It is not reserved, so a second call returns the same one."""
        return self._free_id(event)

    def alloc_event_id(self, event: HardEvent = HardEvent.V_S) -> Value:
        free = self._free_id(event)
        self._event_ids[event].add(free.value)
        return free

    def release_event_id(self, id: Int, event: HardEvent = HardEvent.V_S) -> None:
        self._event_ids.get(event, set()).discard(int(id))

    def _free_id(self, event: HardEvent) -> Value:
        core = enter(3)
        free = set(range(EVENT_IDS)) - self._event_ids.setdefault(event, set())
        if not free:
            core.halt(Kind.QUEUE_MISUSE, f"all {EVENT_IDS} ids of {event.name} are taken", fix="call release_event_id")
        return number(min(free), int32)

    def _tear_down(self) -> None:
        self._core.allocator.reset()
        self._core.pipes.drain()


def get_tpipe_ptr() -> TPipe:
    enter()
    if (pipe := _state().pipe) is None:
        raise RuntimeError("the kernel has made no TPipe")
    return pipe


def LocalTensorAuto(dtype: DataType, shape: Any) -> LocalTensor:
    """A tensor whose buffer and flags the compiler supplies. Each place in the unrolled code has one."""
    core, state, dims = enter(), _state(), TensorShape(shape)
    length = math.prod(dims) * dtype.size
    frame: FrameType | None = sys._getframe(1)
    place: list[Hashable] = [*state.unrolled]
    while frame:
        place.append((frame.f_code, _position(frame)))
        frame = frame.f_back
    region = state.automatic.get(key := tuple(place))
    if region is None or region.stop - region.start < length:
        region = state.automatic[key] = core.allocator.allocate("the automatic tensor", length)
    tensor = LocalTensor.over(region, dtype, _CALC)
    tensor.set_buffer_len(length)
    tensor.set_shape_info(ShapeInfo(dims))
    return tensor


def _position(frame: FrameType) -> Hashable:
    """The columns of the running call. Its bytecode offset will not do: that moves when Python specialises the call."""
    return _positions(frame.f_code)[frame.f_lasti // 2]


@functools.lru_cache(maxsize=256)
def _positions(code: CodeType) -> list[Hashable]:
    return list(code.co_positions())


def static_range(*bounds: int) -> Iterator[int]:
    """A loop that the compiler unrolls, so its index is a constant."""
    unrolled = _state().unrolled
    unrolled.append(0)
    try:
        for unrolled[-1] in range(*bounds):
            yield unrolled[-1]
    finally:
        unrolled.pop()


class LocalMemAllocator:
    """Hands out UB from address 0, for kernels without a TPipe."""

    def __init__(self, hard: Hardware = Hardware.UB) -> None:
        core = enter()
        if hard is not Hardware.UB:
            core.unsupported(f"the cube's memory Hardware.{hard.name}")

    def get_cur_addr(self) -> Value:
        return number(enter().allocator.top, uint32)

    def alloc(self, pos: TPosition, data_type: DataType, tile_size: Int) -> LocalTensor:
        core = enter()
        require_ub(pos)
        region = core.allocator.allocate("the local tensor", plain(tile_size, "a length") * data_type.size)
        return LocalTensor.over(region, data_type, pos)


def pop_stack_buffer(dtype: DataType, position: TPosition = _CALC) -> LocalTensor:
    """All of UB that no buffer has."""
    core = enter()
    require_ub(position)
    start = align_up(core.allocator.top, BLOCK)
    return LocalTensor.over(Region("the rest of UB", start, max(start, core.chip.ub_bytes)), dtype, position)
