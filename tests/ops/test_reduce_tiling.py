import json

import numpy as np
import pytest

import devicesim
from devicesim import Chip, load_operator
from tests.kit import cli

HARNESS = Chip("harness", 3510, 32, 64, 262144)


def tile(name, x, attributes, soc=HARNESS):
    operator = load_operator(name)
    return devicesim.tile(operator, operator.case({operator.inputs[0].name: x}, attributes), soc)


@pytest.mark.parametrize(
    ("shape", "axes", "key", "block_dim", "groups", "workspace"),
    [
        ("4096", [], 2660, 64, 1, 0),
        ("4096x512", [1], 2571, 48, 1, 0),
        ("4096x100000", [-1], 68107, 64, 1, 0),
        ("100000", [0], 3083, 61, 61, 64 * 256),
        ("4096x512", [0], 5908, 64, 16, 64 * 2048),
        ("0x5", [1], 0, 64, 0, 0),
    ],
)
def test_worked_examples(shape, axes, key, block_dim, groups, workspace):
    tiling = tile("ReduceSum", shape, {"axes": axes})
    assert (tiling.key, tiling.block_dim, tiling.fields["groupR"]) == (key, block_dim, groups)
    assert (tiling.workspace_bytes - (16 << 20), tiling.schedule_mode == "batch") == (workspace, groups > 1)


@pytest.mark.parametrize(
    ("name", "x", "attributes", "fields"),
    [
        ("Dot", "8:float16", {}, [1, 1, 1, 1, 1, 1, 1, 1, 19968, 2304]),
        ("ReduceVar", "13x5x9x13x7x13", {"dim": [0, 2, 3, 4, 5]}, [1, 3, 2, 9, 169, 832, 19, 5, 45568, 512]),
        ("ReduceStdV2", "64x10240:float16", {"dim": [1]}, [1, 64, 1, 1, 1, 1, 1, 64, 27648, 512]),
    ],
)
def test_the_fields_that_upstreams_tests_state(name, x, attributes, fields):
    assert list(tile(name, x, attributes).fields.values())[:10] == fields


@pytest.mark.parametrize("name", ["bias_add_grad", "dot", "reduce_max", "reduce_std_v2", "reduce_sum", "reduce_var"])
def test_upstreams_tiling_vectors(upstream_data, name):
    path = upstream_data / f"tiling-vectors/{name}.json"
    tiled = cli("tiling", "--cases", path, "--json").json["cases"]
    for case, got in zip(json.loads(path.read_text())["cases"], tiled, strict=True):
        fields = case["expected"].pop("tiling_data", {})
        assert {key: got[key] for key in case["expected"]} == case["expected"]
        assert {key: got["tiling_data"][key] for key in fields} == fields


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("reduce_sum --input x=4x8 --attr axes=2", "from -2 to 1"),
        ("reduce_sum --input x=4x8 --attr axes=-3", "from -2 to 1"),
        ("reduce_sum --input x=4x8 --attr axes=4294967296", "4294967296"),
        ("reduce_sum --input x=4x8 --attr axes=0.5", "whole number"),
        ("reduce_sum --input x=4x8 --attr axes=0,1,0", "3 axes"),
        ("reduce_sum --input x=4x8 --input axes=2", "--attr axes="),
        ("reduce_sum --input x=4x8 --input axes=2 --attr axes=1", "is given 1 value"),
        ("reduce_sum --input x=4x8 --input axes=1:float32 --attr axes=1", "int32, int64"),
        ("reduce_sum --input x=4x8 --soc Ascend910B1", "only for Ascend 950"),
        ("reduce_mean --input x=4x8:int32", "does not take int32"),
        ("reduce_var --input x=4x8 --attr dim=2", "from -2 to 1"),
        ("reduce_var --input x=4x8 --attr correction=99999999999999999999", "int64"),
        ("bias_add_grad --input x=8", "at least 2 axes"),
        ("bias_add_grad --input x=4x8 --attr data_format=ND", "NHWC, NCHW"),
        ("dot --input input_x=8 --input input_y=9", "does not match"),
        ("kl_div_v2 --input x=8 --attr reduction=max", "batchmean"),
    ],
)
@pytest.mark.parametrize("command", [("tiling",), ("run", "--engine", "local")], ids=["tiling", "run"])
def test_rejected_input(command, words, reason):
    ran = cli(*command, *words.split())
    assert (ran.status, reason in ran.err) == (2, True), ran.err


@pytest.mark.parametrize(("ub_bytes", "reason"), [(16384, "reserves 16384"), (17408, "the smallest one takes")])
def test_a_ub_that_is_too_small(ub_bytes, reason):
    assert reason in tile("ReduceSum", "64x64", {"axes": 1}, Chip("tiny", 3510, 1, 2, ub_bytes)).failure


@pytest.mark.parametrize(
    ("words", "shape"),
    [
        ("--attr axes=1,2", (2,)),
        ("--attr axes=[-1] --attr keep_dims=true", (2, 3, 1)),
        ("--attr axes=1,1", (2, 4)),
        ("--input axes=2 --attr axes=1,2", (2,)),
        ("--input axes=2:int64 --attr axes=2,0", (3,)),
        ("--input axes=scalar --attr axes=1", (2, 4)),
        ("--input axes=@{folder}/given.npy", (3, 4)),
        ("--input axes=0", (2, 3, 4)),
        ("", (2, 3, 4)),
        ("--attr axes= --attr noop_with_empty_axes=false", ()),
    ],
)
def test_the_ways_to_give_axes(tmp_path, words, shape):
    np.save(tmp_path / "given.npy", np.array([0]))
    given = [word.format(folder=tmp_path) for word in words.split()]
    ran = cli("run", "reduce_sum", "--input", "x=2x3x4", *given, "--engine", "local", "--save-outputs", tmp_path)
    assert (ran.status, np.load(tmp_path / "y.npy").shape) == (0, shape)
