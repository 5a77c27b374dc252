"""One index of a tree: its operators, their files and includes, and each side as a program. It reads on demand."""

import functools
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from ..findings import Site
from ..trees.files import Tree, decode
from ..trees.targets import ARCH22, ARCH35, TARGETS, Target, marked_regbase
from .declarations import Declarations
from .preprocessor import Piece, Preprocessor, pieces
from .program import ParsedSources, shared_start
from .registrations import DEFINITION, MENTION, PROTOTYPE, Reference, Registration, registrations

_SIDE = re.compile(r"(?:^|/)(op_kernel|op_host|tests/ut/op_kernel|tests)/")
# An include of another operator's header. The toolkit installs its own beside them, in inc/.
_BORROWED = re.compile(r"(\.\./)+(?!inc/|ascendc/|common/)\w+/")
_INCLUDE = re.compile(rb'include\s*["<]([^">\n]+)')
_SOURCES = (".cpp", ".cc", ".asc")
_BESIDE_TILING = ("_def.cpp", "_infershape.cpp")
_TILES = re.compile(r"SetTiling\b|REGISTER_TILING_DATA_CLASS|IMPL_OP_OPTILING")
_TYPE = re.compile(r"\b(?:OP_ADD|IMPL_OP_OPTILING)\s*\(\s*(\w+)")
_KERNEL_FILE = re.compile(r'"opFile.value",\s*"(\w+)"')
_ENTRY = re.compile(r"__global__[^;{(]*?(\w+)\s*\(")
_CACHED_FILES = 400
_PARSE_LIMIT = 2 << 20
_TELLING_WORDS = (b"SyncAll", b"CrossCore", b"cross_core", b"SetScheduleMode", b"TILING_DATA", b"__global__")


def owner_of(path: str) -> tuple[str, str]:
    """The directory of the operator that holds a file, and the side."""
    match = _SIDE.search(path)
    return (path[: match.start()] or ".", match[1]) if match else ("", "")


def included_names(data: bytes) -> list[str]:
    return [name.decode(errors="replace") for name in _INCLUDE.findall(data)]


def _belongs_in_tree(name: str, origin: str) -> bool:
    """An include that is not the toolkit's, nor one that the build generates."""
    operator = posixpath.basename(owner_of(origin)[0])
    own = name.startswith(("./", "arch")) or (operator and posixpath.basename(name).startswith(operator))
    return bool(_BORROWED.match(name) or (own and "tiling" not in name))


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]


def _plain(name: str) -> str:
    return name.replace("_", "").lower()


def _is_experimental(path: str) -> bool:
    return "experimental" in path.split("/")


class Index:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.skipped: dict[str, str] = {}  # with the reason
        self.hiding: set[str] = set()  # those of them that may matter
        self._paths = set(tree.paths)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._sides: dict[tuple[str, str], list[str]] = defaultdict(list)
        for path in tree.paths:
            self._by_name[path.rpartition("/")[2]].append(path)
            self._sides[owner_of(path)].append(path)
        self.pieces = functools.lru_cache(_CACHED_FILES)(self._pieces)
        self.declare = functools.lru_cache(_CACHED_FILES)(Declarations)
        self.glance = functools.cache(self._glance)
        self.resolve = functools.cache(self._resolve)
        self._lines = functools.lru_cache(16)(lambda path: (decode(tree.read(path) or b"") or "").split("\n"))

    @cached_property
    def directories(self) -> list[str]:
        """Those with a kernel source. The others are libraries, or operators with only an API here."""
        sides = self._sides.items()
        return sorted(
            name for (name, side), paths in sides if side == "op_kernel" and any(p.endswith(_SOURCES) for p in paths)
        )

    def files(self, directory: str, side: str) -> list[str]:
        return self._sides.get((directory, side), [])

    def line(self, site: Site) -> str:
        """As it is written, with its comments."""
        return "".join(self._lines(site.file)[site.line - 1 : site.line])

    def _pieces(self, path: str) -> list[Piece]:
        data = self.tree.read(path)
        if data is None or len(data) > _PARSE_LIMIT:
            self.skipped[path] = f"it is unreadable, or over {_PARSE_LIMIT >> 20} MiB"
        elif (text := decode(data)) is None:
            self.skipped[path] = "it is binary"
        else:
            return pieces(text)
        if data is None or any(map(data.replace(b"\0", b"").__contains__, _TELLING_WORDS)):
            self.hiding.add(path)
        return pieces("")

    def unread(self, program: ParsedSources) -> list[str]:
        """Those of its files that were skipped, and may matter."""
        return [unit.path for unit in program.units if unit.path in self.hiding]

    def _resolve(self, origin: str, name: str) -> str | None:
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(origin), name))
        if beside in self._paths:
            return beside
        # The installed tree has no op_kernel level, and the build adds include folders.
        tail = "/" + re.sub(r"^(\.\.?/)+", "", name).replace("op_kernel/", "")
        directory = owner_of(origin)[0]
        candidates = [
            path
            for path in self._by_name.get(posixpath.basename(name), ())
            if ("/tests/" not in f"/{path}" or (owner_of(path)[0] == directory and "tests/" in origin))
            and (f"/{path}".replace("/op_kernel/", "/").endswith(tail) or owner_of(path)[0] == directory)
            and (_is_experimental(origin) or not _is_experimental(path))
            and not ("op_kernel/" in origin and "tests/" not in origin and "/op_host/" in path)
        ]

        def closeness(path: str) -> tuple[bool, int, int]:
            matches = f"/{path}".replace("/op_kernel/", "/").endswith(tail)
            return matches, shared_start(path.split("/"), origin.split("/")), -len(path)

        return max(candidates, key=closeness, default=None)

    def _glance(self, path: str, signs: re.Pattern[bytes]) -> tuple[bool, list[str]]:
        """Whether a file may show those signs, and what it includes under any #if. It takes no preprocessing."""
        data = self.tree.read(path)
        if data is None or b"\0" in data[:64] or len(data) > _PARSE_LIMIT:
            return True, []
        targets = {name: self.resolve(path, name) for name in included_names(data)}
        lost = any(_belongs_in_tree(name, path) and not target for name, target in targets.items())
        return lost or bool(signs.search(data)), [each for each in targets.values() if each]

    def preprocess(self, paths: Iterable[str], architecture: Target | None = None) -> Preprocessor:
        return Preprocessor(self.pieces, self.resolve, architecture).run(paths)

    def program(self, paths: Iterable[str]) -> ParsedSources:
        return ParsedSources(self.preprocess(paths).units, self.declare)

    @cached_property
    def registrars(self) -> dict[str, list[str]]:
        """The host files that may register something for an operator type, or that define a tiling function."""
        paths = [path for (_, side), group in self._sides.items() if side == "op_host" for path in group]
        paths = [path for path in paths if not path.endswith(_BESIDE_TILING)]
        found = defaultdict(list)
        for path, data in zip(paths, self.tree.read_many(paths), strict=True):
            for name in {*MENTION.findall(data or b""), *DEFINITION.findall(data or b"")}:
                found[name.decode()].append(path)
        return found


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
        sources = [path for path in self.files("op_kernel") if path.endswith(_SOURCES)]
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
        paths = [path for path in self.files("op_kernel") if path.endswith(_SOURCES)]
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
                if _belongs_in_tree(name, path):
                    self.gaps[f"{name} is not in the tree"] = Site(path, line)
            programs = self._kernels[architecture] = [ParsedSources(run.units, self.index.declare) for run in runs]
            self.gaps |= {f"{path} was not read": None for each in programs for path in self.index.unread(each)}
        return self._kernels[architecture]

    def _tiling_files(self, directory: str) -> list[str]:
        paths = self.index.files(directory, "op_host")
        return [
            path
            for path in paths
            if not path.endswith(_BESIDE_TILING) or (directory == self.directory and _TILES.search(self.code(path)))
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
            if _is_experimental(path) == _is_experimental(self.directory)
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
                    more.update(each for each in defining if _is_experimental(each) == _is_experimental(self.directory))
            more.difference_update(paths)
            if not more:
                return program
            program = self.index.program([*paths, *sorted(more)])

    def _implementers(self, header: str) -> list[str]:
        """The sources beside a header that include it."""
        sources = [path for path in self._tiling_files(owner_of(header)[0]) if path.endswith(_SOURCES)]
        name = posixpath.basename(header)
        return [
            path
            for path in sources
            if any(each.directive == "include" and name in each.rest for each in self.index.pieces(path))
        ]

    def registrations(self, program: ParsedSources) -> list[Registration]:
        own = re.compile(re.escape(self.name) + r"(_\d+)?")
        return [each for unit in program.units for each in registrations(unit) if own.fullmatch(each.operator)]
