"""Examples of the calls that move elements: within UB, and between it and global memory."""

import itertools
import random
from functools import partial

from devicesim import asc
from tests.kit import A2, A950

from ..effects import shuffles
from ..effects.copies import ATOMICS, Copy
from ..harness import ALL_FORMS, ARENA, DST, EXTRA, SRC0, SRC1, Form, image
from ..model import JUNK, encode, size_of
from .example import Example, at, braces, c_type, call, form_of, in_form, number, seed_of

BOTH_WIDTHS = ("float16", "float32")


def duplicates():
    others = [(A2, "bfloat16", -0.0), (A2, "int16", -7), (A950, "uint8", 200), (A950, "int64", -(2**60) - 7)]
    rows = [(A2, dtype, 0.1, kind) for dtype in BOTH_WIDTHS for kind in ALL_FORMS]
    for soc, dtype, value, kind in rows + [(*each, "count") for each in others]:
        title = f"Duplicate {dtype} {kind}"
        form, ub = form_of(title, kind, dtype, 1), image(seed_of(title), dtype)
        code = in_form(form, "Duplicate", [dtype], at(DST, dtype), number(dtype, value), layout=form.strides[0])
        yield Example(title, code, ub, partial(shuffles.duplicate, ub, form, dtype, value), soc)


def vector_copies():
    for dtype, kind in itertools.product(BOTH_WIDTHS, ALL_FORMS[1:]):
        title = f"Copy {dtype} {kind}"
        form, ub = form_of(title, kind, dtype, 2), image(seed_of(title), dtype)
        code = in_form(form, "Copy", [dtype], at(DST, dtype), at(SRC0, dtype))
        yield Example(title, code, ub, partial(shuffles.copy, ub, form, dtype))
    # Unlike the other calls', its block strides are 0 by default.
    ub, form = image(0, "float32"), Form("mask", 64, 2, [(1, 8), (0, 8)], 64)
    code = "CopyRepeatParams params; params.dstStride = 1;"
    code += call("Copy", at(DST, "float32"), at(SRC0, "float32"), 64, 2, "params")
    yield Example("Copy default strides", code, ub, partial(shuffles.copy, ub, form, "float32"))


def block_fills():
    for function, dtype, strides in itertools.product(("Brcb", "Gatherb"), ("float16", "uint32"), ((2, 13), ())):
        title, gathers = f"{function} {dtype} {'strided' if strides else 'default strides'}", function == "Gatherb"
        ub = image(seed_of(title), dtype)
        shuffles.put_block_offsets(ub, title)
        code = call(function, at(DST, dtype), at(SRC0, dtype), *[at(EXTRA, "uint32")] * gathers, 3, braces(*strides))
        yield Example(title, code, ub, partial(shuffles.fill_blocks, ub, dtype, 3, *strides or (1, 8), gathers))


def by_offsets():
    for function, dtype, kind in itertools.product(("Gather", "Scatter"), BOTH_WIDTHS, ("count", "mask", "bits")):
        title, scatters, base = f"{function} {dtype} {kind}", function == "Scatter", 20
        form, ub = form_of(title, kind, dtype, 1), image(seed_of(title), dtype)
        form.strides = [(1, step := form.strides[0][1])]
        shuffles.put_offsets(ub, dtype, title)
        operands = at(DST, dtype), at(SRC0, dtype), at(EXTRA, "uint32"), base
        effect = partial(shuffles.by_offsets, ub, form, dtype, base, scatters)
        yield Example(
            title, in_form(form, function, [dtype], *operands, layout=[step]), ub, effect, (A2, A950)[scatters]
        )


def gather_masks():
    for dtype, pattern, counter in itertools.product(BOTH_WIDTHS, (0, 2, 5), (0, 50)):
        title = f"GatherMask {dtype} pattern {pattern} counter {counter}"
        form, ub = form_of(title, "mask", dtype, 2), image(seed_of(title), dtype)
        ub.write(EXTRA, random.Random(title).randbytes(256))

        def effect(ub=ub, arguments=(form, dtype, pattern, counter, 2)):
            kept = shuffles.gather_mask(ub, *arguments)
            ub.put("uint64", SRC1, kept)
            ub.put("int64", SRC1 + 8, kept)

        chooser, (block, step) = pattern or at(EXTRA, f"uint{8 * size_of(dtype)}"), form.strides[1]
        arguments = chooser, bool(counter), counter, braces(block, form.times, step, 2), "kept"
        code = "uint64_t kept = 0;" + call("GatherMask", at(DST, dtype), at(SRC0, dtype), *arguments)
        code += call("Show", SRC1, "kept") + call("Show", SRC1 + 8, "GetGatherMaskRemainCount()")
        yield Example(title, code, ub, effect)


def transposes():
    ub = image(1, "float16")
    code = call("Transpose", at(DST, "float16"), at(SRC0, "float16"))
    yield Example("Transpose tile", code, ub, partial(shuffles.transpose_tile, ub, DST))
    for dtype, way in itertools.product(("int8", *BOTH_WIDTHS), ("NCHW2NHWC", "NHWC2NCHW")):
        ub, params = image(seed_of(way), dtype), braces(2, 5, 4, 8, f"TransposeType::TRANSPOSE_{way}")
        code = call("Transpose", at(DST, dtype), at(SRC0, dtype), at(ARENA, "uint8", 2 * ARENA), params)
        effect = partial(shuffles.transpose_images, ub, dtype, 2, 5, way == "NCHW2NHWC")
        yield Example(f"Transpose {dtype} {way}", code, ub, effect)


def to_5hd():
    layouts = [("int8", (True, False, 2, 16, 3)), ("int8", (False, True, 3, 16, 5)), ("float16", ())]
    layouts += [(dtype, (False, False, 2, 16, 7)) for dtype in BOTH_WIDTHS]
    for (dtype, fields), given_as in itertools.product(layouts, ("tensors", "addresses", "pointers", "table")):
        title, kind = f"TransDataTo5HD {dtype} {fields} {given_as}", c_type(dtype)
        ub, function = image(seed_of(title), dtype), f"TransDataTo5HD{'Impl' * (given_as == 'pointers')}<{kind}>"
        targets, sources = shuffles.put_rows(ub, title)
        if given_as == "table":
            code = call(function, at(EXTRA, "uint64"), at(EXTRA + 128, "uint64"), braces(*fields))
        else:
            element, row = {
                "tensors": (f"LocalTensor<{kind}>", "row"),
                "addresses": ("uint64_t", "(uint64_t)row.GetPhyAddr()"),
                "pointers": (f"__ubuf__ {kind}*", f"(__ubuf__ {kind}*)row.GetPhyAddr()"),
            }[given_as]
            code = f"uint32_t places[] = {braces(*targets, *sources)}; {element} rows[32];"
            code += f"for (int i = 0; i < 32; i++) {{ auto row = At<{kind}>(places[i]); rows[i] = {row}; }}"
            code += call(function, "rows", "rows + 16", braces(*fields))
        effect = partial(shuffles.to_5hd, ub, dtype, targets, sources, asc.TransDataTo5HDParams(*fields))
        yield Example(title, code, ub, effect)


def copied(function, way, dtype, soc, label, arguments, effect, before="", after=""):
    """`effect` gets the `Copy`. The functions whose names end in Impl take pointers."""
    title = f"{function} {way} {soc} {dtype} {label}"
    copy, kind = Copy(seed_of(title), way, dtype), c_type(dtype)

    def side(address, in_gm):
        tensor = f"InGm<{kind}>(outside + {address})" if in_gm else at(address, dtype)
        space = "__gm__" if in_gm else "__ubuf__"
        return f"({space} {kind}*){tensor}.GetPhyAddr()" if function.endswith("Impl") else tensor

    code = before + call(function, side(copy.to, way == "out"), side(copy.of, way == "in"), *arguments) + after
    return Example(title, code, copy.ub, partial(effect, copy), soc, copy.outside)


def plain_copies():
    fields = 3, 4, 1, 2
    in_bursts = "bursts", [braces(*fields)], lambda copy: copy.bursts(*fields)
    for way, dtype in itertools.product(("in", "out", "within"), ("int8", "bfloat16", "float32")):
        yield copied("DataCopy", way, dtype, A2, "count", [100], lambda copy: copy.counted(100))
        yield copied("DataCopy", way, dtype, A2, *in_bursts)
    yield copied("DataCopyGM2UBImpl", "in", "float16", A2, *in_bursts)
    yield copied("DataCopyUB2GMImpl", "out", "float16", A2, *in_bursts)


def padded_copies():
    """A bare list of four numbers is a DataCopyParams, and one of five a DataCopyExtParams."""
    bursts, length, gm_gap, ub_gap = 3, 44, 12, 2
    paddings = {"pads": (True, 1, 4), "unset pads": (False, 4, 1), "SetPadValue": (False, 1, 4), "none": (False, 0, 0)}
    spellings = [("DataCopyPad", each) for each in ("", "DataCopyParams", "{5}", "DataCopyExtParams")]
    for (soc, dtype), (function, struct) in itertools.product(
        [(A2, "float16"), (A950, "int32")], [*spellings, ("DataCopyPad{}Impl", "DataCopyExtParams")]
    ):
        extended, name, value = struct in ("{5}", "DataCopyExtParams"), struct.strip("{5}"), -3
        inward = name + braces(bursts, length, gm_gap, ub_gap, *[0] * extended)
        outward = name + braces(bursts, length, ub_gap, gm_gap, *[0] * extended)
        for how, (is_pad, left, right) in paddings.items():
            pad_name = f"DataCopyPadExtParams<{c_type(dtype)}>" if extended else "DataCopyPadParams"
            given = value if is_pad else 0
            pads = braces(is_pad, left, right, number(dtype, given) if extended else encode(dtype, given))
            filler = JUNK if how == "unset pads" else value
            yield copied(
                function.format("Gm2UB"), "in", dtype, soc, f"{struct} {how}", [inward, pad_name * bool(name) + pads],
                lambda copy, pads=(left, right, filler): copy.padded_in(bursts, length, gm_gap, ub_gap, *pads),
                call("SetPadValue", number(dtype, value)) * (how == "SetPadValue"),
            )  # fmt: skip
        yield copied(
            function.format("UB2GM"), "out", dtype, soc, struct, [outward],
            lambda copy: copy.padded_out(bursts, length, ub_gap, gm_gap),
        )  # fmt: skip


def atomics():
    for name, dtype in itertools.product(ATOMICS, ("int8", "int16", "int32", "float16", "bfloat16", "float32")):
        setter, effect = f"SetAtomic{name.title()}", partial(Copy.atomic, name=name, count=64)
        yield copied(
            "DataCopy", "out", dtype, A2, setter, [64], effect, f"{setter}<{c_type(dtype)}>();", "SetAtomicNone();"
        )
    before, effect = "SetAtomicAdd<half>(); SetAtomicType<float>();", partial(Copy.atomic, name="add", count=64)
    yield copied("DataCopy", "out", "float32", A2, "SetAtomicType", [64], effect, before, "DisableDmaAtomic();")


def global_fills():
    for function, dtype in itertools.product(("InitOutput", "InitGlobalMemory", "Fill"), ("float16", "int32")):
        copy = Copy(seed_of(function), "out", dtype)

        def effect(copy=copy):
            for index in range(45):
                copy.outside.put(copy.dtype, copy.to + index * copy.size, -3)

        code = f"auto dst = InGm<{c_type(dtype)}>(outside + {copy.to});" + call(function, "dst", 45, number(dtype, -3))
        yield Example(f"{function} {dtype}", code, copy.ub, effect, A2, copy.outside)


FAMILIES = (
    duplicates, vector_copies, block_fills, by_offsets, gather_masks, transposes, to_5hd, plain_copies, padded_copies,
    atomics, global_fills,
)  # fmt: skip
