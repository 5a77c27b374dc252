"""Sorting. A record has 8 bytes: a score from byte 0, and an index from byte 4. Higher scores come first."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

import numpy as np

from ...dtypes import Array, DataType, float16, float32, uint32
from ...findings import Kind, Severity
from ...isa.pipes import V
from ..operands import Operand, bytes_at
from ..state.junk import ALL_BITS

if TYPE_CHECKING:
    from ..core import Core

RECORD: Final = 8
GROUP: Final = 32  # records in one repeat of Sort32
_INDEX = 4
_PER_CYCLE = 2


def _read(core: "Core", src: Operand, count: int, size: int, offset: int = 0) -> Array:
    """The bytes of `count` items and their tags, stacked, so that both move together."""
    data, tags = core.ub.read(V, bytes_at(src, offset), count * size, RECORD)
    return np.stack([data, np.zeros(len(data), np.uint32) if tags is None else tags]).reshape(2, count, size)


def _write(core: "Core", dst: Operand, items: Array, offset: int = 0) -> None:
    data, tags = items.reshape(2, -1)
    core.ub.write(V, bytes_at(dst, offset), len(data), data.astype(np.uint8), tags if tags.any() else None)


def _scores(core: "Core", records: Array, dtype: DataType) -> Array:
    if dtype not in (float16, float32):
        core.halt_invalid(f"scores are float16 or float32, and these are {dtype}")
    scores: Array = records[0, :, : dtype.size].astype(np.uint8).view(dtype.numpy).ravel()
    return scores


def _spoil_order(records: Array, dtype: DataType) -> None:
    """One junk score can move every record that it is sorted with."""
    if tag := int(records[1, :, : dtype.size].max()):
        records[1] = tag | ALL_BITS


def in_order(core: "Core", scores: Operand, indices: Operand, count: int, together: int) -> Array:
    """Makes `count` records, and sorts each run of `together`. Equal scores keep their order."""
    core.clocks.start(V, count // _PER_CYCLE)
    dtype, records = scores.dtype, np.zeros((2, count, RECORD), np.uint32)
    records[..., : dtype.size] = _read(core, scores, count, dtype.size)
    records[..., _INDEX:] = _read(core, indices, count, uint32.size)
    for start in range(0, count, together):
        run = records[:, start : start + together]
        run[:] = run[:, np.argsort(-_scores(core, run, dtype), kind="stable")]
        _spoil_order(run, dtype)
    return records


def sort32(core: "Core", dst: Operand, scores: Operand, indices: Operand, count: int) -> None:
    _write(core, dst, in_order(core, scores, indices, count, GROUP))


def _check_overlap(core: "Core", dst: Operand, lists: Sequence[tuple[Operand, int]], order: Array) -> int:
    """`order` numbers the records of all lists as they are taken. Returns the tag of the result."""
    addresses = np.concatenate([src.address + RECORD * np.arange(length) for src, length in lists])
    overwritten_by = (addresses[order] - dst.address) // RECORD
    if not ((overwritten_by >= 0) & (overwritten_by < len(order))).any():
        return 0
    message, fix = "the result of MrgSort overlaps a list", "merge into another buffer"
    if ((overwritten_by >= 0) & (overwritten_by < np.arange(len(order)))).any():
        message += ", and overwrites records before they are taken"
        return core.doubt(Kind.INVALID_INSTRUCTION, message, fix=fix, subject="overtaken").tag
    why = "a warning, since with these scores each record is taken before it is overwritten"
    core.report(Kind.INVALID_INSTRUCTION, message, fix=fix, details=(why,), severity=Severity.WARNING)
    return 0


def merge(
    core: "Core", dst: Operand, lists: Sequence[tuple[Operand, int]], until_empty: bool, repeats: int, taken: list[int]
) -> None:
    """Merges lists of records; with `until_empty` only until one runs out. `taken` gets the count from each."""
    lengths = [length for _, length in lists]
    core.clocks.start(V, repeats * sum(lengths) // _PER_CYCLE)
    for repeat in range(repeats):
        offset = repeat * sum(lengths) * RECORD
        parts = [_read(core, src, length, RECORD, offset) for src, length in lists if length]
        # A merge sees only the head of each list, so in an unsorted one a record waits behind any lower score.
        keys = np.concatenate([np.minimum.accumulate(_scores(core, part, dst.dtype)) for part in parts])
        order, ends = np.argsort(-keys, kind="stable"), np.cumsum(lengths)
        if until_empty:
            order = order[: np.isin(order, ends - 1).argmax() + 1]
        records = np.concatenate(parts, axis=1)[:, order]
        _spoil_order(records, dst.dtype)
        if tag := _check_overlap(core, dst, lists, order):
            records[1] = tag
        _write(core, dst, records, offset)
        taken[: len(lists)] = np.bincount(np.searchsorted(ends, order, side="right"), minlength=len(lists)).tolist()


def extract(core: "Core", scores: Operand, indices: Operand, src: Operand, count: int) -> None:
    core.clocks.start(V, count // GROUP)
    records = _read(core, src, count, RECORD)
    _write(core, scores, records[..., : scores.dtype.size])
    _write(core, indices, records[..., _INDEX:])
