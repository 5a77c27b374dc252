"""TPipe, queues and the other ways in which a kernel gets UB."""

import functools
import math
import sys
from collections.abc import Hashable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any

from ..core.calls import buffers
from ..core.core import running
from ..core.operands import Region
from ..core.state.allocator import Allocator
from ..core.state.queues import Queue, Slot
from ..dtypes import DataType, int8, int32, uint32
from ..isa.enums import HardEvent, Hardware, TPosition
from ..isa.memories import Route, ends_of_queue
from ..isa.pipes import V
from ._enter import enter
from .tensors import LocalTensor, ShapeInfo, TensorShape, lent_tensor
from .values import Int, Value, number, plain

_GM, _IN, _CALC = TPosition.GM, TPosition.VECIN, TPosition.VECCALC
_POSITIONS = {
    Hardware.UB: _CALC,
    Hardware.L1: TPosition.A1,
    Hardware.L0A: TPosition.A2,
    Hardware.L0B: TPosition.B2,
    Hardware.L0C: TPosition.CO1,
    Hardware.BIAS: TPosition.C2,
    Hardware.FIXBUF: TPosition.C2PIPE2GM,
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


def leave_kernel() -> None:
    """What a TPipe's destructor does in C++."""
    if pipe := _state().pipe:
        buffers.drop_pipe(running.get(), pipe.allocator)


def _note_line() -> None:
    """For a queue to call if a finding may need the kernel's line, which is a third of a call's cost."""
    enter(4)


class TQueBind:
    def __init__(self, src: TPosition = _IN, dst: TPosition = _IN, depth: Int = 0, mask: Int = 0) -> None:
        core = enter(2 if type(self) is TQueBind else 3)
        self.queue = buffers.make_queue(core, src, dst, int(depth))

    def alloc_tensor(
        self, dtype: DataType | LocalTensor | None = None, *, tensor: LocalTensor | None = None
    ) -> LocalTensor:
        enter()
        return lent_tensor(self.queue.allocate(), dtype or tensor)

    def enque(
        self, tensor: LocalTensor, src_user_pos: TPosition | None = None, dst_user_pos: TPosition | None = None
    ) -> None:
        core = enter()
        if src_user_pos is None or dst_user_pos is None:
            self.queue.enqueue(tensor.slot)
        else:
            buffers.enque_between(core, self.queue, tensor, src_user_pos, dst_user_pos)

    def deque(
        self,
        dtype: DataType | LocalTensor | None = None,
        src_user_pos: TPosition | None = None,
        dst_user_pos: TPosition | None = None,
        tensor: LocalTensor | None = None,
    ) -> LocalTensor:
        wanted = dtype or tensor
        if src_user_pos is not None and dst_user_pos is not None:
            return lent_tensor(buffers.deque_between(enter(), self.queue, src_user_pos, dst_user_pos), wanted)
        if not self.queue.depth and isinstance(wanted, LocalTensor):
            buffers.deque_in_place(enter(), self.queue, wanted)
            return wanted
        return lent_tensor(self.queue.dequeue(_note_line), wanted)

    def free_tensor(self, tensor: LocalTensor) -> None:
        enter()
        self.queue.release(tensor.slot)

    def free_all_event(self) -> None:
        buffers.free_all_event(enter(), self.queue)

    def get_tensor_count_in_que(self) -> Value:
        return number(len(self.queue.waiting), int32)

    def has_tensor_in_que(self) -> Value:
        return number(bool(self.queue.waiting), int8)

    def has_idle_buffer(self) -> Value:
        return number(buffers.has_idle_buffer(enter(), self.queue), int8)

    def vacant_in_que(self) -> Value:
        return number(len(self.queue.waiting) < self.queue.depth, int8)


class TQue(TQueBind):
    def __init__(self, pos: TPosition = _IN, depth: Int = 1) -> None:
        super().__init__(*ends_of_queue(pos), depth)


class TBuf(TQueBind):
    """Scratch memory. It implies no flag between pipes, even when it is used as a queue of one buffer."""

    def __init__(self, pos: TPosition = _CALC) -> None:
        core = enter()
        core.memory_at(pos)
        self.queue = Queue(core, Route(pos, V, V), 1)
        self.position = pos
        self.slot: Slot | None = None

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
        if self.slot is None:
            buffers.use_empty_buffer(core)
        tensor = LocalTensor.over(self.slot.region, dtype, self.position, self.slot)
        tensor.address += plain(offset, "an address")
        if size is not None:
            tensor.set_size(size)
            if tensor.stop > tensor.region.stop:
                buffers.get_past_buffer(core, tensor)
        return tensor


class _Owner:
    """What a TPipe and a TBufPool have in common."""

    allocator: Allocator

    def init_buffer(
        self, que: TQueBind | TBuf | None = None, num: Int = 0, len: Int | None = None, *, buf: TBuf | None = None
    ) -> None:
        """`init_buffer(queue, buffers, bytes)` or `init_buffer(buf, bytes)`."""
        core, target = enter(), que or buf
        if isinstance(target, TBuf):
            length = plain(num if len is None else len, "a length")
            target.slot = buffers.init_buffer(core, self.allocator, target.position, length)
            target.queue.fill([Slot(target.slot.region, target.position)])
        elif isinstance(target, TQueBind):
            buffers.init_queue(core, self.allocator, target.queue, plain(num, "a length"), plain(len or 0, "a length"))
        else:
            raise TypeError(f"init_buffer takes a TQue or a TBuf, and is given {type(target).__name__}")

    def init_buf_pool(self, buf_pool: "TBufPool", len: Int = 0, share_buf: "TBufPool | None" = None) -> None:
        core, length = enter(), plain(len, "a length")
        if share_buf is None:
            buf_pool.allocator = buffers.make_pool(core, self.allocator, buf_pool.position, length, buf_pool.table)
        else:
            buf_pool.allocator = buffers.share_pool(core, share_buf.allocator, length, buf_pool.table)


class TBufPool(_Owner):
    def __init__(self, pos: TPosition = _CALC, buf_id_size: Int = 4) -> None:
        self.position = pos
        self.table = int(buf_id_size)  # how many buffers it can hold
        self.allocator = Allocator(enter(), Region("a TBufPool that init_buf_pool was not given", 0, 0))

    def reset(self) -> None:
        buffers.reset_pool(enter(), self.allocator)


class TPipe(_Owner):
    def __init__(self) -> None:
        core = enter()
        if (earlier := _state().pipe) and core.live_pipes:
            core.invalid("a kernel can have one TPipe at a time", "pass the first one on, or destroy it")
            buffers.drop_pipe(core, earlier.allocator)
        self.allocator = buffers.make_pipe(core)
        _state().pipe = self

    def init(self) -> None:
        core = enter()
        buffers.init_pipe(core, self.allocator)
        core.live_pipes = [self.allocator]

    def reset(self) -> None:
        """Give all buffers back. Only freed queue buffers are waited for."""
        buffers.reset_pipe(enter(), self.allocator)

    def destroy(self) -> None:
        core = enter()
        buffers.destroy_pipe(core, self.allocator)
        buffers.drop_pipe(core, self.allocator)

    def fetch_event_id(self, event: HardEvent = HardEvent.V_S) -> Value:
        """A free id. It is not reserved, so a second call returns the same one."""
        return number(buffers.fetch_event_id(enter(), event, False), int32)

    def alloc_event_id(self, event: HardEvent = HardEvent.V_S) -> Value:
        return number(buffers.fetch_event_id(enter(), event, True), int32)

    def release_event_id(self, id: Int, event: HardEvent = HardEvent.V_S) -> None:
        buffers.release_event_id(enter(), event, int(id))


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
    """Hands out a memory from address 0, for kernels without a TPipe."""

    def __init__(self, hard: Hardware = Hardware.UB) -> None:
        self._memory = enter().memory_at(_POSITIONS.get(hard, _GM))

    def get_cur_addr(self) -> Value:
        return number(enter().allocator.top(self._memory), uint32)

    def alloc(self, pos: TPosition, data_type: DataType, tile_size: Int) -> LocalTensor:
        core = enter()
        region = core.allocator.allocate("the local tensor", plain(tile_size, "a length") * data_type.size, pos)
        return LocalTensor.over(region, data_type, pos)


def pop_stack_buffer(dtype: DataType, position: TPosition = _CALC) -> LocalTensor:
    """All of UB that no buffer has."""
    return LocalTensor.over(buffers.spare_memory(enter(), position).region, dtype, position)
