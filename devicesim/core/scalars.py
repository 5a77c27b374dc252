"""Single elements, read and written by the scalar unit."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..dtypes import Array, DataType, uint8
from ..intervals import Span
from ..isa.pipes import S
from .events import LoadedScalar, Scalar
from .operands import Operand, Pattern, Region, addresses_of, bytes_at
from .state.junk import ALL_BITS, Tags, with_bits
from .steps import AccessKind, Origin, Watch

if TYPE_CHECKING:
    from .core import Core

_new = tuple.__new__  # a third of the cost of calling the class
_FEW_SPANS = 16  # more of them are checked as one access with holes


def to_element(value: Any, dtype: DataType) -> Array:
    """`value` as an array of one element, converted as C would. A NumPy number of that type keeps its bits."""
    if not dtype.integral:
        return np.array([value if type(value) is dtype.numpy.type else float(value)], dtype.numpy)
    return np.array([dtype.wrap(int(value)) if value - value == 0 else 0], dtype.numpy)


def get_value(core: "Core", operand: Operand) -> Scalar:
    dtype, region, mark = operand.dtype, operand.region, None
    if not region.is_local:
        data, tags = (core.uncached if core.uncached.active else core.cache).read(operand)
        element = data.view(dtype.numpy)
        mark = LoadedScalar(
            Watch(region.buffer, operand.address, operand.address + dtype.size), S, core.clocks.issued[S]
        )
    elif not core.has(region):
        return Scalar(0)
    else:
        core.clocks.start(S, 1)
        memory = core.memories[region.buffer]
        element, tags = memory.read(S, operand, 1, dtype.size)
        if tags is not None:
            tags = memory.load(bytes_at(operand), dtype.size)[1]
        mark = core.progress.source_of(operand.address)
    if tags is not None and (trial := core.kernel.trial) and trial.stand_in:
        element, tags = trial.stand_in.replace(element, (tags & ALL_BITS).astype(np.uint8)), None
    value = int(element[0]) if dtype.integral else float(element[0])
    if tags is None:
        return _new(Scalar, (value, mark, -1))
    return Scalar(value, core.junk.origin(tags), int.from_bytes((tags & ALL_BITS).astype(np.uint8).tobytes(), "little"))


def set_value(core: "Core", operand: Operand, scalar: Scalar) -> None:
    size, region = operand.dtype.size, operand.region
    data, tags = to_element(scalar.value, operand.dtype).view(np.uint8), _byte_tags(core, scalar, size)
    if not region.is_local:
        (core.uncached if core.uncached.active else core.cache).write(operand, data, tags)
    elif core.has(region):
        core.clocks.start(S, 1)
        if not core.kernel.auto_sync:
            core.clocks.follow_scalar_stores()
        memory = core.memories[region.buffer]
        memory.touch(S, AccessKind.WRITE, operand, 1, size)
        memory.store(bytes_at(operand), size, data, tags)


def _byte_tags(core: "Core", scalar: Scalar, size: int) -> Tags:
    if not isinstance(scalar.mark, Origin):
        return None
    bits = (scalar.junk_bits % (1 << 8 * size)).to_bytes(size, "little")
    return with_bits(core.junk.tag_of(scalar.mark), np.frombuffer(bits, np.uint8))


def announce_run(core: "Core", kind: AccessKind, region: Region, spans: Sequence[Span], pipe: int = S) -> None:
    """Check accesses to a core's own memory that compiled code has made by itself, with nothing else between them."""
    memory = core.memories[region.buffer]
    if pipe == S and kind is AccessKind.WRITE and not core.kernel.auto_sync:
        core.clocks.follow_scalar_stores()
    if len(spans) <= _FEW_SPANS:
        for start, stop in spans:
            memory.touch(pipe, kind, Operand(region, start, uint8), stop - start, 1)
        return
    offsets = addresses_of(np.array(spans)) - spans[0][0]
    memory.touch(pipe, kind, Operand(region, spans[0][0], uint8), Pattern(offsets, 1), 1)
