"""Unwritten bytes are a finding only where they reach an output. The other files check which bytes they reach."""

import pytest

from devicesim import asc
from tests.kit import kinds

from .harness import DST, EXTRA, SPAN, SRC0, SRC1, Bench, at, fence, image

WRITTEN = 10  # leading elements of the source


def floats(address):
    return at(address, "float32")


def compare_and_select(dst, src, n):
    asc.compare_scalar(at(SRC1, "uint8"), src, 0.0, asc.CMPMODE.GT, 64)
    asc.bitwise_not(at(SRC1, "uint16"), at(SRC1, "uint16"), 4)
    asc.select(dst, at(SRC1, "uint8"), floats(EXTRA), 0.0, asc.SelMode.VSEL_TENSOR_SCALAR_MODE, n)


def select_away(dst, src, n):
    at(SRC1, "uint64").set_value(0, 2**n - 1)
    asc.select(dst, at(SRC1, "uint8"), src, 0.0, asc.SelMode.VSEL_TENSOR_SCALAR_MODE, 64)


def compute_all_and_keep_some(dst, src, n):
    asc.exp(floats(SRC1), src, 64)
    asc.copy(dst, floats(SRC1), n, 1, asc.CopyRepeatParams(1, 1, 8, 8))


def gather_one(dst, src, n):
    at(SRC1, "uint32").set_value(0, 4 * (n - 1))
    asc.gather(dst, src, at(SRC1, "uint32"), 0, 1)


def through_a_scalar(dst, src, n):
    asc.muls(dst, floats(EXTRA), src.get_value(n - 1) * 2 + 1, 64)


def as_padding(dst, src, n, far):
    pads = asc.DataCopyPadExtParams(asc.float32, True, 0, 1, src.get_value(n - 1))
    asc.data_copy_pad(dst, far, asc.DataCopyExtParams(1, 4), pads)


def as_a_factor(dst, src, n):
    asc.set_deq_scale(src.get_value(n - 1))
    asc.cast(dst.reinterpret_cast(asc.float16), at(EXTRA, "int32"), asc.RoundMode.CAST_NONE, 8)


def through_gm(dst, src, n, far):
    asc.data_copy(far, src, 16)
    fence()
    asc.data_copy_pad(dst, far, asc.DataCopyExtParams(1, 4 * n), asc.DataCopyPadExtParams(asc.float32))
    fence()
    asc.data_copy(far, floats(EXTRA), 16)


# Each lets the first n elements of the source reach the destination.
USES = {
    "count": lambda dst, src, n: asc.add(dst, src, src, n),
    "mask": lambda dst, src, n: asc.abs(dst, src, n, 1, asc.UnaryRepeatParams()),
    "bits": lambda dst, src, n: asc.axpy(dst, src, 2.0, [1 << (n - 1)], 1, asc.UnaryRepeatParams()),
    "cast": lambda dst, src, n: asc.cast(dst.reinterpret_cast(asc.float16), src, asc.RoundMode.CAST_NONE, n),
    "reduce_sum": lambda dst, src, n: asc.reduce_sum(dst, src, floats(SRC1), n),
    "reduce_max": lambda dst, src, n: asc.reduce_max(dst, src, floats(SRC1), n, True),
    "whole_reduce": lambda dst, src, n: asc.whole_reduce_min(dst, src, n, 1, 1, 1, 8),
    "block_reduce": lambda dst, src, n: asc.block_reduce_sum(dst, src, 1, n, 1, 1, 8),
    "pair_reduce": lambda dst, src, n: asc.pair_reduce_sum(dst, src, 1, n, 1, 1, 8),
    "gather_mask": lambda dst, src, n: asc.gather_mask(dst, src, 7, True, n, asc.GatherMaskParams()),
    **{
        each.__name__: each
        for each in (
            compare_and_select,
            select_away,
            compute_all_and_keep_some,
            gather_one,
            through_a_scalar,
            as_a_factor,
        )
    },
}


def found(body):
    memory = image(0, "float32", tame=True)
    memory.spoil(SRC0 + 4 * WRITTEN, 2 * SPAN - 4 * WRITTEN)
    return kinds(Bench(memory, outside=image(0, "float32")).run(body, shown=SPAN))


@pytest.mark.parametrize(("n", "expected"), [(WRITTEN, []), (WRITTEN + 1, ["uninitialized-read"])])
class TestOneElementTooMany:
    @pytest.mark.parametrize("name", USES)
    def test_in_ub(self, name, n, expected):
        assert found(lambda _: USES[name](floats(DST), floats(SRC0), n)) == expected

    @pytest.mark.parametrize("use", [through_gm, as_padding])
    def test_with_global_memory(self, use, n, expected):
        assert found(lambda in_gm: use(floats(DST), floats(SRC0), n, in_gm(0, "float32"))) == expected
