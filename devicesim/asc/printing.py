"""printf and dump_tensor. Their text appears when the launch is synchronized, and looking changes no finding."""

import re
from typing import Any

import numpy as np

from ..core.core import Core
from ..core.operands import LOCAL, Operand
from ._enter import enter
from .tensors import GlobalTensor, LocalTensor, ShapeInfo
from .values import Int, Value

_CONVERSION = re.compile(r"%([-+ #0]*\d*(?:\.\d+)?)(?:hh?|ll?|z)?([diuxXfFeEgGscp%])")


def printf(desc: str, *params: Any) -> None:
    core = enter()
    values = iter(params)

    def convert(match: re.Match[str]) -> str:
        flags, kind = match.groups()
        if kind == "%":
            return "%"
        value = next(values, None)
        if value is None:
            raise TypeError(f"printf has no argument for {match.group()}")
        if isinstance(value, Operand):
            value, kind = value.address, "p" if kind == "s" else kind
        if kind in "uxXp":
            value = int(value) % (1 << (value.dtype.bitwidth if isinstance(value, Value) else 32))
        elif kind in "dic":
            value = int(value)
        return f"%{flags}{'#x' if kind == 'p' else kind}" % (value,)

    core.step.printed.append(_CONVERSION.sub(convert, desc.replace("\\n", "\n")))


def dump_tensor(
    tensor: GlobalTensor | LocalTensor, desc: Int, dump_size: Int, shape_info: ShapeInfo | None = None
) -> None:
    _dump(enter(), tensor, int(desc), int(dump_size), shape_info)


def dump_acc_chk_point(tensor: GlobalTensor | LocalTensor, index: Int, count_off: Int, dump_size: Int) -> None:
    _dump(enter(), tensor[int(count_off)], int(index), int(dump_size), None)


def _dump(core: Core, tensor: GlobalTensor | LocalTensor, label: int, count: int, shape_info: ShapeInfo | None) -> None:
    region, size = tensor.region, tensor.dtype.size
    start = max(tensor.address, region.start)
    stop = start + max(0, min(count, (region.stop - start) // size)) * size
    memory = core.ub.bytes if region.buffer == LOCAL else core.gm.current(region.buffer, start, stop).data
    values = memory[start:stop].view(tensor.dtype.numpy)
    if shape_info and np.prod(shape := [int(dim) for dim in shape_info.dims]) == len(values):
        values = values.reshape(shape)
    place = "UB" if region.buffer == LOCAL else "GM"
    header = f"DumpTensor: desc={label}, {core.block}, data_type={tensor.dtype}, position={place}"
    core.step.printed.append(f"{header}\n{np.array2string(values, separator=', ', threshold=len(memory))}\n")
