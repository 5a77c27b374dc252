"""What threads compute, against models in NumPy, exact fractions and Python's integers."""

import functools
import math
import statistics
from fractions import Fraction
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import devicesim
from tests.kit import A950, kinds, launch

MATHEMATICS, CONVERSIONS, HALF, BFLOAT16, INTEGERS, WARPS, ATOMICS, SPACES = range(8)
TICKETS = -1


@functools.cache
def kernel():
    return devicesim.load_kernel(Path(__file__).with_name("families.cpp"), "families")


def computed(family, rows, *inputs):
    """One row for each result: whole numbers as they are, and floats as the bits of doubles."""
    count = len(inputs[0])
    packed, out = np.zeros((3, count, 8), np.uint8), np.full((rows + 1, count), -77, np.int64)
    for row, values in zip(packed, inputs, strict=False):
        row[:, : values.itemsize] = values[:, None].view(np.uint8)
    assert kinds(launch(kernel(), 1, packed, out, family, count, soc=A950)) == []
    assert (out[-1] == -77).all()
    return out[:-1]


def assert_rows(out, expected):
    for number, (row, values) in enumerate(zip(out, map(np.asarray, expected), strict=True)):
        np.testing.assert_array_equal(row.view(float) if values.dtype.kind == "f" else row, values, f"row {number}")


def test_mathematics():
    rng, each = np.random.default_rng(0), np.vectorize
    given = [rng.uniform(-9, 30, 256), rng.uniform(-1, 1, 256) ** 3, rng.uniform(0, 1, 256) ** 9]
    given[0][:4] = 0.5, 2.5, 3, -1
    x, y, z = (row.astype(np.float32).astype(float) for row in given)
    quantile, angles = each(statistics.NormalDist().inv_cdf), np.linspace(0, np.pi, 201)[:, None]
    trapezoid = np.r_[0.5, np.ones(199), 0.5] / 200
    bessel = [trapezoid @ (np.exp(x * np.cos(angles)) * np.cos(order * angles)) for order in (0, 1)]
    depths = np.linspace(0, 1, 4001)[:, None]  # erfcx is the integral of exp(-t*t - 2*x*t), times 2 / sqrt(pi)
    simpson = np.r_[1, np.tile([4, 2], 2000)[:-1], 1] / 12000
    far = simpson @ np.exp(-depths * (depths + 2 * np.abs(x))) * 2 / np.sqrt(np.pi)
    with np.errstate(all="ignore"):
        expected = [
            *(x**-0.5, 1 / np.cbrt(x), np.sin(np.pi * x).round(13), np.cos(np.pi * x).round(13), np.tan(np.pi * y)),
            *(1 / np.hypot(x, y), np.linalg.norm([x, y, z, x], axis=0), 1 / np.linalg.norm([x, y, z], axis=0)),
            *(quantile((1 + y) / 2) / np.sqrt(2), -quantile(z / 2) / np.sqrt(2)),
            *(np.where(x > 20, far, np.exp(x * x) * each(math.erfc)(x)), each(math.erfc)(-x / np.sqrt(2)) / 2),
            *(quantile(z), *bessel, x.clip(0, 1), np.sin(x), np.modf(x)[0], np.exp(y), np.arctan2(y, x), np.fmod(x, y)),
            *(np.copysign(np.floor(np.abs(x) + 0.5), x), np.log1p(y)),
        ]
    out = computed(MATHEMATICS, len(expected), *np.float32([x, y, z])).view(float)
    for number, (row, values) in enumerate(zip(out, expected, strict=True)):
        np.testing.assert_allclose(row, values, rtol=3e-7, atol=1e-15, err_msg=f"row {number}")


def whole(exact, how):
    low, high = math.floor(exact), math.ceil(exact)
    inner, outer = (low, high) if exact > 0 else (high, low)
    away = outer if abs(exact - inner) >= Fraction(1, 2) else inner
    return {"rn": round(exact), "rz": inner, "rd": low, "ru": high, "rna": away, "ro": low if low % 2 else high}[how]


def rounded(value, dtype, how, saturates=False):
    if np.dtype(dtype).kind in "iu":
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        return 0 if math.isnan(value) else whole(Fraction(min(max(value, low), high)), how)
    info = ml_dtypes.finfo(dtype)
    largest = float(info.max)
    if not math.isfinite(value):
        return value if not saturates else 0.0 if math.isnan(value) else math.copysign(largest, value)
    exact = Fraction(value)
    exponent = abs(exact.numerator).bit_length() - exact.denominator.bit_length()
    step = Fraction(2) ** (max(exponent, info.minexp) - info.nmant)
    result = float(whole(exact / step, how) * step)
    if abs(result) <= largest:
        return result
    finite = saturates or how in ("rz", "ro", "rd" if value > 0 else "ru")
    return math.copysign(largest if finite else math.inf, value)


def test_conversions():
    rng, half, bf16 = np.random.default_rng(1), np.float16, ml_dtypes.bfloat16
    x = np.float32(rng.integers(-(1 << 13), 1 << 13, 512) * 2.0 ** rng.integers(-32, 12, 512))  # with many ties
    x[:12] = np.nan, np.inf, -np.inf, 65519, 65520, -65520, 3.4e38, -1e-45, 0.5, -2.5, 2.0**31, 2.0**63
    n = rng.integers(-(1 << 63), 1 << 63, 512) >> rng.integers(0, 63, 512)

    def of(values, *form):
        return [rounded(each, *form) for each in values.tolist()]

    with np.errstate(all="ignore"):
        expected = [
            *(x.astype(half).astype(float), of(x, half, "rz"), of(x, half, "rd"), of(x, half, "ru", True)),
            *(of(x, half, "rna"), of(x, half, "ro"), of(x, bf16, "rn", True), of(x, bf16, "rd"), of(x, bf16, "rna")),
            np.copysign(np.floor(np.abs(x.astype(float)) + 0.5), x),
            *(of(x, np.int32, "rn"), of(x, np.uint32, "ru"), of(x, np.int64, "rd"), of(n, np.float32, "rz")),
            *(of(n, bf16, "ru"), of(n, half, "rn"), of(x, bf16, "rz"), of(x, half, "rn", True), of(x, half, "rd")),
            *(x.astype(each).astype(float) for each in (ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2)),
        ]
    assert_rows(computed(CONVERSIONS, len(expected), x, n), expected)


@pytest.mark.parametrize(("family", "dtype"), [(HALF, np.float16), (BFLOAT16, ml_dtypes.bfloat16)])
def test_halves_and_their_pairs(family, dtype):
    given = np.random.default_rng(2).normal(0, 4, (3, 128)).astype(dtype).astype(float)
    given[0, :2], given[1, 1:3], given[1, 4] = np.nan, np.nan, given[0, 4]
    a, b, c = given
    with np.errstate(all="ignore"):
        exact = a * b + c, np.fmax(a, b), np.minimum(a, b), a + b, a**0.5, b**0.5, a * c, b * a, a - a, b - c
    expected = [[rounded(each, dtype, "rn") for each in row.tolist()] for row in exact]
    expected += [
        np.float32(a).view(dtype)[::2].astype(float),
        (a < b) | (a > b),
        ~(a < b),
        (a < c) * 0xFFFF | (b < a) * 0xFFFF0000,
    ]
    assert_rows(computed(family, len(expected), *np.float32(given)), expected)


def signed(value, bits):
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def test_integers():
    rng = np.random.default_rng(3)
    given = rng.integers(-(1 << 63), 1 << 63, (3, 256))
    given[2] = np.abs(given[2] >> rng.integers(1, 64, 256))
    given[0, :2], given[2, :3] = (0, -1), (0, 255, 1 << 20)

    def model(a, b, c):
        (sa, sb), (ua, ub) = (signed(each, 32) for each in (a, b)), (each % 2**32 for each in (a, b))
        pool = ua.to_bytes(4, "little") + ub.to_bytes(4, "little")
        return [
            *(sa * sb >> 32, ua * ub >> 32, a * b >> 64, signed(a % 2**64 * (b % 2**64) >> 64, 64)),
            *(signed(signed(a, 24) * signed(b, 24), 32), (sa + sb + 1) // 2, (abs(sa - sb) + c) % 2**32),
            *(ua.bit_count(), 64 - c.bit_length(), (ua & -ua).bit_length(), int(f"{ua:032b}"[::-1], 2)),
            int.from_bytes(bytes(pool[c // 16**at % 8] for at in range(4)), "little"),
            *(a % 2**31 // (c % 2**31 + 1), a % 2**63 // (c + 1), signed(b - c, 32)),
        ]

    expected = np.array([model(*each) for each in given.T.tolist()]).T
    assert_rows(computed(INTEGERS, len(expected), *given), expected)


def test_a_pointer_tells_its_space():
    assert computed(SPACES, 4, np.zeros(16))[:, 0].tolist() == [100, 10, 1, 1]


def test_warp_functions():
    values = np.random.default_rng(4).integers(-99, 99, 96).astype(np.int32)
    values[40] = 7

    def model(warp, number):
        lanes, odd = np.arange(32), warp % 2 == 1
        twice = np.where(lanes < 8, warp + warp[lanes ^ 1], warp)
        sides = [[at for at in lanes if at // 8 == lane // 8 and odd[at] == odd[lane]] for lane in lanes]
        rows = [
            *(warp[lanes // 8 * 8 + 3], warp[np.where(lanes % 16 < 3, lanes, lanes - 3)]),
            warp[np.where(lanes < 27, lanes + 5, lanes)] / 2,
            warp[np.where(lanes & 8, lanes ^ 9, lanes)] << 33,
            *((1 << lanes)[odd].sum(), 2 if 7 in warp else 1, warp.sum(), (warp % 2**32).max(), float(warp.min())),
            *(np.where(odd, warp[odd].sum() % 2**32, (1 << lanes)[~odd].sum()), twice + twice[lanes ^ 1]),
            np.array([0, 24, 40, 48])[lanes % 4] + 32000,
            96 + 1000 * (31 * (lanes > 0) + 21 * (lanes > 10) + 11 * (lanes > 20)),
            (warp[np.where(lanes % 8 < 7, lanes + 1, lanes)] + 1000 * (4 * number + lanes // 8)) % 2**32,
            [warp[side[0]] + 1000 * side.index(lane) for lane, side in enumerate(sides)],
        ]
        return [np.broadcast_to(each, 32) for each in rows]

    warps = [model(warp, number) for number, warp in enumerate(values.astype(np.int64).reshape(-1, 32))]
    expected = [np.concatenate(parts) for parts in zip(*warps, strict=True)]
    assert_rows(computed(WARPS, len(expected), values), expected)


def test_atomics_give_the_old_value():
    values = np.random.default_rng(5).integers(0, 1 << 20, 2048).astype(np.uint32)
    cells, expected = [5] * 9 + [0, 0.0, 0.0, 0.0], []
    for rank, value in enumerate(values.tolist()):
        expected.append(cells)
        total, rest, _, up, down, swapped, both, either, parity, most, least, ones, twos = cells
        cells = [
            *((total + value) % 2**32, (rest - value) % 2**32, value, (up + 1) % 10, 3 if down > 3 else (down - 1) % 4),
            *(rank % 8 if swapped == value % 8 else swapped, both & ~value | 4, either | 1 << value % 32),
            *(parity ^ value, max(most, value << 20), min(least, -float(value)), ones + 1, twos - 2),
        ]
    assert_rows(computed(ATOMICS, len(cells), values), zip(*expected, strict=True))


@pytest.mark.parametrize("engine", ["local", pytest.param("ray", marks=pytest.mark.slow)])
def test_atomics_of_several_blocks_see_each_other(engine):
    counters, holders = np.zeros(2, np.int64), np.zeros(200, np.int64)
    assert kinds(launch(kernel(), 4, counters, holders, TICKETS, 50, soc=A950, engine=engine)) == []
    assert counters.tolist() == [200, sum(range(200))]
    assert sorted(holders) == list(range(200))


def test_the_scalar_unit_knows_the_place_of_its_block_too():
    out = np.zeros((3, 16), np.uint32)
    with devicesim.Device(A950, engine="local"):
        devicesim.load_kernel(Path(__file__).with_name("families.cpp"), "places")[3](out)
    assert out[:, 0].tolist() == [30, 31, 32]
