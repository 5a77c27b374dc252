"""Random programs, against a model that compares every pair of instructions byte by byte."""

import itertools

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from devicesim import asc
from tests.kit import gm, kinds, launch

PIPES = ("V", "MTE2", "MTE3")
FLOATS = 8  # in a block
instructions = st.tuples(st.sampled_from(PIPES), st.integers(0, 3), st.integers(1, 3))
# After an instruction, its pipe signals to each pipe but these.
programs = st.lists(st.tuples(instructions, st.sets(st.sampled_from(PIPES), max_size=1)), min_size=2, max_size=9)


def run(program):
    @asc.jit
    def kernel(x, y):
        ub = asc.LocalTensor(asc.float32, asc.TPosition.VECCALC, 0, 8 * FLOATS)
        asc.duplicate(ub, 0, 8 * FLOATS)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        for index, ((pipe, first, blocks), untold) in enumerate(program):
            part, count = ub[first * FLOATS :], blocks * FLOATS
            if pipe == "V":
                asc.abs(part, part, count)
            elif pipe == "MTE2":
                asc.data_copy(part, gm(x), count)
            else:
                asc.data_copy(gm(y)[index * 4 * FLOATS :], part, count)
            for other in [each for each in PIPES if each not in untold]:
                if other == pipe:
                    asc.pipe_barrier(asc.PipeID[f"PIPE_{pipe}"])
                else:
                    asc.set_flag(asc.HardEvent[f"{pipe}_{other}"], 0)
                    asc.wait_flag(asc.HardEvent[f"{pipe}_{other}"], 0)

    return kinds(launch(kernel, 1, *np.zeros((2, 512), np.float32), auto_sync=False))


def has_hazard(program):
    awaited = {pipe: set() for pipe in PIPES}
    before = []
    for index, ((pipe, _, _), untold) in enumerate(program):
        before.append(set(awaited[pipe]))
        done = awaited[pipe] | {at for at in range(index + 1) if program[at][0][0] == pipe}
        for other in set(PIPES) - untold:
            awaited[other] |= done
    for (at, (one, _)), (later, (other, _)) in itertools.combinations(enumerate(program), 2):
        shared = set(range(one[1], one[1] + one[2])) & set(range(other[1], other[1] + other[2]))
        if shared and {one[0], other[0]} != {"MTE3"} and at not in before[later]:
            return True
    return False


@settings(max_examples=400)
@given(programs)
def test_a_hazard_is_reported_exactly_when_there_is_one(program):
    assert run(program) == ["pipe-hazard"] * has_hazard(program)


@asc.jit(auto_sync=False)
def scalar_then_vector(x, writes: asc.ConstExpr[bool]):
    ub = asc.LocalTensor(asc.float32, asc.TPosition.VECCALC, 0, FLOATS)
    asc.duplicate(ub, 0, FLOATS)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    if writes:
        ub.set_value(0, 1)
    else:
        ub.get_value(0)
    asc.duplicate(ub, 2, FLOATS)


def test_a_scalar_write_needs_a_flag_before_the_vector_unit_and_a_scalar_read_does_not():
    x = np.zeros(1, np.float32)
    assert [kinds(launch(scalar_then_vector, 1, x, writes)) for writes in (True, False)] == [["pipe-hazard"], []]
