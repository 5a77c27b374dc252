"""printf and dump_tensor. Their text appears when the launch is synchronized, and looking changes no finding."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...dtypes import Array, DataType
from ..core import Core
from ..events import Scalar
from ..operands import Operand

_CONVERSION = re.compile(r"%([-+ #0]*\d*(?:\.\d+)?)(?:hh?|ll?|z)?([diuxXfFeEgGscp%])")


def print_text(core: Core, template: str, values: Sequence[Any]) -> None:
    """A NumPy integer is printed as unsigned in its own width, and any other in 32 bits."""
    remaining = iter(values)

    def convert(match: re.Match[str]) -> str:
        flags, kind = match.groups()
        if kind == "%":
            return "%"
        value = next(remaining, None)
        if value is None:
            raise TypeError(f"printf has no argument for {match.group()}")
        if isinstance(value, Scalar):
            value = value.value
        elif isinstance(value, Operand):
            value, kind = value.address, "p" if kind == "s" else kind
        if kind in "uxXp":
            value = int(value) % (1 << 8 * getattr(value, "itemsize", 4))
        elif kind in "dic":
            value = int(value)
        return f"%{flags}{'#x' if kind == 'p' else kind}" % (value,)

    core.step.printed.append(_CONVERSION.sub(convert, template))


def dump_tensor(core: Core, tensor: Operand, label: int, count: int, shape: Sequence[int]) -> None:
    region, size = tensor.region, tensor.dtype.size
    start = max(tensor.address, region.start)
    stop = start + max(0, min(count, (region.stop - start) // size)) * size
    if region.is_local:
        memory = core.memories[region.buffer]
        place, data, junk = memory.whole.name, memory.bytes[start:stop], memory.is_junk[start:stop]
    else:
        buffer = core.gm.current(region.buffer, start, stop)
        place, data = "GM", buffer.data[start:stop]
        junk = np.zeros_like(data) if buffer.state is None else buffer.state[start:stop]
    dump(core, label, place, tensor.dtype, data, junk, shape)


def dump(core: Core, label: int, place: str, dtype: DataType, data: Array, junk: Array, shape: Sequence[int]) -> None:
    """`data` are bytes, and `junk` is not 0 for those that are."""
    values, junk = data.view(dtype.numpy), junk.reshape(-1, dtype.size)
    places = np.arange(len(values)).reshape(shape if shape and math.prod(shape) == len(values) else -1)

    def element(at: Any) -> str:
        return "junk" if junk[at].any() else str(values[at])

    text = np.array2string(places, separator=", ", threshold=len(values), formatter={"int": element})
    core.step.printed.append(f"DumpTensor: desc={label}, {core.block}, data_type={dtype}, position={place}\n{text}\n")
