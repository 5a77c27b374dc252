"""The documented limits of a TCubeTiling. A field that is 0 has been left out, and breaks none."""

from collections.abc import Iterator

from ...isa.cube import ROWS
from ...isa.matmul import MatmulTiling, MatrixType
from ...isa.memories import BIAS_TABLE, L0A, L0B, L0C, L1, Memory
from ..cube.layouts import strip_width

SUM_BYTES = 4


def size_of(memory: Memory, architecture: int) -> int:
    assert memory.sizes
    return memory.sizes[architecture]


def broken_limits(tiling: MatmulTiling, a: MatrixType, b: MatrixType, bits: int, architecture: int) -> Iterator[str]:
    """`bits` are those of a factor."""
    m, n, k = tiling.base_m, tiling.base_n, tiling.base_k
    step = min(ROWS, strip_width(bits))
    for name, value, unit in (("baseM", m, ROWS), ("baseN", n, ROWS), ("baseK", k, step)):
        if value % unit:
            yield f"{name} is {value}, which is no multiple of {unit}"
    left, right = m * k * bits // 8, n * k * bits // 8
    cached = sum(
        size * depth
        for size, depth, matrix in ((left, tiling.depth_a, a), (right, tiling.depth_b, b))
        if matrix.position not in L1.positions
    )
    needs = (
        ("baseM x baseK x dbL0A", left * max(tiling.copies_a, 1), L0A),
        ("baseN x baseK x dbL0B", right * max(tiling.copies_b, 1), L0B),
        ("baseM x baseN x dbL0C", m * n * SUM_BYTES * max(tiling.copies_c, 1), L0C),
        ("the bias of baseN", n * SUM_BYTES * bool(tiling.has_bias), BIAS_TABLE),
        ("depthA1 and depthB1 base tiles", cached, L1),
    )
    for what, size, memory in needs:
        if size > (room := size_of(memory, architecture)):
            yield f"{what} is {size} bytes, and {memory.name} has {room}"
