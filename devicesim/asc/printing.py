"""printf and dump_tensor."""

from typing import Any

from ..core.calls import printing
from ._enter import enter
from .tensors import GlobalTensor, LocalTensor, ShapeInfo
from .values import Int, Value


def printf(desc: str, *params: Any) -> None:
    values = [_sized(each) if isinstance(each, Value) else each for each in params]
    printing.print_text(enter(), desc.replace("\\n", "\n"), values)


def _sized(scalar: Value) -> Any:
    return scalar.dtype.numpy.type(scalar.value) if scalar.dtype.integral else scalar.value


def dump_tensor(
    tensor: GlobalTensor | LocalTensor, desc: Int, dump_size: Int, shape_info: ShapeInfo | None = None
) -> None:
    shape = [int(dim) for dim in shape_info.dims] if shape_info else []
    printing.dump_tensor(enter(), tensor, int(desc), int(dump_size), shape)


def dump_acc_chk_point(tensor: GlobalTensor | LocalTensor, index: Int, count_off: Int, dump_size: Int) -> None:
    printing.dump_tensor(enter(), tensor[int(count_off)], int(index), int(dump_size), [])
