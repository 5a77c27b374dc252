"""The element of an array that a user names."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import InputError


def flat_index(name: str, shape: Sequence[int], index: Any) -> int:
    """`index` has a number for each axis, or is one number that counts through all elements."""
    numbers = list(index) if isinstance(index, tuple | list | np.ndarray) else [index]
    if not all(isinstance(each, int | np.integer) for each in numbers):
        raise InputError(f"the index of {name} is {index!r:.40}; expected whole numbers")
    numbers, size = [*map(int, numbers)], math.prod(shape)
    if not numbers and size == 1:
        return 0
    axes = [size] if len(numbers) == 1 else shape
    if len(numbers) != len(axes) or not all(-length <= at < length for at, length in zip(numbers, axes, strict=True)):
        raise InputError(f"{name}{numbers} is no element of {name}, whose shape is {list(shape)}")
    return int(np.ravel_multi_index(numbers, axes, mode="wrap"))
