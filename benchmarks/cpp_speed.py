"""The CPU time of two C++ kernels with all checkers on, against the same work in bare NumPy and Python. Needs g++."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from peers import numpy_add
from ratios import spread
from speed import ROUNDS, TILE

import devicesim
from devicesim.dtypes import Array

LEAST_SECONDS = 0.25  # of one measurement, so that the clock's ticks do not matter


def checked(entry: str) -> Callable[..., None]:
    """It takes tensors with one row per tile."""
    kernel = devicesim.load_kernel(Path(__file__).with_name("kernels.cpp"), entry, macros={"TILE": TILE})

    def run(*tensors: Array) -> None:
        with devicesim.Device("Ascend910B1", engine="local") as device:
            kernel[1](*tensors, len(tensors[0]))
        assert device.result().status is devicesim.Status.CLEAN

    return run


def python_running_sum(x: Array, z: Array) -> None:
    """The same read, addition and write for each element."""
    values, total = z.ravel(), np.float32(0)
    values[:] = x.ravel()
    for index in range(len(values)):
        total += values[index]
        values[index] = total


def cpu_seconds(run: Callable[..., None], *tensors: Array) -> float:
    start, calls = time.process_time(), 0
    while (elapsed := time.process_time() - start) < LEAST_SECONDS:
        run(*tensors)
        calls += 1
    return elapsed / calls


def compare(entry: str, who: str, peer: Callable[..., None], inputs: Array) -> None:
    """They take turns, as in speed.py, after a first launch that compiles the kernel."""
    kernel, (output, expected) = checked(entry), np.zeros((2, *inputs[0].shape), np.float32)
    kernel(*inputs, output)
    peer(*inputs, expected)
    assert np.array_equal(output, expected)
    rounds = [[cpu_seconds(run, *inputs, output) / len(output) for run in (kernel, peer)] for _ in range(ROUNDS)]
    ours, theirs = np.transpose(rounds)
    print(f"{entry} in C++: {np.median(ours) * 1e6:.0f} us a tile of {TILE}")
    print(f"  {spread(ours / theirs)} times slower than {who}, at {np.median(theirs) * 1e6:.1f} us")


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    compare("add", "NumPy", numpy_add, rng.random((2, 1000, TILE), np.float32))
    compare("running_sum", "a Python loop", python_running_sum, rng.random((1, 16, TILE), np.float32))
