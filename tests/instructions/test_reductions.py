import functools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devicesim import asc
from tests.kit import A2, A950, kinds

from .effects.reductions import over_everything, per_group, per_repeat
from .harness import ARENA, DST, EXTRA, INVALID, SRC0, Bench, at, chips, findings_of, forms, image, seeds
from .model import FLOATS, Memory, size_of

floats = st.sampled_from(["float16", "float32"])
combines = st.sampled_from(["sum", "max", "min"])
MASKED = ("mask", "bits", "preset", "counter")


def draw_form(data, dtype, among):
    form = data.draw(forms(dtype, 1, among))
    form.strides = [(data.draw(st.integers(0, 3)), form.strides[0][1])]
    return form


@settings(max_examples=90)
@given(
    seeds, chips, floats, st.sampled_from(["sum", "max", "min", "pair"]), st.integers(0, 3), st.booleans(), st.data()
)
def test_per_block_and_per_pair(seed, soc, dtype, which, stride, tame, data):
    form, memory = draw_form(data, dtype, MASKED), image(seed, dtype, tame=tame)
    bench, saturate = Bench(memory, soc), data.draw(st.booleans())
    per_group(memory, form, soc, dtype, which, stride, saturate)

    def body(_):
        call = asc.pair_reduce_sum if which == "pair" else getattr(asc, f"block_reduce_{which}")
        asc.set_saturation_flag(saturate)
        with form.mask_state() as (mask, more):
            call(at(DST, dtype), at(SRC0, dtype), form.times, mask, stride, *form.strides[0], **more)
        asc.set_saturation_flag(False)

    bench.check(body)


@settings(max_examples=90)
@given(seeds, combines, st.sampled_from(list(asc.ReduceOrder)), st.integers(0, 5), st.booleans(), st.data())
def test_per_repeat(seed, combine, order, stride, tame, data):
    soc, dtype = data.draw(st.sampled_from([(A2, "float16"), (A2, "float32"), (A950, "float32"), (A950, "int16")]))
    target = "int32" if (combine, dtype) == ("sum", "int16") else dtype
    form, memory = draw_form(data, dtype, MASKED), image(seed, dtype, tame=tame)
    bench = Bench(memory, soc)
    per_repeat(memory, form, dtype, target, combine, order, stride)

    def body(_):
        operands, (block, step) = (at(DST, target), at(SRC0, dtype)), form.strides[0]
        with form.mask_state() as (mask, more):
            if combine == "sum" and form.by_keyword and form.kind == "mask":
                asc.repeat_reduce_sum(*operands, form.times, mask, 0, block, stride, step)
            else:
                more |= {} if combine == "sum" else {"order": order}
                getattr(asc, f"whole_reduce_{combine}")(*operands, mask, form.times, stride, block, step, **more)

    bench.check(body)


@settings(max_examples=110)
@given(seeds, chips, combines, st.booleans(), st.data())
def test_over_everything(seed, soc, combine, with_index, data):
    dtype = data.draw(floats if soc == A2 else floats | st.sampled_from(["int32", "uint64"]))
    form = data.draw(forms(dtype, 1, ("count", "count", "mask", "bits")))
    form.strides, counted, with_index = [(1, form.strides[0][1])], form.kind == "count", with_index and combine != "sum"
    form.amount *= data.draw(st.sampled_from([2, 1])) if counted else 1
    memory = image(seed, dtype, tame=combine == "sum" or dtype not in FLOATS or seed % 4 > 0, junk=seed % 8 == 1)
    bench = Bench(memory, soc)
    over_everything(memory, form, soc, dtype, combine, with_index)
    named = {"count": form.amount} if counted else {"mask": form.mask, "repeat_time": form.times}
    named |= ({} if counted else {"src_rep_stride": form.strides[0][1]}) | ({"cal_index": True} if with_index else {})
    call = functools.partial(getattr(asc, f"reduce_{combine}"), **named if form.by_keyword else {})
    rest = [] if form.by_keyword else named.values()
    bench.check(lambda _: call(at(DST, dtype), at(SRC0, dtype), at(EXTRA, dtype), *rest))


@pytest.mark.parametrize(
    ("soc", "form", "expected"),
    [(A2, [512], 2048), (A2, [128, 4, 8], 2050), (A950, [512], 2048), (A950, [513], 2050), (A950, [128, 4, 8], 2050)],
)
def test_the_order_across_repeats_decides_whether_small_terms_are_lost(soc, form, expected):
    """In float16, 2048 + 1 is 2048."""
    memory = Memory(bytes(ARENA))
    for repeat, number in enumerate([2048, 0, 1, 1]):
        memory.put("float16", SRC0 + 256 * repeat, number)
    bench = Bench(memory, soc)
    result = bench.run(lambda _: asc.reduce_sum(*(at(each, "float16") for each in (DST, SRC0, EXTRA)), *form), shown=2)
    assert (kinds(result), Memory(bench.after).get("float16", DST)) == ([], expected)


@pytest.mark.parametrize(("saturate", "expected"), [(True, 35584), (False, math.inf)])
def test_the_manuals_example_of_saturation(saturate, expected):
    """It gives 65504 - 29900 = 35604 without rounding. In float16 that is 65504 - 29904, a tie that goes down."""
    memory = image(0, "float16")
    for index, number in enumerate([60000, 60000, -30000, 100]):
        memory.put("float16", SRC0 + 2 * index, number)
    bench = Bench(memory)
    memory.put("float16", DST, expected)

    def body(_):
        asc.set_saturation_flag(saturate)
        asc.block_reduce_sum(at(DST, "float16"), at(SRC0, "float16"), 1, 4, 1, 1, 8)
        asc.set_saturation_flag(False)

    bench.check(body)


@pytest.mark.parametrize(
    ("dtype", "repeats", "with_index", "elements"),
    [("float16", 65, True, 176), ("float16", 255, True, 544), ("float16", 4, True, 32), ("float32", 9, False, 24)],
)
def test_the_temporary_buffer_needs_the_size_that_the_manual_gives(dtype, repeats, with_index, elements):
    def found(length):
        def body(_):
            scratch = asc.LocalTensor(asc.DataType(dtype), asc.TPosition.VECCALC, ARENA, length)
            asc.reduce_max(at(DST, dtype), at(SRC0, dtype), scratch, 64, repeats, 0, with_index)

        return findings_of(body)

    assert found(elements) == []
    assert found(elements - 32 // size_of(dtype)) == ["out-of-bounds"]


@pytest.mark.parametrize("soc", [A2, A950])
@pytest.mark.parametrize("name", ["reduce_sum", "reduce_max"])
def test_the_result_and_the_temporary_buffer_may_lie_on_the_source(soc, name):
    bench = Bench(image(0, "float32", tame=True), soc)
    assert kinds(bench.run(lambda _: getattr(asc, name)(*[at(DST, "float32")] * 3, 500), shown=4)) == []


@pytest.mark.parametrize(
    ("soc", "dtype", "call"),
    [
        (A2, "int32", lambda dst, src: asc.reduce_sum(dst, src, dst, 8)),
        (A950, "int16", lambda dst, src: asc.reduce_sum(dst, src, dst, 8)),
        (A950, "int32", lambda dst, src: asc.block_reduce_sum(dst, src, 1, 8, 1, 1, 8)),
        (A950, "bfloat16", lambda dst, src: asc.whole_reduce_max(dst, src, 8, 1, 1, 1, 8)),
        (A2, "float32", lambda dst, src: asc.whole_reduce_sum(dst, src, 8, 256, 0, 1, 0)),
    ],
)
def test_invalid(soc, dtype, call):
    assert findings_of(lambda _: call(at(DST, dtype), at(SRC0, dtype)), soc) == [INVALID]


@pytest.mark.parametrize(("address", "expected"), [(4, ["misaligned"]), (8, [])])
def test_a_value_with_its_index_is_aligned_as_a_pair(address, expected):
    found = findings_of(lambda _: asc.whole_reduce_max(at(address, "float32"), at(SRC0, "float32"), 8, 1, 1, 1, 8))
    assert found == expected
