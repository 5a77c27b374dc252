import math

import numpy as np
import pytest
from devicesim_ops.reduce.definitions import FAMILY
from hypothesis import given, settings
from hypothesis import strategies as st

import devicesim
from devicesim import Chip, load_operator
from devicesim.operators.invocation import expected_outputs, make_inputs
from tests.kit import A950, kinds

OPERATORS = {each.name: load_operator(each.name) for each in FAMILY}
TYPED = [(name, dtype) for name, operator in OPERATORS.items() for dtype in operator.dtypes["T"]]
CRAMPED = Chip("cramped", 3510, 2, 3, 49152)
NAN, INF = math.nan, math.inf


def case_of(name, x, axes, **attributes):
    """The axes go to the operators that take them."""
    operator = OPERATORS[name]
    names = [each.name for each in (*operator.inputs, *operator.attributes)]
    return operator.case({names[0]: x}, {each: axes for each in ("axes", "dim") if each in names} | attributes)


def run(name, case, soc=A950, **options):
    result = devicesim.run(OPERATORS[name], case, engine="local", soc=soc, **options)
    assert kinds(result) == []
    return result


@pytest.mark.parametrize(("name", "dtype"), TYPED, ids=str)
def test_every_type_in_the_normal_group_and_empty_schedules(name, dtype):
    shapes = [("5x3x7", [1]), ("9x75", [1]), ("2001x3", [0]), ("3x0", [1])]
    if name == "Dot":
        shapes = [("1", []), ("75", []), ("6003", []), ("0", [])]
    results = [run(name, case_of(name, f"{shape}:{dtype}", axes), CRAMPED) for shape, axes in shapes]
    assert {each.launches[0].schedule_mode for each in results} == {"normal", "batch"}


@pytest.mark.parametrize("name", OPERATORS)
@settings(max_examples=10)
@given(data=st.data())
def test_any_shape_type_attributes_and_chip(name, data):
    operator = OPERATORS[name]
    low, high = {"Dot": (1, 1), "BiasAddGrad": (2, 5)}.get(name, (0, 8))
    shape = data.draw(st.lists(st.sampled_from([3, 1, 2, 17, 65, 300, 2100, 0]), min_size=low, max_size=high))
    while math.prod(length or 1 for length in shape) > 12000:
        shape[shape.index(max(shape))] = 2
    choices = {
        "correction": st.integers(0, 3),
        "data_format": st.sampled_from(["NHWC", "NCHW"]),
        "reduction": st.sampled_from(["none", "mean", "sum", "batchmean"]),
    }
    attributes = {
        each.name: data.draw(choices.get(each.name, st.booleans()))
        for each in operator.attributes
        if each.name != "dim"
    }
    axes = [axis - len(shape) * data.draw(st.booleans()) for axis in range(len(shape)) if data.draw(st.booleans())]
    dtype = data.draw(st.sampled_from(operator.dtypes["T"]))
    case = case_of(name, f"{'x'.join(map(str, shape)) or 'scalar'}:{dtype}", axes, **attributes)
    x = make_inputs(operator, case, 0)[operator.inputs[0].name]
    if x.size and not dtype.integral:
        for special in data.draw(st.lists(st.sampled_from([NAN, INF, -INF]), max_size=2)):
            x.flat[data.draw(st.integers(0, x.size - 1))] = special
    chip = Chip("small", 3510, 4, data.draw(st.integers(1, 7)), data.draw(st.sampled_from([98304, 253952])))
    run(name, case_of(name, x, axes, **attributes), chip)


@pytest.mark.parametrize(
    ("name", "x", "dtype", "attributes", "expected"),
    [
        ("ReduceProd", [100, 3], "int8", {}, 44),
        ("ReduceProd", [200, 3], "uint8", {}, 88),
        ("ReduceSum", [2**62, 1], "int64", {}, 2**62 + 1),
        ("ReduceSum", [2048, 1, 1], "float16", {}, 2050),
        ("ReduceMax", [1, NAN], "float32", {}, NAN),
        ("ReduceMax", [], "int64", {}, -(2**63)),
        ("ReduceMin", [], "uint8", {}, 255),
        ("ReduceMean", [], "float16", {}, NAN),
        ("ReduceAll", [], "bool", {}, True),
        ("ReduceAny", [-1e-30, 0], "float32", {}, True),
        ("ReduceAny", [-0.0, 0], "float32", {}, False),
        ("ReduceLogSumExp", [1000, 1000], "float32", {}, 1000 + math.log(2)),
        ("ReduceLogSumExp", [-INF, -INF], "float32", {}, -INF),
        ("ReduceVar", [1, 2, 6], "float32", {}, 7),
        ("ReduceVar", [1, 2], "float32", {"correction": 2}, INF),
        ("ReduceVar", [7, 7, 7], "float32", {"correction": 5}, NAN),
        ("ReduceStdV2", [10001, 10005] * 3000, "float32", {"correction": 0}, 2),
    ],
)
def test_values_worked_out_on_paper(name, x, dtype, attributes, expected):
    output = next(iter(run(name, case_of(name, np.array(x, dtype), [0], **attributes)).outputs.values())).item()
    assert output == (expected if isinstance(output, int) else pytest.approx(expected, nan_ok=True))


@pytest.mark.parametrize(
    ("shape", "reduction", "expected"),
    [("2x0", "sum", 0), ("2x0", "mean", NAN), ("2x0", "batchmean", 0), ("0x2", "batchmean", NAN)],
)
def test_the_divergence_of_nothing(shape, reduction, expected):
    np.testing.assert_equal(run("KLDivV2", case_of("KLDivV2", shape, [], reduction=reduction)).outputs["y"], expected)


def test_a_target_of_zero_adds_nothing_and_a_negative_one_gives_nan():
    inputs = {"x": np.float32([-1, -1, -1]), "target": np.float32([0, 1, -1])}
    result = run("KLDivV2", OPERATORS["KLDivV2"].case(inputs, {"reduction": "none"}))
    np.testing.assert_equal(result.outputs["y"], [0, 1, NAN])


@pytest.mark.parametrize("name", ["ReduceSum", "ReduceLogSumExp", "ReduceVar", "KLDivV2"])
@pytest.mark.parametrize("dtype", ["float32", "float16"])
@pytest.mark.parametrize(("shape", "axes"), [("40000x1", [1]), ("20000x2", [1]), ("2x30000", [0]), ("60000", [0])])
def test_full_tiles_fit_the_ub_of_a_real_part(name, dtype, shape, axes):
    run(name, case_of(name, f"{shape}:{dtype}", axes), Chip("one core", 3510, 1, 1, 253952))


def test_the_group_schedule_does_not_deadlock_beside_other_streams():
    assert run("ReduceVar", case_of("ReduceVar", "50000", [0]), streams=3).launches[0].schedule_mode == "batch"


@pytest.mark.parametrize(
    ("name", "attributes", "formula"),
    [
        ("ReduceSum", {}, lambda torch, x: x.sum((0, 2))),
        ("ReduceMean", {"keep_dims": True}, lambda torch, x: x.mean((0, 2), keepdim=True)),
        ("ReduceProd", {}, lambda torch, x: x.prod(2).prod(0)),
        ("ReduceMax", {}, lambda torch, x: x.amax((0, 2))),
        ("ReduceMin", {}, lambda torch, x: x.amin((0, 2))),
        ("ReduceAll", {}, lambda torch, x: x.all(2).all(0)),
        ("ReduceAny", {}, lambda torch, x: x.any(2).any(0)),
        ("ReduceLogSumExp", {}, lambda torch, x: x.logsumexp((0, 2))),
        ("BiasAddGrad", {"data_format": "NCHW"}, lambda torch, x: x.sum((0, 2))),
        ("BiasAddGrad", {}, lambda torch, x: x.sum((0, 1))),
        ("Dot", {}, lambda torch, x, y: x.dot(y)),
        ("KLDivV2", {"reduction": "batchmean"}, lambda torch, x, t: torch.nn.KLDivLoss(reduction="batchmean")(x, t)),
        ("KLDivV2", {"log_target": True}, lambda torch, x, t: torch.kl_div(x, t, 1, log_target=True)),
        ("ReduceVar", {"correction": 2}, lambda torch, x: torch.var_mean(x, (0, 2), correction=2)),
        ("ReduceStdV2", {}, lambda torch, x: torch.std_mean(x, (0, 2))),
    ],
)
def test_the_reference_agrees_with_torch(name, attributes, formula):
    torch = pytest.importorskip("torch")
    case = case_of(name, "30" if name == "Dot" else "3x9x5", [0, -1], **attributes)
    inputs = make_inputs(OPERATORS[name], case, 0)
    tensors = [torch.from_numpy(array) for each, array in inputs.items() if each != "axes"]
    theirs = formula(torch, *(each.double() if each.is_floating_point() else each for each in tensors))
    ours = expected_outputs(OPERATORS[name], case, inputs).values()
    for one, other in zip(ours, theirs if isinstance(theirs, tuple) else [theirs], strict=True):
        np.testing.assert_allclose(one, other.numpy(), rtol=1e-12, strict=True)
