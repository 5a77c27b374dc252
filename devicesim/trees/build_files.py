"""The CMake files that bear on one operator: those from the top of its tree down to its own, and what they include."""

import functools
import re
import threading
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .. import dependencies
from ..dependencies import Dependencies, exists
from ..files import decoded
from .cmake import FILE_LIMIT, Command, Reader

KERNEL_OPTIONS = ("add_ops_compile_options", "npu_op_kernel_options")
_SHARED_FOLDERS = ("common", "utils")  # their targets carry the include paths and macros of all operators
_MOST_LEVELS_UP = 5

_reading = threading.Lock()  # else builds that start together would each read the same files


@dataclass(frozen=True)
class Build:
    own: tuple[Command, ...]  # written in the operator's directory
    of_tree: tuple[Command, ...]
    variables: Mapping[str, str]  # at the top

    @property
    def everything(self) -> tuple[Command, ...]:
        return self.of_tree + self.own


def is_project(folder: Path) -> bool:
    file = folder / "CMakeLists.txt"
    text = decoded(dependencies.read(file, FILE_LIMIT)) if exists(file) and file.is_file() else ""
    return bool(re.search(r"(?im)^[ \t]*project\s*\(", text))


def project_above(folder: Path) -> Path | None:
    """The nearest whose CMakeLists.txt starts a project; that may be the folder itself."""
    return next(filter(is_project, (folder, *folder.parents[:_MOST_LEVELS_UP])), None)


def root_of(folder: Path) -> Path:
    """The top of an operator's tree, or failing that its parent. A category may have a `common` of its own."""
    sharing = []
    for each in folder.parents[:_MOST_LEVELS_UP]:
        if exists(each / "common/inc") or exists(each / "common/include"):
            if is_project(each):
                return each
            sharing.append(each)
    return sharing[0] if sharing else project_above(folder) or folder.parent


def build_of(folder: Path, root: Path, soc: str) -> Build:
    with _reading:
        seen, build = _read(folder, root, soc)
        if not seen.hold():
            _read.cache_clear()
            seen, build = _read(folder, root, soc)
    dependencies.record(seen)
    return build


@functools.lru_cache(16)
def _read(folder: Path, root: Path, soc: str) -> tuple[Dependencies, Build]:
    """Each folder is entered after the one above it has ended, whether or not that one adds it."""
    chip = dict.fromkeys(("ASCEND_COMPUTE_UNIT", "SOC_VERSION"), soc)
    top = ChainMap(chip | dict.fromkeys(("CMAKE_SOURCE_DIR", "PROJECT_SOURCE_DIR"), str(root)))
    top["BUILD_OPEN_PROJECT"] = "ON"
    reader, found = Reader(root, folder, (*KERNEL_OPTIONS, "add_kernel_sources")), list[Command]()
    way = [each for each in (*folder.parents[::-1], folder) if each.is_relative_to(root)]
    with dependencies.recording() as seen:
        found += reader.folder(root, scope := top)
        for place in (root / each for each in _SHARED_FOLDERS if root / each not in way):
            found += reader.folder(place, top.new_child(dict(chip)))
        for place in way[1:]:
            found += reader.folder(place, scope := scope.new_child(dict(chip)))
        for side in ("op_host", "op_kernel"):
            found += reader.folder(folder / side, scope.new_child(dict(chip)))
    is_own = functools.cache(lambda file: file.is_relative_to(folder))
    own, others = (tuple(each for each in found if is_own(each.file) == wanted) for wanted in (True, False))
    return seen, Build(own, others, dict(top))
