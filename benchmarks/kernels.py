"""The kernels that `speed.py` times, with all checkers on. Each takes a tensor with one row per tile."""

from typing import Any

import numpy as np

from devicesim import Device, Status, asc
from devicesim.dtypes import Array

SUM_BLOCKS = 8
_SLOT = 8  # floats in a block of 32 bytes


@asc.jit
def add_kernel(x: asc.GlobalAddress, y: asc.GlobalAddress, z: asc.GlobalAddress, tile: int, tiles: int) -> None:
    x_gm, y_gm, z_gm = asc.GlobalTensor(), asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm.set_global_buffer(y)
    z_gm.set_global_buffer(z)
    pipe = asc.TPipe()
    x_queue, y_queue = asc.TQue(asc.TPosition.VECIN, 2), asc.TQue(asc.TPosition.VECIN, 2)
    z_queue = asc.TQue(asc.TPosition.VECOUT, 2)
    for queue in (x_queue, y_queue, z_queue):
        pipe.init_buffer(queue, 2, tile * 4)
    for index in range(tiles):
        offset = index * tile
        x_local, y_local = x_queue.alloc_tensor(asc.float32), y_queue.alloc_tensor(asc.float32)
        asc.data_copy(x_local, x_gm[offset:], tile)
        asc.data_copy(y_local, y_gm[offset:], tile)
        x_queue.enque(x_local)
        y_queue.enque(y_local)
        x_local, y_local = x_queue.deque(asc.float32), y_queue.deque(asc.float32)
        z_local = z_queue.alloc_tensor(asc.float32)
        asc.add(z_local, x_local, y_local, tile)
        z_queue.enque(z_local)
        x_queue.free_tensor(x_local)
        y_queue.free_tensor(y_local)
        z_local = z_queue.deque(asc.float32)
        asc.data_copy(z_gm[offset:], z_local, tile)
        z_queue.free_tensor(z_local)


@asc.jit
def softmax_kernel(x: asc.GlobalAddress, z: asc.GlobalAddress, width: int, rows: int) -> None:
    x_gm, z_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    z_gm.set_global_buffer(z)
    pipe, buffer = asc.TPipe(), asc.TBuf()
    x_queue, z_queue = asc.TQue(asc.TPosition.VECIN, 2), asc.TQue(asc.TPosition.VECOUT, 2)
    for queue in (x_queue, z_queue):
        pipe.init_buffer(queue, 2, width * 4)
    pipe.init_buffer(buffer, width * 4)
    scratch = buffer.get(asc.float32)
    for row in range(rows):
        offset = row * width
        x_local = x_queue.alloc_tensor(asc.float32)
        asc.data_copy(x_local, x_gm[offset:], width)
        x_queue.enque(x_local)
        x_local, z_local = x_queue.deque(asc.float32), z_queue.alloc_tensor(asc.float32)
        asc.reduce_max(scratch, x_local, scratch, width)
        asc.adds(z_local, x_local, -scratch.get_value(0), width)
        x_queue.free_tensor(x_local)
        asc.exp(z_local, z_local, width)
        asc.reduce_sum(scratch, z_local, scratch, width)
        asc.muls(z_local, z_local, 1.0 / scratch.get_value(0), width)
        z_queue.enque(z_local)
        z_local = z_queue.deque(asc.float32)
        asc.data_copy(z_gm[offset:], z_local, width)
        z_queue.free_tensor(z_local)


@asc.jit(kernel_type=asc.KernelType.MIX_AIV_1_0, schedule_mode="batch")
def sum_kernel(x: asc.GlobalAddress, parts: asc.GlobalAddress, total: asc.GlobalAddress, tile: int, tiles: int) -> None:
    """Each block adds up its tiles. After a barrier, block 0 adds up the blocks' sums."""
    x_gm, parts_gm, total_gm = asc.GlobalTensor(), asc.GlobalTensor(), asc.GlobalTensor()
    block = asc.get_block_idx()
    x_gm.set_global_buffer(x + block * tiles * tile)
    parts_gm.set_global_buffer(parts)
    total_gm.set_global_buffer(total)
    pipe, buffer, queue = asc.TPipe(), asc.TBuf(), asc.TQue(asc.TPosition.VECIN, 2)
    pipe.init_buffer(queue, 2, tile * 4)
    pipe.init_buffer(buffer, tile * 4)
    sums = buffer.get(asc.float32)
    asc.duplicate(sums, 0.0, tile)
    for index in range(tiles):
        x_local = queue.alloc_tensor(asc.float32)
        asc.data_copy(x_local, x_gm[index * tile :], tile)
        queue.enque(x_local)
        x_local = queue.deque(asc.float32)
        asc.add(sums, sums, x_local, tile)
        queue.free_tensor(x_local)
    _store_sum(parts_gm[block * _SLOT :], sums, tile)
    asc.sync_all()
    if block == 0:
        asc.data_copy(sums, parts_gm, SUM_BLOCKS * _SLOT)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        _store_sum(total_gm, sums, SUM_BLOCKS * _SLOT)


@asc.jit
def _store_sum(target: asc.GlobalTensor, values: asc.LocalTensor, count: int) -> None:
    asc.reduce_sum(values, values, values, count)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy_pad(target, values, asc.DataCopyExtParams(1, 4, 0, 0))
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def _launch(kernel: Any, blocks: int, *arguments: object) -> None:
    with Device("Ascend910B1", engine="local") as device:
        kernel[blocks](*arguments)
    assert device.result().status is Status.CLEAN


def add(x: Array, y: Array, z: Array) -> None:
    _launch(add_kernel, 1, x, y, z, x.shape[1], len(x))


def softmax(x: Array, z: Array) -> None:
    _launch(softmax_kernel, 1, x, z, x.shape[1], len(x))


def cross_core_sum(x: Array, total: Array) -> None:
    parts = np.zeros(SUM_BLOCKS * _SLOT, np.float32)
    _launch(sum_kernel, SUM_BLOCKS, x, parts, total, x.shape[1], len(x) // SUM_BLOCKS)
