"""When a mismatch may come of floating-point arithmetic and not of the kernel. A hint never changes a verdict."""

import math
from collections.abc import Mapping

import numpy as np

from ..cases.comparison import TIE_WIDTH
from ..dtypes import Array, DataType
from .formula import LIKE_ERRORS, Formula

_SQUARE_OVERFLOWS = 2.0**64  # in float32


def arithmetic_hint(actual: Array, worst: int, formula: Formula) -> str:
    """Empty if nothing points that way."""
    if DataType.of(actual.dtype).integral:
        return ""
    expected = formula.expected.ravel()
    got, wanted = float(actual.flat[worst]), float(expected.flat[worst])
    with np.errstate(all="ignore"):
        if not (math.isfinite(got) and math.isfinite(wanted)):
            return _out_of_range(got, worst, formula.inputs, formula.in_float32)
        return _tie(got, wanted, actual.dtype) or _rounding(abs(got - wanted), expected, formula.in_float32)


def _out_of_range(got: float, worst: int, inputs: Mapping[str, Array], narrow: Array | None) -> str:
    if narrow is not None and not math.isfinite(got) and repr(float(narrow.flat[worst])) == repr(got):
        return f"the reference's own formula gives {got} too in float32, through rounding"
    for name, data in inputs.items():
        if not DataType.of(data.dtype).integral:
            sizes = np.abs(data.astype(np.float64))
            if (largest := sizes.max(initial=0, where=np.isfinite(sizes))) > _SQUARE_OVERFLOWS:
                return (
                    f"{name} holds values up to {largest:.1e}, so a float32 sum, product or square may overflow in "
                    "the kernel, though none was found to in the reference's formula"
                )
    return ""


def _tie(got: float, wanted: float, dtype: np.dtype[np.generic]) -> str:
    neighbours = (wanted * np.array([1 - TIE_WIDTH, 1 + TIE_WIDTH])).astype(dtype).astype(np.float64)
    if dtype.itemsize >= 4 or neighbours[0] == neighbours[1] or got not in neighbours:
        return ""
    return (
        f"the reference lies halfway between two {dtype.name} values, so float32 arithmetic may round to either; "
        "the rule is finer than one step of that type"
    )


def _rounding(error: float, expected: Array, narrow: Array | None) -> str:
    if narrow is None:
        return ""
    errors = np.abs(narrow.astype(np.float64) - expected)
    if error > LIKE_ERRORS * (own := errors.max(initial=0, where=np.isfinite(errors))):
        return ""
    return (
        f"this is off by {error:.1e}, and the reference's own formula in float32 by up to {own:.1e}; "
        "the likely cause is rounding in terms that cancel"
    )
