"""Input data for which a wrong kernel gives a wrong result, however many elements are reduced."""

import numpy as np

from devicesim import Case
from devicesim.dtypes import Array
from devicesim.operators import TensorSpec, uniform, whole_numbers


def _count(tensor: TensorSpec, case: Case) -> int:
    """How many elements make one result."""
    return max(1, tensor.size // max(1, next(iter(case.outputs.values())).size))


def addends(rng: np.random.Generator, tensor: TensorSpec, case: Case) -> Array:
    """Multiples of 1/256 add up exactly, so a long sum that cancels is not taken for a wrong one."""
    if tensor.dtype.integral:
        return whole_numbers(max(tensor.dtype.lowest, -100), 100)(rng, tensor, case)
    return whole_numbers(-512, 512)(rng, tensor, case).astype(np.float32) / 256


def factors(rng: np.random.Generator, tensor: TensorSpec, case: Case) -> Array:
    """Their product neither vanishes nor overflows to infinity."""
    if tensor.dtype.name == "bool":
        return mostly_true(rng, tensor, case)
    if tensor.dtype.integral:
        return np.asarray(2 * whole_numbers(-4, 3)(rng, tensor, case) + 1)
    sizes = np.exp(uniform(-1, 1)(rng, tensor, case) / _count(tensor, case) ** 0.5)
    return np.asarray(sizes * (2 * whole_numbers(0, 1)(rng, tensor, case) - 1))


def mostly_true(rng: np.random.Generator, tensor: TensorSpec, case: Case) -> Array:
    """About half of the results see no false element."""
    return np.asarray(uniform(0, 1)(rng, tensor, case) < 0.5 ** (1 / _count(tensor, case)))


def mostly_zero(rng: np.random.Generator, tensor: TensorSpec, case: Case) -> Array:
    return np.where(mostly_true(rng, tensor, case), 0, uniform(-2, 2)(rng, tensor, case))


def extremes(rng: np.random.Generator, tensor: TensorSpec, case: Case) -> Array:
    """A wide range, so that few elements share the maximum."""
    dtype = tensor.dtype
    if dtype.integral:
        return np.asarray(rng.integers(dtype.lowest, dtype.highest, tensor.shape, dtype.numpy, endpoint=True))
    return np.asarray(rng.standard_normal(tensor.shape, np.float32))
