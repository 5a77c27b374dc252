"""What all four kernels share: the tensors, the total count, and the last steps from the sums to the outputs."""

from collections.abc import Sequence
from typing import Any

from devicesim import asc
from devicesim.asc import HardEvent, Int, LocalTensor

from ..kernel_tools import (
    FLOATS_A_BLOCK,
    FLOATS_A_REPEAT,
    float_buffer,
    global_tensor,
    handshake,
    load_floats,
    store,
    store_adding,
    store_floats,
    with_constant,
)


class Statistics:
    def __init__(self, dtype: asc.DataType, pointers: Sequence[asc.GlobalAddress], tiling: Any) -> None:
        mean, invstd, counts, *vectors, workspace = pointers
        self.mean, self.invstd = global_tensor(mean, dtype), global_tensor(invstd, dtype)
        self.counts, self.workspace = global_tensor(counts, asc.float32), global_tensor(workspace, asc.float32)
        (
            self.running_mean,
            self.running_var,
            self.mean_all,
            self.invstd_all,
            self.running_mean_out,
            self.running_var_out,
        ) = (global_tensor(each, dtype) for each in vectors)
        self.dtype = dtype
        self.tiling = tiling
        self.pipe = asc.TPipe()
        self.block = asc.get_block_idx()
        self.has_work = self.block < tiling.blockNum
        self.is_last = self.block == tiling.blockNum - 1
        # This block's part of the axis that the cores split.
        self.first = tiling.blockFormer * self.block
        self.length = tiling.blockTail if self.is_last else tiling.blockFormer

    def count_all(self, slots: asc.GlobalTensor) -> None:
        """Sum `counts`: each core sums some chunks into its own slot, and then all of them sum the slots."""
        cores = asc.get_block_num()
        values = float_buffer(self.pipe, cores + FLOATS_A_REPEAT)
        total, scratch = float_buffer(self.pipe, 1), float_buffer(self.pipe, FLOATS_A_REPEAT)
        asc.duplicate(total, 0, 1)
        handshake(HardEvent.V_MTE3)
        store(slots[self.block :], total, 1)
        for first in asc.range(self.block * FLOATS_A_REPEAT, self.tiling.nLength, cores * FLOATS_A_REPEAT):
            count = min(self.tiling.nLength - first, FLOATS_A_REPEAT)
            load_floats(values, self.counts[first:], count)
            handshake(HardEvent.MTE3_V)
            asc.reduce_sum(total, values, scratch, count)
            handshake(HardEvent.V_MTE3)
            store_adding(slots[self.block :], total, 1)
        asc.sync_all()
        load_floats(values, slots, cores)
        asc.reduce_sum(total, values, scratch, cores)
        self._total = total.get_value(0)
        asc.sync_all()

    def begin_phase(self) -> None:
        """Lay UB out anew. A barrier has drained the pipes."""
        self.pipe.reset()
        self.one, self.total, self.total_less_one = (self._constant(each) for each in (1, self._total, self._total - 1))

    def write_mean(self, mean_all: LocalTensor, scratch: LocalTensor, column: Int, width: Int) -> None:
        store_floats(self.mean_all[column:], mean_all, width, scratch)
        self._update(self.running_mean_out[column:], self.running_mean[column:], mean_all, scratch, width)

    def write_variance(self, squares: LocalTensor, scratch: LocalTensor, column: Int, width: Int) -> None:
        """`squares` is the weighted sum of squared deviations, and is overwritten."""
        with_constant(asc.div, scratch, squares, self.total, width)
        asc.adds(scratch, scratch, self.tiling.eps, width)
        asc.sqrt(scratch, scratch, width)
        with_constant(asc.div, scratch, self.one, scratch, width, side=0)
        store_floats(self.invstd_all[column:], scratch, width, scratch)
        with_constant(asc.div, squares, squares, self.total_less_one, width)
        self._update(self.running_var_out[column:], self.running_var[column:], squares, scratch, width)

    def _update(
        self, new: asc.GlobalTensor, old: asc.GlobalTensor, batch: LocalTensor, scratch: LocalTensor, width: Int
    ) -> None:
        load_floats(scratch, old, width)
        asc.muls(scratch, scratch, 1 - self.tiling.momentum, width)
        asc.axpy(scratch, batch, self.tiling.momentum, width)
        store_floats(new, scratch, width, scratch)

    def _constant(self, value: asc.Value | int) -> LocalTensor:
        block = float_buffer(self.pipe, FLOATS_A_BLOCK)
        asc.duplicate(block, value, FLOATS_A_BLOCK)
        return block
