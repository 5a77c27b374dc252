import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devicesim import asc
from devicesim.asc import simt
from tests.kit import A2, A950, BATCH, ROOT, gm, kinds, launch, source_lines


def run(body, *arrays, threads=8, blocks=1, soc=A950, **options):
    @asc.jit
    def kernel(a, b):
        simt.vf_call(body, threads, *(a, b)[: len(arrays)])

    return launch(kernel, blocks, *(*arrays, zeros())[:2], soc=soc, **options)


def zeros(length=8, dtype=np.int32):
    return np.zeros(length, dtype)


def unwritten_value():
    buffer = asc.TBuf(asc.TPosition.VECCALC)
    asc.TPipe().init_buffer(buffer, 32)
    return buffer.get(asc.int32).get_value(0)


def test_a_gather_and_a_scatter():
    def body(out, index):
        simt.store(out, simt.load(index, simt.thread_idx()), simt.thread_idx() * 10 + simt.thread_num())

    out = zeros(4)
    assert kinds(run(body, out, np.array([2, 0, 3, 1]), threads=4)) == []
    assert out.tolist() == [14, 34, 4, 24]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (lambda t: (t - 3) // 2, [-1, -1, 0, 0]),
        (lambda t: (t - 3) % 2, [-1, 0, -1, 0]),
        (lambda t: 7 - (1 << t), [6, 5, 3, -1]),
        (lambda t: -t ^ 1, [1, -2, -1, -4]),
        (lambda t: (t > 0) & (t != 2), [0, 1, 0, 1]),
        (lambda t: t.cast(asc.float32) / 2 * 3, [0, 1, 3, 4]),
        (lambda t: (t + (2**31 - 2)) >> 30, [1, 1, -2, -2]),
        (lambda t: simt.select(t < 2, t, 9), [0, 1, 9, 9]),
    ],
)
def test_arithmetic_follows_c(formula, expected):
    out = zeros(4)
    assert kinds(run(lambda out: simt.store(out, simt.thread_idx(), formula(simt.thread_idx())), out, threads=4)) == []
    assert out.tolist() == expected


def test_threads_diverge_in_branches_and_loops():
    def body(out):
        thread, total = simt.thread_idx(), simt.variable(0, asc.int32)
        for step in simt.range(0, thread):
            with simt.where(step % 2 == 1):
                total += step
        with simt.where(thread == 0):
            total = total.updated(-1)
        for _ in simt.range(0, thread):
            break
        simt.store(out, thread, total)

    out = zeros()
    assert kinds(run(body, out)) == []
    assert out.tolist() == [-1, 0, 1, 1, 4, 4, 9, 9]


def test_only_an_active_thread_can_divide_by_zero():
    def body(out, lowest):
        with simt.where(simt.thread_idx() >= simt.load(lowest, 0)):
            simt.store(out, simt.thread_idx(), 8 // simt.thread_idx())

    assert kinds(run(body, zeros(), np.array([1]))) == []
    assert kinds(run(body, zeros(), np.array([0]))) == ["invalid-instruction"]


def leaks_a_value(out):
    with simt.where(simt.thread_idx() < 2):
        value = simt.thread_idx() + 1
    simt.store(out, simt.thread_idx(), value)


def diverges_at_a_barrier(out):
    with simt.where(simt.thread_idx() < 2):
        simt.sync_threads()


@pytest.mark.parametrize(
    ("body", "options", "reason"),
    [
        (leaks_a_value, {}, "branch or iteration that has ended"),
        (lambda out: bool(simt.thread_idx()), {}, "simt.where"),
        (lambda out: simt.load(out, 0.5), {}, "must be an integer"),
        (diverges_at_a_barrier, {}, "only 2 of 8 threads"),
        (lambda out: list(simt.range(0, 4, 0)), {}, "never ends"),
        (lambda out: unwritten_value(), {}, "issues copies"),
        (lambda out: simt.vf_call(print, 1), {}, "cannot use vf_call"),
        (lambda out: simt.atomic_add(out.reinterpret_cast(asc.int8), 0, 1), {}, "no atomic add on int8"),
        (lambda out: None, {"threads": 2049}, "1 to 2048"),
        (lambda out: None, {"soc": A2}, "no SIMT unit"),
    ],
)
def test_misuse_is_named(body, options, reason):
    result = run(body, zeros(), **options)
    assert reason in " ".join([*(finding.message for finding in result.errors), str(result.refusal)])


@pytest.mark.parametrize(("shift", "element"), [(1, "thread 7 writes element 8"), (-1, "thread 0 writes element -1")])
def test_a_store_outside_the_tensor_is_dropped(shift, element):
    out = zeros()
    (finding,) = run(lambda out: simt.store(out, simt.thread_idx() + shift, 1), out).findings
    assert (finding.kind, element in finding.message, out.sum()) == ("out-of-bounds", True, 7)


def test_a_load_outside_the_tensor():
    assert kinds(run(lambda out: simt.load(out, 8), zeros())) == ["out-of-bounds"]


JUNK_USES = {
    "stored": (lambda out, junk: simt.store(out, simt.thread_idx(), junk + 1), True),
    "added": (lambda out, junk: simt.atomic_add(out, 0, junk), True),
    "address": (lambda out, junk: simt.load(out, junk & 7), True),
    "branch": (lambda out, junk: simt.where(junk > 0), True),
    "bound": (lambda out, junk: list(simt.range(0, junk & 1)), True),
    "not selected": (lambda out, junk: simt.store(out, simt.thread_idx(), simt.select(1, 5, junk)), False),
}


@pytest.mark.parametrize("use", JUNK_USES)
def test_junk_is_followed_through_global_memory(use):
    consume, reported = JUNK_USES[use]

    def body(out, scratch, junk):
        simt.store(scratch, simt.thread_idx(), junk)
        loaded = simt.load(scratch, simt.thread_idx())
        simt.store(scratch, simt.thread_idx(), 0)
        consume(out, loaded)

    @asc.jit
    def kernel(out, scratch):
        simt.vf_call(body, 8, out, scratch, unwritten_value())

    assert kinds(launch(kernel, 1, zeros(), zeros(), soc=A950)) == ["uninitialized-read"] * reported


ACCESSES = {
    "load": lambda out, index: simt.load(out, index),
    "store": lambda out, index: simt.store(out, index, 1),
    "add": lambda out, index: simt.add(out, index, 1),
    "atomic": lambda out, index: simt.atomic_add(out, index, 1),
}


def conflict(one, other):
    return ["race"] * (one != other or one in ("store", "add"))


@pytest.mark.parametrize("name", ACCESSES)
def test_threads_of_one_instruction_share_an_element(name):
    result = run(lambda out: ACCESSES[name](out, simt.thread_idx() // 2), zeros())
    assert kinds(result) == conflict(name, name)


@pytest.mark.parametrize("first", ACCESSES)
@pytest.mark.parametrize("second", ACCESSES)
def test_a_thread_meets_its_neighbour(first, second):
    def body(out, shift, barrier):
        ACCESSES[first](out, simt.thread_idx())
        if barrier:
            simt.sync_threads()
        ACCESSES[second](out, (simt.thread_idx() + shift) % 8)

    assert kinds(run(lambda out: body(out, 1, False), zeros())) == conflict(first, second)
    assert kinds(run(lambda out: body(out, 1, True), zeros())) == []
    assert kinds(run(lambda out: body(out, 0, False), zeros())) == []


def test_a_race_names_both_lines_also_when_the_writer_read_too():
    def body(out):
        value = simt.load(out, 0)
        with simt.where(simt.thread_idx() == 0):
            simt.store(out, 0, value + 1)

    (finding,) = run(body, zeros()).findings
    assert source_lines(finding) == ["simt.store(out, 0, value + 1)", "value = simt.load(out, 0)"]


@pytest.mark.parametrize(("stride", "found"), [(4, []), (1, ["race"])])
def test_threads_share_bytes_through_another_type(stride, found):
    def body(out):
        simt.store(out, simt.thread_idx(), 1)
        simt.load(out.reinterpret_cast(asc.int8), simt.thread_idx() * stride + 3)

    assert kinds(run(body, zeros())) == found


@pytest.mark.parametrize("first", ACCESSES)
@pytest.mark.parametrize("second", ACCESSES)
def test_blocks_race_only_on_shared_elements_with_no_barrier(first, second):
    @asc.jit
    def kernel(out, shift, barrier):
        if asc.get_block_idx() == 0:
            simt.vf_call(lambda: ACCESSES[first](out, simt.thread_idx() * 2), 4)
        if barrier:
            asc.sync_all()
        if asc.get_block_idx() == 1:
            simt.vf_call(lambda: ACCESSES[second](out, simt.thread_idx() * 2 + shift), 4)

    found = [kinds(launch(kernel, 2, zeros(16), *how, soc=A950, **BATCH)) for how in ((6, 0), (6, 1), (1, 0))]
    assert found == [conflict(first, second), [], []]


@pytest.mark.parametrize("threads_first", [True, False])
@pytest.mark.parametrize(("blocks", "kind"), [(1, "pipe-hazard"), (2, "race")])
def test_threads_against_a_copy(threads_first, blocks, kind):
    @asc.jit
    def kernel(out, offset, drained):
        for turn in (0, 1):
            if asc.get_block_idx() != turn % blocks:
                continue
            if turn != threads_first:
                simt.vf_call(lambda: simt.store(out, simt.thread_idx() * 16, 1), 2)
            else:
                asc.data_copy(asc.LocalTensor(asc.int32, asc.TPosition.VECIN, 0, 8), gm(out)[offset:], 8)
            if drained:
                asc.pipe_barrier(asc.PipeID.PIPE_ALL)

    found = [kinds(launch(kernel, blocks, zeros(24), *how, soc=A950)) for how in ((16, 0), (8, 0), (16, 1))]
    assert found == [[kind], [], ["race"] * (blocks - 1)]


@settings(max_examples=20)
@given(
    st.integers(1, 40), st.integers(1, 3), st.integers(0, 200), st.sampled_from(["add", "max", "min"]), st.booleans()
)
def test_atomics_of_many_blocks_all_arrive(threads, blocks, count, name, independent):
    def body(out, values):
        first = simt.thread_idx() + asc.get_block_idx() * threads
        for item in simt.range(first, count, threads * blocks, independent=independent):
            value = simt.load(values, item)
            getattr(simt, f"atomic_{name}")(out, value & 7, value)

    out, expected, values = zeros(), zeros(), np.random.default_rng(count).integers(-99, 99, 200, np.int32)
    {"add": np.add, "max": np.maximum, "min": np.minimum}[name].at(expected, values[:count] & 7, values[:count])
    assert kinds(run(body, out, values, threads=threads, blocks=blocks)) == []
    assert out.tolist() == expected.tolist()


def running_sum(out, independent):
    for item in simt.range(1, 8, independent=independent):
        simt.store(out, item, simt.load(out, item - 1) + item)


def carried_sum(out, independent):
    total = simt.variable(0, asc.int32)
    for item in simt.range(1, 8, independent=independent):
        total += item
    simt.store(out, 7, total)


@pytest.mark.parametrize("body", [running_sum, carried_sum])
def test_a_loop_that_is_not_independent_is_refused_as_one(body):
    out = zeros()
    assert (kinds(run(lambda out: body(out, False), out, threads=1)), out[7]) == ([], 28)
    assert run(lambda out: body(out, True), zeros(), threads=1).status == "unsupported"


def test_scattered_work_costs_more_cycles():
    def cycles(stride, count):
        def body(out):
            for item in simt.range(simt.thread_idx(), count, 256):
                simt.store(out, item * stride, 1)

        return run(body, zeros(1 << 16), threads=256).launches[0].estimated_cycles

    assert cycles(1, 3072) - cycles(1, 2048) == cycles(1, 2048) - cycles(1, 1024) > 0
    assert cycles(32, 2048) > 10 * cycles(1, 2048)


def test_the_example_in_the_docs():
    example = {}
    exec((ROOT / "docs/simt.md").read_text().partition("```python")[2].partition("```")[0], example)
    values, counts = np.random.default_rng(0).integers(-2, 8, 5000, np.int32), zeros()
    assert kinds(launch(example["histogram"], 3, values, counts, 5000, soc=A950)) == []
    assert counts.tolist() == np.bincount(values[values >= 0]).tolist()


@pytest.mark.parametrize(("spread", "severity"), [(0, "warning"), (1, "error")])
def test_stores_of_one_value_to_one_element_are_only_a_warning(spread, severity):
    def body(out):
        simt.store(out, 0, 5 + simt.thread_idx() * spread)

    (finding,) = run(body, zeros()).findings
    assert (finding.kind, finding.severity) == ("race", severity)


@pytest.mark.parametrize(("limit", "severity"), [(5, "warning"), (6, "error")])
def test_a_load_from_padding_is_an_error_only_if_it_is_used(limit, severity):
    def body(out, short):
        value = simt.load(short, simt.thread_idx())
        simt.store(out, simt.thread_idx(), simt.select(simt.thread_idx() < limit, value, 0))

    (finding,) = run(body, zeros(), zeros(5)).findings
    assert (finding.kind, finding.severity) == ("out-of-bounds", severity)


@pytest.mark.parametrize("dropped", [False, True])
def test_a_cached_line_misses_another_blocks_store(dropped):
    def own_element(shared):
        simt.store(shared, asc.get_block_idx(), simt.load(shared, asc.get_block_idx()) + 1)

    def others_element(shared, out):
        if dropped:
            simt.drop_cache()
        simt.store(out, asc.get_block_idx(), simt.load(shared, 1 - asc.get_block_idx()))

    @asc.jit
    def kernel(shared, out):
        simt.vf_call(own_element, 1, shared)
        asc.sync_all()
        simt.vf_call(others_element, 1, shared, out)

    assert kinds(launch(kernel, 2, zeros(), zeros(), soc=A950, **BATCH)) == ["stale-cache"] * (not dropped)
