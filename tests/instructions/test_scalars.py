"""Run-time scalars, arguments, the scalar unit's instructions, and printing."""

import math
import operator

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from devicesim import asc
from tests.kit import gm, kinds, launch

from .harness import at
from .model import converted, limits, rounded, size_of

INTEGERS = ["int32", "int32", "int64", "uint32", "int16", "uint8", "uint64"]


def in_kernel(function, *numbers, expected=()):
    """What `function` makes of the numbers as a kernel's arguments, as plain numbers."""
    results = []

    @asc.jit
    def kernel(a, b):
        results.extend(float(each) if each.dtype.is_float() else int(each) for each in function(a, b))

    assert kinds(launch(kernel, 1, *[*numbers, 0, 0][:2])) == list(expected)
    return results


@st.composite
def typed_integers(draw):
    dtype = draw(st.sampled_from(INTEGERS))
    low, high = limits(dtype)
    return dtype, draw(st.integers(low, high) | st.integers(max(low, -9), 9) | st.sampled_from([low, high]))


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


EXACT = [operator.add, operator.sub, operator.mul, operator.and_, operator.or_, operator.xor]
COMPARISONS = [operator.lt, operator.le, operator.eq, operator.ne, operator.gt, operator.ge]
DIVISIONS = {operator.truediv: quotient, operator.floordiv: quotient, operator.mod: lambda a, b: a - b * quotient(a, b)}


@given(
    typed_integers(), typed_integers(), st.sampled_from(["both", "constant right", "constant left"]), st.integers(0, 63)
)
def test_integers_follow_c_and_the_left_run_time_operand_sets_the_type(left, right, which, shift):
    dtype, shift = left[0], shift % (8 * size_of(left[0]))
    a, b = left[1], rounded(dtype, right[1])
    order = -1 if which == "constant left" else 1
    table = {each: each for each in EXACT + COMPARISONS} | (DIVISIONS if (a, b)[::order][1] else {})

    def compute(x, y):
        operands = (x, y if which == "both" else right[1])[::order]
        return [*(each(*operands) for each in table), -x, x << shift, x >> shift, x.cast(asc.DataType(right[0]))]

    expected = [*(model(*(a, b)[::order]) for model in table.values()), -a, a << shift, a >> shift]
    actual = in_kernel(compute, *(np.dtype(kind).type(number) for kind, number in (left, right)))
    assert actual == [*(rounded(dtype, int(each)) for each in expected), rounded(right[0], a)]


finite = st.floats(-1e4, 1e4, width=32)


@given(st.sampled_from(["float16", "float32"]), finite, finite.filter(lambda x: abs(x) > 1e-3))
def test_floats_round_to_their_type_at_each_step(dtype, a, b):
    a, narrow, operations = (
        rounded(dtype, a),
        rounded(dtype, b),
        [operator.add, operator.sub, operator.mul, operator.truediv],
    )
    actual = in_kernel(
        lambda x, y: [*(each(x, y) for each in operations), x // y, -x, x.cast(asc.int32)], np.dtype(dtype).type(a), b
    )
    assert actual == [
        *(rounded(dtype, each(a, narrow)) for each in operations),
        rounded(dtype, a / narrow),
        -a,
        math.trunc(a),
    ]


def test_there_is_no_promotion():
    assert in_kernel(lambda n, f: [n * 1.5, n * f, f * n, n // -2, n.ceildiv(2)], 7, 2.5) == [7, 14, 17.5, -3, 4]


def test_division_by_zero_is_a_finding():
    assert in_kernel(lambda a, b: [a // b], 1, 0, expected=["invalid-instruction"]) == [0]


@given(st.integers(-5, 9), st.integers(-5, 9), st.integers(-2, 3))
def test_range_always_tests_less_than(start, stop, step):
    indices = []

    @asc.jit
    def loop(first, last):
        for index in range(first, last, step):
            indices.append((int(index), int(index // 2), index.dtype))

    endless = step <= 0 and start < stop
    assert kinds(launch(loop, 1, start, stop)) == ["runaway"] * endless
    assert indices == [(each, quotient(each, 2), asc.int32) for each in (range(start, stop, step) if step > 0 else [])]


@given(
    st.integers(0, 2**64 - 1) | st.builds(lambda a, b: 2**a - 2**b & 2**64 - 1, st.integers(0, 64), st.integers(0, 64))
)
def test_bit_instructions(word):
    bits = [word >> place & 1 for place in range(64)]

    def compute(x, _):
        counts = [call(x, bit) for call in (asc.scalar_get_count_of_value, asc.scalar_get_sff_value) for bit in (0, 1)]
        return [*counts, asc.scalar_count_leading_zero(x), asc.count_bits_cnt_same_as_sign_bit(x.cast(asc.int64))]

    firsts = [bits.index(bit) if bit in bits else -1 for bit in (0, 1)]
    like_sign = next((count for count in range(63) if bits[62 - count] != bits[63]), -1)
    assert in_kernel(compute, np.uint64(word)) == [
        64 - sum(bits),
        sum(bits),
        *firsts,
        64 - word.bit_length(),
        like_sign,
    ]


@given(finite | st.sampled_from([2.5, -2.5, 3e9]))
def test_scalar_cast(number):
    casts = [("int32", mode) for mode in ("RINT", "ROUND", "FLOOR", "CEIL")] + [("float16", "ODD")]
    actual = in_kernel(
        lambda x, _: [asc.scalar_cast(x, asc.DataType(to), asc.RoundMode[f"CAST_{mode}"]) for to, mode in casts], number
    )
    assert actual == [converted(to, rounded("float32", number), mode) for to, mode in casts]


class Inner(asc.Struct):
    small = asc.Field(asc.int8, default=200)


class Outer(asc.Struct):
    count = asc.Field(asc.int32)
    scale = asc.Field(asc.float16, default=0.1)
    inner = asc.StructField(Inner)


def test_arguments_take_their_type_from_their_value_and_each_block_has_its_own_struct():
    seen = []

    @asc.jit
    def halve(number, constant: asc.ConstExpr[int] = -7):
        return number // 2, constant // 2

    @asc.jit
    def kernel(tiling, whole, real, flag, wide, constant: asc.ConstExpr):
        tiling.count += 1
        tiling.inner.small += 1
        types = [str(each.dtype) for each in (whole, real, flag, wide)]
        numbers = [tiling.count, tiling.scale, tiling.inner.small, *halve(whole), *halve(-7, constant=9)]
        seen.append((types, constant, [float(each) for each in numbers]))

    tiling = Outer(count=5)
    assert kinds(launch(kernel, 2, tiling, -7, 1.5, True, np.int64(1), constant="text")) == []
    types, numbers = ["int32", "float32", "int8", "int64"], [6, rounded("float16", 0.1), -55, -3, -4, -3, 4]
    assert seen == [(types, "text", numbers)] * 2
    assert (tiling.count, tiling.inner.small) == (5, -56)


@pytest.mark.parametrize(("arguments", "message"), [((None, 1), "NoneType"), ((1, 1.5), r"ConstExpr\[int\]")])
def test_bad_arguments(arguments, message):
    @asc.jit
    def kernel(number, constant: asc.ConstExpr[int]):
        asc.get_block_idx()

    with pytest.raises(TypeError, match=message):
        launch(kernel, 1, *arguments)


def test_printf(capsys):
    @asc.jit
    def kernel(n, x):
        asc.printf("%d %5.2f %s %u %x %lld 100%%\\n", n, x, "text", n, n.cast(asc.int16), asc.get_block_num())

    assert kinds(launch(kernel, 1, -2, 1.5)) == []
    assert capsys.readouterr().out == "-2  1.50 text 4294967294 fffe 1 100%\n"


def test_dump_tensor_shows_values_and_makes_no_finding(capsys):
    @asc.jit
    def kernel(x):
        asc.dump_tensor(gm(x), 7, 4, asc.ShapeInfo([2, 2]))
        asc.dump_acc_chk_point(gm(x), 8, 4, 100)
        asc.duplicate(at(0, "int16"), 3, 16)
        asc.dump_tensor(at(0, "int16"), desc=9, dump_size=2)
        asc.dump_tensor(at(64, "int16"), 10, 2)

    assert kinds(launch(kernel, 1, np.arange(6, dtype=np.int32))) == []
    dumps = [each.partition("\n") for each in capsys.readouterr().out.split("DumpTensor: ")[1:]]
    assert [header.split(",")[0] for header, *_ in dumps] == [f"desc={label}" for label in range(7, 11)]
    assert [text for *_, text in dumps[:3]] == ["[[0, 1],\n [2, 3]]\n", "[4, 5]\n", "[3, 3]\n"]
