"""How a box of an (R1, A, R0) tensor lies in UB as float32, and the steps that depend on that."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from devicesim import asc
from devicesim.asc import HardEvent, Int, LocalTensor

from ..kernel_tools import (
    BLOCK,
    FLOATS_A_BLOCK,
    FLOATS_A_REPEAT,
    MAX_BURSTS,
    MAX_REPEATS,
    VectorOp,
    float_buffer,
    fold_and_reduce_rows,
    handshake,
    padded,
    pieces,
    spread,
    staging,
    widen,
    with_constant,
    with_each_column,
    with_each_row,
)

_LONGEST_STRIDE = 255 * FLOATS_A_BLOCK


class Box(NamedTuple):
    """Its lengths along R1, A and R0, and where it starts on each."""

    rows: Int
    channels: Int
    columns: Int = 1
    row: Int = 0
    channel: Int = 0
    column: Int = 0


class Grid:
    """A box cut into tiles, which are numbered along R0, then R1, then A."""

    def __init__(self, whole: Box, tile: Box) -> None:
        self._whole, self._tile = whole, tile
        self._across = asc.ceildiv(whole.columns, tile.columns)
        self._down = asc.ceildiv(whole.rows, tile.rows)
        self.count = self._across * self._down * asc.ceildiv(whole.channels, tile.channels)

    def __getitem__(self, index: Int) -> Box:
        whole, tile, line = self._whole, self._tile, index // self._across
        row, channel = line % self._down * tile.rows, line // self._down * tile.channels
        column = index % self._across * tile.columns
        return Box(
            min(tile.rows, whole.rows - row),
            min(tile.channels, whole.channels - channel),
            min(tile.columns, whole.columns - column),
            whole.row + row,
            whole.channel + channel,
            whole.column + column,
        )


class _Bursts(NamedTuple):
    """Evenly spaced runs. Starts and pitches count elements."""

    runs: Int
    length: Int
    in_gm: Int
    gm_pitch: Int
    in_ub: Int
    ub_pitch: Int


class Layout(ABC):
    def __init__(self, dtype: asc.DataType, shape: Box) -> None:
        self.dtype = dtype
        self.shape = shape

    @abstractmethod
    def size(self, box: Box) -> Int:
        """In elements, with the padding."""

    def reserve(self, pipe: asc.TPipe, channels: Int) -> None:  # noqa: B027 (a layout need not have buffers)
        """Lay out what `apply` needs for boxes of up to `channels`."""

    @abstractmethod
    def apply(self, op: VectorOp, floats: LocalTensor, vector: LocalTensor, box: Box) -> None:
        """Combine each element with its channel's value in `vector`."""

    @abstractmethod
    def reduce(self, sums: LocalTensor, floats: LocalTensor, box: Box) -> None:
        """Sum each channel. `floats` is overwritten."""

    @abstractmethod
    def _bursts(self, box: Box) -> Iterator[_Bursts]: ...

    def load(self, box: Box, *pairs: tuple[LocalTensor, asc.GlobalTensor]) -> None:
        size = self.size(box)
        handshake(HardEvent.V_MTE2)
        for floats, source in pairs:
            target = staging(floats, self.dtype, size)
            for in_gm, in_ub, count, length, gm_gap, ub_gap in self._copies(box):
                params = asc.DataCopyExtParams(count, length, gm_gap, ub_gap)
                asc.data_copy_pad(target[in_ub:], source[in_gm:], params, asc.DataCopyPadExtParams(self.dtype))
        handshake(HardEvent.MTE2_V)
        for floats, _ in pairs:
            widen(floats, self.dtype, size)

    def store(self, target: asc.GlobalTensor, floats: LocalTensor, box: Box) -> None:
        """`floats` is overwritten."""
        source = floats.reinterpret_cast(self.dtype)
        if self.dtype is not asc.float32:
            asc.cast(source, floats, asc.RoundMode.CAST_RINT, self.size(box))
        handshake(HardEvent.V_MTE3)
        for in_gm, in_ub, count, length, gm_gap, ub_gap in self._copies(box):
            asc.data_copy_pad(target[in_gm:], source[in_ub:], asc.DataCopyExtParams(count, length, ub_gap, gm_gap))
        handshake(HardEvent.MTE3_V)

    def _copies(self, box: Box) -> Iterator[tuple[Int, ...]]:
        """Each copy's starts in GM and UB, its bursts, their bytes, and the gaps in GM (bytes) and UB (blocks)."""
        size = self.dtype.size
        for each in self._bursts(box):
            gm_gap = (each.gm_pitch - each.length) * size
            ub_gap = (each.ub_pitch - each.length) * size // BLOCK
            for first, count in pieces(each.runs, MAX_BURSTS):
                starts = each.in_gm + first * each.gm_pitch, each.in_ub + first * each.ub_pitch
                yield *starts, count, each.length * size, gm_gap if count > 1 else 0, ub_gap


class ChannelLast(Layout):
    """R0 is 1. Row after row, each padded to whole blocks."""

    def size(self, box: Box) -> Int:
        return box.rows * padded(box.channels, self.dtype)

    def apply(self, op: VectorOp, floats: LocalTensor, vector: LocalTensor, box: Box) -> None:
        pitch = padded(box.channels, self.dtype)
        if pitch == FLOATS_A_BLOCK:
            with_constant(op, floats, floats, vector, box.rows * pitch)
        else:
            with_each_row(op, floats, vector, box.rows, pitch)

    def reduce(self, sums: LocalTensor, floats: LocalTensor, box: Box) -> None:
        rows, pitch = box.rows, padded(box.channels, self.dtype)
        while rows > 1:
            folded = rows // 2
            rows = rows - folded
            asc.add(floats, floats, floats[rows * pitch :], folded * pitch)
        asc.adds(sums, floats, 0, box.channels)

    def _bursts(self, box: Box) -> Iterator[_Bursts]:
        start = box.row * self.shape.channels + box.channel
        yield _Bursts(box.rows, box.channels, start, self.shape.channels, 0, padded(box.channels, self.dtype))


class ChannelFirst(Layout):
    """Channel after channel, and in each the runs along R0, padded to whole blocks."""

    def size(self, box: Box) -> Int:
        return box.channels * self._channel_size(box)

    def reserve(self, pipe: asc.TPipe, channels: Int) -> None:
        self._blocks = float_buffer(pipe, padded(channels, asc.float32) * FLOATS_A_BLOCK)

    def apply(self, op: VectorOp, floats: LocalTensor, vector: LocalTensor, box: Box) -> None:
        spread(self._blocks, vector, box.channels)
        with_each_column(op, floats, self._blocks, box.channels, self._channel_size(box))

    def reduce(self, sums: LocalTensor, floats: LocalTensor, box: Box) -> None:
        self._clear_padding(floats, box)
        width = self._channel_size(box)
        if width > _LONGEST_STRIDE or box.channels <= asc.ceildiv(width, FLOATS_A_REPEAT):
            for channel in asc.range(box.channels):
                terms = floats[channel * width :]
                asc.reduce_sum(sums[channel:], terms, terms, width)
        else:
            fold_and_reduce_rows(asc.add, asc.whole_reduce_sum, sums, floats, box.channels, width, width)

    def _channel_size(self, box: Box) -> Int:
        return box.rows * padded(box.columns, self.dtype)

    def _clear_padding(self, floats: LocalTensor, box: Box) -> None:
        """Loading zeros would not do: an infinite mean or rstd turns them into NaN."""
        pitch, start = padded(box.columns, self.dtype), box.columns // FLOATS_A_BLOCK * FLOATS_A_BLOCK
        if pitch == box.columns:
            return
        mask = [(1 << (pitch - start)) - (1 << (box.columns - start)), 0]
        together, stride = (MAX_REPEATS, pitch // FLOATS_A_BLOCK) if pitch <= _LONGEST_STRIDE else (1, 0)
        for first, count in pieces(box.channels * box.rows, together):
            asc.duplicate(floats[first * pitch + start :], 0, mask, count, 1, stride)

    def _bursts(self, box: Box) -> Iterator[_Bursts]:
        """A copy for each row or one for each channel, whichever are fewer."""
        run, pitch = self.shape.columns, padded(box.columns, self.dtype)
        start = (box.row * self.shape.channels + box.channel) * run + box.column
        rows, channels = (box.rows, self.shape.channels * run, pitch), (box.channels, run, box.rows * pitch)
        (copies, gm_step, ub_step), (runs, gm_pitch, ub_pitch) = (
            (rows, channels) if box.rows < box.channels else (channels, rows)
        )
        for index in asc.range(copies):
            yield _Bursts(runs, box.columns, start + index * gm_step, gm_pitch, index * ub_step, ub_pitch)
