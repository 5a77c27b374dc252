"""The CPU time of a SIMT loop in C++ with all checkers on, against the same loop in plain Python. Needs g++."""

from pathlib import Path

import numpy as np
from cpp_speed import cpu_seconds
from ratios import spread
from speed import ROUNDS

import devicesim
from devicesim.dtypes import Array

KERNEL = devicesim.load_kernel(Path(__file__).with_name("threads.cpp"))


def checked(x: Array, z: Array) -> None:
    with devicesim.Device("Ascend950PR_950z", engine="local") as device:
        KERNEL[1](x, z, len(x))
    assert device.result().status is devicesim.Status.CLEAN


def python_loop(x: Array, z: Array) -> None:
    for index in range(len(x)):
        z[index] = x[index] * 2


def compare(length: int) -> None:
    """They take turns, as in speed.py, after a first launch that compiles the kernel."""
    x, z = np.random.default_rng(0).random((2, length), np.float32)
    checked(x, z)
    assert np.array_equal(z, x * 2)
    rounds = [[cpu_seconds(run, x, z) / length for run in (checked, python_loop)] for _ in range(ROUNDS)]
    ours, theirs = np.transpose(rounds)
    print(f"a SIMT loop over {length:,} elements: {np.median(ours) * 1e9:.0f} ns an element")
    print(f"  {spread(ours / theirs)} times slower than a Python loop, at {np.median(theirs) * 1e9:.0f} ns")


if __name__ == "__main__":
    for elements in (100_000, 1_000_000):
        compare(elements)
