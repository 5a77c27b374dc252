"""Matrices in fractals. A fractal is 16 rows of 32 bytes, and memory does not know how they are arranged.

Nz keeps a matrix as strips, each one fractal wide and all rows long. Zz keeps it fractal by fractal, along its rows.
Zn, in L0B, is the Nz of the transpose.
"""

import numpy as np

from ...dtypes import Array
from ...isa.cube import ROWS
from ..operands import BLOCK


def strip_width(bits: int) -> int:
    """C0: the elements in a row of a fractal."""
    return BLOCK * 8 // bits


def swapped(blocks: Array) -> Array:
    """With the two axes before the last exchanged. Moving each last axis as one item is several times as fast."""
    if blocks.strides[-1] != blocks.itemsize:
        return blocks.swapaxes(-2, -3).copy()
    whole = blocks.view(f"V{blocks.shape[-1] * blocks.itemsize}")
    return np.ascontiguousarray(whole.swapaxes(-2, -3)).view(blocks.dtype)


def from_nz(strips: Array, width: int) -> Array:
    """`strips` has a row for each strip."""
    return swapped(strips.reshape(len(strips), -1, width)).reshape(-1, len(strips) * width)


def to_nz(matrix: Array, width: int) -> Array:
    return swapped(matrix.reshape(len(matrix), -1, width)).reshape(-1, len(matrix) * width)


def from_zz(bands: Array, width: int) -> Array:
    """`bands` has a row for each 16 rows of the matrix."""
    return swapped(bands.reshape(len(bands), -1, ROWS, width)).reshape(len(bands) * ROWS, -1)


def to_zz(matrix: Array, width: int) -> Array:
    return swapped(matrix.reshape(len(matrix) // ROWS, ROWS, -1, width)).reshape(len(matrix) // ROWS, -1)


def turned_squares(squares: Array, width: int) -> Array:
    """Each row is a square of whole fractals, and becomes its transpose.

    Wide fractals lie above one another in it, and narrow ones side by side.
    """
    number, side = len(squares), max(width, ROWS)
    if width >= ROWS:
        return squares.reshape(number, side, side).swapaxes(1, 2).reshape(number, -1)
    halves = ROWS // width
    return squares.reshape(number, halves, halves, width, width).transpose(0, 2, 1, 4, 3).reshape(number, -1)
