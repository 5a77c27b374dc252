import pytest

import devicesim
from devicesim import asc
from devicesim.tiling import (
    GraphStatus,
    NotCapable,
    StructRegistry,
    Template,
    TilingContext,
    TilingFailed,
    TilingStruct,
    fields,
)
from devicesim.tiling.templates import run_templates

from .scale_operator import DATA, OPERATOR

INNER = TilingStruct("Inner", fields(asc.uint16, "x"))
MIXED = TilingStruct(
    "Mixed",
    fields(asc.uint8, "a"),
    fields(asc.int32, "b"),
    fields(asc.uint16, "c[3]"),
    fields(INNER, "s"),
    fields(asc.float32, "d"),
)


def test_the_layout_of_a_struct():
    assert [each.offset for each in MIXED.fields.values()] == [0, 4, 8, 16, 24]
    assert (MIXED.size, INNER.size) == (32, 8)


def test_the_bytes_of_a_struct():
    data = MIXED.pack({"a": 257, "b": -2, "c": [1, 2], "s": {"x": 3}, "d": 1.0})
    assert data.hex(" ", 4) == "01000000 feffffff 01000200 00000000 03000000 00000000 0000803f 00000000"
    assert MIXED.unpack(data) == {"a": 1, "b": -2, "c": [1, 2, 0], "s": {"x": 3}, "d": 1.0}


def test_an_unregistered_key_gets_the_default_struct():
    registry = StructRegistry(INNER, {1: MIXED})
    assert (registry.lookup(1), registry.lookup(2)) == (MIXED, INNER)


def template(priority, key, raises=None, block_dim=1):
    class Made(Template):
        def compute(self):
            if raises:
                raise raises
            self.context.set_tiling_data(DATA)

        def post_tiling(self):
            self.context.set_block_dim(block_dim)
            self.context.set_schedule_mode(1)

        def tiling_key(self):
            return key

    Made.priority = priority
    return Made


def context(**options):
    return TilingContext(OPERATOR.case({"x": "8"}), devicesim.load_chip("Ascend910B1"), **options)


def test_the_lowest_priority_that_takes_the_case_wins():
    tiling = run_templates(
        [template(30, 3), template(10, 1, NotCapable("too wide")), template(20, 2), template(20, 4)], context()
    )
    assert tiling.key == 2
    assert [(each.priority, each.declined) for each in tiling.attempts] == [(10, "too wide"), (20, None)]


def test_a_failure_ends_the_search():
    assert run_templates([template(1, 1, TilingFailed("no")), template(2, 2)], context()).failure == "no"


def test_running_out_of_templates_fails():
    assert (
        run_templates([template(1, 1, NotCapable("no"))], context()).failure == "no template takes the case: Made: no"
    )


def test_a_setter_returns_its_status():
    assert context().set_schedule_mode(1) is GraphStatus.SUCCESS
    assert context(without=["schedule_mode"]).set_schedule_mode(1) is GraphStatus.FAILED


@pytest.mark.parametrize(("block_dim", "without"), [(1, ["schedule_mode"]), (-1, []), (2**32, [])])
def test_a_failed_setter_fails_the_tiling_even_if_its_status_is_ignored(block_dim, without):
    assert (
        "failed"
        in run_templates([template(1, 1, block_dim=block_dim), template(2, 2)], context(without=without)).failure
    )


def test_tiling_is_told_less_ub_than_an_a2_core_has():
    assert context().ub_bytes == 196352
