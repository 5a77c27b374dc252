"""Element-wise vector instructions, and the checks that all vector instructions share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...dtypes import Array, DataType, float16, float32, int32, uint8
from ...findings import Kind
from ...isa.element_types import VECTOR_TYPES, Signature, Types
from ...isa.pipes import V
from ..events import Scalar
from ..operands import BLOCK, REPEAT, Lanes, Operand, Pattern, bytes_at, count_of, in_bytes, offsets_of
from ..scalars import to_element
from ..state.junk import Tags, masked, spoil, worst
from ..state.local_memory import READ, WRITE
from ..steps import Origin
from .operations import Operation
from .repeats import MAX_REPEATS, Extent, Overlap, Repeats, grid_of, lanes_of, overlap

if TYPE_CHECKING:
    from ..core import Core

_SATURATES_AT = {"float16": 65504.0, "bfloat16": 255 * 2.0**120}  # by name, so that ml_dtypes loads only if needed
# An instruction with a larger count or repeat count is not run at all: no UB has that many bytes or blocks.
_SENSIBLE_COUNT, _SENSIBLE_REPEATS = 1 << 24, 1 << 13


def check_types(core: "Core", name: str, signature: Signature, types: Types | None = None) -> None:
    if signature not in (types or VECTOR_TYPES[name])[core.chip.architecture]:
        target, source = signature
        target.require_values()  # the tables leave out such types, though a chip may take them
        source.require_values()
        which = f"on {target}" if target is source else f"from {source} to {target}"
        fix = "cast to float32 first" if target is source and not source.integral and source.size < 4 else ""
        core.invalid(f"{core.chip.name} has no {name} {which}", fix)


def check_same_type(core: "Core", name: str, operands: Sequence[Operand]) -> None:
    if any(operand.dtype is not operands[0].dtype for operand in operands):
        types = " and ".join(str(operand.dtype) for operand in operands)
        core.halt_invalid(f"{name} needs operands of one type, and is given {types}")


def check_extent(core: "Core", extent: Extent, max_repeat_stride: int = 255, max_times: int = MAX_REPEATS) -> None:
    """Report fields that the instruction cannot hold. It then runs as written, unless that makes no sense."""
    if isinstance(extent, int):
        numbers = [extent]
    else:
        total = extent.total or extent.times * (extent.length or 0)
        numbers = [total, extent.times, *(stride for strides in extent.strides for stride in strides)]
        if extent.total is None:
            core.in_range("the repeat count", extent.times, max_times)
        if extent.times > _SENSIBLE_REPEATS:
            core.halt_invalid(f"a vector instruction is given {extent.times} repeats")
        for strides in extent.strides:
            core.in_range("a block stride", strides.block, 255 if len(extent.strides) == 3 else 65535)
            core.in_range("a repeat stride", strides.repeat, max_repeat_stride)
    if min(numbers) < 0 or max(numbers) > _SENSIBLE_COUNT:
        odd = min(numbers) if min(numbers) < 0 else max(numbers)
        core.halt_invalid(f"a vector instruction is given {odd} as a count or a stride")


def check_form(core: "Core", name: str, dtype: DataType, extent: Extent) -> None:
    if dtype.size in (1, 8) and isinstance(extent, Repeats) and core.architecture.odd_widths_need_count:
        core.invalid(f"{name} takes {dtype} only with a count", "give a count in place of the mask and the repeats")


def check_lanes(core: "Core", extent: Extent, widest: int) -> None:
    if isinstance(extent, Repeats) and extent.lanes * widest > REPEAT:
        message = f"the mask is {extent.lanes} lanes, and a repeat has {REPEAT // widest}"
        core.warn_invalid(message, "a device computes those that there are", "give more repeats, or a count")


def check_target_stride(core: "Core", extent: Repeats, size: int, widest: int) -> None:
    if extent.strides[0].block == 0 and (grid_of(extent, widest).lane * size >= BLOCK).any():
        core.invalid("the destination's block stride is 0, which is undefined")


def scalar_tags(core: "Core", scalar: Scalar) -> Tags:
    return np.array([core.junk.tag_of(scalar.mark)], np.uint32) if isinstance(scalar.mark, Origin) else None


def scalar_operand(core: "Core", scalar: Scalar, dtype: DataType) -> tuple[Array, Tags]:
    return to_element(scalar.value, dtype), scalar_tags(core, scalar)


def saturated(values: Array) -> Array:
    """In saturation mode the 16-bit floats have neither infinity nor NaN. Other types are unaffected."""
    if (most := _SATURATES_AT.get(values.dtype.name)) is None:
        return values
    return np.nan_to_num(values.astype(np.float32), nan=0, posinf=most, neginf=-most).astype(values.dtype)


def elementwise(
    core: "Core",
    operation: Operation,
    target: Operand,
    sources: Sequence[Operand],
    scalar: Scalar | None,
    extent: Extent,
    saturate: bool,
) -> None:
    if type(extent) is int and not saturate and _did_in_place(core, operation, target, sources, scalar, extent):
        return
    dtype = sources[0].dtype if sources else target.dtype
    check_types(core, operation.name, (target.dtype, dtype), operation.types)
    if len(sources) == 2 and sources[1].dtype is not dtype:
        check_same_type(core, operation.name, sources)
    widest = max(dtype.size, target.dtype.size)
    operands = (target, *sources)
    lanes: Sequence[Lanes]
    if isinstance(extent, int):
        if extent < 0:
            check_extent(core, extent)
        lanes, repeats = (extent,) * len(operands), -(-extent * widest // REPEAT)
    else:
        check_extent(core, extent, operation.max_repeat_stride)
        check_lanes(core, extent, widest)
        if dtype is target.dtype and not operation.repeats_any_width:
            check_form(core, operation.name, dtype, extent)
        lanes = [lanes_of(extent, index, each.dtype.size, widest) for index, each in enumerate(operands)]
        repeats = grid_of(extent, widest).times
        check_target_stride(core, extent, target.dtype.size, widest)
    if lanes[0] == 0:
        return

    ub = core.ub
    core.clocks.start(V, repeats * operation.cycles[widest > 2])
    for index in range(0 if operation.reads_target else 1, len(operands)):
        ub.touch(V, READ, operands[index], lanes[index])
    ub.touch(V, WRITE, target, lanes[0])
    constant = scalar_operand(core, scalar, dtype) if scalar else None
    if scalar and operation.shifts and not isinstance(scalar.mark, Origin):
        highest = dtype.highest if core.architecture.shifts_past_width else dtype.bitwidth
        core.in_range("the shift", int(scalar.value), highest)
    apart = isinstance(extent, int) and dtype is target.dtype
    for source in sources:
        apart = apart and not 0 < abs(source.address - target.address) < repeats * REPEAT
    if not apart and check_overlap(core, operation, operands, lanes, extent, widest):
        grid = grid_of(extent, widest)
        bounds = np.flatnonzero(np.diff(grid.repeat)) + 1
        for offsets in zip(*(np.split(offsets_of(each), bounds) for each in lanes), strict=True):
            part = [Pattern(each, operand.dtype.size) for each, operand in zip(offsets, operands, strict=True)]
            _compute(core, operation, operands, part, constant, saturate)
    elif operation.bitwise:
        # Byte by byte, so that each junk bit of a compare result stays in its place.
        as_bytes = [bytes_at(each) for each in operands]
        _compute(core, operation, as_bytes, [in_bytes(each, widest) for each in lanes], None, False)
    else:
        _compute(core, operation, operands, lanes, constant, saturate)


def is_simple(core: "Core", operation: Operation, target: Operand, sources: Sequence[Operand], length: int) -> bool:
    """Whether it has one valid type, and operands of `length` bytes that coincide or lie apart."""
    dtype = target.dtype
    for source in sources:
        if source.dtype is not dtype or 0 < abs(source.address - target.address) < length:
            return False
    return length > 0 and dtype in operation.simple_types[core.chip.architecture]


def _did_in_place(
    core: "Core", operation: Operation, target: Operand, sources: Sequence[Operand], scalar: Scalar | None, count: int
) -> bool:
    """Run the commonest sort of instruction: a simple one, on no junk."""
    ub, dtype = core.ub, target.dtype
    length = count * dtype.size
    if core.kernel.trial or core.recorder or (scalar and type(scalar.mark) is Origin):
        return False
    if not is_simple(core, operation, target, sources, length):
        return False
    for source in sources:
        if not ub.defined(source.address, length):
            return False
    core.clocks.start(V, -(-length // REPEAT) * operation.cycles[dtype.size > 2])
    inputs = []
    for source in sources:
        inputs.append(ub.in_place(V, READ, source, length))
    if scalar:
        inputs.append(to_element(scalar.value, dtype))
    if operation.ufunc:
        operation.ufunc(*inputs, out=ub.in_place(V, WRITE, target, length))
    else:
        ub.in_place(V, WRITE, target, length)[...] = operation.compute(*inputs)
    return True


def _compute(
    core: "Core",
    operation: Operation,
    operands: Sequence[Operand],
    lanes: Sequence[Lanes],
    constant: tuple[Array, Tags] | None,
    saturate: bool,
) -> None:
    ub, target = core.ub, operands[0]
    inputs = [ub.load(operands[index], lanes[index]) for index in range(1, len(operands))]
    if constant:
        inputs.append(constant)
    if operation.reads_target:
        inputs.append(ub.load(target, lanes[0]))
    values = operation.compute(*[each for each, _ in inputs])
    tags = None
    for _, each in inputs:
        if each is not None:
            tags = worst(tags, each)
    if tags is not None:
        tags = np.broadcast_to(tags, count_of(lanes[0]))
        if not (operation.bitwise and target.dtype is uint8):
            tags = spoil(tags)
        elif operation.decisive_bit is not None:
            for source, junk in inputs:
                tags = masked(tags, ~source if operation.decisive_bit else source, junk)
    ub.store(target, lanes[0], saturated(values.astype(target.dtype.numpy)) if saturate else values, tags)


def check_overlap(
    core: "Core", operation: Operation, operands: Sequence[Operand], lanes: Sequence[Lanes], extent: Extent, widest: int
) -> bool:
    """Whether repeats feed each other and must run one by one. Reports an overlap that the hardware forbids."""
    target, chained = operands[0], operation.reads_target and not isinstance(lanes[0], int)
    reach = [
        each * operand.dtype.size if isinstance(each, int) else each.extent
        for each, operand in zip(lanes, operands, strict=True)
    ]
    for index in range(1, len(operands)):
        source = operands[index]
        distance = source.address - target.address
        if not -reach[index] < distance < reach[0]:
            continue
        if distance == 0 and isinstance(extent, int) and source.dtype.size == target.dtype.size:
            continue
        if operation.reads_target and source.dtype is not target.dtype:
            message = f"{operation.name} from {source.dtype} to {target.dtype} may not overlap its source"
            doubt = core.doubt(Kind.INVALID_INSTRUCTION, message, fix="use another buffer for the result")
            doubt.writes(target.region, (target.address, target.address + reach[0]))
            continue
        found = overlap(extent, index, distance, target.dtype.size, source.dtype.size, widest)
        chained = chained or found is Overlap.CHAINED
        if found is not Overlap.HARMLESS and not (
            found is Overlap.CHAINED and _may_accumulate(operation, target, index, extent)
        ):
            core.invalid(f"{operation.name}: {found.value}", "use another buffer for the result")
    return chained


def _may_accumulate(operation: Operation, target: Operand, source: int, extent: Extent) -> bool:
    return (
        operation.accumulates
        and source == 2
        and target.dtype in (float16, float32, int32)
        and isinstance(extent, Repeats)
        and 0 in (extent.strides[0].repeat, extent.strides[2].repeat)
    )
