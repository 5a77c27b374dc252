"""LoadData in 3D: a window of the matrix that im2col makes of a feature map.

The map is [C1, H, W, C0], and its last C0 may be short. The matrix has a row for each output pixel, and a column for
each (c1, filter row, filter column, c0). With a filter of 1 x 1 it is the map itself, as an Nz matrix.
"""

import functools
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...dtypes import Array, DataType
from ...isa.cube import FRACTAL, ROWS
from ...isa.cube_parameters import FeatureMap, LoadData3DParamsV2Pro, LoadDataRepeatParamWithStride
from ...isa.memories import L0B, L1
from ...isa.pipes import MTE1
from ..operands import BLOCK, Operand, Pattern, align_up
from .cells import Cells, bits_of, bursts_of, read, write
from .layouts import from_nz, strip_width, to_nz, to_zz
from .loads import start_load

if TYPE_CHECKING:
    from ..core import Core


class Filter(NamedTuple):
    """Along one axis of the map."""

    size: int
    stride: int
    dilation: int

    def outputs(self, padded: int) -> int:
        return max(0, (padded - (self.size - 1) * self.dilation - 1) // max(self.stride, 1) + 1)


class Window(NamedTuple):
    shape: FeatureMap
    channels: int
    across: Filter
    down: Filter
    first_row: int
    rows: int
    first_column: int
    columns: int
    repeat: LoadDataRepeatParamWithStride
    transposed: bool

    @property
    def is_empty(self) -> bool:
        sizes = (*self.shape[:2], self.channels, self.across.size, self.down.size, self.rows, self.columns)
        return not (all(sizes) and self.repeat.repeat_time)


@functools.lru_cache(maxsize=256)
def window_of(params: LoadData3DParamsV2Pro, shape: FeatureMap, repeat: LoadDataRepeatParamWithStride) -> Window:
    columns, rows, first_column, first_row = (params.ext_config >> 16 * at & 0xFFFF for at in range(4))
    fields = [params.filter_config >> 8 * at & 0xFF for at in range(6)]
    across = Filter(fields[2] + 256 * params.filter_size_w, fields[0], fields[4])
    down = Filter(fields[3] + 256 * params.filter_size_h, fields[1], fields[5])
    transposed = bool(params.en_transpose)
    return Window(shape, params.channel_size, across, down, first_row, rows, first_column, columns, repeat, transposed)


def load_window(
    core: "Core", dst: Operand, src: Operand, window: Window, padding: bytes, boundary: int, strided: bool
) -> None:
    """L0B always gets the transpose. With `strided`, the repeat's register says how far apart strips are."""
    bits = bits_of(src.dtype)
    width, to_right = strip_width(bits), dst.region.buffer == L0B.number
    start_load(core, MTE1, dst, window.rows * window.columns * window.repeat.repeat_time * bits // 8)
    cells = _matrix(core, src, window, bits, padding, boundary)
    in_zz = not (to_right or core.cube.figures.left_in_nz)
    if to_right or window.transposed:
        # Only a transposed Zz is stored in whole squares, which is why Mmad has kDirectionAlign.
        kept = len(cells.values) if in_zz or window.repeat.repeat_time > 1 else align_up(window.rows, width)
        cells = cells.arranged(lambda each: each[:kept].T)
    rows, columns = cells.values.shape
    cells = cells.padded(align_up(rows, ROWS), align_up(columns, width))
    cells = cells.arranged(lambda each: (to_zz if in_zz else to_nz)(each, width)).as_bytes(bits)
    strips, pitch = cells.values.shape
    if core.cube.figures.left_in_nz:
        implied = -(-(window.columns if window.transposed else window.rows) // ROWS)
        pitch = FRACTAL * (window.repeat.dst_stride if strided else implied)
    write(core, MTE1, dst, 0, bursts_of(strips, cells.values.shape[1], pitch), cells)


def _matrix(core: "Core", src: Operand, window: Window, bits: int, padding: bytes, boundary: int) -> Cells:
    """The window, in whole fractals."""
    width, shape = strip_width(bits), window.shape
    rows, strips, pixels = align_up(window.rows, ROWS), -(-window.columns // width), shape.height * shape.width
    plain = (
        window.across[:2] == window.down[:2] == (1, 1)
        and not (shape.left or shape.right or shape.top or boundary)
        and window.repeat.repeat_time == 1
        and window.first_row + window.rows <= pixels
        and window.first_column + strips * width <= window.channels
    )
    if plain:
        start = (window.first_column // width * pixels + window.first_row) * BLOCK
        cells = read(core, MTE1, src, start, bursts_of(strips, window.rows * BLOCK, pixels * BLOCK))
        return cells.as_elements(bits).arranged(lambda each: from_nz(each, width)).padded(rows, strips * width)
    if bits == 4:  # a pixel has an even number of channels, so whole bytes move
        halved = {name: -(-getattr(window, name) // 2) for name in ("channels", "first_column", "columns")}
        return _gathered(core, src, window._replace(**halved), 8, padding, boundary).as_elements(4)
    return _gathered(core, src, window, bits, padding, boundary)


def _gathered(core: "Core", src: Operand, window: Window, bits: int, padding: bytes, boundary: int) -> Cells:
    size, memory = bits // 8, core.memories[L1.number]
    inside, pattern = _places(window, size)
    values = np.full(inside.shape, np.frombuffer(padding, f"u{size}", 1)[0])
    if pattern is None:
        return Cells(values)
    start = Operand(src.region, src.address, DataType(f"uint{bits}"))
    if boundary and src.address + pattern.extent > boundary:
        offsets = (src.address // size + pattern.offsets) % (boundary // size)
        start, pattern = Operand(memory.whole, 0, start.dtype), Pattern(offsets, size)
    values[inside], found = memory.read(MTE1, start, pattern)
    if found is None:
        return Cells(values)
    tags = np.zeros(inside.shape, np.uint32)
    tags[inside] = found
    return Cells(values, tags)


@functools.lru_cache(maxsize=64)
def _places(window: Window, size: int) -> tuple[Array, Pattern | None]:
    """Which elements of the window are in the map, and where those lie."""
    shape, across, down, width = window.shape, window.across, window.down, BLOCK // size
    stride, times, along_k, _ = window.repeat
    row, is_row = _repeated(window.first_row, window.rows, ROWS, 1 if along_k else times, stride)
    column, is_column = _repeated(window.first_column, window.columns, width, times if along_k else 1, stride)
    taps, wide = across.size * down.size, across.outputs(shape.left + shape.width + shape.right)
    is_row &= row < wide * down.outputs(shape.top + shape.height + shape.bottom)
    is_column &= column < taps * window.channels
    strip = column // (taps * width)
    channels = np.clip(window.channels - strip * width, 1, width)
    tap, channel = np.divmod(column - strip * taps * width, channels)
    y = (row // max(wide, 1) * down.stride - shape.top)[:, None] + tap // across.size * down.dilation
    x = (row % max(wide, 1) * across.stride - shape.left)[:, None] + tap % across.size * across.dilation
    inside = is_row[:, None] & is_column & (y >= 0) & (y < shape.height) & (x >= 0) & (x < shape.width)
    offsets = strip * shape.height * shape.width * width + (y * shape.width + x) * channels + channel
    return inside, Pattern(offsets[inside], size) if inside.any() else None


def _repeated(first: int, count: int, unit: int, times: int, stride: int) -> tuple[Array, Array]:
    """The numbers of the rows or columns, each repeat in whole units, and which of them were asked for."""
    within = np.arange(align_up(count, unit))
    return np.ravel(first + np.arange(times)[:, None] * stride * unit + within), np.tile(within < count, times)
