"""What each routine computes, against formulas that are written another way, most of them element by element."""

import functools
import math
import statistics
from typing import Any, NamedTuple

import numpy as np
import pytest

import devicesim
from tests.kit import A2, A950

# `x` has 4096 floats in UB, `h` the same as halves, and `n` eight times them as integers. `y` starts as zeros.
SOURCE = """#include "kernel_operator.h"
using namespace AscendC;
template <class T, class U> __aicore__ LocalTensor<T> As(const LocalTensor<U>& tensor) {
    return tensor.template ReinterpretCast<T>();
}
extern "C" __global__ __aicore__ void routine(GM_ADDR from, GM_ADDR to, int32_t which) {
    TPipe pipe;
    TBuf<> buffer;
    GlobalTensor<float> in, out;
    in.SetGlobalBuffer((__gm__ float*)from), out.SetGlobalBuffer((__gm__ float*)to);
    pipe.InitBuffer(buffer, 5 * 16384);
    LocalTensor<float> x = buffer.Get<float>(), y = x[4096], t = y[4096];
    LocalTensor<half> h = As<half>(t[4096]);
    LocalTensor<int32_t> n = As<int32_t>(t[8192]);
    DataCopy(x, in, 4096), Duplicate(y, 0.0f, 4096), PipeBarrier<PIPE_ALL>();
    Cast(h, x, RoundMode::CAST_NONE, 4096), Muls(t, x, 8.0f, 4096), Cast(n, t, RoundMode::CAST_RINT, 4096);
    switch (which) {
%s
    }
    PipeBarrier<PIPE_ALL>();
    DataCopy(out, y, 4096);
}
"""
X = np.random.default_rng(1).integers(-20, 21, 4096) / 8  # with equal values, and exact as float16
N = (X * 8).astype(int)
ROWS, OTHERS = X[:64].reshape(4, 16), X[64:128].reshape(4, 16)
GAMMA, BETA = X[128:144], X[144:160]
STATISTICS = "y[512], y[1024]"


class Case(NamedTuple):
    call: str
    expected: Any  # an array, or arrays by their place in `y`, which counts floats
    dtype: Any = np.float32
    soc: str = A2


def each(function, *arrays):
    return [function(*items) for items in zip(*arrays, strict=True)]


def gelu(x):
    return x / 2 * (1 + math.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))


def digamma(x):
    return (math.lgamma(x + 1e-6) - math.lgamma(x - 1e-6)) / 2e-6


def softmax(row):
    return [1 / sum(math.exp(other - item) for other in row) for item in row]


def sum_of_powers(row):
    return sum(math.exp(item - max(row)) for item in row)


def standard(row, epsilon=0.5):
    return (np.array(row) - statistics.fmean(row)) / math.sqrt(statistics.pvariance(row) + epsilon)


def moments(rows):
    return {512: each(statistics.fmean, rows), 1024: each(statistics.pvariance, rows)}


def slope_of_layer_norm(row, grad):
    steps = np.eye(len(row)) * 1e-5
    return [(standard(row + step) - standard(row - step)) @ (GAMMA * grad) / 2e-5 for step in steps]


def best(row, k, largest=True):
    return sorted(range(len(row)), key=lambda at: -row[at] if largest else row[at])[:k]


def blocks(statistic, rows):
    return np.repeat(each(statistic, rows), 8)


def in_fractals(rows):
    return np.concatenate([np.array(rows)[:, start : start + 16].ravel() for start in (0, 16)])


def shifted_softmax():
    """With alpha 0.5, each eighth of a row loses its row's mean and gains its own."""
    row = X[:512]
    moved = np.concatenate([part - row.mean() + part.mean() for part in np.split(row, 8)])
    return np.exp(moved - moved.max())


def channel_blocks(fractal):
    """Of 2 images with 3 channels and a plane of 5, padded to 16."""
    result = np.zeros((5, 16, 16) if fractal else (2, 5, 16))
    for image, channel, place in np.ndindex(2, 3, 5):
        where = (place, image, channel) if fractal else (image, place, channel)
        result[where] = X[(image * 3 + channel) * 16 + place]
    return result


def transposed(kind, tiling):
    return f"Transpose(y, x, TransposeType::TRANSPOSE_{kind}, ConfusionTransposeTiling{{{tiling}}})"


# 2 heads of 16 positions and 32 features, each in two fractals; and one matrix with those four fractals side by side.
HEADS = [np.hstack(pair) for pair in X[:1024].reshape(2, 2, 16, 16)]
JOINED = np.hstack(HEADS)
BY_HEADS = ".param1 = 1, .param2 = 2, .param3 = %d, .param4 = 16, .param6 = 1, .param9 = 16"
WIDE, TWO_STRIPS = X[:128].reshape(4, 32), np.hstack([ROWS, OTHERS])
FROM_FRACTALS = np.hstack([X[:64].reshape(4, 16), X[64:128].reshape(4, 16)])
LAYOUTS = "Layout plain = MakeLayout(MakeShape(2, 3, 1, 1, 5), MakeStride()); TransDataParams both = {plain, plain}; "
BLOCKED = "TransData<TransDataConfig{DataFormat::NCDHW, DataFormat::%s}>(%s, h, both); "
BYTES = "auto m = As<uint8_t>(t); for (int i = 0; i < 64; i++) m.SetValue(i, i %% 3 %s); "
THIRDS = np.arange(64) % 3
SMALL = "Cast(As<int8_t>(t), h, RoundMode::CAST_ROUND, 64); auto q = As<int8_t>(t); q.SetSize(64); "
ROUNDED = np.trunc(X[:64] + np.copysign(0.5, X[:64]))
FLASH = "SoftMaxTiling shape = {4, 16}; "
NORM = ".bLength = 2, .sLength = 2, .hLength = 16, .originalHLength = 16"
PLAIN = {
    "Tanh": math.tanh, "Sin": math.sin, "Cos": math.cos, "Tan": math.tan, "Atan": math.atan, "Sinh": math.sinh,
    "Cosh": math.cosh, "Asinh": math.asinh, "Floor": math.floor, "Ceil": math.ceil, "Round": round, "Trunc": int,
    "Erfc": lambda x: 2 - 2 * statistics.NormalDist().cdf(x * math.sqrt(2)), "Gelu": gelu,
    "Sigmoid": lambda x: (1 + math.tanh(x / 2)) / 2, "Sign": lambda x: int(x > 0) - int(x < 0),
    "FasterGelu": lambda x: x * (1 + math.tanh(0.851 * x)) / 2,
}  # fmt: skip

CASES = {
    **{name: Case(f"{name}(y, x, 64)", each(function, X[:64])) for name, function in PLAIN.items()},
    "Digamma": Case("Adds(t, x, 0.0625f, 64); Digamma(y, t, 64)", each(digamma, X[:64] + 0.0625)),
    "FasterGeluV2": Case("Duplicate(t, 1.0f, 8); FasterGeluV2(y, t, 1)", [1 - 0.1444 * (1.769 - 0.7071) ** 2]),
    "GeGLU": Case("GeGLU(y, x, x[64], 64)", X[:64] * each(gelu, X[64:128])),
    "SwiGLU": Case("SwiGLU(y, x, x[64], 2.0f, 64)", ROWS * OTHERS * (1 + np.tanh(OTHERS)) / 2),
    "ReGlu": Case("ReGlu(y, x, x[64], 64)", ROWS * OTHERS * (OTHERS > 0)),
    "Axpy": Case("Adds(y, x, 0.0f, 64); Axpy(y, h[64], half(3), As<uint8_t>(t), 64)", ROWS + 3 * OTHERS),
    "Power of integers": Case("Power(As<int32_t>(y), n, 7, 64)", [int(v) ** 7 for v in N[:64]], np.int32),
    "negative powers": Case("Power(As<int32_t>(y), n, -3, 64)", [v * (abs(v) == 1) for v in N[:64]], np.int32),
    "Xor": Case("Xor(As<int16_t>(y), As<int16_t>(n), As<int16_t>(n[64]), 128)", N[:64] ^ N[64:128], np.int32),
    "ReduceXorSum": Case(
        "ReduceXorSum(As<int16_t>(y), As<int16_t>(n), As<int16_t>(n[64]), 2)",
        [sum(np.int32([N[0] ^ N[64]]).view(np.int16))],
        np.int16,
    ),
    "Sum": Case("Sum(y, x, SumParams{4, 16, 13})", each(sum, ROWS[:, :13])),
    "SoftMax in fractals": Case(
        f"SoftMax<float, false, false, true>(y, {STATISTICS}, x, SoftMaxTiling{{4, 32}})",
        {0: in_fractals(each(softmax, FROM_FRACTALS)), 1024: blocks(max, FROM_FRACTALS)},
    ),
    "LogSoftMax": Case(
        f"LogSoftMax(y, {STATISTICS}, x, As<uint8_t>(t), LogSoftMaxTiling{{4, 16}})",
        {0: np.log10(each(softmax, ROWS)), 512: blocks(sum_of_powers, ROWS)},
    ),
    "SimpleSoftMax": Case(
        FLASH + "SoftMax(t, t[64], t[128], x, shape); SimpleSoftMax(y, t[64], t[128], x, shape)", each(softmax, ROWS)
    ),
    "AdjustSoftMaxRes": Case(
        "Duplicate(t, 1.0f, 32); t.SetValue(16, -2.0f); "
        "y.SetValue(0, AdjustSoftMaxRes(y[8], t, 0xC0000000, 7.0f, {4, 8}))",
        [1, *[0] * 23, *[7] * 8, 0],
    ),
    "SoftmaxFlash": Case(
        FLASH + f"SoftmaxFlash(t, {STATISTICS}, x, t, t, t, shape); "
        f"SoftmaxFlash(y, {STATISTICS}, x[64], y[2048], {STATISTICS}, shape, true)",
        {0: np.array(each(softmax, TWO_STRIPS))[:, 16:], 2048: blocks(lambda row: sum(softmax(row)[:16]), TWO_STRIPS)},
    ),
    "SoftmaxFlashV2": Case(
        FLASH + f"SoftmaxFlashV2<float>(t, {STATISTICS}, x, t, t, t, shape); "
        f"SoftmaxFlashV2<float, true>(y, {STATISTICS}, x[64], y[2048], {STATISTICS}, shape)",
        {
            0: np.exp(OTHERS - TWO_STRIPS.max(1)[:, None]),
            512: blocks(sum_of_powers, TWO_STRIPS),
            1024: blocks(max, TWO_STRIPS),
            2048: blocks(lambda row: math.exp(max(row[:16]) - max(row)), TWO_STRIPS),
        },
    ),
    "SoftmaxFlashV2 without blocks": Case(
        FLASH + "static constexpr SoftmaxConfig dense = {true, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC}; "
        "SoftmaxFlashV2<float, false, false, false, false, dense>(t, y, y[8], x, t, t, t, shape)",
        {0: [*each(sum_of_powers, ROWS), 0], 8: each(max, ROWS)},
    ),
    "SoftmaxFlashV3": Case(
        "SoftmaxFlashV3<half, float>(As<half>(y), t, t[8], t[16], h, h, t, t, t, {}, {1, 512, 1, 512, 1, 8, 0.5f})",
        shifted_softmax(),
        np.float16,
    ),
    "LayerNorm": Case(
        f"LayerNorm(y, {STATISTICS}, x, x[128], x[144], 0.5f, LayerNormTiling{{{NORM}, .lastDimValueBack = 0.0625f}})",
        {0: each(standard, ROWS) * GAMMA + BETA, **moments(ROWS)},
    ),
    "LayerNorm of padded rows": Case(
        f"LayerNorm<float, float>(y, {STATISTICS}, x, x[128], x[144], 0.5f, {{1, 13, 16}}, {{}})",
        {0: standard(X[:13]) * GAMMA[:13] + BETA[:13], 1024: [(statistics.pvariance(X[:13]) + 0.5) ** -0.5]},
    ),
    "Normalize": Case(
        "Duplicate(t, 3.5f, 8); Normalize<float, float, false, NLCFG_NOBETA>(y, y[512], x[64], t, x, x[128], x, "
        "0.5f, {4, 16, 16})",
        {0: (ROWS - X[64:68, None]) / 2 * GAMMA, 512: [0.5] * 4},
    ),
    "DeepNorm": Case(
        f"DeepNorm(y, {STATISTICS}, x, x[64], x[144], x[128], 3.0f, 0.5f, DeepNormTiling{{{NORM}}})",
        {0: each(standard, 3 * ROWS + OTHERS) * GAMMA + BETA, **moments(3 * ROWS + OTHERS)},
    ),
    "BatchNorm": Case(
        f"BatchNorm(y, {STATISTICS}, x, x[128], x[144], 0.5f, BatchNormTiling{{4, 16}})",
        {0: (each(standard, ROWS.T) * GAMMA[:4] + BETA[:4]).T, **moments(ROWS.T)},
    ),
    "GroupNorm": Case(
        f"GroupNorm(y, {STATISTICS}, x, x[128], x[144], 0.5f, GroupNormTiling{{2, 4, 8, 2, 2, 8}})",
        {0: np.reshape(each(standard, ROWS), (2, 4, 8)) * GAMMA[:4, None] + BETA[:4, None], **moments(ROWS)},
    ),
    "RmsNorm": Case(
        f"RmsNorm(y, x, x[128], 0.5f, RmsNormTiling{{{NORM}, .reciprocalOfHLength = 0.0625f}})",
        [row / math.sqrt(math.hypot(*row) ** 2 / 16 + 0.5) * GAMMA for row in ROWS],
    ),
    "the gradients of LayerNorm": Case(
        f"LayerNorm(t, t[64], t[128], x, x[128], x[144], 0.5f, LayerNormTiling{{{NORM}, "
        f".lastDimValueBack = 0.0625f}}); "
        f"LayerNormGrad(y, t, x[64], x, t[128], t[64], x[128], 0.5f, LayerNormGradTiling{{{NORM}}}); "
        f"LayerNormGradBeta({STATISTICS}, t, x[64], LayerNormGradBetaTiling{{{NORM}}})",
        {0: each(slope_of_layer_norm, ROWS, OTHERS), 512: sum(each(standard, ROWS) * OTHERS), 1024: sum(OTHERS)},
    ),
    "Welford": Case(
        "Duplicate(t, 0.0f, 32); for (uint32_t row = 0; row < 4; row++) "
        "WelfordUpdate(t, t[16], t, t[16], x[16 * row], {1, 16, row < 3 ? 16u : 8u, 1.0f / (row + 1)}); "
        f"WelfordFinalize({STATISTICS}, t, t[16], {{4, 16, 4, 8, 3, 8, 0.0625f, 1.0f / 56}})",
        moments([X[:56]]),
    ),
    "WelfordUpdate rounds each step": Case(
        "Duplicate(t, 1.0f, 8); Duplicate(t[8], 33554432.0f, 8); WelfordUpdate(y, y[8], t[8], t, t, {1, 8, 8, 1.0f})",
        [0],  # 1 - 2**25 rounds to -2**25
    ),
    "AscendQuant": Case(
        "AscendQuant(As<int8_t>(y), x, 60.0f, 0.5f, 64)", [max(-128, min(127,
        round(60 * v + 0.5))) for v in X[:64]], np.int8
    ),
    "AscendQuant by channel": Case(
        "AscendQuant(As<int8_t>(y), h, h[128], h[144], 16, 16, 64)", np.rint(ROWS * GAMMA + BETA), np.int8
    ),
    "AscendDequant": Case(
        "AscendDequant(As<half>(y), n, x[128], DequantParams{4, 8, 8})",
        np.pad(N[:32].reshape(4, 8) * GAMMA[:8], ((0, 0), (0, 8))),
        np.float16,
    ),
    "AscendAntiQuant": Case(
        SMALL + "AscendAntiQuant<int8_t, half, false>(As<half>(y), q, h[144], h[128], 4)",
        (ROUNDED.reshape(4, 16) + BETA) * GAMMA,
        np.float16,
    ),
    "AscendAntiQuant, transposed and in groups": Case(
        SMALL + "AscendAntiQuant<int8_t, half, true>(As<half>(y), q, h[144], h[128], 32, {2, 2, 2, 2})",
        (ROUNDED.reshape(4, 16) + BETA[:4, None]) * GAMMA[:4, None],
        np.float16,
    ),
    "Broadcast": Case("uint32_t d[] = {4, 5}, s[] = {4, 1}; Broadcast<float, 2, 1>(y, x, d, s)", X[:4].repeat(5)),
    "Pad": Case("Pad(y, x, {1, 2, 9}, PadTiling{8, 5, 5})", [[9, *row, 9, 9] for row in X[:40].reshape(8, 5)]),
    "Pad within blocks": Case("Pad(y, x, {0, 2, 9}, PadTiling{4, 16, 13})", [[*r[:13], 9, 9, r[15]] for r in ROWS]),
    "UnPad": Case("UnPad(y, x, {0, 3}, UnPadTiling{4, 16})", ROWS[:, :13]),
    "Transpose of heads": Case(transposed("NZ2ND_0213", BY_HEADS % 32), JOINED),
    "Transpose of heads, to fractals": Case(
        transposed("NZ2NZ_0213", BY_HEADS % 32), [in_fractals([head[at] for head in HEADS]) for at in range(16)]
    ),
    "splitting heads": Case(transposed("NZ2ND_012_WITH_N", BY_HEADS % 32), HEADS),
    "splitting narrow heads, to fractals": Case(
        transposed("NZ2NZ_012_WITH_N", BY_HEADS % 8),
        [np.pad(JOINED[:, at : at + 8], ((0, 0), (0, 8))) for at in (0, 8)]
    ),
    "joining narrow heads": Case(
        transposed("NZ2ND_012_WITHOUT_N", BY_HEADS % 8), np.hstack([JOINED[:, :8], JOINED[:, 16:24]])
    ),
    "Transpose of a matrix": Case(transposed("ND2ND_ONLY", "8, 16, 32"), X[:512].reshape(16, 32).T),
    "Transpose of three axes": Case(transposed("ND2ND_210", "2, 3, 8"), X[:48].reshape(2, 3, 8).T, soc=A950),
    "to NDC1HWC0": Case(LAYOUTS + BLOCKED % ("NDC1HWC0", "As<half>(y)"), channel_blocks(False), np.float16),
    "to FRACTAL_Z_3D": Case(LAYOUTS + BLOCKED % ("FRACTAL_Z_3D", "As<half>(y)"), channel_blocks(True), np.float16),
    "from FRACTAL_Z_3D": Case(
        LAYOUTS + BLOCKED % ("FRACTAL_Z_3D", "As<half>(t)")
        + "TransData<TransDataConfig{DataFormat::FRACTAL_Z_3D, DataFormat::NCDHW}>(As<half>(y), As<half>(t), both)",
        X[:96].reshape(6, 16) * (np.arange(16) < 5),
        np.float16,
    ),
    "Select": Case(BYTES % "" + "Select(y, 9.0f, x, m, As<uint8_t>(t[64]), {2, 32, 32})", np.where(THIRDS, X[:64], 9)),
    "DropOut by bytes": Case(
        BYTES % "> 0" + "DropOut(y, x, m, 0.5f, {2, 16, 32})", 2 * ROWS[:2] * (THIRDS.reshape(2, 32)[:, :16] > 0)
    ),
    "DropOut by bits": Case(
        BYTES % "" + "DropOut(y, x, m, 0.5f, {2, 32, 4})", [2 * X[at] * (at // 8 % 3 >> at % 8 & 1) for at in range(64)]
    ),
    "TopK": Case(
        "TopK(t, As<int32_t>(y), x, n, As<bool>(n), 5, {}, {4, 32, 32})", [[*best(r, 5), 0, 0, 0] for r in WIDE],
        np.int32
    ),
    "the smallest of short rows": Case(
        "TopK<float, false, false, false, TopKMode::TOPK_NSMALL>(y, As<int32_t>(t), x, n, As<bool>(n), 5, {}, {4, "
        "32, 32}, false)",
        [sorted(row)[:5] for row in WIDE],
    ),
    **{
        name: Case(call, expected, dtype, A950)
        for name, (call, expected, dtype) in {
            "Fma": ("Fma(y, x, x[64], x[128], 16)", ROWS[0] * OTHERS[0] + GAMMA, np.float32),
            "WelfordFinalize of a sample": (
                "Duplicate(t, 0.0f, 8); WelfordFinalize<false, WelfordFinalizeConfig{true}>"
                "(y[8], y, x, t, {1, 8, 1, 8, 0, 0, 0.125f, 0.125f, 1.0f / 7})",
                [statistics.variance(X[:8])],
                np.float32,
            ),
            "Hypot": ("Hypot(y, x, x[64], 64)", each(math.hypot, X[:64], X[64:128]), np.float32),
            "Clamp": ("Clamp(y, x, -1.0f, x[64], 64)", each(lambda v, top: min(max(v, -1), top), X[:64],
                X[64:128]), np.float32),
            "SinCos": ("SinCos(y, y[8], x, 8)", [each(math.sin, X[:8]), each(math.cos, X[:8])], np.float32),
            "BitwiseOr": ("BitwiseOr(As<int32_t>(y), n, n[64], 64)", N[:64] | N[64:128], np.int32),
            "IsNan": ("Sqrt(t, x, 64); IsNan(As<bool>(y), t, 64)", X[:64] < 0, np.uint8),
            "LogicalAnd and Where": (
                "LogicalAnd(As<bool>(t), x, x[64], 64); Where(y, x, 9.0f, As<bool>(t), 64)",
                each(lambda a, b: a if a and b else 9, X[:64], X[64:128]),
                np.float32,
            ),
            "Sort": (
                "static constexpr SortConfig down = {SortType::RADIX_SORT, true}; "
                "Sort<int32_t, false, down>(As<int32_t>(t), As<uint32_t>(y), n, 50)",
                best(N[:50], 50),
                np.int32,
            ),
            "Broadcast of any rank": (
                "uint32_t d[] = {2, 3, 5}, s[] = {2, 1, 5}; BroadcastTiling how; "
                "GetBroadcastTilingInfo<float>(3, d, s, false, how); Broadcast(y, x, d, s, &how)",
                [X[:5]] * 3 + [X[5:10]] * 3,
                np.float32,
            ),
            # The generator's authors publish this block for ten rounds.
            "PhiloxRandom": (
                "PhiloxRandom<10>(As<uint32_t>(y), {0xa4093822, 0x299f31d0}, {0x243f6a88, 0x85a308d3, 0x13198a2e, "
                "0x03707344}, 4)",
                [0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1],
                np.uint32,
            ),
            "PhiloxRandom carries": (
                "PhiloxRandom<10>(As<uint32_t>(y), {0, 0}, {~0u, ~0u, ~0u, ~0u}, 8)",
                {4: [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]},
                np.uint32,
            ),
        }.items()
    },
}  # fmt: skip


@functools.cache
def kernel_for(folder, soc):
    cases = (f"case {at}: {{ {case.call}; }} break;" for at, case in enumerate(CASES.values()) if case.soc == soc)
    source = folder / f"library_values_{soc}.cpp"
    source.write_text(SOURCE % "\n".join(cases))
    return devicesim.load_kernel(source)


@pytest.mark.parametrize("name", CASES)
def test_a_routine_gives_its_values(name, tmp_path_factory):
    case, y = CASES[name], np.zeros(4096, np.float32)
    with devicesim.Device(case.soc, engine="local") as device:
        kernel_for(tmp_path_factory.getbasetemp(), case.soc)[1](X.astype(np.float32), y, list(CASES).index(name))
    assert device.result().findings == ()
    tolerance = {np.float32: 2e-5, np.float16: 1e-3}.get(case.dtype, 0)
    for place, expected in (case.expected if isinstance(case.expected, dict) else {0: case.expected}).items():
        got = y[place:].view(case.dtype)[: np.size(expected)]
        np.testing.assert_allclose(got, np.ravel(expected), rtol=tolerance, atol=tolerance / 10)
