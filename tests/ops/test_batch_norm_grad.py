"""The kernels of BatchNormGradV3, its variants and its repro."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import devicesim
from devicesim import Chip
from devicesim.operators import InputSpec
from tests.kit import A950, cli, kinds

NAME = "BatchNormGradV3"
OPERATOR = devicesim.load_operator(NAME)
DTYPES = ["float32", "float16", "bfloat16"]
# Their small UB makes small shapes take several tiles.
CRAMPED = Chip("cramped", 3510, 4, 8, 20480)
PAIR = Chip("pair", 3510, 1, 2, 253952)
# Each has tails along every axis that its key cuts.
CASES = {
    1000: ("19x2x41x19", CRAMPED),
    900000: ("47x131x1x1", CRAMPED),
    910000: ("5x3x3x91", CRAMPED),
    10000000: ("3x75x3x7", CRAMPED),
    20000000: ("21x299x1x1", CRAMPED),
    31000000: ("151x3x3x7", CRAMPED),
    32000000: ("3x3x41x51", CRAMPED),
    40000000: ("963x965x1x1", PAIR),
    50000000: ("4803x7x1x1", CRAMPED),
    51000000: ("134x11x1x1", PAIR),
    52000000: ("134x75x1x1", PAIR),
}
INFERENCE = (900000, 910000)
SYNCING = (1000, 50000000, 51000000, 52000000)


def run(inputs, training=True, operator=OPERATOR, **options):
    case = operator.case(inputs if isinstance(inputs, dict) else {"dy": inputs}, {"is_training": training})
    return devicesim.run(operator, case, **{"engine": "local", "soc": A950, **options})


def verdict(result):
    return kinds(result), result.launches[0].tiling_key


@pytest.mark.parametrize(
    ("key", "dtype"), [(key, dtype) for key in CASES for dtype in DTYPES if key != 52000000 or dtype == "float32"]
)
def test_every_key_matches_the_reference(key, dtype):
    shape, soc = CASES[key]
    assert verdict(run(f"{shape}:{dtype}", key not in INFERENCE, soc=soc)) == ([], key)


@pytest.mark.parametrize("key", [1000, 900000, 10000000, 20000000, 50000000])
def test_float32_weights_with_16_bit_data(key):
    shape, soc = CASES[key]
    inputs = {"dy": f"{shape}:bfloat16", "weight": f"{shape.split('x')[1]}:float32"}
    assert verdict(run(inputs, key not in INFERENCE, soc=soc)) == ([], key)


@pytest.mark.parametrize(
    ("dy", "key"),
    [
        ("300x9x2x1:float16", 10000000),  # a channel fits UB packed, and not with its runs padded
        ("9x1x71x73", 1000),  # R0 is cut, and the last core has fewer rows
        ("1x300x1x1", 20000000),
        ("2x9x1x1:float16", 20000000),
    ],
)
def test_corners(dy, key):
    assert verdict(run(dy, soc=CRAMPED)) == ([], key)


@pytest.mark.parametrize(
    ("dy", "key"), [("4x700x5x15", 10000000), ("3x9x7x601:float16", 10000000), ("2100x300x1x1:float16", 50000000)]
)
def test_long_and_many_channels_in_a_tile(dy, key):
    assert verdict(run(dy, soc=PAIR)) == ([], key)


@pytest.mark.parametrize("key", SYNCING)
def test_the_keys_with_barriers_survive_other_streams(key):
    shape, soc = CASES[key]
    assert verdict(run(shape, soc=soc, streams=2)) == ([], key)


@st.composite
def tensors(draw):
    layout = draw(st.sampled_from(["NCHW", "NHWC", "NCDHW", "NDHWC"]))
    spatial = draw(st.sampled_from([(1, 1), (1, 2), (3, 3), (4, 4), (5, 13), (31, 37)]))
    channels = draw(st.sampled_from([1, 2, 3, 8, 17, 65]))
    batch = draw(st.integers(1, max(1, min(300, 20000 // (spatial[0] * spatial[1] * channels)))))
    sizes = {"N": batch, "C": channels, "D": 1, "H": spatial[0], "W": spatial[1]}
    return [sizes[axis] for axis in layout], draw(st.sampled_from(DTYPES)), layout


@settings(max_examples=60)
@example(([8, 3, 3, 65], "float32", "NHWC"), True, 1, 80000, None)
@given(
    tensors(),
    st.booleans(),
    st.sampled_from([1, 3, 8]),
    st.sampled_from([80000, 253952]),
    st.sampled_from([None, np.nan, np.inf, -np.inf]),
)
def test_any_tensor_on_any_chip(tensor, training, cores, ub_bytes, special):
    shape, dtype, layout = tensor
    spec = OPERATOR.case({"dy": f"{'x'.join(map(str, shape))}:{dtype}:{layout}"}).inputs["dy"]
    data = np.random.default_rng(0).uniform(-2, 2, shape).astype(spec.dtype.numpy)
    if special:
        data.flat[-1] = special
    inputs = {"dy": InputSpec(spec.shape, spec.dtype, layout, data)}
    small, roomy = (Chip("small", 3510, 4, cores, size) for size in (ub_bytes, 253952))
    key = devicesim.tile(OPERATOR, OPERATOR.case(inputs, {"is_training": training}), roomy).key
    if key // 10**7 == 5 and shape[layout.index("C")] == 65 and ub_bytes == 80000:
        # RASplitR's tile does not shrink with UB, so upstream's tiling fails too.
        with pytest.raises(devicesim.InputError, match="the smallest tile needs"):
            run(inputs, training, soc=small)
    else:
        assert kinds(run(inputs, training, soc=small)) == []


def floats(*values, shape=(-1,)):
    return np.array(values, np.float32).reshape(shape)


def test_a_case_worked_out_on_paper():
    # The normalized x is 0 and 2, so dweight is 6, and dx is 1.5 x (dy - (2, 8)).
    dy, x = floats(1, 3, shape=(1, 1, 1, 2)), floats(1, 5, shape=(1, 1, 1, 2))
    inputs = {"dy": dy, "x": x, "weight": floats(3), "save_mean": floats(1), "save_rstd": floats(0.5)}
    outputs = run(inputs).outputs
    assert [outputs[name].ravel().tolist() for name in ("dx", "dweight", "dbias")] == [[-1.5, -7.5], [6], [4]]


def test_padding_does_not_turn_an_infinite_sum_into_nan():
    result = run({"dy": np.ones((2, 1, 1, 3), np.float32), "save_mean": floats(-np.inf)})
    assert (kinds(result), result.outputs["dweight"].tolist()) == ([], [np.inf])


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize("layout", ["NCHW", "NHWC", "NCDHW", "NDHWC"])
def test_against_torch(layout, training):
    torch = pytest.importorskip("torch")
    # All axes are equal, so only the format says which holds the channels.
    rng, shape, axis = np.random.default_rng(1), (3,) * len(layout), layout.index("C")
    dy, x, weight, variance = (rng.uniform(0.5, 2, each).astype(np.float32) for each in (shape, shape, 3, 3))
    leaves = [torch.tensor(each, dtype=torch.float64, requires_grad=True) for each in (x, weight, np.zeros(3))]
    running = torch.zeros(3, dtype=torch.float64), torch.tensor(variance, dtype=torch.float64)
    y = torch.nn.functional.batch_norm(leaves[0].movedim(axis, 1), *running, *leaves[1:], training)
    y.movedim(1, axis).backward(torch.tensor(dy, dtype=torch.float64))

    by_channel = np.moveaxis(x, axis, 0).reshape(3, -1)
    inputs = {"dy": InputSpec(shape, None, layout, dy), "x": x, "weight": weight, "running_var": variance}
    result = run(inputs | {"save_mean": by_channel.mean(1), "save_rstd": (by_channel.var(1) + 1e-5) ** -0.5}, training)
    assert kinds(result) == []
    for name, leaf in zip(["dx", "dweight", "dbias"] if training else ["dx"], leaves, strict=False):
        np.testing.assert_allclose(result.outputs[name], leaf.grad, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("key", [50000000, 51000000, 52000000])
def test_before_the_fix_the_fused_keys_are_unregistered_and_their_values_right(key):
    shape, soc = CASES[key]
    result = run(shape, operator=OPERATOR.with_variant("before-fix"), soc=soc)
    assert verdict(result) == (["unregistered-tiling-key"] * (key != 50000000), key)


@pytest.mark.parametrize(
    ("variant", "sizes", "shifted"),
    [
        ("stale-mirror", (408, 336), "144 int64 r0TailAlignedStg0 | 144 int64 r1InnerInnerStg0"),
        ("misplaced-output-mask", (416, 416), "352 int64 binAddBasicBlockLoop | 352 int64 outputMask"),
    ],
)
def test_a_wrong_mirror_is_shown_at_its_first_shifted_field(variant, sizes, shifted):
    shape, soc = CASES[1000]
    result = run(shape, operator=OPERATOR.with_variant(variant), soc=soc)
    first, *consequences = result.findings
    assert (first.kind, result.refusal) == ("tiling-layout-mismatch", None)
    assert all(f"({size} bytes)" in first.message for size in sizes)
    assert f"{shifted} <- first shifted field" in [" ".join(line.split()) for line in first.details]
    assert consequences


@pytest.mark.parametrize(("soc", "rows"), [("Ascend950DT_950x", 2048), (A950, 1024)])
def test_the_repro_shows_both_dumps(soc, rows):
    ran = cli("repro", "tiling-struct", "--engine", "local", "--soc", soc)
    assert ran.status == 0
    assert all(text in ran.out for text in (f"dummy={rows}", f"rDim={rows} aDim=8", "the same outputs"))
