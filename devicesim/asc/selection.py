"""compare, compare_scalar and select."""

from typing import Any

from ..core.calls import selection
from ..core.calls.masks import Form
from ..isa.enums import CMPMODE, SelMode
from ._enter import enter
from .masks import Mask, form_of, repeated
from .params import BinaryRepeatParams, UnaryRepeatParams
from .tensors import LocalTensor, local
from .values import Int, Number, scalar


def _bound(names: str, args: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
    """Arguments by name, for a call whose forms differ in their first parameters."""
    order = names.split()
    if len(args) > len(order) or not set(named) <= {*order[len(args) :], "count", "mask"}:
        raise TypeError(f"this form takes the arguments {', '.join(order)}")
    return (
        dict.fromkeys([*order, "count", "mask"]) | {"is_set_mask": True} | dict(zip(order, args, strict=False)) | named
    )


def compare(*args: Any, **named: Any) -> None:
    """`compare(dst, src0, src1, cmp_mode, ...)`; without `dst`, one repeat goes to the compare register."""
    core = enter()
    if "dst" in named or sum(isinstance(each, LocalTensor) for each in (*args, *named.values())) == 3:
        call = _bound("dst src0 src1 cmp_mode count repeat_times repeat_params is_set_mask", args, named)
        target, times = local(call["dst"]), call["repeat_times"]
    else:
        call = _bound("src0 src1 cmp_mode mask repeat_params is_set_mask", args, named)
        target, times = None, 1
    form = form_of(call["count"], call["mask"], times, call["repeat_params"], call["is_set_mask"], BinaryRepeatParams)
    selection.compare(core, target, local(call["src0"]), local(call["src1"]), CMPMODE(call["cmp_mode"]), form)


def compare_scalar(
    dst: LocalTensor,
    src0: LocalTensor,
    src1_scalar: Number,
    cmp_mode: CMPMODE,
    count: Mask | None = None,
    repeat_times: Int | None = None,
    repeat_params: UnaryRepeatParams | None = None,
    is_set_mask: bool = True,
    *,
    mask: Mask | None = None,
) -> None:
    core = enter()
    form = form_of(count, mask, repeat_times, repeat_params, is_set_mask, UnaryRepeatParams)
    selection.compare(core, local(dst), local(src0), scalar(src1_scalar), CMPMODE(cmp_mode), form)


def select(*args: Any, **named: Any) -> None:
    """`select(dst, sel_mask, src0, src1, sel_mode, ...)` takes src0 where the bit is set, and src1 elsewhere.

    The two forms without a mask argument use the compare register, for the bits or for the scalar src1.
    """
    core = enter()
    values = (*args, *named.values())
    form: Form
    given_mode = any(isinstance(each, SelMode) for each in values)
    if "count" in named or "mask" in named or (len(args) > 4 and isinstance(args[4], SelMode)):
        call = _bound("dst sel_mask src0 src1 sel_mode count repeat_times repeat_params is_set_mask", args, named)
        params: BinaryRepeatParams = call["repeat_params"]
        sets_mask = call["is_set_mask"] or core.architecture.masks_through_register  # the 910B's does in any case
        form = form_of(call["count"], call["mask"], call["repeat_times"], params, sets_mask, BinaryRepeatParams)
    else:
        names = (
            "dst src0 src1 repeat_times repeat_params sel_mode"
            if given_mode
            else "dst sel_mask src0 repeat_times repeat_params"
        )
        call = _bound(names, args, named)
        form = repeated(None, call["repeat_times"], call["repeat_params"].per_operand(), False)
    mode, other = call.get("sel_mode", SelMode.VSEL_TENSOR_SCALAR_MODE), call.get("src1")
    if other is not None and not isinstance(other, LocalTensor):
        other = scalar(other)
    chooser = local(call["sel_mask"]) if "sel_mask" in call else None
    selection.select(core, local(call["dst"]), chooser, local(call["src0"]), other, mode, form)


def get_cmp_mask(dst: LocalTensor) -> None:
    selection.get_cmp_mask(enter(), local(dst))


def set_cmp_mask(src: LocalTensor) -> None:
    selection.set_cmp_mask(enter(), local(src))
