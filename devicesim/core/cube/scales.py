"""The scales of MX formats: a power of two for each 32 factors along K.

They lie in memories of their own, at a sixteenth of their factors' address, in fractals of 16 x 2 bytes.
"""

from typing import TYPE_CHECKING

import numpy as np

from ...isa.cube import ROWS
from ...isa.cube_parameters import LoadData2DMxParams
from ...isa.memories import L0A, LEFT_SCALES, RIGHT_SCALES
from ...isa.pipes import MTE1, M
from ..operands import BLOCK, Operand
from ..state.junk import worst
from .cells import Cells, bursts_of, read, write
from .layouts import from_zz

if TYPE_CHECKING:
    from ..core import Core

_SHARED_BY = 32
_WIDTH = BLOCK // ROWS  # scales in a row of a fractal
_ADDRESS_RATIO = 16
_VALUES = np.append(2.0 ** np.arange(-127, 128), np.nan)


def _place_of(core: "Core", factors: Operand) -> Operand:
    memory = LEFT_SCALES if factors.region.buffer == L0A.number else RIGHT_SCALES
    return Operand(core.memories[memory.number].whole, factors.address // _ADDRESS_RATIO, factors.dtype)


def load(core: "Core", factors: Operand, src: Operand, params: LoadData2DMxParams) -> None:
    top, left, bands, fractals, source_stride, target_stride = params
    core.clocks.start(MTE1, bands * fractals)
    source = bursts_of(bands, fractals * BLOCK, source_stride * BLOCK)
    cells = read(core, MTE1, src, (top * source_stride + left) * BLOCK, source)
    write(core, MTE1, _place_of(core, factors), 0, bursts_of(bands, fractals * BLOCK, target_stride * BLOCK), cells)


def scaled(core: "Core", cells: Cells, factors: Operand) -> Cells:
    """`cells` has K along its rows. The result is in float64, which no scale overflows."""
    rows, k = cells.values.shape
    length = -(-k // (_SHARED_BY * _WIDTH)) * BLOCK
    scales = read(core, M, _place_of(core, factors), 0, bursts_of(-(-rows // ROWS), length, length))
    exponents, tags = scales.arranged(lambda each: from_zz(each, _WIDTH)[:rows].repeat(_SHARED_BY, axis=1)[:, :k])
    return Cells(cells.values * _VALUES[exponents], worst(cells.tags, tags))
