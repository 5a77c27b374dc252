"""The element-wise vector calls. Each takes a count, or a mask, a repeat count and strides."""

from typing import Any, Protocol

from ..core.core import Core
from ..core.state.clocks import V
from ..core.steps import Origin
from ..core.vector.casts import RoundMode, cast_operation, fused_cast_operation
from ..core.vector.elementwise import Scalar, elementwise
from ..core.vector.operations import OPERATIONS, Operation
from ..core.vector.repeats import Extent
from ..dtypes import float16, int32
from ._enter import enter
from .masks import Mask, extent_of, repeated
from .params import BinaryRepeatParams, CopyRepeatParams, UnaryRepeatParams
from .tensors import LocalTensor, local
from .values import Int, Number, number
from .values import scalar as as_scalar


class _Unary(Protocol):
    def __call__(self, dst: LocalTensor, src: LocalTensor, *form: Any, **named: Any) -> None: ...


class _Binary(Protocol):
    def __call__(self, dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, *form: Any, **named: Any) -> None: ...


class _WithScalar(Protocol):
    def __call__(self, dst: LocalTensor, src: LocalTensor, scalar: Number, *form: Any, **named: Any) -> None: ...


def _issue(
    core: Core, operation: Operation, dst: Any, sources: tuple[Any, ...], scalar: Scalar | None, extent: Extent
) -> None:
    for operand in (dst, *sources):
        if type(operand) is not LocalTensor:
            local(operand)
    core.issue(V, elementwise, operation, dst, sources, scalar, extent, core.modes.saturate)


def _scale(core: Core, dst: LocalTensor, src: LocalTensor) -> float | None:
    """The factor of a conversion from int32 to float16; no other has one."""
    if src.dtype is not int32 or dst.dtype is not float16:
        return None
    if core.modes.dequant_scale is None:
        message = "a conversion from int32 to float16 multiplies by a factor that this kernel has not set"
        core.invalid(message, "call set_deq_scale first")
        return 1.0
    return core.modes.dequant_scale


def _named(name: str, call: Any) -> Any:
    call.__name__ = call.__qualname__ = name
    call.__code__ = call.__code__.replace(co_name=name, co_qualname=name)
    return call


def _unary(name: str) -> _Unary:
    operation = OPERATIONS[name]

    def call(
        dst: LocalTensor,
        src: LocalTensor,
        count: Mask | None = None,
        repeat_times: Int | None = None,
        repeat_params: UnaryRepeatParams | None = None,
        is_set_mask: bool = True,
        *,
        mask: Mask | None = None,
    ) -> None:
        core = enter()
        extent = extent_of(core, count, mask, repeat_times, repeat_params, is_set_mask, UnaryRepeatParams)
        _issue(core, operation, dst, (src,), None, extent)

    return _named(name, call)  # type: ignore[no-any-return]


def _binary(name: str) -> _Binary:
    fixed = OPERATIONS.get(name)

    def call(
        dst: LocalTensor,
        src0: LocalTensor,
        src1: LocalTensor,
        count: Mask | None = None,
        repeat_times: Int | None = None,
        repeat_params: BinaryRepeatParams | None = None,
        is_set_mask: bool = True,
        *,
        mask: Mask | None = None,
    ) -> None:
        core = enter()
        extent = extent_of(core, count, mask, repeat_times, repeat_params, is_set_mask, BinaryRepeatParams)
        operation = fixed or fused_cast_operation(name, dst.dtype, _scale(core, dst, src0))
        _issue(core, operation, dst, (src0, src1), None, extent)

    return _named(name, call)  # type: ignore[no-any-return]


def _with_scalar(name: str) -> _WithScalar:
    operation = OPERATIONS[name]

    def call(
        dst: LocalTensor,
        src: LocalTensor,
        scalar: Number,
        count: Mask | None = None,
        repeat_times: Int | None = None,
        repeat_params: UnaryRepeatParams | None = None,
        is_set_mask: bool = True,
        *,
        mask: Mask | None = None,
    ) -> None:
        core = enter()
        extent = extent_of(core, count, mask, repeat_times, repeat_params, is_set_mask, UnaryRepeatParams)
        _issue(core, operation, dst, (src,), as_scalar(scalar), extent)

    return _named(name, call)  # type: ignore[no-any-return]


abs, exp, ln, sqrt, rsqrt, reciprocal = map(_unary, ("abs", "exp", "ln", "sqrt", "rsqrt", "reciprocal"))
relu, bitwise_not = map(_unary, ("relu", "bitwise_not"))
add, sub, mul, div, max, min = map(_binary, ("add", "sub", "mul", "div", "max", "min"))
add_relu, sub_relu, bitwise_and, bitwise_or = map(_binary, ("add_relu", "sub_relu", "bitwise_and", "bitwise_or"))
mul_add_dst, fused_mul_add, fused_mul_add_relu = map(_binary, ("mul_add_dst", "fused_mul_add", "fused_mul_add_relu"))
add_relu_cast, sub_relu_cast, mul_cast = map(_binary, ("add_relu_cast", "sub_relu_cast", "mul_cast"))
add_deq_relu = _binary("add_deq_relu")
adds, muls, maxs, mins, axpy = map(_with_scalar, ("adds", "muls", "maxs", "mins", "axpy"))
leaky_relu, shift_left, shift_right = map(_with_scalar, ("leaky_relu", "shift_left", "shift_right"))


def cast(
    dst: LocalTensor,
    src: LocalTensor,
    round_mode: RoundMode,
    count: Mask | None = None,
    repeat_times: Int | None = None,
    repeat_params: UnaryRepeatParams | None = None,
    is_set_mask: bool = True,
    *,
    mask: Mask | None = None,
) -> None:
    core = enter()
    operation = cast_operation(dst.dtype, src.dtype, RoundMode(round_mode), _scale(core, dst, src))
    extent = extent_of(core, count, mask, repeat_times, repeat_params, is_set_mask, UnaryRepeatParams)
    _issue(core, operation, dst, (src,), None, extent)


def set_deq_scale(scale: Any = None, *others: Any, **named: Any) -> None:
    """The factor of conversions from int32 to float16. It is a float16 itself."""
    core = enter()
    if others or named:
        core.unsupported("set_deq_scale with an offset or a tensor, which is for cast_deq,")
    factor = number(scale, float16)
    if isinstance(factor.mark, Origin):
        core.use(factor.mark, factor.value, "the dequantisation factor")
    core.modes.dequant_scale = factor.value


def duplicate(
    dst: LocalTensor,
    scalar: Number,
    count: Mask | None = None,
    repeat_times: Int | None = None,
    dst_block_stride: Int = 1,
    dst_repeat_stride: Int = 8,
    is_set_mask: bool = True,
    *,
    mask: Mask | None = None,
) -> None:
    core, strides = enter(), [(dst_block_stride, dst_repeat_stride)]
    extent: Extent
    if repeat_times is None or isinstance(repeat_times, bool):
        extent = extent_of(core, count, mask, repeat_times, None, is_set_mask, UnaryRepeatParams)
    else:
        extent = repeated(core, count if mask is None else mask, repeat_times, strides, is_set_mask)
    core.issue(V, elementwise, OPERATIONS["duplicate"], local(dst), (), as_scalar(scalar), extent, False)


def copy(
    dst: LocalTensor,
    src: LocalTensor,
    mask: Mask,
    repeat_time: Int,
    repeat_params: CopyRepeatParams,
    is_set_mask: bool = True,
) -> None:
    core = enter()
    extent = repeated(core, mask, repeat_time, repeat_params.per_operand(), is_set_mask)
    core.issue(V, elementwise, OPERATIONS["copy"], local(dst), (local(src),), None, extent, False)
