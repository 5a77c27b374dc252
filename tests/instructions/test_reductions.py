import functools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devicesim import asc
from tests.kit import A2, A950, kinds

from .harness import ARENA, DST, EXTRA, INVALID, SRC0, Bench, at, chips, findings_of, forms, image, seeds
from .model import FLOATS, JUNK, Memory, larger, on_defined, rounded, saturated, size_of, smaller

floats = st.sampled_from(["float16", "float32"])
combines = st.sampled_from(["sum", "max", "min"])
IDENTITY = {"sum": 0, "max": -math.inf, "min": math.inf}
MASKED = ("mask", "bits", "preset", "counter")


def combiner(combine, dtype, saturate=False):
    def add(a, b):
        total = rounded(dtype, a + b)
        return saturated(dtype, total) if saturate else total

    return functools.partial(on_defined, {"sum": add, "max": larger, "min": smaller}[combine])


def tree(pair, numbers):
    while len(numbers) > 1:
        numbers = [pair(*numbers[i : i + 2]) if i + 1 < len(numbers) else numbers[i] for i in range(0, len(numbers), 2)]
    return numbers[0]


def rows_of(memory, form, dtype, combine):
    """Each repeat with an active lane: those lanes, and all its numbers, with the identity in the other lanes."""
    for repeat, lanes in enumerate(form.repeats()):
        numbers = {lane: memory.get(dtype, SRC0 + form.offset(0, dtype, repeat, lane)) for lane in lanes}
        if lanes:
            yield lanes, [numbers.get(lane, IDENTITY[combine]) for lane in range(form.width)]


def first_place(numbers, extreme):
    """`numbers` maps places to numbers, in the order of reading."""
    return JUNK if extreme is JUNK else next(at for at, each in numbers if each == extreme or each != each)


def draw_form(data, dtype, among):
    form = data.draw(forms(dtype, 1, among))
    form.strides = [(data.draw(st.integers(0, 3)), form.strides[0][1])]
    return form


@settings(max_examples=90)
@given(
    seeds, chips, floats, st.sampled_from(["sum", "max", "min", "pair"]), st.integers(0, 3), st.booleans(), st.data()
)
def test_per_block_and_per_pair(seed, soc, dtype, which, stride, tame, data):
    form, memory, size = draw_form(data, dtype, MASKED), image(seed, dtype, tame=tame), size_of(dtype)
    combine, group = ("sum", 2) if which == "pair" else (which, 32 // size)
    bench, saturate = Bench(memory, soc), data.draw(st.booleans())
    for repeat, (lanes, numbers) in enumerate(rows_of(memory, form, dtype, combine)):
        for first in range(0, form.width, group):
            if soc == A950 or any(lane in lanes for lane in range(first, first + group)):
                result = tree(combiner(combine, dtype, saturate), numbers[first : first + group])
                memory.put(dtype, DST + (repeat * stride * form.width + first) // group * size, result, True)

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
    bench, layout = Bench(memory, soc), "ONLY_VALUE" if combine == "sum" else order.name.removeprefix("ORDER_")
    for repeat, (lanes, numbers) in enumerate(rows_of(memory, form, dtype, combine)):
        value = tree(combiner(combine, target), numbers)
        index = combine == "sum" or first_place([(lane, numbers[lane]) for lane in lanes], value)
        parts = {
            "VALUE": (target, value),
            "INDEX": ("uint32" if "ONLY" in layout else f"uint{8 * size_of(dtype)}", index),
        }
        fields = [parts[word] for word in layout.split("_") if word in parts]
        for place, (kind, number) in enumerate(fields):
            memory.put(kind, DST + (repeat * stride * len(fields) + place) * size_of(kind), number, True)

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
    form, size = data.draw(forms(dtype, 1, ("count", "count", "mask", "bits"))), size_of(dtype)
    form.strides, counted, with_index = [(1, form.strides[0][1])], form.kind == "count", with_index and combine != "sum"
    form.amount *= data.draw(st.sampled_from([2, 1])) if counted else 1
    memory = image(seed, dtype, tame=combine == "sum" or dtype not in FLOATS or seed % 4 > 0, junk=seed % 8 == 1)
    bench, pair = Bench(memory, soc), combiner(combine, dtype)
    active = list(rows_of(memory, form, dtype, combine))
    if rows := [numbers for _, numbers in active]:
        repeats, used = max(1, form.amount // form.width) if counted else form.times, 0
        if combine != "sum":
            value = tree(pair, [tree(pair, row) for row in rows])
            used = (
                0 if soc == A950 else -(-2 * repeats * size // 32) * 32 + 2 * size if with_index else 2 * repeats * size
            )
        elif soc == A2 and counted:
            value = functools.reduce(pair, [tree(pair, row) for row in rows])
        elif soc == A950 and counted and (size == 8 or form.amount * size <= 1024):
            value = tree(pair, [functools.reduce(pair, column) for column in zip(*rows, strict=True)])
        else:
            value, used = tree(pair, [tree(pair, row) for row in rows]), repeats * size
        memory.spoil(EXTRA, used)
        memory.put(dtype, DST, value, True)
        if with_index:
            places = [
                (form.offset(0, dtype, repeat, lane) // size, numbers[lane])
                for repeat, (lanes, numbers) in enumerate(active)
                for lane in lanes
            ]
            memory.put(f"uint{8 * size}", DST + size, first_place(places, value))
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
