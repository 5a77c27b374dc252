import shlex
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import devicesim
from devicesim import Chip, Device
from tests.kit import A950, cli, kinds

NAME = "SyncBatchNormGatherStatsFused"
OPERATOR = devicesim.load_operator(NAME)
DTYPES = {1: "float32", 2: "float16", 3: "bfloat16"}
TEMPLATES = {100: "Common", 200: "Workspace", 300: "FirstAxisCommon", 400: "FirstAxisWorkspace"}
REFERENCE_CHIP = "Ascend950PR_9589"
# Its small UB makes small shapes take several tiles.
CRAMPED = Chip("cramped", 3510, 2, 4, 6144)


def forced(keys, operator=OPERATOR):
    (template,) = (each for each in operator.templates if each.keys == keys)
    return replace(operator, templates=[type(template.__name__, (template,), {"check_capable": lambda self: None})])


def run(operator, mean, attributes=None, **options):
    return devicesim.run(
        operator, operator.case({"mean": mean}, attributes), **{"engine": "local", "soc": A950, **options}
    )


@pytest.mark.parametrize("key", [keys + digit for keys in TEMPLATES for digit in DTYPES])
@pytest.mark.parametrize(("shape", "soc"), [("3x5", A950), ("67x75", CRAMPED)], ids=["idle cores", "tails"])
def test_every_key_matches_the_reference(key, shape, soc):
    result = run(forced(key // 100 * 100), f"{shape}:{DTYPES[key % 100]}", soc=soc)
    assert (kinds(result), result.launches[0].tiling_key) == ([], key)


@pytest.mark.parametrize(("keys", "shape"), [(200, "3x2101:float16"), (400, "6x901"), (400, "6x901:bfloat16")])
def test_rows_that_take_several_chunks(keys, shape):
    assert kinds(run(forced(keys), shape, soc=CRAMPED)) == []


@pytest.mark.parametrize("keys", TEMPLATES)
def test_72_vector_cores(keys):
    result = run(forced(keys), "73x73" if keys < 300 else "73x9", soc="Ascend950PR_9599")
    assert (kinds(result), result.launches[0].block_dim) == ([], 72)


def test_counts_in_more_chunks_than_there_are_cores():
    assert kinds(run(OPERATOR, "600x3", soc=CRAMPED)) == []


@pytest.mark.parametrize(("shape", "key"), [("2x240001", 201), ("2x20000", 101)])
def test_wide_rows(shape, key):
    result = run(OPERATOR, shape)
    assert (kinds(result), result.launches[0].tiling_key) == ([], key)


@pytest.mark.slow
def test_key_401_for_real():
    result = run(OPERATOR, "5002x5001", soc=REFERENCE_CHIP)
    assert (kinds(result), result.launches[0].tiling_key) == ([], 401)


@settings(max_examples=25)
@given(
    st.sampled_from(list(TEMPLATES)),
    st.integers(1, 40),
    st.integers(1, 90),
    st.sampled_from(list(DTYPES.values())),
    st.integers(1, 5),
    st.sampled_from([0, 0.1, 1]),
)
def test_any_shape_on_any_number_of_cores(keys, rows, columns, dtype, cores, momentum):
    chip = Chip("small", 3510, 3, cores, 8192)
    assert kinds(run(forced(keys), f"{rows}x{columns}:{dtype}", {"momentum": momentum}, soc=chip)) == []


def outputs_for(**inputs):
    case = OPERATOR.case(
        {name: np.array(values, np.float32) for name, values in inputs.items()}, {"momentum": 0.5, "eps": 2**-10}
    )
    call = devicesim.launch(OPERATOR, case, Device(A950, engine="local").stream())
    assert call.check() == []
    return [float(array[0]) for array in call.outputs.values()]


def test_a_case_worked_out_on_paper():
    # The mean is (1 + 3 * 5) / 4, and the squares sum to (9 + 1) + 3 * (1 + 4), less 4 eps.
    outputs = outputs_for(mean=[[1], [5]], invstd=[[1], [0.5]], counts=[1, 3], running_mean=[2], running_var=[1])
    assert outputs == pytest.approx([4, 0.4, 3, 0.5 + 0.5 * (25 - 2**-8) / 3], rel=1e-6)


def test_there_are_no_guards_against_degenerate_counts():
    assert np.isnan(outputs_for(mean=[[1]], counts=[0])).all()
    assert np.isinf(outputs_for(mean=[[1]], counts=[1])[3])


@pytest.mark.parametrize("keys", TEMPLATES)
def test_each_template_deadlocks_on_two_streams_before_the_fix(keys):
    assert kinds(run(forced(keys, OPERATOR.with_variant("before-fix")), "9x9", streams=2)) == ["deadlock"]


@pytest.mark.parametrize("strategy", ["adversarial", "exhaustive", "random"])
@pytest.mark.parametrize("keys", TEMPLATES)
def test_the_correct_form_never_deadlocks(keys, strategy):
    assert kinds(run(forced(keys), "9x9", streams=3, strategy=strategy)) == []


def test_on_one_stream_the_fault_is_a_warning_whose_command_shows_the_hang():
    words = ["run", NAME, "--variant", "before-fix", "--input", "mean=4x256", "--engine", "local", "--json"]
    ran = cli(*words)
    (warning,) = ran.json["findings"]
    assert (ran.status, ran.json["status"], warning["kind"], warning["severity"]) == (
        0,
        "findings",
        "sync-without-batch",
        "warning",
    )
    assert cli(*words, "--strict").status == 1
    again = cli(*shlex.split(warning["again"])[1:], "--json")
    assert (again.status, [each["kind"] for each in again.json["findings"]]) == (1, ["deadlock"])


def test_one_block_gets_no_warning():
    assert kinds(run(OPERATOR.with_variant("before-fix"), "4x8", soc=Chip("one", 3510, 1, 1, 65536))) == []


@pytest.mark.parametrize("dtype", DTYPES.values())
def test_a_workspace_without_the_count_slots_is_overrun(dtype):
    result = run(forced(400, OPERATOR.with_variant("short-workspace")), f"9x9:{dtype}")
    first = result.findings[0]
    assert first.kind == "out-of-bounds"
    # Five working cores and the two totals make 7 rows of 16 floats.
    assert result.launches[0].workspace_bytes - (16 << 20) == 448
    assert "the workspace, which has 448 bytes" in first.message


@pytest.mark.parametrize("dtype", DTYPES.values())
def test_adding_a_whole_row_for_each_chunk_overruns(dtype):
    result = run(forced(400, OPERATOR.with_variant("overlong-add")), f"6x901:{dtype}", soc=CRAMPED)
    overruns = [each.message for each in result.findings if each.kind == "out-of-bounds"]
    assert any("the workspace" in message for message in overruns)
    assert "race" in kinds(result)


def test_adding_a_whole_row_is_harmless_while_a_row_is_one_chunk():
    assert kinds(run(forced(400, OPERATOR.with_variant("overlong-add")), "6x901")) == []


@pytest.mark.parametrize("variant", ["short-workspace", "overlong-add"])
@pytest.mark.parametrize("keys", [100, 200, 300])
def test_the_two_defects_leave_the_other_templates_alone(keys, variant):
    assert kinds(run(forced(keys, OPERATOR.with_variant(variant)), "9x9", soc=CRAMPED)) == []


def tile(shape, attributes=None, soc=REFERENCE_CHIP):
    return devicesim.tile(OPERATOR, OPERATOR.case({"mean": shape}, attributes), soc)


@pytest.mark.parametrize(
    ("shape", "key", "size", "workspace"),
    [
        ("4x256", 101, 144, 256),
        ("255x8:float16", 102, 144, 256),
        ("256x256:bfloat16", 103, 144, 256),
        ("2x240000", 101, 144, 256),
        ("2x240001", 201, 96, 256),
        ("256x8", 301, 144, 4 * 66 * 8 + 256),
        ("300x70:float16", 302, 144, 4 * 62 * 80 + 256),
        ("5001x5000", 301, 144, 4 * 66 * 5000 + 256),
        ("5002x5001", 401, 80, 4 * 66 * 5008 + 256),
    ],
)
def test_which_template_takes_a_shape(shape, key, size, workspace):
    tiling = tile(shape)
    assert (tiling.key, len(tiling.data), tiling.workspace_bytes - (16 << 20)) == (key, size, workspace)
    assert (tiling.block_dim, tiling.schedule_mode) == (64, "batch")


def test_the_fields_of_a_common_tiling():
    # The room is 253952 - 128 - 1024 bytes and a row takes 100. Rows of 8 floats must come in eights.
    *whole, momentum, eps = tile("4x256", {"momentum": 0.5}).fields.values()
    assert whole == [4, 256, 8, 8, 8, 8, 4, 64, 4, 2528, 1, 4, 80896, 10112, 32, 80896, 20224]
    assert (momentum, eps) == (0.5, float(np.float32(1e-5)))


@pytest.mark.parametrize(
    ("shape", "attributes", "reason"),
    [("0x8", {}, "at least 1"), ("4x8", {"momentum": 1.5}, "from 0 to 1"), ("4x8", {"eps": 1e-60}, "above 0")],
)
def test_the_tiling_rejects(shape, attributes, reason):
    assert reason in tile(shape, attributes).failure


def test_a_row_that_does_not_fit_fails_without_trying_the_next_template():
    tiling = tile("2x240000", soc=A950)
    assert "not one row" in tiling.failure
    assert [each.template for each in tiling.attempts] == ["Common"]


def test_upstreams_tiling_vector(upstream_data):
    ran = cli("tiling", "--cases", upstream_data / "tiling-vectors/sync_batch_norm_gather_stats_fused.json", "--json")
    assert [(case["status"], case["tiling_key"], case["block_dim"]) for case in ran.json["cases"]] == [
        ("success", 101, 48)
    ]
