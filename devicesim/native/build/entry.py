"""A preprocessed kernel source: what its marks say, and the source that is compiled in its place.

Our headers turn `__global__` and the toolkit's declarations into marks of the form `@name(text)@`.
"""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...core.steps import KernelType
from ...dependencies import is_installed
from ...errors import InputError, UnsupportedError, unknown
from ...findings import Site
from . import rewrites, simt_source, template_keys
from .host_code import DEVICE, declarations, with_device_marks, without_host_half
from .text import LINE_MARKER, USER_SOURCE, blank, line_at, unquoted
from .vector_functions import with_scopes
from .workshop import CompileError

NO_TILING_STRUCT = "the_kernel_registers_no_tiling_struct"  # so that g++'s error on GET_TILING_DATA says why
BATCH_FIX = "declare the entry with __schedmode__(1)"
_MARK = re.compile(r"@(global|device|mode|cores|type|struct|keyed|unsized|fields|choices|tiling)\(([^@]*)\)@")
_SIGNATURE = re.compile(r"@global\(\)@((?:[^;{(]|\([^;{]*?\)(?=[^;{]*\bvoid\b))*?)\bvoid\s+(\w+)\s*\(([^{;]*)\)\s*\{")
# By the cube cores and the vector cores that `__vector__`, `__cube__` or `__mix__` states.
TYPES_BY_CORES = {
    "0,0": None,
    "0,1": KernelType.MIX_AIV_1_0,
    "1,0": KernelType.MIX_AIC_1_0,
    "1,1": KernelType.MIX_AIC_1_1,
    "1,2": KernelType.MIX_AIC_1_2,
}
_LAUNCH = re.compile(r"\b[\w:]+\s*(<[^;<>]*>)?\s*<<<[^;]*>>>[^;]*")


@dataclass(frozen=True)
class Entry:
    name: str
    namespace: str  # empty, or ending in `::`
    parameters: tuple[str, ...]  # as declared
    batch: bool
    template: bool
    site: Site
    cores: str = "0,0"

    @property
    def kernel_type(self) -> KernelType | None:
        if self.cores not in TYPES_BY_CORES:
            raise UnsupportedError(f"__mix__({self.cores}) is not supported", self.site)
        return TYPES_BY_CORES[self.cores]


class Preprocessed:
    def __init__(self, text: str, lacking: Sequence[CompileError]) -> None:
        self.lacking = lacking  # about the toolkit's headers that were left out
        text = with_device_marks(text)
        text = simt_source.in_plain_cpp(text, text.find(USER_SOURCE))
        found = list(declarations(text))
        self._text = without_host_half(text, found)
        self.user_text = self._text[self._text.find(USER_SOURCE) :]
        self._marks = _MARK.findall(LINE_MARKER.sub("", self.user_text))
        self.entries = {}
        for each in found:
            if signature := _SIGNATURE.search(each.text.replace(DEVICE, "")):
                head, name = signature.string[: signature.start(2)], signature[2]
                parameters = tuple(part.strip() for part in re.split(r",(?![^<]*>)", signature[3]) if part.strip())
                site = Site(*line_at(text, text.find("@global", each.start)), "the entry")
                cores = ["".join(text.split()) for mark, text in _MARK.findall(head) if mark == "cores"]
                self.entries[name] = Entry(
                    name, each.namespace, parameters, "@mode(1)@" in head, "template" in head, site, *cores[:1]
                )

    def marked(self, name: str) -> list[str]:
        return [text for mark, text in self._marks if mark == name]

    def entry(self, name: str | None, file: str, exactly: bool = False) -> Entry:
        """The entry of that name, or the only one. With `exactly`, a wrong name is refused even then."""
        if not self.entries:
            raise InputError(f"{file} has no __global__ function for this chip")
        if name not in self.entries and (len(self.entries) > 1 or (name and exactly)):
            if name is None:
                raise InputError(f"{file} has several entries; name one of {', '.join(self.entries)}")
            raise unknown(f"entry of {file}", name, self.entries)
        return self.entries.get(name or "") or next(iter(self.entries.values()))

    def user_files(self) -> list[Path]:
        markers = re.findall(r'^# \d+ "(/.*)"[ 12]*$', self.user_text, re.MULTILINE)
        names = map(unquoted, set(markers))
        return sorted(Path(each) for each in names if not is_installed(each) and Path(each).is_file())

    def kernel_type(self, key: int) -> KernelType | None:
        """The one that the source states."""
        stated = [[word.strip() for word in text.split(",")] for text in self.marked("type")]
        names = [name for case, name in stated if case != "default" and template_keys.number(case) == key]
        with contextlib.suppress(template_keys.UnknownKeyError):  # a kernel that is launched by hand has no key
            names += filter(None, [self.instance(key).kernel_type])
        names += [name for case, name in stated if case == "default"]
        if not names:
            return None
        name = names[0].removeprefix("KERNEL_TYPE_")
        # The other types are those of older chips, and sources that serve several chips state them for all.
        if name in ("AIV_ONLY", "MIX_VECTOR_CORE", "MIX_AICORE", "AICORE", "VECTORCORE"):
            name = "MIX_AIV_1_0"
        if name not in KernelType.__members__:
            raise UnsupportedError(f"the kernel type {name} is not supported")
        return KernelType[name]

    def instance(self, key: int) -> template_keys.Instance:
        """What a template key stands for. Raises `UnknownKeyError` if the toolkit would build no kernel for it."""
        return template_keys.instance("".join(self.marked("fields")[:1]), ",".join(self.marked("choices")), key)

    @property
    def tiling_structs(self) -> list[str]:
        """Those that the kernel registers, for any key."""
        selected = template_keys.selected_structs(",".join(self.marked("choices")))
        return list(
            dict.fromkeys(" ".join(each.split()) for each in (*self.marked("struct"), *self.marked("keyed"), *selected))
        )

    def source(self, call: str, struct: str) -> str:
        """Without marks and launches, and with a function that makes `call` on the array `arguments`."""
        struct = next(iter(self.marked("struct")), struct)
        prelude = self._text.removesuffix(self.user_text)
        plain = [name for name, entry in self.entries.items() if not entry.template]
        text = prelude + rewrites.for_gcc(prelude, with_scopes(self.user_text), plain)
        text = _MARK.sub(lambda mark: struct if mark[1] == "tiling" else blank(mark[0]), text)
        text = _LAUNCH.sub(lambda launch: blank(launch[0]), text) if "<<<" in text else text
        begin = "devicesim::simt::BeginBlock(); " * ("void BeginBlock(" in prelude)
        return f"""{text}
# 1 "<entry>"
extern "C" [[gnu::visibility("hidden")]] void (*devicesim_first_constructor[])(), (*devicesim_last_constructor[])();
extern "C" [[gnu::visibility("default")]] void devicesim_entry(void** arguments) {{
    for (auto each = devicesim_first_constructor; each < devicesim_last_constructor; each++) (*each)();
    ::block_idx = AscendC::GetBlockIdx() / AscendC::GetSubBlockNum(), ::block_num = AscendC::GetBlockNum();
    {begin}{call};
}}
"""
