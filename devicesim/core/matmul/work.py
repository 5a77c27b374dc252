"""Issuing a Matmul object's products, and delivering their results to GM or to UB."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...findings import Kind
from ...isa.enums import LayoutMode
from ...isa.matmul import Batches, WriteMode
from ...isa.memories import L1, UB
from ...isa.pipes import FIX, MTE2, S, V
from ..copies import checked_atomic
from ..operands import Operand, Tensor
from ..steps import Atomic
from .batches import matrix_of, results_in, summed_together
from .matrices import InMemory, Placed, Rectangle, Storage
from .product import Factors, Product
from .staging import Staged
from .state import Matmul, Tile

if TYPE_CHECKING:
    from ..core import Core

_ATOMICS = {1: "add", 2: "max", 3: "min"}


def compute(core: "Core", matmul: Matmul, factors: Factors, tile: Tile, earlier: Product | None = None) -> Product:
    product, order = Product(tile.part), matmul.order
    order.on(order.reader, product.compute, core, order.reader, factors, tile.depth, earlier)
    matmul.last = product
    return product


def sums_so_far(core: "Core", matmul: Matmul) -> Product | None:
    """For a product that adds to them."""
    if matmul.last is None:
        message = "enPartialSum adds to the sums of the last product, and this Matmul object has made none"
        core.report(Kind.UNINITIALIZED_READ, message, fix="pass false for the first product")
    return matmul.last


def store(core: "Core", matmul: Matmul, product: Product, target: Placed, row: int, column: int) -> None:
    def write() -> None:
        dtype = target.storage.dtype
        cells = product.result(core, dtype, matmul.options.relu)
        rows, columns = cells.values.shape
        core.clocks.start(FIX, cells.values.nbytes // core.chip.gm_bytes_per_cycle)
        target.write(core, FIX, row, column, cells.padded(rows, matmul.written_width(columns, dtype.size)))

    matmul.order.computed()
    matmul.order.on(FIX, write)


def store_tile(core: "Core", matmul: Matmul, product: Product, storage: Storage, sequential: bool) -> None:
    tiling, part = matmul.ready_tiling(core), product.part
    if sequential:
        store(core, matmul, product, matmul.result_in(storage, part.rows, part.columns), 0, 0)
    else:
        whole = matmul.result_in(storage, tiling.m, matmul.pitch_c or tiling.n)
        store(core, matmul, product, whole, part.row, part.column)


@contextlib.contextmanager
def delivering(core: "Core", matmul: Matmul, dst: Tensor, mode: WriteMode) -> Iterator[Storage]:
    """One request, whose results go to `dst`."""
    order, memory = matmul.order, dst.region.buffer
    order.request()
    if memory >= 0:
        atomic = Atomic(_ATOMICS[mode.atomic], dst.dtype) if mode.atomic in _ATOMICS else None
        atomic = atomic or (None if order.is_client else core.modes.atomic)
        yield InMemory(dst, checked_atomic(core, atomic, dst, dst.dtype.size))
        if mode.waits:
            order.await_result()
    elif memory == L1.number and not order.is_client:
        yield InMemory(dst)
    elif memory != UB.number or not order.is_client:
        core.unsupported("a Matmul object whose result goes to the memory of another kind of core")
    elif core.cube.figures.reaches_ub:
        order.follow(V, FIX)
        yield InMemory(dst)
        order.follow(FIX, V)
    else:
        staged = Staged(dst)
        yield staged
        order.follow(FIX, S)
        order.on(MTE2, staged.copy_in, core)
        core.events.order(MTE2, V)


def store_all_tiles(core: "Core", matmul: Matmul, workspace: Operand) -> None:
    """Each has the room of a whole base tile."""
    tiling, factors = matmul.ready_tiling(core), matmul.ready_factors(core)
    room = tiling.base_m * tiling.base_n * workspace.dtype.size
    for number, tile in enumerate(matmul.all_tiles(core)):
        storage = InMemory(Operand(workspace.region, workspace.address + number * room, workspace.dtype))
        store_tile(core, matmul, compute(core, matmul, factors, tile), storage, sequential=True)
        matmul.stored.append(matmul.order.signal(FIX, S))


def batch_result(core: "Core", matmul: Matmul, storage: Storage, number: int, packed: bool) -> Placed:
    tiling = matmul.ready_tiling(core)
    m, n = tiling.single_m, matmul.written_width(tiling.single_n, storage.dtype.size)
    layout = LayoutMode.NORMAL if packed else matmul.c.layout
    return matrix_of(matmul.result_in(storage, m, n), layout, matmul.axes[2], m, n, number)


def store_batches(core: "Core", matmul: Matmul, storage: Storage, batches: Batches, packed: bool, adds: bool) -> None:
    """The factor with fewer matrices has each of them serve several products in a row."""
    tiling, first = matmul.ready_tiling(core), matmul.ready_factors(core)
    m, n, k = tiling.single_m, tiling.single_n, tiling.single_k
    count, together = max(batches.of_a, batches.of_b), summed_together(*matmul.axes)
    results = results_in(batches, *matmul.axes)

    def factor(right: bool, number: int) -> Placed:
        placed, kind, shape = (first.b, matmul.b, (k, n)) if right else (first.a, matmul.a, (m, k))
        given, stride = (batches.of_b, batches.stride_b) if right else (batches.of_a, batches.stride_a)
        rows, columns = shape[::-1] if placed.transposed else shape
        return matrix_of(placed, kind.layout, matmul.axes[right], rows, columns, number * given // count, stride)

    for result in range(batches.rounds * results):
        product = sums_so_far(core, matmul) if adds else None
        bias = first.bias and first.bias._replace(start=result * n * matmul.options.bias_by_batch)
        for number in range(result * together, (result + 1) * together):
            factors = first._replace(a=factor(False, number), b=factor(True, number), bias=bias)
            product = compute(core, matmul, factors, Tile(Rectangle(0, 0, m, n), range(k)), product)
        assert product
        store(core, matmul, product, batch_result(core, matmul, storage, result, packed), 0, 0)
        if batches.rounds > 1 and (result + 1) % results == 0:
            matmul.stored.append(matmul.order.signal(FIX, S))
