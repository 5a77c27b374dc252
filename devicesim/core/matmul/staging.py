"""A vector core's tensors on their way to the cube and back. The 910B has no path for that, and goes through GM."""

from typing import TYPE_CHECKING

import numpy as np

from ...dtypes import DataType
from ...findings import Kind
from ...isa.pipes import MTE2, MTE3
from ..cube.cells import Cells, bursts_of, read, write
from ..operands import BLOCK, Bursts, Operand, Region, Tensor, align_up
from ..state.junk import LITTER

if TYPE_CHECKING:
    from ..core import Core

_UNUSED = "what the Matmul object leaves in a tensor beyond its result"


def length_of(tensor: Tensor) -> int:
    return max(0, align_up(tensor.stop - tensor.address, BLOCK))


class Staged:
    """The bytes of a whole tensor in UB, in the system's workspace."""

    def __init__(self, tensor: Tensor) -> None:
        self.tensor = Operand(tensor.region, tensor.address, tensor.dtype)
        self._length = length_of(tensor)
        self._data = np.full(self._length, LITTER, np.uint8)
        self._tags = np.zeros(self._length, np.uint32)
        self._written = np.zeros(self._length, np.uint8)

    @property
    def dtype(self) -> DataType:
        return self.tensor.dtype

    def copy_out(self, core: "Core") -> None:
        core.clocks.start(MTE3, self._length // core.chip.gm_bytes_per_cycle)
        if self._length:
            data, tags = read(core, MTE3, self.tensor, 0, bursts_of(1, self._length))
            self._data[:], self._tags[:] = data[0], 0 if tags is None else tags[0]

    def copy_in(self, core: "Core") -> None:
        core.clocks.start(MTE2, self._length // core.chip.gm_bytes_per_cycle)
        if unused := self._length - int(np.count_nonzero(self._written)):
            self._tags[self._written == 0] = core.junk.tag(Region(_UNUSED, 0, unused), 0, unused)
        if self._length:
            cells = Cells(self._data, self._tags if self._tags.any() else None)
            write(core, MTE2, self.tensor, 0, bursts_of(1, self._length), cells)

    def read(self, core: "Core", pipe: int, offset: int, bursts: Bursts) -> Cells:
        self._check(core, "reads", offset + bursts.extent)
        tags = bursts.view(self._tags, offset)
        return Cells(bursts.view(self._data, offset), tags if tags.any() else None)

    def write(self, core: "Core", pipe: int, offset: int, bursts: Bursts, cells: Cells) -> None:
        self._check(core, "writes", offset + bursts.extent)
        shape = bursts.number, bursts.length
        bursts.put(self._data, offset, cells.values.reshape(shape))
        bursts.put(self._tags, offset, 0 if cells.tags is None else cells.tags.reshape(shape))
        bursts.put(self._written, offset, 1)

    def _check(self, core: "Core", verb: str, stop: int) -> None:
        if stop > self._length:
            message = (
                f"the Matmul object {verb} {stop} bytes of a tensor in {self.tensor.region.name} of {self._length}"
            )
            core.halt(Kind.OUT_OF_BOUNDS, message, fix="give the tensor the size of the matrix, or of a base tile")
