"""The range that a case file gives for a tensor's values, and how data is drawn from it."""

import math
from dataclasses import dataclass

import numpy as np

from ..dtypes import Array, DataType
from ..errors import InputError

_PLANTED_SHARE = 4  # one element in so many is a bound or an extra
_MOST_PLANTED_IN = 10_000_000


@dataclass(frozen=True)
class Uniform:
    """Both bounds and all extras are planted among the values, also when they are infinite or NaN."""

    low: float
    high: float
    extras: tuple[float, ...] = ()

    def draw(self, rng: np.random.Generator, shape: tuple[int, ...], dtype: DataType) -> Array:
        size, (least, most) = math.prod(shape), _limits(dtype)
        special = [self.low, self.high, *self.extras]
        low, high = sorted(0 if math.isnan(bound) else min(max(bound, least), most) for bound in special[:2])
        if repr(self.low) == repr(self.high):
            values = np.full(size, self.low, np.float64)
        elif dtype.integral:
            wide = np.uint64 if dtype.name == "uint64" else np.int64
            whole = rng.integers(int(low), int(high), size, wide, endpoint=True).astype(dtype.numpy)
            return _planted(rng, whole, _converted(np.array(special, np.float64), dtype)).reshape(shape)
        elif (low, high) == (least, most):
            # An even draw over the whole type would give nothing but huge values.
            values = rng.choice([-1.0, 1.0], size) * np.exp(rng.uniform(-math.log(most), math.log(most), size))
        else:
            values = rng.random(size) * (high - low) + low
        return _planted(rng, _converted(values, dtype), _converted(np.array(special, np.float64), dtype)).reshape(shape)


@dataclass(frozen=True)
class Normal:
    """Its mean and its deviation are themselves drawn, once a tensor."""

    mean: tuple[float, float]
    deviation: tuple[float, float]

    def __post_init__(self) -> None:
        if min(self.deviation) < 0:
            raise InputError(f"the std is {list(self.deviation)}, and cannot be negative")

    def draw(self, rng: np.random.Generator, shape: tuple[int, ...], dtype: DataType) -> Array:
        mean, deviation = (rng.uniform(min(bounds), max(bounds)) for bounds in (self.mean, self.deviation))
        return _converted(np.asarray(rng.normal(mean, deviation, shape)), dtype)


DataRange = Uniform | Normal


def _limits(dtype: DataType) -> tuple[float, float]:
    if dtype.integral:
        return (0, 1) if dtype.name == "bool" else (dtype.lowest, dtype.highest)
    if dtype.numpy.type.__module__ == "numpy":
        most = float(np.finfo(dtype.numpy).max)
    else:
        import ml_dtypes

        most = float(ml_dtypes.finfo(dtype.numpy).max)
    return -most, most


def _converted(values: Array, dtype: DataType) -> Array:
    with np.errstate(all="ignore"):
        if dtype.integral and dtype.name != "bool":
            # The largest 64-bit integers are not floats, so the clip stays just inside them.
            highest = float(dtype.highest) if dtype.size < 8 else math.nextafter(dtype.highest, 0)
            values = np.nan_to_num(values).clip(dtype.lowest, highest)
        if dtype.name == "float8_e8m0":  # it has no sign and no zero, which would become NaN
            values = np.maximum(np.abs(values), 2.0**-127)
        return np.asarray(values).astype(dtype.numpy)


def _planted(rng: np.random.Generator, values: Array, special: Array) -> Array:
    if 0 < len(values) <= _MOST_PLANTED_IN:
        count = min(len(values), max(len(special), len(values) // _PLANTED_SHARE))
        values[rng.choice(len(values), count, replace=False, shuffle=False)] = np.resize(
            rng.permutation(special), count
        )
    return values
