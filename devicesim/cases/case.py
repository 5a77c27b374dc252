"""A case: the shapes, types and attributes of one call of an operator."""

import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final

import numpy as np

from ..dtypes import Array, DataType
from ..errors import InputError
from .comparison import Precision
from .ranges import DataRange

MAX_RANK: Final = 8
MAX_ELEMENTS: Final = 1 << 62


@dataclass(frozen=True, eq=False)
class InputSpec:
    """One input as the user gave it. The operator's definition fills in what is None."""

    shape: tuple[int, ...]
    dtype: DataType | None = None
    format: str | None = None
    data: Array | None = None
    range: DataRange | None = None


@dataclass(frozen=True)
class OutputSpec:
    """What a case states of an output. The operator infers what is None."""

    shape: tuple[int, ...] | None = None
    dtype: DataType | None = None
    format: str | None = None
    tentative: bool = False  # its shape counts only if the operator infers none


@dataclass(frozen=True, eq=False)
class TensorSpec:
    shape: tuple[int, ...]
    dtype: DataType
    format: str = "ND"
    data: Array | None = None  # None means drawn from the seed
    range: DataRange | None = None  # to draw from, in place of the operator's own way

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.size

    def __str__(self) -> str:
        return f"{'x'.join(map(str, self.shape)) or 'scalar'}:{self.dtype}" + (
            f":{self.format}" * (self.format != "ND")
        )


@dataclass(frozen=True, eq=False)
class Case:
    """Complete and consistent: `Operator.case` makes one."""

    inputs: Mapping[str, TensorSpec]
    outputs: Mapping[str, TensorSpec]
    attributes: Mapping[str, Any]
    name: str = ""
    words: tuple[str, ...] = field(default=(), repr=False)  # the command-line options that give this case
    precision: Precision = field(default_factory=Precision)
    in_place: Mapping[str, str] = field(default_factory=dict)  # outputs, and the input whose memory each has


def checked_shape(dims: Any) -> tuple[int, ...]:
    if not isinstance(dims, Sequence) or isinstance(dims, str):
        raise InputError(f"the shape is {dims!r:.60}; expected a list of whole numbers")
    if len(dims) > MAX_RANK:
        raise InputError(f"the shape has {len(dims)} axes; the limit is {MAX_RANK}")
    if not all(isinstance(dim, int | np.integer) and not isinstance(dim, bool) and dim >= 0 for dim in dims):
        raise InputError(f"the shape is {list(dims)!r:.80}; each axis must be a whole number, 0 or more")
    if math.prod(int(dim) or 1 for dim in dims) > MAX_ELEMENTS:
        raise InputError("the shape has more than 2**62 elements")
    return tuple(int(dim) for dim in dims)


def input_spec(given: InputSpec | Array | str | Sequence[int]) -> InputSpec:
    """From an array, a shape, `4x256[:DTYPE[:FORMAT]]` or `@file.npy[:DTYPE[:FORMAT]]`."""
    if isinstance(given, InputSpec):
        return given
    if isinstance(given, np.ndarray):
        return InputSpec(checked_shape(given.shape), DataType.of(given.dtype), data=given)
    if not isinstance(given, str):
        return InputSpec(checked_shape(given))
    source, *rest = _parts(given)
    if len(rest) > 2:
        raise InputError(f"{given!r:.80} has too many parts; expected SHAPE[:DTYPE[:FORMAT]]")
    dtype = DataType(rest[0]) if rest and rest[0] else None
    layout = rest[1].strip().upper() if rest[1:] else None
    if not source.startswith("@"):
        return InputSpec(_parse_shape(source), dtype, layout)
    data = _load_array(_path(source), dtype)
    return InputSpec(checked_shape(data.shape), DataType.of(data.dtype), layout, data)


def array_files(words: Iterable[str]) -> list[Path]:
    """The files that words such as `x=@file.npy:float16` name."""
    return [_path(_parts(given)[0]) for word in words if (given := word.partition("=")[2]).startswith("@")]


def _parts(given: str) -> list[str]:
    file = re.fullmatch(r"(@.*\.npy)((?::\w*){0,2})", given, re.IGNORECASE | re.DOTALL)
    return [file[1], *file[2].split(":")[1:]] if file else [given] if given[:1] == "@" else given.split(":")


def _path(source: str) -> Path:
    return Path(os.path.expanduser(source[1:]))  # noqa: PTH111 (it does not raise for an unknown user)


def _parse_shape(text: str) -> tuple[int, ...]:
    bare = text.strip().strip("[]()").strip().rstrip(",")
    if bare.lower() == "scalar" or (not bare and text.strip()):
        return ()
    dims = [dim.strip() for dim in re.split("[xX,*\u00d7]", bare)]
    if not all(re.fullmatch("[0-9]{1,19}", dim) for dim in dims):
        raise InputError(f"the shape is {text!r:.80}; expected whole numbers joined by x, as in 4x256, or scalar")
    return checked_shape([int(dim) for dim in dims])


def _load_array(path: Path, dtype: DataType | None) -> Array:
    try:
        # Mapped, so that a file too large for memory is refused by its shape and not read.
        data: Array = np.lib.format.open_memmap(path, mode="r")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except Exception as error:  # NumPy's header parser lets several kinds through
        raise InputError(f"{path} is not a .npy file of plain numbers: {error}") from None
    if data.dtype.kind == "V" and not data.dtype.names:
        # The format has no name for bfloat16 or float8, and NumPy saves them as raw bytes.
        wanted = dtype or DataType("bfloat16")
        if wanted.size != data.dtype.itemsize:
            raise InputError(f"{path} holds raw {data.dtype.itemsize}-byte items; name their type, as in @{path}:DTYPE")
        return data.view(wanted.numpy)
    if data.dtype.kind not in "biuf":
        raise InputError(f"{path} holds {data.dtype}, which is not a number type of the device")
    return data if dtype is None or DataType.of(data.dtype) is dtype else data.astype(dtype.numpy)
