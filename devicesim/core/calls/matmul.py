"""The calls of a Matmul object."""

from ...dtypes import DataType
from ...findings import Kind
from ...isa.cube import ROWS
from ...isa.enums import CubeFormat, LayoutMode, TPosition
from ...isa.matmul import BatchAxes, Batches, MatmulOptions, MatmulTiling, MatrixType, WriteMode
from ...isa.memories import L0C, L1, UB
from ...isa.pipes import FIX, MTE1, MTE2, MTE3, M, S, V
from ..core import Core
from ..cube.cells import bits_of
from ..cube.products import Hf32
from ..cube.sums import Sums
from ..matmul import work
from ..matmul.batches import results_in
from ..matmul.limits import broken_limits
from ..matmul.matrices import InMemory, Placed, Rectangle, Storage
from ..matmul.order import Order
from ..matmul.product import Product, Scales
from ..matmul.staging import Staged, length_of
from ..matmul.state import Factor, Matmul, Tile
from ..operands import Operand, Tensor, align_up
from . import copies

_LACKING_FORMATS = {CubeFormat.ZN, CubeFormat.ZZ, CubeFormat.NN, CubeFormat.SCALAR}


def make_matmul(
    core: Core, a: MatrixType, b: MatrixType, c: MatrixType, factors: DataType, options: MatmulOptions
) -> Matmul:
    if not core.kernel.kernel_type.cores.cube:
        core.halt_invalid(f"a kernel of type {core.kernel.kernel_type.name} has no cube core for a Matmul object")
    a, b, c = (
        MatrixType(TPosition(position), CubeFormat(form), transposable, LayoutMode(layout))
        for position, form, transposable, layout in (a, b, c)
    )
    if lacking := {each.format for each in (a, b, c)} & _LACKING_FORMATS:
        core.unsupported(f"a Matmul object with CubeFormat {min(lacking).name}")
    return Matmul(a, b, c, factors, options, Order(core))


def matmul_init(core: Core, matmul: Matmul, tiling: MatmulTiling, a: BatchAxes, b: BatchAxes, c: BatchAxes) -> None:
    for limit in broken_limits(tiling, matmul.a, matmul.b, bits_of(matmul.dtype), core.chip.architecture):
        kind = Kind.BUFFER_OVERFLOW if "bytes" in limit else Kind.INVALID_INSTRUCTION
        core.report(kind, f"in the Matmul object's tiling, {limit}", subject=limit.partition(" is ")[0])
    matmul.tiling, matmul.axes, matmul.pitch_c, matmul.tiles = tiling, (a, b, c), 0, None


def matmul_pitches(core: Core, matmul: Matmul, m: int, n: int, ka: int, kb: int, kc: int) -> None:
    matmul.tiling, matmul.pitch_c = matmul.ready_tiling(core)._replace(m=m, n=n, ka=ka, kb=kb), kc


def matmul_part(core: Core, matmul: Matmul, m: int, n: int, k: int) -> None:
    """-1 keeps a size. Nothing is clamped to the whole matrix."""
    sizes = {
        name: size for name, size in zip(("single_m", "single_n", "single_k"), (m, n, k), strict=True) if size != -1
    }
    matmul.tiling = matmul.ready_tiling(core)._replace(**sizes)


def _storage(core: Core, matmul: Matmul, tensor: Tensor) -> Storage:
    """A tensor in UB is copied out at once, and whole."""
    memory, is_client = tensor.region.buffer, matmul.order.is_client
    if memory >= 0 or (memory == L1.number and not is_client):
        return InMemory(Operand(tensor.region, tensor.address, tensor.dtype))
    if memory != UB.number or not is_client:
        core.unsupported("a Matmul object with an operand in TSCM, or in the memory of another kind of core")
    staged = Staged(tensor)
    core.events.order(V, MTE3)
    matmul.order.on(MTE3, staged.copy_out, core)
    return staged


def matmul_factor(core: Core, matmul: Matmul, right: bool, tensor: Tensor, transposed: bool) -> None:
    if transposed and not (matmul.b if right else matmul.a).transposable:
        name = "B" if right else "A"
        core.invalid(f"SetTensor{name} transposes, and the type of {name} does not allow it", "set its isTrans to true")
    matmul.factors[right], matmul.tiles = Factor(_storage(core, matmul, tensor), transposed), None
    if tensor.region.buffer == L1.number:
        matmul.order.follow(MTE1, MTE2)  # it is read on MTE1, so that pipe's flags cover it


def matmul_bias(core: Core, matmul: Matmul, tensor: Tensor | None) -> None:
    if tensor and not matmul.ready_tiling(core).has_bias:
        core.invalid("SetBias is ignored, since the tiling's isBias is 0", "call EnableBias(true) on the tiler")
    matmul.bias = _storage(core, matmul, tensor) if tensor else None


def matmul_choices(core: Core, matmul: Matmul, tensor: Operand) -> None:
    matmul.choices = tensor


def matmul_scales(core: Core, matmul: Matmul, word: int, words: Tensor | None) -> None:
    matmul.scales = Scales(word, Placed(_storage(core, matmul, words), 0) if words else None)


def matmul_hf32(core: Core, matmul: Matmul, enabled: bool, toward_zero: bool) -> None:
    matmul.hf32 = Hf32(core.cube.figures.hf32_bits, toward_zero) if enabled else None


def matmul_workspace(core: Core, matmul: Matmul, tensor: Operand) -> None:
    matmul.workspace, matmul.fetched = tensor, 0


def matmul_iterate(core: Core, matmul: Matmul, adds: bool, waits: bool, sums: Operand | None) -> bool:
    """Whether there was another tile. A client that does not wait has all of them stored in its workspace at once."""
    order, begins = matmul.order, matmul.tiles is None
    matmul.tiles = matmul.tiles or matmul.all_tiles(core)
    ahead = order.is_client and not waits and matmul.workspace
    if begins:
        matmul.runs_ahead = order.is_client and not waits
        matmul.stored.clear()
        matmul.fetched = 0
    if begins and ahead:
        order.request()
        work.store_all_tiles(core, matmul, ahead)
    tile = next(matmul.tiles, None)
    matmul.is_spent = tile is None and matmul.delivered is matmul.last and not matmul.runs_ahead
    if tile and not ahead:
        order.request()
        earlier = work.sums_so_far(core, matmul) if adds and not sums else matmul.last if adds else None
        product = work.compute(core, matmul, matmul.ready_factors(core), tile, earlier)
        if sums and sums.region.buffer == L0C.number and not order.is_client:
            order.follow(MTE2, MTE1, M)
            order.on(M, _store_sums, core, product, sums)
    return tile is not None


def _store_sums(core: Core, product: Product, sums: Operand) -> None:
    """In the caller's own part of L0C."""
    _, _, rows, columns = product.part
    core.clocks.start(M, 1)
    Sums(sums, rows, columns, align_up(rows, ROWS)).write(core, M, product.sums)
    core.clocks.learn(M, core.clocks.mark(M))


def matmul_tile(core: Core, matmul: Matmul, dst: Tensor, mode: WriteMode) -> None:
    if (matmul.stored or matmul.fetched) and matmul.workspace and dst.region.is_local:
        start = matmul.workspace.address + matmul_next_stored(core, matmul, 0) * dst.dtype.size
        source = Operand(matmul.workspace.region, start, dst.dtype)
        copies.copy_count(core, dst, source, length_of(dst) // dst.dtype.size)
        if mode.waits:
            core.events.order(MTE2, V)
        return
    if matmul.runs_ahead and not matmul.workspace and dst.region.is_local and not core.cube.figures.reaches_ub:
        core.halt_invalid("tiles that are not waited for reach UB through a workspace; call SetWorkspace first")
    product = matmul.last or core.halt_invalid("GetTensorC comes before any Iterate")
    if matmul.is_spent:
        core.invalid("GetTensorC has no tile to give: the last Iterate returned false", "test what Iterate returns")
    matmul.delivered = product
    with work.delivering(core, matmul, dst, mode) as storage:
        work.store_tile(core, matmul, product, storage, mode.sequential)


def matmul_next_stored(core: Core, matmul: Matmul, matrices: int) -> int:
    """Wait for the next tile in the workspace, or for a round of so many matrices, and give its offset in elements."""
    tiling = matmul.ready_tiling(core)
    if not matmul.stored:
        message = "a Matmul object waits for ever for a result: all that were asked for have been fetched"
        core.halt(Kind.DEADLOCK, message, fix="fetch one for each tile of the part, or for each round of batches")
    core.flags.wait(matmul.stored.popleft())
    matmul.fetched += 1
    return (matmul.fetched - 1) * (matrices * tiling.single_m * tiling.single_n or tiling.base_m * tiling.base_n)


def matmul_all(core: Core, matmul: Matmul, dst: Tensor, mode: WriteMode, skips: bool) -> None:
    """With `skips` it only keeps the other vector core company."""
    order, options, tiling = matmul.order, matmul.options, matmul.ready_tiling(core)
    shared = options.shared_by_pair and order.is_client and core.kernel.kernel_type.cores.vector == 2
    if shared:
        order.meet_pair(MTE3)
    sizes = tiling.single_m, tiling.single_n, tiling.single_k
    if min(sizes) > 0 and not skips and not (shared and core.block.number % 2):
        in_tiles = mode.sequential or options.skips_below or options.skips_above
        tiles = matmul.all_tiles(core) if in_tiles else [Tile(Rectangle(0, 0, *sizes[:2]), range(sizes[2]))]
        factors = matmul.ready_factors(core)
        with work.delivering(core, matmul, dst, mode) as storage:
            for tile in tiles:
                work.store_tile(core, matmul, work.compute(core, matmul, factors, tile), storage, mode.sequential)
    matmul.tiles = iter(())
    matmul.awaitable += mode.awaited and not mode.waits
    if shared:
        order.meet_pair(FIX)


def matmul_batches(
    core: Core, matmul: Matmul, dst: Tensor | None, batches: Batches, mode: WriteMode, adds: bool
) -> None:
    """Without `dst` the rounds go to the workspace."""
    fewer, more = sorted(batches[:2])
    if fewer < 1 or more % fewer:
        core.halt_invalid(f"batches of {batches.of_a} and {batches.of_b}: one must be a multiple of the other")
    target = dst or matmul.workspace or core.halt_invalid("IterateNBatch comes before SetWorkspace")
    matmul.stored.clear()
    matmul.fetched = 0
    with work.delivering(core, matmul, target, mode) as storage:  # type: ignore[arg-type]
        work.store_batches(core, matmul, storage, batches, target.region.is_local or mode.sequential, adds)
    matmul.awaitable += mode.awaited and not mode.waits
    if dst is None and batches.rounds == 1:
        matmul.stored.append(matmul.order.signal(FIX, S))


def matmul_fetch_batch(core: Core, matmul: Matmul, dst: Operand, batches: Batches) -> None:
    """The next round's matrices, one after the other."""
    tiling, count = matmul.ready_tiling(core), results_in(batches, *matmul.axes)
    workspace = matmul.workspace or core.halt_invalid("GetBatchTensorC comes before SetWorkspace")
    matmul_next_stored(core, matmul, count)
    part = Rectangle(0, 0, tiling.single_m, matmul.written_width(tiling.single_n, dst.dtype.size))
    sources = [
        work.batch_result(core, matmul, InMemory(workspace), (matmul.fetched - 1) * count + at, False)
        for at in range(count)
    ]

    def copy() -> None:
        core.clocks.start(MTE2, count * part.rows * part.columns * dst.dtype.size // core.chip.gm_bytes_per_cycle)
        for at, source in enumerate(sources):
            target = work.batch_result(core, matmul, InMemory(dst), at, True)
            target.write(core, MTE2, 0, 0, source.read(core, MTE2, part))

    matmul.order.on(MTE2, copy)
    core.events.order(MTE2, V)


def matmul_wait(core: Core, matmul: Matmul) -> None:
    if matmul.order.is_client and not matmul.awaitable:
        message = "a Matmul object waits for ever: the cube core is not going to report a result"
        core.halt(Kind.DEADLOCK, message, fix="wait once for each call with sync false and its wait argument true")
    matmul.awaitable -= matmul.order.is_client
    matmul.order.await_result()
