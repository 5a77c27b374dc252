"""Whether an output matches its reference."""

from dataclasses import dataclass

import numpy as np

from ..dtypes import Array, DataType


@dataclass(frozen=True)
class Tolerance:
    """An element passes if it is within `absolute` + `relative` x |expected|. NaN must meet NaN."""

    relative: float
    absolute: float

    def __str__(self) -> str:
        return (
            f"within {self.absolute:.3g} + {self.relative:.3g} x |expected|"
            if self.relative or self.absolute
            else "exact"
        )


EXACT = Tolerance(0, 0)
# The element test of the mixed-tolerance standard in Huawei's operator test kit.
_BY_DTYPE = {
    "float64": Tolerance(2**-10, 2**-16),
    "float32": Tolerance(2**-10, 2**-16),
    "float16": Tolerance(2**-9, 2**-9),
    "bfloat16": Tolerance(2**-6, 2**-6),
    "float8_e4m3fn": Tolerance(2**-2, 2**-4),
    "float8_e5m2": Tolerance(2**-1, 2**-3),
}


@dataclass(frozen=True)
class Misses:
    count: int
    worst: int  # a flat index
    tolerance: Tolerance


def compare(actual: Array, expected: Array, tolerance: Tolerance | None = None) -> Misses | None:
    """None if every element passes. The default tolerance is that of the output's type."""
    tolerance = tolerance or _BY_DTYPE.get(actual.dtype.name, EXACT)
    actual, expected = actual.ravel(), expected.ravel()
    with np.errstate(all="ignore"):
        # Rounding the reference lets an overflow to infinity pass, and keeps large integers exact.
        same = actual == (expected if DataType.of(actual.dtype).integral else expected.astype(actual.dtype))
        unequal = np.flatnonzero(~same)
        got, wanted = actual[unequal].astype(np.float64), expected[unequal].astype(np.float64)
        excess = np.abs(got - wanted) / (tolerance.absolute + tolerance.relative * np.abs(wanted))
    excess = np.where(np.isnan(got) & np.isnan(wanted), 0, np.where(np.isnan(excess), np.inf, excess))
    count = int(np.count_nonzero(excess > 1))
    return Misses(count, int(unequal[excess.argmax()]), tolerance) if count else None
