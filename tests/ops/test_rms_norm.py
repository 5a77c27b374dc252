import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import devicesim
from devicesim import Chip
from tests.kit import A950, cli, kinds

NORM, CAST, QUANT = "RmsNorm", "AddRmsNormCast", "AddRmsNormDynamicQuant"
OPTIONAL = ("smooth_scale1", "smooth_scale2", "beta")
# A piece of a split row has 512 columns here.
CRAMPED = Chip("cramped", 3510, 2, 3, 18432)


def case_of(name, x, attributes=None, variant=None, **inputs):
    operator = devicesim.load_operator(name, variant)
    return operator, operator.case({"x" if name == NORM else "x1": x, **inputs}, attributes)


def run(*arguments, soc=A950, streams=1, **keywords):
    return devicesim.run(*case_of(*arguments, **keywords), engine="local", soc=soc, streams=streams)


def tile(*arguments, ub=253952, **keywords):
    return devicesim.tile(*case_of(*arguments, **keywords), Chip("large", 3510, 32, 64, ub))


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize(
    ("name", "shape", "extras", "key"),
    [
        (NORM, "3x7x75", 0, 5000),
        (NORM, "2x20000", 0, 2001),
        (CAST, "21x75", 0, 103),
        (CAST, "9x9001", 0, 100),
        (CAST, "7x33", 0, 102),
        (CAST, "8x33", 0, 102),
        (CAST, "2x14081", 0, 101),
        (QUANT, "21x75", 3, 100),
        (QUANT, "2x14500", 0, 101),
        (QUANT, "2x15808", 3, 102),
        (QUANT, "2x15809", 3, 103),
        (QUANT, "0x8", 1, 199),
        (QUANT, "5x0", 2, 500),
        (QUANT, "4097x0", 0, 500),
        (QUANT, "0x0", 0, 500),
    ],
)
def test_every_key_matches_the_reference(name, shape, extras, key, dtype):
    result = run(name, f"{shape}:{dtype}", **dict.fromkeys(OPTIONAL[:extras], shape.split("x")[-1]))
    assert (kinds(result), result.launches[0].tiling_key) == ([], key)


@settings(max_examples=60)
@given(st.data())
def test_any_shape_type_and_chip(data):
    name = data.draw(st.sampled_from([NORM, CAST, QUANT]))
    dtype = data.draw(st.sampled_from(["float16", "bfloat16"] + ["float32"] * (name == NORM)))
    columns = data.draw(st.integers(1, 130) | st.integers(500, 3000) | st.sampled_from([1024, 1536, 1792, 2048]))
    rows = data.draw(st.integers(int(name != QUANT), max(3, 2000 // columns)))
    x = np.random.default_rng(columns).normal(size=(rows, columns)) * data.draw(st.sampled_from([0, 1e-3, 1, 1e4]))
    x.flat[-1:] = data.draw(st.sampled_from([1, 1, np.nan, np.inf, -np.inf]))
    inputs, attributes = {}, {"epsilon": data.draw(st.sampled_from([0, 1e-6, 0.5]))}
    if name == QUANT:
        extras = data.draw(st.sampled_from([(), OPTIONAL[:1], OPTIONAL[:2], OPTIONAL[2:], OPTIONAL]))
        inputs, attributes["dst_type"] = dict.fromkeys(extras, (columns,)), data.draw(st.sampled_from([2, 35, 36]))
    elif name == NORM and data.draw(st.booleans()):
        inputs = {"gamma": f"{columns}:float32"}
    chip = Chip("small", 3510, 5, data.draw(st.integers(1, 10)), data.draw(st.sampled_from([12288, 18432, 65536])))
    assert kinds(run(name, x.astype(devicesim.asc.DataType(dtype).numpy), attributes, soc=chip, **inputs)) == []


@pytest.mark.parametrize("name", [NORM, CAST, QUANT])
def test_the_widest_row_that_is_not_split_fits_ub(name):
    widest = max(
        n
        for n in range(512, 1800, 8)
        if not devicesim.tile(*case_of(name, f"7x{n}:float16"), CRAMPED).fields["powerSplit"]
    )
    assert kinds(run(name, f"7x{widest}:float16", soc=CRAMPED)) == []


@pytest.mark.parametrize(
    ("name", "shape"), [(NORM, "40000x1"), (CAST, "9000x3"), (QUANT, "6000x2"), (QUANT, "2400x65")]
)
def test_more_rows_than_one_instruction_takes(name, shape):
    assert kinds(run(name, shape)) == []


def test_gamma_may_span_several_axes():
    result = run(CAST, "2x3x4x5", gamma="4x5")
    assert (kinds(result), result.outputs["rstd"].shape) == ([], (2, 3, 1, 1))


def test_squares_beyond_float32_make_rstd_zero():
    result = run(NORM, np.full((1, 4), 1e30, np.float32))
    assert (kinds(result), result.outputs["rstd"].item()) == ([], 0)


def test_a_case_worked_out_on_paper():
    # The root mean square of 1, -1, 3 and 5 is 3.
    x1, ones = np.array([[0, -2, 2, 4]], np.float16), np.ones((1, 4), np.float16)
    outputs = run(QUANT, x1, {"epsilon": 0}, x2=ones, gamma=3 * ones[0]).outputs
    assert outputs["y1"].tolist() == [[25, -25, 76, 127]]
    assert outputs["scale1"].item() == pytest.approx(5 / 127, rel=1e-6)
    assert (outputs["x"].tolist(), outputs["y2"].shape) == ([[1, -1, 3, 5]], (1,))


def test_the_reference_agrees_with_torch():
    torch = pytest.importorskip("torch")
    rng = np.random.default_rng(0)
    x, gamma = rng.normal(size=(3, 4, 5)), rng.normal(size=(4, 5))
    expected = torch.nn.functional.rms_norm(torch.tensor(x), (4, 5), torch.tensor(gamma), 0.25)
    np.testing.assert_allclose(devicesim.load_operator(NORM).reference(x, gamma, 0.25)[0], expected.numpy())


def test_the_barrier_of_key_102_survives_rival_streams():
    result = run(CAST, "8x16", streams=3)
    assert (kinds(result), result.launches[0].schedule_mode) == ([], "batch")


def test_hifloat8_tiles_and_does_not_run():
    words = [QUANT, "--input", "x1=3x640", "--attr", "dst_type=34", "--json"]
    assert cli("tiling", *words).json["cases"][0]["tiling_key"] == 100
    ran = cli("run", *words, "--engine", "local")
    assert (ran.status, ran.json["status"]) == (3, "unsupported")


@pytest.mark.parametrize(
    ("name", "dtype", "key", "starts"),
    [
        (NORM, "float16", 2001, (16385, 16385)),
        (NORM, "float32", 2001, (12121, 12537)),
        (CAST, "float16", 101, (13569, 14081)),
        (QUANT, "float16", 103, (15297, 15809)),
    ],
)
def test_where_rows_begin_to_be_split(name, dtype, key, starts):
    for ub, start in zip((245760, 253952), starts, strict=True):
        whole, split = (tile(name, f"4x{columns}:{dtype}", ub=ub) for columns in (start - 1, start))
        assert (whole.key != key, split.key, split.fields["powerSplit"]) == (True, key, 8192)


@pytest.mark.parametrize(
    ("name", "shape", "blocks", "workspace"),
    [
        (NORM, "65x8", 33, 256),
        (CAST, "9x8", 9, 9 * 128),
        (CAST, "3x20000", 3, 3 * 80000),
        (QUANT, "3x20000", 3, 9 * 80000),
        (QUANT, "4096x0", 1, 0),
        (QUANT, "4097x0", 64, 0),
    ],
)
def test_block_dim_and_workspace(name, shape, blocks, workspace):
    tiling = tile(name, shape)
    assert (tiling.block_dim, tiling.workspace_bytes - (16 << 20)) == (blocks, workspace)


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (f"{NORM} --input x=0x8", "must not be empty"),
        (f"{CAST} --input x1=4x0", "must not be empty"),
        (f"{NORM} --input x=scalar", "last axes"),
        (f"{NORM} --input x=4x8 --input gamma=4", "last axes"),
        (f"{NORM} --input x=4x8:float16 --input gamma=8:bfloat16", "float32 or the type of x"),
        (f"{NORM} --input x=4x8 --attr epsilon=-1", "negative"),
        (f"{CAST} --input x1={2**62}", "overflows 64 bits"),
        (f"{QUANT} --input x1=4x8 --input smooth_scale2=8", "without smooth_scale1"),
        (f"{QUANT} --input x1=4x8 --attr dst_type=3", "choose from 2 (int8)"),
    ],
)
def test_rejected_inputs(words, reason):
    ran = cli("tiling", *words.split())
    assert (ran.status, reason in " ".join(ran.err.split())) == (2, True)


@pytest.mark.parametrize("name", ["rms_norm", "add_rms_norm_cast", "add_rms_norm_dynamic_quant"])
def test_upstreams_tiling_vectors(upstream_data, name):
    path = upstream_data / f"tiling-vectors/{name}.json"
    tiled = cli("tiling", "--cases", path, "--json").json["cases"]
    for got, case in zip(tiled, json.loads(path.read_text())["cases"], strict=True):
        assert {field: got[field] for field in case["expected"]} == case["expected"]
