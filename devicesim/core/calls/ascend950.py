"""The 950's further vector calls. Their scalar may come first, and may be the first element of a tensor."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...dtypes import DataType, float16
from ...isa.element_types import VECTOR_TYPES
from ...isa.elementwise import ELEMENTWISE, OWN, Elementwise
from ...isa.enums import CMPMODE, RoundMode, SelMode
from ...isa.pipes import V
from ..core import Core
from ..events import Scalar
from ..operands import Operand
from ..vector import pairs, selection
from ..vector.casts import convert
from ..vector.elementwise import elementwise
from ..vector.operations import OPERATIONS, Operation
from ..vector.precision import on_chip
from .masks import Form, extent_of

_NARROWED_PRODUCT = Operation(
    "muls_cast",
    "MulsCast",
    OWN,
    VECTOR_TYPES["muls_cast"],
    compute=lambda values, factor: convert(values * factor, float16, RoundMode.CAST_ROUND),
)


class _FirstOf(NamedTuple):
    tensor: Operand


def _element(scalar: Operand | Scalar) -> _FirstOf | Scalar:
    return _FirstOf(scalar) if isinstance(scalar, Operand) else scalar


def _with_elements(core: Core, instruction: Callable[..., None], *operands: Any) -> None:
    """The vector unit reads such a scalar itself, when its turn comes."""

    def read(tensor: Operand) -> Scalar:
        core.clocks.start(V, 1)
        values, tags = core.ub.read(V, tensor, 1, tensor.dtype.size)
        return Scalar(values[0], None if tags is None else core.junk.origin(tags))

    instruction(core, *(read(each.tensor) if type(each) is _FirstOf else each for each in operands))


def _issue_elementwise(
    core: Core, operation: Operation, dst: Operand, src: Operand | None, scalar: Operand | Scalar, form: Form
) -> None:
    sources, extent = (src,) if src else (), extent_of(core, form)
    core.issue(V, _with_elements, elementwise, operation, dst, sources, _element(scalar), extent, core.modes.saturate)


@functools.lru_cache(maxsize=64)
def _with_scalar_first(operation: Operation) -> Operation:
    return replace(operation, compute=lambda values, scalar: operation.compute(scalar, values))


def with_any_scalar(
    core: Core, operation: Elementwise, dst: Operand, src: Operand, scalar: Operand | Scalar, first: bool, form: Form
) -> None:
    computed = on_chip(core, operation)
    chosen = _with_scalar_first(computed) if first else computed
    _issue_elementwise(core, chosen, dst, src, scalar, form)


def multiply_and_narrow(core: Core, dst: Operand, src: Operand, scalar: Operand | Scalar, form: Form) -> None:
    _issue_elementwise(core, _NARROWED_PRODUCT, dst, src, scalar, form)


def duplicate_element(core: Core, dst: Operand, scalar: Operand, form: Form) -> None:
    operation, extent = OPERATIONS[ELEMENTWISE["duplicate"]], extent_of(core, form)
    core.issue(V, _with_elements, elementwise, operation, dst, (), _FirstOf(scalar), extent, False)


def compare_any_scalar(
    core: Core, dst: Operand, src: Operand, scalar: Operand | Scalar, mode: CMPMODE, form: Form
) -> None:
    core.issue(V, _with_elements, selection.compare, dst, src, _element(scalar), mode, extent_of(core, form))


def select_any_scalar(
    core: Core,
    dst: Operand,
    bits: Operand,
    src: Operand,
    scalar: Operand | Scalar,
    first: bool,
    mode: SelMode,
    form: Form,
) -> None:
    if mode is not SelMode.VSEL_TENSOR_SCALAR_MODE:
        core.invalid(f"select takes a scalar only in VSEL_TENSOR_SCALAR_MODE, and is given one in {mode.name}")
    sources = (_element(scalar), src) if first else (src, _element(scalar))
    core.issue(V, _with_elements, selection.select, dst, bits, *sources, extent_of(core, form), False)


@functools.cache
def _truncation(dtype: DataType, mode: RoundMode) -> Operation:
    types = VECTOR_TYPES["truncate"]
    return Operation("truncate", "Truncate", OWN, types, compute=lambda x: np.copysign(convert(x, dtype, mode), x))


def truncate(core: Core, dst: Operand, src: Operand, mode: RoundMode, form: Form) -> None:
    """Rounds to whole numbers, and keeps the type."""
    if mode in (RoundMode.CAST_NONE, RoundMode.CAST_ODD):
        core.invalid(f"truncate has no mode {mode.name}")
    core.issue(V, elementwise, _truncation(dst.dtype, mode), dst, (src,), None, extent_of(core, form), False)


def multiply_long(core: Core, dst0: Operand, dst1: Operand, src0: Operand, src1: Operand, count: int) -> None:
    core.issue(V, pairs.multiply_long, (dst0, dst1), (src0, src1), count)


def interleave(core: Core, dst0: Operand, dst1: Operand, src0: Operand, src1: Operand, count: int) -> None:
    core.issue(V, pairs.weave, (dst0, dst1), (src0, src1), count, False)


def deinterleave(core: Core, dst0: Operand, dst1: Operand, src0: Operand, src1: Operand | None, count: int) -> None:
    """`count` is that of each source."""
    core.issue(V, pairs.weave, (dst0, dst1), (src0, src1) if src1 else (src0,), count, True)
