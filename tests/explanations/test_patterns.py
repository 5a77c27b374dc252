"""What a mismatch says of its wrong elements."""

from dataclasses import replace

import numpy as np
import pytest

import devicesim
from devicesim.cases.patterns import how_wrong, map_of, where_wrong
from tests.kit import ROOT

SCALE = devicesim.load_operator(ROOT / "tests/ops/scale_operator.py")
SHAPE = (4, 16, 48)
FLAT = np.arange(np.prod(SHAPE)).reshape(SHAPE)


def mismatch(reference, shape="4x16x48"):
    """The kernel is right, and gives 2 * x; the reference is what differs."""
    operator = replace(SCALE, reference=lambda x, factor: reference(x * factor))
    (finding,) = devicesim.run(operator, operator.case({"x": shape}), engine="local", explain=False).findings
    return finding


def patterns(reference):
    return [each.removeprefix("pattern: ") for each in mismatch(reference).details if each.startswith("pattern: ")]


def scrambled(where):
    def reference(y):
        y[where] += np.random.default_rng(0).uniform(1, 2, y[where].shape)
        return y

    return reference


@pytest.mark.parametrize(
    ("where", "said"),
    [
        (np.s_[..., -8:], "they all lie in the last 8 columns"),
        (np.s_[..., 0], "they all lie in the first column"),
        (np.s_[..., 1::2], "they all lie in every second column, from column 1"),
        (np.s_[:, 3:6], "they all lie in rows 3 to 5"),
        (np.s_[2, -1, 40:], "they all lie in the last 8 columns of the last row of axis-0 slice 2"),
        (FLAT // 48 % 8 >= 4, "they all lie in every second run of 4 rows, from row 4"),
        (
            FLAT // 256 % 2 == 1,
            "counted in memory order, they all lie in every second run of 256 elements, from element 256",
        ),
        (FLAT % 100 >= 96, "counted in memory order, they all lie in the last 4 of every 100 elements"),
        (FLAT >= 3000, "they all lie in the last 2 rows of the last axis-0 slice"),
    ],
)
def test_where_they_lie(where, said):
    assert patterns(scrambled(where))[0] == said


@pytest.mark.parametrize("share", [0.002, 0.01, 0.1, 0.5, 0.9])
def test_scattered_elements_have_no_pattern(share):
    assert patterns(scrambled(np.random.default_rng(1).random(SHAPE) < share)) == []


def test_one_block():
    blocks = devicesim.tile(SCALE, SCALE.case({"x": "4x16x48"})).block_dim
    said = patterns(scrambled(FLAT // -(-FLAT.size // blocks) == 5))
    assert "they were all written by block 5, which wrote no right one" in said


@pytest.mark.parametrize(
    ("reference", "said"),
    [
        (lambda y: y * 4, "each is 0.25 times the expected value"),
        (lambda y: -y, "each is -1 times the expected value"),
        (lambda y: y + 0.5, "each is 0.5 below the expected value"),
        (lambda y: np.roll(y, 8), "nearly each is the value expected 8 elements later"),
        (lambda y: np.roll(y, 96), "nearly each is the value expected 2 rows later"),
        (lambda y: y * (2 + FLAT // 48), "each row is off by a factor of its own"),
        (lambda y: y + (1 + FLAT % 48), "each column is off by an offset of its own"),
    ],
)
def test_how_they_are_off(reference, said):
    assert patterns(reference)[-1] == said


def test_a_large_output_has_a_map_of_cells():
    drawn = mismatch(scrambled(np.s_[:96, -6:]), "192x384").map
    assert (drawn.rows, drawn.columns, drawn.cell_rows, drawn.cell_columns) == (192, 384, 4, 4)
    assert drawn.cells == ("0" * 94 + "59",) * 24 + ("0" * 96,) * 24


@pytest.mark.parametrize("dtype", ["float32", "float16", "int8", "uint64", "bool"])
def test_any_shape_and_any_values_can_be_described(dtype):
    rng = np.random.default_rng(0)
    for _ in range(100):
        shape = tuple(rng.choice([1, 2, 3, 17], rng.integers(0, 4)).tolist())
        actual = np.asarray(rng.integers(0, 9, shape)).astype(dtype)
        expected = np.asarray(rng.choice([0, 1.5, np.inf, np.nan][: rng.integers(1, 5)], shape))
        wrong = np.flatnonzero(rng.random(actual.size) < rng.random())
        if len(wrong):
            assert "nan" not in where_wrong(wrong, shape) + how_wrong(wrong, actual, expected)
            drawn = map_of(wrong, shape)
            marked = sum(digit != "0" for row in drawn.cells for digit in row)
            assert 1 <= marked <= len(wrong) <= marked * drawn.cell_rows * drawn.cell_columns
