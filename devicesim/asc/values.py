"""Run-time scalars. They follow C, not Python: the left run-time operand sets the type, and integers wrap."""

from __future__ import annotations

import builtins
import itertools
import operator
import struct
import sys
from collections.abc import Callable, Iterator
from typing import Any, ClassVar

import numpy as np

from ..core.core import running
from ..core.events import LoadedScalar, Mark, Scalar, Wrapped
from ..core.loops import branch_at, in_while_loop
from ..core.steps import Origin
from ..core.vector.casts import plain_cast
from ..dtypes import DataType, float32, float64, int8, int32
from ..findings import Kind
from ._enter import enter

_new = tuple.__new__
_EXACT_BITS = 256
_FLOAT32 = struct.Struct("f")
_CONSTANT_TYPES: dict[type, DataType] = {int: int32, float: float32, bool: int8}


def _rounded(value: float, dtype: DataType) -> float:
    if dtype is float64:
        return float(value)
    if dtype is float32 and abs(value) < 3e38:
        rounded: float = _FLOAT32.unpack(_FLOAT32.pack(value))[0]
        return rounded
    with np.errstate(over="ignore"):
        return float(np.array(value, np.float64).astype(dtype.numpy))


def _graver(one: Mark | None, other: Mark | None) -> Mark | None:
    if one is None or other is None:
        return one or other
    return other if isinstance(other, Origin) or isinstance(one, LoadedScalar) else one


def _caller() -> tuple[str, int]:
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno


def _fitted(value: int, exact: int, dtype: DataType, mark: Mark | None) -> Value:
    """`exact` is what unbounded integers would have given. A wrap that a later one undoes is forgotten."""
    value = dtype.wrap(value)
    if value == exact:
        return Value(value, dtype, None if isinstance(mark, Wrapped) else mark)
    if isinstance(mark, Wrapped):
        if exact.bit_length() > 2 * _EXACT_BITS:  # a hash would grow without end
            exact = exact % (1 << _EXACT_BITS) + (1 if exact > 0 else -2) * (1 << _EXACT_BITS)
        return Value(value, dtype, mark._replace(now=exact))
    return Value(value, dtype, mark if isinstance(mark, Origin) else Wrapped(_caller(), exact, dtype, exact))


def _exact(value: Value) -> int:
    return value.mark.now or 0 if isinstance(value.mark, Wrapped) else int(value.value)


def number(value: Number, dtype: DataType) -> Value:
    """`value` as a run-time scalar of `dtype`, converted as C would."""
    mark = None
    if isinstance(value, Value):
        if value.dtype is dtype:
            return value
        if dtype.integral and value.dtype.integral:
            if value.mark is None and dtype.lowest <= value.value <= dtype.highest:
                return Value(value.value, dtype)
            return _fitted(value.value, _exact(value), dtype, value.mark)
        value, mark = value.value, value.mark
    if not dtype.integral:
        return Value(_rounded(value, dtype), dtype, mark)
    if type(value) is int and dtype.lowest <= value <= dtype.highest:
        return Value(value, dtype, mark)
    if not isinstance(value, int | np.integer) and not dtype.lowest <= float(value) <= dtype.highest:
        return Value(int(plain_cast(np.array([float(value)]), dtype)[0]), dtype, mark)
    return _fitted(int(value), int(value), dtype, mark)


def materialized(value: Any) -> Any:
    """A Python number as the run-time scalar that a kernel receives for it. Anything else is left alone."""
    if dtype := _CONSTANT_TYPES.get(type(value)):
        return number(value, dtype)
    return number(value.item(), DataType.of(value.dtype)) if isinstance(value, np.generic) else value


def _c_divide(left: int, right: int) -> int:
    if right == 0:
        return 0
    return left // right if (left < 0) == (right < 0) else -(-left // right)


def _c_remainder(left: int, right: int) -> int:
    return left - right * _c_divide(left, right)


_Binary = Callable[["Value", "Number"], "Value"]


def _binary(
    on_integers: Callable[[int, int], int], on_floats: Callable[[Any, Any], Any] | None
) -> tuple[_Binary, _Binary]:
    """An operator and its mirror."""
    divides = on_integers in (_c_divide, _c_remainder)
    least = int(divides)  # the smallest right operand that needs no second look

    def general(left: Value, right: Value) -> Value:
        dtype, mark = left.dtype, _graver(left.mark, right.mark)
        if not dtype.integral:
            if on_floats is None:
                raise TypeError(f"this operator needs integers, and is given {dtype}")
            return Value(_rounded(float(on_floats(np.float64(left.value), right.value)), dtype), dtype, mark)
        if divides and right.value == 0 and not isinstance(mark, Origin):
            enter(3).invalid("an integer is divided by zero")
        value = on_integers(left.value, right.value)
        exact = on_integers(_exact(left), _exact(right))
        return _fitted(value, exact, dtype, mark)

    def forward(self: Value, other: Number) -> Value:
        dtype, plain = self.dtype, other
        if type(other) is Value and other.mark is None:
            plain = other.value
        if type(plain) is int and self.mark is None and dtype.integral and least <= plain <= dtype.highest:
            result = on_integers(self.value, plain)
            if dtype.lowest <= result <= dtype.highest:
                return Value(result, dtype)
        return general(self, number(other, dtype)) if isinstance(other, _NUMBERS) else NotImplemented

    def mirrored(self: Value, other: Number) -> Value:
        return general(number(other, self.dtype), self) if isinstance(other, _NUMBERS) else NotImplemented

    return forward, mirrored


def _comparison(compare: Callable[[Any, Any], Any]) -> Any:
    def method(self: Value, other: Number) -> Value:
        if type(other) is int and self.mark is None and self.dtype.integral and 0 <= other <= self.dtype.highest:
            return Value(int(compare(self.value, other)), int8)
        if not isinstance(other, _NUMBERS):
            return NotImplemented
        right = number(other, self.dtype)
        mark = _graver(self.mark, right.mark)
        outcome = int(compare(self.value, right.value))
        if isinstance(mark, Wrapped) and self.dtype.integral:
            return _fitted(outcome, int(compare(_exact(self), _exact(right))), int8, mark)
        return Value(outcome, int8, mark)

    return method


class Value:
    """A scalar that exists only when the kernel runs: an argument, a block index, a field, or what is made of them."""

    __slots__ = ("dtype", "mark", "value")
    __array_ufunc__ = None  # so that a NumPy scalar on the left gives way

    def __init__(self, value: Any, dtype: DataType, mark: Mark | None = None) -> None:
        self.value = value
        self.dtype = dtype
        self.mark = mark

    __add__, __radd__ = _binary(operator.add, operator.add)
    __sub__, __rsub__ = _binary(operator.sub, operator.sub)
    __mul__, __rmul__ = _binary(operator.mul, operator.mul)
    __truediv__, __rtruediv__ = __floordiv__, __rfloordiv__ = _binary(_c_divide, operator.truediv)
    __mod__, __rmod__ = _binary(_c_remainder, np.fmod)
    __and__, __rand__ = _binary(operator.and_, None)
    __or__, __ror__ = _binary(operator.or_, None)
    __xor__, __rxor__ = _binary(operator.xor, None)
    __lshift__, __rlshift__ = _binary(lambda value, by: value << (by & 63), None)
    __rshift__, __rrshift__ = _binary(lambda value, by: value >> (by & 63), None)
    __lt__: ClassVar[Callable[[Value, Any], Any]] = _comparison(operator.lt)
    __le__: ClassVar[Callable[[Value, Any], Any]] = _comparison(operator.le)
    __gt__: ClassVar[Callable[[Value, Any], Any]] = _comparison(operator.gt)
    __ge__: ClassVar[Callable[[Value, Any], Any]] = _comparison(operator.ge)
    __eq__ = _comparison(operator.eq)
    __ne__ = _comparison(operator.ne)

    def __hash__(self) -> int:
        return hash(self.value)

    def __neg__(self) -> Value:
        return 0 - self if self.dtype.integral else Value(-self.value, self.dtype, self.mark)

    def __pos__(self) -> Value:
        return self

    def __invert__(self) -> Value:
        return self ^ -1

    def __abs__(self) -> Value:
        if self.dtype.integral:
            return _fitted(abs(self.value), abs(_exact(self)), self.dtype, self.mark)
        return -self if self.value < 0 else self

    def __bool__(self) -> bool:
        if self.mark is not None and running.get(None) is not None:
            core = enter()
            if not isinstance(self.mark, LoadedScalar):
                core.use(self.mark, self.value, "a branch")
            elif in_while_loop(sys._getframe(1)):
                core.progress.poll(self.mark, branch_at(core.site))
        return bool(self.value)

    def __index__(self) -> int:
        return plain(self, "an index", 3)

    def __int__(self) -> int:
        return int(self.value)

    def __float__(self) -> float:
        return float(self.value)

    def __repr__(self) -> str:
        return repr(self.value)

    def __format__(self, spec: str) -> str:
        return format(self.value, spec)

    def cast(self, dtype: DataType) -> Value:
        return number(self, dtype)

    def ceildiv(self, divisor: Number) -> Value:
        return (self + divisor - 1) // divisor

    def logical_and(self, other: Number) -> Value:
        return (self != 0) & (materialized(other) != 0)  # type: ignore[no-any-return]

    def logical_or(self, other: Number) -> Value:
        return (self != 0) | (materialized(other) != 0)  # type: ignore[no-any-return]

    def logical_not(self) -> Value:
        return self == 0  # type: ignore[no-any-return]


Int = int | Value
Number = float | Value
_NUMBERS = (Value, int, float, np.number)


def plain(value: Int, purpose: str, depth: int = 0) -> int:
    """A whole number for an operand. Its past is announced at the current line, or at the one `depth` frames up."""
    if type(value) is not Value:
        return operator.index(value)
    if value.mark is not None and not isinstance(value.mark, LoadedScalar):
        (enter(depth) if depth else running.get()).use(value.mark, value.value, purpose)
    return value.value if value.dtype.integral else int(number(value, int32).value)


def plain_lengths(*values: Int) -> list[int]:
    return [plain(each, "a length") for each in values]


def scalar(value: Number) -> Scalar:
    return _new(Scalar, (value.value, value.mark, -1) if isinstance(value, Value) else (value, None, -1))


def _choosing(choose: Callable[..., Any]) -> Callable[..., Any]:
    """`min` or `max` for kernels. A wrap may change which operand is chosen, and so marks even another one."""

    def chooser(*operands: Any, **options: Any) -> Any:
        chosen = choose(*operands, **options)
        for each in operands:
            if type(each) is Value and type(each.mark) is Wrapped and each.dtype.integral and not options:
                values = [one if type(one) is Value else number(one, each.dtype) for one in operands]
                result = chosen if type(chosen) is Value else number(chosen, each.dtype)
                if type(result.mark) is Origin or not all(one.dtype.integral for one in values):
                    break
                return _fitted(result.value, choose(map(_exact, values)), result.dtype, each.mark)
        return chosen

    return chooser


minimum, maximum = _choosing(builtins.min), _choosing(builtins.max)


def ceildiv(dividend: Int, divisor: Int) -> Int:
    return (dividend + divisor - 1) // divisor


def range(*bounds: Int) -> Iterator[Value]:
    """A run-time loop. Its index is an int32, and it always tests `<`, so a descending loop never runs."""
    core = enter()
    start, stop, step = (plain(each, "a loop bound") for each in _start_stop_step([number(b, int32) for b in bounds]))
    if step <= 0 and start < stop:
        core.halt(Kind.RUNAWAY, f"a loop from {start} to {stop} has step {step}, and never ends")
    return map(Value, builtins.range(start, stop, max(step, 1)), itertools.repeat(int32))


def _start_stop_step(bounds: list[Value]) -> list[Int]:
    if not 1 <= len(bounds) <= 3:
        raise TypeError(f"range takes 1 to 3 arguments, and is given {len(bounds)}")
    completed: list[Int] = [0, bounds[0], 1] if len(bounds) == 1 else [*bounds, 1]
    return completed[:3]
