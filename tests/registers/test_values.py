"""What each register-level call computes, bit for bit, against NumPy."""

import numpy as np
import pytest

from . import arithmetic, c_api, casts, movement
from .examples import UNTOUCHED, run

EXAMPLES = [*arithmetic.EXAMPLES, *casts.EXAMPLES, *movement.EXAMPLES, *c_api.EXAMPLES]


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    assert len({each.name for each in EXAMPLES}) == len(EXAMPLES)
    return run(EXAMPLES, tmp_path_factory.mktemp("examples"))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda each: each.name)
def test_a_vector_function_leaves_what_numpy_computes(rows, example):
    given, output = rows[example.name]
    expected = example.expected(given)
    got, rest = output[: expected.nbytes].view(expected.dtype), output[expected.nbytes :]
    with np.errstate(invalid="ignore"):
        numbers = (expected == expected) | (got == got)  # any NaN will do for another
    bits = f"u{expected.itemsize}"
    assert got[numbers].view(bits).tolist() == expected[numbers].view(bits).tolist()
    assert (rest == UNTOUCHED).all()
