"""The copy instructions: between global memory and UB, and within UB."""

import functools
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..dtypes import Array, DataType, bfloat16, float16, float32, int8, int16, int32
from ..findings import Kind
from ..isa.pipes import MTE2, MTE3, V
from .operands import BLOCK, REPEAT, Bursts, Operand, Region, align_up
from .scalars import to_element
from .state.junk import LITTER, Tags, worst
from .steps import Atomic
from .vector.overtaking import Turns, check_overtaking

if TYPE_CHECKING:
    from .core import Core

MAX_BURSTS = 4095
_ATOMIC_TYPES = (int8, int16, int32, float16, bfloat16, float32)
_PADDING = Region("the padding that data_copy_pad adds when is_pad is false", 0, 2 * BLOCK)


class Transfer(NamedTuple):
    """The same bursts on both sides, each side with its own pitch."""

    source: Bursts
    target: Bursts
    bytewise: bool = False  # it may start inside an element of global memory


@functools.lru_cache(maxsize=256)
def transfer_of(bursts: int, length: int, source_pitch: int, target_pitch: int, bytewise: bool = False) -> Transfer:
    return Transfer(Bursts(bursts, length, source_pitch), Bursts(bursts, length, target_pitch), bytewise)


class Padding(NamedTuple):
    """What data_copy_pad adds to each burst in UB: so many elements on each side, then more up to a whole block."""

    left: int
    right: int
    value: float | None  # None leaves arbitrary data there
    tail_too: bool = False  # the value also fills the last block of a burst that has no pads


def copy_in(core: "Core", target: Operand, source: Operand, transfer: Transfer, padding: Padding | None) -> None:
    in_gm, in_ub, bytewise = transfer
    start_copy(core, MTE2, source, in_gm, bytewise)
    data, tags = core.gm.read(MTE2, source, in_gm)
    if padding and (padding.left or padding.right or in_gm.length % BLOCK):
        data, tags = _padded(core, data, tags, padding, source.dtype)
        in_ub = Bursts(in_ub.number, data.shape[1], in_ub.pitch)
    core.memories[target.region.buffer].write_bursts(MTE2, target, in_ub, data, tags)
    core.progress.loads.appendleft((target.address, in_ub.extent, source, in_gm.extent, core.clocks.issued[MTE2]))


def _padded(core: "Core", data: Array, tags: Tags, padding: Padding, dtype: DataType) -> tuple[Array, Tags]:
    (bursts, length), left = data.shape, padding.left * dtype.size
    padded = np.empty((bursts, align_up(left + length + padding.right * dtype.size, BLOCK)), np.uint8)
    filler_tags: Array | int = 0
    if not (padding.left or padding.right or padding.tail_too):
        # The filler repeats the burst's first element.
        padded.reshape(bursts, -1, dtype.size)[:, length // dtype.size :] = data[:, None, : dtype.size]
        filler_tags = 0 if tags is None else tags[:, : dtype.size].max(axis=1, keepdims=True)
    elif padding.value is None:
        padded[:] = LITTER
        filler_tags = core.junk.tag(_PADDING, 0, padded.shape[1] - length)
    else:
        padded.view(dtype.numpy)[:] = to_element(padding.value, dtype)
    padded[:, left : left + length] = data
    if tags is None and not filler_tags:
        return padded, None
    padded_tags = np.full(padded.shape, filler_tags, np.uint32)
    padded_tags[:, left : left + length] = 0 if tags is None else tags
    return padded, padded_tags


def copy_out(core: "Core", target: Operand, source: Operand, transfer: Transfer, atomic: Atomic | None) -> None:
    in_ub, in_gm, bytewise = transfer
    start_copy(core, MTE3, target, in_gm, bytewise and not atomic)
    atomic = atomic and checked_atomic(core, atomic, target, in_gm.length)
    data, tags = core.memories[source.region.buffer].read_bursts(MTE3, source, in_ub)
    core.gm.write(MTE3, target, in_gm, data, tags, atomic)


def checked_atomic(core: "Core", atomic: Atomic | None, target: Operand, length: int) -> Atomic | None:
    """The mode as it applies to bursts of `length` bytes."""
    if atomic and (atomic.dtype not in _ATOMIC_TYPES or length % atomic.dtype.size):
        core.invalid(f"there is no atomic {atomic.operation} of {length} bytes as {atomic.dtype}")
        # Plain writes would also race, and that only follows from this.
        return None if length % atomic.dtype.size or not atomic.dtype.integral else atomic
    # There is no mode for unsigned numbers, and a sum has the same bits as that of signed ones.
    unsigned_sum = atomic and atomic.operation == "add" and target.dtype.name == f"u{atomic.dtype}"
    if atomic and atomic.dtype is not target.dtype and not unsigned_sum:
        message = f"the atomic mode is for {atomic.dtype}, and this copies {target.dtype}"
        core.invalid(message, fix="call set_atomic_none before copies that are not meant to be atomic")
    return atomic


def copy_local(core: "Core", target: Operand, source: Operand, transfer: Transfer) -> None:
    core.clocks.start(V, transfer.source.number * -(-transfer.source.length // REPEAT))
    data, tags = core.ub.read_bursts(V, source, transfer.source)
    if (
        target.address < source.address + transfer.source.extent
        and source.address < target.address + transfer.target.extent
    ):
        tags = worst(tags, _overtaken_blocks(core, target, source, transfer))
    core.ub.write_bursts(V, target, transfer.target, data.copy(), tags)


def _overtaken_blocks(core: "Core", target: Operand, source: Operand, transfer: Transfer) -> Tags:
    """A tag for each byte that is moved."""
    reads = transfer.source.addresses(source.address).ravel()[::BLOCK] // BLOCK
    writes = transfer.target.addresses(target.address).ravel()[::BLOCK] // BLOCK
    turns = np.arange(len(reads))
    tags = check_overtaking(core, "data_copy", Turns(reads, turns), Turns(writes, turns), len(turns))
    return None if tags is None else np.repeat(tags, BLOCK).reshape(transfer.source.number, -1)


def start_copy(core: "Core", pipe: int, in_gm: Operand, bursts: Bursts, bytewise: bool) -> None:
    clocks = core.clocks
    clocks.issued[pipe] += 1
    clocks.cycle[pipe] += bursts.moved // core.chip.gm_bytes_per_cycle
    if (in_gm.address - in_gm.region.start) % in_gm.dtype.size and not bytewise:
        where = f"byte {in_gm.address - in_gm.region.start} of {in_gm.region.name}"
        core.report(Kind.MISALIGNED, f"a copy of {in_gm.dtype} starts at {where}, inside an element")


@functools.lru_cache(maxsize=256)
def one_burst(length: int) -> Transfer | None:
    """None for a length that `plain_transfer` must look at."""
    return transfer_of(1, length, 0, 0) if 0 < length <= 65535 * BLOCK and not length % BLOCK else None


def plain_transfer(core: "Core", bursts: int, blocks: int, source_gap: int, target_gap: int) -> Transfer | None:
    """The transfer for DataCopyParams, whose lengths and gaps are in blocks. None if it moves nothing."""
    if bursts == 1 and source_gap == target_gap == 0 and (transfer := one_burst(blocks * BLOCK)):
        return transfer
    fields = (("block_len", blocks), ("src_stride", source_gap), ("dst_stride", target_gap))
    valid = core.in_range("block_count", bursts, MAX_BURSTS) and all(core.in_range(*each, 65535) for each in fields)
    if not (valid and bursts and blocks):
        return None
    return transfer_of(bursts, blocks * BLOCK, (blocks + source_gap) * BLOCK, (blocks + target_gap) * BLOCK)


def _gap_fits(core: "Core", what: str, gap: int, highest: int, bursts: int) -> bool:
    if bursts > 1 or 0 <= gap <= highest:
        return core.in_range(what, gap, highest)
    core.warn_invalid(f"{what} is {gap}; the instruction takes 0 to {highest}", "there is no second burst")
    return True


def padded_transfer(
    core: "Core", size: int, bursts: int, length: int, gm_gap: int, ub_gap: int, padding: Padding | None
) -> Transfer | None:
    """The transfer for data_copy_pad: length and the GM gap in bytes, the UB gap in blocks. `padding` means inward."""
    pads = (padding.left * size, padding.right * size) if padding else (0, 0)
    rereads = padding is not None and core.architecture.copies_may_reread and -length <= gm_gap < 0
    most_in_gm, most_in_ub = core.architecture.padded_copy_gaps
    valid = (
        core.in_range("block_count", bursts, MAX_BURSTS)
        and core.in_range("block_len", length, (1 << 21) - 1)
        and (rereads or _gap_fits(core, "the stride in GM", gm_gap, most_in_gm, bursts))
        and _gap_fits(core, "the stride in UB", ub_gap, most_in_ub, bursts)
        and all(core.in_range("the padding on one side, in bytes,", pad, BLOCK) for pad in pads)
    )
    if valid and length % size:
        core.invalid(f"block_len is {length} bytes, which is not a whole number of {size}-byte elements")
        return None
    if not (valid and bursts and length):
        return None
    gm_pitch, ub_pitch = length + gm_gap, align_up(length + sum(pads), BLOCK) + ub_gap * BLOCK
    return transfer_of(bursts, length, *((gm_pitch, ub_pitch) if padding else (ub_pitch, gm_pitch)), True)
