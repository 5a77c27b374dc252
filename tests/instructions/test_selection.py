import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devicesim import asc
from tests.kit import A2, A950

from .effects.selection import choose, compare, select, through_the_register
from .harness import ALL_FORMS, DST, EXTRA, INVALID, SRC0, SRC1, Bench, Form, at, findings_of, forms, image, seeds
from .model import FLOATS, JUNK, size_of

TYPES = [
    (A2, "float16"),
    (A2, "float32"),
    *((A950, each) for each in ("float32", "bfloat16", "int16", "uint8", "int64")),
]
SAME_BITS, WITH_SCALAR, WITH_TENSOR = asc.SelMode
DENSE = asc.BinaryRepeatParams()


@settings(max_examples=90)
@given(seeds, st.sampled_from([*TYPES, (A2, "int32")]), st.sampled_from(list(asc.CMPMODE)), st.booleans(), st.data())
def test_compare(seed, where, mode, with_scalar, data):
    (soc, dtype), scalar = where, (2.5 if where[1] in FLOATS else 3) if with_scalar else None
    mode = asc.CMPMODE.EQ if where == (A2, "int32") else mode
    form = data.draw(forms(dtype, 3 - with_scalar, ("count", "mask", "bits", "preset")))
    if form.kind == "count" and soc == A2:
        form.amount -= form.amount % form.width
    memory = image(seed, "uint8", dtype)
    bench = Bench(memory, soc)
    compare(memory, form, soc, dtype, mode, scalar)
    call = asc.compare_scalar if with_scalar else asc.compare
    bench.check(lambda _: form.call(call, at(DST, "uint8"), at(SRC0, dtype), scalar or at(SRC1, dtype), mode))


@settings(max_examples=70)
@given(seeds, st.sampled_from(TYPES), st.sampled_from(list(asc.SelMode)), st.data())
def test_select(seed, where, mode, data):
    (soc, dtype), scalar = where, 7 if mode is WITH_SCALAR else None
    among = ("count", "mask", "bits") if soc == A2 else ALL_FORMS  # whose Select sets the mask in any case
    form, memory = data.draw(forms(dtype, 3, among)), image(seed, dtype, dtype, dtype, "uint8")
    bench = Bench(memory, soc)
    select(memory, form, dtype, mode, scalar)
    bench.check(
        lambda _: form.call(
            asc.select, at(DST, dtype), at(EXTRA, "uint8"), at(SRC0, dtype), scalar or at(SRC1, dtype), mode
        )
    )


@settings(max_examples=20)
@given(seeds, st.sampled_from(["float16", "float32"]), st.sampled_from(list(asc.CMPMODE)))
def test_compare_and_select_through_the_register(seed, dtype, mode):
    width, memory = 256 // size_of(dtype), image(seed, dtype)
    bench, form = Bench(memory), Form("mask", width, 2, [(1, 8)] * 3, width)
    through_the_register(memory, form, dtype, mode)

    def body(_):
        asc.compare(at(SRC0, dtype), at(SRC1, dtype), cmp_mode=mode, mask=width, repeat_params=DENSE)
        operands = (at(each, dtype) for each in (DST, SRC0, SRC1))
        asc.select(*operands, repeat_times=2, repeat_params=DENSE, sel_mode=SAME_BITS)
        asc.get_cmp_mask(at(EXTRA, "uint8"))

    bench.check(body)


@pytest.mark.parametrize("written", [True, False])
def test_select_takes_its_scalar_from_the_register(written):
    memory, form = image(0, "float32", tame=True), Form("mask", 64, 2, [(1, 8), (1, 8), (0, 0)], 64)
    for lane in range(8):
        memory.put("float32", SRC1 + 4 * lane, 1.5 if written else JUNK)
    bench = Bench(memory)
    choose(memory, form, "float32", lambda repeat, lane: memory.bit(EXTRA, 64 * repeat + lane))

    def body(_):
        asc.set_cmp_mask(at(SRC1, "float32"))
        asc.select(at(DST, "float32"), at(EXTRA, "uint8"), at(SRC0, "float32"), 2, DENSE)

    bench.check(body)


@pytest.mark.parametrize(
    "body",
    [
        lambda _: asc.compare(at(DST, "uint8"), at(SRC0, "float32"), at(SRC1, "float32"), asc.CMPMODE.LT, 100),
        lambda _: asc.compare(at(DST, "uint8"), at(SRC0, "int32"), at(SRC1, "int32"), asc.CMPMODE.LT, 64),
        lambda _: asc.select(at(DST, "int32"), at(EXTRA, "uint8"), at(SRC0, "int32"), 0, WITH_SCALAR, 64),
        lambda _: asc.select(at(32, "float32"), at(EXTRA, "uint8"), at(0, "float32"), 0, WITH_SCALAR, 64),
    ],
    ids=["part of a repeat", "int32 but not EQ", "select on int32", "partial overlap"],
)
def test_invalid_on_a2(body):
    assert findings_of(body) == [INVALID]
