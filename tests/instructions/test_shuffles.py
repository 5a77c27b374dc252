"""The instructions that move elements within UB."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devicesim import asc
from tests.kit import A2, A950, kinds

from .effects.shuffles import (
    by_offsets,
    copy,
    duplicate,
    fill_blocks,
    gather_mask,
    put_block_offsets,
    put_offsets,
    put_rows,
    to_5hd,
    transpose_images,
    transpose_tile,
)
from .harness import (
    ARENA,
    DST,
    EXTRA,
    INVALID,
    SPAN,
    SRC0,
    SRC1,
    Bench,
    Form,
    at,
    fence,
    findings_of,
    forms,
    image,
    seeds,
)
from .model import FLOATS, JUNK, size_of

dtypes = st.sampled_from(["float16", "float32", "bfloat16", "int16", "uint32"])
anywhere = st.tuples(st.just(A2), dtypes) | st.tuples(st.just(A950), st.sampled_from(["int8", "float16", "int64"]))
MASKS = ("count", "mask", "bits")


@given(seeds, anywhere | st.just((A950, "float8_e4m3fn")), st.data())
def test_duplicate(seed, where, data):
    soc, dtype = where
    form, memory = data.draw(forms(dtype, 1)), image(seed, dtype)
    value = data.draw(st.sampled_from([0.1, -0.0, 300.5]) if dtype in FLOATS else st.integers(-(2**62), 2**62))
    bench, (block, step) = Bench(memory, soc), form.strides[0]
    duplicate(memory, form, dtype, value)
    bench.check(
        lambda _: form.call(asc.duplicate, at(DST, dtype), value, dst_block_stride=block, dst_repeat_stride=step)
    )


@given(seeds, dtypes, st.data())
def test_copy(seed, dtype, data):
    form, memory = data.draw(forms(dtype, 2, ("mask", "bits", "preset", "counter"))), image(seed, dtype)
    bench, params = Bench(memory), asc.CopyRepeatParams(*(each[part] for part in (0, 1) for each in form.strides))
    copy(memory, form, dtype)

    def body(_):
        with form.mask_state() as (mask, more):
            asc.copy(at(DST, dtype), at(SRC0, dtype), mask, form.times, params, **more)

    bench.check(body)


@given(seeds, anywhere, st.integers(0, 4), st.integers(1, 3), st.integers(0, 14), st.booleans())
def test_brcb_and_gatherb(seed, where, times, block, step, gathers):
    soc, dtype = where
    memory = image(seed, dtype)
    put_block_offsets(memory, seed)
    bench = Bench(memory, soc)
    fill_blocks(memory, dtype, times, block, step, gathers)

    def body(_):
        if gathers:
            asc.gatherb(
                at(DST, dtype), at(SRC0, dtype), at(EXTRA, "uint32"), times, asc.GatherRepeatParams(block, step)
            )
        else:
            asc.brcb(at(DST, dtype), at(SRC0, dtype), times, asc.BrcbRepeatParams(block, step))

    bench.check(body)


@settings(max_examples=60)
@given(seeds, anywhere, st.booleans(), st.integers(0, 5), st.data())
def test_gather_and_scatter(seed, where, scatters, skipped, data):
    soc, dtype = A950 if scatters else where[0], where[1]
    form, memory, size = data.draw(forms(dtype, 1, MASKS)), image(seed, dtype), size_of(dtype)
    form.strides, form.amount = (
        [(1, form.strides[0][1])],
        min(form.amount, 512) if form.kind == "count" else form.amount,
    )
    put_offsets(memory, dtype, seed)
    bench, base = Bench(memory, soc), skipped * size
    by_offsets(memory, form, dtype, base, scatters)
    call, stride = (asc.scatter, "src_rep_stride") if scatters else (asc.gather, "dst_rep_stride")
    layout = {stride: form.strides[0][1]}
    bench.check(lambda _: form.call(call, at(DST, dtype), at(SRC0, dtype), at(EXTRA, "uint32"), base, **layout))


@settings(max_examples=60)
@given(seeds, dtypes, st.just(0) | st.integers(1, 7), st.none() | st.integers(1, 100), st.integers(0, 2), st.data())
def test_gather_mask(seed, dtype, pattern, counter, pattern_step, data):
    form, memory, size = data.draw(forms(dtype, 2, ["mask"])), image(seed, dtype), size_of(dtype)
    memory.write(EXTRA, random.Random(seed).randbytes(256))
    bench, (block, step) = Bench(memory), form.strides[1]
    kept = gather_mask(memory, form, dtype, pattern, counter, pattern_step)
    counts, params = [], asc.GatherMaskParams(block, form.times, step, pattern_step)

    def body(_):
        chooser = pattern or at(EXTRA, f"uint{8 * size}")
        counts.append(
            int(asc.gather_mask(at(DST, dtype), at(SRC0, dtype), chooser, bool(counter), counter or 0, params))
        )
        counts.append(int(asc.get_gather_mask_remain_count()))

    bench.check(body)
    assert counts == [kept] * 2


@pytest.mark.parametrize("target", [DST, SRC0])
def test_transpose_of_a_tile(target):
    memory = image(1, "float16")
    bench = Bench(memory)
    transpose_tile(memory, target)
    bench.check(lambda _: asc.transpose(at(target, "float16"), at(SRC0, "float16")))


@settings(max_examples=20)
@given(seeds, st.sampled_from(["int8", "float16", "float32"]), st.integers(1, 2), st.integers(1, 7), st.booleans())
def test_transpose_between_nchw_and_nhwc(seed, dtype, batches, channels, forward):
    memory = image(seed, dtype)
    bench = Bench(memory)
    transpose_images(memory, dtype, batches, channels, forward)
    way = asc.TransposeType["TRANSPOSE_NCHW2NHWC" if forward else "TRANSPOSE_NHWC2NCHW"]
    params = asc.TransposeParamsExt(batches, channels, 4, 8, way)
    bench.check(lambda _: asc.transpose(at(DST, dtype), at(SRC0, dtype), asc.LocalTensor(addr=ARENA), params))


def check_5hd(seed, dtype, given_as, params):
    memory = image(seed, dtype)
    targets, sources = put_rows(memory, seed)
    bench = Bench(memory)
    to_5hd(memory, dtype, targets, sources, params)

    def body(_):
        sides = [[at(address, dtype) for address in side] for side in (targets, sources)]
        if given_as != "tensors":
            sides = [[each.get_phy_addr() for each in side] for side in sides]
        if given_as == "table":
            sides = [at(EXTRA, "uint64"), at(EXTRA + 128, "uint64")]
        asc.trans_data_to_5hd(dst_or_list=sides[0], src_or_list=sides[1], params=params)

    bench.check(body)


@given(
    seeds,
    st.sampled_from(
        [
            ("int8", "tensors"),
            ("float32", "tensors"),
            *(("float16", each) for each in ("tensors", "addresses", "table")),
        ]
    ),
    st.builds(
        asc.TransDataTo5HDParams,
        st.booleans(),
        st.booleans(),
        st.integers(0, 3),
        st.sampled_from([16, 0]),
        st.integers(0, 16),
    ),
)
def test_trans_data_to_5hd(seed, which, params):
    check_5hd(seed, *which, params)


@pytest.mark.parametrize("given_as", ["addresses", "table"])
def test_addresses_are_for_the_type_of_their_tensor(given_as):
    check_5hd(0, "float32", given_as, asc.TransDataTo5HDParams())


def half(address):
    return at(address, "float16")


@pytest.mark.parametrize(
    ("soc", "body"),
    [
        (A2, lambda _: asc.scatter(half(DST), half(SRC0), at(EXTRA, "uint32"), 0, 1)),
        (A950, lambda _: asc.scatter(half(DST), half(SRC0), at(EXTRA, "uint32"), 0, 2)),
        (A2, lambda _: asc.gather(half(SRC1), half(SRC0), at(EXTRA, "uint32"), -2, 1)),
        (A2, lambda _: asc.brcb(half(DST), half(DST), 1, asc.BrcbRepeatParams())),
        (A2, lambda _: asc.transpose(at(DST, "float32"), at(SRC0, "float32"))),
        (A2, lambda _: asc.gather_mask(half(DST), half(SRC0), 8, False, 0, asc.GatherMaskParams())),
        (A2, lambda _: asc.gather_mask(half(DST), half(SRC0), 1, False, 0, asc.GatherMaskParams(1, 2, -8))),
        (A2, lambda _: asc.duplicate(at(DST, "int8"), 0, 32)),
        (A2, lambda _: asc.trans_data_to_5hd([half(DST)] * 15, [half(SRC0)] * 16, asc.TransDataTo5HDParams())),
    ],
    ids=["scatter on A2", "same offset", "base", "in place", "wide tile", "pattern", "stride", "bytes", "15 rows"],
)
def test_invalid(soc, body):
    assert findings_of(body, soc) == [INVALID]


@pytest.mark.parametrize(
    ("offset", "expected"), [(3, "misaligned"), (4 * SPAN, "out-of-bounds"), (JUNK, "uninitialized-read")]
)
def test_a_bad_offset(offset, expected):
    memory, form = image(0, "float16"), Form("count", 1, 0, [(1, 8)], 128)
    memory.put("uint64", EXTRA, offset)

    def body(_):
        form.call(asc.gather, half(DST), half(SRC0), at(EXTRA, "uint32"), 0)
        fence()
        asc.duplicate(half(DST), 0, 1)

    assert kinds(Bench(memory).run(body, shown=32)) == [expected]
