"""Structs that scalar code moves to and from device memory, in the ways for which g++ has no hook of its own."""

import functools
from pathlib import Path

import numpy as np
import pytest

import devicesim
from tests.kit import finish, kinds

SOURCE = Path(__file__).with_name("structs.cpp")
LINES = SOURCE.read_text().splitlines()
WAYS = [line.partition("  // ")[2] for line in LINES if line.startswith("    case ")]
SIZES = (1, 2, 3, 4, 8, 12, 16, 100)  # in the order of the kernel's types
PADDING = {8: [1, 2, 3]}

kernel = functools.cache(functools.partial(devicesim.load_kernel, SOURCE))
rng = np.random.default_rng(0)


def run(entry, *arguments, blocks=1):
    device = devicesim.Device("Ascend910B1", engine="local")
    kernel(entry)[blocks, device.stream()](*arguments)
    return kinds(finish(device))


@pytest.mark.parametrize("in_ub", [False, True], ids=["GM", "UB"])
@pytest.mark.parametrize("way", WAYS)
def test_a_struct_of_any_size_arrives(way, in_ub):
    for number, size in enumerate(SIZES):
        x, y = rng.integers(1, 256, 256, np.uint8), np.zeros(256, np.uint8)
        assert run("moves", x, y, number, WAYS.index(way), in_ub, 8) == []
        members = np.delete(np.arange(size), PADDING.get(size, []))
        assert (y[members].tolist(), y[size:].any()) == (x[8 + members].tolist(), False), size


@pytest.mark.parametrize("way", WAYS)
def test_its_load_and_its_store_are_checked(way):
    def move(y_bytes=256, skip=0, blocks=1):
        x, y = np.arange(256, dtype=np.uint8), np.zeros(y_bytes, np.uint8)
        return run("moves", x, y, SIZES.index(12), WAYS.index(way), False, skip, blocks=blocks)

    assert "out-of-bounds" in move(skip=248)
    assert "out-of-bounds" in move(y_bytes=8)
    assert "race" in move(blocks=2)


def test_a_struct_that_is_assigned_to_itself_stays():
    x = rng.integers(1, 256, 64, np.uint8)
    before = x.tolist()
    assert (run("assigned_to_itself", x, 2, 2), x.tolist()) == ([], before)


def test_a_bit_field_is_stored_without_harm_to_its_neighbours():
    x = np.array([0x12345678, 0x9ABCDEF1], np.uint32)
    assert (run("bit_fields", x), x.tolist()) == ([], [0x1234ABC8, 0x9ABCDEF2])


def test_tiling_data_is_passed_by_value():
    y = np.zeros(2, np.uint32)
    assert (run("tilings", np.arange(1, 11, dtype=np.uint32), y), y.tolist()) == ([], [14, 6 * 34])


def test_placement_new_in_device_memory_is_no_pass():
    device = devicesim.Device("Ascend910B1", engine="local")
    kernel("moves")[1, device.stream()](np.ones(256, np.uint8), np.zeros(256, np.uint8), 1, len(WAYS), False, 0)
    assert "placement new in device memory" in str(device.result().refusal)
