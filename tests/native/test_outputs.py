"""What a C++ operator may leave unwritten."""

import shutil

import pytest

import devicesim

from . import twice
from .test_directories import DEFINITION, EXAMPLE, KERNEL

pytestmark = pytest.mark.slow

REQUIRED = "ParamType(REQUIRED)"
ERROR, WARNING = ("unwritten-output", "error"), ("unwritten-output", "warning")
# The two digits of `scale` say how many elements of y and of z it writes.
SOURCE = """
extern "C" __global__ __aicore__ void row_center(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(data, tiling);
    for (int i = 0; i < int(data.scale) / 10; i++) ((__gm__ float*)y)[i] = 1;
    for (int i = 0; i < int(data.scale) % 10; i++) ((__gm__ float*)z)[i] = 1;
}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("cpp") / "row_center")
    (folder / KERNEL).write_text(SOURCE)
    return folder


def declare(folder, name, declared):
    second = f'Output("{name}").{declared}.DataType({{ge::DT_FLOAT}}).Format({{ge::FORMAT_ND}});'
    (folder / DEFINITION).write_text((EXAMPLE / DEFINITION).read_text().replace('Attr("', f'{second} Attr("'))


@pytest.mark.parametrize(
    ("name", "declared", "in_y", "in_z", "expected"),
    [
        ("z", REQUIRED, 8, 8, []),
        ("z", REQUIRED, 8, 4, [ERROR]),
        ("z", REQUIRED, 8, 0, [WARNING]),
        ("z", REQUIRED, 0, 0, [ERROR, ERROR]),
        ("z", "ParamType(OPTIONAL)", 8, 4, []),
        ("z", f"{REQUIRED}.InitValue(0)", 8, 4, []),
        ("x", REQUIRED, 8, 4, []),
    ],
)
def test_an_output_is_written_whole_unless_there_is_a_reason(folder, name, declared, in_y, in_z, expected):
    declare(folder, name, declared)
    operator = devicesim.load_operator(folder, outputs={name: "1x8"})
    result = devicesim.run(operator, operator.case({"x": "1x8"}, {"scale": 10 * in_y + in_z}), engine="local")
    assert [(each.kind, each.severity) for each in result.findings] == expected


def test_a_wrong_value_in_place_names_its_writer(folder):
    declare(folder, "x", REQUIRED)
    operator = devicesim.load_operator(folder, outputs={"x": "1x8"}, golden=lambda x: [None, x * 0 + 2])
    (finding,) = devicesim.run(operator, operator.case({"x": "1x8"}, {"scale": 88}), engine="local").findings
    assert "written by block" in finding.details[1] and finding.sites


def test_tensors_of_scales_are_drawn_and_compared_exactly():
    doubles = """__global__ __aicore__ void twice(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
        for (int at = 0; at < 8; at++) y[at] = x[at] + sizeof(DTYPE_X);  // the bits are the exponent
    }"""
    files = {
        "op_host/twice_def.cpp": twice.DEFINITION.replace("DT_FLOAT", "DT_FLOAT8_E8M0"),
        "op_host/twice_tiling.cpp": twice.TILING,
        "op_kernel/twice.cpp": doubles,
    }
    twice.write(files, "twice")

    def run(factor):
        operator = devicesim.load_operator("twice", outputs={"y": "8"}, golden=lambda x: factor * x.astype(float))
        return devicesim.run(operator, operator.case({"x": "8"}), engine="local")

    right = run(2)
    assert (right.findings, right.compared) == ((), True)
    assert (right.outputs["y"].astype(float) >= 0.5).all()
    assert [each.kind for each in run(4).findings] == ["mismatch"]
