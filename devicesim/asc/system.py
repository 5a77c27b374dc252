"""What a block can ask about itself and its core, and the scalar unit's own instructions."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..chips import ARCH_910B
from ..core.operands import BLOCK
from ..core.state.modes import Modes
from ..core.vector.casts import RoundMode, convert
from ..dtypes import DataType, int8, int16, int32, int64, uint64
from ..findings import Kind
from ._enter import enter
from .values import Int, Number, Value, number, plain, scalar

# Compile-time properties. Each is its value on the 910B and on the 950.
DEFAULT_C0_SIZE = ONE_BLK_SIZE = (BLOCK, BLOCK)
TOTAL_L1_SIZE = (512 << 10, 512 << 10)
TOTAL_L0C_SIZE = (128 << 10, 256 << 10)


def property(prop: tuple[int, int]) -> Value:
    return number(prop[enter().chip.architecture != ARCH_910B], int32)


def get_block_idx() -> Value:
    return Value(enter().block.number, int32)


def get_block_num() -> Value:
    return Value(enter().kernel.block_dim, int32)


def get_task_ratio() -> Value:
    core = enter()
    return Value(1 if core.block.cube else core.kernel.kernel_type.cores.vector, int32)


get_sub_block_num = get_task_ratio


def get_sub_block_idx() -> Value:
    core = enter()
    return Value(0 if core.block.cube else core.block.number % core.kernel.kernel_type.cores.vector, int32)


def ascend_is_aic() -> Value:
    return Value(int(enter().block.cube), int8)


def ascend_is_aiv() -> Value:
    return Value(int(not enter().block.cube), int8)


def get_data_block_size_in_bytes() -> Value:
    return Value(BLOCK, int16)


def get_system_cycle() -> Value:
    """From the uncalibrated estimate, at the counter's rate: 50 MHz on the 910B and 1 GHz on the 950."""
    core = enter()
    rate = 50 if core.chip.architecture == ARCH_910B else 1000
    return Value((max(core.clocks.cycle) + core.calls) * rate // core.chip.mhz, int64)


def init_soc_state() -> None:
    enter().modes = Modes()


def trap() -> None:
    enter().halt(Kind.INVALID_INSTRUCTION, "the kernel called trap")


def _hint(*args: Any, **named: Any) -> None:
    """Prefetching and profiling change no result."""


icache_preload = data_cache_preload = metrics_prof_start = metrics_prof_stop = print_time_stamp = _hint


def scalar_cast(value_in: Number, dtype: DataType, round_mode: RoundMode) -> Value:
    value, mark = scalar(value_in)
    converted = convert(np.array([value], np.float32), dtype, RoundMode(round_mode))[0]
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
