import json

import pytest

import devicesim
from tests.kit import cli

from .cases import RUNS
from .record import RECORD, observe

RECORDED = json.loads(RECORD.read_text())


@pytest.mark.parametrize("name", RUNS)
def test_a_run_is_as_recorded(name):
    assert observe(RUNS[name]) == RECORDED.get(name), "if that is meant, run `python -m tests.recorded.record`"


def test_every_operator_and_every_kind_of_variant_is_recorded():
    """The reductions share their variants, so a variant is known by its summary."""
    names = {each["name"] for each in cli("ops", "--json").json["operators"]}
    assert {run.operator for run in RUNS.values()} == names
    summaries = {(name, each.name): each.summary for name in names for each in devicesim.load_operator(name).variants}
    assert {summaries[run.operator, run.variant] for run in RUNS.values() if run.variant} == set(summaries.values())
