"""cast_deq, bilinear_interpolation and TBufPool in Python. tests/instructions/cpp has the same calls in C++."""

import pytest

from devicesim import asc

from .effects import quantisation
from .harness import DST, EXTRA, INVALID, SRC0, SRC1, Bench, Form, at, findings_of, image


@pytest.mark.parametrize("high", [False, True])
@pytest.mark.parametrize("stored", [False, True])
def test_cast_deq(stored, high):
    ub, form = image(5, "int16"), Form("count", 200, 1, [], 128)
    bench, table = Bench(ub), quantisation.TABLE if stored else [(-1.37, -5, True)] * 16
    quantisation.quantise(ub, form, table, high, stored)

    def body(_):
        asc.set_deq_scale(*((at(EXTRA, "uint64"), asc.VdeqInfo(*zip(*table, strict=True))) if stored else table[0]))
        asc.cast_deq(at(DST, "int8"), at(SRC0, "int16"), 200, stored, high)

    bench.check(body)


def test_cast_deq_needs_the_scale_of_its_own_kind():
    def body(_):
        asc.set_deq_scale(2.0, 0, True)
        asc.cast_deq(at(DST, "int8"), at(SRC0, "int16"), 16)

    assert findings_of(body) == [INVALID]


def test_bilinear_interpolation():
    quantisation.put_offsets(ub := image(4, "float16", tame=True))
    bench = Bench(ub)
    quantisation.interpolate(ub, True)

    def body(_):
        weights = asc.LocalTensor(asc.float16, asc.TPosition.VECCALC, SRC1, 32)
        tensors = at(DST, "float16"), at(SRC0, "float16"), at(quantisation.OFFSETS, "uint32"), weights
        asc.bilinear_interpolation(*tensors, 100, 2, True, 1, 160, 2, at(quantisation.SCRATCH, "uint8"))

    bench.check(body)


@pytest.mark.parametrize(("length", "expected"), [(64, []), (96, ["buffer-overflow"])])
def test_pools_share_their_bytes_and_hold_their_buffers_to_them(length, expected):
    def body(_):
        pipe, pools, buffers = asc.TPipe(), [asc.TBufPool(), asc.TBufPool()], [asc.TBuf(), asc.TBuf()]
        pipe.init_buf_pool(pools[0], 64)
        pipe.init_buf_pool(pools[1], 64, pools[0])
        for pool, buffer in zip(pools, buffers, strict=True):
            pool.init_buffer(buffer, length)
        asc.duplicate(buffers[0].get(asc.int32), 7, 8)
        assert buffers[1].get(asc.int32).get_value(3) == 7

    assert findings_of(body) == expected
