"""The operator's formulas, in float64."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def reference(
    mean: Floats, invstd: Floats, counts: Floats, running_mean: Floats, running_var: Floats, momentum: float, eps: float
) -> tuple[Floats, ...]:
    # Attributes reach the device as float32.
    momentum, eps = float(np.float32(momentum)), float(np.float32(eps))
    weights, total = counts[:, None], counts.sum()
    mean_all = (mean * weights / total).sum(axis=0)
    squares = (((mean - mean_all) ** 2 + ((1 / invstd) ** 2 - eps)) * weights).sum(axis=0)
    return (
        mean_all,
        1 / np.sqrt(squares / total + eps),
        (1 - momentum) * running_mean + momentum * mean_all,
        (1 - momentum) * running_var + momentum * (squares / (total - 1)),
    )
