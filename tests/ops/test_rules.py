"""What the rules accept of a user's operator: small outputs, overflow, ties, and misses that are not numbers."""

from dataclasses import replace

import ml_dtypes
import numpy as np
import pytest

import devicesim
from devicesim import asc
from devicesim.cases.comparison import Precision
from devicesim.operators import Attribute, Operator, Tensor
from devicesim.operators.invocation import launch
from devicesim.tiling import StructRegistry, Template, TilingStruct, fields
from tests.kit import A950

SIZE = TilingStruct("Size", fields(asc.int32, "bytes"))
F32, F16, BF16 = np.float32, np.float16, ml_dtypes.bfloat16
INF, NAN = np.inf, np.nan


class OneBlock(Template):
    def compute(self):
        self.context.set_tiling_data(SIZE, bytes=self.context.inputs["answer"].size)

    def post_tiling(self):
        self.context.set_block_dim(1)


def copy_answer(x, answer, y, workspace, tiling):
    source, target = asc.GlobalTensor(), asc.GlobalTensor()
    source.set_global_buffer(answer)
    target.set_global_buffer(y)
    size = tiling.read(SIZE).bytes
    local, copy = asc.LocalTensor(asc.uint8, asc.TPosition.VECOUT, 0, 1 << 16), asc.DataCopyExtParams(1, size)
    asc.data_copy_pad(local, source, copy, asc.DataCopyPadExtParams(asc.uint8))
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy_pad(target, local.reinterpret_cast(target.dtype), copy)


def judge(reference, x, answer, precision=None, expected=None, **attributes):
    """The verdict on a kernel that writes `answer`."""
    answer = np.ravel(answer)
    operator = Operator(
        "Answer",
        [Tensor("x", ("*S",), asc.DataType.of(x.dtype)), Tensor("answer", ("B",), asc.uint8)],
        [Tensor("y", (answer.size,), asc.DataType.of(answer.dtype))],
        {},
        [OneBlock],
        StructRegistry(SIZE),
        {0: copy_answer},
        lambda x, _, **named: reference(x, **named),
        [Attribute(name, float) for name in attributes],
    )
    case = replace(
        operator.case({"x": x, "answer": answer.view(np.uint8)}, attributes), precision=precision or Precision()
    )
    call = launch(operator, case, devicesim.Device(A950, engine="local").default_stream)
    call.check(None if expected is None else {"y": expected})
    return call.verdicts["y"]


def uniform(low, high, shape=256, dtype=F32):
    return np.random.default_rng(0).uniform(low, high, shape).astype(dtype)


def copy(x):
    return x


@pytest.mark.parametrize("rule", [Precision("mixed"), Precision("close", [0.005], [0.005]), Precision("relative")])
@pytest.mark.parametrize(("wanted", "got"), [(1, NAN), (1, INF), (NAN, 1), (INF, 1), (INF, -INF), (INF, NAN)])
def test_no_share_of_misses_covers_a_nan_or_an_infinity(rule, wanted, got):
    x, answer = np.ones(2048, F32), np.ones(2048, F32)
    x[7], answer[7] = wanted, got
    verdict = judge(copy, x, answer, rule)
    assert (verdict.passed, verdict.worst, verdict.unjudged) == (False, 7, 0)


@pytest.mark.parametrize("rule", ["element", "mixed"])
@pytest.mark.parametrize(
    ("dtype", "size"),
    [
        *((F32, 1e-5), (F32, 1e-30), (F16, 1e-3), (F16, 1e-5), (BF16, 1e-2), (BF16, 1e-20)),
        *((ml_dtypes.float8_e4m3fn, 0.05), (ml_dtypes.float8_e5m2, 1e-3)),
    ],
)
def test_a_small_output_must_be_right(rule, dtype, size):
    x = uniform(-size, size, dtype=dtype)
    assert judge(copy, x, x, Precision(rule)).passed
    for factor in (0, -1, 2, *([1.1] if x.itemsize > 1 else [])):
        verdict = judge(copy, x, (x.astype(F32) * factor).astype(dtype), Precision(rule))
        assert not verdict.passed, factor


@pytest.mark.parametrize("dtype", [F32, BF16])
@pytest.mark.parametrize(
    ("reference", "low", "high", "outputs"),
    [
        (np.exp, -40, -30, 256),
        (np.sum, -1e-7, 1e-7, 1),
        (np.var, -1e-4, 1e-4, 1),
        (np.prod, 0.8, 1, 1),
        (lambda x: 1e-9 * (x == np.rint(x)), 1000, 1000, 256),
        (lambda x: np.asarray(x) * 1e-9, -2, 2, 256),
    ],
)
def test_zeros_do_not_pass_for_a_small_result(reference, low, high, outputs, dtype):
    assert not judge(reference, uniform(low, high, dtype=dtype), np.zeros(outputs, dtype)).passed


def running_mean(x):
    return np.cumsum(x, axis=-1, dtype=F32)[..., -1:] * F32(1 / x.shape[-1])


ROWS_OF_ONE_VALUE = np.repeat(uniform(0.1, 2, (16, 1)), 37, axis=1)
CENTRED = (uniform(-2, 2, 3000, float) - uniform(-2, 2, 3000, float).mean()).astype(F32)


@pytest.mark.parametrize("scale", [1, 2**-20])
@pytest.mark.parametrize(
    ("reference", "x", "kernel"),
    [
        (lambda x: x - x.mean(1, keepdims=True), ROWS_OF_ONE_VALUE, lambda x: x - running_mean(x)),
        (lambda x: x.var(1), ROWS_OF_ONE_VALUE, lambda x: running_mean((x - running_mean(x)) ** 2)),
        (lambda x: x.var(1), ROWS_OF_ONE_VALUE, lambda x: running_mean(x * x) - running_mean(x) ** 2),
        (lambda x: x.std(1), ROWS_OF_ONE_VALUE, lambda x: np.sqrt(running_mean((x - running_mean(x)) ** 2))),
        (np.mean, CENTRED, running_mean),
    ],
)
@pytest.mark.parametrize("leaves_numpy", [False, True])
def test_what_is_left_of_terms_that_cancel_passes(reference, x, kernel, scale, leaves_numpy):
    x = x * F32(scale)
    answer = kernel(x)
    assert np.abs(answer.ravel() - reference(x.astype(float)).ravel()).max() > 0
    assert judge(lambda x: reference(np.asarray(x) if leaves_numpy else x), x, answer).passed


def test_cancellation_passes_in_float16_and_against_a_constant():
    x = ROWS_OF_ONE_VALUE.astype(F16) / F16(4)
    answer = x - x.sum(1, F32, keepdims=True).astype(F16) * F16(1 / 37)
    assert answer.any()
    assert judge(lambda x: x - x.mean(1, keepdims=True), x, answer).passed
    x = uniform(-1e-6, 1e-6)
    assert judge(lambda x: np.exp(x) - 1, x, np.exp(x) - 1).passed
    assert judge(lambda x: 1 - np.tanh(x), uniform(20, 30), np.full(256, 2**-24, F32)).passed


@pytest.mark.parametrize(("dtype", "size"), [(F32, 1e-39), (BF16, 1e-39), (F16, 1e-3)])
def test_subnormals_may_be_rounded_or_flushed(dtype, size):
    x = uniform(-1, 1)
    answer = (x * F32(size)).astype(dtype)
    flushed = np.where(np.abs(answer) < ml_dtypes.finfo(dtype).smallest_normal, dtype(0), answer)
    assert (flushed != answer).any()
    assert [judge(lambda x: x * size, x, each).passed for each in (answer, flushed)] == [True, True]


def normalised(x):
    return x[0] / np.sqrt(np.dot(x, x))


@pytest.mark.parametrize(
    ("reference", "x", "excused", "wrong"),
    [
        (np.sum, [3e38, -3e38, 3e38, -3e38, 1e38], [INF, -INF, NAN], [0, 2e38]),
        (lambda x: np.asarray(x).sum(), [3e38, -3e38, 3e38], [INF, NAN], [0]),
        (lambda x: np.asarray(x).sum(), [1e38, -3e38, 1e38], [], [INF, NAN]),
        (lambda x: x @ np.ones(3), [3e38, -3e38, 3e38], [INF], [0]),
        (np.prod, [1e30, 1e-30, 1e30, 1e-30], [INF, NAN, 0], [3]),
        (np.prod, [1e-30, INF, 1e-30], [NAN], [0, 1]),
        (np.prod, [1e30, 0, 1e30], [NAN], [1]),
        (np.prod, [1e-38] * 9 + [INF], [INF], [1]),  # float64 underflows too
        (np.prod, [1e38] * 9 + [0], [0], []),
        (lambda x: x * x / x, [1e30], [INF, NAN, 1], []),
        (normalised, [1e30, 1], [0], [5]),
        (lambda x: np.asarray(x) ** 2 / 1e30, [1e30], [INF], [1]),
        (np.sum, [1e30, 1e30], [], [INF, NAN]),
        (np.sum, [3e38, 3e38, NAN], [], [INF, 1]),
        (np.sum, [1, INF], [], [NAN, 1]),
        (np.prod, [0.5, 2] * 500, [], [NAN, INF, 0]),
        (np.exp, [-200], [], [NAN, INF]),
        (lambda x: 1 / (1 + np.exp(x)), [200], [], [NAN, 1]),  # a step overflows, and does no harm
        (lambda x: 1 / ((1 + x) - 1), [1e-9], [], [INF]),  # rounding, and not range
    ],
)
def test_only_what_overflow_can_give_goes_unjudged(reference, x, excused, wrong):
    for values, outcome in ((excused, (True, 0, 1)), (wrong, (False, 1, 0))):
        for value in values:
            verdict = judge(reference, np.array(x, F32), F32(value))
            assert (verdict.passed, verdict.judged, verdict.unjudged) == outcome, value


def test_an_overflow_in_one_row_hides_no_fault_in_another():
    x = np.array([[3e38, 3e38], [1, 2], [3, 4]], F32)
    verdict = judge(lambda x: x.mean(1), x, np.array([INF, 1.5, NAN], F32))
    assert (verdict.passed, verdict.misses, verdict.worst, verdict.unjudged) == (False, 1, 2, 1)


def test_a_formula_may_work_in_place():
    def reference(x):
        y = np.concatenate([x, x]).astype(F32)
        y *= y
        np.divide(y, 1e30, out=y, where=y > 1)
        np.add.at(y, [0], 1)
        return y[:2]

    verdict = judge(reference, np.array([1e30, 0.5], F32), np.array([1e30, 0.25], F32))
    assert (verdict.passed, verdict.unjudged) == (True, 1)


SCALE = 0.3
AT_TIES = ((np.arange(-120, 120) + 0.5) * SCALE).astype(F32)


@pytest.mark.parametrize(
    "reference",
    [
        lambda x: x / SCALE,
        lambda x: np.rint(x / SCALE),
        lambda x: np.rint(np.asarray(x, F32) / F32(SCALE)).astype(np.int8),
        lambda x: np.floor(np.asarray(x) / SCALE + 0.5).astype(np.int8),
    ],
)
def test_an_integer_may_be_one_off_only_at_a_tie(reference):
    def kernel(x, to_whole=np.rint):
        return to_whole(x * F32(1 / SCALE)).astype(np.int8)

    assert not judge(reference, AT_TIES, kernel(AT_TIES), Precision("exact")).passed
    verdict = judge(reference, AT_TIES, kernel(AT_TIES))
    assert (verdict.passed, verdict.misses, verdict.judged) == (True, 0, 240)
    assert not judge(reference, AT_TIES, kernel(AT_TIES) + np.int8(1)).passed
    x = uniform(-30, 30)
    assert judge(reference, x, kernel(x)).passed
    assert not judge(reference, x, kernel(x, np.trunc)).passed
    near = AT_TIES + F32(SCALE / 1000)
    assert judge(reference, near, kernel(near) - np.int8(1)).misses == 240


def test_ties_are_found_where_the_scale_comes_from_the_data_or_from_an_attribute():
    x = np.stack([np.arange(1, 255, 2), np.full(127, 254)], axis=1).astype(F32) * F32(0.75)
    for to_whole in (np.floor, np.ceil):
        answer = to_whole(x / 1.5).astype(np.int8)
        assert judge(lambda x: np.rint(x / x.max(1, keepdims=True) * 127), x, answer).passed
        whole = np.arange(5, 1000, 10, dtype=np.int32)
        assert judge(lambda x, by: np.rint(x * by), whole, to_whole(whole / 10).astype(np.int8), by=0.1).passed


@pytest.mark.parametrize(
    ("reference", "x", "answer"),
    [
        (np.argmax, np.array([1, 3, 3, 2], F32), [2]),  # the first of equals
        (np.argmax, np.array([1, 3, np.nextafter(F32(3), F32(4)), 2], F32), [1]),
        (lambda x: np.argmax(np.abs(x)), np.array([1, -3, 3, 2], F32), [2]),
        (np.ceil, np.array([1.5, 2], F32), [2, 3]),  # as floor + 1
        (copy, np.array([2**30], np.int32), [2**30 + 1]),
        (lambda x: x * 1.0, np.array([2**22], np.int32), [2**22 + 1]),
    ],
)
def test_an_index_or_a_whole_number_that_is_one_off_is_wrong(reference, x, answer):
    assert not judge(reference, x, np.array(answer, np.int32)).passed


def test_the_formula_excuses_nothing_of_a_callers_own_values():
    x = np.array([2.5, 7], F32)
    assert not judge(np.rint, x, np.array([2, 7], np.int32), expected=np.array([2, 8])).passed
    assert not judge(lambda x: (x * 1e38).sum(), x, F32(INF), expected=np.array([1.0])).passed


def test_an_error_above_the_cap_passes_only_if_terms_that_cancel_explain_it():
    x = uniform(-10, 10)
    x -= x.mean()

    def cancelling(x):
        return np.ones_like(x) * (5000 + 5000 * x.sum())

    assert judge(cancelling, x, (cancelling(x.astype(float)) + 0.05).astype(F32), Precision("mixed")).passed
    x[:2] = 5000, 1
    answer = x.copy()
    answer[:2] += [0.05, 0.0005]  # the second is nearer to its tolerance, but only the first is above the cap
    verdict = judge(copy, x, answer, Precision("mixed"))
    assert (verdict.passed, verdict.worst) == (False, 0)
