"""The C API's copies and their order. Its calls on registers are among the examples of test_values.py."""

import functools
from pathlib import Path

import numpy as np
import pytest

import devicesim
from tests.kit import A950, kinds, launch

X = np.arange(24, dtype=np.float32).reshape(3, 8)


@functools.cache
def kernel():
    return devicesim.load_kernel(Path(__file__).with_name("c_api.cpp"), auto_sync=False)


def copied(stride, width=5, waits=True):
    y = np.full_like(X, 99)
    return kinds(launch(kernel(), 1, X, y, stride, width, waits, soc=A950)), y


@pytest.mark.parametrize("stride", [20, 32, 64])
def test_a_stride_is_from_the_start_of_one_row_to_that_of_the_next(stride):
    found, y = copied(stride)
    assert (found, y.tolist()) == ([], np.where(np.arange(8) < 5, X + 1, 99).tolist())


def test_rows_are_filled_up_with_the_pad_value():
    found, y = copied(32, width=8)
    assert (found, y.tolist()) == ([], np.where(np.arange(8) < 5, X + 1, 0).tolist())


def test_a_stride_in_ub_that_is_neither_whole_blocks_nor_the_length_is_refused():
    assert copied(24)[0] == ["invalid-instruction"]


def test_a_copy_that_does_not_wait_for_the_vector_function_is_a_hazard():
    assert copied(32, waits=False)[0] == ["pipe-hazard"]
