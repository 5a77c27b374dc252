"""Single elements, read and written by the scalar unit."""

from typing import TYPE_CHECKING

import numpy as np

from ..dtypes import Array, DataType
from .events import Loaded, Mark
from .operands import LOCAL, Operand
from .state.clocks import S
from .steps import Origin, Watch

if TYPE_CHECKING:
    from .core import Core


def to_element(value: float, dtype: DataType) -> Array:
    """`value` as an array of one element, converted as C would."""
    if not dtype.integral:
        return np.array([float(value)], dtype.numpy)
    return np.array([dtype.wrap(int(value)) if value - value == 0 else 0], dtype.numpy)


def get_value(core: "Core", operand: Operand) -> tuple[float, Mark | None]:
    dtype, mark = operand.dtype, None
    if operand.region.buffer != LOCAL:
        data, tags = core.cache.read(operand)
        element = data.view(dtype.numpy)
        watch = Watch(operand.region.buffer, operand.address, operand.address + dtype.size)
        mark = Loaded(watch, S, core.clocks.issued[S])
    elif core.block.cube:
        return 0, None
    else:
        core.clocks.start(S, 1)
        element, tags = core.ub.read(S, operand, 1, dtype.size)
        mark = core.progress.source_of(operand.address)
    value = int(element[0]) if dtype.integral else float(element[0])
    return value, mark if tags is None else core.ub.origin(tags)


def set_value(core: "Core", operand: Operand, value: float, mark: Mark | None) -> None:
    element = to_element(value, operand.dtype)
    tag = core.ub.tag_of(mark) if isinstance(mark, Origin) else 0
    if operand.region.buffer != LOCAL:
        core.cache.write(operand, element.view(np.uint8), tag)
    elif not core.block.cube:
        core.clocks.start(S, 1)
        core.ub.write(S, operand, 1, element, np.array([tag], np.uint32) if tag else None, operand.dtype.size)
