"""Struct arguments and compile-time constants."""

import copy
from typing import Any, ClassVar, Generic, Self, TypeVar

from ..core.core import running
from ..dtypes import DataType
from .values import number

T = TypeVar("T")
_REQUIRED: Any = object()


class ConstExpr(Generic[T]):
    """As an annotation: the parameter is a plain Python value, fixed when the kernel is compiled."""

    def __init__(self, value: "T | ConstExpr[T]") -> None:
        self.value: T = self.unwrap(value)

    @staticmethod
    def unwrap(obj: Any) -> Any:
        return obj.value if isinstance(obj, ConstExpr) else obj


class Field:
    def __init__(
        self, dtype: DataType, default: Any = _REQUIRED, name: str | None = None, enum: str | None = None
    ) -> None:
        self.dtype = dtype
        self.required = default is _REQUIRED
        self.default = None if self.required else default

    def stored(self, value: Any) -> Any:
        """The host keeps plain numbers; a kernel keeps run-time scalars."""
        typed = number(value, self.dtype)
        return typed if running.get(None) else typed.value


class StructField:
    required = False

    def __init__(self, struct_cls: type["Struct"], default: "Struct | None" = None, name: str | None = None) -> None:
        self.default = struct_cls() if default is None else default

    def stored(self, value: "Struct") -> "Struct":
        return copy.copy(value)


class Struct:
    """A record of `Field`s and `StructField`s. Each block gets a copy of its own."""

    struct_fields: ClassVar[dict[str, Field | StructField]] = {}

    def __init_subclass__(cls) -> None:
        own = {name: each for name, each in vars(cls).items() if isinstance(each, Field | StructField)}
        cls.struct_fields = {**cls.struct_fields, **own}

    def __init__(self, **fields: Any) -> None:
        for name, declared in self.struct_fields.items():
            if declared.required and name not in fields:
                raise TypeError(f"{type(self).__name__} needs a value for {name}")
            fields.setdefault(name, declared.default)
        for name, value in fields.items():
            setattr(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self.struct_fields:
            raise AttributeError(f"{type(self).__name__} has no field {name}")
        vars(self)[name] = self.struct_fields[name].stored(value)

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        for name, value in vars(self).items():
            setattr(twin, name, value)
        return twin

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


def static_assert(cond: object, message: str = "") -> None:
    if not cond:
        raise AssertionError(message or "static_assert failed")
