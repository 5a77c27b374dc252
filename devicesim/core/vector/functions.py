"""What the library's element-wise routines compute. Floats come as float64."""

import math
from collections.abc import Callable
from typing import Any, Final

import numpy as np

from ...dtypes import Array

_SERIES_FROM = 10
_BERNOULLI = (1 / 12, -1 / 120, 1 / 252, -1 / 240, 1 / 132)  # each even one over its index


def _gated(x: Any, gate: Array) -> Any:
    return x / (1 + np.exp(-gate))


def _gelu(x: Array) -> Any:
    return _gated(x, math.sqrt(8 / math.pi) * (x + 0.044715 * x**3))


def _parabolic_gelu(x: Array) -> Any:
    return x * (np.sign(x) * (0.5 - 0.1444 * (np.minimum(abs(0.7071 * x), 1.769) - 1.769) ** 2) + 0.5)


def _lgamma(x: float) -> float:
    return math.inf if x <= 0 and x % 1 == 0 else math.lgamma(x)


def _digamma(x: Array) -> Any:
    positive = np.where(x < 0, 1 - x, x)
    far = positive + _SERIES_FROM
    series = np.log(far) - 0.5 / far - sum(term / far ** (2 * at) for at, term in enumerate(_BERNOULLI, 1))
    result = series - sum(1 / (positive + step) for step in range(_SERIES_FROM))
    return np.where(x < 0, np.where(x % 1 == 0, np.nan, result - np.pi / np.tan(np.pi * x)), result)


def _power(base: Array, exponent: Array) -> Any:
    if base.dtype.kind == "f" or exponent.dtype.kind == "f":
        return np.power(base, exponent)
    whole = np.power(base, np.where(exponent < 0, exponent % 2, exponent))
    return np.where((exponent < 0) & (abs(base) != 1), 0, whole)


FUNCTIONS: Final[dict[str, Callable[..., Any]]] = {
    **{
        name: getattr(np, name.lower())
        for name in "Tanh Sin Cos Tan Sinh Cosh Exp Log Log2 Log10 Floor Ceil Trunc Rint Sign Fmod Hypot".split()  # noqa: SIM905
    },
    **{f"A{name}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{f"Is{name}": getattr(np, f"is{name.lower()}") for name in ("Nan", "Inf", "Finite")},
    **{
        f"{kind}{name}": getattr(np, f"{kind}_{name}".lower())
        for kind in ("Logical", "Bitwise")
        for name in ("And", "Or", "Xor", "Not")
    },
    "Round": np.rint,
    "Frac": lambda x: x - np.trunc(x),
    "Erf": np.vectorize(math.erf, otypes=[float]),
    "Erfc": np.vectorize(math.erfc, otypes=[float]),
    "Lgamma": np.vectorize(_lgamma, otypes=[float]),
    "Digamma": _digamma,
    "Power": _power,
    "Sigmoid": lambda x: _gated(1, x),
    "Silu": lambda x: _gated(x, x),
    "Swish": lambda x, beta: _gated(x, beta * x),
    "Gelu": _gelu,
    "FasterGelu": lambda x: _gated(x, 1.702 * x),
    "FasterGeluV2": _parabolic_gelu,
    "GeGLU": lambda x, gate: x * _gelu(gate),
    "SwiGLU": lambda x, gate, beta: x * _gated(gate, beta * gate),
    "ReGlu": lambda x, gate: x * np.maximum(gate, 0),
    "Xor": np.bitwise_xor,
    "Axpy": lambda y, x, scale: y + scale * x,
    "Fma": lambda a, b, c: a * b + c,
    "ClampMax": np.minimum,
    "ClampMin": np.maximum,
    "Clamp": lambda x, low, high: np.minimum(np.maximum(x, low), high),
}
