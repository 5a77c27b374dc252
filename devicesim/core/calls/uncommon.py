"""Calls that few kernels make: shapes, sliced copies, buffers at given addresses, and some of the vector unit's."""

from collections.abc import Sequence

import numpy as np

from ...dtypes import int16, int32
from ...isa.elementwise import ELEMENTWISE
from ...isa.enums import HardEvent, TPosition
from ...isa.parameters import GatherMaskParams
from ...isa.pipes import PIPES_OF_EVENT, V
from ..core import Core
from ..events import Scalar
from ..operands import BLOCK, Operand, Region, Tensor
from ..state.allocator import Allocator
from ..state.queues import Queue, Slot
from ..vector import interpolation
from ..vector.repeats import Repeats
from . import elementwise
from .copies import SlicedAxis, copy_slices
from .masks import Form, extent_of
from .shuffles import gather_mask

_NO_INDEX = Region("the index that a reduction over a whole tensor leaves in the register", 0, 4)
_INDEX_BITS = 0xFFFFFFFF << 32


def make_shape(core: Core, words: Sequence[int]) -> tuple[int, ...]:
    """A compiled tensor holds only a handle to its ShapeInfo, which keeps it cheap to copy."""
    return tuple(words)


def shape_word(core: Core, shape: tuple[int, ...], index: int) -> int:
    return shape[index]


def copy_sliced(core: Core, dst: Operand, src: Operand, targets: Sequence[int], sources: Sequence[int]) -> None:
    width = len(SlicedAxis._fields)
    if not sources:
        core.halt_invalid("a sliced copy is given no axis")
    to, of = ([SlicedAxis(*each[at : at + width]) for at in range(0, len(each), width)] for each in (targets, sources))
    if not all(axis.extent for axis in (*to[:-1], *of[:-1])):
        core.halt_invalid("a sliced copy has no shape: give each SliceInfo a shapeValue, or call SetShapeInfo")
    copy_slices(core, dst, src, to, of)


def pool_top(core: Core, pool: Allocator) -> int:
    return pool.top()


def place_in_queue(core: Core, owner: Allocator, queue: Queue, index: int, address: int, length: int) -> None:
    """It becomes the queue's buffer `index`, and its last."""
    owner.place_in_queue(queue, index, address, length)


def place_buffer(core: Core, owner: Allocator, position: TPosition, address: int, length: int) -> Slot:
    return owner.place_buffer(position, address, length)


def usable_ub(core: Core) -> int:
    return core.kernel.declared_ub or core.ub.whole.stop


def order_pipes(core: Core, event: HardEvent) -> None:
    core.events.order(*PIPES_OF_EVENT[event])


def gather_by_register(
    core: Core, dst: Operand, src: Operand, bits: Operand | None, pattern: int, params: GatherMaskParams
) -> None:
    """The bare instruction of `gather_mask`: it takes its count from the mask register, and leaves that as it is."""
    modes = core.modes
    mask, since = modes.mask, modes.counter_since
    gather_mask(core, dst, src, bits, pattern, since is not None, mask if since else 0, params)
    modes.mask, modes.counter_since = mask, since


def last_extreme(core: Core) -> Scalar:
    """Of the last reduction to a maximum or a minimum: the value's bits, and above bit 32 its index."""
    if not core.architecture.reduces_through_scratch:
        core.halt_invalid(f"{core.chip.name} has no register for the last maximum or minimum")
    core.flags.await_vector_register()
    if core.modes.extreme is None:
        core.halt_invalid("the last maximum or minimum is read before any reduction has made one")
    value, index, tags = core.modes.extreme()
    word = np.uint64(int(value.view(f"u{value.itemsize}")[0]) | (index or 0) << 32)
    if tags is not None and tags.any():
        return Scalar(word, core.junk.origin(tags))
    if index is None:
        return Scalar(word, core.junk.origin(np.array([core.junk.tag(_NO_INDEX, 0, 4)])), _INDEX_BITS)
    return Scalar(word)


def shift_right_rounded(core: Core, dst: Operand, src: Operand, scalar: Scalar, form: Form) -> None:
    """The last bit that is shifted out is added. Only signed types round."""
    name = "shift_right_rounded" if src.dtype in (int16, int32) else "shift_right"
    elementwise.with_scalar(core, ELEMENTWISE[name], dst, src, scalar, form)


def interpolate(
    core: Core,
    dst: Operand,
    src: Operand,
    offsets: Operand,
    weights: Tensor,
    scratch: Operand,
    terms: int,
    per_block: bool,
    form: Form,
) -> None:
    """The form's repeats are the results, and its only strides are the destination's."""
    extent = extent_of(core, form)
    if not isinstance(extent, Repeats) or extent.total is not None:
        core.unsupported("bilinear interpolation in counter mode")
    if not (terms and extent.times):
        core.invalid("bilinear interpolation needs at least one repeat in each direction")
        return
    spread = (weights.stop - weights.address) // weights.dtype.size // 8 * 8 * BLOCK
    sources = interpolation.Sources(src, offsets, weights, terms, per_block)
    core.issue(V, interpolation.interpolate, dst, sources, scratch, spread, extent)
