"""Examples of the 910B compiler's own functions, which take pointers and leave the mask to their caller."""

from functools import partial

from devicesim import asc
from tests.kit import A2

from ..effects import selection, shuffles
from ..effects.copies import Copy
from ..effects.elementwise import CALLS, compute
from ..harness import DST, EXTRA, SRC0, SRC1, apply, image
from ..model import converted, on_defined
from .example import Example, at, c_type, call, form_of, number, seed_of
from .uncommon import written

_PLAIN = "abs exp ln relu rsqrt sqrt add sub mul div max min adds muls maxs mins axpy"
NAMES = {
    **{f"v{name}": name for name in _PLAIN.split()},
    "vrec": "reciprocal",
    "vnot": "bitwise_not",
    "vand": "bitwise_and",
    "vor": "bitwise_or",
    "vlrelu": "leaky_relu",
    "vaddrelu": "add_relu",
    "vsubrelu": "sub_relu",
    "vshl": "shift_left",
    "vshr": "shift_right",
    "vmla": "mul_add_dst",
    "vmadd": "fused_mul_add",
    "vmaddrelu": "fused_mul_add_relu",
}


def pointer(address, dtype):
    return f"(__ubuf__ {c_type(dtype)}*){at(address, dtype)}.GetPhyAddr()"


def preset(form, function, *arguments):
    high, low = (f"{word:#x}ull" for word in divmod(form.amount, 2**64))
    return call("set_vector_mask", high, low) + call(function, *arguments) + "ResetMask();"


def layout(form):
    return form.times, *(each[part] for part in (0, 1) for each in form.strides)


def element_by_element():
    for function, name in NAMES.items():
        shape, _, types, _ = CALLS[name]
        dtype, tensors = types.split()[0], shape.count("t")
        form, ub = form_of(function, "preset", dtype, tensors + 1), image(seed_of(function), dtype, tame=True)
        operands = [pointer(each, dtype) for each in (DST, SRC0, SRC1)[: tensors + 1]] + [number(dtype, 3)] * (
            "s" in shape
        )
        code = preset(form, function, *operands, *layout(form))
        yield Example(function, code, ub, partial(compute, ub, form, name, (dtype, dtype), 3))
    for letter, mode in zip("rfcaz", ("RINT", "FLOOR", "CEIL", "ROUND", "TRUNC"), strict=True):
        function = f"vconv_f322s16{letter}"
        form, ub = form_of(function, "preset", "float32", 2), image(1, "float32")
        code = preset(form, function, pointer(DST, "int16"), pointer(SRC0, "float32"), *layout(form))
        element = partial(on_defined, partial(converted, "int16", mode=mode))
        yield Example(function, code, ub, partial(apply, ub, form, element, (DST, "int16", 0), [(SRC0, "float32", 1)]))
    form, ub = form_of("vector_dup", "preset", "float16", 1), image(0, "float16")
    code = preset(
        form, "vector_dup", pointer(DST, "float16"), 5, form.times, form.strides[0][0], 1, form.strides[0][1], 0
    )
    yield Example("vector_dup", code, ub, partial(shuffles.duplicate, ub, form, "float16", 5))


def choices():
    form, ub = form_of("vcmpv", "preset", "float32", 3), image(0, "float32", tame=True)
    sources = pointer(SRC0, "float32"), pointer(SRC1, "float32")
    code = preset(form, "vcmpv_le", pointer(DST, "uint8"), *sources, *layout(form))
    yield Example("vcmpv_le", code, ub, partial(selection.compare, ub, form, A2, "float32", asc.CMPMODE.LE))

    ub, held = image(0, "float32"), EXTRA + 1024
    ub.put("uint32", held, EXTRA)
    code = call("set_cmpmask", pointer(held, "uint32")) + preset(
        form, "vsel", pointer(DST, "float32"), *sources, *layout(form), 2
    )
    yield Example("vsel", code, ub, partial(selection.select, ub, form, "float32", asc.SelMode.VSEL_TENSOR_TENSOR_MODE))


def across_lanes():
    numbers = [float(index * 37 % 101) for index in range(128)]
    dst, src = pointer(DST, "float32"), pointer(SRC0, "float32")
    packed = f"set_mask_count(); set_vector_mask(0, 21); vreducev2({dst}, {src}, {src}, 1, 1, 2, 8, 8);"
    packed += "set_mask_norm(); ResetMask();"
    for title, code, expected in (
        ("vcadd", call("vcadd", dst, src, 2, 1, 1, 8), [sum(numbers[:64]), sum(numbers[64:])]),
        ("vcmin", call("vcmin", dst, src, 2, 1, 1, 8, "Order_t::ONLY_VALUE"), [min(numbers[:64]), min(numbers[64:])]),
        ("vcgmax", call("vcgmax", dst, src, 1, 1, 1, 8), [max(numbers[each : each + 8]) for each in range(0, 64, 8)]),
        ("vbrcb", call("vbrcb", dst, src, 1, 8, 1), [numbers[each // 8] for each in range(64)]),
        ("vreducev2", packed, numbers[1:21:2]),
        ("vgather", call("vgather", dst, pointer(EXTRA, "uint32"), SRC0 + 4, 8, 1), numbers[64:0:-1]),
    ):
        ub = image(0, "float32")
        for index, value in enumerate(numbers):
            ub.put("float32", SRC0 + 4 * index, value)
            ub.put("uint32", EXTRA + 4 * index, 4 * (63 - index) % 256)
        yield written(title, code, ub, "float32", {DST + 4 * index: each for index, each in enumerate(expected)})


def copies():
    for function, way, arguments, effect, before in (
        ("copy_gm_to_ubuf", "in", (3, 4, 1, 2), lambda copy: copy.bursts(3, 4, 1, 2), ""),
        ("copy_ubuf_to_ubuf", "within", (3, 4, 1, 2), lambda copy: copy.bursts(3, 4, 1, 2), ""),
        (
            "copy_ubuf_to_gm",
            "out",
            (1, 4, 0, 0),
            partial(Copy.atomic, name="max", count=64),
            "set_atomic_s16(), set_atomic_max();",
        ),
        (
            "copy_gm_to_ubuf_align_b16",
            "in",
            (3, 44, 1, 4, 12, 2),
            lambda copy: copy.padded_in(3, 44, 12, 2, 1, 4, 9),
            "set_mov_pad_val(9);",
        ),
        ("copy_ubuf_to_gm_align_b16", "out", (3, 44, 0, 0, 2, 12), lambda copy: copy.padded_out(3, 44, 2, 12), ""),
    ):
        copy = Copy(seed_of(function), way, "int16")
        to, of = (
            f"(__gm__ void*)(outside + {address})" if in_gm else pointer(address, "int16")
            for address, in_gm in ((copy.to, way == "out"), (copy.of, way == "in"))
        )
        code = before + call(function, to, of, 0, *arguments) + "set_atomic_add(), set_atomic_none();"
        yield Example(function, code, copy.ub, partial(effect, copy), A2, copy.outside)


FAMILIES = (element_by_element, choices, across_lanes, copies)
