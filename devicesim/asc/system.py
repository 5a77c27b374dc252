"""What a block can ask about itself and its core, and the scalar unit's own instructions."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..core.calls import system
from ..core.operands import BLOCK
from ..dtypes import DataType, int8, int16, int32, int64, uint64
from ..findings import Kind
from ..isa.architectures import ARCH_910B, ARCH_950, ARCHITECTURES
from ..isa.enums import RoundMode
from ._enter import enter
from .values import Int, Number, Value, number, plain, scalar

# Compile-time properties, by architecture.
DEFAULT_C0_SIZE = ONE_BLK_SIZE = dict.fromkeys(ARCHITECTURES, BLOCK)
TOTAL_L1_SIZE = dict.fromkeys(ARCHITECTURES, 512 << 10)
TOTAL_L0C_SIZE = {ARCH_910B: 128 << 10, ARCH_950: 256 << 10}


def property(prop: Mapping[int, int]) -> Value:
    return number(prop[enter().chip.architecture], int32)


def get_block_idx() -> Value:
    return Value(system.block_index(enter()), int32)


def get_block_num() -> Value:
    return Value(system.block_count(enter()), int32)


def get_task_ratio() -> Value:
    return Value(system.sub_block_count(enter()), int32)


get_sub_block_num = get_task_ratio


def get_sub_block_idx() -> Value:
    return Value(system.sub_block_index(enter()), int32)


def ascend_is_aic() -> Value:
    return Value(int(enter().block.cube), int8)


def ascend_is_aiv() -> Value:
    return Value(int(not enter().block.cube), int8)


def get_data_block_size_in_bytes() -> Value:
    return Value(BLOCK, int16)


def get_system_cycle() -> Value:
    return Value(system.system_cycle(enter()), int64)


def init_soc_state() -> None:
    system.init_soc_state(enter())


def trap() -> None:
    system.trap(enter())


def _hint(*args: Any, **named: Any) -> None:
    """Prefetching and profiling change no result."""


icache_preload = data_cache_preload = metrics_prof_start = metrics_prof_stop = print_time_stamp = _hint


def get_icache_preload_status() -> Value:
    """No preload is ever under way."""
    return Value(0, int64)


def scalar_cast(value_in: Number, dtype: DataType, round_mode: RoundMode) -> Value:
    converted, mark, _ = system.scalar_cast(enter(), scalar(value_in), dtype, RoundMode(round_mode))
    return Value(int(converted) if dtype.integral else float(converted), dtype, mark)


def _bits(value: Int) -> tuple[str, Any]:
    return f"{uint64.wrap(int(value)):064b}", scalar(value).mark


def scalar_get_count_of_value(value_in: Int, count_value: Int) -> Value:
    bits, mark = _bits(value_in)
    return Value(bits.count(str(int(count_value))), int64, mark)


def scalar_get_sff_value(value_in: Int, count_value: Int) -> Value:
    """The lowest bit that equals `count_value`, or -1."""
    bits, mark = _bits(value_in)
    return Value(bits[::-1].find(str(int(count_value))), int64, mark)


def scalar_count_leading_zero(value_in: Int) -> Value:
    bits, mark = _bits(value_in)
    return Value(len(bits) - len(bits.lstrip("0")), int64, mark)


def count_bits_cnt_same_as_sign_bit(value_in: Int) -> Value:
    """How many bits after the sign bit equal it; -1 if all do."""
    bits, mark = _bits(value_in)
    rest = bits.lstrip(bits[0])
    return Value(len(bits) - len(rest) - 1 if rest else -1, int64, mark)


class Array:
    """A small array on the scalar unit's stack."""

    def __init__(self, dtype: DataType, values: Sequence[Number]) -> None:
        self.dtype = dtype
        self._values = [number(value, dtype) for value in values]

    def __len__(self) -> int:
        return len(self._values)

    def __iter__(self) -> Iterator[Value]:
        return iter(self._values)

    def __getitem__(self, index: Int) -> Value:
        return self._values[self._checked(index)]

    def __setitem__(self, index: Int, value: Number) -> None:
        self._values[self._checked(index)] = number(value, self.dtype)

    def _checked(self, index: Int) -> int:
        core = enter(3)
        at = plain(index, "an address")
        if not 0 <= at < len(self._values):
            core.halt(Kind.OUT_OF_BOUNDS, f"index {at} of an array of {len(self._values)}")
        return at


def array(dtype: DataType, length_or_values: int | Sequence[Number], /, fill_value: Number | None = None) -> Array:
    if isinstance(length_or_values, int):
        return Array(dtype, [0 if fill_value is None else fill_value] * length_or_values)
    return Array(dtype, length_or_values)
