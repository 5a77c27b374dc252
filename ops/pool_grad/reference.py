"""The operator's formula in float64, valid indices for it, and how far a sum in y's own type may stray."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from devicesim import Case
from devicesim.asc import bfloat16, float16, float32
from devicesim.operators import TensorSpec, Tolerance

from ..arithmetic import ceil_div

Floats = NDArray[np.float64]

DRAWN_UP_TO = 2
_ROUNDING = {float32: 2**-24, float16: 2**-11, bfloat16: 2**-8}  # the relative error of one


def reference(x: Floats, grad: Floats, argmax: NDArray[Any], deterministic: bool) -> Floats:
    """An index outside its plane has no place in the result."""
    plane_size = math.prod(x.shape[2:])
    planes = np.arange(math.prod(x.shape[:2])).reshape(*x.shape[:2], 1, 1, 1)
    valid = (argmax >= 0) & (argmax < plane_size)
    return np.bincount((planes * plane_size + argmax)[valid], grad[valid], x.size).astype(np.float64, copy=False)


def draw_argmax(rng: np.random.Generator, tensor: TensorSpec, case: Case) -> NDArray[np.int64]:
    """Any position in each window."""
    index = np.zeros(tensor.shape, np.int64)
    if index.size == 0:
        return index
    for axis in range(2, 5):
        length, pooled = case.inputs["x"].shape[axis], tensor.shape[axis]
        window = np.arange(pooled).reshape(-1, *[1] * (4 - axis))
        first, stop = window * length // pooled, -(-(window + 1) * length // pooled)
        index = index * length + rng.integers(first, stop, tensor.shape)
    return index


def tolerance(case: Case) -> Tolerance | None:
    """Each addition rounds to the type of y. From three terms on, a later one can cancel all but that error."""
    x, grad = case.inputs["x"], case.inputs["grad"]
    terms = grad.size and math.prod(map(_windows_over_an_element, x.shape[2:], grad.shape[2:]))
    if terms <= 2:
        return None
    sizes = np.abs(np.asarray(DRAWN_UP_TO if grad.data is None else grad.data, np.float64))
    largest = float(sizes.max(initial=0, where=np.isfinite(sizes)))
    error, usual = terms * _ROUNDING[x.dtype], Tolerance.of(x.dtype)
    return Tolerance(max(usual.relative, error), max(usual.absolute, error * largest), scaled=True)


def _windows_over_an_element(length: int, pooled: int) -> int:
    return ceil_div(pooled, length) + (length % pooled != 0 and pooled % length != 0)
