"""The library's regular calls for kernels, its regular queries for the host, and the tiling structs of both."""

from collections.abc import Iterable
from string import Template

from .. import library
from ..architectures import ARCH_910B, ARCH_950
from ..library import ROUTINES, ByType, Query, Routine
from ..library_tilings import TILINGS
from .declarations import within

_T = "const LocalTensor<T>&"
_WORK = "const LocalTensor<uint8_t>& work"
_VALUE = "const PrimT<T>&"
_SCRATCH_FORMS = (("", "{}"), (f", {_WORK}", "work"))


def _call(template: str, arguments: str, sources: str, work: str, count: str, choices: str) -> str:
    return f"""template <{template}> void $cpp({_T} dst, {arguments}) {{
    isa_::Map(isa_::Routine::$cpp, dst, {{{sources}}}, {work}, {count}, {choices});
}}
"""


def _mapping(operands: str, sources: str, whole: str) -> str:
    return "".join(
        _call("class T, bool reuse = false, $last", f"{operands}{scratch}{counted}", sources, work, count, "$choices")
        for counted, count in ((", uint32_t count", "count"), ("", f"{whole}.GetSize()"))
        for scratch, work in _SCRATCH_FORMS
    )


def _configured(names: str) -> str:
    operands = ", ".join(f"const LocalTensor<U>& {name}" for name in names)
    template = "${cpp}Config = ${cpp}Config{}, class T, class U"
    return "".join(
        _call(template, f"{operands}{scratch}, uint32_t count", ", ".join(names), work, "count", "false, false")
        for scratch, work in _SCRATCH_FORMS
    )


def _with_limit(scratch: str, work: str) -> str:
    arguments = f"{_T} src{scratch}, {_VALUE} limit, uint32_t count"
    return _call("class T, bool = false", arguments, "src, isa_::Scalar(limit)", work, "count", "false, false")


def _over_axis(scratch: str, work: str) -> str:
    return f"""template <class T, class Pattern, bool reuse = false>
void $cpp({_T} dst, {_T} src{scratch}, const uint32_t* shape, bool padded) {{
    isa_::reduce_axis(isa_::Routine::$cpp, dst, src, {work}, shape[0], shape[1], padded, Pattern::axis, reuse);
}}
"""


_OF_TWO = _mapping(f"{_T} a, {_T} b", "a, b", "a")
_CALLS = {
    library.OF_ONE: _mapping(f"{_T} src", "src", "src"),
    library.OF_TWO: _OF_TWO,
    library.OF_TWO_OR_SCALAR: _OF_TWO
    + _mapping(f"{_T} a, {_VALUE} b", "a, isa_::Scalar(b)", "a")
    + _mapping(f"{_VALUE} a, {_T} b", "isa_::Scalar(a), b", "b"),
    library.WITH_LIMIT: "".join(_with_limit(*form) for form in _SCRATCH_FORMS),
    library.OVER_AXIS: "".join(_over_axis(*form) for form in _SCRATCH_FORMS),
    library.CONFIGURED_1: _configured("a"),
    library.CONFIGURED_2: _configured("ab"),
    library.CONFIGURED_3: _configured("abc"),
}


def _calls(rows: Iterable[Routine]) -> str:
    return "\n".join(
        Template(_CALLS[row.arguments]).substitute(
            cpp=row.cpp,
            last=f"{row.cpp}Config config = {row.config}" if row.config else "bool = false",
            choices=f"reuse, {'bool(config.algo)' if row.config else 'false'}",
        )
        for row in rows
        if row.arguments in _CALLS
    )


def calls() -> str:
    older = _calls(row for row in ROUTINES.values() if row.types[ARCH_910B])
    newer = _calls(row for row in ROUTINES.values() if not row.types[ARCH_910B])
    configured = (row for row in ROUTINES.values() if row.arguments.name.startswith("CONFIGURED"))
    configs = "".join(f"using {row.cpp}Config = Reuse_;\n" for row in configured)
    text = f"{older}\n#if __NPU_ARCH__ == {ARCH_950}\n{configs}\n{newer}#endif\n"
    return '#include "../kernel/library/arguments.h"\n\n' + within("AscendC", text)


def _factor(row: Routine, reuse: bool) -> str:
    def of(factors: ByType) -> str:
        reusing = f"reuse ? {factors.reusing} : " if reuse and factors.reusing else ""
        return f"(size != 4 ? {factors.half} : {reusing}{factors.single})"

    return (
        f"devicesim::On950() ? {of(row.factors_on_950)} : {of(row.factors)}" if row.factors_on_950 else of(row.factors)
    )


def _queries(row: Routine) -> str:
    platform = "const platform_ascendc::PlatformAscendC&, " * (row.query is Query.BY_PLATFORM)
    sizes = f"in_multiples(count, size, {_factor(row, True)})"
    if row.formula:
        sizes = f"{row.formula.__name__}(count, size, reuse, devicesim::On950())"
    return f"""inline bool Get{row.cpp}MaxMinTmpSize({platform}const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {{
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::{sizes}, most, least);
}}
inline void Get{row.cpp}TmpBufferFactorSize({platform}uint32_t size, uint32_t& factor, uint32_t& extra) {{
    factor = {_factor(row, False)}, extra = 0;
}}
"""


def queries() -> str:
    text = "".join(_queries(row) for row in ROUTINES.values() if row.query is not Query.OWN)
    for row in ROUTINES.values():
        if row.arguments is library.OVER_AXIS and row.formula:
            text += f"""inline void Get{row.cpp}MaxMinTmpSize(const ge::Shape& shape, ge::DataType type,
        ReducePattern pattern, bool, bool reuse, uint32_t& most, uint32_t& least) {{
    devicesim::Give(devicesim::scratch::{row.formula.__name__}(shape.GetDim(0), shape.GetDim(1),
        ge::GetSizeByDataType(type), pattern == ReducePattern::AR, reuse), most, least);
}}
"""
    return '#include "../host/library/answers.h"\n\n' + within("AscendC", text)


def tilings() -> str:
    structs = "".join(
        f"struct {title} {{\n{''.join(f'    {kind} {name} = 0;{chr(10)}' for name, kind in fields.items())}}};\n"
        for title, fields in TILINGS.items()
    )
    aliases = "".join(f"using AscendC::tiling::{title};\n" for title in TILINGS)
    return f"#include <cstdint>\n\n{within('AscendC::tiling', structs)}{aliases}"


def host_tilings() -> str:
    """Each as a tiling's own struct, which can take the values of the plain one."""
    text = ""
    for title, fields in TILINGS.items():
        text += f"BEGIN_TILING_DATA_DEF({title})\n"
        text += "".join(f"    TILING_DATA_FIELD_DEF({kind}, {name})\n" for name, kind in fields.items())
        text += f"    void operator=(const AscendC::tiling::{title}& plain) {{\n"
        text += "".join(f"        {name}_ = plain.{name};\n" for name in fields)
        text += "        Changed_();\n    }\nEND_TILING_DATA_DEF\n"
    return '#include "../host/registry.h"\n#include "library_tilings.h"\n\n' + within("optiling", text)
