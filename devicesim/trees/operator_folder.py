"""An operator's directory: its sources and what surrounds it. Every look at the disk is recorded as a dependency."""

import glob
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from .. import dependencies
from ..chips import Chip
from ..dependencies import exists, listing
from ..errors import InputError
from ..files import decoded
from ..isa.architectures import ARCH_910B, ARCH_950, ARCHITECTURES
from . import build_options
from .targets import TARGET_OF

SOCS = {architecture: TARGET_OF[architecture].socs for architecture in ARCHITECTURES}
_NOT_HOST = {"op_api", "tests", "examples", "op_kernel", "framework"}
_FILE_LIMIT = 64 << 20


def text_of(path: Path) -> str:
    return decoded(dependencies.read(path, _FILE_LIMIT))


def _host_sources(top: Path, pattern: str = "op_host/**/*.cpp") -> list[Path]:
    return [file for file in listing(top, pattern) if _NOT_HOST.isdisjoint(file.relative_to(top).parts)]


def socs_of(chip: Chip) -> tuple[str, ...]:
    """The toolkit's names for the chip, the closest first."""
    names = SOCS[chip.architecture]
    return names[::-1] if "910_93" in chip.name else names


@dataclass(frozen=True)
class OperatorFolder:
    folder: Path
    given: build_options.Flags = field(default_factory=build_options.Flags)  # the user's own

    @property
    def root(self) -> Path:
        """The top of the repository that it lies in, or failing that its parent."""
        return next((each for each in self.folder.parents[:4] if exists(each / "common/inc")), self.folder.parent)

    @property
    def files(self) -> tuple[Path, ...]:
        patterns = (f"{part}/**/*.{suffix}" for part in ("op_host", "op_kernel") for suffix in ("cpp", "h", "hpp"))
        return tuple(sorted(file for pattern in patterns for file in listing(self.folder, pattern)))

    def definitions(self) -> list[Path]:
        return [
            file
            for file in _host_sources(self.folder)
            if re.search(r"\bOP_ADD\s*\(|_def\.cpp$", text_of(file) + file.name)
        ]

    def host_includes(self) -> list[Path]:
        common, own = self.root / "common/inc", self.folder / "op_host"
        borrowed = [each / "op_host" for each in self.borrowed()]
        return [own, self.folder / "op_kernel", self.root, common, common / "op_host", self.folder.parent, *borrowed]

    def host_folder_with(self, header: str) -> Path | None:
        """The toolkit's build puts every operator's op_host on the path."""
        if not header or header.startswith("/"):
            return None
        for top, pattern in ((self.folder, "op_host/*"), (self.root, "*"), (self.root, "*/*/op_host")):
            for file in listing(top, f"{pattern}/{glob.escape(header)}"):
                return Path(*file.parts[: len((top / pattern).parts)])
        return None

    def host_sources(self, architecture: int | None) -> list[Path]:
        """Those of its tiling for an architecture, or with None those of its shape inference."""
        definitions = self.definitions()
        files = [file for file in _host_sources(self.folder) if file not in definitions]
        if architecture is None:
            return [file for file in files if re.search(r"infer_?shape|proto", file.name)]
        return self._for(architecture, [file for file in files if not re.search(r"infer_?shape|proto", file.name)])

    def borrowed_sources(self, architecture: int | None, pattern: str, anywhere: bool = False) -> list[Path]:
        """The host sources that match, in what it depends on or with `anywhere` in all its siblings."""
        if anywhere:
            files = _host_sources(self.folder.parent, "*/op_host/**/*.cpp")
        else:
            files = [file for each in self.borrowed() for file in _host_sources(each)]
        files = [file for file in files if not file.is_relative_to(self.folder)]
        files += listing(self.root, "common/src/op_host/*.cpp")
        return [file for file in self._for(architecture or ARCH_910B, files) if re.search(pattern, text_of(file))]

    def _for(self, architecture: int, files: list[Path]) -> list[Path]:
        admits = TARGET_OF[architecture].admits
        return [each for each in files if admits(f"/op_host/{str(each).rpartition('op_host/')[2]}")]

    def sibling(self, name: str) -> Path | None:
        """The operator of that name, in the same category if there is one."""
        places = [self.folder.parent / name, *listing(self.root, f"*/{name}")]
        return next((each for each in places if exists(each / "op_host") or exists(each / "op_kernel")), None)

    def borrowed(self) -> list[Path]:
        """The operators that its build says it depends on."""
        names = build_options.borrowed_operators(self.folder, self.root, (socs[0] for socs in SOCS.values()))
        return [found for name in names if (found := self.sibling(name))]

    def host_flags(self, architecture: int | None) -> build_options.Flags:
        return build_options.host_flags(self.folder, self.root, SOCS[architecture or ARCH_910B][0]).with_users(
            self.given
        )

    def kernel_options(self, name: str, chip: Chip) -> build_options.KernelOptions:
        options = build_options.kernel_options(self.folder, self.root, name, socs_of(chip))
        return replace(options, flags=options.flags.with_users(self.given))

    def kernel_source(self, chip: Chip, stem: str | None, named: tuple[str, ...]) -> Path:
        kernels, stem = self.folder / "op_kernel", stem or self.folder.name
        newer = chip.architecture == ARCH_950
        usual = (f"arch35/{stem}.cpp", f"{stem}.cpp", f"{stem}_apt.cpp") if newer else (f"{stem}.cpp",)
        for name in (*named, *usual, f"arch22/{stem}.cpp"):
            if exists(kernels / name):
                return kernels / name
        if len(found := listing(kernels, "*.cpp")) == 1:
            return found[0]
        raise InputError(f"{kernels} has no {stem}.cpp")
