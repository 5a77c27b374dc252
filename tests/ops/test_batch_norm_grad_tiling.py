import json

import numpy as np
import pytest

import devicesim
from devicesim import Chip
from tests.kit import cli

NAME = "BatchNormGradV3"
OPERATOR = devicesim.load_operator(NAME)
REFERENCE_CHIP = "Ascend950PR_9589"


def tile(dy, training=True, soc=REFERENCE_CHIP, **others):
    return devicesim.tile(OPERATOR, OPERATOR.case({"dy": dy, **others}, {"is_training": training}), soc)


@pytest.mark.parametrize(
    ("dy", "key", "size", "blocks", "workspace"),
    [
        ("64x2x28x29", 1000, 408, 64, (16 << 20) + 8 * 64 * 8),
        ("2x8x4x4", 10000000, 128, 2, 0),
        ("8x16x1x1", 20000000, 224, 2, 0),
        ("4x2x64x64", 31000000, 200, 2, 0),
        ("2x2x96x96", 32000000, 200, 2, 0),
        ("960x961x1x1", 40000000, 208, 61, 0),
        ("1100x8x1x1", 50000000, 184, 18, 8 * 18 * 8),
        ("4160x8x1x1", 51000000, 184, 64, 8 * 64 * 8),
        ("4160x72x1x1", 52000000, 184, 64, 8 * 64 * 72),
        ("2x8x10x26x72:float32:NDHWC", 52000000, 184, 64, 8 * 64 * 72),
    ],
)
def test_which_template_takes_a_shape(dy, key, size, blocks, workspace):
    tiling = tile(dy)
    assert (tiling.key, len(tiling.data), tiling.block_dim) == (key, size, blocks)
    assert tiling.workspace_bytes - (16 << 20) == workspace
    assert tiling.schedule_mode == ("batch" if workspace else "normal")


@pytest.mark.parametrize(
    ("dy", "key", "size"), [("8x16x1x1", 900000, 96), ("8x16x2x1", 910000, 136), ("8x1x1x1", 910000, 136)]
)
def test_inference(dy, key, size):
    tiling = tile(dy, training=False)
    assert (tiling.key, len(tiling.data)) == (key, size)


def test_the_fields_of_a_fused_tiling():
    fields = [8192, 64, 64, 64, 128, 128, 2, 1, 64, 2, 1, 64, 64, 64, 64, 1, 128, 128, 1, 128, 128, 1, 2]
    assert tile("8192x64x1x1").data == np.array(fields, "<i8").tobytes()


@pytest.mark.parametrize(
    ("dy", "options", "reason"),
    [
        ("2x3x4x5x6", {}, "give its format, NCDHW or NDHWC"),
        ("7", {}, "dy has 1 axes"),
        ("2x3x4x5:float32:NDHWC", {"training": False}, "NDHWC has 5"),
        ("0x3x4x5", {}, "at least 1"),
        ("2x0x4x5", {"training": False}, "at least 1"),
        ("2x3x4x5", {"weight": "5"}, "has 3 channels"),
        ("2x3x4x5", {"x": "2x3x4x5:float32:NHWC"}, "the format of dy"),
        ("2x3x4x5:float16", {"weight": "3:bfloat16"}, "weight is bfloat16"),
        ("2x3x4x5:float16", {"running_var": "3:float32"}, "the type of running_var"),
        ("2x3x4x5:float16", {"weight": "3:float32", "running_mean": "3:float16"}, "float32 when weight is"),
        ("2x3x4x5", {"soc": Chip("tiny", 3510, 1, 2, 4096)}, "8192 bytes of UB"),
        ("900x900x1x1", {"soc": Chip("tiny", 3510, 1, 1, 16384)}, "bytes of UB"),
    ],
)
def test_the_tiling_rejects(dy, options, reason):
    assert reason in tile(dy, **options).failure


def test_only_channel_last_inference_takes_float32_weights_with_a_16_bit_variance():
    vectors = {"weight": "3:float32", "running_var": "3:float16"}
    assert tile("3x3x3x3:float16:NHWC", False, **vectors).key == 900000
    assert "float32 when weight is" in tile("3x3x3x3:float16:NCHW", False, **vectors).failure


def test_a_rejected_case_exits_with_its_reason():
    ran = cli("run", NAME, "--input", "dy=0x3x4x5", "--engine", "local")
    assert ran.status == 2
    assert "at least 1" in ran.err


def test_upstreams_tiling_vectors(upstream_data):
    path = upstream_data / "tiling-vectors/batch_norm_grad_v3.json"
    results = cli("tiling", "--cases", path, "--json").json["cases"]
    pairs = zip(json.loads(path.read_text())["cases"], results, strict=True)
    in_scope = [(case["expected"], result) for case, result in pairs if case["platform"]["arch35"]]
    assert in_scope
    for expected, result in in_scope:
        assert result["tiling_key"] not in expected.pop("tiling_key_not_in", ())
        data = bytes.fromhex(result["tiling_data_hex"])
        result |= {"tiling_data_bytes": len(data), "tiling_data_int32": np.frombuffer(data, "<i4").tolist()}
        if "epsilon" in expected.get("tiling_data", ()):
            expected["tiling_data"]["epsilon"] = float(np.float32(expected["tiling_data"]["epsilon"]))
        assert {name: result[name] for name in expected} == expected, result["name"]
