"""Take each flag, barrier and queue call out of a correct kernel in turn: whatever that breaks must be reported."""

import inspect
import re

import numpy as np
import pytest

from tests.kit import launch

from . import kernels
from .helpers import assert_clean
from .workloads import WORKLOADS

SYNC_CALL = re.compile(r"(set_flag|wait_flag|pipe_barrier|sync_all|alloc_tensor|enque|deque|free_tensor)\(")

# The removals that break no ordering, with the reason. These must give no error.
HARMLESS = {
    "softmax": {
        "asc.set_flag(E.S_V, 0) and its wait": "`peak` is next written a round later, after the other S_V pair",
        "asc.set_flag(E.S_V, 1) and its wait": "the same for `total`",
        "asc.set_flag(E.V_S, 0) and its wait": "on the 910B, reduce_max ends with that pair itself",
        "asc.set_flag(E.V_S, 1) and its wait": "and so does reduce_sum",
    },
    "two_phase_sum": {
        "asc.set_flag(E.V_MTE3, 0) and its wait": "on the 910B, the scalar unit has waited for reduce_sum",
        "asc.wait_flag(E.V_MTE3, 0)": "the same, so that is a leak",
        "asc.pipe_barrier(P.PIPE_ALL)": "the same",
    },
    "layer_norm": {
        "asc.pipe_barrier(P.PIPE_V)": "auto_sync orders vector after vector",
    },
    "double_buffered": {
        "asc.wait_flag(E.V_MTE2, side) #2": "it only lowers a flag after the last tile, so that is a leak",
        "asc.wait_flag(E.MTE3_V, side) #2": "the same",
    },
}


def removals(name):
    """Labels, and the lines to remove: each call alone, and each set together with the wait that follows it."""
    lines, first = inspect.getsourcelines(getattr(kernels, name).fn)
    lines = [line.strip() for line in lines]
    for index, line in enumerate(lines):
        if SYNC_CALL.search(line):
            repeat = lines[: index + 1].count(line)
            label = line + (f" #{repeat}" if repeat > 1 else "")
            yield label, [first + index]
            if ".set_flag" in line and lines[index + 1] == line.replace("set_flag", "wait_flag"):
                yield f"{label} and its wait", [first + index, first + index + 1]


def mutant(name, numbers):
    lines = inspect.getsource(kernels).splitlines()
    for number in numbers:
        line = lines[number - 1]
        if "alloc_tensor" in line:  # there is no tensor without it, so the first round's is used again
            lines[number - 1] = re.sub(r"(\w+) = ", r"\1 = \1 if '\1' in locals() else ", line)
        else:
            lines[number - 1] = re.sub(r"\S.*", "pass", line)
    scope = {"__name__": kernels.__name__, "__package__": kernels.__package__}
    exec(compile("\n".join(lines), kernels.__file__, "exec"), scope)
    return scope[name]


@pytest.mark.parametrize("name", WORKLOADS)
def test_the_correct_kernel_is_clean_and_right_on_20_seeds(name):
    for seed in range(20):
        work = WORKLOADS[name](np.random.default_rng(seed))
        strategy = "random" if seed % 2 else "adversarial"
        assert_clean(launch(getattr(kernels, name), work.blocks, *work.arguments, seed=seed, strategy=strategy))
        np.testing.assert_allclose(work.output, work.expected, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("name", WORKLOADS)
def test_every_removal_that_breaks_an_ordering_is_an_error(name):
    unreported = set()
    for label, numbers in removals(name):
        work = WORKLOADS[name](np.random.default_rng(0))
        result = launch(mutant(name, numbers), work.blocks, *work.arguments)
        assert result.refusal is None
        assert not any("the kernel raised" in each.message for each in result.findings), label
        if not result.errors:
            unreported.add(label)
            np.testing.assert_allclose(work.output, work.expected, rtol=1e-5, atol=1e-6)
            if "wait_flag" in label:
                assert [each.kind for each in result.findings] == ["leaked-state"]
    assert unreported == set(HARMLESS.get(name, ()))
