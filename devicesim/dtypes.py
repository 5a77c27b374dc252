"""Element types. There is one object per type, so they compare by identity."""

import functools
from typing import Any, ClassVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .errors import UnsupportedError, unknown

Array = NDArray[Any]

# Registers compute with these. For tensor calls they are bytes that can be copied.
_ONLY_MOVED = {"float8_e8m0": 1, "float4_e2m1x2": 1, "float4_e1m2x2": 1, "int4x2": 1, "complex32": 4, "complex64": 8}
_SCALES_IN_NUMPY = "float8_e8m0fnu"  # the powers of two by which MX quantisation scales
_SIZES = {
    **{f"{kind}{8 * size}": size for kind in ("int", "uint") for size in (1, 2, 4, 8)},
    "float16": 2,
    "float32": 4,
    "float64": 8,
    "bfloat16": 2,
    "float8_e4m3fn": 1,
    "float8_e5m2": 1,
    "hifloat8": 1,
    **_ONLY_MOVED,
    "bool": 1,
}
_SPELLINGS = {
    **dict.fromkeys(("fp16", "f16", "half"), "float16"),
    **dict.fromkeys(("fp32", "f32", "float"), "float32"),
    **dict.fromkeys(("fp64", "f64", "double"), "float64"),
    "bf16": "bfloat16",
    _SCALES_IN_NUMPY: "float8_e8m0",
}


class DataType:
    """`DataType("float16")`, or any common spelling of it. The methods are those of pyasc's class."""

    _by_name: ClassVar[dict[str, "DataType"]] = {}

    name: str
    size: int
    integral: bool
    lowest: int  # the range of an integer type
    highest: int

    def __new__(cls, name: str) -> "DataType":
        spelled = name.strip().lower().removeprefix("dt_")
        canonical = _SPELLINGS.get(spelled, spelled)
        if canonical in cls._by_name:
            return cls._by_name[canonical]
        if canonical not in _SIZES:
            raise unknown("dtype", name, _SIZES)
        self = cls._by_name[canonical] = super().__new__(cls)
        self.name = canonical
        self.size = _SIZES[canonical]
        self.integral = "float" not in canonical and canonical not in _ONLY_MOVED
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

    @functools.cached_property
    def numpy(self) -> np.dtype[Any]:
        name = _SCALES_IN_NUMPY if self.name == "float8_e8m0" else self.name
        if name == self.name:
            self.require_values()
        if name.startswith(("bfloat", "float8")):
            # It registers these types with NumPy. Most runs have no need of it.
            import ml_dtypes  # noqa: F401
        return np.dtype(name)

    def require_values(self) -> None:
        if self.name == "hifloat8" or self.name in _ONLY_MOVED:
            raise UnsupportedError(f"the values of {self.name} are not modelled")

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
