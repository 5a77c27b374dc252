"""The strategies against a brute-force enumeration that shares no code with them."""

from typing import NamedTuple

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from devicesim import Chip, Device, asc
from devicesim.scheduler import search
from tests.kit import SYNCING, finish, kinds

from .kernels import slots, syncing

# The cube and vector cores that one unit of the block dim takes.
TYPES = {"MIX_AIV_1_0": (0, 1), "MIX_AIC_1_0": (1, 0), "MIX_AIC_1_1": (1, 1), "MIX_AIC_1_2": (1, 2)}


class Job(NamedTuple):
    stream: int
    kernel_type: str
    blocks: int
    syncs: bool
    batch: bool
    after: int | None  # an earlier job, whose event this one waits for


class Progress(NamedTuple):
    """Of one job. Its members are the blocks that meet at the barrier; the others are the cube blocks of a mix."""

    started: int = 0
    arriving: int = 0
    waiting: int = 0
    leaving: int = 0
    others: int = 0


def brute_force_deadlocks(jobs, ai_cores):
    """Visit every state that any order of single events reaches."""

    def held(job, now):
        members = now.arriving + now.waiting + now.leaving
        return (now.others, members) if TYPES[job.kernel_type][1] else (members, 0)

    def done(index, state):
        return state[index] == Progress(jobs[index].blocks)

    def moves(index, state):
        job, now = jobs[index], state[index]
        cubes, vectors = TYPES[job.kernel_type]
        members, others = (vectors, cubes) if vectors else (cubes, 0)
        before = [n for n in range(index) if jobs[n].stream == job.stream or n == job.after]
        if now.started < job.blocks and all(done(n, state) for n in before):
            count = job.blocks if job.batch else 1
            busy = [sum(side) for side in zip(*map(held, jobs, state), strict=True)]
            if busy[0] + count * cubes <= ai_cores and busy[1] + count * vectors <= 2 * ai_cores:
                yield now._replace(
                    started=now.started + count,
                    arriving=now.arriving + count * members,
                    others=now.others + count * others,
                )
        if now.arriving:
            yield now._replace(arriving=now.arriving - 1, waiting=now.waiting + job.syncs)
        if now.waiting == job.blocks * members:
            yield now._replace(waiting=0, leaving=now.waiting)
        if now.leaving:
            yield now._replace(leaving=now.leaving - 1)
        if now.others:
            yield now._replace(others=now.others - 1)

    unvisited = [(Progress(),) * len(jobs)]
    seen = set(unvisited)
    while unvisited:
        state = unvisited.pop()
        following = {(*state[:n], move, *state[n + 1 :]) for n in range(len(jobs)) for move in moves(n, state)}
        if not following and not all(done(n, state) for n in range(len(jobs))):
            return True
        unvisited += following - seen
        seen |= following
    return False


@asc.jit
def kernel(syncs: asc.ConstExpr[bool]):
    if syncs:
        asc.sync_all()


def emulator_deadlocks(jobs, ai_cores, strategy):
    device = Device(Chip("tiny", 3510, ai_cores, 2 * ai_cores, 1024), engine="local", strategy=strategy)
    streams, events = [device.stream() for _ in range(3)], []
    for job in jobs:
        stream = streams[job.stream]
        if job.after is not None:
            stream.wait(events[job.after])
        kernel[job.blocks, stream](job.syncs, kernel_type=asc.KernelType[job.kernel_type], schedule_mode=int(job.batch))
        events.append(stream.record())
    return "deadlock" in kinds(finish(device))


@st.composite
def programs(draw):
    ai_cores, jobs = draw(st.integers(1, 3)), []
    for index in range(draw(st.integers(2, 4))):
        kernel_type = draw(st.sampled_from(["MIX_AIV_1_0"] * 3 + list(TYPES)))
        fits = 2 * ai_cores if kernel_type == "MIX_AIV_1_0" else ai_cores
        syncs, batch = draw(st.sampled_from([(True, False)] * 4 + [(True, True), (False, False), (False, True)]))
        spare = 2 if not syncs and not batch and kernel_type == "MIX_AIV_1_0" else 0
        after = draw(st.sampled_from([None] * 4 + list(range(index))))
        jobs.append(
            Job(
                draw(st.integers(0, 2)), kernel_type, fits + spare - draw(st.integers(0, fits - 1)), syncs, batch, after
            )
        )
    return jobs, ai_cores


def vector(stream, blocks, syncs=True):
    return Job(stream, "MIX_AIV_1_0", blocks, syncs, False, None)


@settings(max_examples=300)
@given(programs())
@example(([vector(0, 6), vector(1, 2)], 3))  # only an uneven split hangs
@example(([vector(0, 4, syncs=False), vector(0, 4), vector(1, 2)], 2))  # only once the first has ended
@example(([vector(0, 3), vector(1, 3), vector(2, 2)], 3))  # one core is always left
def test_the_searching_strategies_agree_with_brute_force(program):
    expected = brute_force_deadlocks(*program)
    assert emulator_deadlocks(*program, "exhaustive") == expected
    assert emulator_deadlocks(*program, "adversarial") == expected
    assert expected or not emulator_deadlocks(*program, "random")


def test_the_brute_force_knows_both_answers():
    assert brute_force_deadlocks([vector(0, 6), vector(1, 2)], 3)
    assert not brute_force_deadlocks([vector(0, 3), vector(1, 3), vector(2, 2)], 3)


def test_a_search_that_meets_its_bound_gives_no_verdict(monkeypatch):
    monkeypatch.setattr(search, "STATE_LIMIT", 20)
    device = Device(engine="local", strategy="exhaustive")
    for blocks in (4, 5, 6):
        syncing[blocks, device.stream()](slots(blocks), **SYNCING)
    result = finish(device)
    assert result.status == "unsupported"
    assert "bound of 20 states" in str(result.refusal)


@pytest.mark.parametrize("strategy", ["adversarial", "exhaustive"])
def test_many_identical_streams_are_searched_up_to_symmetry(strategy):
    device = Device(engine="local", strategy=strategy)
    for _ in range(15):
        syncing[2, device.stream()](slots(2), **SYNCING)
    assert kinds(finish(device)) == ["sync-without-batch"]
