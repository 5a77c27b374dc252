"""Where the elements of a Matmul object's matrices lie, and reading and writing a rectangle of them."""

from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from ...dtypes import DataType
from ...isa.cube import ROWS
from ..cube.cells import Cells, bits_of, bursts_of, read, write
from ..cube.layouts import from_nz, to_nz
from ..operands import Bursts, Operand, align_up
from ..steps import Atomic

if TYPE_CHECKING:
    from ..core import Core


class Rectangle(NamedTuple):
    row: int
    column: int
    rows: int
    columns: int

    @property
    def transposed(self) -> "Rectangle":
        return Rectangle(self.column, self.row, self.columns, self.rows)


class Storage(Protocol):
    @property
    def dtype(self) -> DataType: ...

    def read(self, core: "Core", pipe: int, offset: int, bursts: Bursts) -> Cells: ...

    def write(self, core: "Core", pipe: int, offset: int, bursts: Bursts, cells: Cells) -> None: ...


class InMemory(NamedTuple):
    tensor: Operand
    atomic: Atomic | None = None

    @property
    def dtype(self) -> DataType:
        return self.tensor.dtype

    def read(self, core: "Core", pipe: int, offset: int, bursts: Bursts) -> Cells:
        return read(core, pipe, self.tensor, offset, bursts)

    def write(self, core: "Core", pipe: int, offset: int, bursts: Bursts, cells: Cells) -> None:
        write(core, pipe, self.tensor, offset, bursts, cells, self.atomic)


class Placed(NamedTuple):
    """A matrix in its storage. All count elements."""

    storage: Storage
    pitch: int  # from row to row; in strips, the rows that each holds
    strip: int = 0  # the width of a strip, or 0 if it lies in rows
    transposed: bool = False  # what lies there is its transpose
    start: int = 0

    def _bursts(self, part: Rectangle) -> tuple[int, Bursts]:
        bits, strip = bits_of(self.storage.dtype), self.strip
        if strip:
            first = (part.column // strip * self.pitch + part.row) * strip
            shape = -(-(part.column % strip + part.columns) // strip), part.rows * strip, self.pitch * strip
        else:
            first, shape = part.row * self.pitch + part.column, (part.rows, part.columns, self.pitch)
        number, length, pitch = shape
        return (self.start + first) * bits // 8, bursts_of(number, -(-length * bits // 8), pitch * bits // 8)

    def read(self, core: "Core", pipe: int, part: Rectangle) -> Cells:
        """As unsigned elements."""
        if self.transposed:
            return self._replace(transposed=False).read(core, pipe, part.transposed).arranged(np.transpose)
        cells = self.storage.read(core, pipe, *self._bursts(part)).as_elements(bits_of(self.storage.dtype))
        skipped = part.column % self.strip if self.strip else 0
        if self.strip:
            cells = cells.arranged(lambda each: from_nz(each, self.strip))
        return cells.arranged(lambda each: each[:, skipped : skipped + part.columns])

    def write(self, core: "Core", pipe: int, row: int, column: int, cells: Cells) -> None:
        """The last strip is filled with zeros."""
        if self.transposed:
            self._replace(transposed=False).write(core, pipe, column, row, cells.arranged(np.transpose))
            return
        part = Rectangle(row, column, *cells.values.shape)
        if self.strip:
            cells = cells.padded(part.rows, align_up(part.columns, self.strip))
            cells = cells.arranged(lambda each: to_nz(each, self.strip))
        self.storage.write(core, pipe, *self._bursts(part), cells.as_bytes(bits_of(self.storage.dtype)))


def in_strips(storage: Storage, rows: int, width: int, transposed: bool = False) -> Placed:
    """An input in Nz has whole fractals."""
    return Placed(storage, align_up(rows, ROWS), width, transposed)
