import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devicesim import asc
from tests.kit import A2, A950, kinds

from .effects.elementwise import CALLS, F, compute, signatures
from .harness import DST, INVALID, SRC0, SRC1, Bench, Form, at, findings_of, forms, image, seeds
from .model import FLOATS, size_of


def run(name, types, form, memory, soc=A2, scalar=0, places=(DST, SRC0, SRC1), saturate=False):
    """Applies the model to `memory`, and returns the bench and the kernel's body."""
    shape, (target, source), bench = CALLS[name][0], types, Bench(memory, soc)
    compute(memory, form, name, types, scalar, places, saturate, soc)

    def body(_):
        asc.set_saturation_flag(saturate)
        sources = [at(place, source) for place in places[1 : 1 + shape.count("t")]]
        form.call(getattr(asc, name), at(places[0], target), *sources, *[scalar] * ("s" in shape))
        asc.set_saturation_flag(False)

    return bench, body


def type_names(value):
    return "<".join(dict.fromkeys(value)) if isinstance(value, tuple) else None


@pytest.mark.parametrize(("name", "soc", "types"), list(signatures()), ids=type_names)
@settings(max_examples=4)
@given(seed=seeds, data=st.data())
def test_every_call_on_every_type(name, soc, types, seed, data):
    form = data.draw(forms(max(types, key=size_of), CALLS[name][0].count("t") + 1))
    if name.startswith("shift"):
        scalars = st.integers(0, 8 * size_of(types[0]))
    else:
        scalars = st.sampled_from([0.1, -2.5, 3.0, 1e5]) if types[1] in FLOATS else st.integers(-300, 300)
    bench, body = run(name, types, form, image(seed, *types), soc, data.draw(scalars))
    bench.check(body)


@settings(max_examples=60)
@given(seeds, st.sampled_from(["add", "div", "exp", "axpy", "mul_add_dst"]), st.booleans(), st.data())
def test_forms_and_saturation(seed, name, saturate, data):
    dtype = data.draw(st.sampled_from(F.split()))
    form = data.draw(forms(dtype, CALLS[name][0].count("t") + 1))
    bench, body = run(name, (dtype, dtype), form, image(seed, dtype), scalar=1.5, saturate=saturate)
    bench.check(body)


def is_legal(name, form, dtype, places):
    """Within a repeat operands coincide or are apart, and no repeat reads what an earlier one wrote."""
    written = set()
    for repeat, lanes in enumerate(form.repeats()):
        target, *sources = (
            [place + form.offset(index, dtype, repeat, lane) for lane in lanes] for index, place in enumerate(places)
        )
        writers = {address: lane for lane, address in enumerate(target)}
        for index, source in enumerate(sources, 1):
            if any(writers.get(address, lane) != lane for lane, address in enumerate(source)):
                return False
            running_total = name == "add" and index == 2 and 0 in (form.strides[0][1], form.strides[2][1])
            if written & set(source) and not (running_total and form.kind != "count" and dtype != "int16"):
                return False
        written |= set(target)
    return True


@settings(max_examples=120)
@given(seeds, st.sampled_from(["add", "muls"]), st.sampled_from(["float32", "int16"]), st.data())
def test_overlap_is_computed_when_legal_and_reported_when_not(seed, name, dtype, data):
    operands = CALLS[name][0].count("t") + 1
    form = data.draw(forms(dtype, operands))
    near = st.sampled_from([0, 0, 32, -32, 256, -256, 512, SRC0])
    places = [512 + (data.draw(near) if index else 0) for index in range(operands)]
    bench, body = run(name, (dtype, dtype), form, image(seed, dtype, junk=False), scalar=3, places=places)
    if is_legal(name, form, dtype, places):
        bench.check(body)
    else:
        assert kinds(bench.run(body)) == [INVALID]


def test_a_running_total_does_not_excuse_an_overlap_within_a_repeat():
    form = Form("mask", 50, 2, [(2, 0), (2, 8), (3, 6)], 64)
    bench, body = run("add", ("float32",) * 2, form, image(0, "float32", junk=False), places=(512, 544, 512))
    assert kinds(bench.run(body)) == [INVALID]


@pytest.mark.parametrize(("name", "legal"), [("add", True), ("max", True), ("div", False)])
def test_a_running_total_in_the_second_source(name, legal):
    form = Form("mask", 50, 4, [(1, 0), (1, 8), (1, 0)], 64)
    bench, body = run(name, ("float32",) * 2, form, image(2, "float32", tame=True), places=(DST, SRC0, DST))
    if legal:
        bench.check(body)
    else:
        assert kinds(bench.run(body)) == [INVALID]


@pytest.mark.parametrize(("soc", "count"), [(A2, 100), (A950, 1)])
def test_a2_takes_the_count_from_the_mask_register_when_told_not_to_set_it(soc, count):
    bench, _ = run("adds", ("float32",) * 2, Form("count", count, 0, [], 64), image(2, "float32"), soc, 2.0)

    def body(_):
        with Form("counter", 100, 0, [], 64).mask_state():
            asc.adds(at(DST, "float32"), at(SRC0, "float32"), 2.0, 1, False)

    bench.check(body)


@pytest.mark.parametrize("name", CALLS)
def test_a2_refuses_types_that_it_lacks(name):
    for dtype in ["bfloat16" if "float" in CALLS[name][2] else "int64", *CALLS[name][3].split()[-1:]]:
        form = Form("count", 8, 0, [(1, 8)], 64)
        operands = 1 + CALLS[name][0].count("t")

        def issue(_, dtype=dtype, form=form, operands=operands):
            tensors = [at(place, dtype) for place in (DST, SRC0, SRC1)[:operands]]
            form.call(getattr(asc, name), *tensors, *[1] * ("s" in CALLS[name][0]))

        assert findings_of(issue) == [INVALID]


@pytest.mark.parametrize(("soc", "bits", "expected"), [(A2, 17, [INVALID]), (A950, 17, []), (A950, -1, [INVALID])])
def test_a_shift_out_of_range(soc, bits, expected):
    assert findings_of(lambda _: asc.shift_left(at(DST, "int16"), at(SRC0, "int16"), bits, 8), soc) == expected


@pytest.mark.parametrize("dtype", ["int8", "int64"])
def test_the_950_has_only_the_count_form_for_some_widths(dtype):
    form = Form("mask", 8, 1, [(1, 8)] * 2, 32)
    assert findings_of(lambda _: form.call(asc.abs, at(DST, dtype), at(SRC0, dtype)), A950) == [INVALID]


@pytest.mark.parametrize(
    "form",
    [
        Form("mask", 64, 256, [(1, 0), (1, 0), (1, 0)], 64),
        Form("mask", 64, 10**7, [(1, 0), (1, 0), (1, 0)], 64),
        Form("mask", 64, 1, [(1, 256), (1, 8), (1, 8)], 64),
        Form("mask", 64, 1, [(0, 8), (1, 8), (1, 8)], 64),
        Form("mask", 64, 2, [(1, 8), (1, -8), (1, 8)], 64),
        Form("count", -1, 0, [(1, 8)], 64),
    ],
)
def test_fields_out_of_range(form):
    assert findings_of(lambda _: form.call(asc.add, *(at(each, "float32") for each in (DST, SRC0, SRC1)))) == [INVALID]
