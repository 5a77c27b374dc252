"""Element-wise calls."""

from collections.abc import Sequence

from ...dtypes import float16, int16, int32, uint32
from ...findings import Kind, Severity
from ...isa.elementwise import ELEMENTWISE, Elementwise
from ...isa.enums import RoundMode
from ...isa.pipes import V
from ..core import Core
from ..events import Scalar
from ..operands import Operand, viewed_as
from ..scalars import to_element
from ..state.modes import WRAPPING_CASTS
from ..steps import Origin
from ..vector.casts import cast_operation, fused_cast_operation, wrapping_cast
from ..vector.elementwise import elementwise
from ..vector.operations import OPERATIONS
from ..vector.repeats import Repeats
from .masks import Form, Repeated, extent_of

_DUPLICATE, _COPY = (OPERATIONS[ELEMENTWISE[name]] for name in ("duplicate", "copy"))


def unary(core: Core, operation: Elementwise, dst: Operand, src: Operand, form: Form) -> None:
    core.issue(V, elementwise, OPERATIONS[operation], dst, (src,), None, extent_of(core, form), core.modes.saturate)


def binary(core: Core, operation: Elementwise, dst: Operand, src0: Operand, src1: Operand, form: Form) -> None:
    extent = extent_of(core, form)
    if operation.bitwise and type(form) is int and core.architecture.logic_counts_halves:
        dst, src0, src1 = _as_halves(core, operation, form, (dst, src0, src1))
    core.issue(V, elementwise, OPERATIONS[operation], dst, (src0, src1), None, extent, core.modes.saturate)


def _as_halves(core: Core, operation: Elementwise, count: int, operands: Sequence[Operand]) -> Sequence[Operand]:
    dtype = operands[0].dtype
    if dtype not in (int32, uint32) or any(each.dtype is not dtype for each in operands):
        return operands
    core.report(
        Kind.INVALID_INSTRUCTION,
        f"{operation.name} on {dtype} counts 16-bit units on {core.chip.name}, so it computes {count // 2} elements; "
        "that is only a warning, since the manual allows it",
        severity=Severity.WARNING,
        fix="reinterpret the tensors as int16, and give twice the number of elements",
    )
    return [viewed_as(each, int16) for each in operands]


def binary_cast(core: Core, operation: Elementwise, dst: Operand, src0: Operand, src1: Operand, form: Form) -> None:
    extent = extent_of(core, form)
    fused = fused_cast_operation(OPERATIONS[operation], dst.dtype, _scale(core, dst, src0))
    core.issue(V, elementwise, fused, dst, (src0, src1), None, extent, core.modes.saturate)


def with_scalar(core: Core, operation: Elementwise, dst: Operand, src: Operand, scalar: Scalar, form: Form) -> None:
    core.issue(V, elementwise, OPERATIONS[operation], dst, (src,), scalar, extent_of(core, form), core.modes.saturate)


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
