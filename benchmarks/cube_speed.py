"""The CPU time of a half product on the cube, with all checkers on, against the same tiles in NumPy's float32."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # idle threads spin, and would count as CPU time

import itertools
from collections.abc import Callable
from pathlib import Path

import numpy as np
from cpp_speed import cpu_seconds
from ratios import spread
from speed import ROUNDS

import devicesim
from devicesim.dtypes import Array

SIZE, M, N, K = 1024, 128, 256, 64  # the tile is the usual one for half on the 910B


def checked(entry: str) -> Callable[..., None]:
    macros = {"SIZE": SIZE, "TILE_M": M, "TILE_N": N, "TILE_K": K}
    kernel = devicesim.load_kernel(Path(__file__).with_name("cube.cpp"), entry, macros=macros)

    def run(*tensors: Array) -> None:
        with devicesim.Device("Ascend910B1", engine="local") as device:
            kernel[1](*tensors)
        assert device.result().status is devicesim.Status.CLEAN

    return run


def numpy_tiles(a: Array, b: Array, c: Array) -> None:
    """Each tile of a factor is converted when it is loaded."""
    for row, column in itertools.product(range(0, SIZE, M), range(0, SIZE, N)):
        sums = np.zeros((M, N), np.float32)
        for first in range(0, SIZE, K):
            left, right = a[row : row + M, first : first + K], b[column : column + N, first : first + K]
            sums += left.astype(np.float32) @ right.astype(np.float32).T
        c[row : row + M, column : column + N] = sums


def compare(entry: str, a: Array, b: Array) -> None:
    kernel, (output, expected) = checked(entry), np.zeros((2, SIZE, SIZE), np.float32)
    kernel(a, b, output)
    numpy_tiles(a, b, expected)
    assert np.allclose(output, expected, rtol=1e-4)
    rounds = [[cpu_seconds(run, a, b, output) for run in (kernel, numpy_tiles)] for _ in range(ROUNDS)]
    ours, theirs = np.transpose(rounds)
    print(f"{entry}: {np.median(ours):.2f} s, {spread(ours / theirs)} times NumPy's {np.median(theirs):.3f} s")


if __name__ == "__main__":
    factors = np.random.default_rng(0).random((2, SIZE, SIZE), np.float32).astype(np.float16)
    for name in ("basic", "object"):
        compare(name, *factors)
