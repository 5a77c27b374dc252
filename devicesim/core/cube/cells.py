"""Elements on their way through the cube, with their junk. A change of layout is one function, applied to both."""

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...dtypes import Array, DataType
from ...findings import Kind
from ...isa.memories import MEMORIES
from ..operands import Bursts, Operand
from ..state.junk import Tags
from ..steps import Atomic

if TYPE_CHECKING:
    from ..core import Core

bursts_of = functools.lru_cache(maxsize=1024)(Bursts)


class Cells(NamedTuple):
    """`tags` has the shape of `values`. As read from memory, and as written to it, they are bytes."""

    values: Array
    tags: Tags = None

    def arranged(self, layout: Callable[[Array], Array]) -> "Cells":
        return Cells(layout(self.values), None if self.tags is None else layout(self.tags))

    def padded(self, *shape: int) -> "Cells":
        """With zeros after the end of each axis."""
        if self.values.shape == shape:
            return self
        return self.arranged(lambda each: np.pad(each, [(0, more) for more in np.subtract(shape, each.shape)]))

    def as_elements(self, bits: int) -> "Cells":
        """The bytes of the last axis, as unsigned numbers. Those of 4 bits take a byte each."""
        values, tags = self
        if bits == 4:
            halves = np.stack([values & 15, values >> 4], axis=-1).reshape(*values.shape[:-1], -1)
            return Cells(halves, None if tags is None else tags.repeat(2, axis=-1))
        size = bits // 8
        return Cells(values.view(f"u{size}"), None if tags is None else _worst_of(tags, size))

    def as_bytes(self, bits: int) -> "Cells":
        """The reverse of `as_elements`, for numbers of any type."""
        values, tags = self
        if bits == 4:
            return Cells(values[..., ::2] & 15 | values[..., 1::2] << 4, None if tags is None else _worst_of(tags, 2))
        data = np.ascontiguousarray(values).view(np.uint8)
        return Cells(data, None if tags is None else tags.repeat(bits // 8, axis=-1))


def _worst_of(tags: Array, group: int) -> Array:
    return functools.reduce(np.maximum, (tags[..., at::group] for at in range(group)))


def joined(parts: Sequence[Cells], axis: int) -> Cells:
    if len(parts) == 1:
        return parts[0]
    values = np.concatenate([part.values for part in parts], axis)
    if all(part.tags is None for part in parts):
        return Cells(values)
    tags = [np.zeros(part.values.shape, np.uint32) if part.tags is None else part.tags for part in parts]
    return Cells(values, np.concatenate(tags, axis))


def bits_of(dtype: DataType) -> int:
    """A type that packs a pair into each byte has half as many for one number."""
    return dtype.bitwidth // 2 if dtype.name.endswith("x2") else dtype.bitwidth


def read(core: "Core", pipe: int, source: Operand, offset: int, bursts: Bursts) -> Cells:
    """A row of bytes for each burst, from any memory. They may be a view of it."""
    start = Operand(source.region, source.address + offset, source.dtype)
    if source.region.buffer < 0:
        return Cells(*core.memories[source.region.buffer].read_bursts(pipe, start, bursts))
    return Cells(*core.gm.read(pipe, start, bursts))


def write(
    core: "Core",
    pipe: int,
    target: Operand,
    offset: int,
    bursts: Bursts,
    cells: Cells,
    atomic: Atomic | None = None,
    sub_block: int = 0,
) -> None:
    """The bytes may have any shape. `sub_block` is the vector core whose UB a cube core writes."""
    start = Operand(target.region, target.address + offset, target.dtype)
    shape, (values, tags) = (bursts.number, bursts.length), cells
    values, tags = values.reshape(shape), None if tags is None else tags.reshape(shape)
    if target.region.buffer >= 0:
        core.gm.write(pipe, start, bursts, values, tags, atomic)
    elif core.has(target.region):
        core.memories[target.region.buffer].write_bursts(pipe, start, bursts, values, tags)
    else:
        core.siblings.send(pipe, start, bursts, values, tags, sub_block)


def check_aligned(core: "Core", operand: Operand, multiple: int) -> None:
    if operand.address % multiple and operand.region.buffer < 0:
        memory = MEMORIES[operand.region.buffer].name
        message = (
            f"an operand starts at byte {operand.address} of {memory}; this instruction needs a multiple of {multiple}"
        )
        core.report(Kind.MISALIGNED, message, fix=f"give every buffer in {memory} a multiple of {multiple} bytes")
