"""devicesim's own tiler for the Matmul object, which serves C++ and Python alike.

The toolkit does not document which tiling it picks, and programs often count on one without tails. So this one prefers
parts and base tiles that divide exactly.
"""

from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple

from ...isa.architectures import ARCH_910B
from ...isa.cube import ROWS
from ...isa.matmul import TILING_FIELDS
from ...isa.memories import BIAS_TABLE, L0A, L0B, L0C, L1
from ..cube.layouts import strip_width
from ..operands import align_up
from .limits import SUM_BYTES, size_of

CHOSE_NOTE: Final = "devicesim's own tiler chose a Matmul tiling; the toolkit's may choose another, with other tails"

_LARGEST_BASE = 256
_UB_BYTES = 192 << 10


class Wishes(NamedTuple):
    """What a program has told its tiler. A size below 1 is the tiler's to choose."""

    architecture: int = ARCH_910B
    callers: int = 1
    m: int = 0
    n: int = 0
    k: int = 0
    org_m: int = 0
    org_n: int = 0
    org_ka: int = 0
    org_kb: int = 0
    single_m: int = 0
    single_n: int = 0
    single_k: int = 0
    align_m: int = 0
    align_n: int = 0
    most_m: int = 0  # of a part
    most_n: int = 0
    least_m: int = 0
    least_n: int = 0
    base_m: int = 0
    base_n: int = 0
    base_k: int = 0
    most_base_m: int = 0
    most_base_n: int = 0
    most_base_k: int = 0
    a_bits: int = 32
    b_bits: int = 32
    c_bits: int = 32
    c_in_ub: int = 0
    has_bias: int = 0
    along_n_first: int = 0
    splits_k: int = 0
    l1_bytes: int = 0
    l0c_bytes: int = 0
    ub_bytes: int = 0


def tiling_for(told: Mapping[str, int]) -> dict[str, int] | None:
    """The fields of a TCubeTiling, or None if there is none. A setting with a field's name is passed on."""
    wishes = Wishes(**{name: value for name, value in told.items() if name not in TILING_FIELDS})
    given = (wishes.m, wishes.org_m), (wishes.n, wishes.org_n), (wishes.k, wishes.org_ka)
    m, n, k = (shape if shape > 0 else whole for shape, whole in given)
    if min(m, n, k) <= 0:
        return None
    single_m, single_n, single_k = _part(wishes, m, n, k, batched=told.get("BatchNum", 0) > 0)
    base = _base_tile(wishes, single_m, single_n, single_k)
    if base is None:
        return None
    base_m, base_n, base_k = base
    left, right = base_m * base_k * wishes.a_bits // 8, base_n * base_k * wishes.b_bits // 8
    l1_bytes, sums = _room(wishes.l1_bytes, size_of(L1, wishes.architecture)), base_m * base_n * SUM_BYTES
    tiles = (l1_bytes - base_n * SUM_BYTES * wishes.has_bias) // (left + right)
    if tiles < 1:
        return None
    steps = max(1, min(tiles // 2, -(-single_k // base_k)))
    depth = steps * min(tiles, 2)
    fields = {
        "usedCoreNum": min(max(wishes.callers, 1), -(-m // single_m) * -(-n // single_n) * -(-k // single_k)),
        "M": _room(wishes.org_m, m, True),
        "N": _room(wishes.org_n, n, True),
        "Ka": _room(wishes.org_ka, k, True),
        "Kb": _room(wishes.org_kb, k, True),
        **dict(zip(("singleCoreM", "singleCoreN", "singleCoreK"), (single_m, single_n, single_k), strict=True)),
        **dict(zip(("baseM", "baseN", "baseK"), base, strict=True)),
        **dict.fromkeys(("stepM", "stepN", "batchM", "batchN", "singleBatchM", "singleBatchN", "dbL0C"), 1),
        **dict.fromkeys(("stepKa", "stepKb"), steps),
        **dict.fromkeys(("depthA1", "depthB1"), depth),
        "dbL0A": min(2, size_of(L0A, wishes.architecture) // left),
        "dbL0B": min(2, size_of(L0B, wishes.architecture) // right),
        "isBias": wishes.has_bias,
        "iterateOrder": wishes.along_n_first,
        "shareL1Size": (left + right) * depth,
        "shareL0CSize": sums,
    }
    return {name: told.get(name, fields.get(name, 0)) for name in TILING_FIELDS}


def answer_to(request: str) -> list[int]:
    """For C++, which sends names and numbers in turn. The answer is the fields in order, or empty."""
    words = request.split()
    return list((tiling_for(dict(zip(words[::2], map(int, words[1::2]), strict=True))) or {}).values())


def _room(wish: int, otherwise: int, may_exceed: bool = False) -> int:
    return otherwise if wish <= 0 else wish if may_exceed else min(wish, otherwise)


def _part(wishes: Wishes, m: int, n: int, k: int, batched: bool) -> tuple[int, int, int]:
    """Exact parts win if they keep at least half as many callers busy as any do.

    Then come those that are one fixed tile wide, since kernels that place tiles themselves often count only downward.
    """
    callers = 1 if batched else max(wishes.callers, 1)
    heights = _lengths(m, wishes.single_m, wishes.align_m, wishes.base_m, (wishes.least_m, wishes.most_m), callers)
    widths = _lengths(n, wishes.single_n, wishes.align_n, wishes.base_n, (wishes.least_n, wishes.most_n), callers)
    counts = {(rows, columns): -(-m // rows) * -(-n // columns) for rows in heights for columns in widths}
    fewest = min(counts.values())
    counts = {part: count for part, count in counts.items() if count <= max(callers, fewest)}
    most = max(counts.values())

    def merit(part: tuple[int, int]) -> tuple[bool, int, bool, int]:
        exact = m % part[0] == n % part[1] == 0 and 2 * counts[part] >= most
        return exact, counts[part], part[1] == wishes.base_n, -sum(part)

    rows, columns = max(counts, key=merit)
    ways = max(1, callers // counts[rows, columns]) if wishes.splits_k else 1
    return rows, columns, _room(wishes.single_k, min(k, align_up(-(-k // ways), 2 * strip_width(wishes.a_bits))), True)


def _lengths(whole: int, fixed: int, unit: int, base: int, bounds: tuple[int, int], callers: int) -> list[int]:
    if fixed > 0:
        return [fixed]
    unit = unit if unit > 1 else max(base, ROWS)
    lengths = sorted({min(whole, align_up(-(-whole // parts), unit)) for parts in range(1, callers + 1)})
    least, most = bounds
    return [each for each in lengths if least <= each and not 0 < most < each] or [_room(most, whole)]


def _base_tile(wishes: Wishes, m: int, n: int, k: int) -> tuple[int, int, int] | None:
    architecture, bits = wishes.architecture, max(wishes.a_bits, wishes.b_bits)
    room = _room(wishes.l0c_bytes, size_of(L0C, architecture)) // SUM_BYTES
    if wishes.c_in_ub and min(wishes.base_m, wishes.base_n) <= 0:  # a kernel may keep two tiles there
        room = min(room, _room(wishes.ub_bytes, _UB_BYTES) * 8 // wishes.c_bits // 2)
    unit = max(ROWS, strip_width(bits))
    widest = size_of(BIAS_TABLE, architecture) // SUM_BYTES if wishes.has_bias else room
    tiles = [
        (rows, columns)
        for rows in _sides(m, wishes.base_m, wishes.most_base_m, unit)
        for columns in _sides(n, wishes.base_n, wishes.most_base_n, unit)
        if rows * columns <= room and columns <= widest
    ]
    if not tiles:
        return None

    def merit(tile: tuple[int, int]) -> tuple[bool, int, int]:
        exact = align_up(m, unit) % tile[0] == align_up(n, unit) % tile[1] == 0
        return exact and 8 * tile[0] * tile[1] >= max(map(_area, tiles)), _area(tile), tile[1]

    rows, columns = max(tiles, key=merit)
    deepest = size_of(L0A, architecture) * 8 // bits // max(rows, columns) // unit * unit
    if wishes.base_k > 0:
        return (rows, columns, wishes.base_k) if wishes.base_k <= deepest and not wishes.base_k % ROWS else None
    depth = min(align_up(k, unit), _room(wishes.most_base_k, max(unit, deepest // 2 // unit * unit)))
    return (rows, columns, depth) if deepest else None


def _area(tile: tuple[int, int]) -> int:
    return tile[0] * tile[1]


def _sides(length: int, fixed: int, most: int, unit: int) -> Iterator[int]:
    if fixed > 0:
        yield from [fixed] * (fixed % ROWS == 0)
    else:
        yield from range(unit, max(unit, min(align_up(length, unit), _room(most, _LARGEST_BASE))) + 1, unit)
