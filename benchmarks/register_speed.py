"""The CPU time of a register-level RmsNorm with all checkers on, against NumPy on the same rows. Needs g++."""

from pathlib import Path

import numpy as np
from cpp_speed import cpu_seconds
from ratios import spread
from speed import ROUNDS

import devicesim
from devicesim.dtypes import Array

COLUMNS, ROWS = 4096, 200
KERNEL = devicesim.load_kernel(Path(__file__).with_name("registers.cpp"), macros={"COLUMNS": COLUMNS})


def checked(x: Array, gamma: Array, y: Array) -> None:
    with devicesim.Device("Ascend950PR_9589", engine="local") as device:
        KERNEL[1](x, gamma, y, len(x))
    assert device.result().status is devicesim.Status.CLEAN


def in_numpy(x: Array, gamma: Array, y: Array) -> None:
    """Two rows at a time, as the kernel."""
    for row in range(0, len(x), 2):
        rows = x[row : row + 2]
        scale = 1 / np.sqrt((rows * rows).sum(axis=1, keepdims=True) / COLUMNS + 1e-6)
        y[row : row + 2] = rows * scale * gamma


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    x, gamma = rng.random((10 * ROWS, COLUMNS), np.float32), rng.random(COLUMNS, np.float32)
    y, expected = np.zeros_like(x), np.zeros_like(x)
    checked(x, gamma, y)
    in_numpy(x, gamma, expected)
    assert np.allclose(y, expected, rtol=1e-5, atol=0)
    runs = ((checked, ROWS), (checked, 10 * ROWS), (in_numpy, 10 * ROWS))
    few, many, peer = np.transpose(
        [[cpu_seconds(run, x[:rows], gamma, y[:rows]) for run, rows in runs] for _ in range(ROUNDS)]
    )
    print(f"RmsNorm in registers: {np.median(many) / len(x) * 1e6:.0f} us a row of {COLUMNS}")
    print(f"  {spread(many / peer)} times slower than NumPy, at {np.median(peer) / len(x) * 1e6:.1f} us")
    print(f"  ten times the rows cost {spread(many / few)} times as much")
