"""A plain cast of a float to an integer saturates and takes NaN as 0, in scalar code and in threads."""

import math
from pathlib import Path

import numpy as np
import pytest

import devicesim
from devicesim import asc
from devicesim.asc import simt
from tests.kit import A950, gm, kinds, launch

SOURCE = Path(__file__).with_name("conversions.cpp")
TYPES, FORMS = ("int32", "uint32", "int64", "uint64"), 8  # as in the source, whose last form casts a half
VALUES, JUNK_DROPPED, JUNK_KEPT = range(3)
SIZES = np.float32([0, 0.9, 2.5, 6e4, 2**31 - 128, 2**31, 3e9, 2**32, 1e12, 2**63, 1e19, 2**64, 1e30, np.inf, np.nan])
FLOATS = np.concatenate([SIZES, -SIZES, [1, -1]], dtype=np.float32)

everywhere = pytest.mark.parametrize("threads", [False, True], ids=["scalar", "threads"])


def saturated(values, dtype):
    limits = np.iinfo(dtype)
    wholes = [0 if math.isnan(each) else int(min(max(each, limits.min), limits.max)) for each in values.tolist()]
    return np.array(wholes, dtype)


def convert(threads, use):
    out = np.zeros((len(FLOATS), len(TYPES), FORMS), np.int64)
    return launch(devicesim.load_kernel(SOURCE), 1, FLOATS, out, len(FLOATS), threads, use, soc=A950), out


@everywhere
def test_each_form_of_a_cast_saturates(threads):
    result, out = convert(threads, VALUES)
    assert kinds(result) == []
    with np.errstate(over="ignore"):
        sources = [FLOATS] * (FORMS - 1) + [FLOATS.astype(np.float16)]
    expected = [[saturated(values, dtype).astype(np.int64) for values in sources] for dtype in TYPES]
    np.testing.assert_array_equal(out.transpose(1, 2, 0), expected)


@everywhere
def test_junk_that_is_cast_matters_only_if_it_is_kept(threads):
    assert kinds(convert(threads, JUNK_DROPPED)[0]) == []
    assert kinds(convert(threads, JUNK_KEPT)[0]) == ["uninitialized-read"]


@everywhere
@pytest.mark.parametrize("dtype", TYPES)
def test_python_kernels_cast_alike(threads, dtype):
    target = getattr(asc, dtype)

    def in_thread(x, out):
        simt.store(out, simt.thread_idx(), simt.load(x, simt.thread_idx()).cast(target))

    @asc.jit
    def kernel(x, out):
        if threads:
            simt.vf_call(in_thread, len(FLOATS), x, out)
            return
        for at in range(len(FLOATS)):
            gm(out).set_value(at, gm(x).get_value(at).cast(target))

    out = np.zeros(len(FLOATS), dtype)
    assert kinds(launch(kernel, 1, FLOATS, out, soc=A950)) == []
    np.testing.assert_array_equal(out, saturated(FLOATS, dtype))
