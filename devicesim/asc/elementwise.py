"""The element-wise vector calls. Each takes a count, or a mask, a repeat count and strides.

generated.py makes most of them, from the instruction table.
"""

from typing import Any, Protocol

from ..core.calls import elementwise as calls
from ..core.calls import recurring
from ..core.calls.masks import Form
from ..isa.elementwise import CONVERTED, ELEMENTWISE
from ..isa.enums import RoundMode
from ._enter import enter
from .masks import Mask, form_of, repeated
from .params import BinaryRepeatParams, CopyRepeatParams, UnaryRepeatParams
from .tensors import LocalTensor, local
from .values import Int, Number
from .values import scalar as as_scalar


class _Unary(Protocol):
    def __call__(self, dst: LocalTensor, src: LocalTensor, *form: Any, **named: Any) -> None: ...


class _Binary(Protocol):
    def __call__(self, dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, *form: Any, **named: Any) -> None: ...


class _WithScalar(Protocol):
    def __call__(self, dst: LocalTensor, src: LocalTensor, scalar: Number, *form: Any, **named: Any) -> None: ...


def given_name(name: str, call: Any) -> Any:
    call.__name__ = call.__qualname__ = name
    call.__code__ = call.__code__.replace(co_name=name, co_qualname=name)
    return call


def unary(name: str) -> _Unary:
    operation = ELEMENTWISE[name]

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
        form = form_of(count, mask, repeat_times, repeat_params, is_set_mask, UnaryRepeatParams)
        if not type(dst) is type(src) is LocalTensor:
            dst, src = local(dst), local(src)
        calls.unary(core, operation, dst, src, form)

    return given_name(name, call)  # type: ignore[no-any-return]


def binary(name: str) -> _Binary:
    operation = ELEMENTWISE[name]
    handler = calls.binary_cast if operation.arguments is CONVERTED else recurring.binary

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
        form = form_of(count, mask, repeat_times, repeat_params, is_set_mask, BinaryRepeatParams)
        if not type(dst) is type(src0) is type(src1) is LocalTensor:
            dst, src0, src1 = local(dst), local(src0), local(src1)
        handler(core, operation, dst, src0, src1, form)

    return given_name(name, call)  # type: ignore[no-any-return]


def with_scalar(name: str) -> _WithScalar:
    operation = ELEMENTWISE[name]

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
        form = form_of(count, mask, repeat_times, repeat_params, is_set_mask, UnaryRepeatParams)
        if not type(dst) is type(src) is LocalTensor:
            dst, src = local(dst), local(src)
        calls.with_scalar(core, operation, dst, src, as_scalar(scalar), form)

    return given_name(name, call)  # type: ignore[no-any-return]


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
    form = form_of(count, mask, repeat_times, repeat_params, is_set_mask, UnaryRepeatParams)
    calls.cast(core, local(dst), local(src), RoundMode(round_mode), form)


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
    form: Form
    if repeat_times is None or isinstance(repeat_times, bool):
        form = form_of(count, mask, repeat_times, None, is_set_mask, UnaryRepeatParams)
    else:
        form = repeated(count if mask is None else mask, repeat_times, strides, is_set_mask)
    calls.duplicate(core, local(dst), as_scalar(scalar), form)


def copy(
    dst: LocalTensor,
    src: LocalTensor,
    mask: Mask,
    repeat_time: Int,
    repeat_params: CopyRepeatParams,
    is_set_mask: bool = True,
) -> None:
    core = enter()
    form = repeated(mask, repeat_time, repeat_params.per_operand(), is_set_mask)
    calls.copy_lanes(core, local(dst), local(src), form)
