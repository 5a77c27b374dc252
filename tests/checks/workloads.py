"""For each correct kernel: its block dim, its arguments, and what NumPy says that it computes."""

from typing import NamedTuple

import numpy as np

from .helpers import zeros


class Workload(NamedTuple):
    blocks: int
    arguments: tuple
    output: np.ndarray
    expected: np.ndarray


def softmax(rng):
    x, y = rng.standard_normal((10, 77), np.float32), zeros((10, 77))
    return Workload(2, (x, y, 10, 77), y, np.exp(x) / np.exp(x).sum(1, keepdims=True))


def layer_norm(rng):
    x, (gamma, beta), y = rng.standard_normal((6, 96), np.float32), rng.random((2, 96), np.float32), zeros((6, 96))
    normal = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)
    return Workload(2, (x, gamma, beta, y, 6, 96), y, normal * (1 + gamma) + beta)


def two_phase_sum(rng):
    x, total = rng.random(5 * 200, np.float32), zeros(1)
    return Workload(5, (x, zeros(5), total, 200), total, x.sum(dtype=np.float64))


def histogram(rng):
    x, bins = rng.integers(0, 16, 4 * 32, np.int32), np.full(16, 99, np.int32)
    return Workload(4, (x, bins, 32), bins, np.bincount(x, minlength=16))


def double_buffered(rng):
    (x, y), z = rng.random((2, 640), np.float32), zeros(640)
    return Workload(2, (x, y, z, 5), z, x + y)


WORKLOADS = {each.__name__: each for each in (softmax, layer_norm, two_phase_sum, histogram, double_buffered)}
