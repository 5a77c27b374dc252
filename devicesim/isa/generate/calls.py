"""The calls that users write, where they differ only by a row of a table."""

from string import Template

from .. import elementwise
from ..enums import Combine
from .declarations import within

_T, _U = "const LocalTensor<T>&", "const LocalTensor<U>&"
_SCALAR = "const PrimT<{}>&"


def _forms(types: str, operands: str, record: str, params: str, count_sets_mask: bool = False) -> str:
    """The count form, and the form with repeats."""
    flag = ", bool setMask = true"
    text = f"""template <{types}{flag * count_sets_mask}> void $cpp({operands}, const int32_t& count) {{
    isa_::{record}, isa_::Count(count{", setMask" * count_sets_mask}));
}}
"""
    # Kernels take the addresses of these, so the form with a number of lanes also exists with its exact signature.
    for mask in ("isa_::MaskFor<T, U>" if "U" in types else "isa_::MaskFor<T>", *["uint64_t"] * ("U" not in types)):
        text += f"""template <{types}{flag}>
void $cpp({operands}, {mask} mask, uint8_t times, const {params}& params) {{
    isa_::{record}, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}}
"""
    return text


def _record(name: str, operands: str) -> str:
    return f"{name}(isa_::Operation::$name, dst, {operands}"


_ONE, _TWO = "class T", "class T, class U"
_UNARY, _BINARY = "UnaryRepeatParams", "BinaryRepeatParams"
_SCALED = _record("with_scalar", "src, isa_::Scalar(value)")
_ELEMENTWISE = {
    elementwise.UNARY: _forms(_ONE, f"{_T} dst, {_T} src", _record("unary", "src"), _UNARY),
    elementwise.BINARY: _forms(_ONE, f"{_T} dst, {_T} a, {_T} b", _record("binary", "a, b"), _BINARY),
    elementwise.MIXED: _forms(_TWO, f"{_T} dst, {_U} a, {_U} b", _record("binary", "a, b"), _BINARY),
    elementwise.CONVERTED: _forms(_TWO, f"{_T} dst, {_U} a, {_U} b", _record("binary_cast", "a, b"), _BINARY),
    elementwise.WITH_SCALAR: _forms(_ONE, f"{_T} dst, {_T} src, {_SCALAR.format('T')} value", _SCALED, _UNARY, True),
    elementwise.MIXED_WITH_SCALAR: _forms(_TWO, f"{_T} dst, {_U} src, {_SCALAR.format('U')} value", _SCALED, _UNARY),
}
_PYTHON_MAKERS = {
    elementwise.UNARY: "unary",
    **dict.fromkeys((elementwise.BINARY, elementwise.MIXED, elementwise.CONVERTED), "binary"),
    **dict.fromkeys((elementwise.WITH_SCALAR, elementwise.MIXED_WITH_SCALAR), "with_scalar"),
}


def elementwise_in_cpp() -> str:
    rows = [row for row in elementwise.ELEMENTWISE.values() if row.arguments in _ELEMENTWISE]
    text = "\n".join(Template(_ELEMENTWISE[row.arguments]).substitute(cpp=row.cpp, name=row.name) for row in rows)
    return '#include "../kernel/basic/masks.h"\n\n' + within("AscendC", text)


def elementwise_in_python() -> str:
    rows = [row for row in elementwise.ELEMENTWISE.values() if row.arguments in _PYTHON_MAKERS]
    lines = ["from .elementwise import binary, unary, with_scalar", ""]
    lines += [f'{row.name} = {_PYTHON_MAKERS[row.arguments]}("{row.name}")' for row in rows]
    return "\n".join([*lines, "", "__all__ = [", *(f'    "{row.name}",' for row in rows), "]", ""])


_REPEATED = "isa_::MaskFor<T> mask"
_STRIDES = "int32_t dstRepeat, int32_t srcBlock, int32_t srcRepeat"
_STRIDED = "isa_::Repeats(mask, times, isa_::StridesOf(srcBlock, srcRepeat), setMask), dstRepeat"
_PER_BLOCK = f"""template <class T, bool setMask = true>
void BlockReduce$cpp({_T} dst, {_T} src, int32_t times, {_REPEATED}, {_STRIDES}) {{
    isa_::reduce_blocks($combine, dst, src, {_STRIDED});
}}
"""
_EXTREMES = f"""template <class T, bool setMask = true>
void WholeReduce$cpp({_T} dst, {_T} src, {_REPEATED}, int32_t times, {_STRIDES},
        ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {{
    isa_::reduce_repeats($combine, dst, src, {_STRIDED}, order);
}}
template <class T> void Reduce$cpp({_T} dst, {_T} src, {_T} work, int32_t count, bool index = false) {{
    isa_::reduce_all($combine, dst, src, work, isa_::Count(count), index);
}}
template <class T>
void Reduce$cpp({_T} dst, {_T} src, {_T} work, {_REPEATED}, int32_t times, int32_t stride, bool index = false) {{
    isa_::reduce_all($combine, dst, src, work, isa_::Repeats(mask, times, isa_::StridesOf(1, stride)), index);
}}
"""


def reductions_in_cpp() -> str:
    texts = {each: _PER_BLOCK + _EXTREMES * (each is not Combine.SUM) for each in Combine}
    calls = (
        Template(text).substitute(cpp=each.name.title(), combine=f"isa_::Combine::{each.name}")
        for each, text in texts.items()
    )
    return '#include "../kernel/basic/masks.h"\n\n' + within("AscendC", "\n".join(calls))
