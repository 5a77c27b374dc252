"""Examples of the calls that few kernels make."""

import itertools
import operator
from dataclasses import replace
from functools import partial

from tests.kit import A2, A950

from ..effects import quantisation
from ..effects.elementwise import compute
from ..harness import DST, EXTRA, SRC0, SRC1, Form, apply, image
from ..model import on_defined
from .example import Example, at, braces, call, form_of, in_form, listed, seed_of


def written(title, code, ub, dtype, expected, outside=None):
    """`expected` has the elements that the code writes, by address."""

    def effect():
        for address, value in expected.items():
            ub.put(dtype, address, value)

    return Example(title, code, ub, effect, A2, outside)


def int4():
    for kind, way in itertools.product(("count", "mask"), ("RINT", "FLOOR", "float16", "bfloat16")):
        title, narrows = f"int4 {way} {kind}", way.isupper()
        form = form_of(title, kind, "float16", 2)
        form, ub = replace(form, amount=form.amount // 2 * 2), image(seed_of(title) | 1, "float16")
        if narrows:
            operands, effect = (
                (f"At<int4b_t>({DST})", at(SRC0, "float16"), f"RoundMode::CAST_{way}"),
                quantisation.to_int4,
            )
        else:
            operands, effect = (
                (at(DST, way), f"At<int4b_t>({SRC0 - 32})[64]", "RoundMode::CAST_NONE"),
                quantisation.from_int4,
            )
        soc = A950 if way == "bfloat16" else A2
        yield Example(title, in_form(form, "Cast", [], *operands), ub, partial(effect, ub, form, way), soc)
    ub, code = image(0, "int8"), f"auto t = At<int4b_t>({DST}); t.SetValue(2, -3), t.SetValue(3, t.GetValue(2) + 9);"
    yield written("int4 elements", code, ub, "uint8", {DST + 1: 0x6D})


def quantisers():
    for kind, stored, high in itertools.product(("count", "bits"), (False, True), (False, True)):
        title = f"CastDequant {kind}{' by a table' * stored}{' into high halves' * high}"
        form, ub = form_of(title, kind, "int16", 2), image(seed_of(title), "int16")
        table = quantisation.TABLE if stored else [(2.7182, 100, False)] * 16
        scales, offsets, signs = (braces(*each) for each in zip(*table, strict=True))
        code = f"float s[] = {scales}; int16_t o[] = {offsets}; bool m[] = {signs};"
        code += call("SetDeqScale", *([at(EXTRA, "uint64"), "{s, o, m}"] if stored else ["s[0]", "o[0]", "m[0]"]))
        dtype = "int8" if stored else "uint8"
        name = f"CastDequant<{listed([f'{dtype}_t', 'int16_t', *[True] * (kind != 'count'), stored, high])}>"
        code += in_form(form, name, ["int16"], at(DST, dtype), at(SRC0, "int16"))
        yield Example(title, code, ub, partial(quantisation.quantise, ub, form, table, high, stored))


def interpolations():
    for per_block in (False, True):
        ub = image(4, "float16", tame=True)
        quantisation.put_offsets(ub)
        tensors = at(DST, "float16"), at(SRC0, "float16"), at(quantisation.OFFSETS, "uint32"), at(SRC1, "float16", 32)
        code = call("BilinearInterpolation", *tensors, 100, 2, per_block, 1, 160, 2, at(quantisation.SCRATCH, "uint8"))
        yield Example(f"BilinearInterpolation {per_block}", code, ub, partial(quantisation.interpolate, ub, per_block))


def newer_names():
    for name, width, fold, order in (
        ("ReducePairElem<ReduceType::SUM>", 2, sum, []),
        ("ReduceDataBlock<ReduceType::MIN>", 8, min, []),
        ("ReduceRepeat<ReduceType::SUM>", 64, sum, []),
        ("ReduceRepeat<ReduceType::MAX>", 64, max, ["ReduceOrder::ORDER_ONLY_VALUE"]),
    ):
        ub, numbers = image(0, "float32"), [float(index * 37 % 101) for index in range(192)]
        for index, value in enumerate(numbers):
            ub.put("float32", SRC0 + 4 * index, value)
        code = call(name, at(DST, "float32"), at(SRC0, "float32"), 64, 3, 1, 1, 8, *order)
        expected = {DST + 4 * each // width: fold(numbers[each : each + width]) for each in range(0, 192, width)}
        if order:
            code += f"float v, i; GetReduceRepeatMaxMinSpr(v, i); Show({EXTRA}, v);"
            code += f"Show({EXTRA + 4}, float(GetScalarBitcodeValue(i)));"
            expected |= {EXTRA: 100.0, EXTRA + 4: float(numbers.index(100))}
        yield written(name, code, ub, "float32", expected)
    ub, form = image(2, "float16"), form_of("MulAddRelu", "mask", "float16", 3)
    code = in_form(form, "MulAddRelu", ["float16"], *(at(each, "float16") for each in (DST, SRC0, SRC1)))
    yield Example("MulAddRelu", code, ub, partial(compute, ub, form, "fused_mul_add_relu", ("float16",) * 2))
    ub, form = image(3, "int16"), Form("mask", 100, 2, [(1, 8), (1, 8)], 128)
    code = call("ShiftRight", at(DST, "int16"), at(SRC0, "int16"), 5, 100, 2, "{}", True)
    element = partial(on_defined, lambda x: (x + 16) // 32)
    yield Example("roundEn", code, ub, partial(apply, ub, form, element, (DST, "int16", 0), [(SRC0, "int16", 1)]))
    values = (
        "GetBitCount<1>(0xf1)",
        "GetSFFValue<0>(7)",
        "CountLeadingZero(256)",
        "Cast<float, int32_t, RoundMode::CAST_CEIL>(2.25f)",
    )
    code = "".join(f"Show({8 * index}, int64_t({each}));" for index, each in enumerate((*values, "GetTaskRatio()")))
    yield written("scalar names", code, image(0, "int8"), "int64", {0: 5, 8: 3, 16: 55, 24: 3, 32: 1})


def shapes_and_slices():
    """Rows 0 and 2 of a matrix 3 x 40, and of each the elements 4 to 11 and 20 to 27."""
    for by_shape in (False, True):
        ub, outside = image(0, "int32"), image(2, "int32")
        extents = [0] * 4 if by_shape else [16, 2, 40, 3]
        code = "SliceInfo to[] = {{{{0, 15, 0, 1, {}}}, {{0, 1, 0, 1, {}}}}};"
        code += "SliceInfo of[] = {{{{4, 27, 8, 1, {}}}, {{0, 2, 1, 1, {}}}}};"
        code = code.format(*extents) + f"auto dst = {at(DST, 'int32')}; auto src = InGm<int32_t>(outside);"
        code += "uint32_t a[] = {16, 2}, b[] = {40, 3}; dst.SetShapeInfo({2, a}), src.SetShapeInfo({2, b});" * by_shape
        places = [row * 40 + first + step for row in (0, 2) for first in (4, 20) for step in range(8)]
        expected = {DST + 4 * index: outside.get("int32", 4 * place) for index, place in enumerate(places)}
        yield written(f"slices {by_shape}", code + "DataCopy(dst, src[0], to, of, 2);", ub, "int32", expected, outside)


def traits_and_placed_buffers():
    nested = "MakeLayout(MakeShape(MakeShape(2, 3), MakeShape(4, 2)), MakeStride(MakeStride(4, 16), MakeStride(1, 8)))"
    tensors = {
        "TensorTrait": "auto t = LocalTensor<TensorTrait<int32_t>>(TPosition::VECCALC, 32, 99)[8];",
        "a layout": f"auto l = {nested}; using Trait = decltype(MakeTensorTrait<int32_t, TPosition::VECIN>(l));"
        "LocalMemAllocator<> a; a.Alloc<int8_t>(l(MakeCoord(5, 6)) + l.GetSize() - 30); auto t = a.Alloc<Trait>(l);",
        "TBuffAddr": "TPipe p; LocalTensor<int32_t> t; t.SetAddr(p.GetAbsAddr<TPosition::VECIN>(64, 256));",
        "given addresses": "TPipe p; TQue<TPosition::VECIN, 2> q;"
        "p.InitBuffer(q, Std::make_tuple(512, 64), Std::make_tuple(64, 64));"
        "auto u = q.AllocTensor<int32_t>(), t = q.AllocTensor<int32_t>();",
        "own pool": "TPipe p; TBuf<> a, b; p.InitBuffer(a, 64); OwnPool o; p.InitBufPool(o, 64);"
        "b.InitBufHandle(&o, 0, o.GetBufHandle(0), o.GetCurAddr(), 64); auto t = b.Get<int32_t>();",
    }
    for title, code in tensors.items():
        ub, form = image(0, "int32"), Form("count", 9, 1, [], 64)
        code += "Adds(t, t, 7, 9);" + "q.FreeTensor(u), q.FreeTensor(t);" * ("TQue" in code)
        effect = partial(apply, ub, form, partial(operator.add, 7), (64, "int32", 0), [(64, "int32", 1)])
        yield Example(title, code, ub, effect)


def saturation():
    for saturates, expected in ((True, 32767), (False, 70000 - 65536)):
        ub, mode = image(0, "int32"), "<SaturationMode::CAST>"
        ub.put("int32", SRC0, 70000)
        code = call(f"SetSaturationFlag{mode}", saturates)
        code += call("Cast", at(DST, "int16"), at(SRC0, "int32"), "RoundMode::CAST_NONE", 1)
        code += f"Show({EXTRA}, int16_t(GetSaturationFlag{mode}()));" + call(f"SetSaturationFlag{mode}", True)
        yield written(f"saturation {saturates}", code, ub, "int16", {DST: expected, EXTRA: int(saturates)})


def spilling():
    """No flag is needed around it."""
    ub, outside = image(0, "int32"), image(2, "int32")
    code = f"TPipe p; p.InitSpmBuffer(InGm<int8_t>(outside), 256); Duplicate({at(SRC0, 'int32')}, 5, 8);"
    code += f"p.WriteSpmBuffer({at(SRC0, 'int32')}, 8, 16), p.ReadSpmBuffer({at(DST, 'int32')}, 8, 16);"

    def effect():
        for memory, first in ((ub, SRC0), (outside, 64), (ub, DST)):
            for index in range(8):
                memory.put("int32", first + 4 * index, 5)

    yield Example("SPM buffer", code, ub, effect, A2, outside)


FAMILIES = (
    saturation,
    spilling,
    int4,
    quantisers,
    interpolations,
    newer_names,
    shapes_and_slices,
    traits_and_placed_buffers,
)
