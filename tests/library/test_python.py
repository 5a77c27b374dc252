"""Sorting, pools and the library's routines, as pyasc spells them."""

import math

import numpy as np
import pytest

from devicesim import asc
from tests.kit import gm, kinds, launch, source_lines

X = np.random.default_rng(2).integers(1, 8, 64).astype(np.float32) / 8
ROWS = X.reshape(4, 16)
ORDER = sorted(range(64), key=lambda at: -X[at])


@asc.jit
def on_a_copy(source, target, body: asc.ConstExpr):
    pipe, buffer = asc.TPipe(), asc.TBuf(asc.TPosition.VECCALC)
    pipe.init_buffer(buffer, 16384)
    x = buffer.get(asc.float32)
    asc.data_copy(x, gm(source), 64)
    asc.duplicate(x[64:], 0.0, 64)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    body(x, x[64:], x[128:])
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy(gm(target), x[64:], 64)


def run(body):
    y = np.zeros(64, np.float32)
    return y, launch(on_a_copy, 1, X, y, body)


def clean(body):
    y, result = run(body)
    assert kinds(result) == []
    return y


@pytest.mark.parametrize(
    "name",
    "acos asin asinh atan atanh ceil cos cosh erf erfc floor lgamma log sin sinh tan tanh trunc".split(),  # noqa: SIM905
)
def test_a_function_of_one_tensor(name):
    y = clean(lambda x, y, spare: getattr(asc.adv, name)(y, x, count=64, temp_buffer=spare.reinterpret_cast(asc.uint8)))
    np.testing.assert_allclose(y, [getattr(math, name)(each) for each in X.tolist()], rtol=1e-6)


def softmax(x, y, spare):
    asc.adv.softmax(y, spare, spare[32:], x, asc.adv.SoftmaxTiling(src_m=4, src_k=16))


def rms_norm(x, y, spare):
    shape = {"b_length": 1, "s_length": 4, "h_length": 16, "original_h_length": 16, "reciprocal_of_h_length": 1 / 16}
    asc.adv.rmsnorm(y, x, x, 0.5, asc.adv.RmsNormTiling(**shape))


def quantise(x, y, spare):
    asc.adv.quant(spare.reinterpret_cast(asc.int8), x, 16.0, -3.0, 64)
    asc.cast(spare[64:].reinterpret_cast(asc.half), spare.reinterpret_cast(asc.int8), asc.RoundMode.CAST_NONE, 64)
    asc.adv.axpy(y, spare[64:].reinterpret_cast(asc.half), 2.0, 64)


OTHERS = {
    "power": (lambda x, y, spare: asc.adv.power(y, x, x, 64), X**X),
    "exp": (lambda x, y, spare: asc.adv.exp(y, x, 64, taylor_expand_level=10), np.exp(X)),
    "softmax": (softmax, np.exp(ROWS) / np.exp(ROWS).sum(1, keepdims=True)),
    "rmsnorm": (rms_norm, ROWS / np.sqrt((ROWS**2).mean(1, keepdims=True) + 0.5) * ROWS[0]),
    "quant and axpy": (quantise, 2 * (16 * X - 3)),
}


@pytest.mark.parametrize("name", OTHERS)
def test_another_routine(name):
    body, expected = OTHERS[name]
    np.testing.assert_allclose(clean(body), expected.ravel(), rtol=1e-6)


def test_a_broken_rule_names_the_kernels_line():
    def body(x, y, spare):
        asc.adv.sign(y, y, 64)

    (finding,) = run(body)[1].findings
    assert (finding.kind, source_lines(finding)[0]) == ("invalid-instruction", "asc.adv.sign(y, y, 64)")


def numbered(spare):
    indices = spare.reinterpret_cast(asc.uint32)
    for at in range(64):
        indices.set_value(at, at)
    return indices


@pytest.mark.parametrize("way", ["whole", "params", "counts"])
def test_sorting(way):
    def body(x, y, spare):
        indices, halves, merged, joined = numbered(spare), spare[128:], spare[256:], asc.LocalTensor(asc.float32)
        asc.adv.concat(joined, x, halves, 4)
        if way == "whole":
            asc.sort(merged, joined, indices, halves, 2, is_full_sort=True)
        else:
            asc.sort32(halves, joined, indices, 2)
            lists = asc.MrgSortSrcList(asc.float32, halves, halves[asc.get_sort_offset(32) :])
            form = (asc.MrgSort4Info([32, 32, 0, 0], valid_bit=3),) if way == "params" else ([32, 32], [], 3, 1)
            asc.mrg_sort(merged, lists, *form)
        asc.adv.extract(x, y.reinterpret_cast(asc.uint32), merged, 2)

    assert clean(body).view(np.uint32).tolist() == ORDER


def test_a_suspended_merge_says_how_far_it_came():
    def body(x, y, spare):
        asc.sort32(spare[128:], x, numbered(spare), 2)
        lists, taken = asc.MrgSortSrcList(asc.float32, spare[128:], spare[192:]), [0] * 4
        asc.mrg_sort(spare[256:], lists, [32, 32, 0, 0], taken, 3, 1, is_exhausted_suspension=True)
        for at, count in enumerate([*taken, *asc.get_mrg_sort_result()]):
            y.reinterpret_cast(asc.uint32).set_value(at, count)

    last = min(max(ORDER.index(at) for at in half) for half in (range(32), range(32, 64)))
    expected = [sum(at // 32 == half for at in ORDER[: last + 1]) for half in range(4)]
    assert clean(body).view(np.uint32)[:8].tolist() == expected * 2


def test_pools_share_their_bytes_and_give_them_back():
    def body(x, y, spare):
        pipe, pool, other = asc.get_tpipe_ptr(), asc.TBufPool(asc.TPosition.VECCALC, 4), asc.TBufPool()
        pipe.init_buf_pool(pool, 256)
        pipe.init_buf_pool(other, 256, pool)
        for step in range(3):
            pool.init_buffer(own := asc.TBuf(), 256)
            asc.adds(own.get(asc.float32), x, float(step), 64)
            pool.reset()
        other.init_buffer(alias := asc.TBuf(), 256)
        asc.abs(y, alias.get(asc.float32), 64)

    assert clean(body).tolist() == (X + 2).tolist()


@pytest.mark.parametrize("given", [0, 32])
def test_a_pool_without_enough_memory(given):
    def body(x, y, spare):
        pool = asc.TBufPool()
        if given:
            asc.get_tpipe_ptr().init_buf_pool(pool, given)
        pool.init_buffer(asc.TBuf(), 256)

    assert kinds(run(body)[1]) == ["buffer-overflow"]
