"""What a checked instruction costs: a queue-based float32 add against the same tiles in bare NumPy.

Also whether time and memory per tile stay flat as the number of tiles grows. All checkers are on.
"""

import time
import tracemalloc
from collections.abc import Callable

import numpy as np

from devicesim import Device, Status, asc
from devicesim.dtypes import Array


@asc.jit
def add_kernel(x: asc.GlobalAddress, y: asc.GlobalAddress, z: asc.GlobalAddress, tile: int, tiles: int) -> None:
    x_gm, y_gm, z_gm = asc.GlobalTensor(), asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm.set_global_buffer(y)
    z_gm.set_global_buffer(z)
    pipe = asc.TPipe()
    x_queue, y_queue = asc.TQue(asc.TPosition.VECIN, 2), asc.TQue(asc.TPosition.VECIN, 2)
    z_queue = asc.TQue(asc.TPosition.VECOUT, 2)
    for queue in (x_queue, y_queue, z_queue):
        pipe.init_buffer(queue, 2, tile * 4)
    for index in range(tiles):
        offset = index * tile
        x_local, y_local = x_queue.alloc_tensor(asc.float32), y_queue.alloc_tensor(asc.float32)
        asc.data_copy(x_local, x_gm[offset:], tile)
        asc.data_copy(y_local, y_gm[offset:], tile)
        x_queue.enque(x_local)
        y_queue.enque(y_local)
        x_local, y_local = x_queue.deque(asc.float32), y_queue.deque(asc.float32)
        z_local = z_queue.alloc_tensor(asc.float32)
        asc.add(z_local, x_local, y_local, tile)
        z_queue.enque(z_local)
        x_queue.free_tensor(x_local)
        y_queue.free_tensor(y_local)
        z_local = z_queue.deque(asc.float32)
        asc.data_copy(z_gm[offset:], z_local, tile)
        z_queue.free_tensor(z_local)


def emulated(x: Array, y: Array, z: Array, tile: int) -> None:
    with Device("Ascend910B1", engine="local") as device:
        add_kernel[1](x, y, z, tile, len(x) // tile)
    assert device.result().status is Status.CLEAN


def bare(x: Array, y: Array, z: Array, tile: int) -> None:
    """The same two copies in, add and copy out."""
    x_local, y_local, z_local = (np.empty(tile, np.float32) for _ in range(3))
    for offset in range(0, len(x), tile):
        x_local[:] = x[offset : offset + tile]
        y_local[:] = y[offset : offset + tile]
        np.add(x_local, y_local, out=z_local)
        z[offset : offset + tile] = z_local


def tensors(tile: int, tiles: int) -> tuple[Array, Array, Array]:
    x, y = np.random.default_rng(0).random((2, tile * tiles), np.float32)
    return x.copy(), y.copy(), np.ones_like(x)


def seconds_a_tile(run: Callable[[Array, Array, Array, int], None], tile: int, tiles: int) -> float:
    x, y, z = tensors(tile, tiles)
    start = time.perf_counter()
    run(x, y, z, tile)
    elapsed = time.perf_counter() - start
    assert np.array_equal(z, x + y)
    return elapsed / tiles


def bytes_a_tile(tile: int, tiles: int) -> float:
    """The peak beyond that of a single tile, which is mostly the core's own memories."""

    def peak(count: int) -> int:
        arrays = tensors(tile, count)
        tracemalloc.start()
        emulated(*arrays, tile)
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    return (peak(tiles) - peak(1)) / tiles


def main() -> None:
    rounds = [[seconds_a_tile(run, 4096, 2000) for run in (emulated, bare)] for _ in range(7)]
    ours, numpy = map(min, zip(*rounds, strict=True))
    print(f"4096-element tiles: {ours * 1e6:.0f} us a tile, NumPy {numpy * 1e6:.1f} us: {ours / numpy:.1f} times")
    first = None
    for tiles in (1_000, 10_000, 100_000):
        figures = min(seconds_a_tile(emulated, 64, tiles) for _ in range(3)), bytes_a_tile(64, tiles)
        first = first or figures
        time_ratio, memory_ratio = (now / then for now, then in zip(figures, first, strict=True))
        print(f"{tiles:>7} tiles of 64, each: time x{time_ratio:.2f}, memory x{memory_ratio:.2f} ({figures[1]:.0f} B)")


if __name__ == "__main__":
    main()
