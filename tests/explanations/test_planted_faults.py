"""Faults that no checker can know of, planted one at a time: the explanation of the worst element has the line."""

import functools
import re
from pathlib import Path

import numpy as np
import pytest

import devicesim
from devicesim.native.execution.registers.history import OPS
from tests.kit import A2, A950, ROOT

SOURCE = Path(__file__).with_name("faults.cpp")
FAULTS = ["NONE", "OPERATOR", "STRIDE", "CONSTANT", "CAST", "TAIL", "DIVISOR"]
LINES = {
    tuple(match.groups()): number
    for number, line in enumerate(SOURCE.read_text().splitlines(), 1)
    if (match := re.search(r"// (classic|registers|cube) ([A-Z]+)$", line))
}


def drawn(*shape, dtype=np.float32):
    return np.random.default_rng(shape).uniform(-2, 2, shape).astype(dtype)


def classic():
    x, gain = drawn(12, 200, dtype=np.float16), drawn(200)
    expected = np.rint(100 * (x - x.mean(axis=1, keepdims=True, dtype=np.float64)) * gain)
    y = np.zeros(x.shape, np.int32)
    return A2, 3, (x, gain, y, np.zeros(x.shape, np.float32)), y, expected


def registers():
    x, y = drawn(12, 200), np.zeros((12, 200), np.float32)
    return A950, 3, (x, y, np.zeros_like(x)), y, x / np.sqrt((x * x).mean(axis=1, keepdims=True))


def cube():
    a, b, y = drawn(16, 96, dtype=np.float16), drawn(32, 96, dtype=np.float16), np.zeros((16, 32), np.float32)
    return A2, 1, (a, b, np.zeros_like(y), y), y, a.astype(np.float64) @ b.T.astype(np.float64) + 1


KERNELS = {"classic": classic, "registers": registers, "cube": cube}


@functools.cache
def compiled(name):
    return devicesim.load_kernel(SOURCE, name, macros={"KERNEL": list(KERNELS).index(name) + 1})


def ran(name, fault="NONE"):
    soc, blocks, arrays, y, expected = KERNELS[name]()
    with devicesim.Device(soc, engine="local") as device:
        compiled(name)[blocks](*arrays, FAULTS.index(fault))
    return device, arrays, y, np.nan_to_num(np.abs(y - expected), nan=np.inf)


def explained(name, fault):
    device, _, y, errors = ran(name, fault)
    assert errors.max() > 0.01
    return device.explain(y, np.unravel_index(errors.argmax(), y.shape))


def step_at(explanation, *key):
    (step,) = (each for each in explanation.steps if (each.file, each.line) == (str(SOURCE), LINES[key]))
    return step


@pytest.mark.parametrize("name", KERNELS)
def test_without_a_fault_the_kernel_is_right(name):
    device, _, _, errors = ran(name)
    assert (device.result().findings, errors.max() < 1e-4) == ((), True)


@pytest.mark.parametrize(("name", "fault"), [key for key in LINES if key[1] != "UNRELATED"])
def test_the_faulty_line_is_in_the_explanation(name, fault):
    explanation = explained(name, fault)
    lines = [step.line for step in explanation.steps]
    assert LINES[name, fault] in lines
    assert LINES[name, "UNRELATED"] not in lines
    assert len(lines) <= 25


def test_classic_code_is_followed_through_a_scalar():
    device, (x, gain, *_), y, _ = ran("classic")
    steps = device.explain(y, (6, 5)).steps
    wide = x[6].astype(np.float32)
    centred = wide[5] - wide.mean()
    assert [(each.instruction, each.value) for each in steps] == [
        ("data_copy", y[6, 5]),
        ("cast with CAST_RINT", y[6, 5]),
        ("muls", pytest.approx(100 * centred * gain[5], 1e-5)),
        ("mul", pytest.approx(centred * gain[5], 1e-5)),
        ("adds", pytest.approx(centred, 1e-5)),
        ("get_value", pytest.approx(wide.sum(), 1e-5)),
        ("reduce_sum", pytest.approx(wide.sum(), 1e-5)),
        ("cast with CAST_NONE", wide[0]),
        ("data_copy_pad", wide[0]),
        ("data_copy", gain[5]),
    ]
    assert {(each.block, each.count) for each in steps} == {(1, 1)}
    assert [each.notes for each in steps[-4:]] == [
        ("combines 200 elements",),
        (),
        ("reads 200 elements, x[6, 0] to x[6, 199]",),
        ("reads gain[5]",),
    ]


def test_a_loop_of_registers_folds_into_steps_with_counts():
    device, (x, *_), y, _ = ran("registers")
    steps = device.explain(y, (6, 130)).steps
    assert [(each.instruction, each.count) for each in steps] == [
        *((name, 1) for name in ("data_copy", "store", "div", "load", "broadcast", "sqrt", "mul", "reduce")),
        *((name, 4) for name in ("add", "mul", "load")),
        ("fill", 1),
        ("data_copy", 1),
    ]
    assert (steps[2].value, steps[3].value) == (y[6, 130], x[6, 130])
    assert steps[7].value == pytest.approx((x[6] ** 2).sum(), 1e-5)
    assert steps[-1].notes == ("reads 200 elements, x[6, 0] to x[6, 199]",)


def test_a_product_is_followed_from_a_vector_core_through_the_cube():
    device, _, y, _ = ran("cube")
    steps = device.explain(y, (3, 21)).steps
    assert [(each.instruction, each.cube, each.count) for each in steps] == [
        *((name, False, 1) for name in ("data_copy", "adds", "data_copy")),
        ("fixpipe", True, 1),
        *((name, True, 3) for name in ("mmad", "load_data", "load_data", "data_copy", "data_copy")),
    ]
    assert steps[4].value + 1 == pytest.approx(y[3, 21])
    assert [steps[at].notes for at in (4, 7, 8)] == [
        ("combines 32 elements",),
        ("reads 96 elements, b[21, 0] to b[21, 95]",),
        ("reads 96 elements, a[3, 0] to a[3, 95]",),
    ]


def test_where_a_nan_first_appears():
    explanation = explained("registers", "DIVISOR")
    assert [(each.line, each.first) for each in explanation.steps if each.first] == [
        (LINES["registers", "DIVISOR"], "NaN")
    ]


def test_the_store_that_stops_short_is_named():
    step = step_at(explained("registers", "TAIL"), "registers", "TAIL")
    assert step.value is None
    assert "so they hold junk" in step.notes[0]


@pytest.mark.parametrize(("rounds", "coarse"), [(2, False), (8, True)])
def test_scalar_loops_and_threads_lead_back_to_the_input(rounds, coarse):
    x, y = drawn(256), np.zeros(256, np.float32)
    with devicesim.Device(A950, engine="local") as device:
        devicesim.load_kernel(SOURCE, "threads_and_scalars", macros={"KERNEL": 4})[1](x, y, rounds)
    _, scalars, threads = device.explain(y, 100).steps
    assert (scalars.instruction, scalars.value) == ("get_value, set_value", y[100])
    assert any("not followed lane by lane" in each for each in scalars.notes) == coarse
    assert (threads.instruction, threads.notes[0]) == ("threads", "reads 256 elements, x[0] to x[255]")


def test_the_names_of_register_steps_are_those_of_the_header():
    header = (ROOT / "devicesim/native/include/devicesim/kernel/reg/step.h").read_text()
    body = re.search(r"enum class Op : uint8_t \{(.*?)\};", header, re.DOTALL)[1]
    assert re.findall(r"\w+", re.sub(r"//.*", "", body).lower()) == OPS
