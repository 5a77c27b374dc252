"""Sorting. A record has 8 bytes: a score and its index. Higher scores come first."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..core.calls.library import sorting
from ..dtypes import DataType, float32, uint16, uint32
from ..isa.scratch import sort_records
from ._enter import enter
from .tensors import LocalTensor, local
from .values import Int, Value, number, plain

_LISTS = 4


@dataclass
class MrgSortSrcList:
    dtype: DataType
    src1: LocalTensor
    src2: LocalTensor
    src3: LocalTensor | None = None
    src4: LocalTensor | None = None


@dataclass
class MrgSort4Info:
    element_lengths: Sequence[Int]
    if_exhausted_suspension: bool = False
    valid_bit: Int = 15
    repeat_times: Int = 1


def sort32(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, repeat_time: Int) -> None:
    sorting.sort32(enter(), local(dst), local(src0), local(src1), plain(repeat_time, "a length"))


def sort(
    dst: LocalTensor,
    concat: LocalTensor,
    index: LocalTensor,
    tmp: LocalTensor,
    repeat_time: Int,
    is_full_sort: bool = False,
) -> None:
    core, operands = enter(), (local(dst), local(concat), local(index))
    if is_full_sort:
        sorting.sort_all(core, *operands, local(tmp), plain(repeat_time, "a length"))
    else:
        sorting.sort32(core, *operands, plain(repeat_time, "a length"))


def _info(
    element_count_list: Sequence[Int],
    sorted_num: list[Int],
    valid_bit: Int,
    repeat_time: Int,
    is_exhausted_suspension: bool = False,
) -> tuple[MrgSort4Info, list[Int] | None]:
    info = MrgSort4Info(element_count_list, is_exhausted_suspension, valid_bit, repeat_time)
    return info, sorted_num if is_exhausted_suspension else None


def mrg_sort(dst: LocalTensor, sort_list: MrgSortSrcList, *form: Any, **named: Any) -> None:
    """After the lists comes `params`, or `element_count_list, sorted_num, valid_bit, repeat_time` and a flag."""
    core, params = enter(), form[0] if len(form) == 1 and not named else named.get("params")
    info, taken = (params, None) if isinstance(params, MrgSort4Info) else _info(*form, **named)
    valid = plain(info.valid_bit, "an argument of this call")
    lists = [
        local(each) for each in (sort_list.src1, sort_list.src2, sort_list.src3, sort_list.src4)[: valid.bit_count()]
    ]
    if len(info.element_lengths) < len(lists):
        raise TypeError(f"mrg_sort is given {len(info.element_lengths)} lengths for {len(lists)} lists")
    lengths = [plain(each, "a length") for each in info.element_lengths[: len(lists)]]
    repeats = plain(info.repeat_times, "a length")
    sorting.merge(core, local(dst), lists, lengths, valid, bool(info.if_exhausted_suspension), repeats)
    if taken is not None:
        taken[:] = (number(sorting.merged(core, which), uint32) for which in range(_LISTS))


def get_mrg_sort_result() -> tuple[Value, ...]:
    """How many records the last merge took from each list."""
    core = enter()
    return tuple([number(sorting.merged(core, which), uint16) for which in range(_LISTS)])


def get_sort_len(elem_count: Int) -> Value:
    """How many float32 hold so many records. pyasc has it for no other type."""
    return number(elem_count, uint32) * (sort_records(1).least // float32.size)


def get_sort_offset(elem_offset: Int) -> Value:
    return get_sort_len(elem_offset)
