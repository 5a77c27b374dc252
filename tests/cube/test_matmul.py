"""The Matmul object in a C++ program, which compares with its own loop and returns 0 if all is equal."""

from pathlib import Path

import pytest

from tests.kit import cli

WHOLE, TILES_TO_UB, AHEAD, OWN = range(4)
NO_TAIL, SHORT_TAIL, HUGE_TILE, NO_WAIT, NOT_AWAITED, ADDS_TO_NOTHING, NO_WORKSPACE, ONE_TOO_MANY = range(1, 9)
forms = pytest.mark.parametrize("form", range(4), ids=["whole", "tiles to UB", "asynchronous", "MatmulImpl"])


def run(form, shape, fault=0):
    program = Path(__file__).with_name("matmuls.asc")
    done = cli("exec", "--json", "--engine", "local", program, *map(str, (form, *shape, fault)))
    return done.status, done.json


def errors(report):
    return {each["kind"] for each in report["findings"] if each["severity"] == "error"}


@forms
@pytest.mark.parametrize("shape", [(96, 128, 64), (100, 88, 75)], ids=["exact", "tails"])
def test_each_form_is_right_and_clean(form, shape):
    code, report = run(form, shape)
    assert (code, report["findings"]) == (0, [])
    assert any("own tiler chose" in each for each in report["notes"])


@pytest.mark.parametrize("form", [WHOLE, OWN])
def test_a_tail_that_is_not_set_overruns(form):
    assert "out-of-bounds" in errors(run(form, (100, 88, 75), NO_TAIL)[1])


@pytest.mark.parametrize("form", [WHOLE, OWN])
def test_a_tail_that_is_too_short_leaves_a_row_unwritten(form):
    assert errors(run(form, (100, 88, 75), SHORT_TAIL)[1]) == {"uninitialized-read"}


@pytest.mark.parametrize(
    ("form", "fault", "kind"),
    [
        (WHOLE, HUGE_TILE, "buffer-overflow"),
        (AHEAD, NOT_AWAITED, "deadlock"),
        (OWN, ADDS_TO_NOTHING, "uninitialized-read"),
        (WHOLE, NO_WORKSPACE, "invalid-instruction"),
        (TILES_TO_UB, ONE_TOO_MANY, "invalid-instruction"),
    ],
)
def test_a_broken_contract(form, fault, kind):
    assert errors(run(form, (96, 128, 64), fault)[1]) == {kind}


def test_an_asynchronous_result_that_is_not_waited_for():
    assert errors(run(AHEAD, (96, 128, 64), NO_WAIT)[1]) & {"pipe-hazard", "race"}
