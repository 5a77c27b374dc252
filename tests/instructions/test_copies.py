"""data_copy, data_copy_pad and atomics."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devicesim import asc
from tests.kit import A2, A950, gm, kinds, launch

from .effects.copies import ATOMICS, Copy
from .harness import INVALID, Bench, at, chips, fence, findings_of, seeds
from .model import FLOATS, JUNK, encode

dtypes = st.sampled_from(["float16", "float32", "int8", "bfloat16", "uint32"])
gaps = st.integers(0, 3)


class Route(Copy):
    def __init__(self, seed, way, dtype, soc):
        super().__init__(seed, way, dtype)
        self.bench = Bench(self.ub, soc, self.outside)

    def check(self, call, *arguments, **named):
        def body(in_gm):
            target = (in_gm if self.way == "out" else at)(self.to, self.dtype)
            call(target, (in_gm if self.way == "in" else at)(self.of, self.dtype), *arguments, **named)

        self.bench.check(body)


@st.composite
def routes(draw, *ways, types=dtypes):
    return Route(draw(seeds), draw(st.sampled_from(ways)), draw(types), draw(chips))


@given(routes("in", "out", "within"), st.integers(0, 300))
def test_a_count_is_rounded_down_to_blocks(route, count):
    route.counted(count)
    route.check(asc.data_copy, count=count)


@settings(max_examples=60)
@given(routes("in", "out", "within"), st.integers(0, 5), st.integers(0, 6), gaps, gaps, st.booleans())
def test_bursts(route, bursts, blocks, source_gap, target_gap, enhanced):
    route.bursts(bursts, blocks, source_gap, target_gap)
    params = asc.DataCopyParams(bursts, blocks, source_gap, target_gap)
    route.check(asc.data_copy, params, *[asc.DataCopyEnhancedParams()] * enhanced)


@settings(max_examples=90)
@given(routes("in"), st.integers(0, 4), st.integers(0, 50), gaps, gaps, st.data())
def test_padded_in(route, bursts, elements, gm_gap, ub_gap, data):
    dtype, size = route.dtype, route.size
    left, right = data.draw(st.just((0, 0)) | st.tuples(st.integers(0, 32 // size), st.integers(0, 32 // size)))
    how, extended = data.draw(st.sampled_from(["is_pad", "arbitrary", "set_pad_value"])), data.draw(st.booleans())
    value, length = -2.5 if dtype in FLOATS else 7, elements * size
    filler, tail_too = JUNK if how == "arbitrary" else value, how == "is_pad" and route.bench.soc == A950
    route.padded_in(bursts, length, gm_gap * size, ub_gap, left, right, filler, tail_too)
    layout = (asc.DataCopyExtParams if extended else asc.DataCopyParams)(bursts, length, gm_gap * size, ub_gap)
    if extended:
        pads = asc.DataCopyPadExtParams(asc.DataType(dtype), how == "is_pad", left, right, value)
    else:
        pads = asc.DataCopyPadParams(how == "is_pad", left, right, encode(dtype, value))

    def call(target, source):
        if how == "set_pad_value":
            asc.set_pad_value(value)
        asc.data_copy_pad(target, source, data_copy_params=layout, pad_params=pads)

    route.check(call)


@given(routes("out"), st.integers(0, 4), st.integers(0, 50), gaps, gaps)
def test_padded_out_writes_exactly_its_bytes(route, bursts, elements, gm_gap, ub_gap):
    length, gap = elements * route.size, gm_gap * route.size
    route.padded_out(bursts, length, ub_gap, gap)
    route.check(asc.data_copy_pad, asc.DataCopyExtParams(bursts, length, ub_gap, gap))


@given(routes("in", "out"), st.integers(1, 2), st.integers(1, 3), st.integers(1, 3), gaps, gaps, st.integers(0, 9))
def test_slices(route, blocks, bursts, rows, gap, row_gap, first):
    run = blocks * 32 // route.size
    last = first + bursts * (run + gap) - gap - 1
    spread = [
        asc.SliceInfo(first, last, gap, blocks, last + 3),
        asc.SliceInfo(1, rows + (rows - 1) * row_gap, row_gap, 1, 20),
    ]
    packed = [asc.SliceInfo(0, bursts * run - 1, 0, blocks, bursts * run), asc.SliceInfo(0, rows - 1, 0, 1, rows)]
    for row, burst in itertools.product(range(rows), range(bursts)):
        places = [(row * bursts + burst) * run, (1 + row * (1 + row_gap)) * (last + 3) + first + burst * (run + gap)]
        route.move(*(each * route.size for each in places[:: 1 if route.way == "in" else -1]), 32 * blocks)
    route.check(asc.data_copy, *((packed, spread) if route.way == "in" else (spread, packed)), 2)


@given(routes("in"), st.integers(0, 2), st.integers(1, 4), st.integers(1, 40), gaps, st.integers(1, 2))
def test_nd_to_nz(route, matrices, rows, columns, slack, row_step):
    size, per_block, strip_step = route.size, 32 // route.size, rows * row_step + slack
    source_step, target_step = rows * (columns + slack) + 5, 5 * strip_step * per_block
    for matrix, row, column in itertools.product(
        range(matrices), range(rows), range(-(-columns // per_block) * per_block)
    ):
        strip, within = divmod(column, per_block)
        to = (matrix * target_step + (strip * strip_step + row * row_step) * per_block + within) * size
        if column < columns:
            route.move(to, (matrix * source_step + row * (columns + slack) + column) * size, size)
        else:
            route.target.write(to, bytes(size))
    params = asc.Nd2NzParams(matrices, rows, columns, source_step, columns + slack, strip_step, row_step, target_step)
    route.check(asc.data_copy, intri_params=params)


@given(routes("out", types=st.sampled_from(["float16", "float32"])), st.integers(0, 2), st.integers(1, 4), gaps, gaps)
def test_nz_to_nd(route, matrices, rows, more_strips, slack):
    columns = 16 * (more_strips + 1)
    target_step = rows * (columns + slack) + 3
    for matrix, row, column in itertools.product(range(matrices), range(rows), range(columns)):
        of = matrix * 512 + (column // 16 * (rows + slack) + row) * 16 + column % 16
        route.move((matrix * target_step + row * (columns + slack) + column) * route.size, of * route.size, route.size)
    route.check(
        asc.data_copy, asc.Nz2NdParamsFull(matrices, rows, columns, 2, rows + slack, columns + slack, target_step)
    )


@settings(max_examples=60)
@given(
    routes("out", types=st.sampled_from(["int8", "int16", "int32", "float16", "bfloat16", "float32"])),
    st.sampled_from(list(ATOMICS)),
    st.integers(1, 100),
)
def test_atomics(route, name, count):
    route.atomic(name, count)

    def call(target, source):
        getattr(asc, f"set_atomic_{name}")(asc.DataType(route.dtype))
        asc.data_copy_pad(target, source, asc.DataCopyExtParams(1, count * route.size))
        asc.set_atomic_none()

    route.check(call)


def test_no_atomic_update_is_lost_between_blocks():
    @asc.jit
    def count_up(out):
        asc.duplicate(at(0, "int32"), asc.get_block_idx() + 1, 8)
        fence()
        asc.set_atomic_add(asc.int32)
        asc.data_copy(gm(out), at(0, "int32"), 8)
        asc.set_atomic_none()

    out = np.arange(8, dtype=np.int32)
    assert kinds(launch(count_up, 6, out)) == []
    assert out.tolist() == list(range(21, 29))


def pads(*fields):
    return asc.DataCopyPadExtParams(asc.float32, *fields)


ONE_BLOCK = [asc.SliceInfo(0, 7, 0, 1, 8)]
BAD = {
    "4096 bursts": lambda ub, far: asc.data_copy(ub, far, asc.DataCopyParams(4096, 1)),
    "negative count": lambda ub, far: asc.data_copy(ub, far, -8),
    "part of an element": lambda ub, far: asc.data_copy_pad(far, ub, asc.DataCopyExtParams(1, 6)),
    "a pad over 32 bytes": lambda ub, far: asc.data_copy_pad(ub, far, asc.DataCopyExtParams(1, 4), pads(True, 0, 9)),
    "ragged slice": lambda ub, far: asc.data_copy(ub, far, ONE_BLOCK, [asc.SliceInfo(0, 4, 0, 1, 8)], 1),
    "empty slice": lambda ub, far: asc.data_copy(ub, far, ONE_BLOCK, [asc.SliceInfo(0, 7, 0, 0, 8)], 1),
    "endless slice": lambda ub, far: asc.data_copy(ub, far, ONE_BLOCK, [asc.SliceInfo(0, 2**31 - 1, 0, 1, 8)], 1),
    "too few axes": lambda ub, far: asc.data_copy(ub, far, ONE_BLOCK, ONE_BLOCK, 2),
    "ragged NZ": lambda ub, far: asc.data_copy(far, ub, asc.Nz2NdParamsFull(1, 1, 24, 1, 1, 24, 1)),
    "ND out of range": lambda ub, far: asc.data_copy(ub, far, asc.Nd2NzParams(5000, 1, 8, 0, 8, 1, 1, 8)),
}


@pytest.mark.parametrize("soc", [A2, A950])
@pytest.mark.parametrize("name", BAD)
def test_invalid(name, soc):
    assert findings_of(lambda in_gm: BAD[name](at(0, "float32"), in_gm(0, "float32")), soc) == [INVALID]
