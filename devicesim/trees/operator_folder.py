"""An operator's directory: its sources and what surrounds it. Every look at the disk is recorded as a dependency."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from .. import dependencies
from ..chips import Chip
from ..dependencies import exists, listing
from ..errors import InputError
from ..files import decoded
from ..isa.architectures import ARCH_910B, ARCH_950, ARCHITECTURES
from . import build_options
from .build_files import root_of
from .build_options import Flags
from .targets import TARGET_OF

SOCS = {architecture: TARGET_OF[architecture].socs for architecture in ARCHITECTURES}
SOURCE_SUFFIXES = (".cpp", ".cc")
_NOT_HOST = {"op_api", "tests", "examples", "op_kernel", "framework"}
_NOT_TILING = re.compile(r"aclnn_.*|fallback_.*|.*_(fallback|aicpu|kernel)\.\w+")
_SHAPES = re.compile(r"infer_?shape|proto|_infer\.")
_INCLUDED_HOST_HEADER = re.compile(r'#\s*include\s*"([^"\n]+/op_host/[^"\n]+)"')
_SHARED_SOURCES = ("common/src/op_host", "common/src/tiling_base")
_SHARED_HEADERS = ("common/inc", "common/inc/op_host", "common/include", "utils/inc")
_LITERAL_OR_COMMENT = re.compile(r'(?s)("(?:\\.|[^"\\\n])*")|//[^\n]*|/\*.*?\*/')
_FILE_LIMIT = 64 << 20
_NO_FLAGS = Flags()


def text_of(path: Path) -> str:
    return decoded(dependencies.read(path, _FILE_LIMIT))


def code_of(path: Path) -> str:
    """Without comments. Every line keeps its number."""
    return _LITERAL_OR_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text_of(path))


def defined_in(path: Path) -> list[str]:
    """The operators that a source defines."""
    return re.findall(r"\bOP_ADD\s*\(\s*(\w+)", code_of(path)) if "OP_ADD" in text_of(path) else []


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def _host_sources(top: Path, pattern: str = "op_host/**") -> list[Path]:
    files = (file for file in listing(top, f"{pattern}/*.c[cp]*") if file.suffix in SOURCE_SUFFIXES)
    return [
        it for it in files if _NOT_HOST.isdisjoint(it.relative_to(top).parts) and not _NOT_TILING.fullmatch(it.name)
    ]


def _stem(definition: Path) -> str:
    return re.sub(r"_(def|host)$", "", definition.stem)


def socs_of(chip: Chip) -> tuple[str, ...]:
    """The toolkit's names for the chip, the closest first."""
    names = SOCS[chip.architecture]
    return names[::-1] if "910_93" in chip.name else names


@dataclass(frozen=True)
class OperatorFolder:
    folder: Path
    given: Flags = field(default_factory=Flags)  # the user's own
    chosen: Path | None = None  # its def file, where several operators share the directory

    @classmethod
    def at(cls, path: Path, given: Flags = _NO_FLAGS) -> "OperatorFolder":
        """`path` is the directory or the def file."""
        if not path.is_file():
            return cls(path, given)
        return cls(next((each.parent for each in path.parents[:3] if each.name == "op_host"), path.parent), given, path)

    @property
    def name(self) -> str:
        """As its files spell it."""
        return _stem(self.chosen) if self.chosen else self.folder.name

    @property
    def root(self) -> Path:
        return root_of(self.folder)

    @property
    def host(self) -> Path:
        """A small project may keep both sides in the directory itself."""
        has_sides = exists(self.folder / "op_host") or exists(self.folder / "op_kernel")
        return self.folder / "op_host" if has_sides else self.folder

    @property
    def kernels(self) -> Path:
        return self.folder if self.host == self.folder else self.folder / "op_kernel"

    @property
    def files(self) -> tuple[Path, ...]:
        parts = [""] if self.host == self.folder else ["op_host/**/", "op_kernel/**/"]
        patterns = (f"{part}*.{suffix}" for part in parts for suffix in ("cpp", "cc", "h", "hpp"))
        return tuple(sorted(file for pattern in patterns for file in listing(self.folder, pattern)))

    def _all_host_sources(self) -> list[Path]:
        return _host_sources(self.folder, "." if self.host == self.folder else "op_host/**")

    def _all_definitions(self) -> list[Path]:
        return [file for file in self._all_host_sources() if defined_in(file) or file.name.endswith("_def.cpp")]

    def definitions(self) -> list[Path]:
        return [self.chosen] if self.chosen else self._all_definitions()

    def host_includes(self) -> list[Path]:
        root = self.root
        shared = [root / each for each in _SHARED_HEADERS]
        borrowed = [each / "op_host" for each in self.borrowed()]
        return [self.host, self.kernels, root, *filter(exists, shared), self.folder.parent, *borrowed]

    def host_folder_with(self, header: str) -> Path | None:
        """The toolkit's build puts every operator's op_host on the path."""
        places = [(self.folder, "op_host/*"), (self.folder, "."), (self.root, "*"), (self.root, "*/*/op_host")]
        return _folder_with(header, places)

    def kernel_folder_with(self, header: str) -> Path | None:
        """The build puts the kernels that it depends on, and the tree's shared headers, on the path."""
        places = [(each, "op_kernel") for each in self.borrowed()]
        places += [(self.root, each) for each in ("common/include/kernel", "utils/inc/kernel")]
        return _folder_with(header, places)

    def host_sources(self, architecture: int | None) -> list[Path]:
        """Those of its tiling for an architecture, or with None those of its shape inference."""
        definitions = self._all_definitions()
        files = [file for file in self._all_host_sources() if file not in definitions]
        if self.chosen and len(definitions) > 1:
            files = [file for file in files if _owner(file, definitions) == self.chosen]
        if architecture is None:
            return [file for file in files if _SHAPES.search(file.name)]
        return self._for(architecture, [file for file in files if not _SHAPES.search(file.name)])

    def is_unused_inference(self, source: Path) -> bool:
        """A fork may keep shape inference under its older name, NAME_proto.cpp, which its build no longer compiles."""
        soc = SOCS[ARCH_910B][0]
        return source.stem.endswith("_proto") and build_options.leaves_out(self.folder, self.root, soc, source)

    def borrowed_sources(self, architecture: int | None, pattern: str, anywhere: bool = False) -> list[Path]:
        """The host sources that match, in what it depends on or with `anywhere` in all its siblings."""
        root, architecture = self.root, architecture or ARCH_910B
        if anywhere and root != self.folder:
            files = _host_sources(self.folder.parent, "*/op_host/**")
        else:
            files = [file for each in self.borrowed() for file in _host_sources(each)]
        files = [file for file in files if not file.is_relative_to(self.folder)]
        if self.chosen:
            files += [file for file in self._all_host_sources() if not defined_in(file)]
        listed = build_options.listed_host_sources(self.folder, root, SOCS[architecture][0])
        files += [file for file in listed if exists(file) and not _NOT_TILING.fullmatch(file.name)]
        files += [file for each in _SHARED_SOURCES for file in listing(root, f"{each}/*.cpp")]
        return [file for file in self._for(architecture, [*dict.fromkeys(files)]) if re.search(pattern, text_of(file))]

    def sources_behind(self, users: Sequence[Path], architecture: int | None, pattern: str) -> list[Path]:
        """The sources that match, beside the headers of other operators which `users` include by a path."""
        named = ((each, name) for each in users for name in _INCLUDED_HOST_HEADER.findall(text_of(each)))
        headers = (Path(os.path.normpath(top / name)) for each, name in named for top in (each.parent, self.root))
        folders = dict.fromkeys(each.parent for each in headers if exists(each))
        files = [file for each in folders if not each.is_relative_to(self.folder) for file in _host_sources(each, ".")]
        return [file for file in self._for(architecture or ARCH_910B, files) if re.search(pattern, text_of(file))]

    def _for(self, architecture: int, files: list[Path]) -> list[Path]:
        admits = TARGET_OF[architecture].admits
        return [each for each in files if admits(f"/op_host/{str(each).rpartition('op_host/')[2]}")]

    def sibling(self, name: str) -> Path | None:
        """The operator of that name, in the same category if there is one; or at that path from the root."""
        places = [self.root / name] if "/" in name else [self.folder.parent / name, *listing(self.root, f"*/{name}")]
        return next((each for each in places if exists(each / "op_host") or exists(each / "op_kernel")), None)

    def borrowed(self) -> list[Path]:
        """The operators that its build says it depends on."""
        names = build_options.borrowed_operators(self.folder, self.root, (socs[0] for socs in SOCS.values()))
        return [found for name in names if (found := self.sibling(name))]

    def host_flags(self, architecture: int | None) -> Flags:
        soc = SOCS[architecture or ARCH_910B][0]
        return build_options.host_flags(self.folder, self.root, soc).with_users(self.given)

    def kernel_options(self, name: str, chip: Chip) -> build_options.KernelOptions:
        options = build_options.kernel_options(self.folder, self.root, name, socs_of(chip))
        return replace(options, flags=options.flags.with_users(self.given))

    def kernel_source(self, chip: Chip, stem: str | None, named: tuple[str, ...], operator: str = "") -> Path:
        """`stem` is the one that the def file gives, and `named` are the files that the build does."""
        stems = [stem] if stem else [self.name, snake_case(operator), self.folder.name]
        for name in (*named, *(name for each in stems for name in _usual_kernels(each, chip))):
            if exists(self.kernels / name) and self.kernels / name != self.chosen:
                return self.kernels / name
        if len(found := listing(self.kernels, "*.cpp")) == 1:
            return found[0]
        raise InputError(f"{self.kernels} has no {stems[0]}.cpp")


def _usual_kernels(stem: str, chip: Chip) -> Iterator[str]:
    newer = chip.architecture == ARCH_950
    yield from (f"arch35/{stem}.cpp", f"{stem}.cpp", f"{stem}_apt.cpp") if newer else (f"{stem}.cpp",)
    yield from (f"arch22/{stem}.cpp", f"{stem}/{stem}.cpp", f"{stem}_kernel.cpp")


def _owner(source: Path, definitions: Sequence[Path]) -> Path | None:
    """The nearest def file whose name begins that of the source; of those, the longest."""
    near = [it for it in definitions if source.is_relative_to(it.parent) and source.name.startswith(_stem(it))]
    return max(near, key=lambda each: (len(each.parts), len(_stem(each))), default=None)


def _folder_with(header: str, places: Sequence[tuple[Path, str]]) -> Path | None:
    if not header or header.startswith("/"):
        return None
    for top, pattern in places:
        for file in listing(top, f"{pattern}/{glob.escape(header)}"):
            return Path(*file.parts[: len((top / pattern).parts)])
    return None
