"""The operators' formulas, in float64."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .norms import QUANT_LIMITS
from .tiling import DST_TYPES

Floats = NDArray[np.float64]


def rms_norm(x: Floats, gamma: Floats, epsilon: float) -> tuple[Floats, Floats]:
    squares = np.square(x).sum(axis=tuple(range(-gamma.ndim, 0)), keepdims=True)
    # The sum is defined in float32, so one beyond that range is infinite.
    squares = np.where(squares > np.finfo(np.float32).max, np.inf, squares)
    rstd = 1 / np.sqrt(squares / gamma.size + float(np.float32(epsilon)))
    y = x * rstd
    y *= gamma
    return y, rstd


def add_rms_norm_cast(x1: Floats, x2: Floats, gamma: Floats, epsilon: float) -> tuple[Floats, ...]:
    x = x1 + x2
    y, rstd = rms_norm(x, gamma, epsilon)
    return y, y, rstd, x


def add_rms_norm_dynamic_quant(
    x1: Floats,
    x2: Floats,
    gamma: Floats,
    smooth_scale1: Floats | None,
    smooth_scale2: Floats | None,
    beta: Floats | None,
    epsilon: float,
    output_mask: list[int],
    dst_type: int,
) -> tuple[Any, ...]:
    x = x1 + x2
    z, _ = rms_norm(x, gamma, epsilon)
    if beta is not None:
        z += beta
    y1, scale1 = _quantised(z if smooth_scale1 is None else z * smooth_scale1, dst_type)
    y2, scale2 = (None, None) if smooth_scale2 is None else _quantised(z * smooth_scale2, dst_type)
    return y1, y2, x, scale1, scale2


def _quantised(z: Floats, dst_type: int) -> tuple[Floats, Floats]:
    dtype = DST_TYPES[dst_type]
    scale = np.abs(z).max(axis=-1, keepdims=True, initial=-np.inf) / QUANT_LIMITS[dtype.name]
    y = z / scale
    # A cast to an integer makes 0 of NaN.
    return np.nan_to_num(np.rint(y), copy=False) if dtype.integral else y, scale
