"""Small device functions that the kernels share. All arithmetic in UB is float32."""

from collections.abc import Callable, Iterator

from devicesim import asc
from devicesim.asc import HardEvent, Int, LocalTensor

FLOAT = asc.float32.size
BLOCK = 32
FLOATS_A_BLOCK = BLOCK // FLOAT
FLOATS_A_REPEAT = 64
MAX_REPEATS = 255
MAX_BURSTS = 4095

VectorOp = Callable[..., None]


def global_tensor(pointer: asc.GlobalAddress, dtype: asc.DataType) -> asc.GlobalTensor:
    tensor = asc.GlobalTensor()
    tensor.set_global_buffer(pointer.reinterpret_cast(dtype))
    return tensor


def scratch(pipe: asc.TPipe, dtype: asc.DataType, length: Int) -> LocalTensor:
    buffer = asc.TBuf(asc.TPosition.VECCALC)
    length = max(length, 1)  # the toolkit's debug build refuses an empty buffer
    pipe.init_buffer(buffer, length * dtype.size)
    return buffer.get(dtype)


def float_buffer(pipe: asc.TPipe, length: Int) -> LocalTensor:
    return scratch(pipe, asc.float32, length)


def in_queue(pipe: asc.TPipe, size: Int, buffers: int = 1) -> asc.TQue:
    queue = asc.TQue(asc.TPosition.VECIN, buffers)
    pipe.init_buffer(queue, buffers, size)
    return queue


def handshake(event: HardEvent) -> None:
    """The event's second pipe waits for all that its first has been given."""
    event_id = asc.get_tpipe_ptr().fetch_event_id(event)
    asc.set_flag(event, event_id)
    asc.wait_flag(event, event_id)


def pieces(length: Int, piece: Int) -> Iterator[tuple[Int, Int]]:
    """The start and the size of each piece of `length`."""
    start: Int = 0
    for _ in asc.range(asc.ceildiv(length, piece) - 1):
        yield start, piece
        start += piece
    if length > 0:
        yield start, length - start


def padded(width: Int, dtype: asc.DataType) -> Int:
    """How many elements a row of `width` takes in UB, where it fills whole blocks."""
    last = BLOCK // dtype.size - 1
    return (width + last) // (last + 1) * (last + 1)


def load(dst: LocalTensor, src: asc.GlobalTensor, width: Int, rows: Int = 1, row_stride: Int = 0) -> None:
    """Copy rows in, each padded to whole blocks."""
    size = src.dtype.size
    gap = 0 if rows == 1 else (row_stride - width) * size
    for first, count in pieces(rows, MAX_BURSTS):
        params = asc.DataCopyExtParams(count, width * size, gap, 0)
        target, source = dst[first * padded(width, src.dtype) :], src[first * row_stride :]
        asc.data_copy_pad(target, source, params, asc.DataCopyPadExtParams(src.dtype))


def store(dst: asc.GlobalTensor, src: LocalTensor, count: Int) -> None:
    asc.data_copy_pad(dst, src, asc.DataCopyExtParams(1, count * dst.dtype.size))


def store_adding(dst: asc.GlobalTensor, src: LocalTensor, count: Int) -> None:
    asc.set_atomic_add(dst.dtype)
    store(dst, src, count)
    asc.set_atomic_none()


def staging(floats: LocalTensor, dtype: asc.DataType, count: Int) -> LocalTensor:
    """Where to load `count` elements, in whole blocks, so that `widen` can turn them into `floats` in place."""
    return floats if dtype is asc.float32 else floats.reinterpret_cast(dtype)[count:]


def widen(floats: LocalTensor, dtype: asc.DataType, count: Int) -> None:
    if dtype is not asc.float32:
        asc.cast(floats, staging(floats, dtype, count), asc.RoundMode.CAST_NONE, count)


def load_floats(floats: LocalTensor, src: asc.GlobalTensor, count: Int) -> None:
    """Fill a scratch buffer that the vector pipe has been using, and hand it back."""
    handshake(HardEvent.V_MTE2)
    load(staging(floats, src.dtype, padded(count, src.dtype)), src, count)
    handshake(HardEvent.MTE2_V)
    widen(floats, src.dtype, padded(count, src.dtype))


def store_floats(dst: asc.GlobalTensor, floats: LocalTensor, count: Int, scratch: LocalTensor) -> None:
    """Round to the type of `dst` in `scratch`, which may be `floats` itself, and copy out."""
    if dst.dtype is not asc.float32:
        asc.cast(scratch.reinterpret_cast(dst.dtype), floats, asc.RoundMode.CAST_RINT, count)
        floats = scratch.reinterpret_cast(dst.dtype)
    handshake(HardEvent.V_MTE3)
    store(dst, floats, count)
    handshake(HardEvent.MTE3_V)


def with_constant(
    op: VectorOp, dst: LocalTensor, left: LocalTensor, right: LocalTensor, count: Int, side: int = 1
) -> None:
    """`op` over `count` elements, where the operand on `side` (0 is the left) is one block that all of them share."""
    strides = (1, 0, 1, 8, 0, 8) if side == 0 else (1, 1, 0, 8, 8, 0)
    asc.set_mask_count()
    asc.set_vector_mask(count, dtype=asc.float32, mode=asc.MaskMode.COUNTER)
    op(dst, left, right, asc.MASK_PLACEHOLDER, 1, asc.BinaryRepeatParams(*strides), is_set_mask=False)
    asc.set_mask_norm()
    asc.reset_mask()


def with_each_row(op: VectorOp, tile: LocalTensor, row: LocalTensor, rows: Int, pitch: Int) -> None:
    """tile[r, c] = op(tile[r, c], row[c])"""
    if _goes_by_rows(rows, pitch):
        for index in asc.range(rows):
            op(tile[index * pitch :], tile[index * pitch :], row, pitch)
        return
    params = asc.BinaryRepeatParams(1, 1, 1, pitch // FLOATS_A_BLOCK, pitch // FLOATS_A_BLOCK, 0)
    for first, count in pieces(rows, MAX_REPEATS):
        for column, lanes in pieces(pitch, FLOATS_A_REPEAT):
            part = tile[first * pitch + column :]
            op(part, part, row[column:], lanes, count, params)


def with_each_column(op: VectorOp, tile: LocalTensor, blocks: LocalTensor, rows: Int, pitch: Int) -> None:
    """tile[r, c] = op(tile[r, c], column[r]), where `blocks` is that column as `spread` leaves it."""
    if _goes_by_rows(rows, pitch):
        for index in asc.range(rows):
            with_constant(op, tile[index * pitch :], tile[index * pitch :], blocks[index * FLOATS_A_BLOCK :], pitch)
        return
    params = asc.BinaryRepeatParams(1, 1, 0, pitch // FLOATS_A_BLOCK, pitch // FLOATS_A_BLOCK, 1)
    for first, count in pieces(rows, MAX_REPEATS):
        for column, lanes in pieces(pitch, FLOATS_A_REPEAT):
            part = tile[first * pitch + column :]
            op(part, part, blocks[first * FLOATS_A_BLOCK :], lanes, count, params)


def spread(blocks: LocalTensor, values: LocalTensor, count: Int) -> None:
    """Fill one block with each value."""
    for first, repeats in pieces(asc.ceildiv(count, 8), MAX_REPEATS):
        asc.brcb(blocks[first * FLOATS_A_REPEAT :], values[first * 8 :], repeats, asc.BrcbRepeatParams())


def _goes_by_rows(rows: Int, pitch: Int) -> bool:
    """One instruction a row, if that takes fewer than one per 64 columns or a row is too long for a repeat stride."""
    return bool(rows <= asc.ceildiv(pitch, FLOATS_A_REPEAT) or pitch // FLOATS_A_BLOCK > 255)


def fold_and_reduce_rows(
    fold: VectorOp,
    reduce: VectorOp,
    results: LocalTensor,
    floats: LocalTensor,
    rows: Int,
    width: Int,
    pitch: Int,
    *order: asc.ReduceOrder,
) -> None:
    """Fold every row onto its first 64 columns, and reduce those."""
    stride = pitch // FLOATS_A_BLOCK
    params = asc.BinaryRepeatParams(1, 1, 1, stride, stride, stride)
    for first, count in pieces(rows, MAX_REPEATS):
        front = floats[first * pitch :]
        for column, lanes in pieces(width - FLOATS_A_REPEAT, FLOATS_A_REPEAT):
            fold(front, front, front[FLOATS_A_REPEAT + column :], lanes, count, params)
        reduce(results[first:], front, min(width, FLOATS_A_REPEAT), count, 1, 1, stride, *order)
