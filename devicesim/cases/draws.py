"""Ways to draw valid input data. A draw gets a generator, the tensor to fill, and the whole case."""

from collections.abc import Callable

import numpy as np

from ..dtypes import Array
from .case import Case, TensorSpec

Draw = Callable[[np.random.Generator, TensorSpec, Case], Array]


def uniform(low: float, high: float) -> Draw:
    def draw(rng: np.random.Generator, tensor: TensorSpec, case: Case) -> Array:
        return np.asarray(rng.random(tensor.shape, np.float32) * np.float32(high - low) + np.float32(low))

    return draw


def whole_numbers(low: int, high: int) -> Draw:
    """From `low` to `high`, both included."""
    return lambda rng, tensor, case: np.asarray(rng.integers(low, high, tensor.shape, np.int32, endpoint=True))


def any_values(rng: np.random.Generator, tensor: TensorSpec, case: Case) -> Array:
    """Small values of either sign."""
    if tensor.dtype.name == "float8_e8m0":  # a scale, which has no sign
        return uniform(0.25, 4)(rng, tensor, case)
    if not tensor.dtype.integral:
        return uniform(-2, 2)(rng, tensor, case)
    return whole_numbers(max(tensor.dtype.lowest, -8), 1 if tensor.dtype.name == "bool" else 8)(rng, tensor, case)
