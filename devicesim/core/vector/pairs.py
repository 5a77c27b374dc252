"""Vector instructions with two results."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...dtypes import Array
from ...isa.pipes import V
from ..operands import REPEAT, Operand
from ..state.junk import Tags, spoil, worst
from .elementwise import check_extent, check_same_type, check_types

if TYPE_CHECKING:
    from ..core import Core


def _read(
    core: "Core", name: str, targets: Sequence[Operand], sources: Sequence[Operand], count: int
) -> list[tuple[Array, Tags]]:
    dtype = targets[0].dtype
    check_same_type(core, name, [*targets, *sources])
    check_types(core, name, (dtype, dtype))
    check_extent(core, count)
    core.clocks.start(V, 2 * -(-count * dtype.size // REPEAT))
    return [core.ub.read(V, source, count) for source in sources]


def multiply_long(core: "Core", targets: Sequence[Operand], sources: Sequence[Operand], count: int) -> None:
    """The low halves of the products, and their high halves."""
    (left, left_tags), (right, right_tags) = _read(core, "multiply_long", targets, sources, count)
    wide = np.int64 if left.dtype.kind == "i" else np.uint64
    products, tags = left.astype(wide) * right.astype(wide), spoil(worst(left_tags, right_tags))
    for target, half in zip(targets, (products, products >> 32), strict=True):
        core.ub.write(V, target, count, half.astype(left.dtype), tags)


def weave(core: "Core", targets: Sequence[Operand], sources: Sequence[Operand], count: int, apart: bool) -> None:
    """Take elements from the sources in turn, or with `apart` deal them out to the targets in turn."""
    name = "deinterleave" if apart else "interleave"
    read = _read(core, name, targets, sources, count)
    if count % 2:
        core.invalid(f"{name} is given {count} elements; it needs an even number")
        return
    size, each_gets = targets[0].dtype.size, count * len(sources) // 2
    # One repeat is read whole before any of it is written.
    if count * size > REPEAT and any(
        -count * size < source.address - target.address < each_gets * size for source in sources for target in targets
    ):
        _check_in_place(core, name, targets, sources, apart)

    def woven(parts: Sequence[Array]) -> Array:
        return np.concatenate(parts).reshape(-1, 2).T if apart else np.stack(parts, axis=1).reshape(2, -1)

    values, tags = woven([each for each, _ in read]), None
    if any(each is not None for _, each in read):
        tags = woven([np.zeros(count, np.uint32) if each is None else each for _, each in read])
    for index, target in enumerate(targets):
        core.ub.write(V, target, each_gets, values[index], None if tags is None else tags[index])


def _check_in_place(
    core: "Core", name: str, targets: Sequence[Operand], sources: Sequence[Operand], apart: bool
) -> None:
    """Dealing one tensor out onto its own start writes only what it has read."""
    if not (apart and len(sources) == 1 and sources[0].address in [each.address for each in targets]):
        core.invalid(f"{name} cannot work in place", "use other buffers for the results")
