"""SIMT functions, for the Ascend 950. pyasc has none. A function's Python code runs once, for all of its threads."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import Any

import numpy as np

from ..core.core import Core
from ..core.operands import Operand
from ..core.state.junk import worst
from ..core.steps import AccessKind
from ..core.vector import thread_rules
from ..core.vector.casts import plain_cast
from ..core.vector.elementwise import scalar_operand
from ..core.vector.operations import divide
from ..core.vector.simt import ATOMIC, WRITE, Column, Threads
from ..dtypes import Array, DataType, float32, int8, int32, int64
from ..isa.pipes import V
from ._enter import enter
from .tensors import GlobalAddress, GlobalTensor, LocalTensor, in_gm
from .values import Int, Number, Value, materialized, plain, scalar

__all__ = [
    "PerThread", "add", "atomic_add", "atomic_max", "atomic_min", "drop_cache", "load", "range", "select", "store",
    "sync_threads", "thread_idx", "thread_num", "variable", "vf_call", "where",
]  # fmt: skip

Memory = GlobalAddress | GlobalTensor
_running: ContextVar[Threads | None] = ContextVar("threads", default=None)


def _enter(depth: int = 3) -> Threads:
    enter(depth)
    threads = _running.get()
    if threads is None:
        raise TypeError("this works only inside a function that simt.vf_call runs")
    return threads


def _type_of(*operands: Operands) -> DataType:
    """As for scalars, the first run-time operand sets the type."""
    typed = (each.dtype for each in operands if isinstance(each, PerThread | Value))
    return next(typed, None) or (float32 if any(isinstance(each, float) for each in operands) else int32)


def _column(threads: Threads, operand: Operands, dtype: DataType) -> Column:
    """The operand for the active lanes, converted as C would."""
    if isinstance(operand, PerThread):
        column = operand._column
        values, tags = column if operand._lanes is threads.lanes else column.pick(operand._places(threads))
        return Column(plain_cast(values, dtype), tags)
    value, tag = scalar_operand(threads.core, scalar(operand), dtype)
    return Column(value.repeat(len(threads.lanes)), None if tag is None else tag.repeat(len(threads.lanes)))


def _whole(threads: Threads, operand: Operands, purpose: str) -> Column:
    if not _type_of(operand).integral:
        raise TypeError(f"{purpose} must be an integer, and is {_type_of(operand)}")
    return _column(threads, operand if isinstance(operand, PerThread) else plain(operand, purpose), int64)  # type: ignore[arg-type]


def _truth(threads: Threads, condition: Operands) -> Column:
    values, tags = _column(threads, condition, _type_of(condition))
    return Column(values != 0, tags)


def _compute(threads: Threads, function: Callable[..., Any], *operands: Operands) -> PerThread:
    dtype = _type_of(*operands)
    left, right = (_column(threads, each, dtype) for each in operands)
    if function in (divide, np.fmod) and dtype.integral:
        zero = right.values == 0
        if (zero if right.tags is None else zero & (right.tags == 0)).any():
            threads.core.invalid("an integer is divided by zero")
    threads.spend()
    values = function(left.values, right.values)
    dtype = int8 if values.dtype == bool else dtype
    return PerThread(threads, Column(values.astype(dtype.numpy, copy=False), worst(left.tags, right.tags)), dtype)


def _operator(function: Callable[..., Any]) -> tuple[_Operator, _Operator, _Operator]:
    """An operator, its mirror and its augmented assignment."""

    def forward(self: PerThread, other: Operands) -> PerThread:
        return _compute(_enter(), function, self, other)

    def mirrored(self: PerThread, other: Operands) -> PerThread:
        return _compute(_enter(), function, other, self)

    def augmented(self: PerThread, other: Operands) -> PerThread:
        threads = _enter()
        return self._updated(threads, _compute(threads, function, self, other))

    return forward, mirrored, augmented


class PerThread:
    """A run-time scalar with a value for each thread that was active when it was computed. It never changes."""

    __array_ufunc__ = None  # so that a NumPy scalar on the left gives way

    def __init__(self, threads: Threads, column: Column, dtype: DataType) -> None:
        self._lanes = threads.lanes
        self._column = column
        self.dtype = dtype

    __add__, __radd__, __iadd__ = _operator(np.add)
    __sub__, __rsub__, __isub__ = _operator(np.subtract)
    __mul__, __rmul__, __imul__ = _operator(np.multiply)
    __truediv__, __rtruediv__, __itruediv__ = __floordiv__, __rfloordiv__, __ifloordiv__ = _operator(divide)
    __mod__, __rmod__, __imod__ = _operator(np.fmod)
    __and__, __rand__, __iand__ = _operator(np.bitwise_and)
    __or__, __ror__, __ior__ = _operator(np.bitwise_or)
    __xor__, __rxor__, __ixor__ = _operator(np.bitwise_xor)
    __lshift__, __rlshift__, __ilshift__ = _operator(np.left_shift)
    __rshift__, __rrshift__, __irshift__ = _operator(np.right_shift)
    __lt__, __le__ = _operator(np.less)[0], _operator(np.less_equal)[0]
    __gt__, __ge__ = _operator(np.greater)[0], _operator(np.greater_equal)[0]
    __eq__: Any = _operator(np.equal)[0]
    __ne__: Any = _operator(np.not_equal)[0]

    def __neg__(self) -> PerThread:
        return _compute(_enter(), np.multiply, self, -1)

    def __bool__(self) -> bool:
        raise TypeError("threads can disagree on this condition; use simt.where, simt.select or simt.range")

    def cast(self, dtype: DataType) -> PerThread:
        return _made(_enter(), self, dtype)

    def updated(self, value: Operands) -> PerThread:
        """`value` for the active threads, and as before for the others."""
        return self._updated(_enter(), value)

    def _updated(self, threads: Threads, value: Operands) -> PerThread:
        places, new = self._places(threads), _column(threads, value, self.dtype)
        for lanes in threads.lanes.enclosing():
            if lanes is self._lanes:
                break
            if lanes.iterations:
                threads.core.unsupported("carrying a value from one iteration of an independent loop to the next")
        values, tags = self._column.values.copy(), self._column.tags
        values[places] = new.values
        if tags is not None or new.tags is not None:
            tags = np.zeros(len(values), np.uint32) if tags is None else tags.copy()
            tags[places] = 0 if new.tags is None else new.tags
        result = PerThread(threads, Column(values, tags), self.dtype)
        result._lanes = self._lanes
        return result

    def _places(self, threads: Threads) -> Array:
        places = threads.lanes.within(self._lanes)
        if places is None:
            raise TypeError(
                "this value was computed in a branch or iteration that has ended; "
                "make a simt.variable before it, and change that with += or x = x.updated(...)"
            )
        return places


Operands = PerThread | Number
_Operator = Callable[[PerThread, Operands], PerThread]


def _made(threads: Threads, value: Operands, dtype: DataType) -> PerThread:
    threads.spend()
    return PerThread(threads, _column(threads, value, dtype), dtype)


def vf_call(function: Callable[..., None], thread_num: Int, *arguments: Any) -> None:
    """Run `function(*arguments)` in so many threads, on the vector pipe."""
    core, count = enter(), plain(thread_num, "a length")
    thread_rules.check_call(core, count)
    if _running.get() is not None:
        core.halt_invalid("a SIMT function cannot use vf_call")
    core.issue(V, _run, function, count, [materialized(each) for each in arguments])


def _run(core: Core, function: Callable[..., None], count: int, arguments: list[Any]) -> None:
    threads, site, before = Threads(core, count), core.site, sum(core.clocks.issued) + core.clocks.acquired
    _running.set(threads)
    try:
        function(*arguments)
    finally:
        _running.set(None)
    core.site = site
    if sum(core.clocks.issued) + core.clocks.acquired != before + threads.issued:
        core.invalid(thread_rules.FOREIGN_CALL, thread_rules.FOREIGN_FIX)
    thread_rules.check_ub(core)


def thread_idx() -> PerThread:
    threads = _enter()
    index = PerThread(threads, Column(threads.all.threads), int32)
    index._lanes = threads.all
    return index


def thread_num() -> Value:
    return Value(len(_enter().all), int32)


def variable(value: Operands, dtype: DataType) -> PerThread:
    return _made(_enter(), value, dtype)


def select(condition: Operands, if_true: Operands, if_false: Operands) -> PerThread:
    threads, dtype = _enter(), _type_of(if_true, if_false)
    chosen, one, other = _truth(threads, condition), _column(threads, if_true, dtype), _column(threads, if_false, dtype)
    tags = None
    if one.tags is not None or other.tags is not None:
        tags = np.where(chosen.values, *(np.uint32(0) if each.tags is None else each.tags for each in (one, other)))
    threads.spend()
    values = np.where(chosen.values, one.values, other.values)
    return PerThread(threads, Column(values, worst(tags, chosen.tags)), dtype)


def where(condition: Operands) -> AbstractContextManager[object]:
    """In the `with` block, only the threads for which the condition holds are active."""
    threads = _enter()
    return threads.narrowed(np.flatnonzero(threads.use(_truth(threads, condition), "a branch")))


def range(start: Operands, stop: Operands, step: Operands = 1, *, independent: bool = False) -> Iterator[PerThread]:
    """A loop that each thread leaves on its own. The index is an int64 if a bound has 64 bits, and else an int32.

    With `independent`, many iterations run side by side, which is far quicker. They may then share an element only
    through `add` and the atomics, and may carry no value; a loop that breaks this rule is `unsupported`.
    """
    threads, bounds = _enter(), (start, stop, step)
    wide = any(_type_of(each).size == 8 or (type(each) is int and each != int32.wrap(each)) for each in bounds)
    dtype = int64 if wide else int32
    first, last, stride = (threads.use(_whole(threads, each, "a loop bound"), "a loop bound") for each in bounds)
    indices = threads.loop(first, last, stride, independent)
    return (PerThread(threads, Column(index.astype(dtype.numpy, copy=False)), dtype) for index in indices)


def sync_threads() -> None:
    """A barrier of the block's threads."""
    _enter().barrier()


def _memory(threads: Threads, tensor: Memory) -> Operand:
    if isinstance(tensor, LocalTensor):
        threads.core.unsupported("a thread's access to UB")
    return tensor if isinstance(tensor, GlobalAddress) else in_gm(tensor)


def load(tensor: Memory, index: Operands) -> PerThread:
    threads = _enter()
    column = threads.gather(_memory(threads, tensor), _whole(threads, index, "an address"))
    return PerThread(threads, column, tensor.dtype)


def _scatter(kind: AccessKind, operation: str, tensor: Memory, index: Operands, value: Operands) -> None:
    threads = _enter(4)
    target = _memory(threads, tensor)
    data = _column(threads, value, target.dtype)
    threads.scatter(kind, target, _whole(threads, index, "an address"), data, operation)


def store(tensor: Memory, index: Operands, value: Operands) -> None:
    _scatter(WRITE, "", tensor, index, value)


def add(tensor: Memory, index: Operands, value: Operands) -> None:
    """`tensor[index] += value`, which is not atomic."""
    _scatter(WRITE, "add", tensor, index, value)


def atomic_add(tensor: Memory, index: Operands, value: Operands) -> None:
    _scatter(ATOMIC, "add", tensor, index, value)


def atomic_max(tensor: Memory, index: Operands, value: Operands) -> None:
    _scatter(ATOMIC, "max", tensor, index, value)


def atomic_min(tensor: Memory, index: Operands, value: Operands) -> None:
    _scatter(ATOMIC, "min", tensor, index, value)


def drop_cache() -> None:
    """Empty the core's data cache, so that later loads see what others have written."""
    _enter().core.thread_cache.drop_all()
