"""Which kinds of core a kernel needs if it does not say. The toolkit goes by the instructions in its two builds."""

import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from ...core.steps import KernelType
from ...isa.instructions import FAMILIES, INSTRUCTIONS
from ...isa.pipes import V
from .text import LINE_MARKER, quoted
from .toolchain import INCLUDE
from .workshop import Workshop

_CUBE_CALL = re.compile(r"(?:\b(?:Mmad\w*|mad|Fixpipe|Load(?:Data|Image)\w*|InitConstValue)|Matmul\w*)\s*[<(]")
_MATMUL = "make_matmul"
_OF_THE_CUBE = {row.name for row in FAMILIES["cube"] if not row.name.startswith("set_")} | {_MATMUL}
# A plain copy may be either's, so a vector core that only copies shows by its part in the hand-over.
_OF_THE_VECTOR_CORE = {row.name for row in INSTRUCTIONS if row.pipe == V} | {
    "copy_padded_in",
    "copy_padded_out",
    "fill_global",
    "cross_core_set_flag",
    "cross_core_wait_flag",
}
_FUNCTION_OR_CALL = re.compile(r"^\w+ <(\w+)>:$|\s\w+ <(\w+)>$", re.MULTILINE)
_RECORD = re.compile(r"_ZN9devicesim3isa(\d+)")


def names_cube_call(preprocessed: str) -> bool:
    """A source that does not is not built for the cube at all. Many include lib/matmul_intf.h and never use it."""
    parts, ours = LINE_MARKER.split(preprocessed), quoted(str(INCLUDE))
    stretches = zip(parts[2::3], parts[3::3], strict=True)
    return any(_CUBE_CALL.search(lines) for file, lines in stretches if not file.startswith(ours))


def records_made(shop: Workshop, code: Path) -> list[str]:
    """The names of those that the entry can reach, by a call or by taking a function's address."""
    callees, current = defaultdict(set), ""
    for function, callee in _FUNCTION_OR_CALL.findall(shop.run("objdump", "-d", "--no-show-raw-insn", code)):
        current = function or current
        callees[current].add(callee)
    reached, waiting = set(), ["devicesim_entry"]
    while waiting:
        reached.add(function := waiting.pop())
        waiting += callees.pop(function, set()) - reached
    return sorted({found.string[found.end() :][: int(found[1])] for found in map(_RECORD.match, reached) if found})


def kernel_type(on_cube_core: Collection[str], on_vector_core: Collection[str]) -> KernelType:
    """From the records of each build."""
    if _MATMUL in on_vector_core:  # a client, whose server is the cube core
        return KernelType.MIX_AIC_1_2
    if _OF_THE_CUBE.isdisjoint(on_cube_core):
        return KernelType.MIX_AIV_1_0
    return KernelType.MIX_AIC_1_0 if _OF_THE_VECTOR_CORE.isdisjoint(on_vector_core) else KernelType.MIX_AIC_1_2
