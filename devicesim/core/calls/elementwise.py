"""Element-wise calls."""

from collections.abc import Sequence

import numpy as np

from ...dtypes import float16, int16, int32
from ...isa.elementwise import ELEMENTWISE, Elementwise
from ...isa.enums import RoundMode
from ...isa.pipes import V
from ..core import Core
from ..events import Scalar
from ..operands import Operand, Region, viewed_as
from ..scalars import to_element
from ..state.junk import LITTER
from ..state.modes import WRAPPING_CASTS
from ..steps import Origin
from ..vector.casts import cast_operation, fused_cast_operation, wrapping_cast
from ..vector.elementwise import elementwise
from ..vector.operations import OPERATIONS
from ..vector.precision import UNIFORM, on_chip
from ..vector.repeats import Extent, Repeats, Strides, grid_of, lanes_of
from .masks import Form, Repeated, extent_of

_SPARE = Region("what AddDeqRelu leaves from 184 KiB of UB", 0, 8 << 10)
_SOURCES = Region("what AddDeqRelu leaves in its sources", 0, 1 << 20)
_DUPLICATE, _COPY = (OPERATIONS[ELEMENTWISE[name]] for name in ("duplicate", "copy"))


def unary(core: Core, operation: Elementwise, dst: Operand, src: Operand, form: Form) -> None:
    computed = UNIFORM.get(operation) or on_chip(core, operation)
    core.issue(V, elementwise, computed, dst, (src,), None, extent_of(core, form), core.modes.saturate)


def binary(core: Core, operation: Elementwise, dst: Operand, src0: Operand, src1: Operand, form: Form) -> None:
    extent = extent_of(core, form)
    if operation.bitwise and type(form) is int and core.architecture.logic_counts_halves:
        dst, src0, src1 = _as_halves(core, operation, form, (dst, src0, src1))
    computed = UNIFORM.get(operation) or on_chip(core, operation)
    core.issue(V, elementwise, computed, dst, (src0, src1), None, extent, core.modes.saturate)


def _as_halves(core: Core, operation: Elementwise, count: int, operands: Sequence[Operand]) -> Sequence[Operand]:
    dtype = operands[0].dtype
    if not dtype.integral or dtype.size == 2 or any(each.dtype is not dtype for each in operands):
        return operands
    elements = count * int16.size // dtype.size
    core.warn_invalid(
        f"{operation.name} on {dtype} counts 16-bit units on {core.chip.name}, so it computes {elements} elements",
        "the manual allows it" if dtype.size == 4 else "only the toolkit's debug build rejects it",
        "reinterpret the tensors as int16, and count those",
    )
    return [viewed_as(each, int16) for each in operands]


def binary_cast(core: Core, operation: Elementwise, dst: Operand, src0: Operand, src1: Operand, form: Form) -> None:
    extent = extent_of(core, form)
    fused = fused_cast_operation(OPERATIONS[operation], dst.dtype, _scale(core, dst, src0))
    core.issue(V, elementwise, fused, dst, (src0, src1), None, extent, core.modes.saturate)
    if operation.name == "add_deq_relu" and (spare := core.architecture.spare_ub_from) is not None:
        core.issue(V, _litter_of_add_deq_relu, dst, (src0, src1), extent, spare)
        core.flags.barrier(V)


def _litter_of_add_deq_relu(core: Core, dst: Operand, sources: Sequence[Operand], extent: Extent, spare: int) -> None:
    """It takes several instructions, which work in spare UB and in both sources, whatever their strides."""
    packed = extent if isinstance(extent, int) else extent._replace(strides=(Strides(1, 8), Strides(1, 4)))
    if not len(grid := grid_of(packed, int32.size).lane):
        return
    if spare + _SPARE.stop <= core.ub.size:
        length = min(len(grid) * int32.size, _SPARE.stop)
        core.ub.litter(V, Operand(core.ub.whole, spare, int32), length, _SPARE)
    for index, (source, dtype) in enumerate(zip(sources, (int32, int16), strict=True)):
        if source.address != dst.address:
            lanes, tags = lanes_of(packed, index, dtype.size, int32.size), core.junk.tag(_SOURCES, 0, 1)
            litter = np.full(len(grid), LITTER, dtype.numpy)
            core.ub.write(V, viewed_as(source, dtype), lanes, litter, np.full(len(grid), tags, np.uint32))


def with_scalar(core: Core, operation: Elementwise, dst: Operand, src: Operand, scalar: Scalar, form: Form) -> None:
    computed = UNIFORM.get(operation) or on_chip(core, operation)
    core.issue(V, elementwise, computed, dst, (src,), scalar, extent_of(core, form), core.modes.saturate)


def cast(core: Core, dst: Operand, src: Operand, mode: RoundMode, form: Form) -> None:
    operation = cast_operation(dst.dtype, src.dtype, mode, _scale(core, dst, src))
    if core.modes.control & WRAPPING_CASTS == WRAPPING_CASTS and dst.dtype.integral:
        operation = wrapping_cast(operation, dst.dtype, mode)
    core.issue(V, elementwise, operation, dst, (src,), None, extent_of(core, form), core.modes.saturate)


def duplicate(core: Core, dst: Operand, scalar: Scalar, form: Form) -> None:
    core.issue(V, elementwise, _DUPLICATE, dst, (), scalar, extent_of(core, form), False)


def copy_lanes(core: Core, dst: Operand, src: Operand, form: Form) -> None:
    """Alone among the vector calls, it takes a counter as the length of each repeat."""
    extent = extent_of(core, form)
    if isinstance(form, Repeated) and isinstance(extent, Repeats) and extent.total is not None:
        extent = Repeats(form.times, 0, form.strides, length=extent.total)
    core.issue(V, elementwise, _COPY, dst, (src,), None, extent, False)


def keep_subnormals(core: Core, keep: bool) -> None:
    """C++ says this around a call whose configuration asks for it."""
    core.modes.keeps_subnormals = keep


def set_deq_scale(core: Core, scale: Scalar) -> None:
    factor = float(to_element(scale.value, float16)[0])
    if isinstance(scale.mark, Origin):
        core.use(scale.mark, factor, "the dequantisation factor")
    core.modes.dequant_scale = factor


def _scale(core: Core, dst: Operand, src: Operand) -> float | None:
    """The factor of a conversion from int32 to float16; no other has one."""
    if src.dtype is not int32 or dst.dtype is not float16:
        return None
    if core.modes.dequant_scale is None:
        message = "a conversion from int32 to float16 multiplies by a factor that this kernel has not set"
        core.invalid(message, "call set_deq_scale first")
        return 1.0
    return core.modes.dequant_scale
