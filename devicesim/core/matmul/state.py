"""What a Matmul object has been told, and what follows from that for its next product."""

import itertools
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ...dtypes import DataType
from ...isa.cube import FACTORS, ROWS
from ...isa.enums import CubeFormat
from ...isa.matmul import BatchAxes, MatmulOptions, MatmulTiling, MatrixType
from ..cube.cells import bits_of
from ..cube.layouts import strip_width
from ..cube.products import Hf32
from ..operands import BLOCK, Operand, align_up
from ..state.flags import Flag
from .matrices import InMemory, Placed, Rectangle, Storage, in_strips
from .order import Order
from .product import CHOICES_STRIP, Factors, Product, Scales

if TYPE_CHECKING:
    from ..core import Core


class Factor(NamedTuple):
    storage: Storage
    transposed: bool


class Tile(NamedTuple):
    part: Rectangle
    depth: range


@dataclass(eq=False)
class Matmul:
    a: MatrixType
    b: MatrixType
    c: MatrixType
    dtype: DataType  # of the factors
    options: MatmulOptions
    order: Order
    tiling: MatmulTiling | None = None  # with the part and the pitches as they are now
    axes: tuple[BatchAxes, ...] = ()
    pitch_c: int = 0  # 0 means that of B
    factors: dict[bool, Factor] = field(default_factory=dict)  # by whether it is B
    bias: Storage | None = None
    choices: Operand | None = None
    scales: Scales | None = None
    hf32: Hf32 | None = None
    workspace: Operand | None = None
    tiles: Iterator[Tile] | None = None  # those still to come, once iteration has begun
    last: Product | None = None
    delivered: Product | None = None  # the last that GetTensorC has given
    is_spent: bool = False  # the last Iterate found no tile, and left none to give
    stored: deque[Flag] = field(default_factory=deque)  # for each result in the workspace that has not been fetched
    fetched: int = 0
    awaitable: int = 0  # results that a wait may still be told of
    runs_ahead: bool = False  # the iteration does not wait for its tiles

    def ready_tiling(self, core: "Core") -> MatmulTiling:
        return self.tiling or core.halt_invalid("a Matmul object is used that has no tiling; register it, or call Init")

    def ready_factors(self, core: "Core") -> Factors:
        tiling = self.ready_tiling(core)
        if len(self.factors) < 2:
            core.halt_invalid(f"a Matmul object computes before SetTensor{'B' if False in self.factors else 'A'}")
        left, right = self.factors[False], self.factors[True]
        if (left.storage.dtype.name, right.storage.dtype.name) not in FACTORS[core.chip.architecture]:
            core.unsupported(f"a Matmul of {left.storage.dtype} and {right.storage.dtype} on this chip")
        depth = tiling.kb // 2 if self.choices else tiling.kb
        choices = in_strips(InMemory(self.choices), tiling.n, CHOICES_STRIP) if self.choices else None
        bias = Placed(self.bias, 0) if self.bias and tiling.has_bias else None
        a, b = _placed(left, self.a, tiling.m, tiling.ka), _placed(right, self.b, depth, tiling.n)
        return Factors(a, b, choices, bias, self.scales, self.hf32)

    def all_tiles(self, core: "Core") -> Iterator[Tile]:
        tiling, options = self.ready_tiling(core), self.options
        if min(tiling.base_m, tiling.base_n) <= 0:
            core.halt_invalid(f"a Matmul object iterates over tiles of {tiling.base_m} x {tiling.base_n}")
        m, n, k = tiling.single_m, tiling.single_n, tiling.single_k
        rows, columns = range(-(-m // tiling.base_m)), range(-(-n // tiling.base_n))
        step = tiling.base_k if options.partial_output and tiling.base_k > 0 else max(k, 1)
        by_row = itertools.product(rows, columns)
        places = by_row if tiling.along_n_first == 1 else (each[::-1] for each in itertools.product(columns, rows))
        for (down, across), depth in itertools.product(places, range(0, k, step)):
            if not ((options.skips_below and down > across) or (options.skips_above and down < across)):
                row, column = down * tiling.base_m, across * tiling.base_n
                part = Rectangle(row, column, min(tiling.base_m, m - row), min(tiling.base_n, n - column))
                yield Tile(part, range(depth, min(depth + step, k)))

    def result_in(self, storage: Storage, rows: int, columns: int) -> Placed:
        """As C lies if it is a matrix of this size."""
        size = storage.dtype.size
        if self.c.format is CubeFormat.NZ:
            return Placed(storage, rows, BLOCK // size if self.options.channel_split or size == 1 else ROWS)
        if self.c.format is CubeFormat.COLUMN_MAJOR:
            return Placed(storage, rows, transposed=True)
        return Placed(storage, self.written_width(columns, size))

    def written_width(self, columns: int, size: int) -> int:
        return align_up(columns, BLOCK // size) if self.c.format is CubeFormat.ND_ALIGN else columns


def _placed(factor: Factor, kind: MatrixType, rows: int, columns: int) -> Placed:
    storage, transposed = factor
    if kind.format is CubeFormat.VECTOR:
        return Placed(storage, columns)
    transposed ^= kind.format is CubeFormat.COLUMN_MAJOR
    if transposed:
        rows, columns = columns, rows
    if kind.format is CubeFormat.NZ:
        return in_strips(storage, rows, strip_width(bits_of(storage.dtype)), transposed)
    return Placed(storage, columns, transposed=transposed)
