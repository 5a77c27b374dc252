"""Derived cases that an operator need not take, and what the search may change in an own case."""

from pathlib import Path

import numpy as np
import pytest

import devicesim
from devicesim.cases.case import OutputSpec
from devicesim.chips import load_chip
from devicesim.errors import UnsupportedError
from devicesim.findings import Finding, Kind, Site
from devicesim.host.result import Result
from devicesim.operators.own_cases import own_cases
from devicesim.sweeps.golden_limits import excused
from devicesim.sweeps.search.seeded import SeededFamily
from devicesim.sweeps.search.space import families
from devicesim.sweeps.validity import Doubts, vetted
from tests.kit import A2, A950

from .test_search import write_pick
from .twice import write

pytestmark = pytest.mark.slow

INPUTS = """
Input("table").DataType({ge::DT_FLOAT, ge::DT_INT32}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
Input("indices").DataType({ge::DT_INT32, ge::DT_INT32}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
Output("y").OutputShapeDependOnCompute().DataType({ge::DT_FLOAT, ge::DT_INT32}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
Attr("end").AttrType(OPTIONAL).Int(0);
"""
EMPTY_TEST = """
TEST_F(PickTiling, empty) {
    std::map<std::string, std::string> version = {{"NpuArch", "%s"}};
    platform->SetPlatformRes("version", version);
    gert::TilingContextPara given("Pick",
        {{{{4, 0}, {4, 0}}, ge::DT_FLOAT, ge::FORMAT_ND}, {{{3}, {3}}, ge::DT_INT32, ge::FORMAT_ND}},
        {{{{3, 0}, {3, 0}}, ge::DT_FLOAT, ge::FORMAT_ND}}, &info);
}
"""
TABLE, INDICES = np.ones((4, 8), np.float32), np.arange(3, dtype=np.int32)


def pick(inputs=INPUTS, **options):
    write_pick()
    file = Path("index/pick/op_host/pick_def.cpp")
    text = file.read_text()
    file.write_text(text[: text.index("Input(")] + inputs + text[text.index("AICore()") :])
    return devicesim.load_operator("index/pick", **options)


def case_of(operator, rows=3, table=TABLE, **more):
    return operator.case({"table": table, "indices": INDICES, **more}, outputs={"y": OutputSpec((rows, 8))})


def an_overrun_after_vetting(operator, case):
    result = Result((Finding(Kind.OUT_OF_BOUNDS, "a write passes the end of y"),))
    (finding,) = vetted(operator, case, load_chip(A950), 0, Doubts((), bool), result, lambda _: result).findings
    return finding


def test_an_empty_optional_input_makes_an_error_a_warning():
    operator = pick()
    empty, filled = (an_overrun_after_vetting(operator, case_of(operator, bias=(size,))) for size in (0, 8))
    assert (empty.severity, filled.severity) == ("warning", "error")
    assert "bias is optional, and is empty rather than absent" in empty.details[-1]


def test_a_computed_output_with_too_little_room_makes_an_error_a_warning():
    operator = pick(golden=lambda table, indices, bias=None: table[indices])
    short, enough, roomy = (an_overrun_after_vetting(operator, case_of(operator, rows)) for rows in (2, 3, 4))
    assert (short.severity, enough.severity, roomy.severity) == ("warning", "error", "error")
    assert "y has no room for the 24 elements" in short.details[-1]


def test_whole_numbers_in_a_data_input_do_not_pin_its_shape():
    operator = pick()
    family = SeededFamily.around(operator, case_of(operator, table=TABLE.astype(np.int32)), ())
    assert [each["name"] for each in family.seed["inputs"] if "value" in each] == ["indices"]


def test_an_input_that_takes_only_int4_is_unsupported_in_a_search():
    operator = pick(INPUTS.replace("{ge::DT_INT32, ge::DT_INT32}", "{ge::DT_INT4, ge::DT_INT4}"))
    with pytest.raises(UnsupportedError, match="only types that are not supported"):
        next(families(operator))


def test_a_bound_in_an_empty_input_makes_an_error_a_warning():
    operator = pick()

    def vetting(end, table, indices):
        case = operator.case({"table": table, "indices": indices}, {"end": end}, outputs={"y": OutputSpec((3, 8))})
        return an_overrun_after_vetting(operator, case)

    assert "end is 3, and the input is empty" in vetting(3, TABLE[:0], INDICES[:0]).details[-1]
    assert (vetting(0, TABLE[:0], INDICES[:0]).severity, vetting(3, TABLE, INDICES).severity) == ("error", "error")


@pytest.mark.parametrize(("arch", "on_a2"), [("3510", False), ("2201", True)])
def test_an_empty_case_that_is_written_for_the_950_is_not_one_of_another_chip(arch, on_a2):
    write({"tests/ut/op_host/test_pick_tiling.cpp": EMPTY_TEST % arch}, "index/pick")
    operator = pick(INPUTS + 'AICore().AddConfig("ascend910b");')
    found = [any(each.name == "empty" for each in own_cases(operator, load_chip(soc))) for soc in (A950, A2)]
    assert found == [True, on_a2]


@pytest.mark.parametrize(
    ("optional", "more", "values", "writer", "severity"),
    [
        pytest.param(True, {}, 1, (), "warning", id="a placeholder"),
        pytest.param(False, {}, 1, (), "error", id="the output is required"),
        pytest.param(True, {"bias": (8,)}, 1, (), "error", id="no input is absent"),
        pytest.param(True, {}, np.arange(8), (), "error", id="the golden computes it"),
        pytest.param(True, {}, 1, (Site("pick.cpp", 9),), "error", id="the kernel writes it"),
    ],
)
def test_a_constant_for_an_unused_optional_output_is_no_reference(optional, more, values, writer, severity):
    inputs = INPUTS.replace("OutputShapeDependOnCompute()", "ParamType(OPTIONAL)") if optional else INPUTS
    operator = pick(inputs, golden=lambda table, indices, bias=None: table[indices] * values)
    mismatch = Finding(Kind.MISMATCH, "y differs", writer, subject="y")
    result = Result((mismatch,), outputs={"y": np.full((3, 8), -7e28, np.float32)})
    (finding,) = excused(operator, case_of(operator, **more), load_chip(A950), 0, result, None).findings
    assert finding.severity == severity
