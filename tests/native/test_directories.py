"""The example operator, as it is and with faults put in."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from ray import cloudpickle

import devicesim
from devicesim.operators.invocation import make_inputs
from devicesim.sweeps.search.space import families

EXAMPLE = Path(__file__).parents[2] / "examples/cpp/row_center"
GOLDEN = f"{EXAMPLE}/golden.py:row_center"
DEFINITION, INFERENCE = "op_host/row_center_def.cpp", "op_host/row_center_infershape.cpp"
TILING, KERNEL = "op_host/row_center_tiling.cpp", "op_kernel/row_center.cpp"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("cpp") / "row_center")


@pytest.fixture
def change(folder):
    """Edits one copy in place, so a stale cache would show."""

    def edit(file, old, new):
        assert old in (folder / file).read_text()
        (folder / file).write_text((folder / file).read_text().replace(old, new))

    yield edit
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)


def run(folder, shape="9x70", streams=1, replay_dir=None, soc=None, **options):
    operator = devicesim.load_operator(folder, **options)
    case = operator.case({"x": shape}, {"scale": 2})
    return devicesim.run(operator, case, engine="local", streams=streams, replay_dir=replay_dir, soc=soc)


def kinds(result):
    return [finding.kind for finding in result.findings]


def test_the_example_is_clean_and_right(folder):
    result = run(folder, streams=2, golden=GOLDEN)
    assert (result.status, result.notes) == ("clean", ())


def test_without_a_reference_the_report_says_so(folder):
    command = [sys.executable, "-m", "devicesim", "run", folder, "--input", "x=3x5", "--engine", "local"]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "the values of y were not compared" in text
    assert "match the reference" not in text


def test_the_tiling_shows_its_fields_and_its_reasons(folder):
    operator = cloudpickle.loads(cloudpickle.dumps(devicesim.load_operator(folder)))
    tiling = devicesim.tile(operator, operator.case({"x": "5x7"}))
    assert (tiling.key, tiling.block_dim, tiling.fields) == (1, 5, {"rows": 5, "columns": 7, "scale": 1.0})
    failure = devicesim.tile(operator, operator.case({"x": "5"})).failure
    assert failure.startswith("x must be a matrix with 1 to 4096 columns (row_center_tiling.cpp:")
    with pytest.raises(devicesim.InputError, match="does not take x=int8"):
        operator.case({"x": "5x7:int8"})


def test_made_inputs_are_used(folder, tmp_path):
    (tmp_path / "make.py").write_text("def rows(x):\n    x[:] = [[1], [3]]\n    return x\n")
    result = run(folder, "2x3", make_inputs=f"{tmp_path}/make.py:rows")
    assert np.array_equal(result.outputs["y"], [[-2] * 3, [2] * 3])


def test_a_given_output_shape_overrides_inference(folder):
    findings = run(folder, outputs={"y": "10x70"}).findings
    assert [(each.kind, each.severity) for each in findings] == [("unwritten-output", "error")]


def test_an_inference_that_sets_nothing_does_not_make_a_scalar(folder, change):
    change(
        INFERENCE,
        "*context->GetOutputShape(0) =",
        "if (context->GetInputShape(0)->GetDimNum() < 2) *context->GetOutputShape(0) =",
    )
    operator = devicesim.load_operator(folder)
    assert operator.case({"x": "scalar"}).outputs["y"].shape == ()
    with pytest.raises(devicesim.InputError, match="does not infer the shape of y; give it"):
        operator.case({"x": "3x5"})


def test_an_input_named_as_indices_is_drawn_within_every_axis(folder, change):
    change(DEFINITION, 'Output("y")', 'Input("indices").DataType({ge::DT_INT64}); Output("y")')
    operator = devicesim.load_operator(folder, outputs={"y": "70x5"})
    drawn = make_inputs(operator, operator.case({"x": "9x70", "indices": "200x1"}), 0)
    assert set(drawn["indices"].ravel()) == set(range(5))


def test_without_batch_mode_it_deadlocks_and_replays(folder, change, tmp_path):
    change(TILING, "context->SetScheduleMode(1);", "")
    result = run(folder, "100x8", streams=2, replay_dir=tmp_path, golden=GOLDEN)
    assert kinds(result) == ["deadlock"]
    assert "row_center_tiling.cpp:33" in result.findings[0].fix
    assert kinds(devicesim.replay(result.replay, engine="local")) == ["deadlock"]
    assert kinds(run(folder, "100x8")) == ["sync-without-batch"]


@pytest.mark.parametrize(
    ("first", "second", "found"),
    [
        ("rows", "columns", {}),
        (
            "columns",
            "rows",
            {"unregistered-tiling-key": "row_center_tiling.cpp:28", "tiling-layout-mismatch": "row_center.cpp:76"},
        ),
    ],
)
def test_the_struct_that_the_host_writes_must_be_the_one_that_is_read(folder, change, first, second, found):
    fields = "".join(
        f"TILING_DATA_FIELD_DEF({each});" for each in (f"uint32_t, {first}", f"uint32_t, {second}", "float, scale")
    )
    change(
        TILING,
        "constexpr int64_t MOST",
        f"BEGIN_TILING_DATA_DEF(Other) {fields} END_TILING_DATA_DEF constexpr int64_t MOST",
    )
    change(TILING, "RowCenterTiling tiling;", "Other tiling;")
    assert {each.kind: str(each.sites[0]) for each in run(folder, "8x8", golden=GOLDEN).findings} == found


def test_a_tiling_must_save_its_struct_or_point_it_at_the_data(folder, change):
    change(TILING, "tiling.SaveToBuffer(", "(")
    assert "uninitialized-read" in kinds(run(folder))
    change(
        TILING,
        "RowCenterTiling tiling;",
        "RowCenterTiling tiling; tiling.SetDataPtr(context->GetRawTilingData()->GetData());",
    )
    assert kinds(run(folder, golden=GOLDEN)) == []


def test_a_tiling_gets_the_values_of_an_input_that_the_def_file_does_not_mark(folder, change):
    change(TILING, "*context->GetAttrs()->GetFloat(0)", "context->GetInputTensor(0)->GetData<float>()[1]")
    operator = devicesim.load_operator(folder)
    for inputs, attributes in (({"x": np.full((9, 70), 7, np.float32)}, {}), ({"x": "1x2"}, {"x": "5,7"})):
        assert devicesim.tile(operator, operator.case(inputs, attributes)).fields["scale"] == 7
    with pytest.raises(devicesim.InputError, match="reads the values of x; give them, as in --attr x="):
        devicesim.tile(operator, operator.case({"x": "1x2"}))


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [("Sub(y", "Add(y", "mismatch"), ("SyncAll();", "", "race"), ("KEY_IS(1)", "KEY_IS(2)", "unknown-tiling-key")],
)
def test_a_changed_kernel_is_built_again(folder, change, old, new, kind):
    change(KERNEL, old, new)
    assert kind in kinds(run(folder, golden=GOLDEN))


def test_auto_sync_follows_the_build_options(folder):
    (folder / "CMakeLists.txt").write_text("add_ops_compile_options(ALL OPTIONS --cce-auto-sync=off)")
    try:
        assert "pipe-hazard" in kinds(run(folder, soc="Ascend910B1"))
        assert kinds(run(folder, soc="Ascend910B1", auto_sync=True)) == []
    finally:
        (folder / "CMakeLists.txt").unlink()


def test_a_crash_in_the_tiling_names_its_line(folder, change):
    change(TILING, "GetFloat(0)", "GetFloat(1)")
    with pytest.raises(devicesim.InputError, match=r"crashes on a bad address \(row_center_tiling.cpp:27\)"):
        run(folder)


def test_a_header_of_another_chip_may_be_included_but_not_used(folder, change):
    change(TILING, "namespace optiling {", '#include "atvoss/elewise/elewise_tiling.h"\nnamespace optiling {')
    assert kinds(run(folder)) == []
    change(TILING, "context->SetScheduleMode(1);", "Ops::Base::ElewiseBaseTiling(context).DoTiling();")
    with pytest.raises(devicesim.UnsupportedError, match=r"the header atvoss/elewise.*git clone.*--soc Ascend910B1"):
        devicesim.tile(operator := devicesim.load_operator(folder), operator.case({"x": "5x7"}))


def sweep(folder, cases, *options):
    command = [sys.executable, "-m", "devicesim", "sweep", folder, cases, "--golden", GOLDEN, "--json", *options]
    done = subprocess.run(command, capture_output=True, text=True, check=False, cwd=cases.parent)
    return json.loads(done.stdout)["cases"]


def test_a_boundary_sweep_gives_all_inputs_one_shape(folder, change):
    change(DEFINITION, 'Output("y")', 'Input("indices").DataType({ge::DT_INT64}); Output("y")')
    case = next(families(devicesim.load_operator(folder))).case((3, 5))
    assert {name: spec.shape for name, spec in case.inputs.items()} == {"x": (3, 5), "indices": (3, 5)}


def atk_file(path, *shapes, argument="scale"):
    inputs = [
        [
            {"name": "self", "type": "tensor", "dtype": "fp32", "shape": shape, "range_values": [-5, 5]},
            {"name": argument, "type": "attr", "dtype": "float", "range_values": 2},
        ]
        for shape in shapes
    ]
    path.write_text(json.dumps([{"aclnn_name": "RowCenter", "inputs": each} for each in inputs]))
    return path


@pytest.mark.parametrize(("argument", "status"), [("scale", "clean"), ("dim", "unsupported")])
def test_an_atk_file_of_the_operators_own_api_is_swept(folder, tmp_path, argument, status):
    cases = atk_file(tmp_path / "atk.json", [3, 5], argument=argument)
    assert [each["status"] for each in sweep(folder, cases, "--engine", "local")] == [status]


@pytest.mark.slow
def test_workers_on_ray_share_each_build(folder, tmp_path, monkeypatch):
    compiler, log = tmp_path / "g++", tmp_path / "calls"
    compiler.write_text(f'#!/bin/sh\necho "$@" >> {log}\nexec {shutil.which("g++")} "$@"\n')
    compiler.chmod(0o755)
    monkeypatch.setenv("DEVICESIM_CXX", os.fspath(compiler))
    found = sweep(folder, atk_file(tmp_path / "atk.json", [1, 5], [9, 70], [5]), "--engine", "ray", "--workers", "2")
    assert [each["status"] for each in found] == ["clean", "clean", "invalid"]
    assert not any("not compared" in note for note in found[1]["notes"])
    assert [log.read_text().count(each) for each in ("row_center_tiling.cpp", "c++-cpp-output")] == [1, 1]
