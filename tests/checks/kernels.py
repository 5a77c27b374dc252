"""Correct kernels for the mutation test. Each synchronising call is a statement of its own."""

from devicesim import asc
from tests.kit import gm

from .helpers import IN, OUT, E, P, exactly, queue, ub

F32 = asc.float32
NO_PADS = asc.DataCopyPadExtParams(F32)


@asc.jit(auto_sync=False)
def softmax(x, y, rows, width):
    pipe, size = asc.TPipe(), width.ceildiv(8) * 32
    inward, outward = queue(pipe, IN, 2, size), queue(pipe, OUT, 2, size)
    peak, total, scratch = ub(8), ub(8), ub(width)
    for row in range(asc.get_block_idx(), rows, asc.get_block_num()):
        a = inward.alloc_tensor(F32)
        asc.data_copy_pad(a, gm(x + row * width), exactly(width * 4), NO_PADS)
        inward.enque(a)
        a = inward.deque(F32)
        b = outward.alloc_tensor(F32)
        asc.reduce_max(peak, a, scratch, width)
        asc.set_flag(E.V_S, 0)
        asc.wait_flag(E.V_S, 0)
        highest = peak.get_value(0)
        asc.set_flag(E.S_V, 0)
        asc.wait_flag(E.S_V, 0)
        asc.adds(b, a, -highest, width)
        inward.free_tensor(a)
        asc.pipe_barrier(P.PIPE_V)
        asc.exp(b, b, width)
        asc.pipe_barrier(P.PIPE_V)
        asc.reduce_sum(total, b, scratch, width)
        asc.set_flag(E.V_S, 1)
        asc.wait_flag(E.V_S, 1)
        scale = 1.0 / total.get_value(0)
        asc.set_flag(E.S_V, 1)
        asc.wait_flag(E.S_V, 1)
        asc.muls(b, b, scale, width)
        outward.enque(b)
        b = outward.deque(F32)
        asc.data_copy_pad(gm(y + row * width), b, exactly(width * 4))
        outward.free_tensor(b)


@asc.jit
def layer_norm(x, gamma, beta, y, rows, width):
    pipe, share = asc.TPipe(), 1.0 / width.cast(F32)
    inward, outward = queue(pipe, IN, 1, width * 4), queue(pipe, OUT, 1, width * 4)
    scale, shift, moment, squares, scratch = ub(width), ub(width), ub(8), ub(width), ub(width)
    asc.data_copy(scale, gm(gamma), width)
    asc.data_copy(shift, gm(beta), width)
    asc.set_flag(E.MTE2_V, 0)
    asc.wait_flag(E.MTE2_V, 0)
    asc.adds(scale, scale, 1.0, width)
    for row in range(asc.get_block_idx(), rows, asc.get_block_num()):
        a = inward.alloc_tensor(F32)
        asc.data_copy(a, gm(x + row * width), width)
        inward.enque(a)
        a = inward.deque(F32)
        b = outward.alloc_tensor(F32)
        asc.reduce_sum(moment, a, scratch, width)
        asc.adds(b, a, -moment.get_value(0) * share, width)
        inward.free_tensor(a)
        asc.pipe_barrier(P.PIPE_V)
        asc.mul(squares, b, b, width)
        asc.reduce_sum(moment, squares, scratch, width)
        asc.muls(moment, moment, share, 1)
        asc.adds(moment, moment, 1e-5, 1)
        asc.sqrt(moment, moment, 1)
        asc.muls(b, b, 1.0 / moment.get_value(0), width)
        asc.mul(b, b, scale, width)
        asc.add(b, b, shift, width)
        outward.enque(b)
        b = outward.deque(F32)
        asc.data_copy(gm(y + row * width), b, width)
        outward.free_tensor(b)


@asc.jit(kernel_type=asc.KernelType.MIX_AIV_1_0, schedule_mode="batch")
def two_phase_sum(x, partial, total, count):
    block, blocks = asc.get_block_idx(), asc.get_block_num()
    part, sums, result, scratch = ub(count), ub(blocks), ub(8), ub(count)
    asc.data_copy(part, gm(x + block * count), count)
    asc.set_flag(E.MTE2_V, 0)
    asc.wait_flag(E.MTE2_V, 0)
    asc.reduce_sum(result, part, scratch, count)
    asc.set_flag(E.V_MTE3, 0)
    asc.wait_flag(E.V_MTE3, 0)
    asc.data_copy_pad(gm(partial + block), result, exactly(4))
    asc.sync_all()
    if block == 0:
        asc.data_copy_pad(sums, gm(partial), exactly(blocks * 4), NO_PADS)
        asc.set_flag(E.MTE2_V, 1)
        asc.wait_flag(E.MTE2_V, 1)
        asc.reduce_sum(result, sums, scratch, blocks)
        asc.pipe_barrier(P.PIPE_ALL)
        asc.data_copy_pad(gm(total), result, exactly(4))


@asc.jit(kernel_type=asc.KernelType.MIX_AIV_1_0, schedule_mode="batch", auto_sync=False)
def histogram(x, bins, count):
    values, counts, nothing = ub(count, asc.int32), ub(16, asc.int32), ub(16, asc.int32)
    asc.duplicate(counts, 0, 16)
    if asc.get_block_idx() == 0:
        asc.duplicate(nothing, 0, 16)
        asc.set_flag(E.V_MTE3, 0)
        asc.wait_flag(E.V_MTE3, 0)
        asc.data_copy(gm(bins), nothing, 16)
    asc.cross_core_set_flag(0, 0, P.PIPE_MTE3)
    asc.data_copy(values, gm(x + asc.get_block_idx() * count), count)
    asc.set_flag(E.MTE2_S, 0)
    asc.wait_flag(E.MTE2_S, 0)
    asc.set_flag(E.V_S, 0)
    asc.wait_flag(E.V_S, 0)
    for index in range(count):
        chosen = values.get_value(index) & 15
        counts.set_value(chosen, counts.get_value(chosen) + 1)
    asc.set_flag(E.S_MTE3, 0)
    asc.wait_flag(E.S_MTE3, 0)
    asc.cross_core_wait_flag(0)
    asc.set_atomic_add(asc.int32)
    asc.data_copy(gm(bins), counts, 16)
    asc.set_atomic_none()


@asc.jit
def double_buffered(x, y, z, tiles):
    a, b, c = ub(128), ub(128), ub(128)
    for side in range(2):
        asc.set_flag(E.V_MTE2, side)
        asc.set_flag(E.MTE3_V, side)
    for tile in range(tiles):
        side, offset = tile % 2, (asc.get_block_idx() * tiles + tile) * 64
        asc.wait_flag(E.V_MTE2, side)
        asc.data_copy(a[side * 64 :], gm(x + offset), 64)
        asc.data_copy(b[side * 64 :], gm(y + offset), 64)
        asc.set_flag(E.MTE2_V, side)
        asc.wait_flag(E.MTE2_V, side)
        asc.wait_flag(E.MTE3_V, side)
        asc.add(c[side * 64 :], a[side * 64 :], b[side * 64 :], 64)
        asc.set_flag(E.V_MTE2, side)
        asc.set_flag(E.V_MTE3, side)
        asc.wait_flag(E.V_MTE3, side)
        asc.data_copy(gm(z + offset), c[side * 64 :], 64)
        asc.set_flag(E.MTE3_V, side)
    for side in range(2):
        asc.wait_flag(E.V_MTE2, side)
        asc.wait_flag(E.MTE3_V, side)
