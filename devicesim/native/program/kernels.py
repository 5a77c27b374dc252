"""Building the device's half of a program, an entry at a time, when it is first launched."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...core.steps import KernelType
from ...errors import InputError, UnsupportedError
from ..build import library
from ..build.entry import Preprocessed
from ..build.on_request import supplied
from ..build.preprocessing import KernelSource
from . import preludes
from .device_half import device_half
from .executable import Executable, Instance, kept
from .project import Project

_BARE_NAME = re.compile(r"\w+ is not supported")  # which may be the program's own, and have been left out


class Built(NamedTuple):
    binaries: library.Binaries
    choice: int  # the first argument, which picks the instance


@dataclass(frozen=True)
class _Source(KernelSource):
    calls: str = ""
    stated: KernelType | None = None
    struct: str = ""  # that GET_TILING_DATA declares without naming it
    is_whole: bool = False

    def stated_type(self, key: int) -> KernelType | None:
        return super().stated_type(key) if self.stated is None else self.stated

    def _preprocessed(self, cube: bool) -> Preprocessed:
        text, lacking = self.text_on(cube)
        return Preprocessed(device_half(text, f"{self.calls} {self.struct}", self.is_whole), lacking)


class Kernels:
    def __init__(self, project: Project, executable: Executable) -> None:
        self._project = project
        self._executable = executable
        self._built: dict[object, library.Binaries] = {}

    def of(self, instance: Instance, stated: KernelType | None, key: int, threads: bool) -> Built:
        """One library has all the instances of an entry, unless one that is not launched stops that."""
        alike = {each.function for each in self._executable.instances.values() if each.entry == instance.entry}
        if len(alike) > 1:
            with contextlib.suppress(InputError, UnsupportedError):
                together = sorted(alike)
                return Built(
                    self._binaries(instance, together, stated, key, threads), together.index(instance.function)
                )
        return Built(self._binaries(instance, [instance.function], stated, key, threads), 0)

    def _binaries(
        self, instance: Instance, functions: Sequence[str], stated: KernelType | None, key: int, threads: bool
    ) -> library.Binaries:
        project = self._project
        calls = " ".join(
            f"if (*(int64_t*)arguments[0] == {at}) devicesim::acl::Call({each}, arguments + 1);"
            for at, each in enumerate(functions)
        )
        if threads:  # the grid and the block of threads follow the choice
            calls = f"devicesim::simt::RunBlock((dim3*)((int64_t*)arguments[0] + 1), [=] {{ {calls} }})"
        key, macros = (key, {"TILING_KEY_VAR": f"{key}UL"}) if project.builds_each_key else (0, {})
        declarations = preludes.for_device(project, self._executable.device_sources)
        architecture, struct = project.chip.architecture, project.tiling_struct
        source = _Source(instance.source, architecture, macros, project.flags, declarations, {}, calls, stated, struct)

        def make() -> library.Binaries:
            try:
                return library.build(source, key, calls, struct)
            except (InputError, UnsupportedError) as error:
                if isinstance(error, UnsupportedError) and not _BARE_NAME.match(error.what):
                    raise
                fuller = replace(source, is_whole=True, _seen={})
                return library.build(fuller, key, calls, struct)

        recipe = project, instance.source, calls, stated, key
        return supplied(self._built, repr(recipe), lambda: kept(recipe, make))
