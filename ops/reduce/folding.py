"""Reducing a tile in UB with any element-wise instruction, as a binary tree. No padding lane reaches a result."""

from devicesim import asc
from devicesim.asc import HardEvent, Int, LocalTensor

from ..kernel_tools import BLOCK, MAX_REPEATS, VectorOp, handshake, padded, pieces, scratch
from .tiles import Tile

_REPEAT_BYTES = 256
_MASKED_SIZES = (2, 4)  # other element sizes have only the count form, which takes one instruction a line
_MAX_REPEAT_STRIDE = 255


def convert(dst: LocalTensor, src: LocalTensor, count: Int) -> None:
    """To the same type or a wider one."""
    if dst.dtype is src.dtype:
        asc.data_copy(dst, src, padded(count, dst.dtype))
    else:
        asc.cast(dst, src, asc.RoundMode.CAST_NONE, count)


class Folder:
    def __init__(self, pipe: asc.TPipe, dtype: asc.DataType, largest: Tile) -> None:
        if not largest.last_is_kept:
            self._lane = scratch(pipe, dtype, largest.lines)
            self._line_starts = scratch(pipe, asc.int32, largest.lines)
            self._indices = _counting(pipe, largest.lines)

    def fold(self, op: VectorOp, results: LocalTensor, terms: LocalTensor, tile: Tile) -> None:
        """`terms` is overwritten."""
        rows = tile.rows
        while rows > 1:
            half = asc.ceildiv(rows, 2)
            op(terms, terms, terms[tile.row_length * half :], tile.row_length * (rows - half))
            rows = half
        if tile.last_is_kept:
            convert(results, terms, tile.results)
            return
        size, width = terms.dtype.size, tile.width
        while width > BLOCK // size and (size in _MASKED_SIZES or width > tile.lines):
            half = padded(asc.ceildiv(width, 2), terms.dtype)
            _onto_each_line(op, terms, half, width - half, tile)
            width = half
        # An operand starts at a whole block, so the lanes that remain are gathered.
        asc.muls(self._line_starts, self._indices, tile.pitch * size, tile.lines)
        starts = self._line_starts.reinterpret_cast(asc.uint32)
        asc.gather(results, terms, starts, 0, tile.lines)
        for lane in asc.range(1, width):
            asc.gather(self._lane, terms, starts, lane * size, tile.lines)
            op(results, results, self._lane, tile.lines)


def _onto_each_line(op: VectorOp, terms: LocalTensor, start: Int, count: Int, tile: Tile) -> None:
    """Combine `count` elements from `start` of each line with those at its front."""
    size = terms.dtype.size
    stride, lanes = tile.pitch * size // BLOCK, _REPEAT_BYTES // size
    if size not in _MASKED_SIZES or stride > _MAX_REPEAT_STRIDE or tile.lines <= asc.ceildiv(count, lanes):
        for line in asc.range(tile.lines):
            front = terms[tile.pitch * line :]
            op(front, front, front[start:], count)
        return
    params = asc.BinaryRepeatParams(1, 1, 1, stride, stride, stride)
    for first, repeats in pieces(tile.lines, MAX_REPEATS):
        for column, mask in pieces(count, lanes):
            front = terms[tile.pitch * first + column :]
            op(front, front, front[start:], mask, repeats, params)


def _counting(pipe: asc.TPipe, length: Int) -> LocalTensor:
    """0, 1, 2 and so on."""
    indices = scratch(pipe, asc.int32, length)
    done: Int = min(length, BLOCK // asc.int32.size)
    for index in asc.range(done):
        indices.set_value(index, index)
    handshake(HardEvent.S_V)
    while done < length:
        asc.adds(indices[done:], indices, done, min(done, length - done))
        done *= 2
    return indices
