"""A kernel's source as each kind of core sees it."""

import contextlib
import functools
import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ...core.steps import KernelType
from ...trees.build_options import Flags
from ...trees.libraries import Libraries
from ...trees.operator_folder import OperatorFolder, text_of
from ...trees.targets import TARGET_OF, Target
from . import sdk, toolchain, toolkit
from .cache import remembered
from .diagnostics import missing_header
from .entry import Preprocessed
from .host_code import HOST_HEADER
from .text import USER_SOURCE, quoted, unquoted
from .toolchain import LANGUAGE, compile_source
from .workshop import CompileError, Workshop, compiler_identity

_PRELUDE = "devicesim_kernel.h"
_KIND_OF_CORE = re.compile(r"__DAV_\w*(CUBE|VEC)__|SPLIT_CORE_")


@dataclass(frozen=True)
class KernelSource:
    path: Path
    architecture: int
    macros: Mapping[str, object]
    flags: Flags
    declarations: str = ""  # they come before the source
    _seen: dict[bool, Preprocessed] = field(default_factory=dict)

    def on(self, cube: bool) -> Preprocessed:
        if cube not in self._seen:
            self._seen[cube] = self._preprocessed(cube)
        return self._seen[cube]

    @functools.cached_property
    def tests_kind_of_core(self) -> bool:
        """Whether the preprocessor may leave a cube core other code than a vector core."""
        return any(_KIND_OF_CORE.search(text_of(each)) for each in self.on(False).user_files())

    @property
    def main(self) -> Preprocessed:
        """The one that has the entries."""
        return self.on(not self.on(False).entries and self.tests_kind_of_core)

    def stated_type(self, key: int) -> KernelType | None:
        stated = self.main.kernel_type(key)
        return self.on(True).kernel_type(key) if stated is None and self.tests_kind_of_core else stated

    def text_on(self, cube: bool) -> tuple[str, list[CompileError]]:
        defined = {**chip_macros(TARGET_OF[self.architecture], cube), **self.macros}
        lines = [f"#define {name} {value}" for name, value in defined.items()]
        prelude = "\n".join(
            [*lines, '#include "devicesim/kernel/kernel.h"', self.declarations, f"struct {USER_SOURCE};", ""]
        )
        return preprocessed_text(self.path, prelude, self.flags)

    def _preprocessed(self, cube: bool) -> Preprocessed:
        return Preprocessed(*self.text_on(cube))


def chip_macros(target: Target, cube: bool) -> dict[str, object]:
    # Only an operator's build has these macros. Programs have enumerators of this name, and kernels no use for it.
    types = {name: number for name, number in sdk.TYPE_NUMBERS.items() if name != "DT_UNDEFINED"}
    return {**target.macros_on(cube), **sdk.KEY_MACROS, **types, **sdk.FORMAT_NUMBERS}


def preprocessed_text(path: Path, prelude: str, flags: Flags) -> tuple[str, list[CompileError]]:
    """With the errors about the toolkit's headers that had to be left out."""

    def make() -> bytes:
        with contextlib.closing(Workshop()) as shop:
            return json.dumps(_preprocess(shop, path, _shielded(prelude, flags), flags)).encode()

    text, lacking = json.loads(remembered((compiler_identity(), path, prelude, flags), ".ii", make).read_bytes())
    return text, list(map(CompileError, lacking))


def _shielded(prelude: str, flags: Flags) -> str:
    """A macro such as -DCOUNT=8 is harmless with the toolkit's headers, so it is kept from the names in ours."""
    names = sorted({found[0] for each in flags.macros if (found := re.match(r"(?!K_MAX_|ASCEND)[A-Za-z]\w*", each))})
    hidden = "".join(f'#pragma push_macro("{name}")\n#undef {name}\n' for name in names)
    shown = "".join(f'\n#pragma pop_macro("{name}")' for name in names)
    return re.sub(r'#include "devicesim/.*"', lambda include: hidden + include[0] + shown, prelude)


def _preprocess(shop: Workshop, source: Path, prelude: str, flags: Flags) -> tuple[str, list[str]]:
    """The text, and the errors about the toolkit's headers that had to be left out."""
    folder = next((each.parent for each in source.parents if each.name == "op_kernel"), source.parent)
    tree = OperatorFolder(folder.parents[1] if folder.parts[-2:] == ("tests", "ut") else folder)
    common, stand_ins = tree.root / "common/inc", shop.lay_out(sdk.HEADERS | dict(flags.headers) | {_PRELUDE: prelude})
    words = [*LANGUAGE, *flags.macros, "-include", stand_ins / _PRELUDE, "-fno-working-directory", "-E", "-x", "c++"]
    links: dict[str, Path] = {}
    empty: dict[str, str] = {}
    shared: list[Path] = []
    lacking: dict[str, CompileError] = {}
    while True:
        # Installed, each op_kernel lies beside the others under its operator's name. Links stand in for that tree.
        installed = shop.lay_out({"_/_/_": "", **links})
        includes = [source.parent, *flags.includes, tree.folder / "op_kernel", installed / "_", installed / "_/_"]
        includes += [installed, common, tree.root, toolchain.INCLUDE, stand_ins]
        includes += [*shared, *Libraries.of(tree.root, flags.libraries).includes]
        includes.append(shop.lay_out(empty | sdk.outlines(lacking)))
        try:
            text = os.fsdecode(compile_source(shop, source, words, includes))
            return _without_workshop(text, shop), [str(each) for each in lacking.values()]
        except CompileError as error:
            header = missing_header(str(error)) or ""
            name = header.lstrip("./").partition("/")[0]
            if HOST_HEADER.fullmatch(header) and header not in empty:
                empty[header] = ""  # what it would declare is used only by host code, which is cut
            elif name not in links and (target := _installed_as(name, tree)):
                links[name] = target
            elif (found := tree.kernel_folder_with(header)) and found not in shared:
                shared.append(found)
            elif toolkit.has_header(header) and header not in lacking:
                lacking[header] = error
            else:
                raise toolchain.explained(toolchain.first_cause(error, lacking.values())) from None


def _installed_as(name: str, tree: OperatorFolder) -> Path | None:
    if name == "inc":
        return tree.root / "common/inc/op_kernel"
    sibling = tree.sibling(name) if name.isidentifier() else None
    return sibling and sibling / "op_kernel"


def _without_workshop(text: str, shop: Workshop) -> str:
    """That folder is gone after the build. A name in it becomes that of the user's file that it led to, or of none."""

    @functools.cache
    def lasting(written: str) -> str:
        path = os.path.realpath(unquoted(written))
        return "<toolkit>" if path.startswith(os.path.realpath(shop.folder)) else quoted(path)

    name = re.compile(rf'"({re.escape(quoted(str(shop.folder)))}(?:\\.|[^"\\])*)')
    return name.sub(lambda found: f'"{lasting(found[1])}', text)
