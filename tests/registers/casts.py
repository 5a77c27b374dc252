"""Examples of conversions. The model looks each value up among all that the target has."""

import ml_dtypes
import numpy as np

from .examples import BF16, TYPES, Example, some, zeroed

WHOLE = {
    "RINT": np.rint,
    "FLOOR": np.floor,
    "CEIL": np.ceil,
    "TRUNC": np.trunc,
    "ROUND": lambda x: np.sign(x) * np.floor(np.abs(x) + 0.5),
}
BY_TRAIT = ((60, 0),)
E2M1 = np.arange(8, dtype=np.uint8).view(ml_dtypes.float4_e2m1fn).astype(np.float64)
E1M2 = np.arange(8) / 4


def magnitudes(dtype):
    """The finite ones, by code."""
    with np.errstate(invalid="ignore"):
        values = np.arange(1 << (8 * dtype.itemsize - 1), dtype=f"u{dtype.itemsize}").view(dtype).astype(np.float64)
    return values[np.isfinite(values)]


def code_among(table, x, mode):
    """That of the magnitude, for values within the table's range."""
    size = np.abs(x)
    low = np.searchsorted(table, size, "right") - 1
    high = np.minimum(low + (table[low] != size), len(table) - 1)
    excess = (size - table[low]) - (table[high] - size)
    up = {
        "RINT": (excess > 0) | (excess == 0) & (low % 2 == 1),
        "ROUND": excess >= 0,
        "FLOOR": x < 0,
        "CEIL": x > 0,
        "TRUNC": False,
        "ODD": low % 2 == 0,
    }[mode]
    return np.where(up, high, low)


def converted(x, dtype, mode, saturates):
    if x.dtype.kind in "iu" and dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return (x.astype(object).clip(limits.min, limits.max) if saturates else x).astype(dtype)
    x = x.astype(np.float64)
    if dtype.kind in "iu":
        whole, limits = np.nan_to_num(WHOLE[mode](x)), np.iinfo(dtype)
        return (whole.clip(limits.min, limits.max) if saturates else whole.astype(np.int64)).astype(dtype)
    if dtype == np.float32:
        return x.astype(dtype)
    table = magnitudes(dtype)
    inside = np.copysign(table[code_among(table, np.nan_to_num(x).clip(-table[-1], table[-1]), mode)], x).astype(dtype)
    return (
        np.where(np.isnan(x), dtype.type(0), inside)
        if saturates
        else np.where(np.abs(x) <= table[-1], inside, x.astype(dtype))
    )


def cast(source, target, mode="RINT", layout=0, saturates=True, scale=60.0, control=BY_TRAIT, special=()):
    given, wanted = TYPES[source], TYPES[target]
    width = max(given.itemsize, wanted.itemsize)

    def values(rng):
        x = rng.normal(0, scale, 256 // given.itemsize)
        x[::3] = np.round(x[::3] * 2) / 2  # ties
        x[: len(special)] = special
        return x.astype(given) if given.kind not in "iu" else x.astype(np.int64).astype(given)

    def model(x):
        ratio, result = width // given.itemsize, np.zeros((256 // width, width // wanted.itemsize), wanted)
        chosen = slice(layout % ratio, 256 // given.itemsize, ratio)
        mask = some(x)[chosen] | bool(special)
        result[:, layout % result.shape[1]] = zeroed(converted(x[chosen], wanted, mode, saturates), mask)
        return result

    trait = f"{['ZERO', 'ONE', 'TWO', 'THREE'][layout]}, {'SAT' if saturates == (control == BY_TRAIT) else 'NO_SAT'}"
    body = (
        f"static constexpr CastTrait TRAIT = {{{trait}, ZEROING, CAST_{mode}}}; RegTensor<{target}> r;"
        f"Cast<{target}, T, TRAIT>(r, a, {'all' if special else 'some'}); Keep(out, r)"
    )
    name = f"{source} to {target} {mode} {layout} {saturates} {scale} {control} {special}"
    return Example(name, source, body, model, values, control)


def hifloat8_values():
    """By code, from the format's table: a prefix, then so many bits of exponent and of mantissa."""
    values = {code: 2.0 ** (code - 23) for code in range(1, 8)} | {0: 0.0}
    for prefix, bits, mantissa in (("0001", 0, 3), ("001", 1, 3), ("01", 2, 3), ("10", 3, 2), ("11", 4, 1)):
        for rest in range(1 << (bits + mantissa)):
            text = f"{rest:0{bits + mantissa}b}"
            exponent = int("1" + text[1:bits], 2) * (-1 if text[0] == "1" else 1) if bits else 0
            values[int(prefix + text, 2)] = 2.0**exponent * (1 + int(text[bits:], 2) / 2**mantissa)
    return np.array([values[code] for code in range(128)])


HIFLOAT8 = hifloat8_values()


def to_hifloat8(x):
    """The largest code stands for infinity."""
    order = np.argsort(HIFLOAT8)
    codes = order[code_among(HIFLOAT8[order], x[:64].astype(np.float64), "ROUND")]
    return (codes | ((x[:64] < 0) & (codes > 0)) << 7).astype(np.uint32)


def in_pairs(name, encode, decode):
    """To 4 bits and back, through the third byte of each lane."""

    def model(x):
        codes = encode(x[:128].astype(np.float64))
        return np.concatenate(
            [((codes[::2] | codes[1::2] << 4) << 16).astype(np.uint32).view(x.dtype), decode(codes).astype(x.dtype)]
        )

    body = (
        f"static constexpr CastTrait TRAIT = {{TWO, SAT, ZEROING, CAST_RINT}}; RegTensor<{name}> r;"
        f"Cast<{name}, T, TRAIT>(r, a, all); Cast<T, {name}, TRAIT>(d, r, all); Keep(out, r, d)"
    )
    return Example(name, "half" if name == "int4x2_t" else "bfloat16_t", body, model)


def float4(name, table):
    return in_pairs(
        name,
        lambda x: code_among(table, x.clip(-table[-1], table[-1]), "RINT") | np.signbit(x) << 3,
        lambda codes: np.copysign(table[codes % 8], 7.5 - codes),
    )


ROUNDING = "static constexpr CastTrait TRAIT = {ZERO, NO_SAT, ZEROING, CAST_ROUND};"
EXTREMES = (np.inf, -np.inf, 1e6, -1e6, 1e-7, 3e-3)

EXAMPLES = [
    *(cast("float", "half", mode, 1) for mode in (*WHOLE, "ODD")),
    *(cast("float", "bfloat16_t", mode) for mode in WHOLE),
    *(cast("float", "int32_t", mode) for mode in WHOLE),
    *(cast("int16_t", "half", mode, scale=9000.0) for mode in ("ROUND", "FLOOR")),
    *(cast("half", "int8_t", layout=1, saturates=each, scale=200.0) for each in (True, False)),
    *(cast("int32_t", "uint8_t", layout=3, saturates=each, scale=300.0) for each in (True, False)),
    cast("half", "uint8_t", special=(np.nan, 0, np.inf, 0, -np.inf)),
    cast("half", "int8_t", scale=200.0, control=()),
    cast("half", "int8_t", saturates=False, scale=200.0, control=((59, 1),)),
    *(
        cast("float", target, layout=1, saturates=each, special=(*EXTREMES, np.nan))
        for target in ("half", "fp8_e4m3fn_t", "fp8_e5m2_t")
        for each in (True, False)
    ),
    cast("float", "half", saturates=False, control=(), special=EXTREMES),
    cast("float", "half", control=((48, 0),), special=EXTREMES),
    *(cast(source, "float", layout=layout) for source in ("half", "bfloat16_t", "int16_t") for layout in (0, 1)),
    cast("half", "float", scale=1e-5),
    *(cast(source, "float", layout=2) for source in ("fp8_e4m3fn_t", "fp8_e5m2_t")),
    cast("int8_t", "half", layout=1),
    cast("int8_t", "int32_t", layout=3),
    cast("int16_t", "uint32_t"),
    cast("half", "bfloat16_t"),
    cast("bfloat16_t", "half", scale=1e-5),
    cast("int32_t", "int64_t", layout=1),
    cast("int64_t", "int32_t", scale=3e9),
    cast("int64_t", "float", scale=1e12),
    cast("float", "int64_t", "FLOOR", scale=1e12),
    Example(
        "int64_t to float rounds once",
        "int64_t",
        ROUNDING + "RegTensor<float> r; Cast<float, T, TRAIT>(r, a, all); Keep(out, r)",
        lambda _: np.tile(np.float32([2.0**60, 0]), 32),
        lambda _: np.full(32, 2**60 + 2**36 - 1),
    ),
    Example(
        "a pair from and to int32_t",
        "int32_t",
        ROUNDING + "Two<int64_t> w; Cast<int64_t, T, TRAIT>(w, a, all); Cast<T, int64_t, TRAIT>(d, w, some);"
        "StoreAlign((__ubuf__ int64_t*)out, w, all); Keep(out + 128, d)",
        lambda x: np.concatenate([x[:64].astype(np.int64).view(np.int32), zeroed(x[:64], some(x))]),
    ),
    Example(
        "to hifloat8_t",
        "float",
        ROUNDING + "RegTensor<hifloat8_t> r; Cast<hifloat8_t, T, TRAIT>(r, a, all); Keep(out, r)",
        to_hifloat8,
        lambda rng: (rng.choice([-1, 1], 64) * 2.0 ** np.linspace(-24.3, 15.5, 64)).astype(np.float32),
    ),
    Example(
        "from hifloat8_t",
        "uint16_t",
        ROUNDING + "RegTensor<half> r; Cast<half, hifloat8_t, TRAIT>(r, (RegTensor<hifloat8_t>&)a, all); Keep(out, r)",
        lambda _: np.where(np.arange(128) == 0x6F, np.inf, HIFLOAT8).astype(np.float16),
        lambda _: np.arange(128, dtype=np.uint16),
    ),
    float4("fp4x2_e2m1_t", E2M1),
    float4("fp4x2_e1m2_t", E1M2),
    in_pairs("int4x2_t", lambda x: np.rint(x).clip(-8, 7).astype(int) % 16, lambda codes: (codes + 8) % 16 - 8),
    Example(
        "fp8_e8m0_t",
        "bfloat16_t",
        ROUNDING + "RegTensor<fp8_e8m0_t> r; Cast<fp8_e8m0_t, T, TRAIT>(r, a, all);"
        "Cast<T, fp8_e8m0_t, TRAIT>(d, r, all); Keep(out, d)",
        lambda x: (2.0 ** np.floor(np.log2(np.abs(x[:128].astype(np.float64))))).astype(BF16),
    ),
    Example(
        "MulsCast",
        "float",
        "RegTensor<half> r; MulsCast(r, a, 3.0f, all); Keep(out, r)",
        lambda x: converted(x[:64] * 3, TYPES["half"], "ROUND", False).view(np.uint16).astype(np.uint32),
    ),
    Example(
        "scalar float8",
        "float",
        "for (int at = 0; at < 64; at++) out[2 * at] = fp8_e4m3fn_t(in[at]), out[2 * at + 1] = fp8_e5m2_t(in[at])",
        lambda x: np.transpose([x[:64].astype(TYPES[each]).astype(x.dtype) for each in ("fp8_e4m3fn_t", "fp8_e5m2_t")]),
    ),
]
