"""Routines of the toolkit's library. On a device each is many instructions; here it is one, computed in float64."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...dtypes import Array
from ...isa.library import Routine
from ...isa.pipes import MTE3, V
from .. import scalars
from ..events import Scalar
from ..operands import BLOCK, REPEAT, Bursts, Lanes, Operand, count_of, lanes_at
from ..state.junk import Tags, spoil, worst
from ..steps import Atomic
from .elementwise import scalar_tags

if TYPE_CHECKING:
    from ..core import Core


def _gated(x: Array, gate: Array) -> Any:
    return x / (1 + np.exp(-gate))


def _gelu(x: Array) -> Any:
    return _gated(x, math.sqrt(8 / math.pi) * (x + 0.044715 * x**3))


def _lgamma(x: float) -> float:
    return math.inf if x <= 0 and x % 1 == 0 else math.lgamma(x)


_MATH: dict[str, Callable[..., Any]] = {
    **{
        name: getattr(np, name.lower())
        for name in "Tanh Sin Cos Tan Sinh Cosh Log2 Log10 Floor Ceil Trunc Sign Power Fmod".split()  # noqa: SIM905
    },
    **{f"A{name}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "Round": np.rint,
    "Frac": lambda x: x - np.trunc(x),
    "Erf": np.vectorize(math.erf, otypes=[float]),
    "Erfc": np.vectorize(math.erfc, otypes=[float]),
    "Lgamma": np.vectorize(_lgamma, otypes=[float]),
    "Sigmoid": lambda x: _gated(np.ones_like(x), x),
    "Silu": lambda x: _gated(x, x),
    "Swish": lambda x, beta: _gated(x, beta * x),
    "Gelu": _gelu,
    "FasterGelu": lambda x: _gated(x, 1.702 * x),
    "Xor": lambda a, b: a.astype(np.int64) ^ b.astype(np.int64),
    "ClampMax": np.minimum,
    "ClampMin": np.maximum,
}
_REDUCTIONS: dict[str, Callable[..., Any]] = {
    f"Reduce{name}": getattr(np, name.lower()) for name in ("Sum", "Mean", "Max", "Min", "Prod", "Any", "All")
}


class Matrix(NamedTuple):
    rows: int
    columns: int
    pitch: int  # elements from the start of one row to that of the next

    def lanes(self, operand: Operand) -> Lanes:
        offsets = np.arange(self.rows)[:, None] * self.pitch + np.arange(self.columns)
        return lanes_at(offsets.ravel(), operand.dtype.size)


def _start(core: "Core", operand: Operand, count: int) -> None:
    core.clocks.start(V, -(-count * operand.dtype.size // REPEAT))


def _write(core: "Core", dst: Operand, lanes: Lanes, values: Array, tags: Tags, alignment: int = BLOCK) -> None:
    core.ub.write(
        V, dst, lanes, values.astype(dst.dtype.numpy).ravel(), spoil(tags if tags is None else tags.ravel()), alignment
    )


def _read(core: "Core", src: Operand, matrix: Matrix) -> tuple[Array, Array]:
    values, tags = core.ub.read(V, src, matrix.lanes(src))
    tags = np.zeros(len(values), np.uint32) if tags is None else tags
    return values.astype(np.float64).reshape(matrix[:2]), tags.reshape(matrix[:2])


def _constant(core: "Core", scalar: Scalar, defined: Tags = None) -> tuple[Array, Tags]:
    tags = scalar_tags(core, scalar)
    return np.array([scalar.value], np.float64), defined if tags is None else tags


def broadcast(core: "Core", dst: Operand, src: Operand, wide: Sequence[int], narrow: Sequence[int]) -> None:
    _start(core, dst, math.prod(wide))
    values, tags = core.ub.read(V, src, math.prod(narrow))

    def spread(array: Array) -> Array:
        return np.broadcast_to(array.reshape(narrow), wide).flatten()

    core.ub.write(V, dst, math.prod(wide), spread(values), None if tags is None else spread(tags))


def progression(core: "Core", dst: Operand, first: Scalar, step: Scalar, count: int) -> None:
    _start(core, dst, count)
    start, stride = (int(each.value) if dst.dtype.integral else float(each.value) for each in (first, step))
    tags = worst(scalar_tags(core, first), scalar_tags(core, step))
    _write(core, dst, count, start + stride * np.arange(count), None if tags is None else tags.repeat(count))


def elementwise(core: "Core", routine: Routine, dst: Operand, sources: Sequence[Operand | Scalar], count: int) -> None:
    _start(core, dst, count)
    read = [core.ub.read(V, each, count) if isinstance(each, Operand) else _constant(core, each) for each in sources]
    result = _MATH[routine.cpp](*(values.astype(np.float64) for values, _ in read))
    tags = functools.reduce(worst, (tags for _, tags in read))
    _write(core, dst, count, result, None if tags is None else np.broadcast_to(tags, count))


def reduce(core: "Core", routine: Routine, dst: Operand, src: Operand, matrix: Matrix, axis: int) -> None:
    _start(core, src, matrix.rows * matrix.columns)
    values, tags = _read(core, src, matrix)
    result = _REDUCTIONS[routine.cpp](values, axis)
    # The library gathers the results of rows with an instruction that needs no alignment.
    _write(core, dst, len(result), result, tags.max(axis), dst.dtype.size if axis else BLOCK)


def cumulative_sum(core: "Core", dst: Operand, src: Operand, matrix: Matrix, axis: int, last: Operand | None) -> None:
    _start(core, src, matrix.rows * matrix.columns)
    values, tags = _read(core, src, matrix)
    values, tags = values.cumsum(axis), np.maximum.accumulate(tags, axis)
    _write(core, dst, matrix.lanes(dst), values, tags)
    if last:
        _write(core, last, matrix.columns, values[-1], tags[-1])


def softmax(core: "Core", dst: Operand, src: Operand, matrix: Matrix, statistics: Sequence[Operand]) -> None:
    """`statistics` is empty, or takes each row's sum and maximum, repeated to fill a block."""
    _start(core, src, matrix.rows * matrix.columns)
    values, tags = _read(core, src, matrix)
    highest, tags = values.max(1, keepdims=True), tags.max(1, keepdims=True)
    powers = np.exp(values - highest)
    total = powers.sum(1, keepdims=True)
    _write(core, dst, matrix.lanes(dst), powers / total, tags.repeat(matrix.columns))
    for operand, column in zip(statistics, (total, highest), strict=False):
        _write_blocks(core, operand, column, tags)


def softmax_grad(core: "Core", dst: Operand, grad: Operand, src: Operand, matrix: Matrix, only_sums: bool) -> None:
    _start(core, src, matrix.rows * matrix.columns)
    (slopes, slope_tags), (values, tags) = _read(core, grad, matrix), _read(core, src, matrix)
    sums, tags = (slopes * values).sum(1, keepdims=True), np.maximum(slope_tags, tags).max(1)
    if only_sums:
        _write_blocks(core, dst, sums, tags)
    else:
        _write(core, dst, matrix.lanes(dst), (slopes - sums) * values, tags.repeat(matrix.columns))


def _write_blocks(core: "Core", dst: Operand, column: Array, tags: Array) -> None:
    width = BLOCK // dst.dtype.size
    _write(core, dst, column.size * width, column.repeat(width), tags.repeat(width))


def select_by_bytes(
    core: "Core", dst: Operand, sources: Sequence[Operand | Scalar], mask: Operand, matrix: Matrix
) -> None:
    """The first source where the mask is 0, and elsewhere the second. Only the mask has the matrix's pitch."""
    count = count_of(matrix.lanes(mask))
    _start(core, dst, count)
    chosen, tags = (each.ravel() for each in _read(core, mask, matrix))
    one, other = list[tuple[Any, Any]](
        _read(core, each, Matrix(1, count, 0))
        if isinstance(each, Operand)
        else _constant(core, each, np.zeros(1, np.uint32))
        for each in sources
    )
    values, taken = (np.where(chosen == 0, a, b) for a, b in zip(one, other, strict=True))
    _write(core, dst, count, values, np.maximum(tags, taken))


def fill(core: "Core", dst: Operand, count: int, value: Scalar, atomic: Atomic | None) -> None:
    core.clocks.start(MTE3, -(-count * dst.dtype.size // core.chip.gm_bytes_per_cycle))
    # Only one element past the end is needed to report an overrun, however large the count.
    count = min(count, max(0, dst.region.stop - dst.address) // dst.dtype.size + 1)
    data = np.repeat(scalars.to_element(value.value, dst.dtype), count).view(np.uint8).reshape(1, -1)
    tags = scalar_tags(core, value)
    core.gm.write(MTE3, dst, Bursts(1, data.size), data, None if tags is None else np.resize(tags, data.shape), atomic)
