"""A matrix of sums in L0C: Nz, in strips of 16 numbers of 4 bytes. Only its own rows and columns are touched."""

from typing import TYPE_CHECKING, Final, NamedTuple

import numpy as np

from ...dtypes import Array
from ...intervals import Span
from ...isa.cube import ROWS
from ...isa.memories import L0C
from ..operands import Bursts, Operand, align_up
from ..state.junk import Tags, spoil, worst
from .cells import Cells, bursts_of, joined, read, write
from .layouts import from_nz, swapped, to_nz

if TYPE_CHECKING:
    from ..core import Core

SIZE: Final = 4
ROW: Final = ROWS * SIZE  # bytes, in a strip


class Sums(NamedTuple):
    start: Operand
    rows: int
    columns: int
    stored_rows: int  # from one strip to the next

    @property
    def fractal_spans(self) -> list[Span]:
        strips = bursts_of(-(-self.columns // ROWS), align_up(self.rows, ROWS) * ROW, self.stored_rows * ROW)
        return strips.spans(self.start.address)

    def _parts(self) -> list[tuple[int, int, Bursts]]:
        """The offset, the width and the bursts of the whole strips, and of a last narrow one."""
        strips, rest = divmod(self.columns, ROWS)
        pitch = self.stored_rows * ROW
        whole = [(0, ROWS, bursts_of(strips, self.rows * ROW, pitch))] if strips else []
        return whole + ([(strips * pitch, rest, bursts_of(self.rows, rest * SIZE, ROW))] if rest else [])

    def read(self, core: "Core", pipe: int) -> Cells:
        """Unsigned elements, in a matrix of their own."""
        parts = []
        for offset, width, bursts in self._parts():
            cells = read(core, pipe, self.start, offset, bursts).as_elements(8 * SIZE)
            parts.append(cells.arranged(_from_strips if width == ROWS else np.copy))
        return joined(parts, axis=1)

    def add(self, core: "Core", pipe: int, values: Array, tags: Tags) -> None:
        """`values` may be changed."""
        if tags is None and not self.columns % ROWS:  # the usual case, in place
            ((_, _, bursts),), memory = self._parts(), core.memories[L0C.number]
            data, junk = memory.read_bursts(pipe, self.start, bursts)
            if junk is None:
                strips = data.view(values.dtype).reshape(bursts.number, self.rows, ROWS)
                strips += swapped(values.reshape(self.rows, bursts.number, ROWS))
                memory.write_bursts(pipe, self.start, bursts, data, None)
                return
        first = self.read(core, pipe)
        values += first.values.view(values.dtype)
        self.write(core, pipe, Cells(values, spoil(worst(tags, first.tags))))

    def write(self, core: "Core", pipe: int, matrix: Cells) -> None:
        split = self.columns // ROWS * ROWS
        for offset, width, bursts in self._parts():
            part = matrix.arranged(lambda each: to_nz(each[:, :split], ROWS)) if width == ROWS else None
            part = part or matrix.arranged(lambda each: each[:, split:])
            write(core, pipe, self.start, offset, bursts, part.as_bytes(8 * SIZE))


def _from_strips(strips: Array) -> Array:
    return from_nz(strips, ROWS)
