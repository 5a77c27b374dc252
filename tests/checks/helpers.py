"""Shorthand that keeps a test's kernel to ten lines."""

import numpy as np

from devicesim import asc
from tests.kit import kinds, source_lines

E, P = asc.HardEvent, asc.PipeID
IN, OUT = asc.TPosition.VECIN, asc.TPosition.VECOUT
MIXED = {"kernel_type": asc.KernelType.MIX_AIC_1_2, "schedule_mode": "batch"}
Switch = asc.ConstExpr


def ub(count=64, dtype=asc.float32):
    return asc.LocalMemAllocator().alloc(asc.TPosition.VECCALC, dtype, count)


def filled(value, count=64, dtype=asc.float32):
    """A tensor that every pipe may read."""
    tensor = ub(count, dtype)
    asc.duplicate(tensor, value, count)
    asc.pipe_barrier(P.PIPE_ALL)
    return tensor


def loaded(source, count=64):
    tensor = ub(count, source.dtype)
    asc.data_copy(tensor, source, count)
    asc.pipe_barrier(P.PIPE_ALL)
    return tensor


def store(target, tensor, count=64):
    asc.pipe_barrier(P.PIPE_ALL)
    asc.data_copy(target, tensor, count)
    asc.pipe_barrier(P.PIPE_ALL)


def queue(pipe, position, buffers=1, size=256):
    made = asc.TQue(position, buffers)
    pipe.init_buffer(made, buffers, size)
    return made


def order(event, event_id=0):
    asc.set_flag(event, event_id)
    asc.wait_flag(event, event_id)


def clean(tensor):
    asc.data_cache_clean_and_invalid(asc.CacheLine.SINGLE_CACHE_LINE, asc.DcciDst.CACHELINE_OUT, tensor)


def exactly(size):
    """The parameters with which data_copy_pad moves so many bytes."""
    return asc.DataCopyExtParams(1, size, 0, 0)


def zeros(count=64, dtype=np.float32):
    return np.zeros(count, dtype)


def ramp(count=64, dtype=np.float32):
    return np.arange(1, count + 1).astype(dtype)


def assert_clean(result):
    assert kinds(result) == [], result.findings
    assert all(launch.ended for launch in result.launches)


def only(result, kind, *lines, says=""):
    """The run's one finding. It has this kind, and its first sites are lines that contain `lines`, in order."""
    assert kinds(result) == [kind], result.findings
    (finding,) = result.findings
    shown = source_lines(finding)
    assert len(shown) >= len(lines) and all(map(str.__contains__, shown, lines)), shown
    assert says in "\n".join([finding.message, *finding.details, finding.fix])
    return finding
