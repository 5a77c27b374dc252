import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import devicesim
from devicesim import Chip
from tests.kit import A950, cli, kinds

NAME = "AdaptiveMaxPool3dGrad"
OPERATOR = devicesim.load_operator(NAME)
DTYPES = ["float32", "float16", "bfloat16"]
# x, whether determinism is asked for, and then isOverLap and deterministicFlag.
MODES = {
    "plain": ("3x5x8x6x10", True, 0, 0),
    "atomic": ("3x5x7x5x9", False, 1, 0),
    "deterministic": ("3x5x7x5x9", True, 1, 1),
}


def run(x, grad, deterministic=False, variant=None, argmax=None, **options):
    operator = OPERATOR.with_variant(variant)
    inputs = {"x": x, "grad": grad} | ({} if argmax is None else {"argmax": argmax})
    case = operator.case(inputs, {"deterministic": deterministic})
    return devicesim.run(operator, case, **{"engine": "local", "soc": A950, **options})


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(("index", "key"), [("int32", 16), ("int64", 32)])
@pytest.mark.parametrize("mode", MODES)
def test_every_key_and_mode_matches_the_reference(mode, index, key, dtype):
    x, deterministic, *flags = MODES[mode]
    result = run(f"{x}:{dtype}", "3x5x4x3x5", deterministic, argmax=f"3x5x4x3x5:{index}")
    assert (kinds(result), result.launches[0].tiling_key) == ([], key)
    case = OPERATOR.case({"x": x, "grad": "3x5x4x3x5"}, {"deterministic": deterministic})
    assert list(devicesim.tile(OPERATOR, case).fields.values()) == [3, 5, 4, 3, 5, *case.inputs["x"].shape[2:], *flags]


LENGTHS = st.tuples(*[st.integers(1, 9)] * 3)


@settings(max_examples=50)
@given(
    st.tuples(st.integers(1, 3), st.integers(1, 5)),
    LENGTHS,
    LENGTHS,
    st.sampled_from(DTYPES),
    st.booleans(),
    st.integers(1, 6),
    st.sampled_from([1e-3, 1, 100]),
    st.sampled_from([0, np.nan, np.inf, -np.inf]),
)
def test_any_shape_type_and_chip(planes, full, pooled, dtype, deterministic, cores, scale, special):
    grad = np.random.default_rng(0).normal(size=planes + pooled) * scale
    grad.flat[-1] = special
    grad = grad.astype(devicesim.asc.DataType(dtype).numpy)
    x = f"{'x'.join(map(str, planes + full))}:{dtype}"
    assert kinds(run(x, grad, deterministic, soc=Chip("small", 3510, 3, cores, 8192))) == []


@pytest.mark.parametrize(("x", "grad"), [("9x130x1x2x3", "9x130x1x1x2"), ("1x1x50x50x50", "1x1x45x45x45")])
def test_many_planes_and_long_planes_in_order(x, grad):
    assert kinds(run(x, grad, deterministic=True)) == []


def test_an_empty_gradient_leaves_zeros():
    result = run("1x1x5x4x4", "1x1x2x0x2")
    assert (kinds(result), result.outputs["y"].any()) == ([], False)


def row(*values, dtype=np.float16):
    return np.array(values, dtype).reshape(1, 1, 1, 1, -1)


def test_each_addition_rounds_in_ascending_order():
    def total(*grad):
        return run("1x1x1x1x1:float16", row(*grad), True, argmax=row(0, 0, 0, dtype=np.int32)).outputs["y"].item()

    assert (total(2048, 1, 1), total(1, 1, 2048)) == (2048, 2050)


@pytest.mark.parametrize(("indices", "kind"), [((0, 4), "out-of-bounds"), ((1, 1), "race")])
def test_indices_that_no_pooling_gives_are_caught(indices, kind):
    assert kinds(run("1x1x1x1x4:float16", row(1, 2), argmax=row(*indices, dtype=np.int32))) == [kind]


def test_the_reference_agrees_with_torch():
    torch = pytest.importorskip("torch")
    rng = np.random.default_rng(0)
    x, grad = torch.tensor(rng.normal(size=(2, 3, 7, 5, 4)), requires_grad=True), rng.normal(size=(2, 3, 4, 3, 6))
    pooled, argmax = torch.nn.functional.adaptive_max_pool3d(x, (4, 3, 6), return_indices=True)
    pooled.backward(torch.tensor(grad))
    np.testing.assert_allclose(OPERATOR.reference(x.detach().numpy(), grad, argmax.numpy(), False), x.grad.ravel())


@pytest.mark.parametrize(
    ("x", "grad", "deterministic", "before", "after"),
    [
        ("1x1x8x8x8", "1x1x1x1x1", False, 1, 1),
        ("1x2x64x64x64", "1x2x2x2x2", False, 1, 16),
        ("2x32x32x32x32", "2x32x1x1x1", False, 1, 64),
        ("2x8x16x16x16", "2x8x4x4x4", False, 1, 64),
        ("1x41x4x10x10", "1x41x1x5x5", False, 2, 64),
        ("4x32x16x16x16", "4x32x4x4x4", False, 8, 64),
        ("1x126x16x16x16", "1x126x8x8x8", False, 63, 64),
        ("2x64x16x16x16", "2x64x8x8x8", False, 64, 64),
        ("2x8x16x16x16", "2x8x4x4x4", True, 1, 64),
        ("2x8x10x10x10", "2x8x4x4x4", True, 1, 1),
        ("8x128x5x5x5", "8x128x2x2x2", True, 2, 2),
        ("1x1x5x4x4", "1x1x2x0x2", False, 1, 1),
    ],
)
def test_block_counts_on_64_cores(x, grad, deterministic, before, after):
    words = f"tiling {NAME} --input x={x} --input grad={grad} --attr deterministic={deterministic} --json".split()
    cases = [
        cli(*words, "--soc", "Ascend950PR_9589", *more).json["cases"][0] for more in (["--variant", "before-fix"], [])
    ]
    assert [(case["block_dim"], case["schedule_mode"]) for case in cases] == [(before, "normal"), (after, "batch")]


@pytest.mark.parametrize(
    ("inputs", "reason"),
    [
        ("x=1x0x4x4x4", "must not be empty"),
        ("x=2x4x4x4", "wrong number of axes"),
        ("x=1x1x4x4x4 grad=1x1x2x0x2", "divides by its 0"),
        ("x=1x2x4x4x4 grad=1x3x2x2x2", "C = 2 from x"),
        ("x=1x1x4x4x4:float16 grad=1x1x2x2x2:float32", "the type of x"),
        ("x=1x1x4x4x4 argmax=1x1x2x2x2:int16", "int32, int64"),
    ],
)
def test_rejected_inputs(inputs, reason):
    ran = cli("tiling", NAME, *(word for each in inputs.split() for word in ("--input", each)))
    assert (ran.status, reason in " ".join(ran.err.split())) == (2, True)


def test_without_batch_mode_a_second_stream_can_hang_it():
    shapes = "2x4x4x4x4", "2x4x2x2x2"
    assert kinds(run(*shapes, variant="no-batch-mode")) == ["sync-without-batch"]
    assert kinds(run(*shapes, variant="no-batch-mode", streams=2)) == ["deadlock"]
    assert kinds(run(*shapes, streams=2)) == []


def test_the_fix_spreads_the_work():
    before, after = (run("1x8x32x32x32", "1x8x1x1x1", variant=each, perf=True) for each in ("before-fix", None))
    assert (kinds(before), kinds(after)) == (["idle-cores"], [])
    assert before.launches[0].busiest_block_cycles > 7 * after.launches[0].busiest_block_cycles


@pytest.mark.parametrize("soc", ["Ascend950DT_950x", A950])
def test_the_repro(soc):
    ran = cli("repro", "pool-grad-blocks", "--engine", "local", "--soc", soc)
    assert (ran.status, "the busiest block" in ran.out) == (0, True)
