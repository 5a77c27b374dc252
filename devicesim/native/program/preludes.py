"""What comes before a program's source, on the host and on a core: the part of the toolkit that it uses."""

import re
from enum import Flag, auto
from pathlib import Path

from ...trees.operator_folder import text_of
from ...trees.targets import TARGET_OF
from ..build import sdk, toolchain
from ..build.preprocessing import chip_macros
from ..build.text import USER_SOURCE
from .project import Project


class Needs(Flag):
    ACL = auto()
    KERNELS = auto()  # the kernel language
    TILING = auto()  # the platform, tiling structs and the library's host functions
    TILING_CODE = auto()  # the logs, checks and utilities that the headers of an operator's op_host use
    GTEST = auto()


_SIGNS = {
    Needs.KERNELS: re.compile(r"\b(__global__|__aicore__|__gm__|GM_ADDR|kernel_operator|tikicpulib|AscendC)\b|<<<"),
    Needs.TILING: re.compile(
        r"\b(platform_ascendc|matmul_tiling|optiling|ge\s*::|BEGIN_TILING_DATA_DEF|tiling_api\b|Get\w+TmpSize)"
    ),
    Needs.TILING | Needs.TILING_CODE: re.compile(r"\b(OP_LOG[A-Z]|OP_CHECK_|gert\s*::|Base\s*::\s*TilingBaseClass)"),
    Needs.GTEST: re.compile(r"\btesting::(Test|internal)\b"),
}
_TEST_SOURCE = re.compile("gtest|tikicpulib|ICPU_RUN_KF")  # as against the kernel's
_INCLUDES_GTEST = re.compile(r'(?m)^#include *["<]gtest/gtest\.h')
_SECURE = '#include "devicesim/host/secure.h"'  # the toolkit's build for tests gives even kernels memcpy_s
_RUNTIME = {Needs.ACL: "acl.cpp", Needs.TILING: "acl_platform.cpp", Needs.GTEST: "acl_gtest.cpp"}

# host_half.py reads the marks.
_HOST_KEYWORDS = {
    "__kfc_workspace__": "@workspace()@",
    "__host__": "@host()@",
    "__host_aicore__": "@host()@",
    "__launch_bounds__(...)": "",
    "__ubuf__": "",
    **dict.fromkeys(("__simd_vf__", "__simd_callee__", "__simt_vf__", "__simt_callee__"), "__aicore__"),
}
_DEVICE_KEYWORDS = dict.fromkeys(("__vector__", "__cube__", "__mix__(...)", "__kfc_workspace__"), "")
_HOST_MACROS = (
    "GOOGLETEST_INCLUDE_GTEST_GTEST_H_",  # its guard
    *("BEGIN_TILING_DATA_DEF(...)", "END_TILING_DATA_DEF", "REGISTER_TILING_DATA_CLASS(...)"),
    *(f"TILING_DATA_FIELD_DEF{form}(...)" for form in ("", "_ARR", "_STRUCT")),
)
# The host's printf and assert are the C library's, also after `using namespace AscendC`.
_KERNEL_LANGUAGE = """#include <cstdio>
#define printf devicesim_printf
#include "devicesim/kernel/kernel.h"
#undef printf
#undef assert
#include <cassert>
#include "devicesim/acl/host_types.h"
namespace AscendC { using ::printf; }"""


def needs_of(path: Path, text: str) -> Needs:
    needs = Needs.ACL | Needs.KERNELS if path.suffix == ".asc" else Needs.ACL
    for need, sign in _SIGNS.items():
        needs |= need if sign.search(text) else needs
    return needs


def runtime_sources(needs: Needs) -> list[Path]:
    return [toolchain.HERE / "runtime" / name for need, name in _RUNTIME.items() if need in needs]


def libraries(needs: Needs) -> list[str]:
    return ["-Wl,--wrap=system", "-lgtest_main", "-lgtest"] if Needs.GTEST in needs else []


def _defined(macros: dict[str, str]) -> list[str]:
    return [f"#undef {name.partition('(')[0]}\n#define {name} {value}" for name, value in macros.items()]


def for_host(project: Project, path: Path, needs: Needs) -> str:
    lines = ["#define DEVICESIM_PROGRAM_HOST", *(f'#include "devicesim/acl/{name}.h"' for name in ("acl", "launches"))]
    lines += ["#define __CCE_KT_TEST__ 1"] * (project.is_test and bool(_TEST_SOURCE.search(text_of(path))))
    lines += [_SECURE] * project.is_test
    # What comes before the kernel language is precompiled with it.
    lines += ['#include "devicesim/acl/gtest.h"'] * (project.is_test and bool(_INCLUDES_GTEST.search(text_of(path))))
    if Needs.TILING in needs:
        lines.append(sdk.host_macros() if Needs.TILING_CODE in needs else '#include "devicesim/host/registry.h"')
    if Needs.KERNELS in needs:
        target = TARGET_OF[project.chip.architecture]
        macros = chip_macros(target, False) if project.is_test else target.macros_on(False)
        if project.is_test and Needs.TILING in needs:  # as macros, these would spoil ge::DT_FLOAT
            macros = {name: value for name, value in macros.items() if not name.startswith(("DT_", "FORMAT_"))}
            lines.append("using enum ge::DataType; using enum ge::Format;")
        lines += [*(f"#define {name} {value}" for name, value in macros.items()), _KERNEL_LANGUAGE]
        lines += _defined(_HOST_KEYWORDS)
        # A program's host code is compiled for no chip.
        lines += [] if project.is_test else [f"#undef {name}" for name in macros]
    return "\n".join([*lines, f"struct {USER_SOURCE};", project.declarations, ""])


def for_device(project: Project, others: tuple[Path, ...]) -> str:
    """It follows the kernel language. `others` are the sources whose device functions an entry may call."""
    lines = ['#include "devicesim/acl/acl.h"', '#include "devicesim/acl/entries.h"']
    lines += [_SECURE] * project.is_test
    lines += _defined(_DEVICE_KEYWORDS | dict.fromkeys(_HOST_MACROS, ""))
    return "\n".join(
        [*lines, f"struct {USER_SOURCE};", project.declarations, *(f'#include "{each}"' for each in others)]
    )
