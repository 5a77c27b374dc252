"""printf, dump_tensor, and what `print` means in a kernel."""

import io
import sys
from typing import Any

from ..core.calls import printing
from ..core.core import running
from ._enter import enter
from .tensors import GlobalTensor, LocalTensor, ShapeInfo
from .values import Int, Value


def printf(desc: str, *params: Any) -> None:
    values = [_sized(each) if isinstance(each, Value) else each for each in params]
    printing.print_text(enter(), desc.replace("\\n", "\n"), values)


def print_(*values: object, file: Any = None, **options: Any) -> None:
    """What is meant for the terminal goes the way of printf, since a core may be a process on another host."""
    text = io.StringIO()
    for_terminal = file in (None, sys.stdout, sys.stderr)
    print(*values, file=text if for_terminal else file, **options)
    running.get().step.printed.append(text.getvalue())


def _sized(scalar: Value) -> Any:
    return scalar.dtype.numpy.type(scalar.value) if scalar.dtype.integral else scalar.value


def dump_tensor(
    tensor: GlobalTensor | LocalTensor, desc: Int, dump_size: Int, shape_info: ShapeInfo | None = None
) -> None:
    shape = [int(dim) for dim in shape_info.dims] if shape_info else []
    printing.dump_tensor(enter(), tensor, int(desc), int(dump_size), shape)


def dump_acc_chk_point(tensor: GlobalTensor | LocalTensor, index: Int, count_off: Int, dump_size: Int) -> None:
    printing.dump_tensor(enter(), tensor[int(count_off)], int(index), int(dump_size), [])
