"""The same algorithms in bare NumPy, and in the interpreters of Triton (no checks) and Pallas (with race checks)."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
from kernels import SUM_BLOCKS

from devicesim.dtypes import Array

Kernels = dict[str, Callable[..., None]]


def numpy_add(x: Array, y: Array, z: Array) -> None:
    """The same two copies in, add and copy out."""
    tile = x.shape[1]
    x, y, z = x.ravel(), y.ravel(), z.ravel()
    x_local, y_local, z_local = (np.empty(tile, np.float32) for _ in range(3))
    for offset in range(0, len(x), tile):
        x_local[:] = x[offset : offset + tile]
        y_local[:] = y[offset : offset + tile]
        np.add(x_local, y_local, out=z_local)
        z[offset : offset + tile] = z_local


def triton_kernels() -> Kernels:
    os.environ["TRITON_INTERPRET"] = "1"
    global tl  # the interpreter looks for it among a kernel's globals
    import torch
    import triton
    import triton.language as tl

    @triton.jit
    def add_kernel(x: Any, y: Any, z: Any, tile: tl.constexpr) -> None:
        offsets = tl.program_id(0) * tile + tl.arange(0, tile)
        tl.store(z + offsets, tl.load(x + offsets) + tl.load(y + offsets))

    @triton.jit
    def softmax_kernel(x: Any, z: Any, width: tl.constexpr) -> None:
        offsets = tl.program_id(0) * width + tl.arange(0, width)
        row = tl.load(x + offsets)
        powers = tl.exp(row - tl.max(row, axis=0))
        tl.store(z + offsets, powers * (1.0 / tl.sum(powers, axis=0)))

    @triton.jit
    def sum_kernel(x: Any, totals: Any, tile: tl.constexpr, tiles: tl.constexpr) -> None:
        sums = tl.zeros((tile,), tl.float32)
        first = tl.program_id(0) * tiles * tile + tl.arange(0, tile)
        for index in range(tiles):
            sums += tl.load(x + index * tile + first)
        tl.store(totals + tl.program_id(0), tl.sum(sums, axis=0))

    def add(*arrays: Array) -> None:
        add_kernel[(len(arrays[0]),)](*map(torch.from_numpy, arrays), arrays[0].shape[1])

    def softmax(*arrays: Array) -> None:
        softmax_kernel[(len(arrays[0]),)](*map(torch.from_numpy, arrays), arrays[0].shape[1])

    def cross_core_sum(x: Array, total: Array) -> None:
        """Triton has no barrier across programs, so the second phase is a second launch."""
        parts = torch.zeros(SUM_BLOCKS)
        sum_kernel[(SUM_BLOCKS,)](torch.from_numpy(x), parts, x.shape[1], len(x) // SUM_BLOCKS)
        sum_kernel[(1,)](parts, torch.from_numpy(total), SUM_BLOCKS, 1)

    return {"add": add, "softmax": softmax, "cross_core_sum": cross_core_sum}


def pallas_kernels() -> Kernels:
    os.environ["JAX_PLATFORMS"] = "cpu"
    import jax
    from jax.experimental import pallas
    from jax.experimental.pallas import tpu

    def add_kernel(x: Any, y: Any, z: Any) -> None:
        z[...] = x[...] + y[...]

    @jax.jit
    def compiled(x: Any, y: Any) -> Any:
        tile = pallas.BlockSpec((x.shape[1],), lambda index: (index,))
        flat, checks = jax.ShapeDtypeStruct((x.size,), x.dtype), tpu.InterpretParams(detect_races=True)
        call = pallas.pallas_call(
            add_kernel, flat, grid=(len(x),), in_specs=[tile] * 2, out_specs=tile, interpret=checks
        )
        return call(x.ravel(), y.ravel()).reshape(x.shape)

    def add(x: Array, y: Array, z: Array) -> None:
        z[:] = compiled(x, y)

    return {"add": add}


def installed() -> dict[str, Kernels]:
    found: dict[str, Kernels] = {"NumPy": {"add": numpy_add}}
    for name, kernels in (("Triton", triton_kernels), ("Pallas", pallas_kernels)):
        try:
            found[name] = kernels()
        except ModuleNotFoundError as error:
            print(f"{name} is left out: {error.name} is not installed (pip install '.[peers]')")
    return found
