"""For one seed, both engines give the same findings and the same bits."""

import numpy as np
import pytest

from devicesim import asc
from tests.kit import A950, BATCH, gm, kinds, launch

from . import kernels
from .helpers import MIXED, P, ramp, store, ub, zeros
from .test_cross_core import rotate, swap, take_turns
from .test_litmus_across_cores import atomic_sum
from .test_polling import await_by_copy, await_by_scalar, hand_over, raise_by_copy, raise_by_scalar


def noise():
    return np.random.default_rng(0).standard_normal((8, 64), np.float32)


def words():
    return zeros(64, np.int32)


@asc.jit
def endless():
    while True:
        asc.get_block_idx()


@asc.jit
def stale(y):
    store(gm(y + asc.get_block_idx() * 64), ub())


CASES = {
    "softmax": (kernels.softmax, 3, lambda: (noise(), zeros(512), 8, 61), {}, []),
    "cut short": (kernels.layer_norm, 2, lambda: (noise(), ramp(), ramp(), zeros(512), 8, 60), {}, ["misaligned"]),
    "junk": (stale, 2, lambda: (zeros(128),), {}, ["uninitialized-read"]),
    "atomics": (atomic_sum, 8, lambda: (noise(), zeros(), words(), False), BATCH, []),
    "soft barrier": (rotate, 4, lambda: (ramp(256), words(), 3, True), BATCH, []),
    "one barrier short": (rotate, 4, lambda: (ramp(256), words(), 3, False), BATCH, ["race"]),
    "wrong pipe": (swap, 2, lambda: (zeros(256), zeros(256), 1, P.PIPE_V, 1), MIXED, ["race"]),
    "no notify": (take_turns, 4, lambda: (zeros(), words(), 1, 2), BATCH, ["deadlock"]),
    "poll": (hand_over, 9, lambda: (zeros(), words(), zeros(), 8, raise_by_scalar, await_by_copy, False), BATCH, []),
    "early flag": (
        hand_over, 9, lambda: (zeros(), words(), zeros(), 8, raise_by_copy, await_by_scalar, True), BATCH, ["race"],
    ),
    "runaway": (endless, 1, tuple, {}, ["runaway"]),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_both_engines_agree(name):
    kernel, blocks, make_arguments, options, expected = CASES[name]

    def run(engine):
        arguments = make_arguments()
        result = launch(kernel, blocks, *arguments, soc=A950, engine=engine, seed=3, **options)
        assert kinds(result) == expected
        return result.findings, [each.tobytes() for each in arguments if isinstance(each, np.ndarray)]

    assert run("ray") == run("local")
