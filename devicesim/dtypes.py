"""Element types. There is one object per type, so they compare by identity."""

from typing import Any, ClassVar

import ml_dtypes
import numpy as np
from numpy.typing import DTypeLike, NDArray

from .errors import unknown

Array = NDArray[Any]

_NUMPY_TYPES: dict[str, Any] = {
    **{name: name for name in ("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64")},
    **{name: name for name in ("float16", "float32", "float64", "bool")},
    **{name: getattr(ml_dtypes, name) for name in ("bfloat16", "float8_e4m3fn", "float8_e5m2")},
}
_SPELLINGS = {
    **dict.fromkeys(("fp16", "f16", "half"), "float16"),
    **dict.fromkeys(("fp32", "f32", "float"), "float32"),
    **dict.fromkeys(("fp64", "f64", "double"), "float64"),
    "bf16": "bfloat16",
}


class DataType:
    """`DataType("float16")`, or any common spelling of it. The methods are those of pyasc's class."""

    __slots__ = ("highest", "integral", "lowest", "name", "numpy", "size")
    _by_name: ClassVar[dict[str, "DataType"]] = {}

    name: str
    numpy: np.dtype[Any]
    size: int
    integral: bool
    lowest: int  # the range of an integer type
    highest: int

    def __new__(cls, name: str) -> "DataType":
        spelled = name.strip().lower().removeprefix("dt_")
        canonical = _SPELLINGS.get(spelled, spelled)
        if canonical in cls._by_name:
            return cls._by_name[canonical]
        if canonical not in _NUMPY_TYPES:
            raise unknown("dtype", name, _NUMPY_TYPES)
        self = cls._by_name[canonical] = super().__new__(cls)
        self.name = canonical
        self.numpy = np.dtype(_NUMPY_TYPES[canonical])
        self.size = self.numpy.itemsize
        self.integral = "float" not in canonical
        self.lowest = -(1 << (self.bitwidth - 1)) if canonical.startswith("int") else 0
        self.highest = self.lowest + (1 << self.bitwidth) - 1
        return self

    @classmethod
    def of(cls, dtype: DTypeLike) -> "DataType":
        return cls(np.dtype(dtype).name)

    def __reduce__(self) -> tuple[type["DataType"], tuple[str]]:
        return DataType, (self.name,)

    def __repr__(self) -> str:
        return self.name

    @property
    def bitwidth(self) -> int:
        return 8 * self.size

    def sizeof(self) -> int:
        return self.size

    def is_int(self) -> bool:
        return self.integral

    def is_float(self) -> bool:
        return not self.integral

    def is_signed(self) -> bool:
        return self.lowest < 0

    def is_unsigned(self) -> bool:
        return self.integral and self.lowest == 0

    def is_numeric(self) -> bool:
        return True

    def wrap(self, number: int) -> int:
        """What an integer of this type holds after `number` is assigned to it."""
        return ((number - self.lowest) & (self.highest - self.lowest)) + self.lowest


int8, int16, int32, int64 = (DataType(f"int{bits}") for bits in (8, 16, 32, 64))
uint8, uint16, uint32, uint64 = (DataType(f"uint{bits}") for bits in (8, 16, 32, 64))
float16, float32, float64 = (DataType(f"float{bits}") for bits in (16, 32, 64))
bfloat16 = DataType("bfloat16")
float8_e4m3fn = DataType("float8_e4m3fn")
float8_e5m2 = DataType("float8_e5m2")
