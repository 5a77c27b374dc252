"""Where each matrix of a batch lies."""

from ...isa.enums import LayoutMode
from ...isa.matmul import BatchAxes, Batches
from ..operands import align_up
from .matrices import Placed

_INTERLEAVED = (LayoutMode.BSNGD, LayoutMode.SBNGD)


def matrix_of(
    first: Placed, layout: LayoutMode, axes: BatchAxes, rows: int, columns: int, number: int, stride: int = 0
) -> Placed:
    """`rows` and `columns` are those of one matrix as it lies. A `stride` replaces the layout's own."""
    if layout not in _INTERLEAVED:
        if first.strip:
            rows, columns = align_up(rows, 16), align_up(columns, first.strip)
        return first._replace(pitch=rows if first.strip else columns, start=number * (stride or rows * columns))
    side_by_side = max(1, axes.n * axes.g * (axes.b if layout is LayoutMode.SBNGD else 1))
    group, place = divmod(number, side_by_side)
    pitch = side_by_side * axes.d
    return first._replace(pitch=pitch, start=number * stride or group * axes.s * pitch + place * axes.d)


def summed_together(a: BatchAxes, b: BatchAxes, c: BatchAxes) -> int:
    """How many products in a row make one result: C has no G axis where the factors have."""
    return max(a.g, b.g, 1) if c.g == 1 else 1


def results_in(batches: Batches, a: BatchAxes, b: BatchAxes, c: BatchAxes) -> int:
    """Of one round."""
    return max(1, max(batches.of_a, batches.of_b) // summed_together(a, b, c))
