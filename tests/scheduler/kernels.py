import numpy as np

from devicesim import asc
from tests.kit import gm


@asc.jit
def record(out, *values):
    """Write the values to the block's own 32 bytes."""
    local = asc.LocalTensor(asc.int32, asc.TPosition.VECOUT, 0, 8)
    asc.duplicate(local, 0, 8)
    for index, value in enumerate(values):
        local.set_value(index, value)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.set_atomic_add(asc.int32)
    asc.data_copy(gm(out + 8 * asc.get_block_idx()), local, 8)
    asc.set_atomic_none()


@asc.jit
def syncing(out):
    asc.sync_all()
    record(out, 1)


@asc.jit
def independent(out):
    record(out, 1)


def slots(blocks):
    return np.zeros((blocks, 8), np.int32)
