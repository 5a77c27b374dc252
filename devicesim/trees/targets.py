"""The chip families that an operator is compiled for, and how source code tells them apart."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

_REGBASE_PATH = re.compile(
    r"arch35|(?<![a-z0-9])v35|reg_?base|_apt\.|_950\b|_a5/|/ascend950/|/ascend910_95/", re.IGNORECASE
)
_OLDER_PATH = re.compile(r"arch(20|22|32)|/ascend(910b|310p)/")
_FIXPIPE = "Intrinsic_fix_pipe_l0c2out"  # the cube's results go straight to global memory


@dataclass(frozen=True)
class Target:
    name: str
    socs: tuple[str, ...]  # as AddConfig spells its chips
    soc: str
    npu_arch: str
    macros: Mapping[str, str] = field(compare=False)
    regbase: bool = False
    features: Mapping[str, bool] = field(default_factory=dict, compare=False)  # as GetPlatformRes names them
    relatives: tuple[str, ...] = ()  # chips that take the same sources, and that devicesim does not emulate

    @property
    def configs(self) -> tuple[str, ...]:
        return self.socs + self.relatives

    def macros_on(self, cube: bool) -> dict[str, str]:
        """With those that tell the kinds of core apart."""
        kind = "CUBE" if cube else "VEC"
        return {**self.macros, f"__DAV_{kind}__": "1", f"__DAV_C{self.macros['__CCE_AICORE__']}_{kind}__": "1"}

    def admits(self, path: str) -> bool:
        """False for a file whose name or folder gives it to another architecture."""
        return not (_OLDER_PATH.search(path) if self.regbase else marked_regbase(path))


ARCH35 = Target(
    "arch35",
    ("ascend950", "ascend910_95"),
    "ASCEND950",
    "DAV_3510",
    {"__CCE_AICORE__": "310", "__NPU_ARCH__": "3510", "__DAV_C310__": "1"},
    regbase=True,
    relatives=("ascend910_55", "ascend350", "mc62"),
    features={_FIXPIPE: True},
)
ARCH22 = Target(
    "arch22",
    ("ascend910b", "ascend910_93"),
    "ASCEND910B",
    "DAV_2201",
    {"__CCE_AICORE__": "220", "__NPU_ARCH__": "2201", "__DAV_C220__": "1"},
    features={_FIXPIPE: True},
)
ARCH20 = Target(
    "310P",
    ("ascend310p",),
    "ASCEND310P",
    "DAV_2002",
    {"__CCE_AICORE__": "200", "__NPU_ARCH__": "2002", "__DAV_M200__": "1"},
    features={_FIXPIPE: False},
)
TARGETS = (ARCH35, ARCH22, ARCH20)
TARGET_OF = {int(each.macros["__NPU_ARCH__"]): each for each in TARGETS}  # by architecture

# Earlier names of a chip, and chips that share their kernels.
SYNONYMS = {"ASCEND910_95": "ASCEND950", "ASCEND910_93": "ASCEND910B", "DAV_3101": "DAV_3510"}
# Never defined in a device build, unless the architecture's own table says so.
UNDEFINED = frozenset(
    {"__CCE_KT_TEST__", "__CCE_UT_TEST__", "ASCENDC_CPU_DEBUG", "__DAV_FPGA__"}
    | {name for each in TARGETS for name in each.macros}
)


def marked_regbase(path: str) -> bool:
    return bool(_REGBASE_PATH.search(path[max(0, path.find("/op_")) :]))
