"""Compare, which makes one bit per lane, and select, which reads such bits."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ...dtypes import Array, DataType
from ...isa.element_types import VECTOR_TYPES
from ...isa.elementwise import OWN
from ...isa.enums import CMPMODE, SelMode
from ...isa.pipes import V
from ..events import Scalar
from ..operands import BLOCK, REPEAT, Operand, Region, align_up, bytes_at
from ..state.junk import ALL_BITS, Tags, spoil, worst
from ..state.local_memory import READ
from ..state.modes import FULL_MASK
from .elementwise import (
    check_extent,
    check_form,
    check_lanes,
    check_overlap,
    check_same_type,
    check_target_stride,
    check_types,
    scalar_operand,
)
from .operations import Operation
from .repeats import Extent, Grid, Repeats, grid_of, lanes_of

if TYPE_CHECKING:
    from ..core import Core

REGISTER_BYTES = 16


_COMPARISONS: tuple[Callable[[Array, Array], Any], ...] = (
    np.less, np.greater, np.equal, np.less_equal, np.greater_equal, np.not_equal
)  # fmt: skip
_SELECT = Operation("select", "Select", OWN, VECTOR_TYPES["select"], compute=np.where)
_SPARE = Region("what Select leaves at 184 KiB of UB", 0, REPEAT)
_MASKED_OFF = Region("the bits that compare leaves for masked-off lanes", 0, REPEAT)


def _operand(core: "Core", source: Operand | Scalar, like: Operand, index: int, extent: Extent) -> tuple[Array, Tags]:
    if isinstance(source, Scalar):
        return scalar_operand(core, source, like.dtype)
    check_same_type(core, "the instruction", (like, source))
    return core.ub.read(V, source, lanes_of(extent, index, like.dtype.size, like.dtype.size))


def _start(core: "Core", extent: Extent, size: int) -> Grid | None:
    check_extent(core, extent)
    check_lanes(core, extent, size)
    grid = grid_of(extent, size)
    core.clocks.start(V, grid.times)
    return grid if len(grid.lane) else None


def _whole_repeats(core: "Core", extent: Extent, dtype: DataType) -> Extent:
    """The 910B compares into memory with no mask, and leaves out a last repeat that the count does not fill."""
    if isinstance(extent, Repeats):
        return extent._replace(mask=FULL_MASK, lanes=0)
    width = REPEAT // dtype.size
    if extent % width:
        message = f"compare is given {extent} elements of {dtype}; {core.chip.name} needs a multiple of {REPEAT} bytes"
        core.invalid(message, f"round the count up to a multiple of {width}")
    return extent - extent % width


def compare(
    core: "Core", target: Operand | None, left: Operand, right: Operand | Scalar, mode: CMPMODE, extent: Extent
) -> None:
    """With no target the bits go to the compare register."""
    dtype, name = left.dtype, f"compare {mode.name}"
    check_types(core, name, (dtype, dtype))
    check_form(core, name, dtype, extent)
    if core.architecture.compares_whole_repeats and target is not None:
        extent = _whole_repeats(core, extent, dtype)
    if (grid := _start(core, extent, dtype.size)) is None:
        return
    (ones, one_tags), (others, other_tags) = (
        _operand(core, left, left, 1, extent),
        _operand(core, right, left, 2, extent),
    )
    places = grid.repeat * grid.width + grid.lane
    masked = isinstance(extent, Repeats) and extent.total is None
    length = grid.times * grid.width if masked else align_up(len(places), 8)
    bits, bit_tags = np.zeros(length, np.bool_), np.zeros(length, np.uint32)
    ordered = mode is CMPMODE.NE and not core.architecture.nan_is_unequal
    bits[places] = (ones < others) | (ones > others) if ordered else _COMPARISONS[mode](ones, others)
    # The 950 clears the bits of masked-off lanes. What the 910B leaves in them is not documented.
    if len(places) < length and not core.architecture.clears_masked_results:
        bit_tags[:] = core.junk.tag(_MASKED_OFF, 0, length // 8)
    found = worst(one_tags, other_tags)
    bit_tags[places] = 0 if found is None else found
    data, tags = np.packbits(bits, bitorder="little"), None
    if bit_tags.any():
        tags = bit_tags.reshape(-1, 8).max(axis=1) >> 8 << 8 | np.packbits(bit_tags != 0, bitorder="little")
    if target is None:
        core.modes.compare_mask = (_to_register(data), None if tags is None else _to_register(tags))
    else:
        core.ub.write(V, bytes_at(target), len(data), data, tags)


def _to_register(per_byte: Array) -> Array:
    return np.pad(per_byte, (0, REGISTER_BYTES))[:REGISTER_BYTES]


def select(
    core: "Core",
    target: Operand,
    chooser: Operand | None,
    where_set: Operand | Scalar,
    where_clear: Operand | Scalar | None,
    extent: Extent,
    same_bits_each_repeat: bool,
) -> None:
    """The compare register stands in for a missing `chooser`, or holds a missing scalar `where_clear`."""
    dtype = target.dtype
    check_types(core, _SELECT.name, (dtype, dtype))
    check_form(core, _SELECT.name, dtype, extent)
    if (grid := _start(core, extent, dtype.size)) is None:
        return
    if isinstance(extent, Repeats):
        check_target_stride(core, extent, dtype.size, dtype.size)
    operands = [each for each in (target, where_set, where_clear) if isinstance(each, Operand)]
    lanes = [lanes_of(extent, index, dtype.size, dtype.size) for index in range(len(operands))]
    places = grid.lane if same_bits_each_repeat else grid.repeat * grid.width + grid.lane
    needed = int(places.max()) // 8 + 1
    if chooser is None and needed > REGISTER_BYTES:
        core.halt_invalid(f"the compare register has too few bits for a repeat of {dtype}")
    data, byte_tags = core.ub.read(V, bytes_at(chooser), needed) if chooser else _register(core)
    if chooser and same_bits_each_repeat and core.architecture.spare_ub_from is not None and core.modes.compare_mask:
        loaded = core.modes.compare_mask[1]  # by `prepare_register`, perhaps too early
        byte_tags = worst(byte_tags, None if loaded is None or needed > REGISTER_BYTES else loaded[:needed])
    chosen = np.unpackbits(data, bitorder="little")[places] != 0
    ones, one_tags = _operand(core, where_set, target, 1, extent)
    if where_clear is None:
        held, held_tags = _register(core)
        others = held[: dtype.size].view(dtype.numpy)
        other_tags = None if held_tags is None else held_tags[: dtype.size].max(keepdims=True)
    else:
        others, other_tags = _operand(core, where_clear, target, 2, extent)
    check_overlap(core, _SELECT, operands, lanes, extent, dtype.size)
    tags = None
    if one_tags is not None or other_tags is not None:
        clean = np.zeros(1, np.uint32)
        tags = np.where(chosen, clean if one_tags is None else one_tags, clean if other_tags is None else other_tags)
    if byte_tags is not None:
        of_lane = byte_tags[places // 8]
        tags = worst(tags, np.where(of_lane >> places % 8 & 1, of_lane | ALL_BITS, 0).astype(np.uint32))
    core.ub.write(V, target, lanes[0], _SELECT.compute(chosen, ones, others), spoil(tags))


def select_by_address(core: "Core", target: Operand, where_set: Operand, where_clear: Operand, extent: Extent) -> None:
    """The compare register holds the address of the bits."""
    data, tags = _register(core)
    if tags is not None and tags[:4].any():
        core.use(core.junk.origin(tags), 0, "an address")
        return
    chooser = Operand(core.ub.whole, int(data[:4].view(np.uint32)[0]), target.dtype)
    select(core, target, chooser, where_set, where_clear, extent, False)


def prepare_register(
    core: "Core", bits: Operand, where_clear: Operand | Scalar, dtype: DataType, mode: SelMode, spare: int
) -> None:
    """How the 910B's Select starts: it loads the bits, their address or the scalar, the last two by way of UB."""
    core.clocks.start(V, 1)
    if mode is SelMode.VSEL_CMPMASK_SPR:
        if 0 <= bits.address <= core.ub.size - REGISTER_BYTES:
            core.ub.touch(V, READ, bytes_at(bits), 1)  # before the barrier, so it needs one of the caller's
            data, tags = core.ub.load(bytes_at(bits), REGISTER_BYTES)
            core.modes.compare_mask = data.copy(), tags
        core.flags.barrier(V)
        return
    size = dtype.size if isinstance(where_clear, Scalar) else 4
    if spare + BLOCK * size <= core.ub.size:
        core.ub.litter(V, Operand(core.ub.whole, spare, dtype), BLOCK * size, _SPARE)
    core.flags.barrier(V)
    core.modes.compare_mask = None
    if isinstance(where_clear, Scalar):
        value, tags = scalar_operand(core, where_clear, dtype)
        held = np.resize(value.view(np.uint8), REGISTER_BYTES)
        core.modes.compare_mask = held, None if tags is None else np.resize(tags, REGISTER_BYTES)


def load_register(core: "Core", source: Operand) -> None:
    core.clocks.start(V, 1)
    data, tags = core.ub.read(V, bytes_at(source), REGISTER_BYTES, REGISTER_BYTES)
    core.modes.compare_mask = (data.copy(), tags)


def store_register(core: "Core", target: Operand) -> None:
    core.clocks.start(V, 1)
    core.ub.write(V, bytes_at(target), REGISTER_BYTES, *_register(core), REGISTER_BYTES)


def _register(core: "Core") -> tuple[Array, Tags]:
    if core.modes.compare_mask is None:
        tag = core.junk.tag(Region("the compare register", 0, REGISTER_BYTES), 0, REGISTER_BYTES)
        return np.zeros(REGISTER_BYTES, np.uint8), np.full(REGISTER_BYTES, tag, np.uint32)
    return core.modes.compare_mask
