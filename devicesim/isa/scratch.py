"""How many bytes of scratch each library routine asks for.

The core checks kernels against these formulas, and the generator translates them into C++ for the host's
`Get...TmpSize` functions. So they keep to the Python that `generate/formulas.py` knows.
`size` is an element's, in bytes.
"""

from typing import NamedTuple


class Sizes(NamedTuple):
    most: int  # more brings no gain
    least: int


def exactly(length: int) -> Sizes:
    return Sizes(length, length)


def up(number: int, multiple: int) -> int:
    return (number + multiple - 1) // multiple * multiple


def power_below(number: int) -> int:
    """The largest power of two that is not above it."""
    return 1 if number <= 1 else 2 * power_below(number // 2)


def in_multiples(count: int, size: int, factor: int) -> Sizes:
    return Sizes(factor * max(count * size, 256), factor * 256)


# Element-wise routines that ask for more than a multiple of their source.


def acosh(count: int, size: int, reuse: bool, on_950: bool) -> Sizes:
    factor = 1 if size == 4 else 2
    return Sizes(max(factor * count, 256) * size, factor * 256)


def axpy(count: int, size: int, reuse: bool, on_950: bool) -> Sizes:
    return in_multiples(count, size, 0 if size == 4 else 4)


def clamp(count: int, size: int, reuse: bool, on_950: bool) -> Sizes:
    least = 64 if size == 4 else 128
    return Sizes(max(count, least), least)


def digamma(count: int, size: int, reuse: bool, on_950: bool) -> Sizes:
    if on_950:
        return exactly(in_multiples(count, size, 4 if size == 2 else 0).most)
    return in_multiples(count, size, 16 if size != 4 else 6 if reuse else 7)


def exp(count: int, size: int, reuse: bool, on_950: bool) -> Sizes:
    return in_multiples(count, 4, 4 if size != 4 else 2 if reuse else 3)


def gelu(count: int, size: int, reuse: bool, on_950: bool) -> Sizes:
    return in_multiples(count, 4, 3)


def lgamma(count: int, size: int, reuse: bool, on_950: bool) -> Sizes:
    return exactly(4 * count) if on_950 else in_multiples(count, size, 26 if size != 4 else 7 if reuse else 8)


def log2(count: int, size: int, reuse: bool, on_950: bool) -> Sizes:
    return in_multiples(count, 4, 1 if size == 2 else 0)


def reglu(count: int, size: int, reuse: bool, on_950: bool) -> Sizes:
    return exactly(256) if size == 4 else in_multiples(count, size, 6)


def power_factor(size: int, integral: bool, two_tensors: bool, on_950: bool) -> int:
    if on_950:
        return 0 if integral else 3 if size == 4 else 6
    if size != 4 and not integral:
        return 14
    return (6 if integral else 4) + (0 if two_tensors else 1)


def power(count: int, size: int, integral: bool, two_tensors: bool, on_950: bool) -> Sizes:
    if on_950:
        return exactly(0 if integral else 12 * count)
    factor = power_factor(size, integral, two_tensors, on_950)
    smallest = 256 if size == 4 else 128
    extra = 0 if integral else 256
    return Sizes(factor * max(count * size, smallest) + extra, factor * (256 if integral else smallest) + extra)


def power_of_floats(count: int, size: int, reuse: bool, on_950: bool) -> Sizes:
    return power(count, size, False, True, on_950)


def whole_range_sine(count: int) -> Sizes:
    return exactly(8 * up(count, 32) + 32)


# Reductions.


def _folded_rows(rows: int) -> int:
    """What the first step of a reduction in halves leaves."""
    return rows // 2 if rows > 1 and rows == power_below(rows) else power_below(rows)


def _folded_columns(rows: int, columns: int) -> int:
    return columns // 2 if rows > 1 and columns == power_below(columns) else power_below(columns)


def reduce_sum(rows: int, columns: int, size: int, of_rows: bool, reuse: bool) -> Sizes:
    if reuse or (of_rows and columns <= 64):
        return exactly(0)
    return exactly(4 * rows * _folded_columns(rows, columns) if of_rows else _folded_rows(rows) * 4 * up(columns, 8))


def reduce_extreme(rows: int, columns: int, size: int, of_rows: bool, reuse: bool) -> Sizes:
    if reuse or (of_rows and columns * size <= 32):
        return exactly(0)
    if of_rows:
        return exactly(rows * (32 if columns * size < 256 else 256))
    return exactly(_folded_rows(rows) * up(columns * size, 32))


def reduce_truth(rows: int, columns: int, size: int, of_rows: bool, reuse: bool) -> Sizes:
    if size == 1 and of_rows:
        return exactly(2 * up(columns, 32) + 32 * rows)
    return reduce_extreme(rows, columns, size, of_rows, reuse)


def reduce_product(rows: int, columns: int, size: int, of_rows: bool, reuse: bool) -> Sizes:
    if of_rows:
        return exactly(256 + (0 if reuse else 4 * (max(8, _folded_columns(rows, columns)) + 8 * rows)))
    return reduce_extreme(rows, columns, size, of_rows, reuse)


def row_sum(columns: int, size: int) -> Sizes:
    return exactly(up(up(columns * size, 256) // 256 * size, 32))


def row_mean(columns: int, size: int, sum_size: int) -> Sizes:
    if size == 2 and sum_size == 4:
        return exactly(up(up(columns, 64) // 64, 32) + 4 * up(columns, 16))
    return exactly(up(up(columns * size, 256) // 256, 32))


def xor_sum(count: int, size: int, reuse: bool) -> Sizes:
    return exactly(in_multiples(count, size, 2 if reuse else 3).most)


def cumulative_sum(rows: int, columns: int, size: int, of_rows: bool) -> Sizes:
    if not of_rows:
        return exactly(4 * rows * columns if size == 2 else 0)
    row = columns * (6 if size == 2 else 2 * size)
    return Sizes(up(rows, 16) * row, 16 * row)


# The softmax family. On the 910B each works on as many rows at a time as its scratch holds.


def _by_rows(rows: int, floats: int) -> Sizes:
    return Sizes(4 * rows * floats, 4 * floats)


def softmax(rows: int, columns: int, size: int, on_950: bool) -> Sizes:
    sizes = _by_rows(rows, 32 // size + columns + 64)
    if not on_950:
        return sizes
    floor = 4 * (rows * (8 + columns) + 256 + up(rows, 8))
    return Sizes(max(floor, sizes.most), max(floor, 4 * rows * (32 // size + columns)))


def softmax_flash(rows: int, columns: int, size: int, update: bool, on_950: bool) -> Sizes:
    if not update:
        return softmax(rows, columns, size, on_950)
    if on_950:
        return Sizes(softmax(rows, columns, size, False).most, 4 * rows * (32 // size + columns))
    return _by_rows(rows, 4 * (32 // size) + 2 * columns)


def softmax_grad(rows: int, columns: int, size: int, only_sums: bool, on_950: bool) -> Sizes:
    sizes = _by_rows(rows, 96 + 3 * columns if size == 2 else (72 if only_sums else 80) + columns)
    return Sizes(sizes.most, 4 * (up(rows, 64) if only_sums else up(2 * rows, 128))) if on_950 else sizes


def flash_v2_row(columns: int, size: int, sum_size: int, basic: bool) -> int:
    """Bytes for one row. `basic` is for shapes that the fast path takes."""
    block = 32 // sum_size
    widened = 0 if size != 2 else columns if basic else columns + block
    return 4 * (block + widened + (128 if basic and columns == 1024 else 64))


def _below_16k(rows: int, columns: int) -> int:
    return rows if rows * columns < 16384 else _below_16k(rows // 2, columns)


def flash_v2(rows: int, columns: int, size: int, sum_size: int, basic: bool, by_blocks: bool) -> Sizes:
    wide = basic and columns % 64 == 0
    whole = wide and rows % 8 == 0
    most = (_below_16k(rows, columns) if whole else rows) * flash_v2_row(columns, size, sum_size, whole)
    fewest = min(32 // size, rows) if by_blocks else 8 if wide else 1
    return Sizes(most, fewest * flash_v2_row(columns, size, sum_size, wide))


def flash_v2_on_950(rows: int, columns: int, size: int, sum_size: int, update: bool, basic: bool) -> Sizes:
    block = 32 // sum_size
    if not update:
        floor = rows * ((4 if basic else 8) + columns) + 256 + up(rows, 8)
        return Sizes(softmax(rows, columns, sum_size, True).most, 4 * max(floor, rows * (block + columns)))
    halves = up(2 * rows, 128) + rows * ((2 if sum_size == 2 else 3) * block + columns)
    least = 4 * (halves if size == 2 else up(rows, 64) + 2 * rows * block)
    whole = basic and columns % 64 == 0 and rows % 8 == 0
    row = block + 64 + (0 if size != 2 else columns if whole else columns + block)
    return Sizes(least if rows <= 2 else 4 * rows * row, least)


def flash_v3(rows: int, columns: int, sum_size: int, update: bool, on_950: bool) -> Sizes:
    if on_950:
        return exactly(4 * rows * (64 + columns + (32 // sum_size if update else 0)))
    return _by_rows(rows, 5 * (32 // sum_size) + 2 * columns + 64)


# Norms. `pitch` is the padded length of a row.


def layer_norm(rows: int, pitch: int, size: int, reuse: bool) -> Sizes:
    """Also DeepNorm's, and GroupNorm's with a group for a row."""
    copies = 2 if reuse and size == 4 else 3
    statistics = 2 * up(4 * rows, 32)
    return Sizes(copies * up(4 * rows * pitch, 32) + statistics, copies * up(4 * pitch, 32) + statistics)


def normalize(rows: int, columns: int, size: int, gamma_size: int, on_950: bool) -> Sizes:
    if on_950:
        return exactly(0)
    row = 4 * up(columns, 32 // size)
    return Sizes(2 * row + 2 * up(rows, 8) * row, max(up(4 * rows, 32), (2 if gamma_size == 4 else 4) * row))


def layer_norm_by_rows(rows: int, columns: int, size: int, gives_rstd: bool, on_950: bool) -> Sizes:
    if on_950:
        return exactly(4 * (up(up(columns, 64) // 64, 128) + (1 if gives_rstd else 2) * rows))
    sizes = normalize(rows, columns, size, size, on_950)
    return Sizes(sizes.most + up(4 * rows, 32), sizes.least + up(4 * rows, 32))


def layer_norm_grad(rows: int, pitch: int, size: int, reuse: bool, on_950: bool) -> Sizes:
    if on_950:
        return exactly(0 if reuse and size == 4 else 8 * up(pitch, 8))
    row = pitch * size * (9 if size == 2 else 4 if reuse else 6)
    return Sizes(max(rows, pitch) * row, min(rows, pitch) * row)


def layer_norm_grad_beta(rows: int, pitch: int, size: int) -> Sizes:
    return _by_rows(rows, pitch * (4 if size == 2 else 2))


def batch_norm(rows: int, pitch: int, size: int, basic: bool) -> Sizes:
    statistics = 2 * up(4 * pitch, 32)
    strip = 256 if basic else 64 if size == 2 else 32
    return Sizes(3 * up(4 * rows * pitch, 32) + statistics, 3 * rows * strip + statistics)


def rms_norm(rows: int, pitch: int, size: int) -> Sizes:
    row = pitch * (2 if size == 2 else 1)
    return Sizes(4 * (rows * row + up(rows, 32 // size)), 4 * (row + 8))


def welford_update(count: int, size: int, reuse: bool, on_950: bool) -> Sizes:
    least = 0 if on_950 else 768 if size == 2 else 256 if reuse else 512
    return Sizes(up(count, 64) // 64 * least, least)


def welford_finalize(count: int, on_950: bool) -> Sizes:
    if on_950:
        return exactly(4 * (count + up(power_below(count) // 64, 128)))
    return Sizes(max(1024, 512 + 8 * count), 1024)


# Quantisation.


def quantize(count: int) -> Sizes:
    return Sizes(up(max(2 * count, 512), 32), 512)


def dequantize(rows: int, columns: int) -> Sizes:
    return Sizes(4 * (72 + (rows + 1) * columns), 4 * (72 + 2 * columns))


def antiquantize(count: int, rows: int, scales: int, transposed: bool, to_half: bool) -> Sizes:
    if to_half:
        return exactly(0)
    if scales == 1:
        return Sizes(4 * count, 1024)
    return exactly(320 * scales if transposed else 8 * scales + 256 * rows)


# Rearranging, filtering and sorting.


def broadcast(count: int, given: int, rows: int, columns: int, size: int, of_rows: bool) -> Sizes:
    """From `given` elements to `count`. With `of_rows` each row repeats one. Bytes are widened to halves first."""
    widened = 2 * (up(given, 16) + up(count, 16)) if size == 1 else 0
    if given == count or given == 1:
        return exactly(widened + 32 if size == 1 else 0)
    if not of_rows:
        return exactly(widened + 32)
    block = 32 // max(size, 2)
    row = 0 if columns % block == 0 else up(columns, block) * max(size, 2)
    return Sizes(32 * up(rows, 8) + rows * row + widened, block * (32 + row) + widened)


def pad(count: int) -> Sizes:
    return Sizes(64 * up(count, 16), 1024)


def drop_out(count: int) -> Sizes:
    return Sizes(max(8 * count, 512), 512)


def select_by_bytes(count: int, mask_size: int, copies_mask: bool) -> Sizes:
    extra = up(count * mask_size, 32) if copies_mask else 0
    return Sizes(max(1024, 2 * up(count, 32) + 512) + extra, max(1024, 2 * up(min(count, 4096), 32) + 512) + extra)


def transpose(kind: int, length: int, size: int) -> Sizes:
    """`kind` is a TransposeType. Those that take fractals apart need room for one or two."""
    if kind > 6:
        return exactly(0)
    return Sizes(16 * up(length, 16) * size, 256 * size) if kind <= 2 else exactly(512 * size)


def to_channel_blocks(n: int, c: int, d: int, area: int, fractal: bool) -> Sizes:
    plane = 2 * d * up(area, 16)
    if fractal:
        return exactly(max(c * plane, 2 * d * area * up(n, 16)) + up(n, 16) * up(c, 16) * plane)
    return exactly(plane + up(c, 16) * plane)


def from_channel_blocks(n: int, c: int, d: int, area: int, fractal: bool) -> Sizes:
    image = 2 * d * up(area, 16) * up(c, 16)
    return exactly(up(n, 16) * image * (1 if n % 16 == 0 and c % 16 == 0 else 2) if fractal else image + 512)


def sort_records(count: int) -> Sizes:
    return exactly(8 * count)


def radix_sort(count: int, size: int, index_size: int, reuse: bool, given_indices: bool, gives_indices: bool) -> Sizes:
    own = 0 if reuse else size + (index_size if given_indices else 0)
    made = gives_indices and not given_indices
    return exactly(512 + up(count, 32) * ((5 if made else 7) if size == 1 else 7 + own + (4 if made else 0)))


def radix_select(pitch: int, size: int, copies_source: bool, made_indices: int) -> Sizes:
    """Without what a sort of the results takes."""
    keys = size * (max(pitch, 256) if size == 8 else pitch)
    return exactly(keys + max(4 * pitch, 512) + (size * pitch if copies_source else 0) + 4 * made_indices)


def top_k(rows: int, pitch: int, given_indices: bool, short_rows: bool, largest: bool, on_950: bool) -> Sizes:
    indices = 0 if given_indices else 4
    if not short_rows:
        return exactly((16 + indices) * pitch)
    return exactly((8 + indices) * rows * pitch + (0 if on_950 else 64 if largest else 64 + 4 * rows * pitch))
