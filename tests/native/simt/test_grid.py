"""A program whose kernel is launched with a grid and a block of threads."""

from pathlib import Path

import numpy as np
import pytest

from tests.kit import A950, cli_process


def run(ub_bytes):
    return cli_process("exec", "--engine", "local", "--soc", A950, Path(__file__).with_name("grid.asc"), ub_bytes)


def test_blocks_and_threads_have_places_in_several_dimensions():
    ran = run(256)
    assert ran.status == 0, ran.err
    assert [*map(float, ran.out.split())] == np.arange(16 * 24).reshape(16, 24).T.ravel().tolist()


@pytest.mark.parametrize(
    ("ub_bytes", "words"),
    [
        (252, "out-of-bounds: transpose, block 0: thread 63 writes element 63 of turned, which has 63 x 4 bytes"),
        (216 << 10, "buffer-overflow: transpose, block 0: the kernel declares 221440 of UB's 253952 bytes"),
    ],
)
def test_the_launch_declares_too_little_ub_or_too_much(ub_bytes, words):
    ran = run(ub_bytes)
    assert ran.status == 1
    assert words in ran.err
