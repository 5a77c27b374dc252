"""One index of a tree: the directories of its operators, their files and what those include. It reads on demand."""

import functools
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from ..findings import Site
from ..trees.files import Tree, decode
from ..trees.targets import Target
from .declarations import Declarations
from .preprocessor import Piece, Preprocessor, pieces
from .program import ParsedSources, shared_start
from .registrations import DEFINITION, MENTION

_SIDE = re.compile(r"(?:^|/)(op_kernel|op_host|tests/ut/op_kernel|tests)/")
# An include of another operator's header. The toolkit installs its own beside them, in inc/.
_BORROWED = re.compile(r"(\.\./)+(?!inc/|ascendc/|common/)\w+/")
_INCLUDE = re.compile(rb'include\s*["<]([^">\n]+)')
SOURCES = (".cpp", ".cc", ".asc")
BESIDE_TILING = ("_def.cpp", "_infershape.cpp")
_CACHED_FILES = 400
_PARSE_LIMIT = 2 << 20
_TELLING_WORDS = (b"SyncAll", b"CrossCore", b"cross_core", b"SetScheduleMode", b"TILING_DATA", b"__global__")


def owner_of(path: str) -> tuple[str, str]:
    """The directory of the operator that holds a file, and the side."""
    match = _SIDE.search(path)
    return (path[: match.start()] or ".", match[1]) if match else ("", "")


def included_names(data: bytes) -> list[str]:
    return [name.decode(errors="replace") for name in _INCLUDE.findall(data)]


def belongs_in_tree(name: str, origin: str) -> bool:
    """An include that is not the toolkit's, nor one that the build generates."""
    operator = posixpath.basename(owner_of(origin)[0])
    own = name.startswith(("./", "arch")) or (operator and posixpath.basename(name).startswith(operator))
    return bool(_BORROWED.match(name) or (own and "tiling" not in name))


def is_experimental(path: str) -> bool:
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
            name for (name, side), paths in sides if side == "op_kernel" and any(p.endswith(SOURCES) for p in paths)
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
            and (is_experimental(origin) or not is_experimental(path))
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
        lost = any(belongs_in_tree(name, path) and not target for name, target in targets.items())
        return lost or bool(signs.search(data)), [each for each in targets.values() if each]

    def preprocess(self, paths: Iterable[str], architecture: Target | None = None) -> Preprocessor:
        return Preprocessor(self.pieces, self.resolve, architecture).run(paths)

    def program(self, paths: Iterable[str]) -> ParsedSources:
        return ParsedSources(self.preprocess(paths).units, self.declare)

    @cached_property
    def registrars(self) -> dict[str, list[str]]:
        """The host files that may register something for an operator type, or that define a tiling function."""
        paths = [path for (_, side), group in self._sides.items() if side == "op_host" for path in group]
        paths = [path for path in paths if not path.endswith(BESIDE_TILING)]
        found = defaultdict(list)
        for path, data in zip(paths, self.tree.read_many(paths), strict=True):
            for name in {*MENTION.findall(data or b""), *DEFINITION.findall(data or b"")}:
                found[name.decode()].append(path)
        return found
