"""Examples of the calls that compute: element-wise ones, casts, comparisons, selections and reductions."""

import itertools
from functools import partial

from devicesim import asc
from tests.kit import A2, A950

from ..effects import casts, elementwise, reductions, selection
from ..harness import ALL_FORMS, DST, EXTRA, SRC0, SRC1, Form, image
from ..model import FLOATS, converted, size_of
from .example import MASK, Example, at, braces, c_type, call, form_of, in_form, masked, number, seed_of

BOTH_WIDTHS = ("float16", "float32")  # their masks have two words and one
MASKED = ALL_FORMS[1:]
TWO_TYPES = ("axpy", "mul_add_dst", "add_relu_cast", "sub_relu_cast", "mul_cast")  # as template arguments
SYMBOLS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "bitwise_and": "&", "bitwise_or": "|"}
RELATIONS = {"LT": "<", "GT": ">", "EQ": "==", "LE": "<=", "GE": ">=", "NE": "!="}


def camel(name):
    return name.removeprefix("bitwise_").title().replace("_", "")


def scalar_for(name, dtype):
    """That of 64 bits would not survive a trip through a double."""
    return 3 if name.startswith("shift") else 0.1 if dtype in FLOATS else -(2**60) - 7 if size_of(dtype) == 8 else -7


def element_wise():
    """Every type in the count form, and the first type of each width in the other forms too."""
    seen = set()
    for name, soc, (target, source) in elementwise.signatures():
        shape, widest, scalar = elementwise.CALLS[name][0], max(target, source, key=size_of), scalar_for(name, source)
        widths = (name, size_of(target), size_of(source))
        kinds = ALL_FORMS if size_of(widest) in (2, 4) and widths not in seen else ["count"]
        seen.add(widths)
        sources = [at(place, source) for place in (SRC0, SRC1)[: shape.count("t")]]
        operands = [at(DST, target), *sources, *[number(source, scalar)] * ("s" in shape)]
        types = (target, source) if name in TWO_TYPES else (target,)
        for kind in kinds:
            title = f"{camel(name)} {' '.join(types)} {kind}"
            form, ub = form_of(title, kind, widest, 1 + len(sources)), image(seed_of(title), target, source)
            effect = partial(elementwise.compute, ub, form, name, (target, source), scalar, soc=soc)
            yield Example(title, in_form(form, camel(name), types, *operands), ub, effect, soc)


def other_spellings():
    def example(title, name, dtype, code, form=None, soc=A2, **options):
        ub, form = image(seed_of(title), dtype), form or Form("count", 100, 0, [], 256 // size_of(dtype))
        return Example(title, code, ub, partial(elementwise.compute, ub, form, name, (dtype, dtype), **options), soc)

    for name, symbol in SYMBOLS.items():
        dtype = "int16" if name.startswith("bitwise") else "float32"
        code = f"{at(DST, dtype, 100)} = {at(SRC0, dtype, 100)} {symbol} {at(SRC1, dtype, 100)};"
        yield example(f"operator{symbol}", name, dtype, code)
    dst, a, b = (at(place, "float16") for place in (DST, SRC0, SRC1))
    config = "static constexpr DivConfig config = {DivAlgo::PRECISION_0ULP_FTZ_FALSE};"
    yield example("Div config", "div", "float16", config + call("Div<half, config>", dst, a, b, 100), soc=A950)
    counter = "SetMaskCount(); SetVectorMask<half, MaskMode::COUNTER>(100);"
    code = f"{counter} Adds<half, false>({dst}, {a}, half(2), 1); SetMaskNorm(); ResetMask();"
    yield example("Adds count from the register", "adds", "float16", code, scalar=2)
    dense = Form("mask", 100, 2, [(1, 8)] * 3, 128)
    code = f"SetVectorMask<half>(100); Add<half, false>({dst}, {a}, {b}, MASK_PLACEHOLDER, 2, {{}}); ResetMask();"
    yield example("SetVectorMask length, default binary strides", "add", "float16", code, dense)
    code = f"SetVectorMask<half>(5); ResetMask(); Abs<half, false>({dst}, {a}, MASK_PLACEHOLDER, 2, {{}});"
    yield example("ResetMask, default unary strides", "abs", "float16", code, Form("mask", 128, 2, [(1, 8)] * 2, 128))
    code = f"AscendCUtils::SetOverflow(0); Mul({dst}, {a}, {b}, 100); AscendCUtils::SetOverflow(1);"
    yield example("SetOverflow", "mul", "float16", code, saturate=True)


def conversions():
    """Every pair and mode in the count form, and a narrowing and a widening in the others. C++ lacks float8."""
    in_all_forms = [("float32", "float16", "ODD"), ("float16", "float32", "NONE"), ("int8", "float16", "NONE")]
    for soc, source, target, mode in casts.CASTS:
        if "float8" in source + target:
            continue
        for kind in ALL_FORMS if (source, target, mode) in in_all_forms else ["count"]:
            title = f"Cast {target} {source} {mode} {kind}"
            form, ub = form_of(title, kind, max(source, target, key=size_of), 2), image(seed_of(title), target, source)
            code = in_form(form, "Cast", (target, source), at(DST, target), at(SRC0, source), f"RoundMode::CAST_{mode}")
            yield Example(title, code, ub, partial(casts.convert, ub, form, source, target, mode), soc)
    scalar_casts = [("int32", mode) for mode in ("RINT", "ROUND", "FLOOR", "CEIL")] + [("float16", "ODD")]
    for (target, mode), value in itertools.product(scalar_casts, (2.5, -1024.25, -3.5)):
        ub, cast = image(0, target), f"ScalarCast<float, {c_type(target)}, RoundMode::CAST_{mode}>({value})"
        effect = partial(ub.put, target, DST, converted(target, value, mode))
        yield Example(f"ScalarCast {mode} {value}", call("Show", DST, cast), ub, effect)


def scaled_conversions():
    scale, dst, a, b = 0.1, at(DST, "float16"), at(SRC0, "int32"), at(SRC1, "int32")
    scaled, types = call("SetDeqScale", number("float16", scale)), ("float16", "int32")
    for kind in ALL_FORMS:
        title = f"SetDeqScale Cast {kind}"
        form, ub = form_of(title, kind, "int32", 2), image(seed_of(title), *types)
        code = scaled + in_form(form, "Cast", types, dst, a, "RoundMode::CAST_NONE")
        yield Example(title, code, ub, partial(casts.dequantize, ub, form, scale))
    for kind, named in [*((kind, types) for kind in ALL_FORMS), ("preset", ())]:
        title = " ".join(["AddDeqRelu", *named, kind])
        form, ub = form_of(title, kind, "int32", 3), image(seed_of(title), *types)
        code = scaled + in_form(form, "AddDeqRelu", named, dst, a, b)
        yield Example(title, code, ub, partial(casts.add_deq_relu, ub, form, scale))


def comparisons():
    """The 950 is the chip on which the mask matters."""
    modes = itertools.cycle(asc.CMPMODE)
    places = [(A2, "float32"), (A950, "float16"), (A950, "float32")]
    functions, kinds = ("Compare", "CompareScalar", "Compares"), ("count", "mask", "bits", "preset")
    for function, (soc, dtype), kind in itertools.product(functions, places, kinds):
        title, mode, scalar = f"{function} {soc} {dtype} {kind}", next(modes), None if function == "Compare" else 2.5
        form, ub = form_of(title, kind, dtype, 2 if scalar else 3), image(seed_of(title), "uint8", dtype)
        if kind == "count" and soc == A2:
            form.amount = 2 * form.width
        right = number(dtype, scalar) if scalar else at(SRC1, dtype)
        operands = at(DST, "uint8"), at(SRC0, dtype), right, f"CMPMODE::{mode.name}"
        effect = partial(selection.compare, ub, form, soc, dtype, mode, scalar)
        yield Example(title, in_form(form, function, (dtype, "uint8"), *operands), ub, effect, soc)
    for mode, symbol in RELATIONS.items():
        ub, form = image(seed_of(mode), "uint8", "float16"), Form("count", 512, 0, [], 128)
        code = f"{at(DST, 'uint8')} = {at(SRC0, 'float16', 512)} {symbol} {at(SRC1, 'float16', 512)};"
        effect = partial(selection.compare, ub, form, A2, "float16", asc.CMPMODE[mode])
        yield Example(f"operator{symbol}", code, ub, effect)


def selections():
    for mode, dtype, kind in itertools.product(asc.SelMode, BOTH_WIDTHS, ALL_FORMS):
        soc = A950 if kind in ("preset", "counter") else A2  # whose Select sets the mask in any case
        title, scalar = f"Select {mode.name} {dtype} {kind}", 7 if "SCALAR" in mode.name else None
        form, ub = form_of(title, kind, dtype, 3), image(seed_of(title), dtype, dtype, dtype, "uint8")
        other = number(dtype, scalar) if scalar else at(SRC1, dtype)
        operands = at(DST, dtype), at(EXTRA, "uint8"), at(SRC0, dtype), other, f"SELMODE::{mode.name}"
        effect = partial(selection.select, ub, form, dtype, mode, scalar)
        yield Example(title, in_form(form, "Select", (dtype, "uint8"), *operands), ub, effect, soc)


def through_the_register():
    for dtype, kind in itertools.product(BOTH_WIDTHS, ("mask", "bits", "preset")):
        title = f"Compare Select GetCmpMask {dtype} {kind}"
        form, ub = form_of(title, kind, dtype, 3), image(seed_of(title), dtype)
        form.amount = form.width if kind == "mask" else 2**form.width - 1
        a, b, strides = at(SRC0, dtype), at(SRC1, dtype), braces(*itertools.chain(*zip(*form.strides, strict=True)))
        code = masked(form, "Compare", [dtype], a, b, "CMPMODE::LT", MASK, strides)
        code += call(f"Select<{c_type(dtype)}, SELMODE::VSEL_CMPMASK_SPR>", at(DST, dtype), a, b, form.times, strides)
        code += call("GetCmpMask", at(EXTRA, "uint8"))
        yield Example(title, code, ub, partial(selection.through_the_register, ub, form, dtype, asc.CMPMODE.LT))
    ub, form = image(0, "float32", "float32", "float32", "uint8"), Form("mask", 64, 2, [(2, 9), (3, 10)], 64)
    ub.put("float32", SRC1, 1.5)
    code = call("SetCmpMask", at(SRC1, "float32"))
    code += call("Select", at(DST, "float32"), at(EXTRA, "uint8"), at(SRC0, "float32"), 2, braces(2, 3, 1, 9, 10, 8))
    effect = partial(selection.select, ub, form, "float32", asc.SelMode.VSEL_TENSOR_SCALAR_MODE, 1.5)
    yield Example("SetCmpMask Select", code, ub, effect)


def partial_reductions():
    stride, orders = 5, itertools.cycle([None, *asc.ReduceOrder])
    for dtype, kind in itertools.product(BOTH_WIDTHS, MASKED):
        operands = at(DST, dtype), at(SRC0, dtype)

        def prepared(function, dtype=dtype, kind=kind):
            title = f"{function} {dtype} {kind}"
            return title, form_of(title, kind, dtype, 1), image(seed_of(title), dtype, tame=True)

        for which in ("sum", "max", "min", "pair"):
            function = "PairReduceSum" if which == "pair" else f"BlockReduce{which.title()}"
            title, form, ub = prepared(function)
            code = masked(form, function, [dtype], *operands, form.times, MASK, 4, *form.strides[0])
            yield Example(title, code, ub, partial(reductions.per_group, ub, form, A2, dtype, which, 4))
        for combine in ("sum", "max", "min"):
            function, order = f"WholeReduce{combine.title()}", None if combine == "sum" else next(orders)
            title, form, ub = prepared(function)
            layout = [stride, *form.strides[0], *([] if order is None else [f"ReduceOrder::{order.name}"])]
            order = asc.ReduceOrder.ORDER_VALUE_INDEX if order is None else order
            effect = partial(reductions.per_repeat, ub, form, dtype, dtype, combine, order, stride)
            yield Example(title, in_form(form, function, [dtype], *operands, layout=layout), ub, effect)
        if kind != "bits":
            title, form, ub = prepared("RepeatReduceSum")
            block, step = form.strides[0]
            code = masked(form, "RepeatReduceSum", [dtype], *operands, form.times, MASK, 0, block, stride, step)
            yield Example(title, code, ub, partial(reductions.per_repeat, ub, form, dtype, dtype, "sum", None, stride))


def whole_reductions():
    ways = [("sum", False), *itertools.product(("max", "min"), (False, True))]
    places = [(A2, "float16"), (A2, "float32"), (A950, "float32")]
    for (combine, indexed), (soc, dtype), kind in itertools.product(ways, places, ("count", "mask", "bits")):
        function = f"Reduce{combine.title()}"
        title = f"{function} {soc} {dtype} {kind}{' index' * indexed}"
        form, ub = form_of(title, kind, dtype, 1), image(seed_of(title), dtype, tame=True, junk=False)
        form.strides = [(1, step := form.strides[0][1])]
        operands, index = [at(place, dtype) for place in (DST, SRC0, EXTRA)], [True] * indexed
        if kind == "count":
            code = call(function, *operands, form.amount, *index)
        else:
            code = in_form(form, function, [dtype], *operands, layout=[step, *index])
        yield Example(title, code, ub, partial(reductions.over_everything, ub, form, soc, dtype, combine, indexed), soc)


def accumulators():
    readers = ("GetReduceRepeatSumSpr<{}>()", "GetAccVal<{}>()", "GetScalarBitcodeValue<int64_t, {}>(GetAccVal())")
    for reader, dtype in itertools.product(readers, BOTH_WIDTHS):
        title = reader.format(c_type(dtype))
        form, ub = form_of(title, "count", dtype, 1), image(seed_of(title), dtype, tame=True, junk=False)

        def effect(ub=ub, form=form, dtype=dtype):
            reductions.over_everything(ub, form, A2, dtype, "sum")
            ub.put(dtype, SRC1, ub.get(dtype, DST))

        code = call("ReduceSum", *(at(place, dtype) for place in (DST, SRC0, EXTRA)), form.amount)
        yield Example(title, code + call("Show", SRC1, title), ub, effect)


FAMILIES = (
    element_wise, other_spellings, conversions, scaled_conversions, comparisons, selections, through_the_register,
    partial_reductions, whole_reductions, accumulators,
)  # fmt: skip
