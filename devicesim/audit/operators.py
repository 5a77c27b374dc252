"""One operator of an indexed tree: its type, its architectures, and each of its sides as parsed sources."""

import posixpath
import re
from functools import cached_property

from ..findings import Site
from ..trees.targets import ARCH22, ARCH35, TARGETS, Target, marked_regbase
from .index import BESIDE_TILING, SOURCES, Index, belongs_in_tree, is_experimental, owner_of
from .program import ParsedSources
from .registrations import PROTOTYPE, Reference, Registration, registrations

_TILES = re.compile(r"SetTiling\b|REGISTER_TILING_DATA_CLASS|IMPL_OP_OPTILING")
_TYPE = re.compile(r"\b(?:OP_ADD|IMPL_OP_OPTILING)\s*\(\s*(\w+)")
_KERNEL_FILE = re.compile(r'"opFile.value",\s*"(\w+)"')
_ENTRY = re.compile(r"__global__[^;{(]*?(\w+)\s*\(")


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]


def _plain(name: str) -> str:
    return name.replace("_", "").lower()


class Operator:
    def __init__(self, index: Index, directory: str, member: str = "") -> None:
        """`member` names one operator type, in a directory that holds several."""
        self.index, self.directory, self.member = index, directory, member
        self._kernels: dict[Target, list[ParsedSources]] = {}
        self.gaps: dict[str, Site | None] = {}  # parts of the kernels read so far that are not known

    def files(self, side: str) -> list[str]:
        return self.index.files(self.directory, side)

    def code(self, path: str) -> str:
        return "".join(piece.code for piece in self.index.pieces(path))

    @cached_property
    def members(self) -> list["Operator"]:
        """One for each operator type that has a kernel here. Nearly always there is just this one."""
        names = dict.fromkeys(self._entry_owners.values())
        return [Operator(self.index, self.directory, name) for name in names] or [self]

    @cached_property
    def _entry_owners(self) -> dict[str, str]:
        """By entry file, its operator type. Empty unless the directory's entries belong to several."""
        if len(self._entry_files) < 2:
            return {}
        types = dict.fromkeys(name for path in self.files("op_host") for name in _TYPE.findall(self.code(path)))
        if len(types) < 2:
            return {}
        # The build finds a kernel under its type's name in snake case, unless the definition names the file.
        by_stem = {_plain(name): name for name in types}
        for name in types:
            stems = _KERNEL_FILE.findall(Operator(self.index, self.directory, name)._definition)
            by_stem |= {_plain(stem): name for stem in stems if _plain(stem) not in by_stem}
        owners = {}
        for path in self._entry_files:
            stem = _stem(path).removesuffix("_apt")
            names = map(_plain, [_stem(path), stem, *_ENTRY.findall(self.code(path))])
            owners[path] = next((by_stem[each] for each in names if each in by_stem), stem)
        return owners if len(set(owners.values())) > 1 and not set(owners.values()).isdisjoint(types) else {}

    @cached_property
    def _definitions(self) -> dict[str, str]:
        """By file, its text."""
        paths = [path for path in self.files("op_host") if path.endswith("_def.cpp") and not self.member]
        paths = paths or [path for path in self.files("op_host") if "OP_ADD" in self.code(path)]
        texts = {unit.path: unit.text for unit in self.index.preprocess(paths).units}
        if not self.member:
            return texts
        own = re.compile(rf"\bclass\s+{re.escape(self.member)}\s*:.*?(?=\bOP_ADD\b|\bclass\s+\w+\s*:|\Z)", re.DOTALL)
        return {path: found[0] for path, text in texts.items() if (found := own.search(text))}

    @cached_property
    def _definition(self) -> str:
        return "".join(self._definitions.values())

    @cached_property
    def name(self) -> str:
        """The operator's type, under which its tiling is registered."""
        if self.member:
            return self.member
        plain = posixpath.basename(self.directory).replace("_", " ").title().replace(" ", "")
        names: list[str] = re.findall(r"\bOP_ADD\s*\(\s*(\w+)", self._definition)
        if not names:
            host = "".join(map(self.code, self.files("op_host")))
            names = re.findall(r"\bIMPL_OP_OPTILING\s*\(\s*(\w+)", host) or [plain]
        return next((name for name in names if name.lower() == plain.lower()), names[0])

    @cached_property
    def tiling_function(self) -> Reference | None:
        """The one that the definition names, as a custom operator's does in place of IMPL_OP_OPTILING."""
        for path, text in self._definitions.items():
            if named := re.search(r"\.\s*SetTiling\s*\(\s*&?([\w:]+)\s*\)", text):
                return Reference(named[1], path)
        return None

    @cached_property
    def _entry_files(self) -> list[str]:
        if self.member:
            owners = Operator(self.index, self.directory)._entry_owners
            return [path for path, owner in owners.items() if owner == self.member]
        sources = [path for path in self.files("op_kernel") if path.endswith(SOURCES)]
        return [path for path in sources if "__global__" in self.code(path)] or sources

    @cached_property
    def architectures(self) -> list[Target]:
        configs = set(re.findall(r'"(\w+)"', self._definition))
        if listed := [each for each in TARGETS if configs.intersection(each.configs)]:
            return listed
        regbase = any(map(marked_regbase, self.files("op_kernel") + self.files("op_host")))
        older = not regbase or len({marked_regbase(path) for path in self._entry_files}) > 1
        return [ARCH35] * regbase + [ARCH22] * older

    def entry_files(self, architecture: Target) -> list[str]:
        paths = [path for path in self._entry_files if architecture.admits(path)]
        if architecture.regbase:
            paths = list(filter(marked_regbase, paths)) or paths
        stems = {posixpath.basename(self.directory), *_KERNEL_FILE.findall(self._definition)}
        return [path for path in paths if _stem(path) in stems] or paths

    def kernel_may_match(self, signs: re.Pattern[bytes]) -> bool:
        """A quick look at all that the kernel's sources include, which clears most operators."""
        paths = [path for path in self.files("op_kernel") if path.endswith(SOURCES)]
        for path in paths:
            shows, included = self.index.glance(path, signs)
            if shows:
                return True
            paths += [each for each in dict.fromkeys(included) if each not in paths]
        return False

    def kernels(self, architecture: Target) -> list[ParsedSources]:
        """One for each entry file that is compiled for that architecture."""
        if architecture not in self._kernels:
            runs = [self.index.preprocess([path], architecture) for path in self.entry_files(architecture)]
            for path, line, name in (each for run in runs for each in run.missing):
                if belongs_in_tree(name, path):
                    self.gaps[f"{name} is not in the tree"] = Site(path, line)
            programs = self._kernels[architecture] = [ParsedSources(run.units, self.index.declare) for run in runs]
            self.gaps |= {f"{path} was not read": None for each in programs for path in self.index.unread(each)}
        return self._kernels[architecture]

    def _tiling_files(self, directory: str) -> list[str]:
        paths = self.index.files(directory, "op_host")
        return [
            path
            for path in paths
            if not path.endswith(BESIDE_TILING) or (directory == self.directory and _TILES.search(self.code(path)))
        ]

    @cached_property
    def own_host(self) -> ParsedSources:
        return self.index.program(self._tiling_files(self.directory))

    @cached_property
    def registering_host(self) -> ParsedSources:
        """With the files elsewhere that register something for it, except those of a namesake."""
        borrowed = [
            path
            for path in self.index.registrars.get(self.name, ())
            if is_experimental(path) == is_experimental(self.directory)
            and (directory := owner_of(path)[0]) != self.directory
            and (directory not in self.index.directories or Operator(self.index, directory).name != self.name)
        ]
        return self.index.program(self._tiling_files(self.directory) + borrowed) if borrowed else self.own_host

    @cached_property
    def host(self) -> ParsedSources:
        """With the sources that define what those files include from other directories."""
        program = self.registering_host
        while True:
            paths = [unit.path for unit in program.units]
            headers = [path for path in paths if owner_of(path)[0] not in (self.directory, "")]
            more = {path for header in headers for path in self._implementers(header)}
            for name in {name for unit in program.units for name in PROTOTYPE.findall(unit.text)}:
                defining = self.index.registrars.get(name, [])
                if not set(defining).intersection(paths):
                    more.update(each for each in defining if is_experimental(each) == is_experimental(self.directory))
            more.difference_update(paths)
            if not more:
                return program
            program = self.index.program([*paths, *sorted(more)])

    def _implementers(self, header: str) -> list[str]:
        """The sources beside a header that include it."""
        sources = [path for path in self._tiling_files(owner_of(header)[0]) if path.endswith(SOURCES)]
        name = posixpath.basename(header)
        return [
            path
            for path in sources
            if any(each.directive == "include" and name in each.rest for each in self.index.pieces(path))
        ]

    def registrations(self, program: ParsedSources) -> list[Registration]:
        own = re.compile(re.escape(self.name) + r"(_\d+)?")
        return [each for unit in program.units for each in registrations(unit) if own.fullmatch(each.operator)]
