"""The operator's formulas, in float64."""

import numpy as np
from numpy.typing import NDArray

from devicesim import Case

from .view import view_of

Floats = NDArray[np.float64]


def reference(
    dy: Floats,
    x: Floats,
    weight: Floats,
    running_mean: Floats,
    running_var: Floats,
    save_mean: Floats,
    save_rstd: Floats,
    *,
    is_training: bool,
    epsilon: float,
    version: int,
    case: Case,
) -> tuple[Floats | None, ...]:
    view = view_of(dy.shape, case.inputs["dy"].format)
    dy, weight = dy.reshape(view), weight[:, None]
    if not is_training:
        # Attributes reach the device as float32.
        return dy * weight * (1 / np.sqrt(running_var[:, None] + float(np.float32(epsilon)))), None, None
    rstd = save_rstd[:, None]
    normalized = (x.reshape(view) - save_mean[:, None]) * rstd
    dweight, dbias = (terms.sum(axis=(0, 2))[:, None] for terms in (normalized * dy, dy))
    return weight * rstd * (dy - (normalized * dweight + dbias) / (view.r1 * view.r0)), dweight, dbias
